//! What a loop does millions of times: reading one variable again, or the clock.

use super::{At, Lowering};
use crate::recorded::Record;
use crate::{EventId, Op, ThreadId, VariableId};

/// A witness with more inputs of one strand would be too large to use.
const MAX_INPUTS: usize = 1_000_000;

/// What a strand got from a clock, a random generator or an identity hash.
#[derive(Clone, Copy)]
pub(in crate::recorded) struct Reading {
    pub place: u32,
    pub visit: u32,
    pub value: i64,
}

#[derive(Default)]
pub(super) struct Repeats {
    /// By thread: its last two events, the later one second.
    latest: Vec<[Option<EventId>; 2]>,
    /// By variable: how many events the trace had after its last write.
    written: Vec<u32>,
    inputs_dropped: bool,
}

impl Repeats {
    #[inline]
    pub fn note(&mut self, event: EventId, thread: ThreadId, op: Op) {
        let latest = entry(&mut self.latest, thread.index());
        *latest = [latest[1], Some(event)];
        if let Op::Write { variable, .. } | Op::Update { variable, .. } = op {
            *entry(&mut self.written, variable.index()) = event.0 + 1;
        }
    }
}

impl Lowering<'_> {
    /// Of a thread's reads in a row at one place, only the first and the last are events. If this read continues such
    /// a row and the variable has not been written since, it takes the place of the last. Gives whether it did.
    #[inline]
    pub(super) fn repeats_read(&mut self, at: &At, variable: VariableId, op: Op) -> bool {
        let Some(&[Some(first), Some(last)]) = self.repeats.latest.get(at.thread.index()) else { return false };
        let is_alike = |event: EventId| {
            let step = self.sources.steps[event.index()];
            (step.strand, step.place()) == (at.strand, at.record.place) && self.trace.event(event).op == op
        };
        let is_unwritten = || self.repeats.written.get(variable.index()).is_none_or(|&since| since <= last.0);
        if !(is_alike(last) && is_alike(first) && is_unwritten()) || at.record.visit == 0 || at.record.is_note() {
            return false;
        }
        self.sources.steps[last.index()].visit = at.record.visit;
        let inputs = self.sources.strands[at.strand as usize].inputs.iter_mut().rev();
        inputs.take_while(|(before, _)| *before > last.0).for_each(|(before, _)| *before = last.0);
        true
    }

    pub(super) fn input(&mut self, at: &At) {
        let (inputs, Record { place, visit, value, .. }) =
            (&mut self.sources.strands[at.strand as usize].inputs, at.record);
        if inputs.len() < MAX_INPUTS {
            inputs.push((self.trace.len() as u32, Reading { place, visit, value }));
            self.inputs += 1;
        } else if !std::mem::replace(&mut self.repeats.inputs_dropped, true) {
            self.summary.skipped.push(
                "replay feeds back only a thread's first million clock readings, random numbers and identity hashes"
                    .into(),
            );
        }
    }
}

#[inline]
fn entry<T: Clone + Default>(table: &mut Vec<T>, index: usize) -> &mut T {
    if index >= table.len() {
        table.resize(index + 1, T::default());
    }
    &mut table[index]
}
