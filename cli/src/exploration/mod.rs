//! `racewit explore`: runs the program as the explorer says, and gathers what each run shows.

mod budget;
mod failure;
mod findings;
mod runner;

use std::io::{IsTerminal, stderr};
use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::Result;
pub use budget::Budget;
use failure::Baseline;
use findings::Findings;
use racewit_analyzer::Control;
use racewit_explorer::{Coverage, Explorer, Options, Run, Trial};
use racewit_report::{Exploration, Report, Stop};
use racewit_trace::recorded::Recording;
use runner::Execution;
pub use runner::Runner;

use crate::analysis::Analyst;
use crate::folder::Folder;
use crate::options::Judge;
use crate::recording::Recorded;
use crate::{console, interrupt, progress};

/// Without a terminal, a line of progress is printed this often.
const HEARTBEAT: Duration = Duration::from_secs(10);

/// All that it takes to explore a program.
pub struct Search<'a> {
    pub runner: Runner<'a>,
    pub analyst: &'a Analyst<'a>,
    pub judge: &'a Judge,
    pub budget: Budget,
    pub hang_after: Option<Duration>,
    pub schedules: bool,
    pub prunes: bool,
}

impl Search<'_> {
    /// Gives the report on all runs, and the first run, whose traces stay in the folder.
    pub fn run(&self, folder: &Folder) -> Result<(Report, Recorded)> {
        let (first, recorded) = self.runner.first(folder)?;
        let limit = self.hang_after.unwrap_or(5 * recorded.time + Duration::from_secs(10));
        let mut findings = Findings::new(self, Baseline::of(&first), limit);
        let control = Arc::new(Control::default());
        let Self { schedules, prunes, budget: Budget { deadline, is_given, .. }, .. } = *self;
        let analysis = &self.analyst.checks.options(|_| false);
        let options = Options { schedules, prunes, is_patient: is_given, analysis, deadline };
        let mut explorer = Explorer::new(options, &control);
        let stopper = Arc::clone(&control);
        let search = || self.search(first, &mut explorer, &mut findings, limit);
        let stopped = interrupt::stoppable(move || stopper.cancel(), search)?;

        let Coverage { inputs, branches, uncovered, schedules, pruned, untried, gaps } = explorer.coverage();
        let gaps = [gaps, findings.gaps()].concat();
        let complete = untried == 0 && gaps.is_empty();
        let exploration =
            Some(Exploration { complete, stopped, inputs, branches, uncovered, schedules, pruned, untried, gaps });
        Ok((Report { runs: Some(findings.runs), exploration, ..findings.report }, recorded))
    }

    fn search(
        &self,
        first: Execution,
        explorer: &mut Explorer,
        findings: &mut Findings,
        limit: Duration,
    ) -> Result<Stop> {
        let (mut trial, mut execution, mut spoken) = (Trial::default(), first, Instant::now());
        loop {
            let memory = crate::memory::allowance()?;
            let recordings: Vec<_> = execution.traces.iter().map(|trace| Recording::open(trace, memory).ok()).collect();
            let failed = findings.add(&trial, &execution, &recordings)?;
            let status = self.status(&explorer.coverage(), findings);
            if spoken.elapsed() > HEARTBEAT && !stderr().is_terminal() {
                console::note(&status);
                spoken = Instant::now();
            }
            let recordings: Vec<_> = recordings.into_iter().flatten().collect();
            let choose = || {
                let reached = execution.replay.reached;
                explorer.learn(&trial, &Run { notes: &execution.notes, recordings: &recordings, reached, failed });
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
            execution = progress::show(|| status.clone(), || self.runner.run(&trial, limit))?;
        }
    }

    fn status(&self, coverage: &Coverage, findings: &Findings) -> String {
        let limit = self.budget.runs.map_or(String::new(), |runs| format!(" of at most {runs}"));
        let (runs, found) = (findings.runs, findings.report.findings.len());
        let Coverage { branches, untried, .. } = *coverage;
        let covered = branches - coverage.uncovered.len() as u64;
        format!("Exploring: run {runs}{limit}, {covered} of {branches} branches, {untried} waiting, {found} found")
    }
}
