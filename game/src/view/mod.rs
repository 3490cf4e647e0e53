//! The view record: one type that describes a picture.

pub mod galaxy;
pub mod stars;
