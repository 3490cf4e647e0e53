//! The `[galaxy]` table of a view.
