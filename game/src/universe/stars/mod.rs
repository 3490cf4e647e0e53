//! Real and generated stars.
