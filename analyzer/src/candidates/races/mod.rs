//! Candidates for a race: pairs of locations with accesses that neither a lock nor must-happen-before separates.

mod instances;
mod sites;

use instances::Instances;
use itertools::Itertools;
use racewit_trace::{EventId, LocationId, LockId, NameId, VariableId};
use rayon::prelude::*;
use rustc_hash::FxHashMap;
use sites::Survey;

use super::{Candidate, Scope, Survivors};
use crate::goal::Goal;
use crate::index::Index;

/// How many instances of a read against a write come before the first ones of two writes, and then the reverse.
const HEAD_START: usize = 64;

/// What is known of each variable name and pair of places.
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

pub fn find<'a>(index: &'a Index, scope: &'a Scope) -> Survivors<'a> {
    let variables = index.suspect_variables().filter(|&variable| scope.has_variable(Some(variable))).collect_vec();
    index.plain_accesses();
    let mut tally = (variables.into_par_iter())
        .fold(|| Survey::new(index, scope), Survey::add)
        .map(|survey| survey.tally)
        .reduce(Tally::default, merge);
    tally.retain(|(_, places), _| scope.has_places(places));
    Survivors {
        before_pruning: tally.len() as u64,
        after_locks: tally.values().filter(|suspicion| suspicion.survives_locks).count() as u64,
        candidates: tally.into_values().filter_map(|suspicion| candidate(index, scope, suspicion.leads)).collect(),
    }
}

/// The lock that is held at most of the variable's plain accesses, if there is one.
pub fn usual_lock(index: &Index, variable: VariableId) -> Option<LockId> {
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
fn candidate<'a>(index: &'a Index, scope: &'a Scope, mut leads: Vec<Lead>) -> Option<Candidate<'a>> {
    leads.sort_unstable_by_key(|lead| (lead.pair[1], lead.pair[0]));
    let example = Goal::Race(leads.first()?.pair);
    let (writes, mixed): (Vec<_>, Vec<_>) =
        leads.into_iter().unique_by(|lead| (lead.variable, lead.both_write)).partition(|lead| lead.both_write);
    let [mut mixed, mut writes] =
        [mixed, writes].map(|leads| leads.into_iter().flat_map(move |lead| Instances::new(index, scope, lead)));
    let instances = (0..).map_while(move |turn| match turn / HEAD_START {
        1 => writes.next().or_else(|| mixed.next()),
        _ => mixed.next().or_else(|| writes.next()),
    });
    Some(Candidate { example, instances: Box::new(instances), is_exhaustive: true })
}
