//! What might be a finding: the instances that share a kind, a variable's name and locations.

use crate::goal::Goal;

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

impl<'a> Candidate<'a> {
    /// `None` if there are no goals.
    pub fn of(goals: impl Iterator<Item = Goal> + Send + 'a) -> Option<Self> {
        let mut goals = goals.peekable();
        Some(Self { example: goals.peek()?.clone(), instances: Box::new(goals.map(Some)), is_exhaustive: true })
    }
}

impl<'a> Survivors<'a> {
    /// For a kind that locks do not prune.
    pub fn new(before_pruning: usize, candidates: impl Iterator<Item = Candidate<'a>>) -> Self {
        let count = before_pruning as u64;
        Self { candidates: candidates.collect(), before_pruning: count, after_locks: count }
    }
}
