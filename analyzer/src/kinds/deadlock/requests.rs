//! The events at which threads can block, where they lie on a cycle of locks and threads.

use std::sync::Arc;

use itertools::Itertools;
use petgraph::algo::kosaraju_scc;
use petgraph::graphmap::DiGraphMap;
use racewit_trace::{EventId, LockId, Op, ThreadId};
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use crate::index::Index;
use crate::selection::Selection;
use crate::tables::{LockHold, LocksetId};

/// The events at one location at which one thread wants the same thing and holds the same locks.
pub struct Request {
    pub stance: Stance,
    /// In program order.
    pub events: Vec<EventId>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Stance {
    pub thread: ThreadId,
    pub lockset: LocksetId,
    pub wants: Asset,
    /// Whether it wants a lock in shared mode.
    pub shared: bool,
}

/// What one thread can keep from another: a lock that it holds, or its own progress.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Asset {
    Lock(LockId),
    Thread(ThreadId),
}

impl Stance {
    pub fn assets(self, index: &Index) -> impl Iterator<Item = Asset> {
        let locks = index.sections.locksets.holds(self.lockset).map(|hold| Asset::Lock(hold.lock));
        locks.chain([Asset::Thread(self.thread)]).chain(self.keeps_readers_out(index).then_some(self.wants))
    }

    fn keeps_readers_out(self, index: &Index) -> bool {
        !self.shared
            && matches!(self.wants, Asset::Lock(lock) if index.trace.queueing_locks.binary_search(&lock).is_ok())
    }

    pub fn is_blocked_by(self, other: Self, index: &Index) -> bool {
        match self.wants {
            Asset::Thread(thread) => thread == other.thread,
            Asset::Lock(lock) => {
                let wanted = LockHold { lock, shared: self.shared };
                index.sections.locksets.holds(other.lockset).any(|hold| hold.excludes(wanted))
                    || self.shared && other.wants == self.wants && other.keeps_readers_out(index)
            }
        }
    }
}

/// The requests within each strongly connected part of the graph that leads from what is had to what is wanted.
/// A program that takes its locks in a fixed order has none.
pub fn cyclic_groups(index: &Index, selection: &Selection) -> Vec<Vec<Arc<Request>>> {
    let Some(leading_on) = locks_leading_on(index) else { return Vec::new() };
    let stances = || stances(index, |lock| leading_on[lock.index()]);
    let distinct: FxHashSet<_> = stances().map(|(_, stance)| stance).collect();
    let edges = distinct.iter().flat_map(|stance| stance.assets(index).map(|asset| (asset, stance.wants)));
    let parts = kosaraju_scc(&DiGraphMap::<_, (), FxBuildHasher>::from_edges(edges));
    let part_of: FxHashMap<_, _> =
        parts.iter().enumerate().flat_map(|(part, assets)| assets.iter().map(move |&asset| (asset, part))).collect();
    let on_cycle = |stance: &Stance| stance.assets(index).any(|asset| part_of[&asset] == part_of[&stance.wants]);
    let suspects: FxHashSet<_> = distinct.into_iter().filter(on_cycle).collect();
    if suspects.is_empty() {
        return Vec::new();
    }
    let mut requests = FxHashMap::<_, Vec<_>>::default();
    for (event, stance) in stances().filter(|(_, stance)| suspects.contains(stance)) {
        requests.entry((stance, selection.location(event))).or_default().push(event);
    }
    let requests = requests.into_iter().map(|((stance, _), events)| Arc::new(Request { stance, events }));
    let groups =
        requests.sorted_by_key(|request| request.events[0]).into_group_map_by(|request| part_of[&request.stance.wants]);
    groups.into_values().filter(|group| can_deadlock(index, group)).sorted_by_key(|group| group[0].events[0]).collect()
}

/// By lock: whether a thread that wants it may be on a cycle. `None` if no thread may.
fn locks_leading_on(index: &Index) -> Option<Vec<bool>> {
    let mut leading_on = vec![false; index.trace.locks.len()];
    // The locks that a program builds itself are numbered after the others, and nobody blocks on them.
    let mut mark = |lock: LockId| leading_on.get_mut(lock.index()).into_iter().for_each(|leads_on| *leads_on = true);
    if index.sections.awaits_under_lock {
        let holds = stances(index, |_| true).flat_map(|(_, stance)| index.sections.locksets.holds(stance.lockset));
        holds.for_each(|hold| mark(hold.lock));
    } else {
        disorderly_locks(index).for_each(mark);
    }
    leading_on.contains(&true).then_some(leading_on)
}

/// The locks that do not nest in one fixed order. That takes no pass over the trace.
pub fn disorderly_locks(index: &Index) -> impl Iterator<Item = LockId> {
    let nestings = DiGraphMap::<_, (), FxBuildHasher>::from_edges(index.sections.locksets.nestings());
    let parts = kosaraju_scc(&nestings).into_iter();
    parts.filter(move |part| part.len() > 1 || nestings.contains_edge(part[0], part[0])).flatten()
}

/// A cycle needs a lock, since the recorded order runs along all other waits; and no lock may gate all of it.
fn can_deadlock(index: &Index, group: &[Arc<Request>]) -> bool {
    let holds = |request: &Request| index.sections.locksets.holds(request.stance.lockset);
    let is_gate = |gate: LockHold| !gate.shared && group.iter().all(|request| holds(request).contains(&gate));
    group.iter().any(|request| matches!(request.stance.wants, Asset::Lock(_)))
        && !group.iter().map(|request| request.stance.thread).all_equal()
        && !holds(&group[0]).any(is_gate)
}

/// Every event that can block on another thread, or on one of some locks.
fn stances(index: &Index, is_asked: impl Fn(LockId) -> bool) -> impl Iterator<Item = (EventId, Stance)> {
    let mut cursor = index.sections.cursor();
    index.trace.events().filter_map(move |(id, event)| {
        let (thread, hold) = (event.thread, LockHold::wanted_by(event.op));
        let wants = match event.op {
            Op::Join { child } => Asset::Thread(child),
            Op::After { event, blocking: true } => Asset::Thread(index.trace.thread_of(event)),
            _ => Asset::Lock(hold.filter(|hold| is_asked(hold.lock))?.lock),
        };
        let lockset = cursor.lockset(thread, id);
        let has_it = |wanted: LockHold| {
            index
                .sections
                .locksets
                .holds(lockset)
                .any(|held| held.lock == wanted.lock && (wanted.shared || !held.shared))
        };
        let stance = Stance { thread, lockset, wants, shared: hold.is_some_and(|hold| hold.shared) };
        (!hold.is_some_and(has_it) && wants != Asset::Thread(thread)).then_some((id, stance))
    })
}
