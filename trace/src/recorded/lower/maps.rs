//! Concurrent maps, per key. A key has a variable for its value and, if the program asks, one for its presence.

use racewit_protocol::channel::{ADDITIONS, BULK, REMOVALS};
use racewit_protocol::note::{AS_A_WHOLE, FOR_PRESENCE, IN_BULK, TO_CLEAR};
use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::BTreeSet;

use super::memory::mode;
use super::{At, Lowering};
use crate::recorded::{Record, RecordKind, RecordingError, flag};
use crate::{Mode, VariableId};

/// The slot of the lock that stands for all of a map's bins. Those of keys are above it.
const ALL_BINS: i64 = 1 << 61;

pub(super) struct Maps {
    pub asked: FxHashSet<(u64, i64)>,
    /// By map that is cleared: the keys that have had a value since.
    keys: FxHashMap<u64, BTreeSet<i64>>,
    presence: FxHashMap<(u64, i64), VariableId>,
}

impl Maps {
    pub fn new(notes: &[Record]) -> Self {
        let asked = notes.iter().filter(|note| note.kind == RecordKind::Asked);
        let (keys, presence) = Default::default();
        Self { asked: asked.map(|note| (note.object, note.value)).collect(), keys, presence }
    }
}

fn changes(record: &Record) -> bool {
    matches!(record.kind, RecordKind::KeyWrite | RecordKind::KeyUpdate)
}

/// Whether a record on a key can have happened while the key had this value.
fn fits(record: &Record, value: i64) -> bool {
    match record.kind {
        RecordKind::KeyPresent => (record.value != 0) == (value != 0),
        RecordKind::KeyUpdate if record.has(flag::BLIND) => value != 0,
        _ if record.has(flag::BLIND) => true,
        RecordKind::KeyRead => record.value == value,
        _ => record.old == value,
    }
}

impl At {
    fn of_all_bins(&self, mode: u8) -> Self {
        Self { record: Record { slot: ALL_BINS, flags: self.record.flags & flag::LATE | mode, ..self.record }, ..*self }
    }
}

impl Lowering<'_> {
    pub(super) fn access_key(&mut self, at: &At) -> Result<(), RecordingError> {
        let record @ Record { kind, object: map, slot: key, value, .. } = at.record;
        let seen = if changes(&record) { record.old } else { value };
        self.follow_publications(at, (map, BULK));
        if self.is_asked(at, IN_BULK) {
            self.keep_order(at, (map, BULK), false);
        }
        let variable = self.known_variable((map, key)).unwrap_or_else(|| {
            // A key's first reader may have returned before the call that added it.
            let adds = |it: &Record| (it.object, it.slot) == (map, key) && changes(it) && fits(it, 0);
            let is_new = (!changes(&record) || value != 0) && self.merge.find(at.log, adds).is_some();
            self.variable(at, (map, key), if is_new { 0 } else { seen })
        });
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
        if changes(&record) && self.is_asked(at, FOR_PRESENCE) {
            let presence = self.presence(at, before);
            self.write(at, presence, i64::from(value != 0), Mode::Silent);
        }
        if changes(&record) && self.is_asked(at, AS_A_WHOLE) {
            self.publish(at, (map, ADDITIONS));
        }
        if self.is_asked(at, TO_CLEAR) && self.value_of(variable) != 0 {
            self.maps.keys.entry(map).or_default().insert(key);
        }
        if self.is_asked(at, TO_CLEAR) && changes(&record) {
            self.keep_order(at, (map, REMOVALS), false);
        }
        if locked {
            self.release(at);
        }
        Ok(())
    }

    /// It waits for each function that runs on a key, and keeps its place among the changes.
    pub(super) fn clear(&mut self, at: &At) -> Result<(), RecordingError> {
        let (map, bins) = (at.record.object, at.of_all_bins(0));
        self.acquire_lock(&bins)?;
        self.release(&bins);
        self.follow_publications(at, (map, BULK));
        self.keep_order(at, (map, REMOVALS), true);
        for key in self.maps.keys.remove(&map).unwrap_or_default() {
            let variable = self.variable(at, (map, key), 0);
            self.update(at, variable, (self.value_of(variable), 0), Mode::Volatile);
            if let Some(&presence) = self.maps.presence.get(&(map, key)) {
                self.write(at, presence, 0, Mode::Silent);
            }
        }
        self.publish(at, (map, ADDITIONS));
        Ok(())
    }

    /// A lock is about to be taken. If it is a key's, that keeps the map from being cleared.
    #[inline]
    pub(super) fn enter_map(&mut self, at: &At) -> Result<(), RecordingError> {
        if self.is_key_of_cleared_map(at) { self.acquire_lock(&at.of_all_bins(flag::SHARED)) } else { Ok(()) }
    }

    #[inline]
    pub(super) fn leave_map(&mut self, at: &At) {
        if at.record.kind == RecordKind::Release && self.is_key_of_cleared_map(at) {
            self.release(&at.of_all_bins(flag::SHARED));
        }
    }

    #[inline]
    fn is_key_of_cleared_map(&self, at: &At) -> bool {
        at.record.slot > ALL_BINS && self.is_asked(at, TO_CLEAR)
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
            let clears = |other: &Record| {
                (other.kind, other.object) == (RecordKind::Clear, record.object)
                    && !fits(&record, now)
                    && fits(&record, 0)
            };
            if fits(&record, now) && !changes(&record)
                || !self.hoist(at, |other| same_key(other) && goes_first(other) || clears(other))?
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
