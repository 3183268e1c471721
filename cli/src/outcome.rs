//! The agent's word on how a replay went.

use std::fs;
use std::path::Path;

use racewit_trace::launch::ReplayOutcome;

/// The outcome in a file, unless no JVM wrote one.
pub fn read(path: &Path) -> Option<ReplayOutcome> {
    serde_json::from_slice(&fs::read(path).ok()?).ok()
}
