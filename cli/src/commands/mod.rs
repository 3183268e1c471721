//! One file for each command.

mod agent;
mod analyze;
mod baseline;
mod dump;
mod explore;
mod judge;
mod keep;
mod record;
mod replay;
mod report;
mod run;
mod solve;

use anyhow::Result;
use clap::Subcommand;
use racewit_protocol::command;
pub use solve::solver_command;

#[derive(Subcommand)]
pub enum Command {
    /// Record a program, and report what can go wrong in it
    Run(run::Run),
    /// Record a program, to analyse it later
    Record(record::Record),
    /// Find what can go wrong in recorded or text traces
    #[command(name = command::ANALYZE, alias = "analyse")]
    Analyze(analyze::Analyze),
    /// Force a witness's schedule on a program
    #[command(name = command::REPLAY)]
    Replay(replay::Replay),
    /// Search for the inputs and schedules that one run does not take
    #[command(name = command::EXPLORE)]
    Explore(explore::Explore),
    /// Print a recorded trace
    Dump(dump::Dump),
    /// Merge saved results, and write them in any format
    Report(report::Render),
    /// Accept the findings in saved results, so that only new ones count
    #[command(name = command::BASELINE)]
    Baseline(baseline::WriteBaseline),
    /// Store a test's finding for @Replay, as a regression test
    #[command(name = command::KEEP)]
    Keep(keep::Keep),
    /// Print the path of the agent, for -agentpath
    Agent(agent::ShowAgent),
    /// Judge a test that is running; the JUnit extension calls this
    #[command(hide = true)]
    Judge(judge::JudgeTest),
    #[command(hide = true)]
    Solve,
}

impl Command {
    /// Runs the command, and returns its exit status.
    pub fn execute(self) -> Result<u8> {
        match self {
            Self::Run(command) => command.execute(),
            Self::Record(command) => command.execute(),
            Self::Analyze(command) => command.execute(),
            Self::Replay(command) => command.execute(),
            Self::Explore(command) => command.execute(),
            Self::Dump(command) => command.execute(),
            Self::Report(command) => command.execute(),
            Self::Baseline(command) => command.execute(),
            Self::Keep(command) => command.execute(),
            Self::Agent(command) => command.execute(),
            Self::Judge(command) => command.execute(),
            Self::Solve => solve::execute(),
        }
    }
}
