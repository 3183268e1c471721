//! Whether a wait can never end after a witness, though no threads wait for each other in a cycle.

use petgraph::algo::is_cyclic_directed;
use petgraph::graphmap::DiGraphMap;
use racewit_trace::{ConditionId, CounterId, EventId, LockId, Op, Patience, ThreadId};
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use crate::Want;
use crate::checker::{State, blockers, require};

pub fn blocked(state: &State, wake: EventId) -> Option<Vec<(EventId, Want)>> {
    let trace = state.trace;
    let waiter = trace.thread_of(wake);
    require(state.waiting(waiter) == Some(Patience::Forever) && !trace.threads[waiter.index()].background)?;
    let users = Users::new(state);
    let partners: FxHashSet<_> = users.of(state, wake).collect();
    let closed = trace.threads.iter().all(|thread| thread.ended && !thread.background && !thread.initialiser);
    let mut pending: Vec<_> = if closed { state.threads.all().collect() } else { partners.iter().copied().collect() };
    let mut seen = FxHashSet::default();
    let mut blocked = Vec::new();
    let mut waits_for = DiGraphMap::<ThreadId, (), FxBuildHasher>::default();
    while let Some(thread) = pending.pop() {
        let about = trace.threads[thread.index()];
        if !seen.insert(thread) || (about.initialiser && !state.has_started(thread)) {
            continue;
        }
        let sleeps = state.waiting(thread) == Some(Patience::Forever);
        match state.next(thread) {
            None if !state.is_forked(thread) => pending.extend(state.threads.fork(thread).map(|fork| fork.thread)),
            None => require(about.ended || sleeps || !partners.contains(&thread))?,
            Some(event) => {
                let (want, by) = match (blockers(state, event), trace.event(event).op) {
                    (blockers, _) if sleeps => (Want::Signal, blockers.map(|(_, by)| by).unwrap_or_default()),
                    (Some((Want::End(child), _)), _) if would_run_itself(state, child) => return None,
                    (Some(blockers), _) => blockers,
                    (None, Op::Count { counter, at_least, .. }) if state.count(counter) < at_least.into() => {
                        (Want::Count, Vec::new())
                    }
                    (None, _) => return None,
                };
                waits_for.extend(by.iter().map(|&blocker| (thread, blocker)));
                pending.extend(by);
                if matches!(want, Want::Signal | Want::Count) {
                    pending.extend(users.of(state, event));
                }
                blocked.push((event, want));
            }
        }
    }
    blocked.sort_by_key(|&(event, _)| (event != wake, event));
    (!is_cyclic_directed(&waits_for)).then_some(blocked)
}

fn would_run_itself(state: &State, child: ThreadId) -> bool {
    state.trace.threads[child.index()].initialiser && !state.has_started(child)
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Resource {
    Lock(LockId),
    Condition(ConditionId),
    Counter(CounterId),
}

/// The threads that use each lock, condition and counter anywhere in the trace.
struct Users(FxHashMap<Resource, FxHashSet<ThreadId>>);

impl Users {
    fn new(state: &State) -> Self {
        let mut users = FxHashMap::<_, FxHashSet<_>>::default();
        for (_, event) in state.trace.events() {
            let resource = match event.op {
                Op::Acquire { lock, .. } => Resource::Lock(lock),
                Op::Wait { condition, .. } | Op::Notify { condition } | Op::NotifyAll { condition } => {
                    Resource::Condition(condition)
                }
                Op::Count { counter, delta, .. } if delta != 0 => Resource::Counter(counter),
                _ => continue,
            };
            users.entry(resource).or_default().insert(event.thread);
        }
        Self(users)
    }

    /// The threads that might let this wake or count run.
    fn of(&self, state: &State, event: EventId) -> impl Iterator<Item = ThreadId> {
        let resources = match state.trace.event(event).op {
            Op::Wake { lock, condition } => vec![Resource::Lock(lock), Resource::Condition(condition)],
            Op::Count { counter, .. } => vec![Resource::Counter(counter)],
            _ => Vec::new(),
        };
        resources.into_iter().filter_map(|resource| self.0.get(&resource)).flatten().copied()
    }
}
