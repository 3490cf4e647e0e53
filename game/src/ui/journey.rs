//! The Journey panel.
