//! Deadlocks that really happened.
//!
//! The steps at which their threads block never ran, so they cannot be events. Each thread gets a mark instead.

use rustc_hash::FxHashMap;

use super::{At, Lowering};
use crate::recorded::flag;
use crate::{Awaited, EventId, Op, Standoff};

/// By log: its mark, the log that it waits for, and what it wants of that; nothing is the thread's end.
#[derive(Default)]
pub(super) struct Stuck(FxHashMap<usize, (EventId, usize, Option<Awaited>)>);

impl Lowering<'_> {
    pub(super) fn stick(&mut self, at: &At) {
        let Some(blocker) = self.log_of_target(at) else { return };
        let awaited = match at.record.object {
            0 => at.record.has(flag::BLOCKING).then_some(Awaited::Result),
            _ => Some(Awaited::Lock { lock: self.lock(at), shared: at.record.has(flag::SHARED) }),
        };
        let mark = self.emit(at, Op::Mark);
        self.stuck.0.insert(at.log, (mark, blocker, awaited));

        let links = &mut self.stuck.0;
        let path = std::iter::successors(Some(blocker), |log| Some(links.get(log)?.1)).take(links.len());
        let mut cycle: Vec<usize> = path.collect();
        let Some(last) = cycle.iter().position(|&log| log == at.log) else { return };
        cycle.truncate(last + 1);
        let (events, wants): (Vec<_>, Vec<_>) =
            cycle.iter().filter_map(|log| links.remove(log)).map(|(mark, _, awaited)| (mark, awaited)).unzip();
        let ends = events.iter().cycle().skip(1).map(|&next| Awaited::End(self.trace.thread_of(next)));
        let wants = wants.into_iter().zip(ends).map(|(awaited, end)| awaited.unwrap_or(end)).collect();
        self.summary.has_deadlocked = true;
        self.trace.standoffs.push(Standoff { events, wants, unstarted: Vec::new() });
    }
}
