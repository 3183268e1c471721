//! When a search must end.

use std::time::{Duration, Instant};

use racewit_report::Stop;

use crate::interrupt;

const DEFAULT_RUNS: u64 = 40;

#[derive(Clone, Copy)]
pub struct Budget {
    pub runs: Option<u64>,
    pub deadline: Option<Instant>,
    /// Whether the user has set it, and so wants it used.
    pub is_given: bool,
    pub fails_fast: bool,
}

impl Budget {
    /// A budget whose time starts now.
    pub fn new(runs: Option<u64>, time: Option<Duration>, fails_fast: bool) -> Self {
        let is_given = runs.is_some() || time.is_some();
        let runs = if is_given { runs } else { Some(DEFAULT_RUNS) };
        Self { runs, deadline: time.map(|time| Instant::now() + time), is_given, fails_fast }
    }

    /// The budget of `--confirm`, which ends at the first failure.
    pub fn until(deadline: Option<Instant>) -> Self {
        Self { runs: None, deadline, is_given: false, fails_fast: true }
    }

    /// Why no further run may start, if none may.
    pub fn stop(&self, runs: u64, has_failed: bool) -> Option<Stop> {
        let reasons = [
            (interrupt::stopped_work(), Stop::Interrupted),
            (self.fails_fast && has_failed, Stop::Failure),
            (self.deadline.is_some_and(|deadline| Instant::now() >= deadline), Stop::Time),
            (self.runs.is_some_and(|limit| runs >= limit), Stop::Runs),
        ];
        reasons.into_iter().find_map(|(holds, stop)| holds.then_some(stop))
    }
}
