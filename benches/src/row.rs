//! One line of a benchmark's result.

use std::collections::BTreeMap;
use std::fmt;

use serde::Serialize;

/// Our time and a peer's for the same work, measured in the same run.
#[derive(Debug, Serialize)]
pub struct Row {
    /// What was timed.
    pub case: String,
    /// The rival.
    pub peer: &'static str,
    /// Our time.
    pub ours_ms: f64,
    /// The rival's time.
    pub peer_ms: f64,
    /// Quality and memory figures, by name with unit.
    #[serde(flatten)]
    pub figures: BTreeMap<&'static str, f64>,
}

impl fmt::Display for Row {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { case, peer, ours_ms, peer_ms, figures } = self;
        let speed = peer_ms / ours_ms;
        write!(f, "{case:<34} ours {ours_ms:9.4} ms  {peer:>18} {peer_ms:9.4} ms  {speed:7.2}×")?;
        figures.iter().try_for_each(|(name, value)| write!(f, "  {name} {value:.4}"))
    }
}
