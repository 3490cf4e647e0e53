//! Reconstruction of a smaller scene at display size.

mod picture;

pub use picture::{Edges, Method, Obstacle, Picture, Resolved, Scale, Sharpness};
