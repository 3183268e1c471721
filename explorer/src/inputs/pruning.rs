//! What the search has learnt from infeasible branches, and which paths that makes redundant.
//!
//! When all paths below a fork have been searched, the branches there that are still uncovered were infeasible,
//! each because of an unsatisfiable core. The part of those cores that lies before the fork is its *prune formula*.
//! A later path to the same fork that implies the formula is as unable to reach those branches.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;

use super::branches::Branches;
use super::path::{Branch, Path};
use super::solver::Query;
use super::terms::TermId;

/// Infeasible branches, each with the conditions that rule it out.
pub type Cores = BTreeSet<(Branch, Vec<TermId>)>;

/// By a fork's site and visit: one formula for each time that the search has backtracked over it.
#[derive(Default)]
pub struct PruneFormulas(FxHashMap<(i64, u32), Vec<Cores>>);

impl PruneFormulas {
    /// Backtracks over a fork, and gives the cores as they are above it.
    pub fn backtrack(&mut self, path: &Path, index: usize, below: Cores) -> Cores {
        let is_before = |condition: &TermId| path.position(*condition).is_some_and(|position| position < index);
        let lift = |(branch, core): (Branch, Vec<TermId>)| (branch, core.into_iter().filter(is_before).collect());
        let above: Cores = below.into_iter().map(lift).collect();
        let formulas = self.0.entry((path.forks[index].site, path.forks[index].visit)).or_default();
        if !formulas.contains(&above) {
            formulas.push(above.clone());
        }
        above
    }

    /// If the path up to a fork implies one of the fork's formulas, gives that, in the path's own conditions.
    /// `query` is about that part of the path.
    pub fn implied(&self, path: &Path, index: usize, query: &Query, branches: &Branches) -> Option<Cores> {
        let reasons = |&condition: &TermId| match query.conditions.contains(&condition) {
            true => Some(vec![condition]),
            false => query.implying(condition),
        };
        let restate = |(branch, core): &(Branch, Vec<TermId>)| {
            Some((*branch, core.iter().map(reasons).collect::<Option<Vec<_>>>()?.concat()))
        };
        let formulas = self.0.get(&(path.forks[index].site, path.forks[index].visit))?;
        formulas
            .iter()
            .find_map(|it| it.iter().filter(|(branch, _)| !branches.is_covered(*branch)).map(restate).collect())
    }
}
