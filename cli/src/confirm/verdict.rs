//! What one replay says about a finding.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::path::Path;
use std::time::Duration;

use racewit_report::{Confirmation, Status};
use racewit_trace::Kind;
use racewit_trace::launch::{Order, ReplayOutcome};

use crate::exit;

/// How much of a failing program's output is searched, and how much is shown.
const TAIL_BYTES: u64 = 64 << 10;
const LINES: usize = 12;
/// How the JVM begins a stack trace, and how the agent's runner of tests does.
const FAILURES: [&str; 2] = ["Exception in thread", "Exception in test"];

/// The ways of ending that are no finding's doing: the recorded run's and, for a finding that a replay led to, that
/// replay's too, since its witness runs through whatever went wrong there.
#[derive(Clone)]
pub struct Usual {
    /// `None` is a hang.
    statuses: Vec<Option<u8>>,
    /// The classes of the exceptions that ended a thread.
    exceptions: Vec<String>,
}

impl Usual {
    /// How a run ended. Its exceptions are each `class: message`.
    pub fn new(status: u8, uncaught: &[String]) -> Self {
        Self {
            statuses: vec![Some(exit::CLEAN), Some(status)],
            exceptions: uncaught.iter().map(|it| class(it)).collect(),
        }
    }

    /// These ways, and that of a replay.
    pub fn and(mut self, attempt: &Attempt) -> Self {
        self.statuses.push(attempt.status);
        self.exceptions.extend(attempt.outcome.iter().flat_map(|outcome| &outcome.uncaught).map(|it| class(it)));
        self
    }
}

/// One replay.
pub struct Attempt {
    /// `None` if it outlasted `limit`.
    pub status: Option<u8>,
    pub limit: Duration,
    pub outcome: Option<ReplayOutcome>,
    pub output: String,
}

/// A status with its grounds.
pub struct Verdict {
    pub status: Status,
    pub confirmation: Confirmation,
}

impl Attempt {
    /// Whether the program ran on from the finding, down a path that may be new.
    pub fn went_past(&self, kind: Kind) -> bool {
        !blocks(kind) && self.outcome.as_ref().is_some_and(|outcome| outcome.reached)
    }

    pub fn verdict(&self, kind: Kind, order: Order, usual: &Usual) -> Verdict {
        let verdict =
            |status, summary| Verdict { status, confirmation: Confirmation { summary, ..Default::default() } };
        let outcome = match &self.outcome {
            Some(outcome) if outcome.reached => outcome,
            Some(outcome) => return verdict(Status::Predicted, format!("Not reproduced: {}", outcome.message)),
            None => return verdict(Status::Predicted, format!("Not reproduced: {}", self.silence())),
        };
        if blocks(kind) {
            return verdict(Status::Fails, "Replayed, and the program hangs.".into());
        }
        let Some(failure) = self.failure(outcome, usual) else {
            let passed = self.status == Some(exit::CLEAN) && outcome.uncaught.is_empty();
            let ending = if passed { "still passes" } else { "fails only as the run that it was found in did" };
            return verdict(Status::Reproduced, format!("Replayed, and the program {ending}."));
        };
        let order = (kind == Kind::Race).then_some(if order == Order::Swapped { "swapped" } else { "recorded" });
        let how = order.map_or(String::new(), |order| format!(" with the accesses in {order} order"));
        let confirmation = Confirmation {
            order: order.map(str::to_owned),
            summary: format!("Replayed{how}, and the program {failure}."),
            output: excerpt(&self.output),
        };
        Verdict { status: Status::Fails, confirmation }
    }

    fn failure(&self, outcome: &ReplayOutcome, usual: &Usual) -> Option<String> {
        match (outcome.uncaught.iter().find(|exception| !usual.exceptions.contains(&class(exception))), self.status) {
            (Some(exception), _) => Some(format!("throws {exception}")),
            (None, status) if usual.statuses.contains(&status) => None,
            (None, None) => Some(format!("hangs: it had not ended after {} s", self.limit.as_secs())),
            (None, Some(status)) => Some(format!("exits with status {status}")),
        }
    }

    fn silence(&self) -> String {
        match self.status {
            Some(status) => format!("the program exited with status {status}, and no JVM said how the replay went"),
            None => format!("the replay had not reached it after {} s", self.limit.as_secs()),
        }
    }
}

/// The end of a program's output.
pub fn tail(path: &Path) -> io::Result<String> {
    let (mut file, mut bytes) = (File::open(path)?, Vec::new());
    file.seek(SeekFrom::Start(file.metadata()?.len().saturating_sub(TAIL_BYTES)))?;
    file.take(TAIL_BYTES).read_to_end(&mut bytes)?;
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}

fn class(exception: &str) -> String {
    exception.split(':').next().unwrap_or_default().to_owned()
}

fn blocks(kind: Kind) -> bool {
    matches!(kind, Kind::Deadlock | Kind::LostWakeup)
}

/// The program's first stack trace, or else its last lines.
pub fn excerpt(output: &str) -> String {
    let is_programs = |line: &&str| !line.starts_with("racewit:") && !line.starts_with("Picked up JAVA_TOOL_OPTIONS");
    let lines: Vec<_> = output.lines().filter(is_programs).collect();
    let thrown = lines.iter().position(|line| FAILURES.iter().any(|start| line.starts_with(start)));
    let shown = lines.iter().skip(thrown.unwrap_or(lines.len().saturating_sub(LINES))).take(LINES);
    shown.map(|line| line.chars().take(240).collect::<String>()).collect::<Vec<_>>().join("\n")
}
