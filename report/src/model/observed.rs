//! What a trace holds and lacks, which is what gives "no findings" a meaning.

use serde::{Deserialize, Serialize};

/// The summary of one trace.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Observed {
    /// The trace's file name.
    pub name: String,
    /// The kinds of finding that were looked for.
    pub checked: Vec<racewit_trace::Kind>,
    /// The variables and lines that the search was narrowed to.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub only: Vec<String>,
    /// How many classes were instrumented, for a recorded run.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub classes: Option<u64>,
    /// How many more were loaded, and excluded from the checks.
    #[serde(skip_serializing_if = "is_zero")]
    pub excluded_classes: u64,
    /// The patterns of `include` that matched no class.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub unmatched: Vec<String>,
    /// How many threads ran.
    pub threads: u64,
    /// How many events were analysed.
    pub events: u64,
    /// The code that could not be observed, each with the reason.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub skipped: Vec<String>,
    /// Why the recording or its analysis stopped early, if it did.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub incomplete: Option<String>,
    /// The analysis's funnel, if it was asked for.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub stats: Vec<Figure>,
}

/// One line of the funnel.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Figure {
    /// What was counted or timed.
    pub label: String,
    /// The figure, with its unit.
    pub value: String,
}

fn is_zero(number: &u64) -> bool {
    *number == 0
}
