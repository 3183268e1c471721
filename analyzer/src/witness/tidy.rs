//! Brings an arbitrary feasible order as near to the recorded one as its conflicts allow.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use racewit_trace::{EventId, Op};
use rustc_hash::FxHashMap;

use super::needed;
use crate::goal::Goal;
use crate::machine::{Machine, Resource};
use crate::tables::ThreadEvent;

/// Runs again what the goal needs of the machine's events, each as early in the recorded order as it can be without
/// passing one that it conflicts with.
pub fn tidy<'a>(machine: &Machine<'a>, goal: &Goal) -> Option<Machine<'a>> {
    let cut = needed(machine, goal)?;
    let steps: Vec<_> = machine.sequence().iter().copied().filter(|&step| cut.contains(step)).collect();
    let mut followers = FxHashMap::<EventId, Vec<ThreadEvent>>::default();
    let mut unmet: FxHashMap<_, _> = steps.iter().map(|step| (step.event, 0)).collect();
    for (earlier, later) in conflicts(machine, &steps) {
        if unmet.contains_key(&earlier) {
            followers.entry(earlier).or_default().push(later);
            *unmet.entry(later.event).or_default() += 1;
        }
    }
    let first = steps.iter().filter(|step| unmet[&step.event] == 0);
    let mut ready: BinaryHeap<_> = first.map(|step| Reverse(step.event)).collect();
    let mut tidied = Machine::new(machine.index, machine.floor);
    while let Some(Reverse(event)) = ready.pop() {
        tidied.run(machine.index.step(event));
        for follower in followers.remove(&event).unwrap_or_default() {
            let unmet = unmet.entry(follower.event).or_default();
            *unmet -= 1;
            if *unmet == 0 {
                ready.push(Reverse(follower.event));
            }
        }
    }
    Some(tidied)
}

/// The pairs that must keep their order.
fn conflicts(machine: &Machine, steps: &[ThreadEvent]) -> Vec<(EventId, ThreadEvent)> {
    let index = machine.index;
    let mut pairs = Vec::new();
    // By resource: the last event that changed it, and those that have looked at it since.
    let mut histories = FxHashMap::<Resource, (Option<EventId>, Vec<EventId>)>::default();
    for &step in steps {
        let previous = index.threads.previous(step).map(|previous| previous.event);
        let sources = machine.sources(step.thread, step.event..step.bound());
        pairs.extend(sources.chain(previous).map(|earlier| (earlier, step)));
        let op = index.trace.event(step.event).op;
        for resource in Resource::of(op) {
            let (change, looks) = histories.entry(resource).or_default();
            pairs.extend(change.map(|change| (change, step)));
            if matches!(op, Op::Read { .. } | Op::Below { .. } | Op::InOrder { exclusive: false, .. }) {
                looks.push(step.event);
            } else {
                pairs.extend(looks.drain(..).map(|look| (look, step)));
                *change = Some(step.event);
            }
        }
    }
    pairs
}
