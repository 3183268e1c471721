//! From a trace to findings and their witnesses.

mod analysis;
mod control;
mod options;
mod stats;

pub use analysis::{Analysis, Finding, Hold, Undecided, Want, Why, Writes};
pub use control::{Control, Progress};
pub use options::{Engine, Only, Options};
use racewit_trace::Trace;
pub use stats::{Funnel, Stats};

/// Finds what can go wrong in the feasible prefixes of a trace.
pub fn analyze(trace: &Trace, _options: &Options, _control: &Control) -> Analysis {
    Analysis { stats: Stats { events: trace.len() as u64, ..Stats::default() }, ..Analysis::default() }
}
