//! Latches and semaphores.

use rustc_hash::FxHashMap;

use super::{At, Lowering};
use crate::recorded::{Record, RecordKind};
use crate::{CounterId, Op};

/// By object: its counter, and the count now.
pub(super) type Counters = FxHashMap<u64, (CounterId, i32)>;

impl Lowering<'_> {
    pub(super) fn count(&mut self, at: &At) {
        let Record { kind, object, value, old, .. } = at.record;
        let (bound, delta) = (old as i32, value as i32);
        let (counter, count) = *self.counters.entry(object).or_insert_with(|| {
            let initial = if kind == RecordKind::Counter { delta } else { 0 };
            self.trace.counters.push(initial);
            (CounterId(self.trace.counters.len() as u32 - 1), initial)
        });
        match kind {
            RecordKind::Below if count < bound => _ = self.emit(at, Op::Below { counter, limit: bound }),
            RecordKind::Count => {
                // Code that is not instrumented has raised the count, some time after it was last seen.
                if count < bound {
                    self.emit(at, Op::Count { counter, at_least: count, delta: bound.saturating_sub(count) });
                }
                self.await_latch(at);
                let now = count.max(bound);
                let delta = now.saturating_add(delta) - now;
                self.counters.insert(object, (counter, now + delta));
                let event = self.emit(at, Op::Count { counter, at_least: bound, delta });
                if count < 0 && delta > 0 {
                    self.note_count_down(at, event);
                }
            }
            _ => {}
        }
    }
}
