//! Narrows a recording to what one test can be blamed for. All events still constrain the order.

use rustc_hash::{FxHashMap, FxHashSet};

use super::Recording;
use super::attribution::Test;
use crate::{Event, EventId, Mode, Op, Patience, ThreadId};

impl Recording {
    /// Leaves findings possible only among the events of the latest test with this id, and of the tests that it
    /// makes. Gives false if the trace lacks that test, or stops before the agent's clock read `stamp`.
    pub fn focus_on(&mut self, id: &str, stamp: u64) -> bool {
        let is_there = self.file.cut >= stamp && !self.is_partly_read;
        let Some((test, _)) = self.latest_test(id).filter(|_| is_there) else { return false };
        // The JVM is still running, which is no fault of the trace.
        self.summary.cut_short = None;
        let inside = format!("{id}/");
        let is_made = |&other: &Test| other > test && self.id_of(other).is_some_and(|id| id.starts_with(&inside));
        let made = self.sources.milestones.tests().map(|(other, ..)| other).filter(is_made);
        let tests: FxHashSet<Test> = made.chain([test]).collect();
        for id in (0..self.trace.len() as u32).map(EventId) {
            if !self.owner_of(id).is_some_and(|owner| tests.contains(&owner)) {
                self.change(id, blameless);
            }
        }
        true
    }

    /// Lets a volatile variable race where one line reads it and then writes it. Two such lines that race, as in
    /// `count++`, can lose an update. Gives the names of these variables.
    pub fn expose_lost_updates(&mut self) -> FxHashSet<String> {
        let mut reads: FxHashMap<(ThreadId, _), (EventId, _)> = FxHashMap::default();
        let (mut halves, mut names) = (Vec::new(), FxHashSet::default());
        for (id, Event { thread, op, location }) in self.trace.events() {
            match op {
                Op::Read { variable, mode: Mode::Volatile, .. } => {
                    reads.insert((thread, variable), (id, location));
                }
                Op::Write { variable, mode: Mode::Volatile, .. } => {
                    if let Some((read, _)) = reads.remove(&(thread, variable)).filter(|&(_, line)| line == location) {
                        halves.extend([read, id]);
                        names.insert(self.trace.variable_name(variable).to_owned());
                    }
                }
                _ => {}
            }
        }
        halves.into_iter().for_each(|id| self.change(id, |op| with_mode(op, Mode::Plain)));
        names
    }

    /// The test, and the stamp at which it began.
    pub(super) fn latest_test(&self, id: &str) -> Option<(Test, u64)> {
        let (test, _, stamp) = self.sources.milestones.tests().rfind(|&(test, ..)| self.id_of(test) == Some(id))?;
        Some((test, stamp))
    }

    fn change(&mut self, id: EventId, change: impl Fn(Op) -> Op) {
        self.trace.set_op(id, change(self.trace.event(id).op));
    }
}

/// The same operation, as one that neither races nor hangs.
fn blameless(op: Op) -> Op {
    match op {
        Op::Acquire { lock, shared, .. } => Op::Acquire { lock, shared, blocking: false },
        Op::After { event, .. } => Op::After { event, blocking: false },
        Op::Wait { lock, condition, patience: Patience::Forever } => {
            Op::Wait { lock, condition, patience: Patience::Signalled }
        }
        op => with_mode(op, Mode::Silent),
    }
}

fn with_mode(op: Op, mode: Mode) -> Op {
    match op {
        Op::Read { variable, value, .. } => Op::Read { variable, value, mode },
        Op::Write { variable, value, .. } => Op::Write { variable, value, mode },
        Op::Update { variable, from, to, .. } => Op::Update { variable, from, to, mode },
        op => op,
    }
}
