//! The findings of all runs, each with the inputs that lead to it.

use std::collections::{BTreeMap, HashMap};
use std::path::Path;

use anyhow::Result;
use racewit_explorer::{Trial, cause, inputs_seen};
use racewit_report::{Confirmation, Finding, Key, Report, Status, Undecided, illustrate};
use racewit_trace::Kind;
use racewit_trace::exploration::Note;
use racewit_trace::launch::Order;
use racewit_trace::recorded::Recording;
use racewit_trace::witness::Witness;

use super::Search;
use crate::analysis::witness_of;
use crate::confirm::{Verdict, add_causes};
use crate::execution::{Execution, Failure, Runner, Usual};
use crate::interrupt;

/// A failure whose witnesses have not replayed so often is left undecided.
const MAX_REPLAYS: u32 = 3;

pub struct Findings<'a> {
    pub report: Report,
    /// How often the program has been started.
    pub runs: u64,
    /// Whether the first run had been analysed before the search began.
    knows_first: bool,
    search: &'a Search<'a>,
    runner: Runner<'a>,
    /// How the first run ended, until another shows that the program need not end so.
    usual: Usual,
    /// The first run's failure, until then.
    doubtful: Option<Suspect>,
    /// By failure: how many of its witnesses have been replayed.
    replays: HashMap<Key, u32>,
    /// What kept runs from being analysed in full, and how many.
    gaps: BTreeMap<String, u64>,
}

/// A failure that has yet to be replayed.
struct Suspect {
    finding: Finding,
    /// There is none if the run left no trace.
    witness: Option<Witness>,
    summary: String,
}

impl<'a> Findings<'a> {
    pub fn new(search: &'a Search<'a>, runner: Runner<'a>, first: &Execution, known: Option<Report>) -> Self {
        let (replays, gaps) = Default::default();
        Self {
            knows_first: known.is_some(),
            report: known.unwrap_or_default(),
            runs: 0,
            search,
            runner,
            usual: Usual::of(first),
            doubtful: None,
            replays,
            gaps,
        }
    }

    /// Analyses a run, and gives whether it went wrong. `recordings` are its traces, where they can be read.
    pub fn add(
        &mut self,
        trial: &Trial,
        run: &Execution,
        notes: &[Vec<Note>],
        recordings: &[Option<Recording>],
    ) -> Result<bool> {
        self.runs += 1;
        if self.runs > 1 && interrupt::ends_runs() {
            return Ok(true);
        }
        if self.runs == 1 && self.knows_first {
            return Ok(false);
        }
        let mut report = match self.search.analyst.predict(&run.traces) {
            Ok(report) => report,
            Err(error) if self.runs == 1 => return Err(error),
            Err(error) => {
                self.add_gap(format!("a run was not analysed: {error:#}"));
                Report::default()
            }
        };
        let has_deadlock = report.findings.iter().any(|finding| finding.kind == Kind::Deadlock);
        self.keep_what_is_new(&mut report, trial, run, notes)?;
        self.merge(report);
        if recordings.iter().flatten().any(|recording| recording.summary.has_deadlocked) {
            if !has_deadlock {
                self.add_gap("a run deadlocked, and deadlocks were not among the checks".into());
            }
            return Ok(true);
        }
        if let Some((delay, failure)) = self.search.limits.undue_delay(run).zip(self.usual.failure(run)) {
            let at = &failure.finding(Kind::Failure, None).events[0].location;
            self.add_gap(format!("the program fails at {at} {delay}"));
            return Ok(true);
        }
        let suspect = |this: &Self, failure: &Failure| this.suspect(failure, trial, notes, recordings);
        match (Usual::default().failure(run), self.runs) {
            // That the first run hangs needs no other, since its threads have not run as they usually do.
            (Some(failure), 1) if failure.kind().blocks() => {
                return self.add_failure(suspect(self, &failure)).map(|()| true);
            }
            (Some(failure), 1) => self.doubtful = Some(suspect(self, &failure)),
            (None, _) if run.status.is_some() => {
                self.usual = Usual::default();
                self.doubtful.take().into_iter().try_for_each(|first| self.add_failure(first))?;
            }
            _ => {}
        }
        let failure = self.usual.failure(run);
        match &failure {
            Some(failure) => self.add_failure(suspect(self, failure))?,
            None if run.status.is_none() => self.add_gap(format!("a run was ended after {} s", run.time.as_secs())),
            None => {}
        }
        Ok(failure.is_some() || run.status.is_none())
    }

    /// Whether a failure has been found that nothing accepts.
    pub fn has_failure(&self) -> bool {
        self.report.findings.iter().any(Finding::has_happened)
    }

    pub fn gaps(&self) -> Vec<String> {
        let sentence = |(what, &runs): (&String, &u64)| match runs {
            1 => what.clone(),
            _ => format!("{what} ({runs} times)"),
        };
        let always =
            self.doubtful.iter().map(|it| format!("{}, and no run passed, so no schedule is to blame", it.summary));
        self.gaps.iter().map(sentence).chain(always).collect()
    }

    /// The report describes the first run's traces. Of the others it says only what they lack.
    fn keep_what_is_new(
        &mut self,
        report: &mut Report,
        trial: &Trial,
        run: &Execution,
        notes: &[Vec<Note>],
    ) -> Result<()> {
        report.findings.retain(|finding| !self.has(finding));
        for finding in &mut report.findings {
            let witness = Witness::read(Path::new(&finding.witness))?;
            self.label(finding, trial);
            self.runner
                .workspace
                .save_witness(finding, &Witness { inputs: inputs_seen(trial, notes), ..witness }.to_json())?;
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

    fn suspect(
        &self,
        failure: &Failure,
        trial: &Trial,
        notes: &[Vec<Note>],
        recordings: &[Option<Recording>],
    ) -> Suspect {
        let recording = recordings.get(failure.jvm).and_then(Option::as_ref);
        // Under `--confirm`, a hang has the kind that it would have in the recorded run.
        let mut finding = failure.finding(if self.knows_first { failure.kind() } else { Kind::Failure }, recording);
        self.label(&mut finding, trial);
        if let Some(recording) = recording {
            let (sentences, events) = cause(trial, recording);
            finding.hints.extend(sentences);
            let steps = illustrate(&mut finding, recording, &events);
            add_causes(&mut finding, steps);
        }
        let unplanned = Witness { inputs: inputs_seen(trial, notes), ..witness_of(&finding) };
        let witness = recording.map(|recording| unplanned.with_plan(failure.plan(recording)));
        Suspect { finding, witness, summary: format!("In run {}, the program {}", self.runs, failure.how) }
    }

    /// A failure is a finding only once its witness has made it happen again.
    fn add_failure(&mut self, Suspect { mut finding, witness, summary }: Suspect) -> Result<()> {
        if self.has(&finding) || self.replays.get(&finding.key()) == Some(&MAX_REPLAYS) {
            return Ok(());
        }
        *self.replays.entry(finding.key()).or_default() += 1;
        let mut report = Report::default();
        match witness.map(|witness| self.replay(&mut finding, &witness)).transpose()? {
            Some(Verdict { status: Status::Fails, confirmation }) => {
                let summary = summary + ". Its witness makes it do that again.";
                finding.confirmation = Some(Confirmation { summary, ..confirmation });
                report.findings.push(Finding { status: Some(Status::Fails), ..finding });
            }
            verdict => {
                let why = verdict.map_or("It left no trace.".into(), |verdict| verdict.confirmation.summary);
                let (events, reason) = (finding.events, format!("{summary}. {why}"));
                report.undecided.push(Undecided { kind: Kind::Failure, variable: None, events, reason });
            }
        }
        self.merge(report);
        Ok(())
    }

    /// Saves a witness, and forces it with its own inputs, as `racewit replay` does.
    fn replay(&mut self, finding: &mut Finding, witness: &Witness) -> Result<Verdict> {
        self.runner.workspace.save_witness(finding, &witness.to_json())?;
        self.runs += 1;
        let run = self.search.execute(self.runner, &witness.inputs, Some((witness, Order::default())))?;
        Ok(match finding.kind {
            Kind::Failure => Verdict::of_failure(&run, finding),
            hang => Verdict::of(&run, hang, Order::default(), &Usual::default()),
        })
    }

    fn label(&self, finding: &mut Finding, trial: &Trial) {
        finding.run = Some(self.runs);
        finding.inputs = trial.chosen_inputs();
        finding.command = self.runner.program.words();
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
