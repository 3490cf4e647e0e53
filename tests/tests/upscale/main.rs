//! Reconstruction: alone on synthetic scenes, and within the whole frame.

mod attachments;
mod frame;
mod rig;
mod spatial;
mod temporal;
