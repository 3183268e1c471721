//! The unordered pairs of accesses behind a lead, one at a time.

use std::collections::BinaryHeap;

use racewit_trace::{EventId, LocationId, ThreadId};
use rustc_hash::FxHashMap;

use super::{Lead, goal};
use crate::goal::Goal;
use crate::index::Index;
use crate::selection::Selection;
use crate::tables::LocksetId;

/// Goes through the later accesses in recorded order, and for each through the earlier ones, nearest first.
pub struct Instances<'a> {
    index: &'a Index<'a>,
    selection: &'a Selection<'a>,
    lead: Lead,
    locations: [LocationId; 2],
    ahead: std::slice::Iter<'a, (EventId, LocksetId)>,
    /// The accesses so far.
    seen: Vec<(Kin, Vec<EventId>)>,
    numbers: FxHashMap<Kin, usize>,
    later: EventId,
    /// For each list with partners of `later` left: the nearest, the list, and the range of the others in it.
    partners: BinaryHeap<(EventId, usize, usize, usize)>,
}

/// Accesses that only their time tells apart.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Kin {
    thread: ThreadId,
    location: LocationId,
    writes: bool,
    lockset: LocksetId,
}

impl<'a> Instances<'a> {
    pub fn new(index: &'a Index, selection: &'a Selection, lead: Lead) -> Self {
        Self {
            index,
            selection,
            lead,
            locations: lead.pair.map(|access| selection.location(access)),
            ahead: index.plain_accesses().row(lead.variable.index()).iter(),
            seen: Vec::new(),
            numbers: FxHashMap::default(),
            later: lead.pair[1],
            partners: BinaryHeap::new(),
        }
    }

    /// Moves to the next access that may have partners.
    fn advance(&mut self) -> Option<()> {
        loop {
            let &(event, lockset) = self.ahead.next()?;
            let (step, location) = (self.index.step(event), self.selection.location(event));
            if !self.locations.contains(&location) {
                continue;
            }
            let kin = Kin { thread: step.thread, location, writes: self.index.written(step).is_some(), lockset };
            let number = *self.numbers.entry(kin).or_insert(self.seen.len());
            self.seen.extend((number == self.seen.len()).then(|| (kin, Vec::new())));
            self.seen[number].1.push(event);
            if event < self.lead.pair[1] {
                continue;
            }
            let past = self.index.order.before(step);
            for (list, (other, events)) in self.seen.iter().enumerate() {
                if self.can_race(kin, *other) {
                    let start = events.partition_point(|&earlier| earlier < past.bound(other.thread));
                    self.partners
                        .extend(events[start..].last().map(|&nearest| (nearest, list, start, events.len() - 1)));
                }
            }
            self.later = event;
            return Some(());
        }
    }

    fn can_race(&self, one: Kin, other: Kin) -> bool {
        one.thread != other.thread
            && usize::from(one.writes) + usize::from(other.writes) == 1 + usize::from(self.lead.both_write)
            && ([one.location, other.location] == self.locations || [other.location, one.location] == self.locations)
            && !self.index.sections.locksets.exclude(one.lockset, other.lockset)
    }
}

impl Iterator for Instances<'_> {
    type Item = Option<Goal>;

    fn next(&mut self) -> Option<Option<Goal>> {
        if self.partners.is_empty() {
            self.advance()?;
        }
        Some(self.partners.pop().map(|(earlier, list, start, end)| {
            self.partners.extend(self.seen[list].1[start..end].last().map(|&next| (next, list, start, end - 1)));
            goal([earlier, self.later])
        }))
    }
}
