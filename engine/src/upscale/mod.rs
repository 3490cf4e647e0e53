//! Reconstruction of a smaller scene at display size.
