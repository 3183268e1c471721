//! `--confirm`: replaying every witness, to see which findings do harm.

mod verdict;

use std::fs;
use std::path::{self, PathBuf};
use std::time::Duration;

use anyhow::Result;
use racewit_report::{Finding, Report, Status};
use racewit_trace::Kind;
use racewit_trace::launch::{AgentOptions, Order};

use crate::analysis::Analyst;
use crate::folder::traces_of_run;
use crate::options::{Judge, Scope};
use crate::program::Program;
use crate::{console, interrupt, outcome, progress, recording};
pub use verdict::Usual;
use verdict::{Attempt, Verdict};

const RUN: &str = "confirm";

/// All that it takes to run a program again.
pub struct Confirmer<'a> {
    pub program: &'a Program,
    pub scope: &'a Scope,
    pub analyst: &'a Analyst<'a>,
    pub judge: &'a Judge,
    /// How the recorded run ended.
    pub usual: Usual,
    /// A replay that takes longer hangs.
    pub limit: Duration,
}

impl Confirmer<'_> {
    /// Gives every finding a status. Each replay is recorded and analysed too, and what it adds is confirmed in turn.
    pub fn confirm(&self, mut report: Report) -> Result<Report> {
        while !interrupt::stopped_work()
            && let Some(next) = report.findings.iter().position(|finding| finding.status.is_none())
        {
            let done = report.findings.iter().filter(|finding| finding.status.is_some()).count();
            let place = format!("{} of {}", done + 1, report.findings.len());
            let further = self.confirm_one(&mut report.findings[next], &place)?;
            let unused = report.unused_suppressions.clone();
            report = Report::merge([report].into_iter().chain(further));
            report.unused_suppressions = unused;
            self.judge.judge(&mut report);
        }
        Ok(report)
    }

    /// Returns the reports on the confirming runs.
    fn confirm_one(&self, finding: &mut Finding, place: &str) -> Result<Vec<Report>> {
        let orders =
            if finding.kind == Kind::Race { &[Order::Swapped, Order::Recorded][..] } else { &[Order::Swapped] };
        let (mut verdicts, mut further) = (Vec::new(), Vec::new());
        for &order in orders {
            let folder = self.analyst.workspace.fresh_path("");
            fs::create_dir(&folder)?;
            let status = || format!("Confirming {place}: {}", finding.title());
            let attempt = progress::show(status, || self.replay(finding, order, &folder))?;
            if interrupt::stopped_work() {
                break;
            }
            if attempt.went_past(finding.kind) {
                further.extend(self.analyse(&folder));
            }
            verdicts.push(attempt.verdict(finding.kind, order, &self.usual));
            fs::remove_dir_all(&folder)?;
        }
        let is_settled = |it: &Verdict| it.status == Status::Fails || !interrupt::stopped_work();
        if let Some(worst) = verdicts.into_iter().min_by_key(|verdict| verdict.status).filter(is_settled) {
            (finding.status, finding.confirmation) = (Some(worst.status), Some(worst.confirmation));
        }
        Ok(further)
    }

    fn replay(&self, finding: &Finding, order: Order, folder: &path::Path) -> Result<Attempt> {
        let (outcome_file, output) = (path::absolute(folder.join("outcome.json"))?, folder.join("output.txt"));
        let options = AgentOptions {
            replay: Some(path::absolute(PathBuf::from(&finding.witness))?),
            order,
            outcome: Some(outcome_file.clone()),
            ..recording::options_for(self.scope, folder, RUN)?
        };
        let status = self.program.run_unattended(&options, &output, self.limit)?;
        Ok(Attempt {
            status,
            limit: self.limit,
            outcome: outcome::read(&outcome_file),
            output: verdict::tail(&output)?,
        })
    }

    /// Only the findings and candidates are kept: that a replay was ended early says nothing of the recorded run.
    fn analyse(&self, folder: &path::Path) -> Option<Report> {
        let results = traces_of_run(folder, RUN).and_then(|traces| self.analyst.analyse(&traces));
        let report =
            results.inspect_err(|error| console::note(&format!("a replay was not analysed: {error:#}"))).ok()?.report;
        let findings = report.findings.into_iter().map(|finding| Finding { command: self.program.words(), ..finding });
        Some(Report { findings: findings.collect(), traces: Vec::new(), ..report })
    }
}
