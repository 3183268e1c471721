//! Recording a program into an output folder.

use crate::execution::Execution;
use racewit_trace::recorded::checks_anything;
use std::path::{self, Path};
use std::process;
use std::time::{Instant, SystemTime};

use anyhow::{Result, ensure};
use racewit_trace::launch::AgentOptions;

use crate::folder::{Folder, Workspace, note_command, traces_of_run};
use crate::options::Scope;
use crate::program::Program;

/// Records a run with the user's own input and output. If it checks anything, it takes the place of earlier runs.
pub fn record(program: &Program, options: AgentOptions, folder: &Folder, workspace: &Workspace) -> Result<Execution> {
    let (run, began, started) = (new_run_name(), SystemTime::now(), Instant::now());
    let status =
        program.run(&AgentOptions { out: Some(path::absolute(folder.path())?), run: Some(run.clone()), ..options })?;
    let (time, traces) = (started.elapsed(), traces_of_run(folder.path(), &run)?);
    ensure!(
        !traces.is_empty(),
        "nothing was recorded: `{}` exited with status {status}, and no JVM that it started wrote a trace",
        program.words()[0]
    );
    traces.iter().try_for_each(|trace| note_command(trace, &program.words()))?;
    if traces.iter().any(|trace| checks_anything(trace)) {
        folder.clear(workspace, began, &traces)?;
    }
    Ok(Execution::new(Some(status), time, traces))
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
