//! `racewit analyze`.

use crate::junit::Suite;
use crate::options::Threshold;
use racewit_protocol::command;
use racewit_protocol::options;
use std::path::PathBuf;

use anyhow::Result;
use clap::Args;
use racewit_report::{Format, Report};

use crate::analysis::Analyst;
use crate::confirm::{Archive, LimitFlags, TestConfirmer};
use crate::console::{self, Stream};
use crate::folder::Folder;
use crate::options::{Checks, Judging, Output};
use crate::{inputs, interrupt};

#[derive(Args)]
pub struct Analyze {
    /// Recorded traces, text traces, or folders of them
    #[arg(value_name = "INPUT", required = true)]
    inputs: Vec<PathBuf>,
    /// Add the findings to those of JVMs that share the output folder and ran at the same time, or with the same `run`
    #[arg(long = command::MERGE)]
    merge: bool,
    /// Replay each finding of a test with that test alone, and search the schedules of tests for failures
    #[arg(long = options::CONFIRM.name)]
    confirm: bool,
    #[command(flatten)]
    limits: LimitFlags,
    #[command(flatten)]
    threshold: Threshold,
    #[command(flatten)]
    output: Output,
    #[command(flatten)]
    checks: Checks,
    #[command(flatten)]
    judging: Judging,
}

impl Analyze {
    pub fn execute(self) -> Result<u8> {
        let (traces, judge) = (inputs::expand(&self.inputs)?, self.judging.load()?);
        let judge = judge.of_traces(&traces, false);
        let folder = Folder::open(&self.output.out, &self.output.formats)?;
        let workspace = folder.workspace()?;
        interrupt::keep_results();
        let analyst = &Analyst { checks: &self.checks, workspace: &workspace };
        let mut report = analyst.analyse(&traces, None)?;
        judge.judge(&mut report);
        let formats = &self.output.formats;
        let publish = |report: &mut Report| match self.checks.only().next() {
            _ if self.merge => folder.contribute(report, &traces, &judge, formats),
            Some(_) => folder.amend(report, &traces, &judge, formats),
            None => folder.publish(report, &traces, formats),
        };
        if self.confirm {
            let suites = traces.iter().filter_map(|trace| Suite::of_trace(trace));
            let limits = self.limits.start(suites.map(|suite| suite.duration()).sum());
            let confirmer = TestConfirmer { analyst, judge: &judge, limits };
            let archive = Archive::new(&folder, &self.limits, &self.checks);
            report = confirmer.settle(report, &traces, &archive, |report| publish(&mut report.clone()))?;
            limits.tell_of_unconfirmed(&report);
            if report.findings.iter().any(|finding| finding.status.is_none() && finding.rerun.is_none()) {
                console::note("Findings outside tests are not confirmed; `racewit run` can do that.");
            }
        }
        publish(&mut report)?;
        console::print(&report, Format::Text, folder.path(), Stream::Output)?;
        Ok(self.threshold.status(&report))
    }
}
