//! Reconstruction: alone on synthetic scenes, and within the whole frame.

mod rig;
mod spatial;
mod temporal;
