//! Finding and opening the traces that a command names.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Error, Result, ensure};
use racewit_report::Subject;
use racewit_trace::recorded::{Recording, RecordingError, is_recording};
use racewit_trace::text;
use rustix::process::Pid;

/// The endings by which a folder's traces are known.
const EXTENSIONS: [&str; 2] = ["trace", "std"];
/// A sketch that settles nothing is wasted work, so it is made only where it would be far shorter than the trace.
const SKETCH_AFTER_SECTIONS: u32 = 1 << 14;

/// The files that were named, and the traces in the folders that were.
pub fn expand(inputs: &[PathBuf]) -> Result<Vec<PathBuf>> {
    let mut traces = Vec::new();
    for input in inputs {
        let context = || format!("cannot read {}", input.display());
        if fs::metadata(input).with_context(context)?.is_dir() {
            let found = traces_in(input).with_context(context)?;
            ensure!(!found.is_empty(), "nothing was recorded in {}: it has no .trace or .std file", input.display());
            traces.extend(found);
        } else {
            traces.push(input.clone());
        }
    }
    Ok(traces)
}

/// The traces directly in a folder, by name.
pub fn traces_in(folder: &Path) -> Result<Vec<PathBuf>> {
    let mut paths = fs::read_dir(folder)?.map(|entry| Ok(entry?.path())).collect::<Result<Vec<_>>>()?;
    paths.retain(|path| {
        path.is_file() && path.extension().is_some_and(|it| EXTENSIONS.iter().any(|known| it == *known))
    });
    paths.sort();
    Ok(paths)
}

/// Reads a recorded or a text trace.
pub fn open(path: &Path) -> Result<Subject> {
    open_with(path, Recording::open)
}

/// Likewise, but a recorded one may come as a sketch.
pub fn open_sketch(path: &Path) -> Result<Subject> {
    open_with(path, |path, memory| Recording::open_sketch(path, memory, SKETCH_AFTER_SECTIONS))
}

fn open_with(path: &Path, open: impl Fn(&Path, u64) -> Result<Recording, RecordingError>) -> Result<Subject> {
    let subject = if is_recorded(path) {
        open(path, crate::memory::allowance()?).map(Box::new).map(Subject::Recorded).map_err(Error::from)
    } else {
        text::read(path).map(Box::new).map(Subject::Text).map_err(Error::from)
    };
    subject.with_context(|| format!("cannot use {} as a trace", path.display()))
}

/// Whether the agent wrote a file. A JVM that was killed at once leaves an empty one.
pub fn is_recorded(path: &Path) -> bool {
    let Ok(metadata) = path.metadata() else { return false };
    // Peeking into a pipe would take its first bytes from the reader.
    metadata.is_file() && (is_recording(path) || metadata.len() == 0 && TraceName::of(path).is_some())
}

/// The parts of `<run>-<process id>.trace`, which is how the agent names a trace.
pub struct TraceName {
    pub run: String,
    pub process: Pid,
}

impl TraceName {
    pub fn of(path: &Path) -> Option<Self> {
        let (run, process) = path.file_name()?.to_str()?.strip_suffix(".trace")?.rsplit_once('-')?;
        Some(Self { run: run.to_owned(), process: Pid::from_raw(process.parse().ok()?)? })
    }
}

/// A file's name without its folder.
pub fn name(path: &Path) -> String {
    path.file_name().unwrap_or(path.as_os_str()).to_string_lossy().into_owned()
}
