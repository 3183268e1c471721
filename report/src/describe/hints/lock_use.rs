//! What a trace shows against taking a lock at one more location.

use racewit_analyzer::Finding;
use racewit_trace::{Event, EventId, Kind, LocationId, LockId, Op, Trace, Value, VariableId};
use rustc_hash::{FxHashMap, FxHashSet};

/// How the locks that could cure some races are used.
#[derive(Default)]
pub(in crate::describe) struct LockUse {
    /// For each of those locks, whether a holder was seen to spin, join or wait.
    waits: FxHashMap<LockId, bool>,
    /// For each location of those races, the locks that are held at any visit.
    held_at: FxHashMap<LocationId, FxHashSet<LockId>>,
    /// For any lock, those that are taken under it.
    inner: FxHashMap<LockId, FxHashSet<LockId>>,
}

/// What one thread is in the middle of.
#[derive(Clone, Default)]
struct Holder {
    /// Each lock, and the event since which it has been held.
    held: Vec<(LockId, EventId)>,
    /// Under a lock that could cure a race: the latest read at each location, of the variables not written since.
    reads: FxHashMap<VariableId, FxHashMap<LocationId, (EventId, Value)>>,
}

/// The lock that both accesses of a race hold for reading, or else that most accesses hold, or else that one does.
pub(super) fn curing_lock(race: &Finding) -> Option<LockId> {
    let ([first, second], Kind::Race) = (&race.held[..], race.kind) else { return None };
    let common = first.iter().map(|hold| hold.lock).find(|&lock| second.iter().any(|hold| hold.lock == lock));
    common.or(race.usual_lock).or(match (&first[..], &second[..]) {
        ([.., hold], []) | ([], [.., hold]) => Some(hold.lock),
        _ => None,
    })
}

impl LockUse {
    pub fn new(trace: &Trace, findings: &[Finding]) -> Self {
        let mut lock_use = Self::default();
        for (race, lock) in findings.iter().filter_map(|race| Some((race, curing_lock(race)?))) {
            lock_use.waits.insert(lock, false);
            lock_use.held_at.extend(race.events.iter().map(|&it| (trace.event(it).location, FxHashSet::default())));
        }
        if !lock_use.waits.is_empty() {
            let mut holders = vec![Holder::default(); trace.threads.len()];
            trace.events().for_each(|(id, event)| lock_use.note(trace, &mut holders[event.thread.index()], id, event));
        }
        lock_use
    }

    /// Whether taking the lock around an access could hang the program: a holder may wait for the thread that is kept
    /// out, or for the static initialiser that it runs, or the access holds a lock that is taken under this one.
    pub(super) fn could_hang(&self, trace: &Trace, lock: LockId, access: EventId) -> bool {
        let Event { thread, location, .. } = trace.event(access);
        self.waits.get(&lock) == Some(&true)
            || trace.threads[thread.index()].initialiser
            || self.held_at.get(&location).is_some_and(|held| !held.is_disjoint(&self.taken_under(lock)))
    }

    /// The other locks that come after this one in the program's order of locks, however indirectly.
    fn taken_under(&self, lock: LockId) -> FxHashSet<LockId> {
        let (mut found, mut pending) = (FxHashSet::default(), vec![lock]);
        while let Some(outer) = pending.pop() {
            pending.extend(self.inner.get(&outer).into_iter().flatten().filter(|&&it| it != lock && found.insert(it)));
        }
        found
    }

    fn note(&mut self, trace: &Trace, holder: &mut Holder, id: EventId, event: Event) {
        match event.op {
            Op::Acquire { lock, blocking, .. } => {
                if blocking && holder.held.iter().all(|&(held, _)| held != lock) {
                    holder.held.iter().for_each(|&(outer, _)| _ = self.inner.entry(outer).or_default().insert(lock));
                }
                holder.held.push((lock, id));
            }
            _ if holder.held.is_empty() => {}
            Op::Release { lock, .. } => {
                if let Some(innermost) = holder.held.iter().rposition(|&(held, _)| held == lock) {
                    holder.held.remove(innermost);
                }
                if holder.held.is_empty() && !holder.reads.is_empty() {
                    holder.reads = FxHashMap::default();
                }
            }
            // A wait frees its own lock, and keeps the rest.
            Op::Wait { lock, .. } => {
                holder.held.iter_mut().filter(|(held, _)| *held == lock).for_each(|(_, since)| *since = id);
                self.note_wait(holder, id);
            }
            Op::Join { child } if trace.threads[child.index()].initialiser => {}
            Op::Join { .. }
            | Op::After { blocking: true, .. }
            | Op::Count { delta: ..=0, .. }
            | Op::Below { .. }
            | Op::Busy { .. } => self.note_wait(holder, id),
            Op::Read { variable, value, .. } | Op::Update { variable, from: value, .. } => {
                self.note_read(holder, variable, value, id, event.location);
            }
            _ => {}
        }
        if let Op::Write { variable, .. } | Op::Update { variable, .. } = event.op {
            holder.reads.remove(&variable);
        }
        if matches!(event.op, Op::Read { .. } | Op::Write { .. } | Op::Update { .. })
            && !holder.held.is_empty()
            && let Some(held) = self.held_at.get_mut(&event.location)
        {
            held.extend(holder.held.iter().map(|&(lock, _)| lock));
        }
    }

    /// A thread spins if it reads a variable at one location until another thread has changed it.
    fn note_read(
        &mut self,
        holder: &mut Holder,
        variable: VariableId,
        value: Value,
        id: EventId,
        location: LocationId,
    ) {
        if holder.held.iter().any(|(lock, _)| self.waits.get(lock) == Some(&false))
            && let Some((earlier, seen)) = holder.reads.entry(variable).or_default().insert(location, (id, value))
            && seen != value
        {
            self.note_wait(holder, earlier);
        }
    }

    /// The thread waited from this event on, which counts against the locks that it held throughout.
    fn note_wait(&mut self, holder: &Holder, from: EventId) {
        for (lock, _) in holder.held.iter().filter(|&&(_, since)| since < from) {
            self.waits.entry(*lock).and_modify(|waits| *waits = true);
        }
    }
}
