//! Clauses about who gets which signal.
//!
//! Waits and notifies form a bipartite graph, with a link where the notify falls within the wait. When a matching
//! fails, some set on one side has too few neighbours (Hall's theorem), and a witness must give it a new one.

use itertools::Itertools;
use racewit_trace::{ConditionId, EventId, Op, ThreadId};
use rustc_hash::{FxHashMap, FxHashSet};

use super::clause::Clause;
use crate::machine::Machine;
use crate::point::Edge;
use crate::tables::{Lane, ThreadEvent, lanes};

/// The most waits or notifies that one matching looks at.
const MAX_MATCHED: usize = 256;

/// The clause for a wake that has no signal left.
pub fn for_wake(machine: &Machine, wake: ThreadEvent, condition: ConditionId) -> Option<Clause> {
    let conditions = &machine.index.conditions;
    let mut rivals = vec![wake];
    let mut clause = Clause::new();
    let mut next = 0;
    while let Some(&wake) = rivals.get(next) {
        let wait = conditions.wakeup(wake.event)?.wait;
        clause.push(Edge::skips(wake));
        for lane in lanes(conditions.signals(condition)) {
            let (earlier, rest) = split_at_time(machine, lane.steps, machine.time(wait.event));
            let (during, later) = split_at_time(machine, rest, machine.time(wake.event));
            clause.extend(earlier.last().map(|&signal| Edge::new(wait, signal)));
            clause.extend(later.first().map(|&signal| Edge::new(signal, wake)));
            for signal in during {
                let taker = machine.taker(signal.event)?;
                if !rivals.contains(&taker) {
                    rivals.push(taker);
                }
                if rivals.len() > MAX_MATCHED {
                    return None;
                }
            }
        }
        next += 1;
    }
    Some(clause)
}

/// Why some waits on one condition cannot all go without a signal.
pub struct Disturbance {
    /// What else could change, if the sleepers stay where they are.
    pub clause: Clause,
    pub sleepers: Vec<ThreadId>,
}

/// Finds another waiter for each notify since the first of these waits began. `None` if there are too many to try.
pub fn divert(
    machine: &Machine,
    condition: ConditionId,
    waits: &[ThreadEvent],
) -> Option<Result<FxHashMap<EventId, ThreadId>, Disturbance>> {
    let index = machine.index;
    let first = waits.iter().copied().min_by_key(|wait| machine.time(wait.event))?;
    let since = |lane: Lane<'_>| {
        let (run, _) = lane.split(machine.bound(lane.thread));
        split_at_time(machine, run, machine.time(first.event)).1.iter().copied().take(MAX_MATCHED + 1).collect_vec()
    };
    let signals = lanes(index.conditions.signals(condition)).flat_map(since);
    let signals = signals.sorted_by_key(|signal| machine.time(signal.event)).collect_vec();
    let avoid = |signal: ThreadEvent| [Edge::skips(signal), Edge::new(signal, first)];
    if let Some(&all) = signals.iter().find(|signal| matches!(index.trace.event(signal.event).op, Op::NotifyAll { .. }))
    {
        return Some(Err(Disturbance { clause: avoid(all).to_vec(), sleepers: vec![first.thread] }));
    }
    let mut matching = Matching { machine, condition, sleepers: waits, notifies: FxHashMap::default() };
    let signals_tried = &signals[..signals.len().min(MAX_MATCHED)];
    let recorded_wait = |signal: &ThreadEvent| Some(index.conditions.wakeup(machine.taker(signal.event)?.event)?.wait);
    matching.notifies.extend(signals_tried.iter().filter_map(|signal| Some((recorded_wait(signal)?, *signal))));
    for &notify in signals_tried.iter().filter(|signal| recorded_wait(signal).is_none()) {
        let mut crowded = FxHashSet::default();
        if !matching.place(notify, &mut crowded) {
            let surplus = crowded.iter().map(|wait| matching.notifies[wait]).chain([notify]).collect_vec();
            let clause = surplus.iter().flat_map(|&notify| matching.new_takers(notify).chain(avoid(notify))).collect();
            let latest = surplus.iter().map(|notify| machine.time(notify.event)).max()?;
            let sleepers =
                waits.iter().filter(|wait| machine.time(wait.event) < latest).map(|wait| wait.thread).collect();
            return Some(Err(Disturbance { clause, sleepers }));
        }
    }
    let woken = matching.notifies.iter().map(|(wait, notify)| (notify.event, wait.thread));
    (signals.len() <= MAX_MATCHED).then(|| Ok(woken.collect()))
}

struct Matching<'a> {
    machine: &'a Machine<'a>,
    condition: ConditionId,
    /// The waits that must get no notify.
    sleepers: &'a [ThreadEvent],
    /// By wait.
    notifies: FxHashMap<ThreadEvent, ThreadEvent>,
}

impl Matching<'_> {
    /// Gives the notify a wait, moving others on if need be. On failure, `tried` has the waits that are too few.
    fn place(&mut self, notify: ThreadEvent, tried: &mut FxHashSet<ThreadEvent>) -> bool {
        let (machine, time) = (self.machine, self.machine.time(notify.event));
        let latest = lanes(machine.index.conditions.waits(self.condition))
            .filter_map(|lane| split_at_time(machine, lane.steps, time).0.last().copied());
        let spans =
            |&wait: &ThreadEvent| machine.index.threads.next(wait).is_none_or(|wake| machine.time(wake.event) > time);
        // A later wait is less likely to have been ended by a signal before those that are being matched.
        let waits = latest.filter(spans).filter(|wait| !self.sleepers.contains(wait));
        for wait in waits.sorted_by_key(|wait| std::cmp::Reverse(machine.time(wait.event))) {
            if tried.insert(wait) && self.notifies.get(&wait).copied().is_none_or(|other| self.place(other, tried)) {
                self.notifies.insert(wait, notify);
                return true;
            }
        }
        false
    }

    /// The ways in which the notify can fall within a wait that it now misses.
    fn new_takers(&self, notify: ThreadEvent) -> impl Iterator<Item = Edge> {
        let (machine, time) = (self.machine, self.machine.time(notify.event));
        lanes(machine.index.conditions.waits(self.condition)).flat_map(move |lane| {
            let (earlier, later) = split_at_time(machine, lane.steps, time);
            let mut wakes = earlier.iter().rev().filter_map(|&wait| machine.index.threads.next(wait));
            let ended = wakes.find(|wake| machine.time(wake.event) < time).map(|wake| Edge::new(notify, wake));
            ended.into_iter().chain(later.first().map(|&wait| Edge::new(wait, notify)))
        })
    }
}

/// One thread's steps that ran before this time, and its others.
fn split_at_time<'a>(machine: &Machine, steps: &'a [ThreadEvent], time: u32) -> (&'a [ThreadEvent], &'a [ThreadEvent]) {
    steps.split_at(steps.partition_point(|step| machine.time(step.event) < time))
}
