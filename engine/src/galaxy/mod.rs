//! The galaxy: its field record, the f64 reference and the march.
