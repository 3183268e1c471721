//! What a loop does millions of times: reading one variable again, or the clock.

use super::{At, Lowering};
use crate::recorded::Record;
use crate::{EventId, Op};

/// A witness with more inputs of one logical thread would be too large to use.
const MAX_INPUTS: usize = 1_000_000;

/// What a logical thread got from a clock, a random generator or an identity hash.
#[derive(Clone, Copy)]
pub(in crate::recorded) struct Reading {
    pub place: u32,
    pub visit: u32,
    pub value: i64,
}

impl Lowering<'_> {
    /// Of a thread's reads in a row at one place, only the first and the last are events. If this read continues such
    /// a row and the variable has not been written since, it takes the place of the last. Gives whether it did.
    #[inline(always)]
    pub(super) fn repeats_read(&mut self, at: &At, op: Op, unwritten_from: EventId) -> bool {
        self.sources.logical_threads[at.logical as usize].last_place == Some(at.record.place)
            && self.extend_row(at, op, unwritten_from)
    }

    fn extend_row(&mut self, at: &At, op: Op, unwritten_from: EventId) -> bool {
        let row = self.trace.timeline(at.thread).last_chunk().filter(|[_, last]| unwritten_from <= *last);
        let Some(&[first, last]) = row else { return false };
        let is_alike = |event: EventId| {
            let step = self.trace.step(event);
            (step.logical(), step.place()) == (at.logical, at.record.place) && self.trace.event(event).op == op
        };
        if !(is_alike(last) && is_alike(first)) || at.record.visit == 0 || at.record.kind.is_note() {
            return false;
        }
        self.trace.set_visit(last, at.record.visit);
        let inputs = self.sources.logical_threads[at.logical as usize].inputs.iter_mut().rev();
        inputs.take_while(|(before, _)| *before > last.0).for_each(|(before, _)| *before = last.0);
        true
    }

    pub(super) fn input(&mut self, at: &At) {
        let (inputs, Record { place, visit, value, .. }) =
            (&mut self.sources.logical_threads[at.logical as usize].inputs, at.record);
        if inputs.len() < MAX_INPUTS {
            inputs.push((self.trace.len() as u32, Reading { place, visit, value }));
            self.inputs += 1;
        } else if !std::mem::replace(&mut self.has_dropped_inputs, true) {
            self.summary.skipped.push(
                "replay feeds back only a thread's first million clock readings, random numbers and identity hashes"
                    .into(),
            );
        }
    }
}
