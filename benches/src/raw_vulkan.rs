//! A plain ash device for the peers.
