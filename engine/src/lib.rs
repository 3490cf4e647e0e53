//! The Starlens engine: it draws what it is told, and knows no planet, key or save file.
//!
//! Dependencies point one way: `gpu` ← `shader` ← `graph` ← the effects (`scene`, `galaxy`,
//! `stars`, `upscale`, `chart`, `sensor`) ← `frame`.

pub mod camera;
pub mod chart;
pub mod files;
pub mod frame;
pub mod galaxy;
pub mod gpu;
pub mod graph;
pub mod inspect;
pub mod mods;
pub mod photometry;
pub mod scene;
pub mod sensor;
pub mod shader;
pub mod stars;
pub mod upscale;
