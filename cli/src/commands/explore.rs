//! `racewit explore`.

use crate::confirm::Limits;
use racewit_protocol::command;
use racewit_protocol::options;
use std::time::Duration;

use anyhow::Result;
use clap::{Args, ValueEnum};
use racewit_report::Format;
use racewit_trace::exploration::Source;

use crate::analysis::Analyst;
use crate::console::{self, Stream};
use crate::exploration::{Budget, Search};
use crate::folder::Folder;
use crate::junit::Target;
use crate::options::{Checks, Judging, Output, Scope, duration};
use crate::{exit, interrupt};

#[derive(Args)]
pub struct Explore {
    #[command(flatten)]
    target: Target,
    /// Stop after this many runs [default: 40, unless there is a --max-time]
    #[arg(long = command::MAX_RUNS, value_name = "NUMBER", value_parser = clap::value_parser!(u64).range(1..))]
    max_runs: Option<u64>,
    /// Start no run after this long, such as 30s or 10m
    #[arg(long = options::MAX_TIME.name, value_name = "TIME", value_parser = duration)]
    max_time: Option<Duration>,
    /// Stop at the first run that fails
    #[arg(long)]
    fail_fast: bool,
    /// What to vary, separated by commas [default: schedules,random,marked]
    #[arg(long = command::VARY, value_name = "WHAT", value_delimiter = ',', ignore_case = true)]
    vary: Vec<Variable>,
    /// Also run the paths that can cover no new branch
    #[arg(long)]
    no_prune: bool,
    /// End a run that takes longer [default: 10s more than five times the first run]
    #[arg(long, value_name = "TIME", value_parser = duration)]
    hang_after: Option<Duration>,
    #[arg(long = options::MAX_DELAY.name, help = options::MAX_DELAY.help, value_name = "TIME", value_parser = duration)]
    max_delay: Option<Duration>,
    #[command(flatten)]
    output: Output,
    #[command(flatten)]
    scope: Scope,
    #[command(flatten)]
    checks: Checks,
    #[command(flatten)]
    judging: Judging,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum Variable {
    /// Numbers and booleans that are parsed from the arguments of main
    Arguments,
    /// Those from system properties
    Properties,
    /// Those from environment variables
    Environment,
    /// What unseeded generators and Math.random give
    Random,
    /// System.nanoTime and currentTimeMillis
    Clock,
    /// What dev.racewit.Explore gives
    Marked,
    /// The order of the threads' steps
    Schedules,
}

impl Explore {
    pub fn execute(mut self) -> Result<u8> {
        let program = &self.target.program(&mut self.scope)?;
        let Self { scope, output, .. } = &self;
        let judge = &self.judging.load()?;
        let folder = &Folder::open(&output.out, &output.formats)?;
        let workspace = &folder.workspace()?;
        interrupt::keep_results();
        let varied = if self.vary.is_empty() { &Variable::HARMLESS[..] } else { &self.vary };
        let (analyst, budget) =
            (&Analyst { checks: &self.checks, workspace }, Budget::new(self.max_runs, self.max_time, self.fail_fast));
        let limits = Limits { hang_after: self.hang_after, deadline: budget.deadline, max_delay: self.max_delay };
        let schedules = varied.contains(&Variable::Schedules);
        // The rest of the time is for holds, of which a test gets through far more.
        let share = if !schedules {
            1
        } else if self.target.is_test() {
            5
        } else {
            2
        };
        let search = Search {
            program,
            scope,
            sources: Some(varied.iter().filter_map(|it| it.source()).collect()),
            analyst,
            judge,
            budget: Budget { deadline: limits.share(share).deadline, ..budget },
            limits,
            schedules,
            prunes: !self.no_prune,
        };
        let (mut report, first) = search.run(folder)?;
        self.target.claim(&mut report, &first.traces, workspace)?;
        if schedules {
            report = search.go_on_by_holds(report, &first, self.target.is_test())?;
        }
        judge.judge(&mut report);
        folder.contribute(&mut report, &first.traces, judge, &output.formats)?;
        console::print(&report, Format::Text, folder.path(), Stream::Error)?;
        Ok(exit::unless_failed(first.status.unwrap_or_default(), exit::of_report(&report)))
    }
}

impl Variable {
    /// With these, every run is one that the command as it was given could have made.
    const HARMLESS: [Self; 3] = [Self::Schedules, Self::Random, Self::Marked];

    fn source(self) -> Option<Source> {
        Some(match self {
            Self::Arguments => Source::Arguments,
            Self::Properties => Source::Properties,
            Self::Environment => Source::Environment,
            Self::Random => Source::Random,
            Self::Clock => Source::Clock,
            Self::Marked => Source::Marked,
            Self::Schedules => return None,
        })
    }
}
