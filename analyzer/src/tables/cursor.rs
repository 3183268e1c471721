//! Looks up what threads hold in a pass over a trace, where each question is near the last one on its thread.

use racewit_trace::{EventId, ThreadId};

use super::{LockHold, LocksetId, Section, Sections};

/// A section with more sections than this in it is looked up by its lock.
const MAX_INNER: usize = 8;

/// Remembers where each thread's last answers lay.
pub struct Cursor<'a> {
    sections: &'a Sections,
    changes: Vec<usize>,
    spans: Vec<usize>,
}

impl<'a> Cursor<'a> {
    pub fn new(sections: &'a Sections, threads: usize) -> Self {
        Self { sections, changes: vec![0; threads], spans: vec![0; threads] }
    }

    /// What the thread holds once it has run its events below the bound.
    #[inline]
    pub fn lockset(&mut self, thread: ThreadId, bound: EventId) -> LocksetId {
        let changes = self.sections.changes(thread);
        let earlier = seek(changes, &mut self.changes[thread.index()], |change| change.0 < bound);
        earlier.last().map_or(LocksetId::EMPTY, |change| change.1)
    }

    /// The first event that changes what the thread holds, from the last bound that it was asked for.
    #[inline]
    pub fn next_change(&self, thread: ThreadId) -> Option<EventId> {
        self.sections.changes(thread).get(self.changes[thread.index()]).map(|change| change.0)
    }

    /// The section in which it has this hold then.
    pub fn section(&mut self, thread: ThreadId, bound: EventId, hold: LockHold) -> Option<Section> {
        let earlier = seek(self.sections.spans(thread), &mut self.spans[thread.index()], |span| span.acquire < bound);
        let near = earlier.iter().rev().take(MAX_INNER).find(|span| span.hold == hold);
        near.map(|span| span.section(thread)).or_else(|| self.sections.last_with(thread, bound, hold))
    }
}

/// The leading items that satisfy the predicate. The search starts at `position`, and leaves their number there.
#[inline]
pub fn seek<'a, T>(items: &'a [T], position: &mut usize, is_before: impl Fn(&T) -> bool) -> &'a [T] {
    let (mut low, mut high, mut stride) = (*position, *position, 1);
    while items.get(high).is_some_and(&is_before) {
        (low, high, stride) = (high + 1, (high + stride).min(items.len()), 2 * stride);
    }
    while items[..low].last().is_some_and(|item| !is_before(item)) {
        (low, high, stride) = (low.saturating_sub(stride), low - 1, 2 * stride);
    }
    *position = low + items[low..high].partition_point(is_before);
    &items[..*position]
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_search_from_anywhere_finds_the_same_point() {
        let items: Vec<_> = (0..40).collect();
        for (mut position, bound) in itertools::iproduct!(0..=40, 0..=40) {
            assert_eq!(super::seek(&items, &mut position, |&item| item < bound).len(), bound);
        }
    }
}
