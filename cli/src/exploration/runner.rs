//! Makes one run of a search.

use std::fs;
use std::path::{self, Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result};
use racewit_explorer::Trial;
use racewit_trace::exploration::{Note, Setup, Source, notes_beside};
use racewit_trace::launch::{AgentOptions, Order, ReplayOutcome};
use racewit_trace::witness::Witness;

use crate::confirm::tail;
use crate::folder::{Folder, Workspace, traces_of_run};
use crate::options::Scope;
use crate::outcome;
use crate::program::Program;
use crate::recording::{self, Recorded};

const RUN: &str = "explore";

pub struct Runner<'a> {
    pub program: &'a Program,
    pub scope: &'a Scope,
    pub workspace: &'a Workspace,
    pub sources: Vec<Source>,
}

/// A run that has ended. Its files are removed with it.
pub struct Execution {
    /// `None` if it had to be ended.
    pub status: Option<u8>,
    pub traces: Vec<PathBuf>,
    /// By trace.
    pub notes: Vec<Vec<Note>>,
    /// How far it followed its witness.
    pub replay: ReplayOutcome,
    /// The end of what it printed.
    pub output: String,
    folder: Option<PathBuf>,
}

impl Runner<'_> {
    /// Records the program as it was given, with the user's own input and output, into the output folder.
    pub fn first(&self, folder: &Folder) -> Result<(Execution, Recorded)> {
        let setup = self.write_setup(&Trial::default(), &self.workspace.fresh_path(".json"))?;
        let options = AgentOptions { explore: Some(setup), ..self.scope.agent_options() };
        let recorded = recording::record_with(self.program, options, folder, self.workspace)?;
        let (traces, notes) = (recorded.traces.clone(), recorded.traces.iter().map(|it| take_notes(it)).collect());
        let execution = Execution {
            status: Some(recorded.status),
            traces,
            notes,
            replay: ReplayOutcome::default(),
            output: String::new(),
            folder: None,
        };
        Ok((execution, recorded))
    }

    /// Records a later run, which is ended if it outlasts the limit.
    pub fn run(&self, trial: &Trial, limit: Duration) -> Result<Execution> {
        let steering = trial.steering.as_ref().map(|steering| (&*steering.witness, steering.order));
        self.execute(trial, steering, limit)
    }

    /// Forces a witness with its own inputs, as `racewit replay` does.
    pub fn replay(&self, witness: &Witness, limit: Duration) -> Result<Execution> {
        let mut trial = Trial::default();
        trial.inputs.clone_from(&witness.inputs);
        self.execute(&trial, Some((witness, Order::default())), limit)
    }

    fn execute(&self, trial: &Trial, steering: Option<(&Witness, Order)>, limit: Duration) -> Result<Execution> {
        let folder = path::absolute(self.workspace.fresh_path(""))?;
        fs::create_dir(&folder).with_context(|| format!("cannot create {}", folder.display()))?;
        let [output, outcome_file] = ["output.txt", "outcome.json"].map(|name| folder.join(name));
        let options = AgentOptions {
            explore: Some(self.write_setup(trial, &folder.join("setup.json"))?),
            replay: steering.map(|(witness, _)| write(&folder.join("witness.json"), &witness.to_json())).transpose()?,
            order: steering.map(|(_, order)| order).unwrap_or_default(),
            outcome: Some(outcome_file.clone()),
            ..recording::options_for(self.scope, &folder, RUN)?
        };
        let status = self.program.run_unattended(&options, &output, limit)?;
        let traces = traces_of_run(&folder, RUN)?;
        Ok(Execution {
            status,
            notes: traces.iter().map(|trace| take_notes(trace)).collect(),
            traces,
            replay: outcome::read(&outcome_file).unwrap_or_default(),
            output: tail(&output)?,
            folder: Some(folder),
        })
    }

    fn write_setup(&self, trial: &Trial, file: &Path) -> Result<PathBuf> {
        write(file, &serde_json::to_vec(&Setup { inputs: trial.inputs.clone(), sources: self.sources.clone() })?)
    }
}

impl Drop for Execution {
    fn drop(&mut self) {
        // What stays is removed with the workspace.
        let _ = self.folder.as_ref().map(fs::remove_dir_all);
    }
}

fn write(file: &Path, contents: &[u8]) -> Result<PathBuf> {
    fs::write(file, contents).with_context(|| format!("cannot write {}", file.display()))?;
    Ok(path::absolute(file)?)
}

/// Reads and removes a JVM's notes. One that was killed may have left half a line.
fn take_notes(trace: &Path) -> Vec<Note> {
    let file = notes_beside(trace);
    let lines = fs::read(&file).unwrap_or_default();
    let _ = fs::remove_file(file);
    serde_json::Deserializer::from_slice(&lines).into_iter().map_while(Result::ok).collect()
}
