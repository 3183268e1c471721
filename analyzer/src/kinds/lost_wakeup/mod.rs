//! A lost wake-up. Its candidates are the waits that only a signal can end, unless their monitor alone shows that one
//! always comes.
//!
//! That a bounded buffer with several producers never logical threads a consumer is a matter of counting, at which
//! order graphs and Z3 are both poor. So the monitor's numbers are counted; and where that is not enough, the values
//! that its sections read often leave so few orders for them that all can be visited.

mod counting;
mod ending;
mod monitor;
mod orders;

use itertools::Itertools;
use monitor::Monitor;
use racewit_trace::{EventId, Kind, LockId, Op, Patience};
use rayon::prelude::*;

use super::Detector;
use crate::budget::Budget;
use crate::candidate::{Candidate, Survivors};
use crate::checker::{Ending, State};
use crate::goal::{Demand, Goal};
use crate::index::Index;
use crate::selection::Selection;

/// Every live thread is blocked, and one waits for a signal.
pub struct LostWakeup;

impl Detector for LostWakeup {
    fn candidates<'a>(&self, index: &'a Index, selection: &'a Selection, budget: Budget) -> Survivors<'a> {
        find(index, selection, budget)
    }

    fn ending(&self, state: &State, goal: &Goal) -> Option<Ending> {
        ending::blocked(state, goal.unsignalled()?).map(Ending::with_blocked)
    }

    fn is_on_variable(&self) -> bool {
        false
    }

    fn is_ruled_out(&self, index: &Index, selection: &Selection) -> bool {
        endless(index, selection).next().is_none()
    }

    fn suits_a_sketch(&self) -> bool {
        true
    }
}

fn find<'a>(index: &Index, selection: &Selection, budget: Budget) -> Survivors<'a> {
    let wakes = endless(index, selection).collect_vec();
    let count = wakes.iter().map(|&wake| selection.location(wake)).unique().count();
    let by_lock = wakes.into_iter().filter_map(|wake| match index.trace.event(wake).op {
        Op::Wake { lock, .. } => Some((lock, wake)),
        _ => None,
    });
    let left: Vec<_> = by_lock
        .into_group_map()
        .into_par_iter()
        .flat_map_iter(|(lock, wakes)| prune(index, lock, wakes, budget))
        .collect();
    let by_location = left.into_iter().sorted_unstable().into_group_map_by(|&wake| selection.location(wake));
    let goal = |wake| Goal::new(Kind::LostWakeup, [wake], Demand::NoSignal);
    let candidates = by_location.into_values().filter_map(|wakes| Candidate::of(wakes.into_iter().map(goal)));
    Survivors::new(count, candidates)
}

/// The wakes of the waits that could last for ever.
fn endless(index: &Index, selection: &Selection) -> impl Iterator<Item = EventId> {
    let endless = index.conditions.wakeups().filter(|(_, wakeup)| {
        wakeup.patience == Patience::Forever && !index.trace.threads[wakeup.wait.thread.index()].background
    });
    let asked = |&wake: &EventId| selection.has_variable(None) && selection.has_locations(&[selection.location(wake)]);
    endless.map(|(wake, _)| wake).filter(asked)
}

fn prune(index: &Index, lock: LockId, mut wakes: Vec<EventId>, budget: Budget) -> Vec<EventId> {
    let Some(monitor) = Monitor::new(index, lock) else { return wakes };
    for variable in 0..monitor.initial.len() {
        let safe = counting::safe_wakes(index, &monitor, variable);
        wakes.retain(|wake| !safe.contains(wake));
        if wakes.is_empty() {
            return wakes;
        }
    }
    // One busy monitor must leave time for the others.
    if let Some(stranded) = orders::stranded_wakes(index, &monitor, budget.part(budget.remaining() / 4)) {
        wakes.retain(|wake| stranded.contains(wake));
    }
    wakes
}
