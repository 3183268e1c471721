//! The traces that the agent has written to a folder, and the commands that they are of.

use racewit_trace::launch::command_file;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Result;
use racewit_trace::junit::Journal;
use rustix::process::test_kill_process;

use super::files;
use crate::inputs::{self, TraceName};

/// The traces of one run.
pub fn traces_of_run(folder: &Path, run: &str) -> Result<Vec<PathBuf>> {
    let mut traces = recorded_in(folder)?;
    traces.retain(|trace| TraceName::of(trace).is_some_and(|name| name.run == run));
    Ok(traces)
}

/// Notes the command of a trace in an output folder, for reports to say how to replay.
pub fn note_command(trace: &Path, command: &[String]) -> Result<()> {
    files::write_private(&command_file(trace), |out| Ok(serde_json::to_writer(out, command)?))
}

/// The command that a trace is of: the one noted here, or else the JVM's own.
pub fn recorded_command(trace: &Path) -> Option<Vec<String>> {
    serde_json::from_slice(&fs::read(command_file(trace)).ok()?).ok()
}

/// The traces that still have the name that the agent gave them. One that a user has renamed is the user's.
pub(super) fn recorded_in(folder: &Path) -> Result<Vec<PathBuf>> {
    let mut traces = inputs::traces_in(folder)?;
    traces.retain(|trace| TraceName::of(trace).is_some() && inputs::is_recorded(trace));
    Ok(traces)
}

/// Whether the JVM that writes a trace may still be running. A process id that was given out again only
/// puts off a clean-up: which results belong together never depends on this.
pub(super) fn is_live(trace: &Path) -> bool {
    TraceName::of(trace).is_some_and(|name| test_kill_process(name.process).is_ok())
}

pub(super) fn remove(trace: &Path) -> Result<()> {
    files::remove(&command_file(trace))?;
    files::remove(&Journal::path_of(trace))?;
    files::remove(trace)
}
