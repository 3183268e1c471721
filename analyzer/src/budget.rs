//! When to give up.

use std::time::{Duration, Instant};

use crate::{Control, Why};

/// The time that some work may take.
#[derive(Clone, Copy)]
pub struct Budget<'a> {
    control: &'a Control,
    /// The end of the whole analysis.
    limit: Option<Instant>,
    deadline: Option<Instant>,
}

impl<'a> Budget<'a> {
    /// The budget of a whole analysis that starts now.
    pub fn new(control: &'a Control, time_limit: Option<Duration>) -> Self {
        let limit = time_limit.and_then(|time| Instant::now().checked_add(time));
        Self { control, limit, deadline: limit }
    }

    /// A part of this budget that starts now.
    pub fn part(self, time: Duration) -> Self {
        Self { deadline: self.deadline.into_iter().chain(Instant::now().checked_add(time)).min(), ..self }
    }

    pub fn remaining(self) -> Duration {
        self.deadline.map_or(Duration::MAX, |deadline| deadline.saturating_duration_since(Instant::now()))
    }

    /// Why the work must stop, if it must.
    pub fn check(self) -> Result<(), Why> {
        let now = Instant::now();
        if self.control.is_cancelled() {
            Err(Why::Cancelled)
        } else if self.limit.is_some_and(|limit| now >= limit) {
            Err(Why::TimeLimit)
        } else if self.deadline.is_some_and(|deadline| now >= deadline) {
            Err(Why::Budget)
        } else {
            Ok(())
        }
    }
}
