//! Positions, time and everything that exists. No GPU, no UI.

pub mod stars;
