//! Concurrent queues, per element: a take depends on its own element's put, and on the takes before it.

use std::collections::VecDeque;

use rustc_hash::FxHashMap;

use super::{At, Lowering};
use crate::EventId;
use crate::recorded::Record;

/// The channels of a queue or a map. `Channels.java` has the same numbers.
pub(super) const ADDITIONS: i64 = 0;
const REMOVALS: i64 = 1;
pub(super) const BULK: i64 = 2;

#[derive(Default)]
pub(super) struct Queues {
    /// By queue and element: the puts that have not been taken.
    waiting: FxHashMap<(u64, i64), VecDeque<EventId>>,
    /// By bounded queue: how many puts there have been, and the takes whose room no put has used yet.
    room: FxHashMap<u64, (i64, VecDeque<EventId>)>,
}

impl Lowering<'_> {
    pub(super) fn put(&mut self, at: &At) {
        let Record { object: queue, slot: capacity, value: element, .. } = at.record;
        self.follow_publications(at, (queue, BULK));
        if capacity < i64::from(i32::MAX) {
            let (puts, takes) = self.queues.room.entry(queue).or_default();
            *puts += 1;
            if let Some(take) = (*puts > capacity).then(|| takes.pop_front()).flatten() {
                self.emit_after(at, take);
            }
        }
        let put = self.publish(at, (queue, ADDITIONS));
        self.queues.waiting.entry((queue, element)).or_default().push_back(put);
    }

    pub(super) fn take(&mut self, at: &At) {
        let Record { object: queue, value: element, .. } = at.record;
        self.follow_publications(at, (queue, BULK));
        self.follow_publications(at, (queue, REMOVALS));
        let mut puts = self.queues.waiting.remove(&(queue, element)).unwrap_or_default();
        match puts.pop_front() {
            Some(put) => self.emit_after(at, put),
            None => self.follow_publications(at, (queue, ADDITIONS)),
        }
        if !puts.is_empty() {
            self.queues.waiting.insert((queue, element), puts);
        }
        let take = self.publish(at, (queue, REMOVALS));
        if let Some((_, takes)) = self.queues.room.get_mut(&queue) {
            takes.push_back(take);
        }
    }
}
