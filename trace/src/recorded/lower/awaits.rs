//! Threads that wait for a future or a latch while they hold a lock. Each waits for the threads that it cannot do
//! without, which can close a deadlock.

use racewit_protocol::note::TWICE;
use rustc_hash::FxHashMap;

use super::{At, Lowering};
use crate::recorded::flag;
use crate::{EventId, Op};

/// A latch with more is opened by a crowd, of which no single thread is worth a search.
const MAX_OPENERS: usize = 16;

#[derive(Default)]
pub(super) struct Awaits {
    /// By log: the field that will have its future's result.
    futures: FxHashMap<usize, (u64, i64)>,
    /// By latch: its first count-downs.
    openers: FxHashMap<u64, Vec<EventId>>,
}

impl Lowering<'_> {
    pub(super) fn begin_await(&mut self, at: &At) {
        if !self.is_asked(at, TWICE) {
            self.awaits.futures.insert(at.log, (at.record.object, at.record.slot));
            self.await_future(at);
        }
    }

    /// A future's inside is traced, so the wait goes before the thread's first step after the result has come.
    #[inline]
    pub(super) fn await_future(&mut self, at: &At) {
        if !self.awaits.futures.is_empty()
            && let Some(&result) = self.awaits.futures.get(&at.log)
            && let Some(completion) = self.memory.setting_of(result)
            && !self.is_waiting(at.log)
            && at.record.visit != 0
        {
            self.awaits.futures.remove(&at.log);
            self.block_on(at, completion);
        }
    }

    pub(super) fn note_count_down(&mut self, at: &At, event: EventId) {
        let openers = self.awaits.openers.entry(at.record.object).or_default();
        openers.extend((openers.len() < MAX_OPENERS).then_some(event));
    }

    pub(super) fn await_latch(&mut self, at: &At) {
        if at.record.has(flag::BLOCKING) && !self.is_asked(at, TWICE) {
            let openers = self.awaits.openers.get(&at.record.object).cloned().unwrap_or_default();
            openers.into_iter().for_each(|opener| self.block_on(at, opener));
        }
    }

    fn block_on(&mut self, at: &At, event: EventId) {
        if self.trace.thread_of(event) != at.thread {
            self.emit(at, Op::After { event, blocking: true });
        }
    }
}
