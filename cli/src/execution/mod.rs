//! The one way to run a program again, with or without a witness, and to judge how that went.

mod failure;
mod input;
mod output;
mod usual;

use std::fs;
use std::path::{self, Path, PathBuf};
use std::sync::OnceLock;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
pub use failure::{Failure, event_at};
pub use input::Input;
use racewit_trace::exploration::Setup;
use racewit_trace::launch::{AgentOptions, Order, ReplayOutcome};
use racewit_trace::recorded::{self, Recording, Trouble};
use racewit_trace::witness::Witness;
pub use usual::Usual;

use crate::folder::{Workspace, traces_of_run};
use crate::options::Scope;
use crate::program::Program;
use crate::{exit, recording};

const RUN: &str = "again";

/// How long a run may take before it counts as hung, if the recorded one took so long and the user has not said.
pub fn hang_limit(given: Option<Duration>, recorded: Duration) -> Duration {
    given.unwrap_or(5 * recorded + Duration::from_secs(10))
}

/// Runs a program unattended, and records it.
#[derive(Clone, Copy)]
pub struct Runner<'a> {
    pub program: &'a Program,
    pub scope: &'a Scope,
    pub workspace: &'a Workspace,
    /// A run that takes longer is ended.
    pub limit: Duration,
}

/// A run that has ended. If it was unattended, its files are removed with it.
pub struct Execution {
    /// `None` if it had to be ended.
    pub status: Option<u8>,
    pub time: Duration,
    /// One for each JVM.
    pub traces: Vec<PathBuf>,
    /// How far it followed its witness, if a JVM has said so.
    pub replay: Option<ReplayOutcome>,
    /// The end of what it printed.
    output: String,
    troubles: OnceLock<Vec<(usize, Trouble)>>,
    folder: Option<PathBuf>,
}

impl Runner<'_> {
    /// Runs it with no schedule forced.
    pub fn run(&self) -> Result<Execution> {
        self.run_with(None, None)
    }

    /// Forces a witness.
    pub fn replay(&self, witness: &Path, order: Order) -> Result<Execution> {
        self.run_with(Some((witness, order)), None)
    }

    /// The general case: a run of a search has a setup.
    pub fn run_with(&self, witness: Option<(&Path, Order)>, setup: Option<&Setup>) -> Result<Execution> {
        let folder = path::absolute(self.workspace.fresh_path(""))?;
        fs::create_dir(&folder).with_context(|| format!("cannot create {}", folder.display()))?;
        let [output, outcome] = ["output.txt", "outcome.json"].map(|name| folder.join(name));
        let options = AgentOptions {
            explore: setup.map(|setup| self.save(&serde_json::to_vec(setup)?)).transpose()?,
            replay: witness.map(|(witness, _)| path::absolute(witness)).transpose()?,
            order: witness.map(|(_, order)| order).unwrap_or_default(),
            outcome: Some(outcome.clone()),
            ..recording::options_for(self.scope, &folder, RUN)?
        };
        let started = Instant::now();
        let status = self.program.run_unattended(&options, &output, self.limit)?;
        let mut execution = Execution::new(status, started.elapsed(), traces_of_run(&folder, RUN)?);
        (execution.replay, execution.output) = (read_outcome(&outcome), output::tail(&output)?);
        execution.folder = Some(folder);
        Ok(execution)
    }

    /// Steers tests that run apart, with no recording. Gives an outcome for each run of a test that began.
    pub fn run_apart(&self, witness: &Witness) -> Result<Vec<ReplayOutcome>> {
        let (staged, outcome) = (self.stage(witness)?, path::absolute(self.workspace.fresh_path(".json"))?);
        let options = AgentOptions {
            replay: Some(staged.to_path_buf()),
            order: Order::Recorded,
            outcome: Some(outcome.clone()),
            ..self.scope.agent_options()
        };
        let status = self.program.run_unattended(&options, &self.workspace.fresh_path(".txt"), self.limit)?;
        let lines = fs::read(ReplayOutcome::trials_beside(&outcome)).unwrap_or_default();
        let ended = serde_json::Deserializer::from_slice(&lines).into_iter().map_while(Result::ok);
        // The JVM ends early in a run that hangs or exits.
        let fatal = status.filter(|&status| status != exit::CLEAN).and_then(|status| {
            Some(ReplayOutcome { uncaught: vec![format!("exit status {status}")], ..read_outcome(&outcome)? })
        });
        Ok(ended.chain(fatal).collect())
    }

    /// Gives a witness a file, for as long as the result lives.
    pub fn stage(&self, witness: &Witness) -> Result<tempfile::TempPath> {
        Ok(tempfile::TempPath::try_from_path(self.save(&witness.to_json())?)?)
    }

    /// Writes a file for the agent.
    pub fn save(&self, contents: &[u8]) -> Result<PathBuf> {
        let file = path::absolute(self.workspace.fresh_path(".json"))?;
        fs::write(&file, contents).with_context(|| format!("cannot write {}", file.display()))?;
        Ok(file)
    }
}

impl Execution {
    pub fn new(status: Option<u8>, time: Duration, traces: Vec<PathBuf>) -> Self {
        Self { status, time, traces, replay: None, output: String::new(), troubles: OnceLock::new(), folder: None }
    }

    /// Whether it got to its witness's finding.
    pub fn has_reached(&self) -> bool {
        self.replay.as_ref().is_some_and(|outcome| outcome.reached)
    }

    /// The trace of one of its JVMs, if that can be read.
    pub fn recording(&self, jvm: usize) -> Option<Recording> {
        Recording::open(self.traces.get(jvm)?, crate::memory::allowance().ok()?).ok()
    }

    /// Whether a thread of it failed or got stuck at a location. A failure that has none is only a status.
    pub fn fails_at(&self, location: &str) -> bool {
        let is_there = |(_, trouble): &(usize, Trouble)| failure::event(trouble).location == location;
        self.troubles().iter().any(is_there)
            || location == failure::UNPLACED && self.status.is_some_and(|status| status != 0)
    }

    /// Why it did not reach that finding.
    pub fn why_unreached(&self) -> String {
        match (&self.replay, self.status) {
            (Some(outcome), _) => output::in_one_line(&outcome.message),
            (None, Some(status)) => {
                format!("the program exited with status {status}, and no JVM said how the replay went")
            }
            (None, None) => format!("the replay had not reached it after {} s", self.time.as_secs()),
        }
    }

    /// The program's first stack trace, or else its last lines.
    pub fn excerpt(&self) -> String {
        output::excerpt(&self.output)
    }

    pub fn last_line(&self) -> &str {
        self.output.lines().rfind(|line| !line.trim().is_empty()).unwrap_or("it printed nothing")
    }

    /// Each with the index of its trace.
    fn troubles(&self) -> &[(usize, Trouble)] {
        let of_jvm =
            |(jvm, trace): (usize, &PathBuf)| recorded::troubles(trace).into_iter().flatten().map(move |it| (jvm, it));
        self.troubles.get_or_init(|| self.traces.iter().enumerate().flat_map(of_jvm).collect())
    }
}

impl Drop for Execution {
    fn drop(&mut self) {
        // What stays is removed with the workspace.
        let _ = self.folder.as_ref().map(fs::remove_dir_all);
    }
}

/// Where each of a finding's threads stood, if it was reached.
pub fn stacks_in(outcome: &ReplayOutcome) -> Vec<Vec<racewit_report::Frame>> {
    outcome.stands.iter().map(|stand| stand.stack.iter().cloned().map(Into::into).collect()).collect()
}

/// The agent's word on how a replay went, unless no JVM wrote one.
pub fn read_outcome(path: &Path) -> Option<ReplayOutcome> {
    serde_json::from_slice(&fs::read(path).ok()?).ok()
}
