//! From trace files to a report and its witnesses.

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

const INTERRUPTED: &str = "the analysis was interrupted";

/// Analyses traces, and leaves their witnesses in a workspace.
pub struct Analyst<'a> {
    pub checks: &'a Checks,
    pub workspace: &'a Workspace,
}

/// What some traces show.
#[derive(Default)]
pub struct Results {
    pub report: Report,
    /// The exceptions that ended a thread.
    pub uncaught: Vec<String>,
    /// The variables and lines of `--only` that some trace has.
    matched: Vec<String>,
}

impl Analyst<'_> {
    /// Like [`Self::analyse_rerun`], but refuses an `--only` that names nothing in these traces.
    pub fn analyse(&self, traces: &[PathBuf]) -> Result<Results> {
        let all = self.analyse_rerun(traces)?;
        let unmatched = self.checks.only().find(|&only| !all.matched.iter().any(|matched| matched == only));
        match unmatched {
            Some(only) if all.report.is_complete() => {
                bail!("--only {only}: no shared variable has this name, and no event on one is at this line")
            }
            _ => Ok(all),
        }
    }

    /// Takes the traces one after the other, since each analysis uses every core. After Ctrl-C, the report has the
    /// findings so far. A run that confirms one finding need not reach all that `--only` names.
    pub fn analyse_rerun(&self, traces: &[PathBuf]) -> Result<Results> {
        let (mut all, mut reports) = (Results::default(), Vec::new());
        for path in traces {
            let Results { report, uncaught, matched } = self.analyse_one(path)?;
            reports.push(report);
            all.uncaught.extend(uncaught);
            all.matched.extend(matched);
        }
        Ok(Results { report: Report::merge(reports), ..all })
    }

    fn analyse_one(&self, path: &Path) -> Result<Results> {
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
        if let Some(results) = self.try_analyse(path, &subject, started.elapsed())? {
            return Ok(results);
        }
        if interrupt::stopped_work() {
            return Ok(Results::unanalysed(name, INTERRUPTED.into()));
        }
        drop(subject);
        let subject = progress::show(|| format!("Reading all of {name}"), || inputs::open(path))?;
        self.analyse_opened(path, &subject, started.elapsed())
    }

    /// Analyses a whole trace that has been read from `path`, which took this long.
    pub fn analyse_opened(&self, path: &Path, subject: &Subject, reading: Duration) -> Result<Results> {
        self.try_analyse(path, subject, reading)?.context("only a sketch of the trace was read")
    }

    /// `None` if the trace is a sketch that does not settle everything.
    fn try_analyse(&self, path: &Path, subject: &Subject, reading: Duration) -> Result<Option<Results>> {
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
            incomplete: interrupt::stopped_work().then(|| INTERRUPTED.into()),
            stats: if self.checks.stats { racewit_report::funnel(&analysis.stats, reading) } else { Vec::new() },
            ..Observed::default()
        };
        let matched = observed.only.iter().filter(|only| has_line(trace, only) || has_variable(trace, only));
        let (matched, mut uncaught) = (matched.cloned().collect(), Vec::new());
        if let Subject::Recorded(recording) = subject {
            observed = with_summary(observed, &recording.summary);
            uncaught.clone_from(&recording.summary.uncaught);
        }
        report.traces.push(observed);
        Ok(Some(Results { report, uncaught, matched }))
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
        let command = recorded_command(path).unwrap_or_else(|| guess_command(&recording.summary));
        let suite = Suite::of_trace(path);
        for (finding, proved) in report.findings.iter_mut().zip(&analysis.findings) {
            finding.command.clone_from(&command);
            let rerun = suite.as_ref().and_then(|suite| suite.adopt(finding, &recording.tests_for(&proved.events)));
            let witness = Witness { rerun, ..witness_of(finding) }.with_plan(plans.recv()?);
            self.workspace.save_witness(finding, &witness.to_json())?;
        }
        Ok(report)
    }
}

impl Results {
    fn unanalysed(name: String, why: String) -> Self {
        let traces = vec![Observed { name, incomplete: Some(why), ..Observed::default() }];
        Self { report: Report { traces, ..Report::default() }, ..Self::default() }
    }
}

fn witness_of(finding: &Finding) -> Witness {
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

fn with_summary(observed: Observed, summary: &Summary) -> Observed {
    Observed {
        classes: Some(summary.classes.into()),
        threads: summary.threads.into(),
        events: summary.events,
        skipped: summary.skipped.clone(),
        incomplete: summary.cut_short.as_ref().map(|why| format!("cut short: {why}")).or(observed.incomplete),
        ..observed
    }
}

/// A trace has the JVM's main class or jar and its arguments, but not its flags.
fn guess_command(summary: &Summary) -> Vec<String> {
    let is_jar = summary.command.split(' ').next().is_some_and(|main| main.ends_with(".jar"));
    let java = if is_jar { "java -jar" } else { "java -cp CLASSPATH" };
    java.split(' ').chain(summary.command.split_whitespace()).map(str::to_owned).collect()
}

fn has_line(trace: &Trace, location: &str) -> bool {
    trace.locations.iter().any(|&name| trace.names.get(name) == location)
}

fn has_variable(trace: &Trace, name: &str) -> bool {
    let mut rests = trace.variables.iter().filter_map(|variable| trace.names.get(variable.name).strip_suffix(name));
    rests.any(|rest| rest.is_empty() || rest.ends_with(['.', '$']))
}
