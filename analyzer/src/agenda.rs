//! Spreads the candidates over the cores: first a short turn for each, so that a few hard ones hold up no easy
//! findings, then their budgets for those that are left.

use std::cmp::Reverse;
use std::sync::Mutex;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use crate::budget::Budget;
use crate::case::{Case, Outcome};
use crate::index::Index;
use crate::tiers::Tiers;
use crate::{Control, Funnel, Options};

const SHORT_TURN: Duration = Duration::from_millis(50);

/// Those that are left take so many budgets in all, and share them equally if that is less than one each.
const BUDGETS_IN_ALL: u32 = 12;

/// How each case ends, with the work that it took.
pub fn settle(
    index: &Index,
    mut cases: Vec<Case>,
    options: &Options,
    control: &Control,
    whole: Budget,
) -> Vec<(Outcome, Funnel)> {
    // A late event takes a long witness, which should not be begun when the other cores have nothing left to do.
    cases.sort_by_cached_key(|case| Reverse(case.last_event()));
    let settled = Mutex::new(Vec::new());
    let conclude = |case: Case, outcome: Outcome| {
        control.finish(matches!(outcome, Outcome::Proved(_)));
        settled.lock().expect(POISONED).push((outcome, case.funnel));
    };
    let rest_of_budget = |case: &Case| whole.part(options.budget.saturating_sub(case.funnel.time));
    let open = Mutex::new(Vec::new());
    on_every_core(index, options, cases, |mut case, tiers| match case.skim(tiers, rest_of_budget(&case), SHORT_TURN) {
        Some(outcome) => conclude(case, outcome),
        None => open.lock().expect(POISONED).push(case),
    });
    let open = open.into_inner().expect(POISONED);
    let (all, unstarted) = (whole.part(options.budget.saturating_mul(BUDGETS_IN_ALL)), AtomicUsize::new(open.len()));
    on_every_core(index, options, open, |mut case, tiers| {
        let rounds = unstarted.fetch_sub(1, Relaxed).div_ceil(rayon::current_num_threads());
        let outcome = case.finish(tiers, rest_of_budget(&case).part(all.remaining() / rounds as u32));
        conclude(case, outcome);
    });
    settled.into_inner().expect(POISONED)
}

const POISONED: &str = "a worker panicked";

/// Each core takes the next case when it is free, and keeps its solver from one to the next.
fn on_every_core<'a>(
    index: &Index,
    options: &Options,
    cases: Vec<Case<'a>>,
    work: impl Fn(Case<'a>, &mut Tiers) + Sync,
) {
    let workers = rayon::current_num_threads().min(cases.len());
    let cases = Mutex::new(cases.into_iter());
    let next = || cases.lock().expect(POISONED).next();
    rayon::scope(|scope| {
        for _ in 0..workers {
            scope.spawn(|_| {
                let mut tiers = Tiers::new(index, options);
                std::iter::from_fn(next).for_each(|case| work(case, &mut tiers));
            });
        }
    });
}
