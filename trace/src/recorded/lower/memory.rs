//! Fields, array elements and the state of unsynchronised JDK objects.

use racewit_protocol::note::OF_OBJECT;
use rustc_hash::{FxHashMap, FxHashSet};

use super::slots::Ids;
use super::{At, Lowering};
use crate::recorded::objects::Objects;
use crate::recorded::{Record, RecordKind, flag};
use crate::{EventId, Mode, Op, ThreadId, Value, Variable, VariableId};

/// The slot of a JDK object's one variable, which counts its changes.
const VERSION: i64 = -1;

pub(super) struct Memory {
    variables: Ids<VariableId>,
    /// By variable.
    cells: Vec<Cell>,
    /// The objects whose first thread has unlogged accesses.
    to_summarise: Objects,
    /// By object: its first thread's last unlogged access.
    summarised: FxHashMap<u64, EventId>,
    /// The threads that have been ordered after that access.
    taken_over: FxHashSet<(u64, ThreadId)>,
}

impl Memory {
    pub fn new(notes: &[Record]) -> Self {
        let (variables, cells, summarised, taken_over) = Default::default();
        let mut to_summarise = Objects::default();
        let is_skipped = |note: &&Record| matches!(note.kind, RecordKind::SkippedRead | RecordKind::SkippedWrite);
        notes.iter().filter(is_skipped).for_each(|note| to_summarise.insert(note.object));
        Self { variables, cells, to_summarise, summarised, taken_over }
    }

    #[inline]
    pub fn variable_in(&mut self, slot: (u64, i64)) -> Option<VariableId> {
        self.variables.get(slot)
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
            None if self.passes_over(at) || !self.shared.contains(&object) => return,
            None => self.variable(at, (object, slot), if kind == RecordKind::Read { value } else { old }),
        };
        match kind {
            RecordKind::Read if self.rereads_constant(at, variable) => return,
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

    /// A call to a JDK object that is one variable.
    pub(super) fn access_object(&mut self, at: &At) {
        let unchanged = self.merge.logs[at.log].peek().is_some_and(|next| next.kind == RecordKind::Unchanged);
        self.access_version(at, at.record.kind == RecordKind::Mutate && !unchanged);
        self.take_over(at);
    }

    /// An access can itself race with the last unlogged one. What follows it may depend on any of them. Gives false if
    /// there is none so far.
    fn take_over(&mut self, at: &At) -> bool {
        let Some(&last) = self.memory.summarised.get(&at.record.object) else { return false };
        if self.memory.taken_over.insert((at.record.object, at.thread)) {
            self.emit_after(at, last);
        }
        true
    }

    pub(super) fn skipped_access(&mut self, at: &At) {
        let Record { kind, object, slot, value, old, .. } = at.record;
        let writes = kind == RecordKind::SkippedWrite;
        if old & OF_OBJECT != 0 {
            self.access_version(at, writes);
        } else if writes {
            // What it overwrote is unknown, so that must equal nothing that is read.
            let variable = self.variable(at, (object, slot), i64::MIN);
            self.write(at, variable, value, mode(&at.record));
        } else {
            let variable = self.variable(at, (object, slot), value);
            self.read(at, variable, self.value_of(variable), mode(&at.record));
        }
        self.memory.summarised.insert(object, EventId(self.trace.len() as u32 - 1));
    }

    pub(super) fn disclose_summarised_objects(&mut self) {
        if !self.memory.summarised.is_empty() {
            self.summary.skipped.push(format!(
                "for {} object(s) used in hot code before a second thread touched them, only the first thread's last \
                 read and write there were checked (agent option detail=full checks all)",
                self.memory.summarised.len()
            ));
        }
    }

    /// Once a thread has read a variable that is set once, its further reads follow that write and see that value in
    /// every schedule. They need no events.
    #[inline]
    fn rereads_constant(&mut self, at: &At, variable: VariableId) -> bool {
        let cell = &mut self.memory.cells[variable.index()];
        if cell.past == Past::Changeable || cell.value != at.record.value {
            return false;
        }
        let own = 1u32.checked_shl(at.thread.0).unwrap_or(0);
        let readers = cell.readers;
        cell.readers |= own;
        readers & own != 0
    }

    fn access_version(&mut self, at: &At, changes: bool) {
        let variable = self.variable(at, (at.record.object, VERSION), 0);
        let version = self.value_of(variable);
        if changes {
            self.update(at, variable, (version, version + 1), mode(&at.record));
        } else {
            self.read(at, variable, version, mode(&at.record));
        }
    }

    /// The variable in this slot; if it is new, `initial` is what it has held so far.
    pub(super) fn variable(&mut self, at: &At, slot: (u64, i64), initial: i64) -> VariableId {
        self.memory.variables.get(slot).unwrap_or_else(|| {
            let variable = self.add_variable(at, slot, initial);
            self.memory.variables.insert(slot, variable);
            variable
        })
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
        if self.value_of(variable) != value {
            self.explain(at, variable, value);
        }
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
        if self.value_of(variable) != from {
            self.explain(at, variable, from);
        }
        let update = self.emit(at, Op::Update { variable, from: fold(from), to: fold(to), mode });
        self.memory.cells[variable.index()].store(to, update);
    }

    /// Code that is not instrumented writes too. Such a write is put just before the read that shows it, and after
    /// the last write that was seen.
    #[cold]
    fn explain(&mut self, at: &At, variable: VariableId, value: i64) {
        self.update(at, variable, (self.value_of(variable), value), Mode::Silent);
    }
}
