//! `report.json`: everything that any format shows, so that saved results need no trace.

mod event;
mod exploration;
mod finding;
mod frame;
mod observed;
mod picture;

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::{Context, Result, bail};
use serde::{Deserialize, Serialize};

use crate::file::read_at_most;

pub use event::*;
pub use exploration::{Exploration, Stop};
pub use finding::*;
pub use frame::Frame;
pub(crate) use frame::StackLine;
pub use observed::{Figure, Observed};
pub use picture::*;

/// The version of `report.json` that this release writes, and the newest that it reads.
pub const FORMAT: u32 = 2;
/// Stands for a value that a report must not hold.
pub const HIDDEN: &str = "<hidden>";

/// The results of analysing any number of traces.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Report {
    /// Always [`FORMAT`].
    pub format: u32,
    /// The program that wrote the report.
    #[serde(default)]
    pub generator: String,
    /// What was proved and is not accepted, most urgent first.
    pub findings: Vec<Finding>,
    /// Candidates that were neither proved nor refuted.
    #[serde(default)]
    pub undecided: Vec<Undecided>,
    /// What was proved, and accepted by a suppression, an annotation or the baseline.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub accepted: Vec<Finding>,
    /// The entries of suppression files that matched nothing.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub unused_suppressions: Vec<UnusedSuppression>,
    /// What each trace holds, and what it lacks.
    #[serde(default)]
    pub traces: Vec<Observed>,
    /// After `explore`: how often the program was run.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub runs: Option<u64>,
    /// After `explore`: what those runs covered.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub exploration: Option<Exploration>,
    /// The source lines that findings refer to, by [`Frame::source_key`].
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub sources: BTreeMap<String, Source>,
}

/// Some lines of a source file.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Source {
    /// Relative to the working folder, if the file is below it.
    pub path: String,
    /// Whether `path` is a jar of sources that has the file.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub dependency: bool,
    /// From the root of its repository, if that differs from `path`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub repository_path: Option<String>,
    /// Why no line is quoted, though a file of this name was found.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub withheld: Option<String>,
    /// By line number, from 1.
    pub lines: BTreeMap<u32, String>,
}

/// An entry of a suppression file that no finding needed.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct UnusedSuppression {
    /// Its file and line.
    pub at: String,
    /// Its kind and patterns.
    pub entry: String,
}

impl Default for Report {
    fn default() -> Self {
        Self {
            format: FORMAT,
            generator: "racewit".into(),
            findings: Vec::new(),
            undecided: Vec::new(),
            accepted: Vec::new(),
            unused_suppressions: Vec::new(),
            traces: Vec::new(),
            runs: None,
            exploration: None,
            sources: BTreeMap::new(),
        }
    }
}

/// The longest report that is read.
const MAX_MEGABYTES: u64 = 1024;

impl Report {
    /// Reads a saved report.
    pub fn load(path: &Path) -> Result<Self> {
        let bytes = read_at_most(path, MAX_MEGABYTES)?;
        Self::parse(&bytes).with_context(|| format!("cannot use {} as a report", path.display()))
    }

    /// Reads the contents of a `report.json`.
    pub fn parse(json: &[u8]) -> Result<Self> {
        #[derive(Deserialize)]
        struct Version {
            format: u32,
        }
        let Version { format } = serde_json::from_slice(json)?;
        if !(1..=FORMAT).contains(&format) {
            bail!("it has format {format}, and this racewit reads up to format {FORMAT}");
        }
        let report = Self { format: FORMAT, ..serde_json::from_slice(json)? };
        report.findings.iter().chain(&report.accepted).try_for_each(Finding::validate)?;
        Ok(report)
    }

    /// Whether something was observed, and all of it was analysed. Only then does "no findings" mean anything.
    pub fn is_complete(&self) -> bool {
        self.gaps().is_empty()
    }

    /// Whether it has no results at all, as after a mistyped command.
    pub fn is_void(&self) -> bool {
        self.findings.is_empty() && self.traces.iter().all(|trace| trace.events == 0 || trace.classes == Some(0))
    }

    /// The source file that a frame is in, if it is the user's own.
    pub fn own_source(&self, frame: &Frame) -> Option<&Source> {
        self.sources.get(&frame.source_key()?).filter(|source| !source.dependency)
    }

    /// The text of a frame's line, if its source was found.
    pub fn source_line(&self, frame: &Frame) -> Option<&str> {
        self.sources.get(&frame.source_key()?)?.lines.get(&frame.line?).map(|line| line.trim())
    }
}
