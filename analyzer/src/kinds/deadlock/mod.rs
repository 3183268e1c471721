//! A deadlock. Its candidates are cycles of threads in which each wants what the next has.

mod cycles;
mod ending;
mod instances;
mod requests;

use std::sync::Arc;

use instances::Instances;
use itertools::Itertools;
use racewit_trace::{EventId, Kind, LocationId};
use requests::Request;
use rustc_hash::FxHashMap;

use super::Detector;
use crate::budget::Budget;
use crate::candidate::{Candidate, Survivors};
use crate::checker::{Ending, State};
use crate::goal::{Demand, Goal};
use crate::index::Index;
use crate::selection::Selection;

/// How many cycles of requests one candidate keeps.
const MAX_CYCLES: usize = 1 << 14;

type Cycle = Vec<Arc<Request>>;

/// The ways to deadlock at one set of locations.
#[derive(Default)]
struct Ways {
    standoffs: Vec<usize>,
    cycles: Vec<Cycle>,
    /// A cycle, or the start of one, that stands for others that are not listed.
    unlisted: Option<Goal>,
}

/// Threads wait for each other in a cycle.
pub struct Deadlock;

impl Detector for Deadlock {
    fn candidates<'a>(&self, index: &'a Index, selection: &'a Selection, budget: Budget) -> Survivors<'a> {
        find(index, selection, budget)
    }

    fn ending(&self, state: &State, goal: &Goal) -> Option<Ending> {
        let blocked = match goal.demand {
            Demand::Standoff(number) => ending::standoff(state, &state.trace.standoffs[number]),
            _ => ending::cycle(state, &goal.events),
        };
        blocked.map(Ending::with_blocked)
    }

    fn is_on_variable(&self) -> bool {
        false
    }

    fn is_ruled_out(&self, index: &Index, selection: &Selection) -> bool {
        index.trace.standoffs.is_empty()
            && requests::disorderly_locks(index).next().is_none()
            && requests::cyclic_groups(index, selection).is_empty()
    }

    fn suits_a_sketch(&self) -> bool {
        true
    }
}

fn find<'a>(index: &'a Index, selection: &Selection, budget: Budget) -> Survivors<'a> {
    if !selection.has_variable(None) {
        return Survivors::default();
    }
    let locations =
        |events: &[EventId]| events.iter().map(|&event| selection.location(event)).sorted_unstable().collect_vec();
    let mut ways = FxHashMap::<Vec<LocationId>, Ways>::default();
    for (number, standoff) in index.trace.standoffs.iter().enumerate() {
        ways.entry(locations(&standoff.events)).or_default().standoffs.push(number);
    }
    for group in requests::cyclic_groups(index, selection) {
        let abandoned = cycles::search(index, &group, budget, |cycle| {
            let ways = ways.entry(locations(&first_events(&cycle))).or_default();
            if ways.cycles.len() < MAX_CYCLES {
                ways.cycles.push(cycle);
            } else {
                ways.unlisted.get_or_insert_with(|| goal(first_events(&cycle)));
            }
        });
        if let Some(events) = abandoned.as_ref().map(first_events) {
            let ways = ways.entry(locations(&events)).or_default();
            ways.unlisted = Some(goal(events));
        }
    }
    ways.retain(|locations, _| selection.has_locations(locations));
    Survivors::new(ways.len(), ways.into_values().filter_map(|ways| candidate(index, ways)))
}

/// Each of the events is blocked by the thread of the following one.
fn goal(events: impl IntoIterator<Item = EventId>) -> Goal {
    Goal::new(Kind::Deadlock, events, Demand::Next)
}

fn candidate<'a>(index: &'a Index, Ways { standoffs, mut cycles, unlisted }: Ways) -> Option<Candidate<'a>> {
    cycles.sort_by_cached_key(|cycle| first_events(cycle).into_iter().max());
    let is_exhaustive = unlisted.is_none();
    let first_cycle = cycles.first().map(|cycle| goal(first_events(cycle)));
    let standoff = |number: usize| {
        Goal::new(Kind::Deadlock, index.trace.standoffs[number].events.iter().copied(), Demand::Standoff(number))
    };
    let example = standoffs.first().copied().map(standoff).or(first_cycle).or(unlisted)?;
    let standoffs = standoffs.into_iter().map(standoff).map(Some);
    let instances = standoffs.chain(cycles.into_iter().flat_map(|cycle| Instances::new(index, cycle)));
    Some(Candidate { example, instances: Box::new(instances), is_exhaustive })
}

fn first_events(cycle: &Cycle) -> Vec<EventId> {
    cycle.iter().map(|request| request.events[0]).collect()
}
