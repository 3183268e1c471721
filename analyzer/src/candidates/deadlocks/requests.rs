//! The events at which threads can block, where they lie on a cycle of locks and threads.

use std::sync::Arc;

use itertools::Itertools;
use petgraph::algo::{kosaraju_scc, toposort};
use petgraph::graphmap::DiGraphMap;
use racewit_trace::{EventId, LockId, Op, ThreadId};
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use crate::candidates::Scope;
use crate::index::{Grip, Index, LocksetId};

/// The events at one place at which one thread wants the same thing and holds the same locks.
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
        let locks = index.sections.locksets.grips(self.lockset).map(|grip| Asset::Lock(grip.lock));
        locks.chain([Asset::Thread(self.thread)])
    }

    pub fn is_blocked_by(self, other: Self, index: &Index) -> bool {
        match self.wants {
            Asset::Thread(thread) => thread == other.thread,
            Asset::Lock(lock) => {
                let wanted = Grip { lock, shared: self.shared };
                index.sections.locksets.grips(other.lockset).any(|grip| grip.excludes(wanted))
            }
        }
    }
}

/// The requests within each strongly connected part of the graph that leads from what is had to what is wanted.
/// A program that takes its locks in a fixed order has none.
pub fn knots(index: &Index, scope: &Scope) -> Vec<Vec<Arc<Request>>> {
    if !index.sections.awaits_under_lock && has_lock_order(index) {
        return Vec::new();
    }
    let mut nested = vec![false; index.trace.locks.len()];
    for (_, stance) in stances(index) {
        // The locks that a program builds itself are numbered after the others, and nobody blocks on them.
        for grip in index.sections.locksets.grips(stance.lockset) {
            nested.get_mut(grip.lock.index()).into_iter().for_each(|nested| *nested = true);
        }
    }
    if !nested.contains(&true) {
        return Vec::new();
    }
    let leads_on = |stance: &Stance| !matches!(stance.wants, Asset::Lock(lock) if !nested[lock.index()]);
    let distinct: FxHashSet<_> = stances(index).map(|(_, stance)| stance).filter(leads_on).collect();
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
    for (event, stance) in stances(index).filter(|(_, stance)| suspects.contains(stance)) {
        requests.entry((stance, scope.place(event))).or_default().push(event);
    }
    let requests = requests.into_iter().map(|((stance, _), events)| Arc::new(Request { stance, events }));
    let knots =
        requests.sorted_by_key(|request| request.events[0]).into_group_map_by(|request| part_of[&request.stance.wants]);
    knots.into_values().filter(|knot| can_tighten(index, knot)).sorted_by_key(|knot| knot[0].events[0]).collect()
}

/// Whether locks nest in one fixed order. That takes no pass over the trace.
pub fn has_lock_order(index: &Index) -> bool {
    toposort(&DiGraphMap::<_, (), FxBuildHasher>::from_edges(index.sections.locksets.nestings()), None).is_ok()
}

/// A cycle needs a lock, since the recorded order runs along all other waits; and no lock may gate all of it.
fn can_tighten(index: &Index, knot: &[Arc<Request>]) -> bool {
    let grips = |request: &Request| index.sections.locksets.grips(request.stance.lockset);
    let is_gate = |gate: Grip| !gate.shared && knot.iter().all(|request| grips(request).contains(&gate));
    knot.iter().any(|request| matches!(request.stance.wants, Asset::Lock(_)))
        && !knot.iter().map(|request| request.stance.thread).all_equal()
        && !grips(&knot[0]).any(is_gate)
}

/// Every event that can block on another thread.
fn stances(index: &Index) -> impl Iterator<Item = (EventId, Stance)> {
    let mut cursor = index.sections.cursor();
    index.trace.events().filter_map(move |(id, event)| {
        let (thread, grip) = (event.thread, Grip::wanted_by(event.op));
        let wants = match event.op {
            Op::Join { child } => Asset::Thread(child),
            Op::After { event, blocking: true } => Asset::Thread(index.trace.thread_of(event)),
            _ => Asset::Lock(grip?.lock),
        };
        let lockset = cursor.lockset(thread, id);
        let has_it = |wanted: Grip| {
            index
                .sections
                .locksets
                .grips(lockset)
                .any(|held| held.lock == wanted.lock && (wanted.shared || !held.shared))
        };
        let stance = Stance { thread, lockset, wants, shared: grip.is_some_and(|grip| grip.shared) };
        (!grip.is_some_and(has_it) && wants != Asset::Thread(thread)).then_some((id, stance))
    })
}
