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

#[cfg(test)]
mod tests {
    use clap::CommandFactory;
    use racewit_protocol::options::{ALL, FORMATS, Takes};

    #[test]
    fn the_commands_take_every_word_of_the_table_of_options() {
        let cli = super::Cli::command();
        for flag in cli.get_subcommands().flat_map(|command| command.get_arguments()) {
            let option = ALL.iter().find(|it| flag.get_long() == Some(it.name) && matches!(it.takes, Takes::Words(_)));
            let values = flag.get_possible_values();
            let mut own: Vec<_> = values.iter().flat_map(|value| value.get_name_and_aliases()).collect();
            own.dedup();
            assert!(option.is_none_or(|option| own == option.words()), "{flag}: {own:?}");
        }
        assert!(FORMATS.words().iter().all(|word| word.parse::<racewit_report::Format>().is_ok()));
    }
}
