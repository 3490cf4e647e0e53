//! The simulated camera between the scene and the screen.
