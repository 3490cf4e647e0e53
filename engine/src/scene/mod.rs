//! The scene pass: geometry rasterised into the attachment rows.

pub mod bodies;
