//! From trace files to a report and its witnesses.

use crate::execution::Failure;
use crate::exit;
use racewit_trace::{EventId, Kind};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::mpsc::{Receiver, sync_channel};
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail};
use racewit_analyzer::{Analysis, Control, Options, Progress};
use racewit_report::{Finding, Observed, Report, Subject};
use racewit_trace::Trace;
use racewit_trace::recorded::{Recording, RecordingError, Summary};
use racewit_trace::witness::{Plan, Witness};
use rayon::prelude::*;

use crate::folder::{Workspace, recorded_command};
use crate::junit::Suite;
use crate::options::Checks;
use crate::{inputs, interrupt, progress};

const ONLY_A_SKETCH: &str = "only a sketch of the trace was read";
const REJECTED: &str = "internal error: the checker rejected a witness. Please report this, with the trace";
const INTERRUPTED: &str = "the analysis was interrupted";

/// Analyses traces, and leaves their witnesses in a workspace.
pub struct Analyst<'a> {
    pub checks: &'a Checks,
    pub workspace: &'a Workspace,
}

/// What one trace shows.
struct Results {
    report: Report,
    /// The variables and lines of `--only` that it has.
    matched: Vec<String>,
}

/// Which of a run's own failures are findings.
#[derive(Clone, Copy)]
enum Failures {
    None,
    /// Hangs, those of tests, and those of JVMs unless the command is known to have passed with this status.
    Of(Option<u8>),
}

impl Analyst<'_> {
    /// The findings of the run that the user asked for, whose command ended with `status`, with its own failures.
    pub fn analyse(&self, traces: &[PathBuf], status: Option<u8>) -> Result<Report> {
        let failures = if self.checks.only().next().is_some() { Failures::None } else { Failures::Of(status) };
        self.require_matches(self.analyse_all(traces, failures)?)
    }

    /// Likewise, for a caller that judges the run's failures itself.
    pub fn predict(&self, traces: &[PathBuf]) -> Result<Report> {
        self.require_matches(self.analyse_all(traces, Failures::None)?)
    }

    /// Like [`Self::predict`], for a later run, which need not reach all that `--only` names.
    pub fn analyse_rerun(&self, traces: &[PathBuf]) -> Result<Report> {
        Ok(self.analyse_all(traces, Failures::None)?.report)
    }

    fn require_matches(&self, all: Results) -> Result<Report> {
        let unmatched = self.checks.only().find(|&only| !all.matched.iter().any(|matched| matched == only));
        match unmatched {
            Some(only) if all.report.is_complete() => {
                bail!("--only {only}: no shared variable has this name, and no event on one is at this line")
            }
            _ => Ok(all.report),
        }
    }

    /// Takes the traces one after the other, since each analysis uses every core. After Ctrl-C, the report has the
    /// findings so far.
    fn analyse_all(&self, traces: &[PathBuf], failures: Failures) -> Result<Results> {
        let each = traces.iter().map(|path| self.analyse_one(path, failures)).collect::<Result<Vec<_>>>()?;
        let (reports, matched): (Vec<_>, Vec<_>) = each.into_iter().map(|it| (it.report, it.matched)).unzip();
        Ok(Results { report: Report::merge(reports), matched: matched.concat() })
    }

    fn analyse_one(&self, path: &Path, failures: Failures) -> Result<Results> {
        let (name, started) = (inputs::name(path), Instant::now());
        if interrupt::stopped_work() {
            return Ok(Results::unanalysed(name, INTERRUPTED.into()));
        }
        let sketches = self.checks.options(|_| false).suit_a_sketch();
        let open = if sketches { inputs::open_sketch } else { inputs::open };
        let subject = match progress::show(|| format!("Reading {name}"), || open(path)) {
            Ok(subject) => subject,
            Err(error) => match error.downcast_ref() {
                Some(empty @ RecordingError::Nothing(_)) => return Ok(Results::unanalysed(name, empty.to_string())),
                _ => return Err(error),
            },
        };
        if let Some(results) = self.try_analyse(path, &subject, started.elapsed(), failures)? {
            return Ok(results);
        }
        if interrupt::stopped_work() {
            return Ok(Results::unanalysed(name, INTERRUPTED.into()));
        }
        drop(subject);
        let subject = progress::show(|| format!("Reading all of {name}"), || inputs::open(path))?;
        self.try_analyse(path, &subject, started.elapsed(), failures)?.context(ONLY_A_SKETCH)
    }

    /// Analyses a whole trace that has been read from `path`, which took this long.
    pub fn analyse_opened(&self, path: &Path, subject: &Subject, reading: Duration) -> Result<Report> {
        Ok(self.try_analyse(path, subject, reading, Failures::None)?.context(ONLY_A_SKETCH)?.report)
    }

    /// `None` if the trace is a sketch that does not settle everything.
    fn try_analyse(
        &self,
        path: &Path,
        subject: &Subject,
        reading: Duration,
        failures: Failures,
    ) -> Result<Option<Results>> {
        let (name, trace) = (inputs::name(path), subject.trace());
        let options =
            self.checks.options(|only| only.contains(':') && !has_variable(trace, only) || has_line(trace, only));
        let Some(analysis) = watch(&name, trace, &options) else { return Ok(None) };
        let mut report = self.describe(path, subject, &analysis)?;
        let mut observed = Observed {
            name,
            checked: options.kinds,
            only: self.checks.only().map(str::to_owned).collect(),
            threads: analysis.stats.threads,
            events: analysis.stats.events,
            incomplete: (interrupt::stopped_work().then_some(INTERRUPTED))
                .or((analysis.stats.rejected() > 0).then_some(REJECTED))
                .map(str::to_owned),
            stats: if self.checks.stats { racewit_report::funnel(&analysis.stats, reading) } else { Vec::new() },
            ..Observed::default()
        };
        let matched = observed.only.iter().filter(|only| has_line(trace, only) || has_variable(trace, only));
        let matched = matched.cloned().collect();
        if let Subject::Recorded(recording) = subject {
            observed = with_summary(observed, &recording.summary, Suite::of_trace(path));
            if let Failures::Of(status) = failures {
                self.add_failures(path, recording, status, &mut report)?;
            }
        }
        report.traces.push(observed);
        Ok(Some(Results { report, matched }))
    }

    /// A parent may want its child JVM to fail, and only the whole command's status can tell.
    fn add_failures(&self, path: &Path, recording: &Recording, status: Option<u8>, report: &mut Report) -> Result<()> {
        let summary = &recording.summary;
        let is_shown = summary.has_deadlocked && report.findings.iter().any(|it| it.kind == Kind::Deadlock);
        // A JVM that finds no main class has threads too.
        let has_failed = summary.classes > 0 && status.map_or(!summary.is_child, |status| status != exit::CLEAN);
        let of_jvm =
            Failure::hang_in(recording).filter(|_| !is_shown).or(Failure::of_jvm(recording).filter(|_| has_failed));
        for failure in of_jvm.into_iter().chain(Failure::of_tests(recording)) {
            let mut finding = failure.finding(failure.kind(), Some(recording));
            self.add_plan(path, recording, &mut finding, &failure.steps(recording), failure.plan(recording))?;
            report.findings.retain(|predicted| predicted.key() != finding.key());
            report.findings.push(finding);
        }
        Ok(())
    }

    fn describe(&self, path: &Path, subject: &Subject, analysis: &Analysis) -> Result<Report> {
        let describe = || {
            racewit_report::describe(subject, analysis)
                .with_context(|| format!("cannot use {} as a trace", path.display()))
        };
        match subject {
            Subject::Text(trace) => self.add_schedules(trace, analysis, describe()?),
            Subject::Recorded(recording) => thread::scope(|scope| {
                // Plans are made on another core, but only one ahead, since they can be large.
                let (sender, planned) = sync_channel(0);
                let mut plans = analysis.findings.iter().map(|it| recording.plan(it.kind, &it.events, &it.schedule));
                scope.spawn(move || plans.all(|plan| sender.send(plan).is_ok()));
                self.add_plans(path, recording, analysis, describe()?, &planned)
            }),
        }
    }

    fn add_schedules(&self, trace: &Trace, analysis: &Analysis, mut report: Report) -> Result<Report> {
        report.findings.par_iter_mut().zip(&analysis.findings).with_max_len(1).try_for_each(|(finding, proved)| {
            let witness = witness_of(finding);
            self.workspace.save_witness_with(finding, |file| witness.write_with_schedule(trace, &proved.schedule, file))
        })?;
        Ok(report)
    }

    fn add_plans(
        &self,
        path: &Path,
        recording: &Recording,
        analysis: &Analysis,
        mut report: Report,
        plans: &Receiver<Plan>,
    ) -> Result<Report> {
        for (finding, proved) in report.findings.iter_mut().zip(&analysis.findings) {
            self.add_plan(path, recording, finding, &proved.events, plans.recv()?)?;
        }
        Ok(report)
    }

    fn add_plan(
        &self,
        path: &Path,
        recording: &Recording,
        finding: &mut Finding,
        events: &[EventId],
        plan: Plan,
    ) -> Result<()> {
        finding.command = recorded_command(path).unwrap_or_default();
        // The command of a build's test JVM works only within its build. What no test owns is there for any test.
        let (suite, mut tests) = (Suite::of_trace(path), recording.tests_for(events));
        if let Some(suite) = suite.as_ref().filter(|it| tests.is_empty() && it.journal.launch.plugin.is_some()) {
            tests.extend(recording.test_after(events).or(suite.journal.tests.last().map(String::as_str)));
        }
        let rerun = suite.as_ref().and_then(|suite| suite.adopt(finding, &tests));
        self.workspace.save_witness(finding, &Witness { rerun, ..witness_of(finding) }.with_plan(plan).to_json())
    }
}

impl Results {
    fn unanalysed(name: String, why: String) -> Self {
        let traces = vec![Observed { name, incomplete: Some(why), ..Observed::default() }];
        Self { report: Report { traces, ..Report::default() }, matched: Vec::new() }
    }
}

/// A finding's witness, with no plan or schedule yet.
pub fn witness_of(finding: &Finding) -> Witness {
    let locations = finding.events.iter().map(|event| event.location.clone()).collect();
    Witness::new(finding.kind, finding.variable.clone(), locations)
}

/// Runs the analyzer, with its progress on the terminal, until it is done or interrupted.
fn watch(name: &str, trace: &Trace, options: &Options) -> Option<Analysis> {
    let control = Arc::new(Control::default());
    let status = || match control.progress() {
        Progress { candidates: 0, .. } => format!("Indexing {name}"),
        Progress { candidates, finished, findings } => {
            format!("Analysing {name}: {finished} of {candidates} candidates, {findings} proved (Ctrl-C keeps these)")
        }
    };
    let stopper = Arc::clone(&control);
    let analyse = || progress::show(status, || racewit_analyzer::try_analyze(trace, options, &control));
    interrupt::stoppable(move || stopper.cancel(), analyse)
}

/// A build runs some tests at a time, which need not load all that its `include` names.
fn with_summary(observed: Observed, summary: &Summary, suite: Option<Suite>) -> Observed {
    let is_part = summary.classes > 0 && suite.is_some_and(|suite| suite.journal.launch.plugin.is_some());
    let (unused, unmatched): (Vec<_>, _) = summary.exclusions.unmatched.iter().cloned().partition(|_| is_part);
    let unused = unused.into_iter().map(|name| format!("`include` names {name}, of which a test JVM loaded no class"));
    Observed {
        classes: Some(summary.classes.into()),
        excluded_classes: summary.exclusions.classes.into(),
        unmatched,
        threads: summary.threads.into(),
        events: summary.events,
        skipped: summary.skipped.iter().cloned().chain(unused).collect(),
        incomplete: summary.cut_short.as_ref().map(|why| format!("cut short: {why}")).or(observed.incomplete),
        ..observed
    }
}

fn has_line(trace: &Trace, location: &str) -> bool {
    trace.locations.iter().any(|&name| trace.names.get(name) == location)
}

fn has_variable(trace: &Trace, name: &str) -> bool {
    let mut rests = trace.variables.iter().filter_map(|variable| trace.names.get(variable.name).strip_suffix(name));
    rests.any(|rest| rest.is_empty() || rest.ends_with(['.', '$']))
}
