//! Exit statuses.

use std::os::unix::process::ExitStatusExt;
use std::process::ExitStatus;

use racewit_report::Report;

pub use racewit_protocol::exit::*;

pub const HELP: &str = "\
Exit status:
  0   nothing found
  66  findings (replay: the finding was reached)
  67  replay left the schedule
  2   bad usage or input, or nothing found in a run that was not observed in full
  A program's own non-zero status wins over 0 and 66.";

/// The status that a report stands for.
pub fn of_report(report: &Report) -> u8 {
    if report.findings.is_empty() { of_coverage(report) } else { FOUND }
}

/// The status that a report stands for if none of its findings counts.
pub fn of_coverage(report: &Report) -> u8 {
    if report.is_complete() {
        CLEAN
    } else if crate::interrupt::stopped_work() {
        INTERRUPTED
    } else {
        BAD_INPUT
    }
}

/// A program's status as a shell would give it.
pub fn of_program(status: ExitStatus) -> u8 {
    status.code().or(status.signal().map(|signal| 128 + signal)).map_or(u8::MAX, |code| code as u8)
}

/// The program's status if it failed, and otherwise racewit's.
pub fn unless_failed(program: u8, own: u8) -> u8 {
    if program == CLEAN { own } else { program }
}
