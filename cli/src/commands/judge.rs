//! `racewit judge`: the verdict of `@RaceFree` and `@Replay` on a test whose JVM is still running.
//!
//! Any status but 0 fails the test, with what was printed as the message, or asks for it to be explored.

use crate::confirm::Limits;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use clap::Args;
use racewit_report::{Event, Format, Report, Subject};
use racewit_trace::Kind;
use racewit_trace::junit::{results_of_test, test_name};
use racewit_trace::recorded::{Hold, Pattern, Recording};
use racewit_trace::witness::StoredWitness;

use crate::analysis::Analyst;
use crate::confirm::TestConfirmer;
use crate::console::{self, Stream};
use crate::folder::Folder;
use crate::junit::{Concern, Suite};
use crate::options::{Checks, Judging};
use crate::{exit, interrupt};

const LOST_UPDATE: &str =
    "The variable is volatile, but this line reads it and then writes it, so another thread's update can be lost.";

#[derive(Args)]
pub struct JudgeTest {
    /// The trace that the test's JVM is writing
    trace: PathBuf,
    /// The test's unique id
    #[arg(long, value_name = "ID")]
    test: String,
    /// The agent's clock, up to which the trace must reach
    #[arg(long)]
    stamp: u64,
    /// Judge by the stored witness of this name, which is on standard input
    #[arg(long, value_name = "NAME")]
    stored: Option<String>,
    /// Force it on the test in another JVM, in place of looking at the trace
    #[arg(long, requires = "stored")]
    rerun: bool,
    #[command(flatten)]
    checks: Checks,
    #[command(flatten)]
    judging: Judging,
}

impl JudgeTest {
    pub fn execute(self) -> Result<u8> {
        let workspace = &Folder::open(self.out(), &[])?.workspace()?;
        let Some(name) = &self.stored else {
            let mut report = self.analyse(&Analyst { checks: &self.checks, workspace }, self.focused()?)?;
            self.judging.load()?.judge(&mut report);
            return self.conclude(report);
        };
        let mut json = Vec::new();
        io::stdin().read_to_end(&mut json)?;
        let stored = StoredWitness::parse(&json).with_context(|| format!("cannot use the stored witness {name}"))?;
        // A baseline from before the fix must not excuse its reversal.
        let (checks, judge) = (&self.checks.for_kind(stored.kind), &self.judging.load()?.strict());
        let confirmer = TestConfirmer { analyst: &Analyst { checks, workspace }, judge, limits: Limits::default() };
        if self.rerun { self.force(&confirmer, &stored) } else { self.guard(&confirmer, &stored, name) }
    }

    fn force(&self, confirmer: &TestConfirmer, stored: &StoredWitness) -> Result<u8> {
        interrupt::keep_results();
        let outcome = confirmer.force(&self.suite()?, &self.test, &stored.for_test(&self.test)?)?;
        if !outcome.reached {
            return Ok(exit::CLEAN);
        }
        // The agent has made its message printable, but for the line breaks.
        eprintln!("racewit: With the stored schedule forced in a JVM of its own, the test {}", outcome.message);
        Ok(exit::FOUND)
    }

    /// Whether or not the stored schedule still fitted, the run that it led to is what counts.
    fn guard(&self, confirmer: &TestConfirmer, stored: &StoredWitness, name: &str) -> Result<u8> {
        let mut recording = self.focused()?;
        let concern = Concern::new(stored, recording.visits(&self.test)?);
        // Where a JVM is dear, the build's own search goes after a bug that has changed its shape.
        let may_explore = !stored.is_predicted() && !recording.is_of_service();
        let holds = if may_explore { recording.holds(|class| confirmer.judge.owns(class), 0) } else { Vec::new() };
        let is_open = |hold: &Hold| hold.pattern <= Pattern::NoWait && hold.aim.test.as_ref() == Some(&self.test);
        let is_unsettled = holds.iter().any(|hold| is_open(hold) && concern.has(hold));
        let updated = if stored.kind == Kind::Race { recording.expose_lost_updates() } else { Default::default() };
        let mut report =
            if stored.is_predicted() { self.analyse(confirmer.analyst, recording)? } else { Report::default() };
        report.findings.retain(|finding| concern.covers(finding.variable.as_deref(), &finding.events));
        report.undecided.retain(|candidate| concern.covers(candidate.variable.as_deref(), &candidate.events));
        for finding in
            report.findings.iter_mut().filter(|it| it.variable.as_ref().is_some_and(|it| updated.contains(it)))
        {
            (finding.hints, finding.benign) = (vec![LOST_UPDATE.to_owned()], None);
            // Only this test replays it: `racewit replay` would say that it is no race.
            (finding.rerun, finding.command) = (None, Vec::new());
        }
        confirmer.judge.judge(&mut report);
        if report.findings.is_empty() && !concern.is_reached() {
            console::note(&format!(
                "The stored witness \"{name}\" is stale: the test no longer reaches {} from two threads, so it guards \
                 nothing. Restore that, or store what the test finds now: {}",
                stored.methods.join(" and "),
                self.suite()?.keep_command(name, &self.test)
            ));
            return Ok(exit::LEFT_SCHEDULE);
        }
        if let Some(candidate) = report.undecided.first().filter(|_| report.findings.is_empty()) {
            anyhow::bail!("cannot tell whether the bug is gone: {}; raise the budget", candidate.reason);
        }
        if is_unsettled { Ok(exit::UNSETTLED) } else { self.conclude(report) }
    }

    fn focused(&self) -> Result<Recording> {
        let mut recording =
            Recording::open(&self.trace, crate::memory::allowance()?).context("cannot read this JVM's trace")?;
        ensure!(
            recording.focus_on(&self.test, self.stamp),
            "the test was not recorded to its end, so it is not checked"
        );
        ensure!(recording.summary.classes > 0, "`include` and `exclude` leave no class of the test to check");
        Ok(recording)
    }

    /// A thread that joins can be part of a deadlock in any test, so the focus alone is not enough.
    fn analyse(&self, analyst: &Analyst, recording: Recording) -> Result<Report> {
        let subject = Subject::Recorded(Box::new(recording));
        let mut report = analyst.analyse_opened(&self.trace, &subject, Duration::ZERO)?;
        // The tests that a factory makes are numbered after its name.
        let name = test_name(&self.test);
        let is_within = |test: &str| test.strip_prefix(&name).is_some_and(|it| it.is_empty() || it.starts_with('['));
        let is_own = |events: &[Event]| events.iter().any(|event| event.test.as_deref().is_some_and(is_within));
        if let Some(error) = report.traces.iter().find_map(|trace| trace.incomplete.as_ref()) {
            anyhow::bail!("the test is not checked: {error}");
        }
        report.findings.retain(|finding| is_own(&finding.events));
        report.undecided.retain(|candidate| is_own(&candidate.events));
        Ok(report)
    }

    fn conclude(&self, mut report: Report) -> Result<u8> {
        let name = test_name(&self.test);
        if report.findings.is_empty() {
            if !report.undecided.is_empty() {
                console::note(&format!("{name} passes with {} candidates undecided", report.undecided.len()));
            }
            return Ok(exit::CLEAN);
        }
        // Other tests have other findings, and what the JVM skipped is for its own report.
        report.unused_suppressions.clear();
        let folder = Folder::open(&results_of_test(&self.trace, &self.test), &[Format::Html])?;
        folder.publish(&mut report, std::slice::from_ref(&self.trace), &[Format::Html])?;
        console::print(&report, Format::Text, folder.path(), Stream::Output)?;
        Ok(exit::FOUND)
    }

    fn suite(&self) -> Result<Suite> {
        Suite::of_trace(&self.trace).context("this JVM has not noted how to run its tests again")
    }

    fn out(&self) -> &Path {
        self.trace.parent().unwrap_or(&self.trace)
    }
}
