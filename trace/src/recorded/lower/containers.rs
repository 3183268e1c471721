//! JDK objects whose state is no variables of the trace. A count of its changes stands for it.
//!
//! To replace an element is no change of a container's structure. It conflicts with a use of the same element, and
//! with a look at all of them. For the latter, each thread that replaces has a count of its own.

use racewit_protocol::note::TO_REPLACE;
use racewit_protocol::part_of_container::{STRUCTURE, WHOLE};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::memory::mode;
use super::{At, Lowering};
use crate::Mode;
use crate::recorded::{Record, RecordKind};

/// The slot of the count of an object's changes.
const VERSION: i64 = -1;

/// By container: the agent's numbers of the threads that replace its elements.
pub(super) struct Containers(FxHashMap<u64, SmallVec<[u32; 2]>>);

impl Containers {
    pub fn new(notes: &[Record]) -> Self {
        let mut this = Self(FxHashMap::default());
        let replacing = notes.iter().filter(|note| note.kind == RecordKind::Asked && note.value == TO_REPLACE);
        replacing.for_each(|note| this.add(note.object, note.slot as u32));
        this
    }

    fn add(&mut self, container: u64, thread: u32) {
        let threads = self.0.entry(container).or_default();
        threads.extend((!threads.contains(&thread)).then_some(thread));
    }
}

impl Lowering<'_> {
    pub(super) fn access_object(&mut self, at: &At) {
        let (Record { kind, object, slot: part, .. }, mode) = (at.record, mode(&at.record));
        let log = &self.merge.logs[at.log];
        let (thread, outcome) = (log.thread, log.peek().map(|next| next.kind).filter(|_| kind == RecordKind::Mutate));
        let replaces = outcome == Some(RecordKind::Replaced);
        let changes = kind == RecordKind::Mutate && !replaces && outcome != Some(RecordKind::Unchanged);
        self.access_version(at, changes, mode);
        if replaces {
            self.containers.add(object, thread);
            self.access_count(at, part, true, mode);
            self.access_count(at, slot_of_replacer(thread), true, mode);
        } else if let Some(replacers) = self.containers.0.get(&object).filter(|_| part != STRUCTURE).cloned() {
            match part {
                WHOLE => replacers.into_iter().for_each(|it| self.access_count(at, slot_of_replacer(it), false, mode)),
                element => self.access_count(at, element, false, mode),
            }
        }
        self.take_over(at);
    }

    pub(super) fn access_version(&mut self, at: &At, changes: bool, mode: Mode) {
        self.access_count(at, VERSION, changes, mode);
    }

    fn access_count(&mut self, at: &At, slot: i64, changes: bool, mode: Mode) {
        let variable = self.variable(at, (at.record.object, slot), 0);
        let count = self.value_of(variable);
        if changes {
            self.update(at, variable, (count, count + 1), mode);
        } else {
            self.read(at, variable, count, mode);
        }
    }
}

/// It is below those of a thread's flag and permit.
fn slot_of_replacer(thread: u32) -> i64 {
    -16 - i64::from(thread)
}
