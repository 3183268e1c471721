//! Steers many runs of many tests in one JVM, each run to a goal of its own.
//!
//! A test's first run in a JVM meets the state that it has in its suite. Its second has no goal, and shows whether it
//! can be repeated at all; only then do its later runs count. A run that fails is just a suspect, until the test has
//! passed with no goal in another JVM, and has failed with that goal alone in a third.

use std::collections::HashMap;

use anyhow::Result;
use indexmap::IndexMap;
use racewit_protocol::name::APART;
use racewit_report::{Confirmation, Key, Report, Status, Stop};
use racewit_trace::junit::test_name;
use racewit_trace::launch::ReplayOutcome;
use racewit_trace::recorded::Hold;
use racewit_trace::witness::{Aim, Witness};

use super::account::{add_gap, count_runs, leave_untried};
use super::agenda::{Agenda, Goal};
use super::proof::steering;
use super::search::has_failed;
use super::{CONTROL_RUNS, Confirmer, TestConfirmer, add_proved};
use crate::execution::{Usual, stacks_in};
use crate::junit::Suite;
use crate::options::Scope;
use crate::progress;

/// The run of a test that has no goal.
const REPEAT: u32 = 1;

/// How much a search in rounds may do.
#[derive(Clone, Copy)]
pub struct Effort {
    pub rounds: usize,
    /// For each test in a round: how many at most, and up to how many its urgent ones are made.
    pub most_goals: usize,
    pub least_goals: usize,
    /// See `HoldSearch::new`.
    pub draws: u64,
    /// Whether a round is made even if it has no race and no new place to try.
    pub is_thorough: bool,
}

/// By test: the first schedule with which it failed.
type Suspects = IndexMap<String, Vec<Hold>>;

impl TestConfirmer<'_> {
    /// Confirms the races that have not been reached yet, and searches by holds. Gives the tests that had no run.
    pub(super) fn steer_in_rounds(
        &self,
        report: &mut Report,
        suite: &Suite,
        mut agenda: Agenda,
        effort: Effort,
    ) -> Result<Vec<String>> {
        let mut idle: Vec<_> = agenda.keys().cloned().collect();
        for round in 0..effort.rounds {
            agenda.values_mut().for_each(|goals| goals.fill(effort.least_goals));
            agenda.retain(|test, goals| !goals.next.is_empty() && !has_failed(report, test));
            let is_worth_it =
                agenda.values().any(|it| round == 0 || it.urgent > 0 || effort.is_thorough && !it.needs_fresh_jvm);
            if !is_worth_it || !self.limits.allow_more() {
                break;
            }
            let outcomes = self.round(suite, &agenda, effort.most_goals)?;
            if outcomes.is_empty() && self.limits.allow_more() {
                add_gap(report, Stop::Finished, 0, "no test ended in a JVM that was to steer several".into());
                break;
            }
            idle.retain(|test| outcomes.iter().all(|(ran, _)| ran != test));
            let suspects = self.judge_round(suite, outcomes, &mut agenda, report)?;
            self.examine(suite, suspects, &mut agenda, report)?;
        }
        let untried =
            agenda.iter().filter(|(test, _)| !has_failed(report, test)).map(|(_, goals)| goals.untried()).sum();
        if untried > 0 {
            let stop = if self.limits.allow_more() { Stop::Runs } else { Stop::Time };
            leave_untried(report, stop, untried);
        }
        Ok(idle)
    }

    /// Gives each run that has ended, with its test. Every test has its nth run before any has the next.
    fn round(&self, suite: &Suite, agenda: &Agenda, most: usize) -> Result<Vec<(String, ReplayOutcome)>> {
        let (mut words, mut aims) = (vec![APART.to_owned()], Vec::new());
        for run in 0..=most as u32 {
            let next = (run - u32::from(run > REPEAT)) as usize;
            for (test, goals) in agenda.iter().filter(|(_, goals)| run == 0 || !goals.needs_fresh_jvm) {
                if let Some(goal) = goals.next.get(next) {
                    words.push(test.clone());
                    aims.extend(goal.aims(run, goals.hurries).into_iter().filter(|_| run != REPEAT));
                }
            }
        }
        let (program, scope) = (&suite.program(&words)?, &Scope::of(&suite.journal.launch));
        // Suspects need time too.
        let left = self.limits.time_left().unwrap_or(suite.patience());
        let limit = (left / 2).max(suite.duration()).min(left);
        let status = || format!("Steering {} runs of tests{}", words.len() - 1, self.limits.time_left_in_words());
        let outcomes = progress::show(status, || self.runner(program, scope, limit).run_apart(&steering(aims)))?;
        Ok(words.into_iter().skip(1).zip(outcomes).collect())
    }

    /// Takes the goals that have been tried off the agenda.
    fn judge_round(
        &self,
        suite: &Suite,
        outcomes: Vec<(String, ReplayOutcome)>,
        agenda: &mut Agenda,
        report: &mut Report,
    ) -> Result<Suspects> {
        let (mut suspects, mut deferred) = (Suspects::new(), Vec::new());
        let mut runs = HashMap::<&str, (u32, bool)>::new();
        count_runs(report, 1, 0);
        for (test, outcome) in &outcomes {
            let ((run, is_spoilt), has_passed) = (runs.entry(test).or_default(), outcome.uncaught.is_empty());
            if *run == REPEAT {
                agenda[test].needs_fresh_jvm |= !has_passed && !*is_spoilt;
            } else if !*is_spoilt && let Some(goal) = agenda[test].take() {
                count_runs(report, 0, outcome.reached.into());
                match goal {
                    // An earlier run may have filled the cache that it races on.
                    Goal::Race(..) if !outcome.reached && *run > 0 => deferred.push((test, goal)),
                    _ if !outcome.reached => {}
                    Goal::Race(key, aim) if has_passed => self.note_meeting(suite, &key, aim, outcome, report)?,
                    Goal::Holds(holds) if !has_passed => drop(suspects.insert(test.clone(), holds)),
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
        deferred.into_iter().rev().for_each(|(test, goal)| agenda[test].put_back(goal));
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
        finding.take_stacks(&stacks_in(outcome));
        finding.status = Some(Status::Reproduced);
        finding.confirmation = Some(Confirmation { summary: Confirmation::PASSES.into(), ..Confirmation::default() });
        self.analyst.workspace.save_witness(finding, &witness.to_json())
    }

    /// Those of some tests that fail with no goal too. One with a bug may do that once by chance.
    fn never_pass(&self, suite: &Suite, mut tests: Vec<String>, report: &mut Report) -> Result<Vec<String>> {
        let (scope, limit) = (&Scope::of(&suite.journal.launch), self.limits.hang_after.unwrap_or(suite.patience()));
        for _ in 0..CONTROL_RUNS {
            if !tests.is_empty() && self.limits.allow_more() {
                let program = &suite.program(&[&[APART.to_owned()], &tests[..]].concat())?;
                let run = || self.runner(program, scope, limit).run_apart(&steering(Vec::new()));
                let mut outcomes = progress::show(|| "Running tests with no schedule forced".into(), run)?.into_iter();
                tests.retain(|_| outcomes.next().is_none_or(|outcome| !outcome.uncaught.is_empty()));
                count_runs(report, 1, 0);
            }
        }
        Ok(tests)
    }

    /// Adds the suspects that prove to be failures.
    fn examine(&self, suite: &Suite, suspects: Suspects, agenda: &mut Agenda, report: &mut Report) -> Result<()> {
        let (scope, limit) = (&Scope::of(&suite.journal.launch), self.limits.hang_after.unwrap_or(suite.patience()));
        let doubted = self.never_pass(suite, suspects.keys().cloned().collect(), report)?;
        for (test, holds) in suspects {
            let (name, tests) = (test_name(&test), std::slice::from_ref(&test));
            let doubt = |why| format!("{name} failed once with a thread held up at {}, {why}", holds[0].aim.at.at);
            if !self.limits.allow_more() {
                add_gap(report, Stop::Time, 1, doubt("and there was no time to try that again"));
                continue;
            } else if doubted.contains(&test) {
                add_gap(report, Stop::Finished, 0, doubt("and fails outside its suite in any case"));
                agenda.shift_remove(&test);
                continue;
            }
            let program = &suite.program(tests)?;
            let confirmer = Confirmer::new(self.runner(program, scope, limit), self.analyst, self.judge, self.limits);
            confirmer.passes_again();
            // A fresh JVM is cold, and may miss once what a warm one has shown.
            let proved = match confirmer.prove(&holds, &Usual::default())? {
                None if self.limits.allow_more() => confirmer.prove(&holds, &Usual::default())?,
                proved => proved,
            };
            let Some(mut proved) = proved else {
                agenda[&test].hurries = false;
                add_gap(report, Stop::Finished, 0, doubt("but not in a JVM of its own"));
                continue;
            };
            for finding in &mut proved.findings {
                suite.claim(finding, tests, self.analyst.workspace)?;
            }
            add_proved(report, proved);
        }
        self.judge.judge(report);
        Ok(())
    }
}
