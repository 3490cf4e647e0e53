//! The Picture panel.
