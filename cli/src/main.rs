//! The `racewit` command.

mod agent;
mod analysis;
mod commands;
mod confirm;
mod console;
mod execution;
mod exit;
mod exploration;
mod folder;
mod gradle;
mod inputs;
mod interrupt;
mod junit;
mod memory;
mod options;
mod program;
mod progress;
mod recording;
mod secrets;

use std::process::ExitCode;

use clap::Parser;

/// Predicts the data races and deadlocks of a Java program from one run, and replays them.
#[derive(Parser)]
#[command(version, max_term_width = 110, after_help = exit::HELP)]
struct Cli {
    #[command(subcommand)]
    command: commands::Command,
}

fn main() -> ExitCode {
    ExitCode::from(Cli::parse().command.execute().unwrap_or_else(|error| {
        console::error(&error);
        exit::BAD_INPUT
    }))
}
