//! Makes a sketch of a trace, which leaves out the critical sections that a thread repeats.
//!
//! A section is a repeat if an earlier one did the same to the same objects, and the thread has done nothing since that
//! another could wait for. Whatever the repeat could race or deadlock with, so could the first, but for values. So a
//! sketch has every candidate. In place of the repeats it has [ties](super::ties), which keep its witnesses real.

use std::collections::VecDeque;

use super::ties::Resource;
use super::{At, Lowering};
use crate::recorded::{Record, RecordKind, flag};

/// A longer section is never left out.
const MAX_RECORDS: usize = 64;
const BUCKETS: usize = 1 << 15;
/// The sections that begin in so many records are looked up together.
const RECORDS_AHEAD: usize = 256;

pub(super) struct Sketch {
    /// How many sections a thread must have had in a row before repeats are looked for. `None` if they are not.
    after: Option<u32>,
    /// By log.
    streaks: Vec<Streak>,
    /// By log: its next sections, as far as they have been looked up.
    ahead: Vec<VecDeque<Section>>,
    /// The id for the next streak.
    next_id: u64,
    /// The signatures of sections, by a part of them. To forget one costs only another section.
    seen: Vec<Bucket>,
    /// Room for the uses of one section.
    uses: Vec<(Resource, Record)>,
    /// Whether the run has done something that the sketch so far cannot stand for.
    pub is_refuted: bool,
}

/// A thread's sections since it last did anything but lock and access.
struct Streak {
    /// No other streak has it.
    id: u64,
    sections: u32,
}

#[derive(Clone, Copy)]
struct Section {
    /// How many records its log has up to its acquire, and how many it has after that.
    start: u64,
    length: usize,
    /// Stands for what it does, but for its values.
    signature: u64,
}

/// The latest first. It is one cache line, since a look-up mostly misses the cache.
#[derive(Clone, Copy, Default)]
#[repr(align(64))]
struct Bucket([u64; 8]);

impl Sketch {
    pub fn new(after: Option<u32>, logs: usize) -> Self {
        let (streaks, next_id) = ((0..logs as u64).map(|id| Streak { id, sections: 0 }).collect(), logs as u64);
        let ahead = vec![VecDeque::new(); logs];
        Self { after, streaks, ahead, next_id, seen: Vec::new(), uses: Vec::new(), is_refuted: false }
    }

    /// Whether repeats have been looked for.
    #[inline]
    pub fn has_begun(&self) -> bool {
        !self.seen.is_empty()
    }

    /// Notes a thread's next record.
    #[inline(always)]
    pub fn meet(&mut self, log: usize, kind: RecordKind) {
        let goes_on = kind.is_local();
        if !goes_on && self.streaks[log].sections > 0 {
            self.streaks[log] = Streak { id: self.next_id, sections: 0 };
            self.next_id += 1;
        }
    }

    /// The section that an acquire begins, unless it cannot be left out. `rest` follows so many records of its log.
    #[inline]
    fn section(&mut self, at: &At, taken: u64, rest: &[Record]) -> Option<Section> {
        let ahead = &mut self.ahead[at.log];
        let known = std::iter::from_fn(|| ahead.pop_front()).find(|section| section.start >= taken);
        known.filter(|section| section.start == taken && section.length <= rest.len()).or_else(|| {
            let section = Section::of(&at.record, taken, rest)?;
            self.look_ahead(at.log, taken + section.length as u64, &rest[section.length..]);
            Some(section)
        })
    }

    /// Brings the next sections' buckets into the cache, since in a tight loop they wait for memory together.
    fn look_ahead(&mut self, log: usize, taken: u64, rest: &[Record]) {
        self.seen.resize(BUCKETS, Bucket::default());
        let (ahead, mut next) = (&mut self.ahead[log], 0);
        ahead.clear();
        while let Some(record) = rest.get(next).filter(|_| next < RECORDS_AHEAD) {
            next += 1;
            if record.kind == RecordKind::Acquire {
                let Some(section) = Section::of(record, taken + next as u64, &rest[next..]) else { break };
                ahead.push_back(section);
                next += section.length;
            }
        }
        let bucket = |section: &Section| &self.seen[self.streaks[log].locate(section.signature).1];
        std::hint::black_box(ahead.iter().fold(0, |sum, section| sum ^ bucket(section).0[0]));
    }

    /// Notes a section that [`Self::section`] gave. Gives whether its streak is known to have had one like it.
    #[inline]
    fn has_seen(&mut self, log: usize, signature: u64) -> bool {
        let (signature, index) = self.streaks[log].locate(signature);
        let Bucket(bucket) = &mut self.seen[index];
        // Where it is is hard to predict, so this takes no branch on it.
        let is_known = std::hint::black_box(bucket.iter().filter(|&&known| known == signature).count()) > 0;
        if !is_known {
            bucket.rotate_right(1);
            bucket[0] = signature;
        }
        is_known
    }
}

impl Lowering<'_> {
    /// Takes the whole section that this acquire begins, if it is a repeat. Gives whether it did.
    #[inline]
    pub(super) fn leaves_out(&mut self, at: &At) -> bool {
        let streak = &mut self.sketch.streaks[at.log];
        let Some(after) = self.sketch.after.filter(|_| !self.locks.are_held_by(at.log)) else { return false };
        streak.sections = after.min(streak.sections + 1);
        streak.sections == after && self.hoists == 0 && self.try_leave_out(at).is_some()
    }

    fn try_leave_out(&mut self, at: &At) -> Option<()> {
        let rest = self.merge.at_hand();
        let Section { signature, length, .. } = self.sketch.section(at, self.merge.logs[at.log].taken(), rest)?;
        let last = rest[length - 1];
        // A section that another thread's records interrupt is kept, and so is one that has to wait for a lock.
        (self.sketch.has_seen(at.log, signature) && self.merge.is_in_turn(&last)).then_some(())?;
        self.sketch.uses.clear();
        for record in [&at.record].into_iter().chain(&rest[..length]) {
            let slot = (record.object, record.slot);
            let resource = match record.kind {
                RecordKind::Release => continue,
                RecordKind::Acquire => Resource::Lock(self.locks.if_free(slot)?),
                _ => match self.memory.variable_in(slot) {
                    Some(variable) => Resource::Variable(variable),
                    None if self.shared.contains(&record.object) => return None,
                    None => continue,
                },
            };
            match self.sketch.uses.last_mut() {
                // A read and then a write are one use, which begins at the read.
                Some((known, first)) if *known == resource && record.kind == RecordKind::Write => {
                    (first.kind, first.value) = (record.kind, record.value);
                }
                _ => self.sketch.uses.push((resource, *record)),
            }
        }
        self.merge.skip(length);
        self.leave_out(at, last);
        Some(())
    }

    fn leave_out(&mut self, at: &At, last: Record) {
        let uses = std::mem::take(&mut self.sketch.uses);
        for (resource, record) in &uses {
            let writes = match *resource {
                Resource::Variable(variable) => self.access_without_event(variable, record),
                Resource::Lock(_) => true,
            };
            self.tie_left_out(at, record, *resource, writes);
        }
        self.sketch.uses = uses;
        self.ties.end_left_out(At { record: last, ..*at });
        self.sources.logical_threads[at.logical as usize].last_place = None;
        self.trace.is_sketch = true;
    }

    /// The run needs every section from here on, and may need the earlier ones.
    pub(super) fn give_up_sketch(&mut self) {
        self.sketch.after = None;
        self.sketch.is_refuted |= self.sketch.has_begun();
    }
}

impl Streak {
    /// What a section's signature is within this streak, and the number of its bucket.
    #[inline(always)]
    fn locate(&self, signature: u64) -> (u64, usize) {
        let own = mix(signature, self.id);
        (own, own as usize % BUCKETS)
    }
}

impl Section {
    /// `None` if it cannot be left out, or does not end among the `rest`.
    #[inline]
    fn of(acquire: &Record, start: u64, rest: &[Record]) -> Option<Self> {
        let (mut signature, mut depth) = (0u64, 0);
        for (length, record) in [acquire].into_iter().chain(rest).take(MAX_RECORDS).enumerate() {
            let Record { kind, flags, place, object, slot, .. } = *record;
            let is_plain_lock = flags & (flag::SHARED | flag::TRY | flag::BLIND) == 0;
            match kind {
                RecordKind::Read | RecordKind::Write | RecordKind::Update => {}
                RecordKind::Acquire if is_plain_lock => depth += 1,
                RecordKind::Release if is_plain_lock => depth -= 1,
                _ => return None,
            }
            let head = u64::from(place) << 16 | u64::from(flags) << 8 | kind as u64;
            signature = mix(signature, mix(mix(head, object), slot as u64));
            if depth == 0 {
                return Some(Self { start, length, signature });
            }
        }
        None
    }
}

/// Two sections must all but never be taken for one, which a table's usual hash does not ensure.
#[inline(always)]
fn mix(one: u64, other: u64) -> u64 {
    let product = u128::from(one ^ 0x9e37_79b9_7f4a_7c15) * u128::from(other ^ 0xd1b5_4a32_d192_ed03);
    (product >> 64) as u64 ^ product as u64
}
