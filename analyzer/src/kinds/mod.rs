//! The kinds of finding that a trace can show. Each lists its own candidates, and says when a witness has reached one.

mod deadlock;
mod final_state;
mod lost_wakeup;
mod nondeterminism;
mod race;
#[cfg(test)]
mod tests;
mod values;

use racewit_trace::{Kind, Trace, VariableId};

use crate::budget::Budget;
use crate::candidate::Survivors;
use crate::checker::{self, Ending, State};
use crate::goal::Goal;
use crate::index::Index;
use crate::selection::Selection;
use crate::tables::Access;
use crate::witness::Witness;
use crate::{Engine, Finding, Options};

/// How one kind of finding is looked for.
pub trait Detector {
    /// The pruning tier: the candidates that locks and must-happen-before leave.
    fn candidates<'a>(&self, index: &'a Index, selection: &'a Selection, budget: Budget) -> Survivors<'a>;

    /// `None` unless the state after a witness is such a finding. It may use nothing that the tiers have found.
    fn ending(&self, state: &State, goal: &Goal) -> Option<Ending>;

    /// Whether a finding is about the variable that its first event accesses.
    fn is_on_variable(&self) -> bool;

    /// Whether an index that has only been begun shows that there are no candidates.
    fn is_ruled_out(&self, _index: &Index, _selection: &Selection) -> bool {
        false
    }

    /// Whether a sketch of a trace may settle it.
    fn suits_a_sketch(&self) -> bool {
        false
    }

    /// Adds what only this kind tells a report.
    fn complete(&self, _index: &Index, _finding: &mut Finding) {}
}

/// A failure has none, since only a run can show it.
fn detector(kind: Kind) -> Option<&'static dyn Detector> {
    match kind {
        Kind::Race => Some(&race::Race),
        Kind::Deadlock => Some(&deadlock::Deadlock),
        Kind::LostWakeup => Some(&lost_wakeup::LostWakeup),
        Kind::Nondeterminism => Some(&nondeterminism::Nondeterminism),
        Kind::FinalState => Some(&final_state::FinalState),
        Kind::Failure => None,
    }
}

/// The detector of a kind that [`checked`] gives, or that a goal has.
pub fn of(kind: Kind) -> &'static dyn Detector {
    detector(kind).expect("only kinds with a detector are checked")
}

/// The kinds that an analysis looks for, each once.
pub fn checked(options: &Options) -> impl Iterator<Item = Kind> {
    let is_asked = |kind: Kind| options.kinds.iter().any(|asked| asked.includes(kind));
    Kind::ALL.into_iter().filter(move |&kind| is_asked(kind) && detector(kind).is_some())
}

/// `None` if the witness is infeasible or does not reach the goal.
pub fn check(index: &Index, goal: &Goal, witness: &Witness) -> Option<Ending> {
    of(goal.kind).ending(&checker::run(index, goal, witness)?, goal)
}

/// The variable that a goal is about, if any.
pub fn variable(trace: &Trace, goal: &Goal) -> Option<VariableId> {
    let first = goal.events.first().filter(|_| of(goal.kind).is_on_variable())?;
    Access::of(trace.event(*first).op).map(|access| access.variable)
}

impl Options {
    /// Whether it is worth trying a sketch of a trace first.
    pub fn suit_a_sketch(&self) -> bool {
        self.engine == Engine::Auto
            && self.kinds.contains(&Kind::Race)
            && checked(self).all(|kind| of(kind).suits_a_sketch())
    }
}
