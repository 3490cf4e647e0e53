//! Point sources.
