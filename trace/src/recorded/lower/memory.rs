//! Fields and array elements.

use racewit_protocol::note::OF_OBJECT;
use rustc_hash::{FxHashMap, FxHashSet};

use super::slots::Ids;
use super::{At, Lowering};
use crate::recorded::objects::Objects;
use crate::recorded::{Record, RecordKind, flag};
use crate::{EventId, Mode, Op, ThreadId, Value, Variable, VariableId};

/// Stands for the slot of an unlogged access that is the last to any part of its object.
const ANY_SLOT: i64 = i64::MIN;

pub(super) struct Memory {
    variables: Ids<VariableId>,
    /// By variable.
    cells: Vec<Cell>,
    /// The objects whose first thread has unlogged accesses.
    to_summarise: Objects,
    /// Those of them whose notes have begun.
    noted: FxHashSet<u64>,
    /// By object and slot: its first thread's last unlogged access.
    summarised: FxHashMap<(u64, i64), EventId>,
    /// The threads that have been ordered after such an access.
    taken_over: FxHashSet<(EventId, ThreadId)>,
}

impl Memory {
    pub fn new(notes: &[Record]) -> Self {
        let (variables, cells, noted, summarised, taken_over) = Default::default();
        let mut to_summarise = Objects::default();
        let is_skipped = |note: &&Record| matches!(note.kind, RecordKind::SkippedRead | RecordKind::SkippedWrite);
        notes.iter().filter(is_skipped).for_each(|note| to_summarise.insert(note.object));
        Self { variables, cells, to_summarise, noted, summarised, taken_over }
    }

    #[inline]
    pub fn variable_in(&mut self, slot: (u64, i64)) -> Option<VariableId> {
        self.variables.get(slot)
    }

    /// The write that has set the reference in a slot, unless that is null.
    pub fn setting_of(&mut self, slot: (u64, i64)) -> Option<EventId> {
        let cell = &self.cells[self.variables.get(slot)?.index()];
        cell.written.checked_sub(1).filter(|_| cell.value != 0).map(EventId)
    }
}

struct Cell {
    value: i64,
    past: Past,
    /// A bit for each of the first threads that has read this value.
    readers: u32,
    /// Likewise for those that may have yet to take its object over. The top bit is for all later threads.
    to_take_over: u16,
    /// The last write's id, plus one.
    written: u32,
}

/// What has happened to a variable so far.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Past {
    Unwritten,
    /// One write has given it another value.
    Set,
    /// Anything else, or it may be written while its object is shared.
    Changeable,
}

impl Cell {
    #[inline]
    fn store(&mut self, value: i64, write: EventId) {
        let is_first = self.past == Past::Unwritten && fold(value) != fold(self.value);
        self.past = if is_first { Past::Set } else { Past::Changeable };
        (self.value, self.readers, self.written) = (value, 0, write.0 + 1);
    }
}

/// Small numbers stand for themselves, and the rest are mixed so that two are all but never taken for one.
fn fold(value: i64) -> Value {
    Value(
        i32::try_from(value)
            .map_or((value as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15).rotate_left(32) as u32, |n| n as u32),
    )
}

/// What a write stands for whose value was not seen. Whatever is read next is taken to be that.
pub(super) fn unknown_value(number: usize) -> i64 {
    i64::MIN + i64::from(number as u32)
}

pub(super) fn mode(record: &Record) -> Mode {
    match (record.has(flag::SILENT), record.has(flag::VOLATILE)) {
        (true, _) => Mode::Silent,
        (_, true) => Mode::Volatile,
        _ => Mode::Plain,
    }
}

impl Lowering<'_> {
    #[inline(always)]
    pub(super) fn access(&mut self, at: &At) {
        let Record { kind, object, slot, value, old, .. } = at.record;
        let variable = match self.memory.variables.recent((object, slot)) {
            Some(variable) => variable,
            None if !self.shared.contains(&object) => return,
            None => self.variable(at, (object, slot), if kind == RecordKind::Read { value } else { old }),
        };
        match kind {
            RecordKind::Read if self.rereads_constant(at, variable, value) => return,
            RecordKind::Read => self.read(at, variable, value, mode(&at.record)),
            RecordKind::Write => self.write(at, variable, value, mode(&at.record)),
            _ => self.update(at, variable, (old, value), mode(&at.record)),
        }
        let own = 1 << at.thread.0.min(u16::BITS - 1);
        if self.memory.cells[variable.index()].to_take_over & own != 0 && self.take_over(at) {
            self.memory.cells[variable.index()].to_take_over &= !own | 1 << (u16::BITS - 1);
        }
    }

    /// Keeps up with a variable's value. Gives whether the access writes, or shows a write that was not seen.
    #[inline]
    pub(super) fn access_without_event(&mut self, variable: VariableId, record: &Record) -> bool {
        let cell = &mut self.memory.cells[variable.index()];
        let writes = record.kind != RecordKind::Read || cell.value != record.value;
        if writes {
            (cell.value, cell.past, cell.written) = (record.value, Past::Changeable, self.trace.len() as u32);
        }
        writes
    }

    /// An access can itself race with the last unlogged one. What follows it may depend on any of them. Gives false if
    /// there is none so far.
    pub(super) fn take_over(&mut self, at: &At) -> bool {
        let Record { object, slot, .. } = at.record;
        if !self.memory.noted.contains(&object) {
            return false;
        }
        for slot in [ANY_SLOT, slot] {
            if let Some(&last) = self.memory.summarised.get(&(object, slot))
                && self.memory.taken_over.insert((last, at.thread))
            {
                self.emit_after(at, last);
            }
        }
        true
    }

    pub(super) fn skipped_access(&mut self, at: &At) {
        let Record { kind, object, slot, value, old, .. } = at.record;
        let writes = kind == RecordKind::SkippedWrite;
        if old & OF_OBJECT != 0 {
            self.access_version(at, writes, mode(&at.record));
        } else if writes {
            // What it overwrote is unknown, so that must equal nothing that is read.
            let variable = self.variable(at, (object, slot), unknown_value(0));
            let value = if value == unknown_value(0) { unknown_value(self.trace.len()) } else { value };
            self.write(at, variable, value, mode(&at.record));
        } else {
            let variable = self.variable(at, (object, slot), value);
            self.read(at, variable, self.value_of(variable), mode(&at.record));
        }
        let part = if at.record.has(flag::SHARED) { slot } else { ANY_SLOT };
        self.memory.noted.insert(object);
        self.memory.summarised.insert((object, part), EventId(self.trace.len() as u32 - 1));
    }

    /// Its value is not known.
    pub(super) fn folded_access(&mut self, at: &At) {
        let variable = self.variable(at, (at.record.object, at.record.slot), unknown_value(0));
        let value = self.value_of(variable);
        match at.record.kind {
            RecordKind::FoldedWrite => self.write(at, variable, unknown_value(self.trace.len()), mode(&at.record)),
            _ if self.rereads_constant(at, variable, value) => return,
            _ => self.read(at, variable, value, mode(&at.record)),
        }
        self.take_over(at);
    }

    pub(super) fn disclose_summarised_objects(&mut self) {
        if !self.memory.noted.is_empty() {
            self.summary.skipped.push(format!(
                "for {} object(s) used in hot code before a second thread touched them, only the first thread's last \
                 read and write of each field, array or collection were checked (agent option detail=full checks all)",
                self.memory.noted.len()
            ));
        }
    }

    /// Once a thread has read a variable that is set once, its further reads follow that write and see that value in
    /// every schedule. They need no events.
    #[inline]
    fn rereads_constant(&mut self, at: &At, variable: VariableId, value: i64) -> bool {
        let cell = &mut self.memory.cells[variable.index()];
        if cell.past == Past::Changeable || cell.value != value {
            return false;
        }
        let own = 1u32.checked_shl(at.thread.0).unwrap_or(0);
        let readers = cell.readers;
        cell.readers |= own;
        readers & own != 0
    }

    /// The variable in this slot; if it is new, `initial` is what it has held so far.
    pub(super) fn variable(&mut self, at: &At, slot: (u64, i64), initial: i64) -> VariableId {
        self.memory.variables.get(slot).unwrap_or_else(|| {
            let variable = self.add_variable(at, slot, initial);
            self.memory.variables.insert(slot, variable);
            variable
        })
    }

    pub(super) fn known_variable(&mut self, slot: (u64, i64)) -> Option<VariableId> {
        self.memory.variables.get(slot)
    }

    pub(super) fn add_variable(&mut self, at: &At, slot: (u64, i64), initial: i64) -> VariableId {
        let name = self.name(at.record.name);
        self.trace.variables.push(Variable { name, initial: fold(initial) });
        self.sources.slots.push(slot);
        let past = if self.file.is_rewritten(slot) { Past::Changeable } else { Past::Unwritten };
        let to_take_over = if self.memory.to_summarise.contains(&slot.0) { u16::MAX } else { 0 };
        self.memory.cells.push(Cell { value: initial, past, readers: 0, to_take_over, written: 0 });
        VariableId(self.memory.cells.len() as u32 - 1)
    }

    pub(super) fn value_of(&self, variable: VariableId) -> i64 {
        self.memory.cells[variable.index()].value
    }

    #[inline(always)]
    pub(super) fn read(&mut self, at: &At, variable: VariableId, value: i64, mode: Mode) {
        let value = if self.value_of(variable) == value { value } else { self.explain(at, variable, value) };
        let op = Op::Read { variable, value: fold(value), mode };
        if !self.repeats_read(at, op, EventId(self.memory.cells[variable.index()].written)) {
            self.emit(at, op);
        }
    }

    #[inline(always)]
    pub(super) fn write(&mut self, at: &At, variable: VariableId, value: i64, mode: Mode) {
        let write = self.emit(at, Op::Write { variable, value: fold(value), mode });
        self.memory.cells[variable.index()].store(value, write);
    }

    pub(super) fn update(&mut self, at: &At, variable: VariableId, (from, to): (i64, i64), mode: Mode) {
        let from = if self.value_of(variable) == from { from } else { self.explain(at, variable, from) };
        let update = self.emit(at, Op::Update { variable, from: fold(from), to: fold(to), mode });
        self.memory.cells[variable.index()].store(to, update);
    }

    /// Code that is not instrumented writes too. Such a write is put just before the read that shows it, and after
    /// the last write that was seen. Gives the value that the read then has in the trace.
    #[cold]
    fn explain(&mut self, at: &At, variable: VariableId, value: i64) -> i64 {
        let known = self.value_of(variable);
        if known <= unknown_value(usize::MAX) {
            return known;
        }
        self.update(at, variable, (known, value), Mode::Silent);
        value
    }
}
