//! Monitors, `java.util.concurrent` locks, and their wait sets.

use std::collections::BTreeSet;

use racewit_protocol::lock_slot::MONITOR;
use racewit_protocol::wake::{NOT_SIGNALLED, SIGNALLED};
use rustc_hash::FxHashMap;

use super::slots::Ids;
use super::{At, Lowering};
use crate::recorded::{Record, RecordKind, RecordingError, flag};
use crate::{ConditionId, EventId, LockId, Mode, Op, Patience, ThreadId};

const RELEASES_KEPT: usize = 16;
const BARRIER: &str = "java.util.concurrent.CyclicBarrier";

#[derive(Default)]
pub(super) struct Locks {
    ids: Ids<LockId>,
    /// By lock: an entry for each hold, so several for a thread that re-entered.
    holds: Vec<Vec<Hold>>,
    /// By lock: the last release by each of the latest threads, and the last section with unseen accesses.
    last_releases: Vec<Vec<(ThreadId, EventId)>>,
    unseen: FxHashMap<LockId, EventId>,
    conditions: FxHashMap<i64, ConditionId>,
    /// By condition: the signals so far, and for a `notify` whether a wake-up has used it.
    signals: Vec<Signals>,
    /// By log: how many of the holds are its own.
    depths: Vec<u32>,
    /// By log: the wait that it is in, and the holds that it will get back.
    waits: FxHashMap<usize, (EventId, Vec<Hold>)>,
    /// By log: the acquires whose sections were ended for it, as by a wait that the agent did not see.
    evicted: FxHashMap<usize, Vec<Record>>,
}

#[derive(Clone, Copy)]
struct Hold {
    log: usize,
    thread: ThreadId,
    logical: u32,
    shared: bool,
    /// An initialiser re-enters its host's lock, though the trace has them as two threads. That is left out.
    borrowed: bool,
    is_monitor: bool,
}

#[derive(Default)]
struct Signals {
    last_for_all: Option<EventId>,
    unused: BTreeSet<EventId>,
}

impl Locks {
    pub fn new(logs: usize) -> Self {
        Self { depths: vec![0; logs], ..Self::default() }
    }

    #[inline]
    pub fn are_held_by(&self, log: usize) -> bool {
        self.depths[log] > 0
    }

    /// The lock in this slot, if it is known and no thread holds it.
    #[inline]
    pub fn if_free(&mut self, slot: (u64, i64)) -> Option<LockId> {
        self.ids.get(slot).filter(|lock| self.holds[lock.index()].is_empty())
    }

    /// A wait is a release too.
    #[inline]
    fn note_release(&mut self, lock: LockId, thread: ThreadId, release: EventId) {
        let latest = &mut self.last_releases[lock.index()];
        match latest.iter().position(|(other, _)| *other == thread) {
            Some(known) => latest[known].1 = release,
            None if latest.len() < RELEASES_KEPT => latest.push((thread, release)),
            None => latest[release.index() % RELEASES_KEPT] = (thread, release),
        }
    }
}

impl Lowering<'_> {
    pub(super) fn acquire(&mut self, at: &At) -> Result<(), RecordingError> {
        let record = &at.record;
        // A section on a private lock matters only as "held at" for the events in it.
        if self.is_empty_section(at) && !self.shared.contains(&record.object) {
            self.merge.logs[at.log].take()?;
            return Ok(());
        }
        self.enter_map(at)?;
        if self.leaves_out(at) { Ok(()) } else { self.acquire_lock(at) }
    }

    fn is_empty_section(&self, at: &At) -> bool {
        let closes = |next: &Record| next.kind == RecordKind::Release && next.object == at.record.object;
        self.merge.logs[at.log].peek().is_some_and(closes)
    }

    pub(super) fn acquire_lock(&mut self, at: &At) -> Result<(), RecordingError> {
        let (mut lock, shared) = (self.lock(at), at.record.has(flag::SHARED));
        if self.blocker(at, lock, shared).is_some() {
            self.make_way(at, lock, shared)?;
            lock = self.lock(at);
        }
        let holds = &mut self.locks.holds[lock.index()];
        let borrowed = holds.iter().any(|hold| hold.log == at.log && hold.thread != at.thread);
        holds.push(Hold {
            log: at.log,
            thread: at.thread,
            logical: at.logical,
            shared,
            borrowed,
            is_monitor: at.record.slot == MONITOR,
        });
        self.locks.depths[at.log] += 1;
        if borrowed {
            self.tie_initialiser_to_host(at);
        } else {
            if let Some(&unseen) = self.locks.unseen.get(&lock) {
                self.emit_after(at, unseen);
            }
            self.emit(at, Op::Acquire { lock, shared, blocking: !at.record.has(flag::TRY) });
        }
        self.stand_for_accesses(at);
        Ok(())
    }

    /// The JDK's critical sections keep their order among themselves, since what they access is not known.
    #[inline]
    fn stand_for_accesses(&mut self, at: &At) {
        if at.record.has(flag::BLIND) && !at.record.kind.is_on_key() && self.shared.contains(&at.record.object) {
            self.access_version(at, !at.record.has(flag::SHARED), Mode::Silent);
        }
    }

    /// Ends the sections that stand in the way: with their own records, if those come next, or else in their place.
    fn make_way(&mut self, at: &At, lock: LockId, shared: bool) -> Result<(), RecordingError> {
        while let Some(index) = self.blocker(at, lock, shared) {
            let hold = self.locks.holds[lock.index()][index];
            let finishing = self.merge.logs[hold.log].peek().is_some_and(|next| {
                next.object == at.record.object && (next.kind == RecordKind::Release || next.has(flag::LOOSE))
            });
            if !(finishing && self.pinned(at, |this| this.advance(hold.log))?) {
                self.give_up_sketch();
                self.release_hold(&at.stepless(), lock, index);
                let flags = flag::TRY | if hold.shared { flag::SHARED } else { 0 };
                self.locks.evicted.entry(hold.log).or_default().push(Record { flags, ..at.record });
            }
        }
        Ok(())
    }

    /// Whether any section has been ended in its thread's place.
    #[inline]
    pub(super) fn has_evicted(&self) -> bool {
        !self.locks.evicted.is_empty()
    }

    /// A thread that goes on in such a section has its lock back, after the sections that came between.
    pub(super) fn resume_sections(&mut self, at: &At) -> Result<(), RecordingError> {
        let mut evicted = self.locks.evicted.remove(&at.log).unwrap_or_default();
        if at.record.kind == RecordKind::Release
            && let Some(ended) = evicted.iter().position(|section| section.object == at.record.object)
        {
            evicted.remove(ended);
        }
        for section in evicted {
            let at = At { record: Record { place: at.record.place, visit: 0, ..section }, ..*at };
            self.pinned(&at, |this| this.acquire_lock(&at))?;
            self.pass_unseen(&at);
        }
        Ok(())
    }

    fn blocker(&self, at: &At, lock: LockId, shared: bool) -> Option<usize> {
        self.locks.holds[lock.index()].iter().rposition(|hold| hold.log != at.log && !(shared && hold.shared))
    }

    pub(super) fn release(&mut self, at: &At) {
        let lock = self.lock(at);
        let (holds, shared) = (&self.locks.holds[lock.index()], at.record.has(flag::SHARED));
        if let Some(own) = holds.iter().rposition(|hold| hold.log == at.log && hold.shared == shared) {
            self.release_hold(at, lock, own);
            self.leave_map(at);
        } else if let Some(other) = holds.iter().rposition(|hold| hold.shared == shared && at.record.has(flag::TRY)) {
            // A StampedLock can be unlocked by another thread. Its holder lets go once that thread is here.
            let (hold, here) = (holds[other], self.emit(at, Op::Mark));
            self.give_up_sketch();
            let holder = At { log: hold.log, thread: hold.thread, logical: hold.logical, ..at.stepless() };
            if self.can_act(&hold) {
                self.emit_after(&holder, here);
            }
            self.release_hold(&holder, lock, other);
        }
    }

    /// No thread ends with a monitor, but the hook at its exit may have overflowed the stack.
    pub(super) fn release_monitors(&mut self, at: &At) {
        let locks = if self.locks.are_held_by(at.log) { self.locks.holds.len() } else { 0 };
        for lock in (0..locks as u32).map(LockId) {
            let is_left = |hold: &Hold| hold.log == at.log && hold.is_monitor;
            while let Some(index) = self.locks.holds[lock.index()].iter().rposition(is_left) {
                self.release_hold(&at.stepless(), lock, index);
            }
        }
    }

    fn release_hold(&mut self, at: &At, lock: LockId, index: usize) {
        let hold @ Hold { log, thread, logical, shared, borrowed, .. } = self.locks.holds[lock.index()].remove(index);
        self.locks.depths[log] = self.locks.depths[log].saturating_sub(1);
        if borrowed {
            return;
        }
        if self.can_act(&hold) {
            let holder = if at.thread == thread { *at } else { At { log, thread, logical, ..at.stepless() } };
            let release = self.emit(&holder, Op::Release { lock, shared });
            self.locks.note_release(lock, thread, release);
        } else {
            // It holds this id for good, so the lock goes on under another.
            self.locks.holds[lock.index()].clear();
            self.locks.ids.remove(lock);
        }
    }

    /// Nothing may come between a wait and its wake-up, or after a thread's end.
    fn can_act(&self, hold: &Hold) -> bool {
        !self.trace.threads[hold.thread.index()].ended && !self.is_waiting(hold.log)
    }

    pub(super) fn busy(&mut self, at: &At) -> Result<(), RecordingError> {
        let (lock, shared, object) = (self.lock(at), at.record.has(flag::SHARED), at.record.object);
        if self.blocker(at, lock, shared).is_none() {
            let takes =
                |next: &Record| matches!(next.kind, RecordKind::Acquire | RecordKind::Wake) && next.object == object;
            self.pinned(at, |this| this.hoist(at, takes))?;
        }
        let op = self.blocker(at, lock, shared).map_or(Op::Mark, |_| Op::Busy { lock, shared });
        self.emit(at, op);
        Ok(())
    }

    pub(super) fn wait(&mut self, at: &At) {
        let (lock, condition) = (self.lock(at), self.condition(at));
        let holds = &mut self.locks.holds[lock.index()];
        if holds.is_empty() || holds.iter().any(|hold| hold.thread != at.thread || hold.shared) {
            return;
        }
        let holds = std::mem::take(holds);
        let patience = match (at.record.has(flag::TRY), at.record.has(flag::SILENT)) {
            (true, _) => Patience::Timed,
            // The JDK's own waits, such as an idle timer's, are no lost wake-ups.
            (_, true) => Patience::Signalled,
            _ => Patience::Forever,
        };
        let wait = self.emit(at, Op::Wait { lock, condition, patience });
        self.locks.note_release(lock, at.thread, wait);
        self.locks.waits.insert(at.log, (wait, holds));
    }

    pub(super) fn wake(&mut self, at: &At) -> Result<(), RecordingError> {
        let Some((wait, holds)) = self.locks.waits.remove(&at.log) else { return Ok(()) };
        let Op::Wait { lock, condition, patience } = self.trace.event(wait).op else { return Ok(()) };
        self.make_way(at, lock, false)?;
        let signals = &mut self.locks.signals[condition.index()];
        let needs_signal =
            at.record.old != NOT_SIGNALLED && (patience != Patience::Timed || at.record.old == SIGNALLED);
        let signalled = needs_signal
            && (signals.last_for_all > Some(wait)
                || signals.unused.range(wait..).next().copied().is_some_and(|signal| signals.unused.remove(&signal)));
        let patience = match patience {
            _ if !signalled => Patience::Timed,
            Patience::Forever => Patience::Forever,
            _ => Patience::Signalled,
        };
        self.trace.set_op(wait, Op::Wait { lock, condition, patience });
        self.locks.holds[lock.index()] = holds;
        self.emit(at, Op::Wake { lock, condition });
        if let Some(&unseen) = self.locks.unseen.get(&lock) {
            self.emit_after(at, unseen);
        }
        if at.record.kind == RecordKind::Wake {
            self.stand_for_accesses(at);
        }
        Ok(())
    }

    pub(super) fn notify(&mut self, at: &At) {
        let condition = self.condition(at);
        if at.record.kind == RecordKind::NotifyAll {
            if self.file.is_in_class(at.record.place, BARRIER) {
                self.follow_arrivals(at, condition);
            }
            let signal = self.emit(at, Op::NotifyAll { condition });
            self.locks.signals[condition.index()].last_for_all = Some(signal);
        } else {
            let signal = self.emit(at, Op::Notify { condition });
            if !self.locks.waits.is_empty() {
                self.locks.signals[condition.index()].unused.insert(signal);
            }
        }
    }

    /// A barrier trips after all arrivals. Its count and generation imply that too, but only to a long search.
    fn follow_arrivals(&mut self, at: &At, trip: ConditionId) {
        let is_arrival =
            |wait: &EventId| matches!(self.trace.event(*wait).op, Op::Wait { condition, .. } if condition == trip);
        let arrivals: BTreeSet<_> = self.locks.waits.values().map(|&(wait, _)| wait).filter(is_arrival).collect();
        arrivals.into_iter().for_each(|arrival| self.emit_after(at, arrival));
    }

    /// Keeps the recorded order of a section whose accesses are missing, among all sections of its lock.
    pub(super) fn pass_unseen(&mut self, at: &At) {
        self.give_up_sketch();
        let held = |holds: &Vec<Hold>| holds.iter().any(|hold| hold.log == at.log);
        let locks: Vec<usize> = (0..self.locks.holds.len()).filter(|&lock| held(&self.locks.holds[lock])).collect();
        for lock in locks {
            for release in self.locks.last_releases[lock].clone() {
                self.emit_after(at, release.1);
            }
            let mark = self.emit(at, Op::Mark);
            self.locks.unseen.insert(LockId(lock as u32), mark);
        }
    }

    /// Whether the log is between a wait and its wake-up.
    pub(super) fn is_waiting(&self, log: usize) -> bool {
        !self.locks.waits.is_empty() && self.locks.waits.contains_key(&log)
    }

    #[inline]
    pub(super) fn known_lock(&mut self, object: u64, slot: i64) -> Option<LockId> {
        self.locks.ids.get((object, slot))
    }

    #[inline]
    pub(super) fn lock(&mut self, at: &At) -> LockId {
        self.known_lock(at.record.object, at.record.slot).unwrap_or_else(|| self.add_lock(&at.record))
    }

    #[cold]
    fn add_lock(&mut self, record: &Record) -> LockId {
        let (lock, name) = (LockId(self.trace.locks.len() as u32), self.name(record.name));
        self.trace.locks.push(name);
        if self.trace.names.get(name) == "java.util.concurrent.locks.ReentrantReadWriteLock" {
            self.trace.queueing_locks.push(lock);
        }
        self.locks.holds.push(Vec::new());
        self.locks.last_releases.push(Vec::new());
        self.locks.ids.insert((record.object, record.slot), lock);
        lock
    }

    fn condition(&mut self, at: &At) -> ConditionId {
        let name = self.name(at.record.name);
        *self.locks.conditions.entry(at.record.value).or_insert_with(|| {
            self.trace.conditions.push(name);
            self.locks.signals.push(Signals::default());
            ConditionId(self.trace.conditions.len() as u32 - 1)
        })
    }
}
