//! What every format needs to know of each kind of finding.

use racewit_trace::Kind;

use crate::wording::count;

/// How reports treat one kind of finding.
pub(crate) struct Profile {
    /// What it is called in a sentence.
    pub noun: &'static str,
    /// What it means, in a sentence.
    pub meaning: &'static str,
    /// Its title, from its variable and the number of its threads.
    pub title: fn(&str, u64) -> String,
    /// What the threads of its events are doing.
    pub doing: Doing,
    /// Whether all of its events make its id, or only the first.
    pub is_defined_by_all_events: bool,
    /// Among findings of one rank and status, the lowest comes first. A program that hangs is worse off than one that
    /// races.
    pub urgency: u8,
    /// For a value that varies: what it did in the recorded run, and what it can do.
    pub variation: Option<[&'static str; 2]>,
}

/// What a thread does in a finding.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Doing {
    /// It is about to read or write.
    Access,
    /// It has made a variable's last write.
    LastWrite,
    /// It is blocked for good.
    Waiting,
    Failing,
}

impl Profile {
    pub fn of(kind: Kind) -> Self {
        match kind {
            Kind::Race => Self {
                noun: "data race",
                meaning: "Two threads can access one variable at the same time, and at least one writes it.",
                title: |variable, _| format!("Data race on {variable}"),
                doing: Doing::Access,
                is_defined_by_all_events: true,
                urgency: 3,
                variation: None,
            },
            Kind::Deadlock => Self {
                noun: "deadlock",
                meaning: "Threads can wait for each other in a cycle.",
                title: |_, threads| format!("Deadlock of {}", count(threads, "thread")),
                doing: Doing::Waiting,
                is_defined_by_all_events: true,
                urgency: 1,
                variation: None,
            },
            Kind::LostWakeup => Self {
                noun: "lost wake-up",
                meaning: "A thread can wait for a signal that never comes.",
                title: |_, _| "Lost wake-up".into(),
                doing: Doing::Waiting,
                is_defined_by_all_events: false,
                urgency: 2,
                variation: None,
            },
            Kind::Nondeterminism => Self {
                noun: "varying read",
                meaning: "A read can see another value under another schedule.",
                title: |variable, _| format!("Varying read of {variable}"),
                doing: Doing::Access,
                is_defined_by_all_events: false,
                urgency: 4,
                variation: Some(["saw", "can see"]),
            },
            Kind::FinalState => Self {
                noun: "varying final value",
                meaning: "A variable can end with another value under another schedule.",
                title: |variable, _| format!("Varying final value of {variable}"),
                doing: Doing::LastWrite,
                is_defined_by_all_events: false,
                urgency: 5,
                variation: Some(["ended with", "can end with"]),
            },
            Kind::Failure => Self {
                noun: "failure",
                meaning: "The program fails under another schedule or input.",
                title: |_, _| "Failure".into(),
                doing: Doing::Failing,
                is_defined_by_all_events: false,
                urgency: 0,
                variation: None,
            },
        }
    }
}
