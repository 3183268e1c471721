//! One finding, and what is known about it.

use anyhow::{Result, ensure};
use racewit_trace::Kind;
use racewit_trace::exploration::Inputs;
use racewit_trace::junit::Plugin;
use serde::{Deserialize, Serialize};

use super::{Event, Frame, Picture, Switch};

/// Something that another schedule of a recorded run does. It stands for every instance with the same kind,
/// variable and source locations.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Finding {
    /// A name that survives moved lines and renamed threads.
    #[serde(default)]
    pub id: String,
    /// What goes wrong.
    pub kind: Kind,
    /// The variable, unless threads block.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub variable: Option<String>,
    /// If the variable is an array's element or a JDK object: the field that holds that array or object.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub holder: Option<String>,
    /// The witness file, relative to the report's folder.
    #[serde(default)]
    pub witness: String,
    /// What the threads are about to do at the end of the witness. Never empty.
    pub events: Vec<Event>,
    /// What replay made of it, if it was asked to.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub status: Option<Status>,
    /// The grounds for `status`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub confirmation: Option<Confirmation>,
    /// For a varying read or final state: the write that it saw, and the one that it can see.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub variation: Option<Variation>,
    /// Why it probably does no harm.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub benign: Option<String>,
    /// The cures that the trace suggests.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub hints: Vec<String>,
    /// Why it does not count.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub acceptance: Option<Acceptance>,
    /// The command that was recorded, which replay needs again. A text trace has none.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub command: Vec<String>,
    /// After `explore`: the first run that showed it, counting from 1.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub run: Option<u64>,
    /// After `explore`: the inputs that the search chose for that run.
    #[serde(default, skip_serializing_if = "Inputs::is_empty")]
    pub inputs: Inputs,
    /// For a finding in a test, which needs no command.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub rerun: Option<TestRerun>,
    /// The last turns that threads take in the witness.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub switches: Vec<Switch>,
    /// The witness beside the recorded order.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub picture: Option<Picture>,
}

/// How a finding's test is run again.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct TestRerun {
    /// The test's name.
    pub test: String,
    /// The names of the earlier tests without which the witness does not replay.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub needs: Vec<String>,
    /// The plugin whose command replays it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub plugin: Option<Plugin>,
}

/// The two writes that a read, or the end of the run, can see. `None` is the variable's initial value.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Variation {
    /// In the recorded order.
    pub recorded: Option<Event>,
    /// In the witness.
    pub witness: Option<Event>,
}

/// How much harm a replay showed, the most first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Status {
    /// The program throws, exits non-zero or hangs where the recorded run did not.
    Fails,
    /// The finding was reached, and the program passed, or failed only as it does without it.
    Reproduced,
    /// Replay left the schedule.
    Predicted,
}

/// The replay that gave a finding its [`Status`].
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Confirmation {
    /// For a race that fails, the `--order` that does it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub order: Option<String>,
    /// What happened, in a line.
    pub summary: String,
    /// The failure as the program showed it.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub output: String,
}

impl Confirmation {
    /// The summary of a replay that reached its finding, and in which nothing went wrong.
    pub const PASSES: &str = "Replayed, and the program still passes.";
}

/// Why a finding does not count.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Acceptance {
    /// What accepts it.
    pub by: Acceptor,
    /// The reason that was given.
    pub reason: String,
}

/// What can accept a finding.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Acceptor {
    /// An annotation in the program.
    Annotation,
    /// An entry of a suppression file.
    Suppression,
    /// The baseline.
    Baseline,
    /// The project, for a race in what it only depends on.
    Dependency,
}

/// A candidate that was neither proved nor refuted.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Undecided {
    /// What it would be.
    pub kind: Kind,
    /// The variable, unless threads would block.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub variable: Option<String>,
    /// One instance of it.
    pub events: Vec<Event>,
    /// Why there is no answer.
    #[serde(default)]
    pub reason: String,
}

impl Finding {
    /// A finding with nothing but its essentials.
    pub fn new(kind: Kind, variable: Option<String>, events: Vec<Event>) -> Self {
        let mut finding = Self {
            id: String::new(),
            kind,
            variable,
            holder: None,
            witness: String::new(),
            events,
            status: None,
            confirmation: None,
            variation: None,
            benign: None,
            hints: Vec::new(),
            acceptance: None,
            command: Vec::new(),
            run: None,
            inputs: Inputs::new(),
            rerun: None,
            switches: Vec::new(),
            picture: None,
        };
        finding.id = finding.fingerprint();
        finding.witness = finding.witness_name();
        finding
    }

    /// The variable as the programmer knows it: by the field that holds it, if there is one.
    pub fn subject(&self) -> Option<&str> {
        self.holder.as_deref().or(self.variable.as_deref())
    }

    /// Gives the events whose callers were not recorded those of a replay that stands at this finding. `stacks` is in
    /// the order of `events`, each with its innermost frame first, or empty if the replay has none for that event.
    ///
    /// The id and the key stay. [`Report::add_sources`](crate::Report::add_sources) finds the lines of the new frames.
    pub fn take_stacks(&mut self, stacks: &[Vec<Frame>]) {
        self.events.iter_mut().zip(stacks).for_each(|(event, stack)| event.take_callers(stack));
    }

    /// Whether a run really failed or hung so, and it is no prediction.
    pub fn has_happened(&self) -> bool {
        self.kind == Kind::Failure || self.events.iter().any(|event| event.trouble.is_some())
    }

    /// Checks what renderers rely on, for a finding that was read from a file.
    pub(super) fn validate(&self) -> Result<()> {
        ensure!(!self.events.is_empty(), "a {} has no events", self.kind);
        let mut awaited = self.events.iter().filter_map(|event| event.waits_for);
        ensure!(awaited.all(|index| index < self.events.len()), "a {} waits for an event that it lacks", self.kind);
        ensure!(self.picture.as_ref().is_none_or(Picture::is_sound), "a {} has a broken picture", self.kind);
        Ok(())
    }
}
