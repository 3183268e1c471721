//! Arrays that loops run over, while they are handed from thread to thread.
//!
//! If forks, joins and hand-overs order all conflicting accesses to an array, each read sees the same write in every
//! schedule. The accesses can then be part of no finding and hold nothing up, so they need no events. Lowering takes
//! that for granted, checks it at each access, and begins again if it is wrong.

use rustc_hash::FxHashMap;

use super::handovers::{Handovers, MAX_USERS, Moment, Past};
use super::{At, Lowering};
use crate::recorded::{Record, RecordKind};

/// In all arrays together.
const MAX_ELEMENTS: u64 = 1 << 26;

#[derive(Default)]
pub(super) struct Looped {
    /// By object: where it is among the arrays, once it has been accessed.
    positions: FxHashMap<u64, Option<usize>>,
    arrays: Vec<Array>,
    /// How many elements they may have in all, and how many of those are left.
    most_elements: usize,
    room: usize,
    pub handovers: Handovers,
    /// Whether an access has been left out that may matter.
    pub is_refuted: bool,
}

#[derive(Default)]
struct Array {
    elements: Vec<Element>,
    /// Its first thread's last unlogged write, which stands for writes of any element.
    unlogged_write: Moment,
    /// By user: its last read that no element has room for, or that was not logged.
    other_reads: [Moment; MAX_USERS],
}

#[derive(Clone, Copy, Default)]
struct Element {
    value: Option<i64>,
    write: Moment,
    read: Moment,
}

impl Looped {
    /// Its tables take at most half of `memory`.
    pub fn new(objects: &[u64], memory: u64) -> Self {
        let positions = objects.iter().map(|&object| (object, None)).collect();
        let room = MAX_ELEMENTS.min(memory / 2 / size_of::<Element>() as u64) as usize;
        Self { positions, most_elements: room, room, ..Self::default() }
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.positions.is_empty()
    }

    pub fn has(&self, object: u64) -> bool {
        self.positions.contains_key(&object)
    }

    pub fn bytes(&self) -> usize {
        let elements = self.most_elements - self.room;
        self.arrays.len() * size_of::<Array>() + elements * size_of::<Element>() + self.handovers.bytes()
    }
}

impl Lowering<'_> {
    /// Checks an access, if it is to such an array, and those like it that come next. Gives whether it is.
    #[inline(always)]
    pub(super) fn passes_over(&mut self, at: &At) -> bool {
        let Some(&known) = self.looped.positions.get(&at.record.object) else { return false };
        let position = known.unwrap_or_else(|| self.add_array(at));
        self.location(at.record.place);
        self.looped.is_refuted |= self.check_run(at, position).is_none();
        true
    }

    /// `--only` may name the array or a line that accesses it, so the trace still gets both.
    #[cold]
    fn add_array(&mut self, at: &At) -> usize {
        self.add_variable(at, (at.record.object, at.record.slot), 0);
        let position = self.looped.arrays.len();
        self.looped.arrays.push(Array::default());
        self.looped.positions.insert(at.record.object, Some(position));
        position
    }

    fn check_run(&mut self, at: &At, mut position: usize) -> Option<()> {
        let goes_on = at.record.kind.is_routine() && self.hoists == 0 && !self.has_evicted();
        let Looped { positions, arrays, room, handovers, .. } = &mut self.looped;
        let (past, mut record) = (handovers.past_of(at.thread, self.trace.len())?, &at.record);
        loop {
            arrays[position].access(record, past, room)?;
            let is_alike = |next: &Record| {
                let Some(&Some(known)) = positions.get(&next.object) else { return false };
                position = known;
                let is_access = matches!(next.kind, RecordKind::Read | RecordKind::Write);
                goes_on && is_access && self.locations.recent(next.place).is_some()
            };
            let Some(next) = self.merge.next_if(is_alike) else { return Some(()) };
            record = next;
        }
    }
}

impl Array {
    /// `None` unless the access follows all that it conflicts with. It may add so many elements as there is `room` for.
    #[inline(always)]
    fn access(&mut self, record: &Record, past: Past<'_>, room: &mut usize) -> Option<()> {
        past.has(self.unlogged_write).then_some(())?;
        if record.kind.is_note() {
            return self.access_unlogged(record.kind == RecordKind::SkippedWrite, past);
        }
        let index = usize::try_from(record.slot).ok()?;
        if index >= self.elements.len() {
            *room = room.checked_sub(index + 1 - self.elements.len())?;
            self.elements.resize(index + 1, Element::default());
        }
        let element = &mut self.elements[index];
        let before = element.value.replace(record.value);
        let follows_write = past.has(element.write);
        // A read of a new value shows a write by code that is not instrumented.
        if record.kind != RecordKind::Read || before.is_some_and(|value| value != record.value) {
            element.write = past.now;
            return (follows_write && past.has(element.read) && past.has_all(&self.other_reads)).then_some(());
        }
        *if past.has(element.read) { &mut element.read } else { &mut self.other_reads[past.now.user()] } = past.now;
        follows_write.then_some(())
    }

    /// No other thread has touched the array before this.
    #[cold]
    fn access_unlogged(&mut self, writes: bool, past: Past<'_>) -> Option<()> {
        let follows = |element: &Element| past.has(element.write) && past.has(element.read);
        let follows_all = self.elements.iter().all(follows) && past.has_all(&self.other_reads);
        if writes {
            self.unlogged_write = past.now;
            self.elements.iter_mut().for_each(|element| element.value = None);
        } else {
            self.other_reads[past.now.user()] = past.now;
        }
        follows_all.then_some(())
    }
}
