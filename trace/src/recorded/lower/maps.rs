//! Concurrent maps, per key. A key has a variable for its value and, if the program asks, one for its presence.

use racewit_protocol::channel::{ADDITIONS, BULK};
use racewit_protocol::note::{AS_A_WHOLE, FOR_PRESENCE};
use rustc_hash::{FxHashMap, FxHashSet};

use super::memory::mode;
use super::{At, Lowering};
use crate::recorded::{Record, RecordKind, RecordingError, flag};
use crate::{Mode, VariableId};

pub(super) struct Maps {
    asked: FxHashSet<(u64, i64)>,
    presence: FxHashMap<(u64, i64), VariableId>,
}

impl Maps {
    pub fn new(notes: &[Record]) -> Self {
        let asked = notes.iter().filter(|note| note.kind == RecordKind::Asked);
        Self { asked: asked.map(|note| (note.object, note.value)).collect(), presence: FxHashMap::default() }
    }
}

fn changes(record: &Record) -> bool {
    matches!(record.kind, RecordKind::KeyWrite | RecordKind::KeyUpdate)
}

/// Whether a record on a key can have happened while the key had this value.
fn fits(record: &Record, value: i64) -> bool {
    match record.kind {
        RecordKind::KeyPresent => (record.value != 0) == (value != 0),
        _ if record.has(flag::BLIND) => true,
        RecordKind::KeyRead => record.value == value,
        _ => record.old == value,
    }
}

impl Lowering<'_> {
    pub(super) fn access_key(&mut self, at: &At) -> Result<(), RecordingError> {
        let record @ Record { kind, object: map, slot: key, value, .. } = at.record;
        let seen = if changes(&record) { record.old } else { value };
        self.follow_publications(at, (map, BULK));
        let variable = self.variable(at, (map, key), seen);
        self.pinned(at, |this| this.settle_order(at, variable))?;

        let (before, mode) = (self.value_of(variable), mode(&record));
        let seen = if record.has(flag::BLIND) { before } else { seen };
        // A change waits while a compute function runs on its key.
        let locked = changes(&record) && self.known_lock(map, key).is_some() && !record.has(flag::LATE);
        if locked {
            self.acquire_lock(at)?;
        }
        match kind {
            RecordKind::KeyRead => self.read(at, variable, seen, mode),
            RecordKind::KeyWrite => self.write(at, variable, value, mode),
            RecordKind::KeyUpdate => self.update(at, variable, (seen, value), mode),
            _ => {
                let presence = self.presence(at, before);
                self.read(at, presence, value, mode);
            }
        }
        if changes(&record) && self.maps.asked.contains(&(map, FOR_PRESENCE)) {
            let presence = self.presence(at, before);
            self.write(at, presence, i64::from(value != 0), Mode::Silent);
        }
        if changes(&record) && self.maps.asked.contains(&(map, AS_A_WHOLE)) {
            self.publish(at, (map, ADDITIONS));
        }
        if locked {
            self.release(at);
        }
        Ok(())
    }

    /// Calls on a map are stamped as they return, so those that overlap may be out of order. Each of them is then
    /// next in its log, and their values tell the true order.
    fn settle_order(&mut self, at: &At, variable: VariableId) -> Result<(), RecordingError> {
        let record = at.record;
        let same_key =
            |other: &Record| other.kind.is_on_key() && (other.object, other.slot) == (record.object, record.slot);
        loop {
            let now = self.value_of(variable);
            let goes_first = |other: &Record| match fits(&record, now) {
                true => changes(&record) && !changes(other) && !other.has(flag::BLIND) && fits(other, now),
                false => changes(other) && fits(other, now),
            };
            if fits(&record, now) && !changes(&record)
                || !self.hoist(at, |other| same_key(other) && goes_first(other))?
            {
                return Ok(());
            }
        }
    }

    fn presence(&mut self, at: &At, value: i64) -> VariableId {
        let slot = (at.record.object, at.record.slot);
        self.maps.presence.get(&slot).copied().unwrap_or_else(|| {
            let presence = self.add_variable(at, slot, i64::from(value != 0));
            self.maps.presence.insert(slot, presence);
            presence
        })
    }
}
