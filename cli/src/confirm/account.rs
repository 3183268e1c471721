//! What a report says of its search.

use racewit_report::{Exploration, Finding, Report, Status, Stop};
use racewit_trace::Kind;

/// Adds some JVMs, and the schedules that they ran.
pub fn count_runs(report: &mut Report, runs: u64, schedules: u64) {
    *report.runs.get_or_insert(1) += runs;
    exploration(report).schedules += schedules;
}

/// Says why some of the search was left undone.
pub fn add_gap(report: &mut Report, stopped: Stop, untried: usize, gap: String) {
    leave_untried(report, stopped, untried);
    let gaps = &mut exploration(report).gaps;
    gaps.extend((!gaps.contains(&gap)).then_some(gap));
}

/// Counts the schedules that were still waiting.
pub fn leave_untried(report: &mut Report, stopped: Stop, untried: usize) {
    report.runs.get_or_insert(1);
    let exploration = exploration(report);
    (exploration.complete, exploration.stopped) = (false, exploration.stopped.max(stopped));
    exploration.untried += untried as u64;
}

/// Whether a finding fails, and says why. A failure that the recorded run met by chance does not.
pub fn explains_failure(finding: &Finding) -> bool {
    finding.status == Some(Status::Fails) && (finding.kind != Kind::Failure || !finding.hints.is_empty())
}

/// It is complete until it gets a gap.
pub fn exploration(report: &mut Report) -> &mut Exploration {
    report.exploration.get_or_insert_with(|| Exploration { complete: true, ..Exploration::default() })
}
