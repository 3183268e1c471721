//! Curing deadlocks and lost wake-ups.

use racewit_analyzer::Want;
use racewit_trace::{EventId, Op, Schedule, Trace};
use rustc_hash::FxHashSet;

use crate::describe::Narrator;
use crate::describe::survey::around;
use crate::wording::count;
use crate::{Action, Finding};

impl Narrator<'_> {
    pub(super) fn deadlock_hint(&self, proved: &racewit_analyzer::Finding, finding: &Finding) -> Option<String> {
        initialiser_cycle(finding).or_else(|| self.lock_order(proved, finding))
    }

    /// Where the witness's signals went. If there was none, or the waiter keeps its sender out, waiting in another
    /// way cures nothing.
    pub(super) fn lost_signal(&self, proved: &racewit_analyzer::Finding) -> Option<String> {
        let Op::Wake { lock, condition } = self.trace.event(proved.events[0]).op else { return None };
        let mut kept = proved.held.first()?.iter().filter(|hold| hold.lock != lock);
        if kept.any(|hold| proved.wants.contains(&Want::Lock(hold.lock))) {
            return None;
        }
        let wait = *around(self.trace, proved.events[0]).0.last()?;
        let (mut is_waiting, mut was_signalled) = (false, false);
        for event in witness(self.trace, &proved.schedule) {
            match self.trace.event(event).op {
                Op::Notify { condition: signalled } if signalled == condition && is_waiting => {
                    let location = self.trace.location_name(self.trace.event(event).location);
                    return Some(format!(
                        "The signal at {location} wakes only one waiter, and can go to another. Use `notifyAll` or \
                         `signalAll` there."
                    ));
                }
                Op::Notify { condition: signalled } | Op::NotifyAll { condition: signalled } => {
                    was_signalled |= signalled == condition;
                }
                _ => is_waiting |= event == wait,
            }
        }
        was_signalled.then(|| {
            "A signal that comes before the wait is lost. Wait in a loop, on state that its sender sets.".into()
        })
    }

    /// Of the orders in which the cycle's threads take two locks, the one that the fewest places use is the mistake.
    fn lock_order(&self, proved: &racewit_analyzer::Finding, finding: &Finding) -> Option<String> {
        let lock = |want: &Want| if let Want::Lock(lock) = *want { Some(lock) } else { None };
        let wanted: Vec<_> = proved.wants.iter().map(lock).collect::<Option<_>>()?;
        // No order helps a thread that upgrades a read lock, or that takes a monitor back after a wait.
        let is_waking = |&event: &EventId| matches!(self.trace.event(event).op, Op::Wake { .. });
        if wanted.iter().collect::<FxHashSet<_>>().len() < wanted.len() || proved.events.iter().any(is_waking) {
            return None;
        }
        let [a, b] = wanted[..] else {
            return (wanted.len() > 2).then(|| "Take these locks in one order everywhere.".into());
        };
        let (b_first, a_first) = (self.survey.locations_nesting(b, a), self.survey.locations_nesting(a, b));
        let (outer, inner, places, odd) = if b_first > a_first { (b, a, b_first, 1) } else { (a, b, a_first, 0) };
        let (outer, inner) = (self.lock_name(outer), self.lock_name(inner));
        Some(if a_first == b_first {
            format!("Take {outer} and {inner} in one order everywhere.")
        } else {
            let (places, location) = (count(places as u64, "place"), &finding.events[odd].location);
            format!("Elsewhere, {outer} is taken before {inner} ({places}). Use that order at {location} too.")
        })
    }
}

fn initialiser_cycle(finding: &Finding) -> Option<String> {
    let classes = finding.events.iter().map(|event| event.target.as_deref().filter(|_| event.op == Action::Initialise));
    Some(format!(
        "The static initialisers of {} need each other, and each thread starts a different one. Remove one of those \
         uses, or use one of the classes before the threads start.",
        classes.collect::<Option<Vec<_>>>()?.join(" and ")
    ))
}

/// The events of a schedule, in its order.
fn witness<'a>(trace: &'a Trace, schedule: &'a Schedule) -> impl Iterator<Item = EventId> + 'a {
    let mut done = vec![0; trace.threads.len()];
    schedule.iter().flat_map(move |&(thread, steps)| {
        let from = done[thread.index()];
        done[thread.index()] += steps as usize;
        trace.timeline(thread).iter().skip(from).take(steps as usize).copied()
    })
}
