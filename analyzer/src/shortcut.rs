//! Settles a long trace from an outline of its index, if all that it has are a few races in their recorded order.
//!
//! The outline orders less than the whole index, so it has every candidate. If each of them is proved, none is left.

use std::time::Instant;

use racewit_trace::Kind;

use crate::budget::Budget;
use crate::index::Index;
use crate::selection::Selection;
use crate::tiers::Tiers;
use crate::{Engine, Finding, Funnel, Options, kinds};

/// With more candidates than this, one is all but sure to need the whole index.
const MAX_CANDIDATES: usize = 32;

/// Whether races are all that is left to look for.
pub fn applies(index: &Index, selection: &Selection, options: &Options) -> bool {
    options.engine == Engine::Auto
        && options.kinds.contains(&Kind::Race)
        && kinds::checked(options).all(|kind| kind == Kind::Race || kinds::of(kind).is_ruled_out(index, selection))
}

/// Every race, unless it takes the whole index to tell.
pub fn races(
    index: &Index,
    selection: &Selection,
    options: &Options,
    budget: Budget,
) -> Option<(Vec<Finding>, Funnel)> {
    let start = Instant::now();
    let survivors = kinds::of(Kind::Race).candidates(index, selection, budget);
    if survivors.candidates.len() > MAX_CANDIDATES {
        return None;
    }
    let mut funnel = Funnel::after_pruning(Kind::Race, &survivors, start.elapsed());
    let tiers = Tiers::new(index, options);
    let findings = survivors.candidates.into_iter().map(|candidate| {
        budget.part(options.budget).check().ok()?;
        tiers.construct(&candidate.instances.flatten().next()?, &mut funnel)
    });
    let findings: Vec<_> = findings.collect::<Option<_>>()?;
    let count = findings.len() as u64;
    Some((findings, Funnel { instances: count, witnesses: count, time: start.elapsed(), ..funnel }))
}
