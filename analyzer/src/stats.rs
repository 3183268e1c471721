//! The funnel from events to witnesses.

use std::time::Duration;

use racewit_trace::Kind;

/// How much each step of an analysis had to do.
#[derive(Clone, Debug, Default)]
pub struct Stats {
    /// Threads with at least one event.
    pub threads: u64,
    /// All events.
    pub events: u64,
    /// The events of each kind that occurs, such as `("read", 12)`.
    pub events_by_kind: Vec<(&'static str, u64)>,
    /// All variables.
    pub variables: u64,
    /// Variables that several threads access and at least one writes.
    pub shared_variables: u64,
    /// One for each kind that was checked.
    pub funnels: Vec<Funnel>,
    /// The time that indexing the trace took.
    pub index_time: Duration,
    /// The time that everything took.
    pub time: Duration,
}

/// What became of the candidates of one kind. A candidate is a variable name and locations; each of its instances
/// is particular events at them.
#[derive(Clone, Debug)]
pub struct Funnel {
    /// Their kind.
    pub kind: Kind,
    /// Candidates before any pruning.
    pub candidates: u64,
    /// Those left after locksets and lock acquisition histories.
    pub after_locks: u64,
    /// Those left after must-happen-before as well.
    pub after_ordering: u64,
    /// The instances of those that were examined.
    pub instances: u64,
    /// Instances proved by constructing a witness from the recorded order.
    pub by_construction: u64,
    /// Instances proved or refuted on order graphs.
    pub by_graph: u64,
    /// The order graphs examined for all instances.
    pub graphs: u64,
    /// Instances proved or refuted by Z3.
    pub by_solver: u64,
    /// Findings, each with a checked witness.
    pub witnesses: u64,
    /// Candidates that were given up.
    pub undecided: u64,
    /// The time spent on this kind.
    pub time: Duration,
}

impl Funnel {
    /// The mean number of order graphs examined for a candidate that survived pruning.
    pub fn graphs_per_candidate(&self) -> f64 {
        self.graphs as f64 / self.after_ordering.max(1) as f64
    }
}
