//! A race. Its candidates are pairs of locations with accesses that neither a lock nor must-happen-before separates.

mod groups;
mod instances;

use groups::Survey;
use instances::Instances;
use itertools::Itertools;
use racewit_trace::{EventId, Kind, LocationId, LockId, Mode, NameId, Op, VariableId};
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::Detector;
use crate::Finding;
use crate::budget::Budget;
use crate::candidate::{Candidate, Survivors};
use crate::checker::{Ending, State};
use crate::goal::{Demand, Goal};
use crate::index::Index;
use crate::selection::Selection;

/// How many instances of a read against a write come before the first ones of two writes, and then the reverse.
const HEAD_START: usize = 64;

/// What is known of each variable name and pair of locations.
type Tally = FxHashMap<(NameId, [LocationId; 2]), Suspicion>;

#[derive(Default)]
struct Suspicion {
    survives_locks: bool,
    leads: Vec<Lead>,
}

/// Where on one variable the instances of a candidate begin.
#[derive(Clone, Copy)]
struct Lead {
    variable: VariableId,
    /// The first unordered pair.
    pair: [EventId; 2],
    /// Whether both accesses write.
    both_write: bool,
}

/// Two threads are about to access one plain variable, at least one to write.
pub struct Race;

impl Detector for Race {
    fn candidates<'a>(&self, index: &'a Index, selection: &'a Selection, _: Budget) -> Survivors<'a> {
        find(index, selection)
    }

    fn ending(&self, state: &State, goal: &Goal) -> Option<Ending> {
        let accesses: [EventId; 2] = goal.events[..].try_into().ok()?;
        let [one, other] = accesses.map(|access| match state.trace.event(access).op {
            Op::Read { variable, mode: Mode::Plain, .. } => Some((variable, false)),
            Op::Write { variable, mode: Mode::Plain, .. } | Op::Update { variable, mode: Mode::Plain, .. } => {
                Some((variable, true))
            }
            _ => None,
        });
        let (one, other) = (one?, other?);
        (accesses[0] != accesses[1] && one.0 == other.0 && (one.1 || other.1)).then(Ending::default)
    }

    fn is_on_variable(&self) -> bool {
        true
    }

    fn suits_a_sketch(&self) -> bool {
        true
    }

    fn complete(&self, index: &Index, race: &mut Finding) {
        let is_held_at_both = |lock| race.held.iter().all(|holds| holds.iter().any(|hold| hold.lock == lock));
        let usual_lock = race.variable.and_then(|variable| usual_lock(index, variable));
        race.usual_lock = usual_lock.filter(|&lock| lock.index() < index.trace.locks.len() && !is_held_at_both(lock));
    }
}

fn find<'a>(index: &'a Index, selection: &'a Selection) -> Survivors<'a> {
    let variables = index.suspect_variables().filter(|&variable| selection.has_variable(Some(variable))).collect_vec();
    index.plain_accesses();
    let mut tally = (variables.into_par_iter())
        .fold(|| Survey::new(index, selection), Survey::add)
        .map(|survey| survey.tally)
        .reduce(Tally::default, merge);
    tally.retain(|(_, locations), _| selection.has_locations(locations));
    Survivors {
        before_pruning: tally.len() as u64,
        after_locks: tally.values().filter(|suspicion| suspicion.survives_locks).count() as u64,
        candidates: tally.into_values().filter_map(|suspicion| candidate(index, selection, suspicion.leads)).collect(),
    }
}

/// The accesses are in recorded order.
fn goal(accesses: [EventId; 2]) -> Goal {
    Goal::new(Kind::Race, accesses, Demand::Next)
}

/// The lock that is held at most of the variable's plain accesses, if there is one.
fn usual_lock(index: &Index, variable: VariableId) -> Option<LockId> {
    let accesses = index.plain_accesses().row(variable.index());
    index.sections.locksets.most_held(accesses.iter().map(|&(_, lockset)| lockset))
}

fn merge(one: Tally, other: Tally) -> Tally {
    let (mut larger, smaller) = if one.len() < other.len() { (other, one) } else { (one, other) };
    for (key, suspicion) in smaller {
        let merged = larger.entry(key).or_default();
        merged.survives_locks |= suspicion.survives_locks;
        merged.leads.extend(suspicion.leads);
    }
    larger
}

/// A read against a write comes first, as it shows a race's harm best; and early instances have short witnesses.
fn candidate<'a>(index: &'a Index, selection: &'a Selection, mut leads: Vec<Lead>) -> Option<Candidate<'a>> {
    leads.sort_unstable_by_key(|lead| (lead.pair[1], lead.pair[0]));
    let example = goal(leads.first()?.pair);
    let (writes, mixed): (Vec<_>, Vec<_>) =
        leads.into_iter().unique_by(|lead| (lead.variable, lead.both_write)).partition(|lead| lead.both_write);
    let [mut mixed, mut writes] =
        [mixed, writes].map(|leads| leads.into_iter().flat_map(move |lead| Instances::new(index, selection, lead)));
    let instances = (0..).map_while(move |turn| match turn / HEAD_START {
        1 => writes.next().or_else(|| mixed.next()),
        _ => mixed.next().or_else(|| writes.next()),
    });
    Some(Candidate { example, instances: Box::new(instances), is_exhaustive: true })
}
