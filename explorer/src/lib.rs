//! Chooses the inputs and the schedule of a program's next run, from what its earlier runs did.
//!
//! Two searches take turns. One looks for `inputs` by concolic execution; the other makes `schedules` from the
//! witnesses of varying reads and races. A third, by `holds`, needs no witness. None starts a program or prints.
//! `docs/exploring.md` explains them.

mod cause;
mod fixed;
mod gaps;
mod holds;
mod inputs;
mod schedules;
mod trial;

use std::time::Instant;

pub use cause::{cause, outdated_read};
use gaps::{Gap, Gaps};
pub use holds::HoldSearch;
use inputs::InputSearch;
use racewit_analyzer::Control;
use racewit_trace::exploration::{Inputs, Note, Source};
use racewit_trace::recorded::Recording;
use schedules::ScheduleSearch;
pub use trial::{Steering, Trial};

/// A search that has had fewer runs than this spends the rest on what it has put off or pruned. A small program is
/// thus searched in full, and nothing rests on the guess that pruning makes.
const SPARE_RUNS: u64 = 16;

/// How to search.
#[derive(Clone, Copy, Debug)]
pub struct Options<'a> {
    /// Whether to search for schedules too.
    pub schedules: bool,
    /// Whether the search is that of `--confirm`. Races are then replayed by the caller, and each place that reads
    /// gets only a few tries.
    pub is_brief: bool,
    /// Whether to leave out the paths that can cover no new branch.
    pub prunes: bool,
    /// Whether to go on with the runs that promise little: more rounds of a loop, known schedules with new inputs.
    pub is_patient: bool,
    /// How the user has traces analysed. Its budget for a candidate is the solver's for a branch too.
    pub analysis: &'a racewit_analyzer::Options,
    /// When to stop solving and predicting.
    pub deadline: Option<Instant>,
}

/// What one run did.
pub struct Run<'a> {
    /// For each of its JVMs.
    pub notes: &'a [Vec<Note>],
    /// Likewise, for those whose traces could be read.
    pub recordings: &'a [Recording],
    /// Whether it got to the end of its witness, if it had one.
    pub reached: bool,
    /// Whether it failed. No schedule is made from such a run, since it would only fail again.
    pub failed: bool,
}

/// How far a search has come.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Coverage {
    /// How many inputs some decision depended on.
    pub inputs: u64,
    /// How many outcomes the decisions that depend on inputs have.
    pub branches: u64,
    /// Where those are that no run took, one entry for each.
    pub uncovered: Vec<String>,
    /// How many runs were steered by a witness.
    pub schedules: u64,
    /// How many paths were left out because they could cover no new branch.
    pub pruned: u64,
    /// How many paths and schedules are still to be tried.
    pub untried: u64,
    /// Why the search may have missed something, a sentence each.
    pub gaps: Vec<String>,
}

/// One search through one program.
pub struct Explorer<'a> {
    options: Options<'a>,
    inputs: InputSearch<'a>,
    schedules: ScheduleSearch<'a>,
    gaps: Gaps,
    runs: u64,
    steered_runs: u64,
    left: u64,
}

impl<'a> Explorer<'a> {
    /// A search whose first run is [`Trial::default`]. Cancelling `control` cuts its work short.
    pub fn new(options: Options<'a>, control: &'a Control) -> Self {
        Self {
            options,
            inputs: InputSearch::new(options, control),
            schedules: ScheduleSearch::new(options, control),
            gaps: Gaps::default(),
            runs: 0,
            steered_runs: 0,
            left: 0,
        }
    }

    /// Takes in the run that a trial led to.
    pub fn learn(&mut self, trial: &Trial, run: &Run) {
        self.runs += 1;
        self.steered_runs += u64::from(trial.steering.is_some());
        self.inputs.learn(trial, run.notes, &mut self.gaps);
        if self.options.schedules {
            self.schedules.learn(trial, inputs_seen(trial, run.notes), run, &mut self.gaps);
            run.recordings.iter().flat_map(fixed::orders).for_each(|at| self.gaps.add_once(Gap::FixedOrder(at)));
        } else if run.recordings.iter().any(|recording| recording.summary.threads > 1) {
            self.gaps.add_once(Gap::SchedulesLeftAlone);
        }
    }

    /// The run to make next, unless none is worth making.
    pub fn next_trial(&mut self) -> Option<Trial> {
        let (inputs, schedules, gaps) = (&mut self.inputs, &mut self.schedules, &mut self.gaps);
        let promising = match self.runs % 2 {
            1 => inputs.next(gaps).or_else(|| schedules.next()),
            _ => schedules.next().or_else(|| inputs.next(gaps)),
        };
        let is_early = self.runs < SPARE_RUNS && !self.options.is_brief;
        let goes_on = is_early || self.options.is_patient;
        promising
            .or_else(|| is_early.then(|| inputs.next_pruned(gaps))?)
            .or_else(|| goes_on.then(|| schedules.next_spare().or_else(|| inputs.next_round(gaps)))?)
    }

    /// Takes back a trial that will not be run.
    pub fn leave(&mut self, trial: Option<Trial>) {
        self.left += u64::from(trial.is_some());
    }

    /// How far it has come.
    pub fn coverage(&self) -> Coverage {
        let (of_inputs, mut gaps) = (self.inputs.coverage(), self.gaps.clone());
        gaps.add(Gap::Pruned, of_inputs.pruned);
        Coverage {
            schedules: self.steered_runs,
            untried: of_inputs.untried + self.schedules.untried() + self.left,
            gaps: gaps.sentences(),
            ..of_inputs
        }
    }
}

/// The inputs with which a steered run sees what this one saw. Its plan has the clock's readings, in its own order.
pub fn inputs_seen(trial: &Trial, notes: &[Vec<Note>]) -> Inputs {
    let mut inputs = trial.inputs.clone();
    for input in inputs::noted(notes) {
        if input.source == Source::Clock && !trial.changed.contains(&input.name) {
            inputs.remove(&input.name);
        } else if !input.is_default {
            inputs.insert(input.name.clone(), input.text(input.bits));
        }
    }
    inputs
}
