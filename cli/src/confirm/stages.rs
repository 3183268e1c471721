//! In which order the ways to confirm and to search are used on tests.

use std::path::PathBuf;

use anyhow::Result;
use racewit_report::Report;

use super::TestConfirmer;

/// A JVM that checks so many classes has a framework to start, which takes longer than its tests do.
const CLASSES_OF_A_FRAMEWORK: u64 = 3000;

impl TestConfirmer<'_> {
    /// Confirms the findings of tests and searches their schedules. `publish` gets what is known before each stage.
    ///
    /// Plans are exact, but take several JVMs for each finding. Rounds try many goals in one, so they go first where a
    /// JVM is dear.
    pub fn settle(
        &self,
        mut report: Report,
        traces: &[PathBuf],
        publish: impl Fn(&Report) -> Result<()>,
    ) -> Result<Report> {
        let is_dear = report.traces.iter().any(|trace| trace.classes >= Some(CLASSES_OF_A_FRAMEWORK));
        publish_so_far(&report, &publish)?;
        if is_dear {
            report = self.steer_in_rounds(report, traces)?;
            publish_so_far(&report, &publish)?;
            return self.confirm(report);
        }
        report = self.confirm(report)?;
        publish_so_far(&report, &publish)?;
        report = TestConfirmer { limits: self.limits.share(2), ..*self }.search(report, traces)?;
        self.steer_in_rounds(report, traces)
    }
}

/// Lets people read findings while the work goes on.
pub fn publish_so_far(report: &Report, publish: impl Fn(&Report) -> Result<()>) -> Result<()> {
    if report.findings.is_empty() { Ok(()) } else { publish(report) }
}
