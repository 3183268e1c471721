//! Steers many runs of many tests in one JVM, each run to a goal of its own.
//!
//! A test's first run in a JVM meets the state that it has in its suite. Its second has no goal, and shows whether it
//! can be repeated at all; only then do its later runs count. A run that fails is just a suspect, until the test has
//! passed with no goal in another JVM, and has failed with that goal alone in a third.

use std::collections::VecDeque;
use std::path::{Path, PathBuf};

use anyhow::Result;
use indexmap::IndexMap;
use racewit_protocol::name::APART;
use racewit_report::{Confirmation, Finding, Frame, Key, Report, Status, Stop};
use racewit_trace::Kind;
use racewit_trace::junit::test_name;
use racewit_trace::launch::ReplayOutcome;
use racewit_trace::recorded::{Hold, Pattern, Recording};
use racewit_trace::witness::{Aim, Witness};

use super::TestConfirmer;
use super::alone::GRACE;
use super::holds::{blame, count_runs, steering, try_hold};
use super::search::{fails, with_gap};
use crate::analysis::witness_of;
use crate::execution::Usual;
use crate::junit::Suite;
use crate::options::Scope;
use crate::progress;

const CONTROL_RUN: usize = 1;
const ROUNDS: usize = 3;
const GOALS_IN_A_ROUND: usize = 32;

enum Goal {
    /// That the threads of the race with this key meet.
    Race(Key, Aim),
    /// That they meet, and go on in the other order.
    Swap(Key, Aim),
    Hold(Hold),
}

/// By test: the goals that it has yet to get.
type Agenda = IndexMap<String, VecDeque<Goal>>;

impl Goal {
    fn aim(&self) -> &Aim {
        match self {
            Self::Race(_, aim) | Self::Swap(_, aim) | Self::Hold(Hold { aim, .. }) => aim,
        }
    }
}

impl TestConfirmer<'_> {
    /// Confirms the races that have not been reached yet, and searches by holds.
    pub(super) fn steer_in_rounds(&self, mut report: Report, traces: &[PathBuf]) -> Result<Report> {
        for (trace, suite) in traces.iter().filter_map(|trace| Some((trace, Suite::of_trace(trace)?))) {
            let mut agenda = self.agenda(&report, trace, &suite)?;
            for _ in 0..ROUNDS {
                if !agenda.is_empty() && self.limits.allow_more() {
                    let suspects = self.round(&suite, &mut agenda, &mut report)?;
                    report = self.examine(&suite, suspects, report)?;
                    agenda.retain(|test, goals| !goals.is_empty() && !has_failed(&report, test));
                }
            }
            if !agenda.is_empty() {
                let stop = if self.limits.allow_more() { Stop::Runs } else { Stop::Time };
                report =
                    with_gap(report, stop, agenda.values().map(VecDeque::len).sum(), "not every hold was tried".into());
            }
        }
        Ok(report)
    }

    fn agenda(&self, report: &Report, trace: &Path, suite: &Suite) -> Result<Agenda> {
        let (mut goals, mut swaps) = (Vec::new(), Vec::new());
        let is_open = |it: &&Finding| it.kind == Kind::Race && it.status.is_none_or(|it| it == Status::Predicted);
        for finding in report.findings.iter().filter(is_open) {
            if let Some(aim) = Witness::read(finding.witness.as_ref())?.aim(self.limits.longest_hold()) {
                goals.push(Goal::Race(finding.key(), aim.clone()));
                swaps.push(Goal::Swap(finding.key(), aim.swapped()));
            }
        }
        if self.analyst.checks.only().next().is_none()
            && let Ok(recording) = Recording::open(trace, crate::memory::allowance()?)
        {
            let holds = recording.holds(|class| self.judge.owns(class), self.limits.longest_hold());
            // A round is not recorded, so it would not show the races of tasks that have moved.
            goals.extend(holds.into_iter().filter(|hold| hold.pattern != Pattern::Tasks).map(Goal::Hold));
        }
        let tests = suite.journal.tests.iter().filter(|test| !has_failed(report, test));
        let mut agenda: Agenda = tests.map(|test| (test.clone(), VecDeque::new())).collect();
        for goal in goals.into_iter().chain(swaps) {
            if let Some(goals) = goal.aim().test.as_ref().and_then(|test| agenda.get_mut(test)) {
                goals.push_back(goal);
            }
        }
        agenda.retain(|_, goals| !goals.is_empty());
        Ok(agenda)
    }

    /// Takes the goals that it has tried off the agenda. Gives the first hold with which each test failed.
    fn round(&self, suite: &Suite, agenda: &mut Agenda, report: &mut Report) -> Result<IndexMap<String, Hold>> {
        let (mut words, mut aims) = (vec![APART.to_owned()], Vec::new());
        for run in 0..=GOALS_IN_A_ROUND {
            let next = if run > CONTROL_RUN { run - 1 } else { run };
            for (test, goal) in agenda.iter().filter_map(|(test, goals)| Some((test, goals.get(next)?))) {
                words.push(test.clone());
                aims.extend((run != CONTROL_RUN).then(|| Aim { run: run as u32, ..goal.aim().clone() }));
            }
        }
        let (program, scope) = (&suite.program(&words)?, &Scope::of(&suite.journal.launch));
        let limit = self.limits.share(2).time_left().unwrap_or(GRACE).max(suite.duration());
        let status = || format!("Steering {} runs of tests{}", aims.len(), self.limits.time_left_in_words());
        let outcomes =
            progress::show(status, || self.runner(program, scope, limit).run_apart(&steering(aims.clone())))?;

        let (mut suspects, mut runs) = (IndexMap::new(), IndexMap::<&str, (usize, bool)>::new());
        let mut deferred = Vec::new();
        count_runs(report, 1, 0);
        for (test, outcome) in words[1..].iter().zip(&outcomes) {
            let ((run, is_spoilt), has_passed) = (runs.entry(test).or_default(), outcome.uncaught.is_empty());
            if *run != CONTROL_RUN
                && !*is_spoilt
                && let Some(goal) = agenda[test].pop_front()
            {
                count_runs(report, 0, 1);
                match goal {
                    // An earlier run may have filled the cache that it races on.
                    Goal::Race(..) if !outcome.reached && *run > 0 => deferred.push((test, goal)),
                    _ if !outcome.reached => {}
                    Goal::Race(key, aim) if has_passed => self.note_meeting(suite, &key, aim, outcome, report)?,
                    Goal::Hold(hold) if !has_passed => drop(suspects.insert(test.clone(), hold)),
                    // Whether a failure is the race's doing is for the race's own replays to say.
                    Goal::Swap(key, _) if !has_passed => {
                        let race = report.findings.iter_mut().filter(|it| it.key() == key);
                        race.for_each(|it| (it.status, it.confirmation) = (None, None));
                    }
                    _ => {}
                }
            }
            (*run, *is_spoilt) = (*run + 1, *is_spoilt || !has_passed);
        }
        deferred.into_iter().rev().for_each(|(test, goal)| agenda[test].push_front(goal));
        Ok(suspects)
    }

    fn note_meeting(
        &self,
        suite: &Suite,
        key: &Key,
        aim: Aim,
        outcome: &ReplayOutcome,
        report: &mut Report,
    ) -> Result<()> {
        let Some(finding) = report.findings.iter_mut().find(|it| it.key() == *key) else { return Ok(()) };
        let (tests, witness) = (Vec::from_iter(aim.test.clone()), Witness::read(finding.witness.as_ref())?);
        let witness = Witness { rerun: suite.adopt(finding, &tests), ..witness.steered_to(vec![aim]) };
        let stacks = outcome.stacks.iter().map(|stack| stack.iter().cloned().map(Frame::from).collect());
        finding.take_stacks(&stacks.collect::<Vec<_>>());
        finding.status = Some(Status::Reproduced);
        finding.confirmation = Some(Confirmation { summary: Confirmation::PASSES.into(), ..Confirmation::default() });
        self.analyst.workspace.save_witness(finding, &witness.to_json())
    }

    /// Adds the suspects that prove to be failures.
    fn examine(&self, suite: &Suite, suspects: IndexMap<String, Hold>, mut report: Report) -> Result<Report> {
        let (scope, limit) =
            (&Scope::of(&suite.journal.launch), self.limits.hang_after.unwrap_or(2 * suite.duration() + GRACE));
        let mut controls = Vec::new();
        if !suspects.is_empty() && self.limits.allow_more() {
            let words: Vec<_> = [APART.to_owned()].into_iter().chain(suspects.keys().cloned()).collect();
            let (program, status) = (&suite.program(&words)?, || "Running tests with no schedule forced".into());
            controls = progress::show(status, || self.runner(program, scope, limit).run_apart(&steering(Vec::new())))?;
            count_runs(&mut report, 1, 0);
        }
        for (index, (test, hold)) in suspects.into_iter().enumerate() {
            let (name, tests) = (test_name(&test), [test]);
            let doubt = |why| format!("{name} failed once with a thread held up at {}, {why}", hold.aim.at.at);
            if controls.get(index).is_some_and(|control| !control.uncaught.is_empty()) {
                report = with_gap(report, Stop::Finished, 0, doubt("and fails outside its suite in any case"));
                continue;
            } else if !self.limits.allow_more() || index >= controls.len() {
                report = with_gap(report, Stop::Time, 1, doubt("and there was no time to try that again"));
                continue;
            }
            let status = || format!("Replaying a failure of {name}{}", self.limits.time_left_in_words());
            let program = &suite.program(&tests)?;
            let run = progress::show(status, || try_hold(self.runner(program, scope, limit), &hold))?;
            count_runs(&mut report, 1, 1);
            let Some(mut finding) = blame(&hold, &run, &Usual::default()) else {
                report = with_gap(report, Stop::Finished, 0, doubt("but not again"));
                continue;
            };
            finding.events.iter_mut().for_each(|event| event.test = Some(name.clone()));
            let witness = Witness { rerun: suite.adopt(&mut finding, &tests), ..witness_of(&finding) };
            self.analyst.workspace.save_witness(&mut finding, &witness.steered_to(vec![hold.aim]).to_json())?;
            let unused_suppressions = report.unused_suppressions.clone();
            let found = Report { findings: vec![finding], ..Report::default() };
            report = Report { unused_suppressions, ..Report::merge([report, found]) };
        }
        self.judge.judge(&mut report);
        Ok(report)
    }
}

fn has_failed(report: &Report, test: &str) -> bool {
    report.findings.iter().filter(|it| fails(it)).flat_map(|it| &it.rerun).any(|it| it.test == test_name(test))
}
