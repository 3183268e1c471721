//! `racewit replay`.

use std::path::{self, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use clap::{Args, ValueEnum};
use racewit_trace::launch::{self, AgentOptions};
use racewit_trace::witness::Witness;

use crate::folder::Folder;
use crate::options::Scope;
use crate::program::Program;
use crate::{exit, outcome, recording};

#[derive(Args)]
pub struct Replay {
    /// A file from the `witnesses` of an output folder
    witness: PathBuf,
    #[command(flatten)]
    program: Program,
    /// Which of two racing accesses goes first
    #[arg(long, ignore_case = true, default_value = "swapped")]
    order: Order,
    /// Leave the finding standing, for a debugger or jstack
    #[arg(long)]
    hold: bool,
    /// Record the replay too, into this folder
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    #[command(flatten)]
    scope: Scope,
}

#[derive(Clone, Copy, ValueEnum)]
enum Order {
    /// As in the recorded run
    Recorded,
    /// The other way round
    Swapped,
}

impl Replay {
    pub fn execute(self) -> Result<u8> {
        let name = self.witness.display();
        let witness = Witness::read(&self.witness).with_context(|| format!("cannot use {name} as a witness"))?;
        ensure!(witness.plan.is_some(), "{name} is the witness of a text trace, which has no program to replay");
        drop(witness);
        let scratch = tempfile::tempdir().context("cannot create a temporary folder")?;
        let outcome_file = scratch.path().join("outcome.json");
        let status = self.program.run(&self.agent_options(outcome_file.clone())?)?;
        match outcome::read(&outcome_file) {
            Some(outcome) if outcome.reached => Ok(exit::unless_failed(status, exit::FOUND)),
            Some(_) => Ok(exit::LEFT_SCHEDULE),
            None => bail!("nothing was replayed: the command exited with status {status}, and no JVM said how it went"),
        }
    }

    fn agent_options(&self, outcome: PathBuf) -> Result<AgentOptions> {
        let recording = match &self.out {
            Some(out) => {
                recording::options_for(&self.scope, Folder::open(out, &[])?.path(), &recording::new_run_name())?
            }
            None => self.scope.agent_options(),
        };
        Ok(AgentOptions {
            replay: Some(path::absolute(&self.witness)?),
            order: match self.order {
                Order::Recorded => launch::Order::Recorded,
                Order::Swapped => launch::Order::Swapped,
            },
            hold: self.hold,
            outcome: Some(outcome),
            ..recording
        })
    }
}
