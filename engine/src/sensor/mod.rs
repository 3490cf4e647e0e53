//! The simulated camera between the scene and the screen.

mod blackbody;
mod lens;
mod number;
mod settings;
mod sun;

pub use blackbody::blackbody_rgb;
pub use lens::{Lens, SENSOR_HEIGHT_MM};
pub use number::{NumberError, parse_number};
pub use settings::{Assist, Look, Mode, SensorSettings};
pub use sun::Sun;
