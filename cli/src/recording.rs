//! Recording a program into an output folder.

use std::path::{self, Path, PathBuf};
use std::process;
use std::time::{Duration, Instant, SystemTime};

use anyhow::{Result, ensure};
use racewit_trace::launch::AgentOptions;

use crate::folder::{Folder, Workspace, note_command, traces_of_run};
use crate::options::Scope;
use crate::program::Program;

/// A finished run of the user's command.
pub struct Recorded {
    /// One for each JVM; never none.
    pub traces: Vec<PathBuf>,
    /// The command's exit status.
    pub status: u8,
    /// How long it took.
    pub time: Duration,
}

/// Clears the folder of earlier runs, and records a new one.
pub fn record(program: &Program, scope: &Scope, folder: &Folder, workspace: &Workspace) -> Result<Recorded> {
    record_with(program, scope.agent_options(), folder, workspace)
}

/// Likewise, with these options for the agent.
pub fn record_with(
    program: &Program,
    options: AgentOptions,
    folder: &Folder,
    workspace: &Workspace,
) -> Result<Recorded> {
    folder.clear(workspace)?;
    let (run, started) = (new_run_name(), Instant::now());
    let status =
        program.run(&AgentOptions { out: Some(path::absolute(folder.path())?), run: Some(run.clone()), ..options })?;
    let traces = traces_of_run(folder.path(), &run)?;
    ensure!(
        !traces.is_empty(),
        "nothing was recorded: `{}` exited with status {status}, and no JVM that it started wrote a trace",
        program.words()[0]
    );
    traces.iter().try_for_each(|trace| note_command(trace, &program.words()))?;
    Ok(Recorded { traces, status, time: started.elapsed() })
}

/// The agent's options for recording a run. The folder is made absolute, since a build tool starts its JVMs elsewhere.
pub fn options_for(scope: &Scope, folder: &Path, run: &str) -> Result<AgentOptions> {
    Ok(AgentOptions { out: Some(path::absolute(folder)?), run: Some(run.to_owned()), ..scope.agent_options() })
}

/// A name that no other run has.
pub fn new_run_name() -> String {
    let now = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default();
    format!("{:x}{:x}", now.as_millis(), process::id())
}
