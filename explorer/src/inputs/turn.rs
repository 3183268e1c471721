//! An outcome that a path did not take.

use std::rc::Rc;

use super::path::{Branch, Fork, Path};
use super::terms::TermId;

/// A loop on an input has no end of paths. Past so many rounds, one that covers no new branch is put off.
const EARLY_ROUNDS: u32 = 2;

#[derive(Clone)]
pub struct Turn {
    pub path: Rc<Path>,
    pub fork: usize,
    pub outcome: u32,
    /// Whether to solve it without the conditions of loops, which fix an input to the number of rounds that ran.
    pub skips_loops: bool,
}

impl Turn {
    /// All those at one fork.
    pub fn others(path: &Rc<Path>, fork: usize) -> impl Iterator<Item = Self> {
        let untaken = path.forks[fork].outcomes().filter(move |&outcome| outcome != path.forks[fork].outcome);
        untaken.map(move |outcome| Self { path: Rc::clone(path), fork, outcome, skips_loops: false })
    }

    pub fn fork(&self) -> &Fork {
        &self.path.forks[self.fork]
    }

    pub fn condition(&self) -> TermId {
        self.fork().conditions[self.outcome as usize]
    }

    pub fn branch(&self) -> Branch {
        (self.fork().site, self.outcome)
    }

    pub fn route(&self) -> u64 {
        self.fork().route_to(self.outcome)
    }

    pub fn is_late_round(&self) -> bool {
        self.fork().round > EARLY_ROUNDS
    }
}
