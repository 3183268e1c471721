//! Where a trace keeps its events: in blocks, at sixteen bytes each.
//!
//! An event's location and step take four of them. Both follow from a *run* of visits by one logical thread to one
//! place, of which each block has a table, and from how far into that run the event is.

use std::{fmt, slice};

use memmap2::MmapMut;
use rustc_hash::FxHashMap;

use super::packed::{Packed, Pairs};
use super::{Event, EventId, LocationId, Op, Step, ThreadId, pages};

const BLOCK_EVENTS: usize = pages::BYTES / size_of::<RowBytes>();
const RECENT_RUNS: usize = 1 << 10;
/// As an offset into a run: the visit is in [`Store::far_visits`].
const FAR: u16 = u16::MAX;

type RowBytes = [u8; 16];

/// The events of a trace.
#[derive(Clone, Default)]
pub(super) struct Store {
    len: usize,
    blocks: Vec<Block>,
    pairs: Pairs,
    /// By a hash of a step: a run of the last block that may be its own.
    recent_runs: Vec<u16>,
    far_visits: FxHashMap<EventId, u32>,
}

struct Block {
    rows: MmapMut,
    runs: Vec<Run>,
}

#[derive(Clone, Copy)]
struct Run {
    location: LocationId,
    first: Step,
}

#[derive(Clone, Copy)]
struct Row {
    packed: Packed,
    run: u16,
    offset: u16,
}

impl Store {
    #[inline]
    pub fn len(&self) -> usize {
        self.len
    }

    #[inline(always)]
    pub fn push(&mut self, event: Event, step: Step) {
        let (packed, position) = (Packed::new(event.thread, event.op, &mut self.pairs), self.len % BLOCK_EVENTS);
        if position == 0 {
            self.add_block();
        }
        let block = &mut self.blocks[self.len / BLOCK_EVENTS];
        let recent = &mut self.recent_runs[step.hash() % RECENT_RUNS];
        let known = block.runs.get(usize::from(*recent)).and_then(|run| run.offset_of(step));
        let offset = known.unwrap_or_else(|| {
            *recent = block.runs.len() as u16;
            block.runs.push(Run { location: event.location, first: step });
            0
        });
        block.put(position, Row { packed, run: *recent, offset });
        self.len += 1;
    }

    #[cold]
    fn add_block(&mut self) {
        self.recent_runs.resize(RECENT_RUNS, 0);
        let rows = if self.len == 0 { pages::on_demand() } else { pages::in_full() };
        self.blocks.push(Block { rows, runs: Vec::new() });
    }

    #[inline(always)]
    pub fn get(&self, id: EventId) -> Event {
        let (block, row) = self.row(id);
        row.unpack(&block.runs, &self.pairs)
    }

    #[inline]
    pub fn thread(&self, id: EventId) -> ThreadId {
        self.row(id).1.packed.thread()
    }

    #[inline(always)]
    pub fn step(&self, id: EventId) -> Step {
        let (block, Row { run, offset, .. }) = self.row(id);
        let first = block.runs[usize::from(run)].first;
        first.with_visit(if offset == FAR { self.far_visits[&id] } else { first.visit.wrapping_add(offset.into()) })
    }

    pub fn set_op(&mut self, id: EventId, op: Op) {
        let (_, row) = self.row(id);
        let packed = Packed::new(row.packed.thread(), op, &mut self.pairs);
        self.put(id, Row { packed, ..row });
    }

    pub fn set_visit(&mut self, id: EventId, visit: u32) {
        let (block, row) = self.row(id);
        let run = block.runs[usize::from(row.run)];
        let offset = run.offset_of(run.first.with_visit(visit)).unwrap_or_else(|| {
            self.far_visits.insert(id, visit);
            FAR
        });
        self.put(id, Row { offset, ..row });
    }

    #[inline]
    pub fn iter(&self) -> Events<'_> {
        Events { store: self, next: 0, rows: [].iter(), runs: &[] }
    }

    #[inline(always)]
    fn row(&self, id: EventId) -> (&Block, Row) {
        assert!(id.index() < self.len, "the event is in the trace");
        let block = &self.blocks[id.index() / BLOCK_EVENTS];
        (block, Row::from_bytes(&block.rows()[id.index() % BLOCK_EVENTS]))
    }

    fn put(&mut self, id: EventId, row: Row) {
        self.blocks[id.index() / BLOCK_EVENTS].put(id.index() % BLOCK_EVENTS, row);
    }
}

impl fmt::Debug for Store {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.iter()).finish()
    }
}

impl Block {
    #[inline(always)]
    fn rows(&self) -> &[RowBytes] {
        self.rows.as_chunks().0
    }

    #[inline(always)]
    fn put(&mut self, position: usize, row: Row) {
        self.rows.as_chunks_mut().0[position] = row.to_bytes();
    }
}

impl Clone for Block {
    fn clone(&self) -> Self {
        let mut rows = pages::in_full();
        rows.copy_from_slice(&self.rows);
        Self { rows, runs: self.runs.clone() }
    }
}

impl Run {
    #[inline(always)]
    fn offset_of(&self, step: Step) -> Option<u16> {
        let offset = step.visit.wrapping_sub(self.first.visit);
        (self.first.with_visit(step.visit) == step && offset < FAR.into()).then_some(offset as u16)
    }
}

impl Row {
    #[inline(always)]
    fn from_bytes(bytes: &RowBytes) -> Self {
        let [head, origin, a, b] = std::array::from_fn(|word| u32::from_ne_bytes(bytes.as_chunks().0[word]));
        Self { packed: Packed { head, operands: [a, b] }, run: origin as u16, offset: (origin >> 16) as u16 }
    }

    #[inline(always)]
    fn to_bytes(self) -> RowBytes {
        let (Packed { head, operands: [a, b] }, mut bytes) = (self.packed, RowBytes::default());
        let words = [head, u32::from(self.offset) << 16 | u32::from(self.run), a, b];
        bytes.copy_from_slice(words.map(u32::to_ne_bytes).as_flattened());
        bytes
    }

    /// It cannot panic, so a caller pays nothing for the fields that it has no use for.
    #[inline(always)]
    fn unpack(self, runs: &[Run], pairs: &Pairs) -> Event {
        let location = runs.get(usize::from(self.run)).map_or(LocationId(0), |run| run.location);
        Event { thread: self.packed.thread(), op: self.packed.op(pairs), location }
    }
}

/// Unpacks events within the caller's loop.
pub(super) struct Events<'a> {
    store: &'a Store,
    next: usize,
    /// The rest of the block in hand, and its runs.
    rows: slice::Iter<'a, RowBytes>,
    runs: &'a [Run],
}

impl Iterator for Events<'_> {
    type Item = (EventId, Event);

    #[inline(always)]
    fn next(&mut self) -> Option<Self::Item> {
        if self.rows.len() == 0 {
            let block = self.store.blocks.get(self.next / BLOCK_EVENTS)?;
            (self.rows, self.runs) = (block.rows()[..self.len().min(BLOCK_EVENTS)].iter(), &block.runs);
        }
        let (id, row) = (EventId(self.next as u32), Row::from_bytes(self.rows.next()?));
        self.next += 1;
        Some((id, row.unpack(self.runs, &self.store.pairs)))
    }

    #[inline(always)]
    fn size_hint(&self) -> (usize, Option<usize>) {
        (self.store.len - self.next, Some(self.store.len - self.next))
    }
}

impl ExactSizeIterator for Events<'_> {}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Mode, Value, VariableId};

    fn event(n: u32) -> (Event, Step) {
        let op = Op::Read { variable: VariableId(n), value: Value(!n), mode: Mode::Volatile };
        // The second block has a run for each event, and the others have few.
        let (logical, place) = if n >> 16 == 1 { (n, n % 7) } else { (n % 3, n % 5) };
        let visit = if n.is_multiple_of(11) { 0 } else { n.wrapping_mul(9).wrapping_sub(100_000) };
        (Event { thread: ThreadId(n % 3), op, location: LocationId(place) }, Step::new(logical, place, false, visit))
    }

    #[test]
    fn events_and_steps_come_back_across_blocks() {
        for count in [0, 1, 1 << 16, (3 << 16) + 5] {
            let mut store = Store::default();
            (0..count).map(event).for_each(|(event, step)| store.push(event, step));
            let copy = store.clone();
            assert!(copy.iter().map(|(id, event)| (event, copy.step(id))).eq((0..count).map(event)));
            assert!((0..count).all(|n| store.get(EventId(n)) == event(n).0));
        }
    }

    #[test]
    fn any_visit_can_be_set_later() {
        let mut store = Store::default();
        (0..100).map(event).for_each(|(event, step)| store.push(event, step));
        let first = event(1).1;
        for later in [1, 0xfffe, 0xffff, 0x1_0000, 2, u32::MAX] {
            let visit = first.visit.wrapping_add(later);
            store.set_visit(EventId(1), visit);
            store.set_op(EventId(1), Op::Mark);
            assert_eq!((store.step(EventId(1)), store.get(EventId(1)).op), (first.with_visit(visit), Op::Mark));
            assert_eq!(store.step(EventId(16)), event(16).1);
        }
    }
}
