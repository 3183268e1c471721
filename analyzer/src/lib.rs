//! From a trace to findings and their witnesses.
//!
//! The trace's `tables` and its must-happen-before `order` make its `index`. Each of the `kinds` of finding lists the
//! candidates that these leave. Each instance of one is a `goal`, which passes through the `tiers`: a `witness`
//! constructed from the recorded order, a search over order `graph`s, and Z3 (`smt`). The `checker` runs every witness.
//! `docs/analysis.md` follows an example through them.

mod agenda;
mod analysis;
mod budget;
mod candidate;
mod case;
mod checker;
mod control;
mod describe;
mod goal;
mod graph;
mod index;
mod kinds;
mod machine;
mod options;
mod order;
mod point;
mod selection;
mod shortcut;
mod smt;
mod stats;
mod tables;
mod tiers;
mod witness;

use std::time::Instant;

pub use analysis::{Analysis, Finding, Hold, Undecided, Want, Why, Writes};
use budget::Budget;
use case::{Case, Outcome};
pub use control::{Control, Progress};
use index::Index;
pub use options::{Engine, Only, Options};
use racewit_trace::{Kind, Trace};
use rayon::prelude::*;
use selection::Selection;
pub use smt::serve_solver;
pub use stats::{Funnel, Stats};

/// Finds what can go wrong in the feasible prefixes of a trace, whose recorded order must itself be feasible.
pub fn analyze(trace: &Trace, options: &Options, control: &Control) -> Analysis {
    try_analyze(trace, options, control).expect("the trace is no sketch")
}

/// Like [`analyze`], for a trace that may be a sketch. `None` if it is one, and only the whole trace can tell.
pub fn try_analyze(trace: &Trace, options: &Options, control: &Control) -> Option<Analysis> {
    let start = Instant::now();
    let budget = Budget::new(control, options.time_limit);
    let (selection, is_long) =
        (Selection::new(trace, &options.only), trace.is_sketch || trace.len() >= options.long_trace);
    let mut index = Index::new(trace, is_long);
    let mut races = None;
    if is_long && shortcut::applies(&index, &selection, options) {
        index.outline();
        races = shortcut::races(&index, &selection, options, budget);
    }
    let mut analysis = Analysis::default();
    if let Some((findings, funnel)) = races {
        analysis.stats = Stats::of(&index, start.elapsed() - funnel.time);
        let funnel_of = |kind| if kind == Kind::Race { funnel.clone() } else { Funnel::new(kind) };
        (analysis.findings, analysis.stats.funnels) = (findings, kinds::checked(options).map(funnel_of).collect());
    } else if trace.is_sketch {
        return None;
    } else {
        index.complete();
        analysis.stats = Stats::of(&index, start.elapsed());
        search(&index, &selection, options, control, budget, &mut analysis);
    }
    analysis.findings.sort_by(|one, other| (one.kind, &one.events).cmp(&(other.kind, &other.events)));
    analysis.undecided.sort_by(|one, other| (one.kind, &one.events).cmp(&(other.kind, &other.events)));
    (analysis.stats.suspect_variables, analysis.stats.time) = (index.screened(), start.elapsed());
    Some(analysis)
}

/// Takes the candidates of every kind through the tiers.
fn search(
    index: &Index,
    selection: &Selection,
    options: &Options,
    control: &Control,
    budget: Budget,
    analysis: &mut Analysis,
) {
    let trace = index.trace;
    let mut cases = Vec::new();
    let prune = |kind| {
        let start = Instant::now();
        let survivors = kinds::of(kind).candidates(index, selection, budget.part(options.budget));
        (Funnel::after_pruning(kind, &survivors, start.elapsed()), survivors)
    };
    let checked: Vec<_> = kinds::checked(options).collect();
    for (funnel, survivors) in checked.into_par_iter().with_max_len(1).map(prune).collect::<Vec<_>>() {
        analysis.stats.funnels.push(funnel);
        control.expect(survivors.candidates.len());
        cases.extend(survivors.candidates.into_iter().map(Case::new));
    }
    for (outcome, work) in agenda::settle(index, cases, options, control, budget) {
        analysis.stats.count(&work, &outcome);
        match outcome {
            Outcome::Proved(finding) => analysis.findings.push(finding),
            Outcome::Refuted => {}
            Outcome::Undecided(goal, why) => {
                let (kind, variable, events) = (goal.kind, kinds::variable(trace, &goal), goal.events.to_vec());
                analysis.undecided.push(Undecided { kind, variable, events, why });
            }
        }
    }
}
