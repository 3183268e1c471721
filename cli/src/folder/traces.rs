//! The traces that the agent has written to a folder, and the commands that they are of.

use racewit_protocol::name::LIBRARY;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Result;
use racewit_trace::junit::Journal;
use rustix::process::{getppid, test_kill_process};

use super::{STATE, files};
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

/// The command that a trace is of: the one noted, or that of the JVM which has started this analysis at its exit.
pub fn recorded_command(trace: &Path) -> Option<Vec<String>> {
    if let Ok(noted) = fs::read(command_file(trace)) {
        return serde_json::from_slice(&noted).ok();
    }
    let jvm = TraceName::of(trace).map(|name| name.process).filter(|&process| Some(process) == getppid())?;
    let line = racewit_os::command_line(jvm.as_raw_nonzero().get() as u32)?;
    let is_agent = |word: &str| word.starts_with("-agentpath:") && word.contains(LIBRARY);
    let words: Vec<_> = line.iter().map(|word| word.to_string_lossy().into_owned()).collect();
    // The agent has added the last of these, and will again.
    let own_stack =
        words.iter().rposition(|word| word.starts_with("-Xss") && word.ends_with('k')).unwrap_or(usize::MAX);
    Some(
        words
            .into_iter()
            .enumerate()
            .filter(|(index, word)| !is_agent(word) && *index != own_stack)
            .map(|(_, word)| word)
            .collect(),
    )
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

fn command_file(trace: &Path) -> PathBuf {
    trace.with_file_name(STATE).join(inputs::name(trace) + ".command")
}
