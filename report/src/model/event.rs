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
    /// Whether `stack` has only the event's own frame, since its callers were not recorded.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub callers_unknown: bool,
    /// The frame that ids and suppressions go by, if it is not in `stack`: for an event in a compiler's accessor,
    /// that accessor's caller at another visit. It is never shown.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub filed_under: Option<Frame>,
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
    pub fn source_frame(&self) -> Option<&Frame> {
        self.stack.iter().find(|frame| !frame.is_accessor()).or(self.stack.first())
    }

    /// Like [`Self::source_frame`], but the same whether or not the callers are known.
    pub fn identifying_frame(&self) -> Option<&Frame> {
        self.filed_under.as_ref().or(self.source_frame())
    }

    /// The event keeps its own frame, so that it stays at its location.
    pub(super) fn take_callers(&mut self, stack: &[Frame]) {
        let Some(own) = self.stack.first().filter(|_| self.callers_unknown && !stack.is_empty()) else { return };
        let mut innermost = stack.iter().take(1 + stack.iter().take_while(|frame| frame.is_jdk()).count());
        let is_own = |frame: &Frame| (&frame.class, &frame.method) == (&own.class, &own.method);
        // A method reference has no frame on the stack.
        let callers = &stack[innermost.position(is_own).map_or(0, |own| own + 1)..];
        let identifying = self.identifying_frame().cloned();
        self.stack.extend_from_slice(callers);
        self.filed_under = identifying.filter(|frame| self.source_frame() != Some(frame));
        self.callers_unknown = false;
    }
}
