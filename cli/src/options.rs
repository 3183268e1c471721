//! The options that several commands share.

use crate::exit;
use racewit_protocol::{command, options};
use racewit_report::{Finding, Status};
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Result, ensure};
use clap::{Args, ValueEnum};
use racewit_analyzer::{Only, Options};
use racewit_report::{Baseline, Build, Format, Report, Rules, Suppressions};
use racewit_trace::Kind;
use racewit_trace::junit::{Launch, Plugin, is_framework};
use racewit_trace::recorded::is_jdk;

use crate::junit::Suite;
use racewit_trace::launch::AgentOptions;

/// The output folder when none is named.
pub const DEFAULT_OUT: &str = "racewit-out";

/// What to look for, and for how long.
#[derive(Args, Clone)]
#[command(next_help_heading = "Analysis")]
pub struct Checks {
    #[arg(long = options::CHECK.name, help = options::CHECK.help, value_name = "KINDS", value_delimiter = ',', ignore_case = true, default_value = "race,deadlock")]
    check: Vec<Check>,
    #[arg(long = options::ONLY.name, help = options::ONLY.help, value_name = "VARIABLE|LINE", value_delimiter = ',')]
    only: Vec<String>,
    #[arg(long = options::ENGINE.name, help = options::ENGINE.help, ignore_case = true, default_value = "auto")]
    engine: Engine,
    #[arg(long = options::BUDGET.name, help = options::BUDGET.help, value_name = "TIME", value_parser = duration)]
    budget: Option<Duration>,
    #[arg(long = options::TIME_LIMIT.name, help = options::TIME_LIMIT.help, value_name = "TIME", value_parser = duration)]
    time_limit: Option<Duration>,
    /// Print the funnel from events to witnesses
    #[arg(long)]
    pub stats: bool,
}

#[derive(Clone, Copy, ValueEnum)]
enum Check {
    /// Data races
    Race,
    /// Deadlocks and lost wake-ups
    #[value(alias = "lost-wakeup")]
    Deadlock,
    /// Reads that can see another value
    Nondeterminism,
    /// Variables that can end with another value
    FinalState,
}

#[derive(Clone, Copy, ValueEnum)]
enum Engine {
    /// The cheapest method that can
    Auto,
    /// Z3 alone, which finds the same more slowly
    Smt,
}

impl Checks {
    /// The analyzer's options. Whether an `--only` is a line or a variable depends on the trace.
    pub fn options(&self, is_location: impl Fn(&str) -> bool) -> Options {
        let kinds = self.check.iter().map(|check| match check {
            Check::Race => Kind::Race,
            Check::Deadlock => Kind::Deadlock,
            Check::Nondeterminism => Kind::Nondeterminism,
            Check::FinalState => Kind::FinalState,
        });
        let mut kinds: Vec<_> = kinds.collect();
        kinds.sort();
        kinds.dedup();
        let (locations, variables) = self.only().map(str::to_owned).partition(|only| is_location(only));
        let defaults = Options::default();
        Options {
            kinds,
            engine: match self.engine {
                Engine::Auto => racewit_analyzer::Engine::Auto,
                Engine::Smt => racewit_analyzer::Engine::Smt,
            },
            budget: self.budget.unwrap_or(defaults.budget),
            time_limit: self.time_limit,
            only: Only { variables, locations },
            solver: crate::commands::solver_command(),
            ..defaults
        }
    }

    /// These options as the agent's, for the tests that ask to be judged as they end.
    pub fn for_agent(&self) -> Vec<(String, String)> {
        let kinds = self.check.iter().filter_map(|check| Some(check.to_possible_value()?.get_name().to_owned()));
        let budget = self.budget.map(|budget| ("budget".into(), budget.as_secs_f64().to_string()));
        [("check".into(), kinds.collect::<Vec<_>>().join(","))].into_iter().chain(budget).collect()
    }

    /// The same budgets, for all findings of one kind.
    pub fn for_kind(&self, kind: Kind) -> Self {
        let check = match kind {
            Kind::Race => Check::Race,
            Kind::Deadlock | Kind::LostWakeup => Check::Deadlock,
            Kind::Nondeterminism | Kind::Failure => Check::Nondeterminism,
            Kind::FinalState => Check::FinalState,
        };
        Self { check: vec![check], only: Vec::new(), ..self.clone() }
    }

    /// The variables and lines that the analysis is narrowed to.
    pub fn only(&self) -> impl Iterator<Item = &str> {
        self.only.iter().map(|only| only.trim())
    }
}

/// Which findings count, and where their sources are.
#[derive(Args)]
#[command(next_help_heading = "Findings")]
pub struct Judging {
    #[arg(long = options::SUPPRESSIONS.name, help = options::SUPPRESSIONS.help, value_name = "FILE")]
    suppressions: Vec<PathBuf>,
    #[arg(long = options::BASELINE.name, help = options::BASELINE.help, value_name = "FILE")]
    baseline: Option<PathBuf>,
    #[arg(long = options::SOURCES.name, help = options::SOURCES.help, value_name = "DIR")]
    sources: Vec<PathBuf>,
}

/// [`Judging`], with its files read.
pub struct Judge {
    rules: Rules,
    sources: Vec<PathBuf>,
}

impl Judging {
    /// These options as the agent's, whose JVM may have another working folder.
    pub fn for_agent(&self) -> Result<Vec<(String, String)>> {
        let files = self.suppressions.iter().map(|file| ("suppressions", file));
        let files = files.chain(self.baseline.iter().map(|file| ("baseline", file)));
        let files = files.chain(self.sources.iter().map(|folder| ("sources", folder)));
        files.map(|(key, path)| Ok((key.to_owned(), std::path::absolute(path)?.display().to_string()))).collect()
    }

    /// Reads the files, so that a mistake in one shows before any long work.
    pub fn load(&self) -> Result<Judge> {
        for folder in &self.sources {
            ensure!(folder.exists(), "--sources: {} does not exist", folder.display());
        }
        let suppressions = (!self.suppressions.is_empty()).then(|| Suppressions::load(&self.suppressions));
        let baseline = self.baseline.as_deref().map(Baseline::load);
        Ok(Judge {
            rules: Rules { suppressions: suppressions.transpose()?, baseline: baseline.transpose()?, build: None },
            sources: if self.sources.is_empty() { vec![".".into()] } else { self.sources.clone() },
        })
    }
}

impl Judge {
    /// The same judge, but one that has no suppressions and no baseline.
    pub fn strict(self) -> Self {
        Self { rules: Rules::default(), ..self }
    }

    /// The same judge, for the traces of a command. If that is a build, only the project's own code counts.
    pub fn of_traces(mut self, traces: &[PathBuf], is_build: bool) -> Self {
        let launches = traces.iter().filter_map(|trace| Suite::of_trace(trace)).map(|suite| suite.journal.launch);
        let launches: Vec<_> = launches.filter(|launch| is_build || launch.plugin.is_some()).collect();
        self.rules.build = (!launches.is_empty()).then(|| Build::new(launches));
        self
    }

    /// Whether a class is the project's, and not part of the JDK, of a test framework or of a build's dependency.
    pub fn owns(&self, class: &str) -> bool {
        self.rules.build.as_ref().map_or(!is_jdk(class) && !is_framework(class), |build| build.owns(class))
    }

    /// Finds the report's sources, sets aside what is accepted, and ranks the rest.
    pub fn judge(&self, report: &mut Report) {
        report.add_sources(&self.sources);
        self.accept(report);
    }

    /// As [`Self::judge`], without the search for sources.
    pub fn accept(&self, report: &mut Report) {
        self.rules.apply(report);
    }
}

/// Which results fail the command.
#[derive(Args)]
pub struct Threshold {
    #[arg(long = options::FAIL_ON.name, help = options::FAIL_ON.help, value_name = "FINDINGS", value_delimiter = ',', ignore_case = true, default_value = "any")]
    fail_on: Vec<FailOn>,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum FailOn {
    /// All findings that are not accepted
    Any,
    /// All but those with which a replay passed
    Harmful,
    /// Undecided candidates too
    Undecided,
    /// None
    None,
}

impl Threshold {
    /// The exit status for a report.
    pub fn status(&self, report: &Report) -> u8 {
        let has = |word| self.fail_on.contains(&word);
        let counts = |finding: &Finding| match has(FailOn::Harmful) && !has(FailOn::Any) {
            true => finding.status != Some(Status::Reproduced),
            false => has(FailOn::Any) || !has(FailOn::None),
        };
        let fails = report.findings.iter().any(counts) || has(FailOn::Undecided) && !report.undecided.is_empty();
        if fails { exit::FOUND } else { exit::of_coverage(report) }
    }
}

/// What the agent records.
#[derive(Args, Default)]
#[command(next_help_heading = "Recording")]
pub struct Scope {
    #[arg(long = options::INCLUDE.name, help = options::INCLUDE.help, value_name = "NAMES", value_delimiter = ',')]
    include: Vec<String>,
    #[arg(long = options::EXCLUDE.name, help = options::EXCLUDE.help, value_name = "NAMES", value_delimiter = ',')]
    exclude: Vec<String>,
    #[arg(long = options::LIMIT.name, help = options::LIMIT.help, value_name = "MEGABYTES")]
    limit: Option<u64>,
    #[arg(long, help = options::DETAIL.help)]
    full_detail: bool,
    #[arg(skip)]
    plugin: Option<Plugin>,
    /// What the agent passes on to `racewit judge`.
    #[arg(skip)]
    pub analysis: Vec<(String, String)>,
}

impl Scope {
    /// What a test JVM recorded.
    pub fn of(launch: &Launch) -> Self {
        let mut scope = Self::default();
        scope.inherit(launch);
        scope
    }

    /// Adds what a test JVM recorded.
    pub fn inherit(&mut self, launch: &Launch) {
        self.include.extend_from_slice(&launch.include);
        self.exclude.extend_from_slice(&launch.exclude);
        self.plugin = launch.plugin;
    }

    /// Options with which the agent records this much, and leaves the analysis to its caller.
    pub fn agent_options(&self) -> AgentOptions {
        AgentOptions {
            include: self.include.clone(),
            exclude: self.exclude.clone(),
            limit: self.limit,
            full_detail: self.full_detail,
            record_only: true,
            plugin: self.plugin,
            analysis: self.analysis.clone(),
            ..AgentOptions::default()
        }
    }
}

/// Where results go.
#[derive(Args)]
#[command(next_help_heading = "Output")]
pub struct Output {
    #[arg(long = options::OUT.name, help = options::OUT.help, value_name = "DIR", default_value = DEFAULT_OUT)]
    pub out: PathBuf,
    #[arg(long = command::FORMAT, help = options::FORMATS.help, value_name = "FORMATS", value_delimiter = ',', default_value = "html")]
    pub formats: Vec<Format>,
}

/// Reads a time such as `500ms` or `2m`. A bare number is seconds.
pub fn duration(text: &str) -> Result<Duration, String> {
    let time = match text.trim().parse() {
        Ok(seconds) => Duration::try_from_secs_f64(seconds).ok(),
        Err(_) => humantime::parse_duration(text.trim()).ok(),
    };
    // Anything longer means "never", and would overflow a deadline.
    let year = Duration::from_secs(365 * 24 * 3600);
    time.map(|time| time.min(year)).ok_or_else(|| "expected a time such as 500ms, 10s or 2m".into())
}
