//! The accesses that were logged one by one, to objects that footprints have too.

use racewit_protocol::entry::BLOCK_BITS;
use racewit_protocol::note::{ACCESSES_SHIFT, OF_OBJECT, TO_REPLACE};
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use super::entry::{CONTENTS, bit_of};
use super::{Block, bits};
use crate::recorded::file::TraceFile;
use crate::recorded::merge::Log;
use crate::recorded::objects::Objects;
use crate::recorded::{Record, RecordKind, RecordingError, flag};

/// Accesses that are fewer records apart make one spell.
const LONGEST_GAP: u64 = 4096;
/// More spells of one block are taken for one, of no thread in particular.
const MAX_SPELLS: usize = 32;
/// More groups of one block are split into single variables, of no thread in particular.
const MAX_GROUPS: usize = 256;
const SEVERAL: u32 = u32::MAX;

#[derive(Default)]
pub(super) struct Logged {
    blocks: FxHashMap<Block, Accessed>,
    stretches: u64,
    /// Counts the runs of records that belong to one logical thread.
    scopes: u64,
    /// By object.
    pub left_out: FxHashMap<u64, LeftOut>,
    /// The JDK objects whose elements are replaced, so that it matters which one a query is about.
    pub replaced: FxHashSet<u64>,
}

#[derive(Default)]
struct Accessed {
    spells: SmallVec<[Spell; 1]>,
    groups: SmallVec<[Group; 1]>,
}

/// The last accesses that an object's first thread has left out. Lowering orders another thread's after them.
pub(super) struct LeftOut {
    pub thread: u32,
    pub scope: u64,
    /// The progress of each, with its slot unless it stands for the whole object.
    lasts: SmallVec<[(Option<i64>, u64); 2]>,
}

/// A time in which a thread accessed a block, between two stamps.
#[derive(Clone, Copy)]
pub(super) struct Spell {
    thread: u32,
    pub began: u64,
    pub ended: u64,
    pub writes: bool,
    /// How many records the thread had logged at the last access.
    position: u64,
}

/// The variables of a block that one instruction accessed between two synchronisations.
#[derive(Clone, Copy)]
pub(super) struct Group {
    thread: u32,
    pub place: u32,
    /// A number that no stamp is, unless the same happened in several stretches.
    pub stretch: Option<u64>,
    pub writes: bool,
    pub variables: u64,
}

impl Logged {
    pub fn read(file: &TraceFile, objects: &Objects) -> Result<Self, RecordingError> {
        let replacing = file.notes.iter().filter(|note| note.kind == RecordKind::Asked && note.value == TO_REPLACE);
        let mut this = Self { replaced: replacing.map(|note| note.object).collect(), ..Self::default() };
        Log::all(file).into_iter().try_for_each(|log| this.add_log(log, objects))?;
        Ok(this)
    }

    /// Those of all threads but one.
    pub fn spells_of_others(&self, block: Block, thread: u32) -> impl Iterator<Item = &Spell> {
        self.blocks.get(&block).into_iter().flat_map(|it| &it.spells).filter(move |spell| spell.thread != thread)
    }

    /// Likewise.
    pub fn groups_of_others(&self, block: Block, thread: u32) -> impl Iterator<Item = &Group> {
        self.blocks.get(&block).into_iter().flat_map(|it| &it.groups).filter(move |group| group.thread != thread)
    }

    fn add_log(&mut self, mut log: Log<'_>, objects: &Objects) -> Result<(), RecordingError> {
        let is_wanted =
            |record: &Record| (record.kind.is_access() || is_skipped(record)) && objects.contains(&record.object);
        let (thread, mut open) = (log.thread, FxHashMap::<(Block, u32, bool), u64>::default());
        self.scopes += 1;
        loop {
            let next = log.take_up_to(|record| {
                is_wanted(record) || changes_scope(record) || !open.is_empty() && synchronises(record)
            })?;
            if !open.is_empty() && next.as_ref().is_none_or(synchronises) {
                self.stretches += 1;
                let stretch = Some(u64::MAX - self.stretches);
                for ((block, place, writes), variables) in std::mem::take(&mut open) {
                    self.blocks.entry(block).or_default().add_group(Group {
                        thread,
                        place,
                        stretch,
                        writes,
                        variables,
                    });
                }
            }
            let Some(record) = next else { return Ok(()) };
            self.scopes += u64::from(changes_scope(&record));
            if is_wanted(&record) {
                let writes = !matches!(record.kind, RecordKind::Read | RecordKind::Query | RecordKind::SkippedRead);
                let (block, variable) = self.add_access(thread, log.taken(), &record, writes);
                *open.entry((block, record.place, writes)).or_default() |= variable;
            }
        }
    }

    /// Gives the block, and the variable's bit.
    fn add_access(&mut self, thread: u32, position: u64, record: &Record, writes: bool) -> (Block, u64) {
        let is_on_contents = matches!(record.kind, RecordKind::Query | RecordKind::Mutate)
            || is_skipped(record) && record.old & OF_OBJECT != 0;
        let slot = if is_on_contents { CONTENTS } else { record.slot };
        let stamp = if is_skipped(record) { 0 } else { record.stamp };
        if is_skipped(record) {
            let new = LeftOut { thread, scope: self.scopes, lasts: SmallVec::new() };
            let known = self.left_out.entry(record.object).or_insert(new);
            if known.scope != self.scopes {
                // No other object's notes imply those of two scopes.
                known.scope = u64::MAX - record.object;
            }
            let progress = record.stamp << 32 | u64::from((record.old >> ACCESSES_SHIFT) as u32);
            known.lasts.push((record.has(flag::SHARED).then_some(slot), progress));
        }
        let block = (record.object, slot >> BLOCK_BITS);
        self.blocks.entry(block).or_default().add_spell(Spell { thread, began: stamp, ended: stamp, writes, position });
        (block, bit_of(slot))
    }
}

impl Accessed {
    fn add_spell(&mut self, spell: Spell) {
        let goes_on = |last: &Spell| last.thread == spell.thread && spell.position - last.position < LONGEST_GAP;
        match self.spells.as_mut_slice() {
            [.., last] if last.thread == SEVERAL || goes_on(last) => *last = last.and(spell),
            all if all.len() == MAX_SPELLS => self.spells = [all.iter().fold(spell, |all, &one| all.and(one))].into(),
            _ => self.spells.push(spell),
        }
    }

    fn add_group(&mut self, group: Group) {
        let is_split = |single: &Group| single.thread == SEVERAL && single.writes == group.writes;
        let split = self.groups.iter().filter(|it| is_split(it)).fold(0, |all, single| all | single.variables);
        let key = |it: &Group| (it.thread, it.place, it.writes, it.variables);
        match self.groups.iter_mut().find(|known| key(known) == key(&group)) {
            Some(known) => known.stretch = None,
            None if group.variables & !split != 0 => self.groups.push(group),
            None => {}
        }
        if self.groups.len() > MAX_GROUPS {
            let singles = |writes: bool| {
                let all = self.groups.iter().filter(|it| it.writes == writes).fold(0, |all, it| all | it.variables);
                bits(all).map(move |variable| Group {
                    thread: SEVERAL,
                    place: 0,
                    stretch: None,
                    writes,
                    variables: 1 << variable,
                })
            };
            self.groups = singles(false).chain(singles(true)).collect();
        }
    }
}

impl LeftOut {
    /// The progress of the latest that an access to a slot is ordered after, or 0.
    pub fn last_before(&self, slot: i64) -> u64 {
        let applying = self.lasts.iter().filter(|(own, _)| own.is_none_or(|own| own == slot));
        applying.map(|&(_, progress)| progress).max().unwrap_or(0)
    }
}

impl Spell {
    fn and(self, later: Self) -> Self {
        Self {
            thread: if self.thread == later.thread { self.thread } else { SEVERAL },
            began: self.began.min(later.began),
            ended: self.ended.max(later.ended),
            writes: self.writes || later.writes,
            position: later.position,
        }
    }
}

fn is_skipped(record: &Record) -> bool {
    matches!(record.kind, RecordKind::SkippedRead | RecordKind::SkippedWrite)
}

fn changes_scope(record: &Record) -> bool {
    matches!(record.kind, RecordKind::Initialise | RecordKind::Test | RecordKind::Finish)
}

fn synchronises(record: &Record) -> bool {
    use RecordKind::*;
    !(record.kind.is_access() || is_skipped(record) || matches!(record.kind, Stack | Stamp | Input))
        || record.has(flag::VOLATILE)
}
