//! The `[stars]` table of a view.
