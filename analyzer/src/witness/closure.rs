//! The least part of a feasible order that is feasible by itself and reaches some stops.

use racewit_trace::{EventId, LockId, ThreadId};
use rustc_hash::FxHashMap;

use super::Cut;
use crate::machine::Machine;
use crate::tables::{Section, ThreadEvent};

/// Closes the events before the stops under what each took from other threads in the machine's order, and under the
/// releases that later acquires need. Events below the floor are not looked at. Fails on a forbidden event.
pub fn close(machine: &Machine, floor: EventId, stops: &[ThreadEvent], forbidden: &[ThreadEvent]) -> Option<Cut> {
    let index = machine.index;
    let mut cut = Cut::new(floor);
    let mut open = OpenSections::default();
    let time = |section: &Section| machine.time(section.acquire.event);
    for &stop in stops {
        cut.reach(index, stop);
        let early = index.sections.open(stop.thread, stop.event).filter(|section| section.acquire.event < floor);
        early.for_each(|section| open.add(section, time(&section), stop.event));
    }
    loop {
        while let Some((thread, range)) = cut.visit() {
            machine.essential_sources(thread, range.clone()).for_each(|source| cut.include(index, index.step(source)));
            if forbidden.iter().any(|&step| cut.contains(step)) {
                return None;
            }
            for section in index.sections.within(thread, range.clone()) {
                open.add(section, time(&section), range.end);
            }
        }
        let overtaken = open.take_overtaken(&cut);
        if overtaken.is_empty() {
            return Some(cut);
        }
        for section in overtaken {
            cut.include(index, section.release?);
        }
    }
}

/// The sections that start in a cut and may not end in it.
#[derive(Default)]
pub struct OpenSections {
    /// Each with the time of its acquire.
    open: Vec<(Section, u32)>,
    /// By lock: the latest acquires in the cut, of any kind and exclusive.
    latest: FxHashMap<LockId, (Latest, Latest)>,
}

/// When a lock was last taken and by whom, and when last by anybody else: a thread is not its own rival.
#[derive(Default)]
struct Latest {
    time: u32,
    thread: ThreadId,
    by_another: u32,
}

impl OpenSections {
    /// Notes a section that starts in the cut, where its thread has this bound.
    #[inline]
    pub fn add(&mut self, section: Section, time: u32, bound: EventId) {
        let (any, exclusive) = self.latest.entry(section.hold.lock).or_default();
        any.add(time, section.acquire.thread);
        if !section.hold.shared {
            exclusive.add(time, section.acquire.thread);
        }
        if section.is_open_at(bound) {
            self.open.push((section, time));
        }
    }

    /// Whether some section of this lock was added.
    pub fn knows(&self, lock: LockId) -> bool {
        self.latest.contains_key(&lock)
    }

    /// The time of the last acquire that this section stands in the way of.
    pub fn last_rival(&self, section: &Section) -> u32 {
        let (any, exclusive) = &self.latest[&section.hold.lock];
        let latest = if section.hold.shared { exclusive } else { any };
        if latest.thread == section.acquire.thread { latest.by_another } else { latest.time }
    }

    /// Removes the sections that do not end in the cut although a later one of their lock starts in it.
    pub fn take_overtaken(&mut self, cut: &Cut) -> Vec<Section> {
        let mut open = std::mem::take(&mut self.open);
        open.retain(|(section, _)| section.release.is_none_or(|release| !cut.contains(release)));
        let overtaken = open.extract_if(.., |(section, time)| self.last_rival(section) > *time);
        let overtaken = overtaken.map(|(section, _)| section).collect();
        self.open = open;
        overtaken
    }
}

impl Latest {
    #[inline]
    fn add(&mut self, time: u32, thread: ThreadId) {
        if thread != self.thread {
            self.by_another = self.by_another.max(time.min(self.time));
        }
        if time >= self.time {
            (self.time, self.thread) = (time, thread);
        }
    }
}
