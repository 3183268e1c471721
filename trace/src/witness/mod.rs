//! The witness file: a schedule that leads to one finding.

mod aim;
mod plan;
mod stored;

use std::fs::File;
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

pub use aim::{Aim, Gate, Pause};
pub(crate) use plan::lineage;
pub use plan::{Action, Checkpoint, Input, LogicalThread, Origin, Phase, Plan, PlannedPlace};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
pub use stored::StoredWitness;

use crate::exploration::Inputs;
use crate::{Kind, Schedule, Trace};

/// The version that this release writes, and the newest that it reads.
pub const FORMAT: u32 = 2;
/// Larger files are refused unread.
const MAX_BYTES: u64 = 1 << 31;
const WRITTEN_AT_ONCE: usize = 1 << 18;

/// A witness stands alone: replay needs no trace beside it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Witness {
    /// See [`FORMAT`].
    pub format: u32,
    /// The kind of finding.
    pub kind: Kind,
    /// The finding's variable, if it has one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub variable: Option<String>,
    /// The locations of the finding's events.
    #[serde(default)]
    pub locations: Vec<String>,
    /// For a text trace: the prefix, as runs of so many events of one thread.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub schedule: Option<Vec<(String, u32)>>,
    /// For a recorded run: what the agent forces.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub plan: Option<Plan>,
    /// For a finding that has been shown to do harm: the whole run that failed.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub failing: Option<Failing>,
    /// For a run that `explore` made: what the program is to see in place of what it is given or would draw.
    #[serde(default, skip_serializing_if = "Inputs::is_empty")]
    pub inputs: Inputs,
    /// For a finding in a test: what to run, if no command is given.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub rerun: Option<Rerun>,
}

/// The tests that a witness needs, and the JVM that ran them.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Rerun {
    /// That JVM's [`Journal`](crate::junit::Journal).
    pub journal: PathBuf,
    /// Their ids, in the order in which they are to run. The finding is in the last.
    pub tests: Vec<String>,
}

/// Why a witness cannot be used.
#[derive(Debug, thiserror::Error)]
pub enum WitnessError {
    /// The file cannot be read.
    #[error("it cannot be read: {0}")]
    Io(#[from] io::Error),
    /// The file is past the limit.
    #[error("it is larger than {} MB", MAX_BYTES >> 20)]
    TooLarge,
    /// The file is empty, cut short, or something else.
    #[error("it is not a whole witness: {0}")]
    Syntax(#[from] serde_json::Error),
    /// A later release wrote it.
    #[error("it has format {0}, and this racewit reads up to format {1}; upgrade racewit")]
    TooNew(u32, u32),
    /// Its parts do not fit together.
    #[error("it is damaged: {0}")]
    Damaged(&'static str),
}

/// A plan that leads through a finding, and on to the failure that it causes.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Failing {
    /// For a race: whether its accesses are swapped in it.
    pub swapped: bool,
    /// Its goal, if it has one, is the step after which a thread fails.
    pub plan: Plan,
}

impl Witness {
    /// A witness with neither a schedule nor a plan yet.
    pub fn new(kind: Kind, variable: Option<String>, locations: Vec<String>) -> Self {
        Self {
            format: FORMAT,
            kind,
            variable,
            locations,
            schedule: None,
            plan: None,
            failing: None,
            inputs: Inputs::new(),
            rerun: None,
        }
    }

    /// Writes the witness file, with the schedule of a text trace. That can have millions of runs, so they are written
    /// straight from their ids.
    pub fn write_with_schedule(&self, trace: &Trace, schedule: &Schedule, mut out: impl Write) -> io::Result<()> {
        let mut json = serde_json::to_vec(self)?;
        json.pop();
        json.extend(b",\"schedule\":[");
        let mut names = vec![Vec::new(); trace.threads.len()];
        for (position, &(thread, count)) in schedule.iter().enumerate() {
            if names[thread.index()].is_empty() {
                names[thread.index()] = serde_json::to_vec(trace.thread_name(thread))?;
            }
            if position > 0 {
                json.push(b',');
            }
            json.push(b'[');
            json.extend(&names[thread.index()]);
            json.push(b',');
            serde_json::to_writer(&mut json, &count)?;
            json.push(b']');
            if json.len() >= WRITTEN_AT_ONCE {
                out.write_all(&json)?;
                json.clear();
            }
        }
        json.extend(b"]}\n");
        out.write_all(&json)
    }

    /// Whether it is reached once no thread can go on, and has no threads that meet.
    pub fn is_of_hang(&self) -> bool {
        matches!(self.kind, Kind::Deadlock | Kind::LostWakeup)
            && self.plan.as_ref().is_some_and(|it| it.goal.is_empty())
    }

    /// Whether it has only goals to steer to, and no prefix.
    pub fn is_steered(&self) -> bool {
        self.plan.as_ref().is_some_and(|plan| !plan.aims.is_empty())
    }

    /// The same finding's witness with these goals in place of its prefix.
    pub fn steered_to(&self, aims: Vec<Aim>) -> Self {
        let java = self.plan.as_ref().map(|plan| plan.java.clone()).unwrap_or_default();
        let Self { inputs, rerun, .. } = self;
        let bare = Self::new(self.kind, self.variable.clone(), self.locations.clone());
        Self { inputs: inputs.clone(), rerun: rerun.clone(), ..bare }.with_plan(Plan { java, aims, ..Plan::default() })
    }

    /// The goal that leads to its race or its deadlock with no prefix. A deadlock's first thread is held so long.
    pub fn aim(&self, millis: u32) -> Option<Aim> {
        let plan = self.plan.as_ref()?;
        let place = |rank: usize| plan.goal_place(*plan.goal.get(rank)?);
        let pause = match self.kind {
            Kind::Race => None,
            Kind::Deadlock => Some(plan.pause_at_goal(millis)?),
            _ => return None,
        };
        let test = self.rerun.as_ref().and_then(|rerun| rerun.tests.last().cloned());
        Some(Aim { test, run: 0, at: place(0)?, until: place(1)?, pause })
    }

    /// Adds the plan of a recorded run.
    pub fn with_plan(self, plan: Plan) -> Self {
        Self { plan: Some(plan), ..self }
    }

    /// Reads and checks a witness file.
    pub fn read(path: &Path) -> Result<Self, WitnessError> {
        let file = File::open(path)?;
        if file.metadata()?.len() > MAX_BYTES {
            return Err(WitnessError::TooLarge);
        }
        let mut bytes = Vec::new();
        file.take(MAX_BYTES).read_to_end(&mut bytes)?;
        Self::parse(&bytes)
    }

    /// Checks the contents of a witness file.
    pub fn parse(bytes: &[u8]) -> Result<Self, WitnessError> {
        let witness = of_known_format(bytes, FORMAT, |witness: &Self| witness.format)?;
        witness.failing.iter().try_for_each(|failing| failing.plan.validate()).map_err(WitnessError::Damaged)?;
        match &witness.plan {
            Some(plan) => plan.validate().map_err(WitnessError::Damaged)?,
            None if witness.schedule.is_none() => return Err(WitnessError::Damaged("it has no schedule")),
            None => {}
        }
        Ok(witness)
    }

    /// The contents of the witness file.
    pub fn to_json(&self) -> Vec<u8> {
        let mut json = serde_json::to_vec(self).expect("a witness has only string keys");
        json.push(b'\n');
        json
    }
}

/// Parses a file, unless a later release wrote it. Such a file may not parse at all.
fn of_known_format<T: DeserializeOwned>(
    bytes: &[u8],
    newest: u32,
    format_of: fn(&T) -> u32,
) -> Result<T, WitnessError> {
    #[derive(Deserialize)]
    struct Versioned {
        format: u32,
    }
    let bytes = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes);
    let parsed = serde_json::from_slice(bytes);
    let format = match &parsed {
        Ok(file) => format_of(file),
        Err(_) => serde_json::from_slice::<Versioned>(bytes)?.format,
    };
    if format > newest { Err(WitnessError::TooNew(format, newest)) } else { Ok(parsed?) }
}
