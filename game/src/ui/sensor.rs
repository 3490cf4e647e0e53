//! The Sensor panel.
