//! The findings of all runs, each with the inputs that lead to it.

use std::collections::{BTreeMap, HashMap};
use std::path::Path;
use std::time::Duration;

use anyhow::Result;
use racewit_explorer::{Trial, failure_witness, inputs_seen};
use racewit_report::{Confirmation, Finding, Key, Report, Status, Undecided};
use racewit_trace::Kind;
use racewit_trace::recorded::Recording;
use racewit_trace::witness::Witness;

use super::Search;
use super::failure::{Baseline, Failure};
use super::runner::Execution;
use crate::confirm::excerpt;
use crate::{exit, interrupt};

/// A failure whose witnesses have not replayed so often is left undecided.
const MAX_REPLAYS: u32 = 3;

pub struct Findings<'a> {
    pub report: Report,
    /// How often the program has been started.
    pub runs: u64,
    search: &'a Search<'a>,
    baseline: Baseline,
    limit: Duration,
    /// By failure: how many of its witnesses have been replayed.
    replays: HashMap<Key, u32>,
    /// What kept runs from being analysed in full, and how many.
    gaps: BTreeMap<String, u64>,
}

impl<'a> Findings<'a> {
    pub fn new(search: &'a Search<'a>, baseline: Baseline, limit: Duration) -> Self {
        let (report, replays, gaps) = Default::default();
        Self { report, runs: 0, search, baseline, limit, replays, gaps }
    }

    /// Analyses a run, and gives whether it went wrong. `recordings` are its traces, where they can be read.
    pub fn add(&mut self, trial: &Trial, run: &Execution, recordings: &[Option<Recording>]) -> Result<bool> {
        self.runs += 1;
        if self.runs > 1 && interrupt::stopped_work() {
            return Ok(true);
        }
        let mut report = match self.search.analyst.analyse(&run.traces) {
            Ok(results) => results.report,
            Err(error) if self.runs == 1 => return Err(error),
            Err(error) => {
                self.add_gap(format!("a run was not analysed: {error:#}"));
                Report::default()
            }
        };
        let has_deadlock = report.findings.iter().any(|finding| finding.kind == Kind::Deadlock);
        self.keep_what_is_new(&mut report, trial, run)?;
        self.merge(report);
        let failure = self.baseline.failure(run);
        // The agent ends a JVM that has deadlocked, with this status.
        if run.status == Some(exit::FOUND) && recordings.iter().flatten().any(|it| !it.trace.standoffs.is_empty()) {
            if !has_deadlock {
                self.add_gap("a run deadlocked, and deadlocks were not among the checks".into());
            }
            return Ok(true);
        }
        match &failure {
            Some(failure) => {
                self.add_failure(failure, trial, run, recordings.get(failure.jvm).and_then(Option::as_ref))?
            }
            None if run.status.is_none() => self.add_gap(format!("a run was ended after {} s", self.limit.as_secs())),
            None => {}
        }
        Ok(failure.is_some() || run.status.is_none())
    }

    /// Whether a failure has been found that nothing accepts.
    pub fn has_failure(&self) -> bool {
        self.report.findings.iter().any(|finding| finding.kind == Kind::Failure)
    }

    pub fn gaps(&self) -> Vec<String> {
        let sentence = |(what, &runs): (&String, &u64)| match runs {
            1 => what.clone(),
            _ => format!("{what} ({runs} times)"),
        };
        self.gaps.iter().map(sentence).collect()
    }

    /// The report describes the first run's traces. Of the others it says only what they lack.
    fn keep_what_is_new(&mut self, report: &mut Report, trial: &Trial, run: &Execution) -> Result<()> {
        report.findings.retain(|finding| !self.has(finding));
        for finding in &mut report.findings {
            let witness = Witness::read(Path::new(&finding.witness))?;
            self.save(finding, &Witness { inputs: inputs_seen(trial, &run.notes), ..witness }, trial)?;
        }
        for trace in report.traces.extract_if(.., |_| self.runs > 1).collect::<Vec<_>>() {
            if let Some(why) = trace.incomplete.filter(|_| run.status.is_some()) {
                self.add_gap(format!("a run was not analysed in full: {why}"));
            }
            if let Some(first) = self.report.traces.first_mut() {
                let new: Vec<_> = trace.skipped.into_iter().filter(|it| !first.skipped.contains(it)).collect();
                first.skipped.extend(new);
            }
        }
        Ok(())
    }

    /// A failure is a finding only once its witness has made it happen again.
    fn add_failure(
        &mut self,
        failure: &Failure,
        trial: &Trial,
        run: &Execution,
        recording: Option<&Recording>,
    ) -> Result<()> {
        let mut finding = failure.finding();
        if self.has(&finding) || self.replays.get(&finding.key()) == Some(&MAX_REPLAYS) {
            return Ok(());
        }
        *self.replays.entry(finding.key()).or_default() += 1;
        let summary = format!("In run {}, the program {}", self.runs, failure.how);
        let replayed = match recording {
            Some(recording) => {
                let locations = finding.locations().into_iter().map(str::to_owned).collect();
                let witness = failure_witness(recording, failure.troubles.first().copied(), locations);
                let witness = Witness { inputs: inputs_seen(trial, &run.notes), ..witness };
                self.save(&mut finding, &witness, trial)?;
                self.replay(&witness, &finding.key())?
            }
            None => Err("it left no trace".into()),
        };
        let mut report = Report::default();
        match replayed {
            Ok(output) => {
                let summary = summary + ". Its witness makes it do that again.";
                finding.confirmation = Some(Confirmation { order: None, summary, output });
                report.findings.push(Finding { status: Some(Status::Fails), ..finding });
            }
            Err(why) => {
                let reason = format!("{summary}, but {why}");
                report.undecided.push(Undecided {
                    kind: Kind::Failure,
                    variable: None,
                    events: finding.events,
                    reason,
                });
            }
        }
        self.merge(report);
        Ok(())
    }

    /// Gives what the program printed as it failed again, or why it did not.
    fn replay(&mut self, witness: &Witness, failure: &Key) -> Result<Result<String, String>> {
        let run = self.search.runner.replay(witness, self.limit)?;
        self.runs += 1;
        let fails_alike = self.baseline.failure(&run).is_some_and(|again| again.finding().key() == *failure);
        Ok(match run.replay.reached {
            true if fails_alike => Ok(excerpt(&run.output)),
            true => Err("it did not when its witness was replayed".into()),
            false => Err(format!("its witness did not replay: {}", run.replay.message)),
        })
    }

    fn save(&self, finding: &mut Finding, witness: &Witness, trial: &Trial) -> Result<()> {
        finding.run = Some(self.runs);
        finding.inputs = trial.chosen_inputs();
        finding.command = self.search.runner.program.words();
        self.search.runner.workspace.save_witness(finding, &witness.to_json())
    }

    fn has(&self, finding: &Finding) -> bool {
        self.report.findings.iter().chain(&self.report.accepted).any(|known| known.key() == finding.key())
    }

    fn merge(&mut self, report: Report) {
        self.report = Report::merge([std::mem::take(&mut self.report), report]);
        self.search.judge.accept(&mut self.report);
    }

    fn add_gap(&mut self, what: String) {
        *self.gaps.entry(what).or_default() += 1;
    }
}
