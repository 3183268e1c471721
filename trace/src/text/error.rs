//! Why a text trace is refused.

use super::{MAX_EVENTS, MAX_LINE};
use crate::{MAX_LOCKS_HELD, MAX_THREADS};

/// Why a text trace could not be read.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The file could not be read.
    #[error(transparent)]
    Io(#[from] std::io::Error),
    /// There is nothing to analyse.
    #[error("the trace has no events")]
    Empty,
    /// A line is malformed, or no program could have run it.
    #[error("line {line}: {problem}")]
    Line {
        /// Its number, from 1.
        line: u64,
        /// What is wrong with it.
        problem: Problem,
    },
}

/// What is wrong with a line.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
#[expect(missing_docs, reason = "each variant's message describes it")]
pub enum Problem {
    #[error("not UTF-8 text; save the trace as UTF-8")]
    NotUtf8,
    #[error("longer than {MAX_LINE} bytes")]
    TooLong,
    #[error("a carriage return with no line feed; save the trace with LF or CRLF line endings")]
    BareReturn,
    #[error("a trace has at most {MAX_EVENTS} events and {MAX_THREADS} threads")]
    TooMany,
    #[error("the thread holds more than {MAX_LOCKS_HELD} locks at once")]
    TooDeep,
    #[error("expected `thread|op(operand)|location`, with an optional `|value`, but found {0:?}")]
    Malformed(String),
    #[error(
        "unknown operation {0:?}; known are r, w, vr, vw, acq, rel, fork, join, wait, wake, notify, notifyall, \
         begin, end, req and branch"
    )]
    UnknownOp(String),
    #[error("unexpected value {0:?}: reads and writes take a value, and a wait takes `timed`")]
    UnexpectedValue(String),
    #[error("reads {read} from {variable}, which holds {holds}")]
    StaleRead { variable: String, read: String, holds: String },
    #[error("takes the lock {lock}, which {owner} holds")]
    LockTaken { lock: String, owner: String },
    #[error("the thread does not hold the lock {0}")]
    LockNotHeld(String),
    #[error("the thread waits on {0}, so its next event must be wake({0})")]
    StillWaiting(String),
    #[error("wakes on {0} without having waited on it")]
    NotWaiting(String),
    #[error("wakes on {0} with no signal to wake it; give the wait the value `timed` if it timed out")]
    NoSignal(String),
    #[error("joins {0}, which has not run all of its events")]
    JoinsRunningThread(String),
}

impl Problem {
    pub(super) fn at(self, line: u64) -> Error {
        Error::Line { line, problem: self }
    }
}
