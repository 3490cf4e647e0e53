//! The camera and how it travels.
