//! Concurrent queues, per element: a take depends on its own element's put, and on the takes before it.

use racewit_protocol::channel::{ADDITIONS, BULK, REMOVALS};
use std::collections::VecDeque;

use rustc_hash::FxHashMap;

use super::{At, Lowering};
use crate::EventId;
use crate::recorded::Record;

#[derive(Default)]
pub(super) struct Queues {
    /// By queue and element: the puts that have not been taken.
    waiting: FxHashMap<(u64, i64), Puts>,
    /// By bounded queue: how many puts there have been, and the takes whose room no put has used yet.
    room: FxHashMap<u64, (i64, VecDeque<EventId>)>,
}

/// Most elements are in their queue only once, and then need no list.
struct Puts {
    first: EventId,
    later: VecDeque<EventId>,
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
        // A bulk change may have removed the earlier puts of this element, so a take must follow this one.
        if let Some(bulk) = self.last_publication((queue, BULK))
            && self.queues.waiting.get(&(queue, element)).is_some_and(|puts| puts.first < bulk)
        {
            self.queues.waiting.remove(&(queue, element));
        }
        let puts = self.queues.waiting.entry((queue, element)).and_modify(|puts| puts.later.push_back(put));
        puts.or_insert(Puts { first: put, later: VecDeque::new() });
    }

    pub(super) fn take(&mut self, at: &At) {
        let Record { object: queue, value: element, .. } = at.record;
        self.follow_publications(at, (queue, BULK));
        self.follow_publications(at, (queue, REMOVALS));
        if let Some(Puts { first, mut later }) = self.queues.waiting.remove(&(queue, element)) {
            self.emit_after(at, first);
            self.queues.waiting.extend(later.pop_front().map(|first| ((queue, element), Puts { first, later })));
        } else {
            self.follow_publications(at, (queue, ADDITIONS));
        }
        let take = self.publish(at, (queue, REMOVALS));
        if let Some((_, takes)) = self.queues.room.get_mut(&queue) {
            takes.push_back(take);
        }
    }
}
