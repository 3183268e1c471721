//! `racewit explore`, and the search of `--confirm`: runs the program as the explorer says, and gathers what each run
//! shows.

mod budget;
mod findings;

use crate::confirm::{Confirmer, Limits, TestConfirmer};
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;
use std::{fs, mem};

use anyhow::Result;
pub use budget::Budget;
use findings::Findings;
use racewit_analyzer::Control;
use racewit_explorer::{Coverage, Explorer, Options, Run, Trial};
use racewit_report::{Exploration, Finding, Report, Status, Stop};
use racewit_trace::exploration::{Inputs, Note, Setup, Source, notes_beside};
use racewit_trace::launch::{AgentOptions, Order};
use racewit_trace::recorded::Recording;
use racewit_trace::witness::Witness;

use crate::analysis::Analyst;
use crate::execution::{Execution, Runner, hang_limit};
use crate::folder::Folder;
use crate::options::{Judge, Scope};
use crate::program::Program;
use crate::{exit, interrupt, progress, recording};

/// All that it takes to explore a program.
pub struct Search<'a> {
    pub program: &'a Program,
    pub scope: &'a Scope,
    /// Which inputs to vary. With none, as for `--confirm`, inputs are not even followed.
    pub sources: Option<Vec<Source>>,
    pub analyst: &'a Analyst<'a>,
    pub judge: &'a Judge,
    pub budget: Budget,
    pub limits: Limits,
    pub schedules: bool,
    pub prunes: bool,
}

impl Search<'_> {
    /// Gives the report on all runs, and the first run, whose traces stay in the folder.
    pub fn run(&self, folder: &Folder) -> Result<(Report, Execution)> {
        let (runner, workspace) = (self.runner(Duration::ZERO), self.analyst.workspace);
        let explore = Some(runner.save(&serde_json::to_vec(&self.setup(&Inputs::new()))?)?);
        self.program.keep_input(workspace);
        let options = AgentOptions { explore, ..self.scope.agent_options() };
        let first = recording::record(self.program, options, folder, workspace)?;
        Ok((self.go_on(&first, None)?, first))
    }

    /// Searches from a run that has been analysed, and adds to its report.
    pub fn resume(&self, first: &Execution, report: Report) -> Result<Report> {
        self.go_on(first, Some(report))
    }

    /// Spends what is left of the budget on holds, unless the search has found a failure or had no schedule to vary.
    /// One test is repeated within a JVM.
    pub fn go_on_by_holds(&self, mut report: Report, first: &Execution, is_test: bool) -> Result<Report> {
        let is_open = report.exploration.as_ref().is_some_and(|it| !it.complete || it.schedules > 0)
            && first.status == Some(exit::CLEAN);
        let left = self.budget.runs.map_or(usize::MAX, |runs| runs.saturating_sub(report.runs.unwrap_or(0)) as usize);
        let runs = self.budget.is_given.then_some(left);
        if !is_open || runs == Some(0) || report.findings.iter().any(Finding::has_happened) {
            return Ok(report);
        }
        let limits = if self.budget.is_given { self.limits } else { self.limits.for_usual_time(first.time) };
        // What it has predicted stays so, and only what the holds add is confirmed.
        let predicted = mem::take(&mut report.findings);
        report.findings =
            predicted.iter().map(|it| Finding { status: Some(Status::Reproduced), ..it.clone() }).collect();
        let Self { analyst, judge, .. } = *self;
        if let (true, [trace]) = (is_test, first.traces.as_slice()) {
            TestConfirmer { analyst, judge, limits }.search_further(&mut report, trace, runs)?;
        } else {
            let runner = self.runner(hang_limit(limits.hang_after, first.time));
            report = Confirmer::new(runner, analyst, judge, limits).search_further(report, first, runs)?;
        }
        report.findings.retain(|finding| predicted.iter().all(|it| it.key() != finding.key()));
        report.add(Report { findings: predicted, ..Report::default() });
        Ok(report)
    }

    fn runner(&self, limit: Duration) -> Runner<'_> {
        Runner { program: self.program, scope: self.scope, workspace: self.analyst.workspace, limit }
    }

    fn go_on(&self, first: &Execution, known: Option<Report>) -> Result<Report> {
        let (runner, is_brief) = (self.runner(hang_limit(self.limits.hang_after, first.time)), known.is_some());
        let mut findings = Findings::new(self, runner, first, known);
        let control = Arc::new(Control::default());
        let Self { schedules, prunes, budget: Budget { deadline, is_given, .. }, .. } = *self;
        let analysis = &self.analyst.checks.options(|_| false);
        let options = Options { schedules, is_brief, prunes, is_patient: is_given, analysis, deadline };
        let mut explorer = Explorer::new(options, &control);
        let stopper = Arc::clone(&control);
        let search = || self.search(first, &mut explorer, &mut findings, runner);
        let stopped = interrupt::stoppable(move || stopper.cancel(), search)?;

        let Coverage { inputs, branches, uncovered, schedules, pruned, untried, gaps } = explorer.coverage();
        let gaps = [gaps, findings.gaps()].concat();
        let complete = untried == 0 && gaps.is_empty();
        let exploration = Some(Exploration {
            complete,
            stopped,
            inputs,
            branches,
            uncovered,
            schedules,
            pruned,
            untried,
            gaps,
            remembered: 0,
        });
        Ok(Report { runs: Some(findings.runs), exploration, ..findings.report })
    }

    fn search(
        &self,
        first: &Execution,
        explorer: &mut Explorer,
        findings: &mut Findings,
        runner: Runner,
    ) -> Result<Stop> {
        let (mut trial, mut later) = (Trial::default(), None);
        loop {
            let execution = later.as_ref().unwrap_or(first);
            let notes: Vec<_> = execution.traces.iter().map(|trace| take_notes(trace)).collect();
            let memory = crate::memory::allowance()?;
            let recordings: Vec<_> = execution.traces.iter().map(|trace| Recording::open(trace, memory).ok()).collect();
            let failed = findings.add(&trial, execution, &notes, &recordings)?;
            let status = self.status(&explorer.coverage(), findings);
            let recordings: Vec<_> = recordings.into_iter().flatten().collect();
            let choose = || {
                let reached = execution.has_reached();
                explorer.learn(&trial, &Run { notes: &notes, recordings: &recordings, reached, failed });
                explorer.next_trial()
            };
            let next = progress::show(|| status.clone(), choose);
            match (next, self.budget.stop(findings.runs, findings.has_failure())) {
                (Some(next), None) => trial = next,
                (None, None) => return Ok(Stop::Finished),
                (next, Some(stop)) => {
                    explorer.leave(next);
                    return Ok(stop);
                }
            }
            let steering = trial.steering.as_ref().map(|steering| (&*steering.witness, steering.order));
            later = Some(progress::show(|| status.clone(), || self.execute(runner, &trial.inputs, steering))?);
        }
    }

    fn execute(&self, runner: Runner, inputs: &Inputs, steering: Option<(&Witness, Order)>) -> Result<Execution> {
        let file = steering.map(|(witness, _)| runner.stage(witness)).transpose()?;
        runner.run_with(file.as_deref().zip(steering.map(|(_, order)| order)), self.setup(inputs).as_ref())
    }

    fn setup(&self, inputs: &Inputs) -> Option<Setup> {
        Some(Setup { inputs: inputs.clone(), sources: self.sources.clone()? })
    }

    fn status(&self, coverage: &Coverage, findings: &Findings) -> String {
        let limit = self.budget.runs.map_or(String::new(), |runs| format!(" of at most {runs}"));
        let (runs, found) = (findings.runs, findings.report.findings.len());
        let Coverage { branches, untried, .. } = *coverage;
        let covered = branches - coverage.uncovered.len() as u64;
        let left = Limits { deadline: self.budget.deadline, ..self.limits }.time_left_in_words();
        let branches = self.sources.as_ref().map_or(String::new(), |_| format!(", {covered} of {branches} branches"));
        format!("Exploring: run {runs}{limit}{branches}, {untried} waiting, {found} found{left}")
    }
}

/// Reads and removes a JVM's notes. One that was killed may have left half a line.
fn take_notes(trace: &Path) -> Vec<Note> {
    let file = notes_beside(trace);
    let lines = fs::read(&file).unwrap_or_default();
    let _ = fs::remove_file(file);
    serde_json::Deserializer::from_slice(&lines).into_iter().map_while(Result::ok).collect()
}
