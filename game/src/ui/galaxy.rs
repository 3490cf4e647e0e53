//! The Galaxy panel.
