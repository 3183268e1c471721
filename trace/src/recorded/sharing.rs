//! Which tests have reads that another schedule might change.

use rustc_hash::FxHashMap;

use super::Recording;
use crate::{Event, EventId, Mode, Op, ThreadId};

impl Recording {
    /// The ids of the tests in which two threads access a checked variable, one to write, or hand something over in a call,
    /// with no start or join between them. Those with the fewest such accesses come first.
    pub fn tests_that_share(&self) -> Vec<&str> {
        let trace = &self.trace;
        let mut joiners: Vec<Option<ThreadId>> = vec![None; trace.threads.len()];
        // By variable: its last read and its last write.
        let mut last = vec![[None::<EventId>; 2]; trace.variables.len()];
        let mut meetings = FxHashMap::<&str, (u64, EventId)>::default();
        for (id, Event { thread, op, .. }) in trace.events() {
            let (variable, writes, mode) = match op {
                Op::Read { variable, mode, .. } if mode != Mode::Silent => (Some(variable), false, mode),
                Op::Write { variable, mode, .. } | Op::Update { variable, mode, .. } => (Some(variable), true, mode),
                Op::After { blocking: false, .. } => (None, false, Mode::Volatile),
                Op::Join { child } => {
                    joiners[child.index()] = Some(thread);
                    continue;
                }
                _ => continue,
            };
            let meets = |&earlier: &EventId| {
                let other = trace.thread_of(earlier);
                let started_since =
                    trace.fork_of(thread).is_some_and(|it| earlier < it && trace.thread_of(it) == other);
                let is_apart = joiners[other.index()] == Some(thread) || trace.threads[other.index()].initialiser;
                other != thread && !started_since && !is_apart && self.owner_of(earlier) == self.owner_of(id)
            };
            let [read, write] = variable.map_or([None; 2], |variable| last[variable.index()]);
            let earlier = match op {
                Op::After { event, .. } => [Some(event).filter(|_| self.is_in_own_code(id)), None],
                _ => [read.filter(|_| writes), write.filter(|_| mode != Mode::Silent)],
            };
            if earlier.iter().flatten().any(meets)
                && let Some(test) = self.test_of(id)
            {
                meetings.entry(test).or_insert((0, id)).0 += 1;
            }
            if let Some(variable) = variable {
                last[variable.index()][usize::from(writes)] = Some(id);
            }
        }
        let mut tests: Vec<_> = meetings.into_iter().collect();
        tests.sort_unstable_by_key(|&(_, rank)| rank);
        tests.into_iter().map(|(test, _)| test).collect()
    }
}
