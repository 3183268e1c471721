//! The kinds of finding.

use std::fmt;

use serde::{Deserialize, Serialize};

/// What goes wrong at the end of a witness.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Kind {
    /// Two threads are about to access one plain variable, at least one to write.
    Race,
    /// Threads wait for each other in a cycle.
    Deadlock,
    /// Every live thread is blocked, and one waits for a signal.
    LostWakeup,
    /// A read would see another value than it did.
    Nondeterminism,
    /// A variable ends with another value than it did.
    FinalState,
    /// The program or a test fails.
    Failure,
}

impl Kind {
    /// Every kind.
    pub const ALL: [Self; 6] =
        [Self::Race, Self::Deadlock, Self::LostWakeup, Self::Nondeterminism, Self::FinalState, Self::Failure];

    /// Whether to name this kind, as a check or in a suppression, is to name the other too.
    pub fn includes(self, other: Self) -> bool {
        self == other || (self, other) == (Self::Deadlock, Self::LostWakeup)
    }

    /// Whether its threads are blocked for good once it is reached.
    pub fn blocks(self) -> bool {
        matches!(self, Self::Deadlock | Self::LostWakeup)
    }
}

impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Race => "race",
            Self::Deadlock => "deadlock",
            Self::LostWakeup => "lost-wakeup",
            Self::Nondeterminism => "nondeterminism",
            Self::FinalState => "final-state",
            Self::Failure => "failure",
        })
    }
}
