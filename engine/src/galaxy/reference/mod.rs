//! The f64 reference: slow, plain integrals that calibrate a field and judge the GPU march.
//!
//! Work is shared over threads but always summed in one order, so results do not depend on the
//! thread count.

pub mod calibration;
pub mod plates;
mod ray;

pub use ray::{NW_PER_SOLAR_PER_PC2, Ray, RayOptions, Sampling};
