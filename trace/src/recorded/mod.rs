//! The trace file that the agent records: how it is written, and how it becomes a [`Trace`] again.

mod attribution;
mod batch;
mod chunk;
mod codec;
mod details;
mod dump;
mod facts;
mod file;
mod focus;
mod footprint;
#[rustfmt::skip]
#[allow(warnings, missing_docs, unsafe_code, clippy::all, clippy::undocumented_unsafe_blocks, reason = "flatc wrote it")]
mod generated;
mod holds;
mod lower;
mod merge;
mod objects;
mod plan;
mod predictor;
mod record;
mod row;
mod sharing;
mod stacks;
mod steps;
mod trouble;
mod unpack;
mod visits;

use std::io;
use std::path::Path;
use std::sync::OnceLock;

pub use batch::Batch;
pub use chunk::{Chunk, Exclusions, Frame, checksum, file_of, preamble};
pub use details::Details;
pub use dump::dump;
use file::TraceFile;
pub use footprint::Stretch;
pub use holds::{Hold, Pattern};
use lower::Sources;
pub use plan::{Grain, is_jdk};
pub use record::{Record, RecordKind, flag};
pub use row::Row;
pub use steps::StepName;
pub use trouble::{Trouble, TroubleKind, troubles};
pub use visits::Visit;

use crate::Trace;

/// The version that this release writes, and the newest that it reads.
pub const FORMAT: u32 = 2;
const MAGIC: &[u8; 8] = b"RACEWIT\0";

/// A recorded run: its events for the analyzer, and the way back from them to the program.
pub struct Recording {
    /// The events on what threads share. Those on objects that only one thread touched are left out.
    pub trace: Trace,
    /// What was observed, and what was not.
    pub summary: Summary,
    file: TraceFile,
    is_partly_read: bool,
    sources: Sources,
    /// By event: its test.
    owners: OnceLock<Vec<Option<attribution::Test>>>,
}

/// What a recording covers.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Summary {
    /// The JVM's `java.version`.
    pub java_version: String,
    /// Its main class or jar, and the arguments.
    pub command: String,
    /// How many of the program's classes were instrumented.
    pub classes: u32,
    /// How many threads were recorded.
    pub threads: u32,
    /// How many events were logged, private ones included.
    pub events: u64,
    /// How long the run took.
    pub millis: u64,
    /// The ids of the tests that ran.
    pub tests: Vec<String>,
    /// What went wrong in its threads.
    pub troubles: Vec<Trouble>,
    /// Whether some of them really waited for each other in a cycle.
    pub has_deadlocked: bool,
    /// Whether another recorded JVM started this one.
    pub is_child: bool,
    /// The classes that were not checked.
    pub exclusions: Exclusions,
    /// Whatever was not observed, a sentence each.
    pub skipped: Vec<String>,
    /// Why the trace stops before the end of the run, if it does.
    pub cut_short: Option<String>,
}

/// Why a trace file cannot be read.
#[derive(Debug, thiserror::Error)]
pub enum RecordingError {
    /// The file cannot be read.
    #[error("it cannot be read: {0}")]
    Io(#[from] io::Error),
    /// The file is something else.
    #[error("it is not a recorded trace")]
    NotATrace,
    /// A later release wrote it.
    #[error("it has format {0}, and this racewit reads up to format {FORMAT}; upgrade racewit")]
    TooNew(u32),
    /// The file stops before its first epoch.
    #[error("nothing was recorded: {0}")]
    Nothing(String),
    /// A chunk has the right checksum but makes no sense.
    #[error("it is damaged at byte {0}")]
    Damaged(u64),
    /// So does a footprint in one.
    #[error("it has a footprint that is damaged")]
    Footprint(#[from] postcard::Error),
}

/// Whether a file starts as a recorded trace does.
pub fn is_recording(path: &Path) -> bool {
    let mut magic = [0; MAGIC.len()];
    std::fs::File::open(path).and_then(|mut file| io::Read::read_exact(&mut file, &mut magic)).is_ok()
        && magic == *MAGIC
}

/// Whether a trace's JVM loaded any class that is checked. One that did not has no results to show.
pub fn checks_anything(path: &Path) -> bool {
    TraceFile::open_until(path, |file| file.classes > 0 && file.cut > 0).is_ok_and(|file| file.classes > 0)
}

impl Recording {
    /// Reads a trace file up to its last whole epoch. The JVM may still be writing it. Of a trace whose analysis
    /// would take more than `memory` bytes, only the start is read, and the summary says that it is cut short.
    pub fn open(path: &Path, memory: u64) -> Result<Self, RecordingError> {
        Self::read(path, memory, None)
    }

    /// Likewise, but the trace may be a [sketch](Trace::is_sketch). A thread's repeats are left out once it has been
    /// through so many critical sections in a row.
    pub fn open_sketch(path: &Path, memory: u64, sections: u32) -> Result<Self, RecordingError> {
        Self::read(path, memory, Some(sections.max(1)))
    }

    fn read(path: &Path, memory: u64, sketch_after: Option<u32>) -> Result<Self, RecordingError> {
        let file = footprint::unfold(TraceFile::open(path)?)?;
        let (trace, sources, found) = lower::lower(&file, memory, sketch_after)?;
        let is_partly_read = found.cut_short.is_some();
        let summary = Summary {
            java_version: file.java_version.clone(),
            command: file.command.clone(),
            classes: file.classes,
            threads: file.threads.len() as u32,
            events: file.records,
            is_child: file.is_child,
            troubles: file.troubles(),
            exclusions: file.exclusions.clone(),
            millis: file.millis,
            skipped: file.omissions.iter().cloned().chain(found.skipped).collect(),
            cut_short: found.cut_short.or(file.cut_short.clone()),
            ..found
        };
        Ok(Self { trace, summary, file, is_partly_read, sources, owners: OnceLock::new() })
    }
}
