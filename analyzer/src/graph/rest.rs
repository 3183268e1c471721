//! Whether an attempt ends in a lost wake-up: every live thread at rest, and the waiter without a signal.

use std::cell::OnceCell;

use itertools::Itertools;
use petgraph::algo::kosaraju_scc;
use petgraph::graphmap::DiGraphMap;
use racewit_trace::{ConditionId, EventId, Op, Patience, ThreadId};
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::clause::{self, Clause};
use super::signals;
use crate::goal::Goal;
use crate::index::{Index, Stalls};
use crate::machine::{Machine, Obstacle};
use crate::point::{Edge, Point};
use crate::tables::{LockHold, ThreadEvent};

/// How many restless threads are enough to choose a clause from.
const MAX_RESTLESS: usize = 8;

/// The threads that matter to one waiter.
pub struct Live<'a> {
    index: &'a Index<'a>,
    waiter: ThreadId,
    partners: Vec<ThreadId>,
    /// Most goals are refuted on the partners alone.
    involved: OnceCell<Vec<ThreadId>>,
}

/// What a thread is doing at the end of an attempt.
enum Posture {
    /// It has not started, has ended, or lacks a count.
    Still,
    /// It cannot go on without these threads.
    Blocked(Vec<ThreadId>),
    /// It is at rest if this wait gets no signal. Its lock's owners block it too.
    Asleep(ConditionId, ThreadEvent, Vec<ThreadId>),
    Restless,
}

impl<'a> Live<'a> {
    /// `None` unless the goal is a lost wake-up.
    pub fn new(index: &'a Index<'a>, goal: &Goal) -> Option<Self> {
        let wake = goal.unsignalled()?;
        let waiter = index.trace.thread_of(wake);
        Some(Self { index, waiter, partners: Stalls::partners(index, wake), involved: OnceCell::new() })
    }

    /// Whom the notifies must wake for the attempt to be a witness, or else the clauses that it breaks.
    pub fn at_rest(&self, machine: &mut Machine) -> Result<FxHashMap<EventId, ThreadId>, Vec<Clause>> {
        self.examine(machine, &self.partners)?;
        self.examine(machine, self.involved.get_or_init(|| self.index.stalls().involved(self.index, &self.partners)))
    }

    fn examine(
        &self,
        machine: &mut Machine,
        threads: &[ThreadId],
    ) -> Result<FxHashMap<EventId, ThreadId>, Vec<Clause>> {
        let mut restless = Vec::new();
        let mut sleepers = FxHashMap::<ConditionId, Vec<ThreadEvent>>::default();
        let mut waits_for = DiGraphMap::<ThreadId, (), FxBuildHasher>::default();
        for &thread in threads {
            let blockers = match self.posture(machine, thread) {
                Posture::Still => continue,
                Posture::Blocked(blockers) => blockers,
                Posture::Asleep(condition, wait, blockers) => {
                    sleepers.entry(condition).or_default().push(wait);
                    blockers
                }
                Posture::Restless => {
                    restless.push(thread);
                    continue;
                }
            };
            waits_for.extend(blockers.into_iter().map(|blocker| (thread, blocker)));
        }
        let (mut clauses, mut woken, mut matched) = (Vec::new(), FxHashMap::default(), true);
        for (condition, waits) in sleepers {
            // The waiter alone gives the shortest clause, since it cannot be anywhere else.
            let own =
                waits.iter().filter(|wait| wait.thread == self.waiter && waits.len() > 1).map(std::slice::from_ref);
            for group in own.chain([&waits[..]]) {
                match signals::divert(machine, condition, group) {
                    Some(Ok(diverted)) => woken.extend(diverted),
                    Some(Err(signals::Disturbance { mut clause, sleepers })) => {
                        clause.extend(sleepers.into_iter().flat_map(|thread| self.to_rest_otherwise(machine, thread)));
                        clauses.push(clause);
                    }
                    None => matched = false,
                }
            }
        }
        clauses.extend(restless.into_iter().take(MAX_RESTLESS).map(|thread| self.to_rest_otherwise(machine, thread)));
        for cycle in kosaraju_scc(&waits_for).into_iter().filter(|component| component.len() > 1) {
            clauses.push(cycle.into_iter().flat_map(|thread| self.to_rest_elsewhere(machine, thread)).collect());
        }
        if clauses.is_empty() && matched { Ok(woken) } else { Err(clauses) }
    }

    fn posture(&self, machine: &mut Machine, thread: ThreadId) -> Posture {
        let index = self.index;
        if self.lets_start(thread).is_some_and(|start| !machine.has_run(start)) {
            return Posture::Still;
        }
        let Some(next) = next_step(machine, thread) else {
            return match index.threads.last(thread).map(|last| (last, index.trace.event(last.event).op)) {
                _ if Stalls::ends_at_rest(index, thread, &self.partners) => Posture::Still,
                Some((wait, Op::Wait { condition, patience: Patience::Forever, .. })) => {
                    Posture::Asleep(condition, wait, Vec::new())
                }
                _ => Posture::Restless,
            };
        };
        if index.stalls().of(thread).binary_search(&next.event).is_err() {
            return Posture::Restless;
        }
        let op = index.trace.event(next.event).op;
        if let Some(hold) = LockHold::wanted_by(op) {
            let owners = machine.rivals(thread, hold).map(|section| section.acquire.thread).collect_vec();
            let endless = index.conditions.wakeup(next.event).filter(|wakeup| wakeup.patience == Patience::Forever);
            return match (op, endless) {
                (Op::Wake { condition, .. }, Some(wakeup)) if owners.is_empty() || thread == self.waiter => {
                    Posture::Asleep(condition, wakeup.wait, owners)
                }
                _ if owners.is_empty() => Posture::Restless,
                _ => Posture::Blocked(owners),
            };
        }
        match (machine.obstacle(next), op) {
            (Some(_), Op::Join { child }) if self.unstarted_initialiser(machine, child).is_some() => Posture::Restless,
            (Some(Obstacle::Early(event)), _) => Posture::Blocked(vec![index.trace.thread_of(event)]),
            (Some(_), _) => Posture::Still,
            (None, _) => Posture::Restless,
        }
    }

    /// The ways in which a thread can be at rest, other than by sleeping where it is.
    fn to_rest_otherwise(&self, machine: &Machine, thread: ThreadId) -> Clause {
        let index = self.index;
        let mut clause = self.to_rest_elsewhere(machine, thread);
        let at_stall = |next: &ThreadEvent| index.stalls().of(thread).binary_search(&next.event).is_ok();
        let Some(next) = next_step(machine, thread).filter(at_stall).filter(|_| thread != self.waiter) else {
            return clause;
        };
        match index.trace.event(next.event).op {
            Op::Join { child } => clause.extend(match self.unstarted_initialiser(machine, child) {
                Some(first) => Some(Edge::runs(first)),
                None => index.threads.last(child).map(Edge::skips),
            }),
            Op::After { event, .. } => clause.push(Edge::skips(event)),
            Op::Count { counter, .. } => clause.extend(clause::to_move_count(machine, Point::End, counter, -1)),
            op => {
                let stuck = LockHold::wanted_by(op).filter(|hold| index.stalls().can_stay_held(hold.lock));
                clause.extend(stuck.into_iter().flat_map(|hold| clause::to_be_held(machine, Point::End, thread, hold)));
            }
        }
        clause
    }

    /// The ways in which a thread can be at rest at an earlier or a later event.
    fn to_rest_elsewhere(&self, machine: &Machine, thread: ThreadId) -> Clause {
        let index = self.index;
        let here = next_step(machine, thread).map_or(index.end(), |next| next.event);
        let stalls = index.stalls().of(thread);
        let earlier = stalls[..stalls.partition_point(|&stall| stall < here)].last().copied();
        let back = earlier.or(self.lets_start(thread).map(|start| start.event)).map(Edge::skips);
        let on = match stalls.get(stalls.partition_point(|&stall| stall <= here)) {
            Some(&event) => index.threads.previous(ThreadEvent { thread, event }),
            None => index.threads.last(thread).filter(|last| last.event >= here),
        };
        back.into_iter().chain(on.map(Edge::runs)).collect()
    }

    /// The event without which the thread is not live.
    fn lets_start(&self, thread: ThreadId) -> Option<ThreadEvent> {
        let threads = &self.index.threads;
        if self.index.trace.threads[thread.index()].initialiser { threads.first(thread) } else { threads.fork(thread) }
    }

    fn unstarted_initialiser(&self, machine: &Machine, thread: ThreadId) -> Option<ThreadEvent> {
        let first = self.index.threads.first(thread).filter(|&first| !machine.has_run(first));
        first.filter(|_| self.index.trace.threads[thread.index()].initialiser)
    }
}

fn next_step(machine: &Machine, thread: ThreadId) -> Option<ThreadEvent> {
    machine.index.threads.events_from(thread, machine.bound(thread)).first().map(|&event| ThreadEvent { thread, event })
}
