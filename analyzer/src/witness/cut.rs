//! A growing set of events that has a prefix of each thread.

use std::collections::hash_map::Entry;
use std::ops::Range;

use racewit_trace::{EventId, ThreadId};
use rustc_hash::FxHashMap;

use crate::index::Index;
use crate::tables::ThreadEvent;

/// A bound for each thread, and which of the events below it are yet to be visited. A thread comes with its fork.
#[derive(Default)]
pub struct Cut {
    /// Events below it count as in the cut, and are never visited.
    floor: EventId,
    /// By thread: the events that are in the cut and not yet visited.
    unvisited: FxHashMap<ThreadId, Range<EventId>>,
    pending: Vec<ThreadId>,
}

impl Cut {
    pub fn new(floor: EventId) -> Self {
        Self { floor, ..Self::default() }
    }

    pub fn bound(&self, thread: ThreadId) -> EventId {
        self.unvisited.get(&thread).map_or(self.floor, |range| range.end)
    }

    pub fn contains(&self, step: ThreadEvent) -> bool {
        step.event < self.bound(step.thread)
    }

    /// Each thread that has been added, with its bound.
    pub fn bounds(&self) -> impl Iterator<Item = (ThreadId, EventId)> {
        self.unvisited.iter().map(|(&thread, range)| (thread, range.end))
    }

    /// Adds an event, and those before it in its thread.
    #[inline]
    pub fn include(&mut self, index: &Index, step: ThreadEvent) {
        self.reach(index, ThreadEvent { event: step.bound(), ..step });
    }

    /// Adds what precedes an event in its thread.
    #[inline]
    pub fn reach(&mut self, index: &Index, stop: ThreadEvent) {
        let mut next = Some(stop);
        while let Some(ThreadEvent { thread, event: bound }) = next.take().filter(|stop| stop.event > self.floor) {
            match self.unvisited.entry(thread) {
                Entry::Occupied(entry) if entry.get().end >= bound => {}
                Entry::Occupied(mut entry) => {
                    if entry.get().is_empty() {
                        self.pending.push(thread);
                    }
                    entry.get_mut().end = bound;
                }
                Entry::Vacant(entry) => {
                    entry.insert(self.floor..bound);
                    self.pending.push(thread);
                    next = index.threads.fork(thread).map(|fork| ThreadEvent { event: fork.bound(), ..fork });
                }
            }
        }
    }

    /// Some events of one thread that were added and have not been visited.
    pub fn visit(&mut self) -> Option<(ThreadId, Range<EventId>)> {
        let thread = self.pending.pop()?;
        let range = self.unvisited.get_mut(&thread)?;
        Some((thread, std::mem::replace(range, range.end..range.end)))
    }

    /// Has every event visited once more.
    pub fn revisit(&mut self) {
        self.pending = self.unvisited.keys().copied().collect();
        self.unvisited.values_mut().for_each(|range| range.start = self.floor);
    }
}
