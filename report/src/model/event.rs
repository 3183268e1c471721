//! What one thread is doing in a finding.

use serde::{Deserialize, Serialize};

use super::Frame;

/// One thing that one thread does, with its surroundings.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Event {
    /// The thread's name.
    pub thread: String,
    /// What it does.
    pub op: Action,
    /// Where, such as `Cart.java:41`.
    pub location: String,
    /// The variable, lock or thread that it acts on.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub target: Option<String>,
    /// The value read or written in the recorded run.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub value: Option<String>,
    /// The innermost frame first.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub stack: Vec<Frame>,
    /// The locks that the thread holds, the first taken first.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub locks: Vec<HeldLock>,
    /// In a deadlock, the index of the event whose thread this one waits for.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub waits_for: Option<usize>,
    /// In a failure or a hang that really happened, what the thread does, such as `throws java.lang.Error`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub trouble: Option<String>,
    /// Where the thread was started.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub started: Option<Start>,
    /// Where the running task was submitted.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub submitted: Vec<Frame>,
    /// The test that was running.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub test: Option<String>,
}

/// What an event does.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[expect(missing_docs, reason = "the names are those of the trace's operations")]
pub enum Action {
    Read,
    Write,
    Acquire,
    Release,
    FailToAcquire,
    Wait,
    Wake,
    Notify,
    NotifyAll,
    Fork,
    Join,
    Initialise,
    Signal,
    Await,
    #[default]
    Step,
}

/// A lock that a thread holds.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct HeldLock {
    /// The lock's name.
    pub name: String,
    /// Whether it is held for reading.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub shared: bool,
    /// Where it was taken.
    pub location: String,
    /// The stack that took it.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub stack: Vec<Frame>,
}

/// Where a thread was started.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Start {
    /// The thread that started it.
    pub by: String,
    /// Where.
    pub location: String,
    /// The stack that started it.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub stack: Vec<Frame>,
}

impl Event {
    /// The frame in which the programmer wrote this event: the innermost one that is no synthetic accessor.
    pub fn site(&self) -> Option<&Frame> {
        self.stack.iter().find(|frame| !frame.is_accessor()).or(self.stack.first())
    }
}
