//! The pruning tier: what might be a finding, grouped by variable name and locations.

mod deadlocks;
mod races;
mod scope;
mod values;
mod wakeups;

pub use races::usual_lock;
use racewit_trace::Kind;
pub use scope::Scope;

use crate::budget::Budget;
use crate::goal::Goal;
use crate::index::Index;

/// What would be one finding.
pub struct Candidate<'a> {
    /// Stands for it in a report if no instance gets to be examined.
    pub example: Goal,
    /// The most promising first. `None` is one that was pruned late; it lets the caller look at the clock.
    pub instances: Box<dyn Iterator<Item = Option<Goal>> + Send + 'a>,
    /// Whether refuting these instances refutes the candidate.
    pub is_exhaustive: bool,
}

/// The candidates of one kind that survive pruning.
#[derive(Default)]
pub struct Survivors<'a> {
    pub candidates: Vec<Candidate<'a>>,
    pub before_pruning: u64,
    pub after_locks: u64,
}

/// The candidates of one kind. Only the searches for cycles and among a monitor's orders can outlast a budget.
pub fn find<'a>(index: &'a Index, scope: &'a Scope, kind: Kind, budget: Budget) -> Survivors<'a> {
    match kind {
        Kind::Race => races::find(index, scope),
        Kind::Deadlock => deadlocks::find(index, scope, budget),
        Kind::LostWakeup => wakeups::find(index, scope, budget),
        Kind::Nondeterminism => values::reads(index, scope),
        Kind::FinalState => values::last_writes(index, scope),
        Kind::Failure => Survivors::default(),
    }
}

/// Whether an index that has only been begun shows that this kind has no candidates.
pub fn are_ruled_out(index: &Index, scope: &Scope, kind: Kind) -> bool {
    match kind {
        Kind::Deadlock => deadlocks::are_ruled_out(index, scope),
        Kind::LostWakeup => wakeups::endless(index, scope).next().is_none(),
        _ => false,
    }
}

impl<'a> Candidate<'a> {
    /// `None` if there are no goals.
    fn of(goals: impl Iterator<Item = Goal> + Send + 'a) -> Option<Self> {
        let mut goals = goals.peekable();
        Some(Self { example: goals.peek()?.clone(), instances: Box::new(goals.map(Some)), is_exhaustive: true })
    }
}

impl<'a> Survivors<'a> {
    /// For a kind that locks do not prune.
    fn new(before_pruning: usize, candidates: impl Iterator<Item = Candidate<'a>>) -> Self {
        let count = before_pruning as u64;
        Self { candidates: candidates.collect(), before_pruning: count, after_locks: count }
    }
}
