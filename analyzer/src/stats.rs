//! The funnel from events to witnesses.

use crate::Why;
use std::time::Duration;

use racewit_trace::Kind;

use crate::candidate::Survivors;
use crate::case::Outcome;
use crate::index::Index;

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
    /// Those of them that the screen left to be searched for races. Only a long trace is screened.
    pub suspect_variables: Option<u64>,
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
    /// Candidates before any pruning. Deadlock cycles are pruned as they are found, so only survivors count.
    pub candidates: u64,
    /// Those left after locksets.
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
    /// Witnesses that the checker rejected. Each is an internal error.
    pub rejected: u64,
    /// Candidates that were given up.
    pub undecided: u64,
    /// The time spent on this kind, summed over the cores that decided its candidates.
    pub time: Duration,
}

impl Stats {
    pub(crate) fn of(index: &Index, index_time: Duration) -> Self {
        Self {
            threads: index.threads.all().count() as u64,
            events: index.trace.len() as u64,
            events_by_kind: index.census.by_kind().collect(),
            variables: index.trace.variables.len() as u64,
            shared_variables: index.variables.shared().count() as u64,
            index_time,
            ..Self::default()
        }
    }

    /// How many witnesses the checker rejected.
    pub fn rejected(&self) -> u64 {
        self.funnels.iter().map(|funnel| funnel.rejected).sum()
    }

    /// Adds one candidate's work to the funnel of its kind.
    pub(crate) fn count(&mut self, work: &Funnel, outcome: &Outcome) {
        for funnel in self.funnels.iter_mut().filter(|funnel| funnel.kind == work.kind) {
            funnel.instances += work.instances;
            funnel.by_construction += work.by_construction;
            funnel.by_graph += work.by_graph;
            funnel.graphs += work.graphs;
            funnel.by_solver += work.by_solver;
            funnel.witnesses += u64::from(matches!(outcome, Outcome::Proved(_)));
            funnel.undecided += u64::from(matches!(outcome, Outcome::Undecided(..)));
            funnel.rejected += work.rejected.max(matches!(outcome, Outcome::Undecided(_, Why::Rejected)).into());
            funnel.time += work.time;
        }
    }
}

impl Funnel {
    /// A funnel of no candidates.
    pub fn new(kind: Kind) -> Self {
        Self {
            kind,
            candidates: 0,
            after_locks: 0,
            after_ordering: 0,
            instances: 0,
            by_construction: 0,
            by_graph: 0,
            graphs: 0,
            by_solver: 0,
            witnesses: 0,
            rejected: 0,
            undecided: 0,
            time: Duration::ZERO,
        }
    }

    pub(crate) fn after_pruning(kind: Kind, survivors: &Survivors, time: Duration) -> Self {
        Self {
            candidates: survivors.before_pruning,
            after_locks: survivors.after_locks,
            after_ordering: survivors.candidates.len() as u64,
            time,
            ..Self::new(kind)
        }
    }

    /// The mean number of order graphs examined for a candidate that survived pruning.
    pub fn graphs_per_candidate(&self) -> f64 {
        self.graphs as f64 / self.after_ordering.max(1) as f64
    }
}
