//! `racewit replay`.

use crate::console;
use crate::execution::read_outcome;
use crate::folder::whole_command;
use racewit_protocol::command;
use racewit_protocol::options;
use racewit_trace::Kind;
use std::ffi::OsString;
use std::path::{self, Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use clap::{Args, ValueEnum};
use racewit_trace::launch::{self, AgentOptions};
use racewit_trace::witness::Witness;

use crate::folder::{Folder, load_finding};
use crate::junit::Suite;
use crate::options::{DEFAULT_OUT, Scope};
use crate::program::Program;
use crate::{exit, recording};

#[derive(Args)]
pub struct Replay {
    /// A file from the `witnesses` of an output folder, or a finding's id
    witness: PathBuf,
    /// The program, such as `java -cp classes Main` [default: the finding's test, alone]
    #[arg(value_name = "COMMAND", last = true)]
    command: Vec<OsString>,
    /// The output folder in which to look an id up
    #[arg(long = command::RESULTS, value_name = "DIR", default_value = DEFAULT_OUT)]
    results: PathBuf,
    #[arg(long = options::ORDER.name, help = options::ORDER.help, ignore_case = true)]
    order: Option<Order>,
    /// Have the finding's test wait for a debugger on this port
    #[arg(long = command::DEBUG, value_name = "PORT", num_args = 0..=1, require_equals = true, default_missing_value = "5005")]
    #[arg(conflicts_with = "command")]
    debug: Option<u16>,
    #[arg(long = options::HOLD.name, help = options::HOLD.help)]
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
    pub fn execute(mut self) -> Result<u8> {
        if is_id(&self.witness) {
            let finding = load_finding(&self.results, Some(&self.witness))?;
            let failing = finding.confirmation.and_then(|it| Order::from_str(&it.order?, true).ok());
            (self.witness, self.order) = (finding.witness.into(), self.order.or(failing));
        }
        let name = self.witness.display();
        let witness = Witness::read(&self.witness).with_context(|| format!("cannot use {name} as a witness"))?;
        ensure!(witness.plan.is_some(), "{name} is the witness of a text trace, which has no program to replay");
        let program = match (self.command.is_empty(), witness.rerun) {
            (false, _) => Program::new(self.command.clone()),
            (true, Some(rerun)) => {
                // A witness on its own is data, and never chooses what is run.
                load_finding(&self.results, Some(&self.witness))
                    .with_context(|| format!("{name} is not in its output folder, so give the command after `--`"))?;
                Suite::open(&rerun.journal)?.debugged_at(self.debug).program(&rerun.tests)?
            }
            (true, None) => self
                .hidden_program()
                .with_context(|| format!("{name} is not of a test, so give the program's command after `--`"))?,
        };
        drop(witness.plan);
        let scratch = tempfile::tempdir().context("cannot create a temporary folder")?;
        let outcome_file = scratch.path().join("outcome.json");
        let status = program.run(&self.agent_options(outcome_file.clone())?)?;
        let outcome = read_outcome(&outcome_file);
        // A build tool keeps what its JVMs say to itself.
        if let Some(outcome) = outcome.as_ref().filter(|_| program.is_build()) {
            outcome.message.lines().for_each(console::note);
        }
        match outcome {
            Some(outcome) if outcome.reached && witness.kind.blocks() && program.is_build() && !self.hold => {
                console::note("The test's JVM was stuck for good, so racewit ended it. The build calls that a crash.");
                Ok(exit::FOUND)
            }
            Some(outcome)
                if outcome.reached && witness.kind == Kind::Failure && status == 0 && outcome.uncaught.is_empty() =>
            {
                console::note("the run kept to the schedule, but did not fail");
                Ok(exit::LEFT_SCHEDULE)
            }
            Some(outcome) if outcome.reached => Ok(exit::unless_failed(status, exit::FOUND)),
            Some(_) => Ok(exit::LEFT_SCHEDULE),
            None => bail!("nothing was replayed: the command exited with status {status}, and no JVM said how it went"),
        }
    }

    /// The command of a finding whose report hides a part of it, if the witness lies in its output folder.
    fn hidden_program(&self) -> Option<Program> {
        let finding = load_finding(&self.results, Some(&self.witness)).ok()?;
        let words = whole_command(Path::new(&finding.witness).ancestors().nth(2)?, &finding.command)?;
        (!words.is_empty()).then(|| Program::new(words.into_iter().map(OsString::from).collect()))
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
                Some(Order::Recorded) => launch::Order::Recorded,
                Some(Order::Swapped) | None => launch::Order::Swapped,
            },
            hold: self.hold,
            outcome: Some(outcome),
            ..recording
        })
    }
}

fn is_id(handle: &Path) -> bool {
    !handle.exists() && handle.to_string_lossy().bytes().all(|byte| byte.is_ascii_hexdigit() || byte == b'-')
}
