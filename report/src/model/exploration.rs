//! What `racewit explore` covered, and what it did not.

use serde::{Deserialize, Serialize};

use crate::wording::{count, digits};

/// The summary of a search through inputs and schedules.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Exploration {
    /// Whether nothing is untried and there are no gaps.
    pub complete: bool,
    /// Why it ended.
    pub stopped: Stop,
    /// How many inputs some branch depended on.
    pub inputs: u64,
    /// How many branches depend on inputs. Each outcome of a test is one.
    pub branches: u64,
    /// Where those are that no run took, one entry for each.
    pub uncovered: Vec<String>,
    /// How many runs were steered by a witness.
    pub schedules: u64,
    /// How many paths were left out because they could cover no new branch.
    pub pruned: u64,
    /// How many paths and schedules were still to be tried.
    pub untried: u64,
    /// How many tests were not searched again, since their classes had not changed.
    pub remembered: u64,
    /// Why the search may have missed something, a sentence each.
    pub gaps: Vec<String>,
}

/// Why a search ended.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Stop {
    /// No run was left that was worth making.
    #[default]
    Finished,
    /// It found a failure, and was asked to stop at that.
    Failure,
    /// It had made as many runs as it might.
    Runs,
    /// Its time was up.
    Time,
    /// Ctrl-C.
    Interrupted,
}

impl Exploration {
    /// Such as `Explored 3 runs: 2 of 2 branches on 1 input, 1 schedule. The search is complete.`
    pub(crate) fn summary(&self, runs: u64) -> String {
        let covered = digits(self.branches.saturating_sub(self.uncovered.len() as u64));
        let branches = format!("{covered} of {} on {}", count(self.branches, "branch"), count(self.inputs, "input"));
        let mut parts = Vec::from_iter((self.branches > 0).then_some(branches));
        parts.push(count(self.schedules, "schedule"));
        parts.extend((self.pruned > 0).then(|| format!("{} pruned", count(self.pruned, "path"))));
        let explored =
            format!("Explored {}: {}. The search is {}.", count(runs, "run"), parts.join(", "), self.verdict());
        let remembered =
            format!("The search of {} is remembered: no class concerned has changed.", count(self.remembered, "test"));
        match (self.remembered, runs) {
            (0, _) => explored,
            (_, ..=1) => remembered,
            _ => format!("{explored} {remembered}"),
        }
    }

    /// Adds another search, such as that of another test.
    pub(crate) fn and(mut self, other: Self) -> Self {
        self.complete &= other.complete;
        self.stopped = self.stopped.max(other.stopped);
        self.inputs = self.inputs.saturating_add(other.inputs);
        self.branches = self.branches.saturating_add(other.branches);
        self.schedules = self.schedules.saturating_add(other.schedules);
        self.pruned = self.pruned.saturating_add(other.pruned);
        self.untried = self.untried.saturating_add(other.untried);
        self.remembered = self.remembered.saturating_add(other.remembered);
        self.uncovered.extend(other.uncovered);
        let new: Vec<_> = other.gaps.into_iter().filter(|gap| !self.gaps.contains(gap)).collect();
        self.gaps.extend(new);
        self
    }

    fn verdict(&self) -> String {
        let why = match self.stopped {
            _ if self.complete => return "complete".into(),
            Stop::Finished if self.untried == 0 => {
                return format!("incomplete: {}", count(self.gaps.len() as u64, "gap"));
            }
            Stop::Finished => "it makes unpromising runs only in `explore` with --max-runs or --max-time",
            Stop::Failure => "it stopped at the first failure",
            Stop::Runs => "it reached its limit of runs",
            Stop::Time => "its time ran out",
            Stop::Interrupted => "it was interrupted",
        };
        format!("incomplete: {why}, and left {} untried", digits(self.untried))
    }
}
