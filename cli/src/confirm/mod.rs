//! `--confirm`: replaying every witness, to see which findings do harm.

mod alone;
mod earlier;
mod verdict;

use std::collections::HashMap;
use std::fs;
use std::path::{self, Path};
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
pub use alone::{TestConfirmer, Trial};
use verdict::Attempt;
pub use verdict::{Usual, Verdict, excerpt, tail};

const RUN: &str = "confirm";

/// All that it takes to run a program again.
pub struct Confirmer<'a> {
    pub program: &'a Program,
    pub scope: &'a Scope,
    pub analyst: &'a Analyst<'a>,
    pub judge: &'a Judge,
    /// A replay that takes longer hangs.
    pub limit: Duration,
}

impl Confirmer<'_> {
    /// Gives every finding a status. Each replay is recorded and analysed too, and what it adds is confirmed in turn.
    pub fn confirm(&self, mut report: Report, recorded: &Usual) -> Result<Report> {
        let mut usual: HashMap<_, _> =
            report.findings.iter().chain(&report.accepted).map(|it| (it.key(), recorded.clone())).collect();
        while !interrupt::stopped_work()
            && let Some(next) = report.findings.iter().position(|finding| finding.status.is_none())
        {
            let done = report.findings.iter().filter(|finding| finding.status.is_some()).count();
            let place = format!("{} of {}", done + 1, report.findings.len());
            let finding = &mut report.findings[next];
            let further = self.confirm_one(finding, usual.get(&finding.key()).unwrap_or(recorded), &place)?;
            for (mut found, ending) in further {
                found.findings.retain(|it| !usual.contains_key(&it.key()));
                usual.extend(found.findings.iter().map(|finding| (finding.key(), ending.clone())));
                report = Report::merge([report, found]);
            }
            self.judge.judge(&mut report);
        }
        Ok(report)
    }

    /// Returns the report on each confirming run, and how that run ended.
    fn confirm_one(&self, finding: &mut Finding, usual: &Usual, place: &str) -> Result<Vec<(Report, Usual)>> {
        let orders =
            if finding.kind == Kind::Race { &[Order::Swapped, Order::Recorded][..] } else { &[Order::Swapped] };
        let (mut verdicts, mut further) = (Vec::new(), Vec::new());
        for &order in orders {
            let folder = self.analyst.workspace.fresh_path("");
            fs::create_dir(&folder)?;
            let status = || format!("Confirming {place}: {}", finding.title());
            let attempt = progress::show(status, || self.replay(finding.witness.as_ref(), order, &folder))?;
            if interrupt::stopped_work() {
                break;
            }
            if attempt.went_past(finding.kind) {
                further.extend(self.analyse(&folder).map(|report| (report, usual.clone().and(&attempt))));
            }
            verdicts.push(attempt.verdict(finding.kind, order, usual));
            fs::remove_dir_all(&folder)?;
        }
        let is_settled = |it: &Verdict| it.status == Status::Fails || !interrupt::stopped_work();
        if let Some(worst) = verdicts.into_iter().min_by_key(|verdict| verdict.status).filter(is_settled) {
            finding.benign.take_if(|_| worst.status == Status::Fails);
            (finding.status, finding.confirmation) = (Some(worst.status), Some(worst.confirmation));
        }
        Ok(further)
    }

    fn replay(&self, witness: &Path, order: Order, folder: &Path) -> Result<Attempt> {
        let (outcome_file, output) = (path::absolute(folder.join("outcome.json"))?, folder.join("output.txt"));
        let options = AgentOptions {
            replay: Some(path::absolute(witness)?),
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
    fn analyse(&self, folder: &Path) -> Option<Report> {
        let results = traces_of_run(folder, RUN).and_then(|traces| self.analyst.analyse_rerun(&traces));
        let report =
            results.inspect_err(|error| console::note(&format!("a replay was not analysed: {error:#}"))).ok()?.report;
        let findings = report.findings.into_iter().map(|finding| Finding { command: self.program.words(), ..finding });
        Some(Report { findings: findings.collect(), traces: Vec::new(), ..report })
    }
}
