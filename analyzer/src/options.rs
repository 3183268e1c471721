//! What to look for, and for how long.

use std::ffi::OsString;
use std::time::Duration;

use racewit_trace::Kind;

/// What to look for, and for how long.
#[derive(Clone, Debug)]
pub struct Options {
    /// The kinds of finding. [`Kind::Deadlock`] includes lost wake-ups.
    pub kinds: Vec<Kind>,
    /// What decides the candidates that survive pruning.
    pub engine: Engine,
    /// The time after which one candidate is left undecided.
    pub budget: Duration,
    /// The time after which all remaining candidates are left undecided.
    pub time_limit: Option<Duration>,
    /// Which candidates to decide.
    pub only: Only,
    /// From so many events on, variables are screened first, and a part of the index is tried before the whole. That
    /// changes no finding, but the funnel then counts only what the screen lets through.
    pub long_trace: usize,
    /// A program and its arguments that [serves as the solver](crate::serve_solver) on its standard input and output.
    /// With none, Z3 runs on a thread, where nothing can stop it or bound its memory.
    pub solver: Vec<OsString>,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            kinds: vec![Kind::Race, Kind::Deadlock],
            engine: Engine::Auto,
            budget: Duration::from_secs(5),
            time_limit: None,
            only: Only::default(),
            long_trace: 100_000,
            solver: Vec::new(),
        }
    }
}

/// What decides the candidates that survive pruning.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Engine {
    /// The cheapest tier that can.
    #[default]
    Auto,
    /// Z3 alone.
    Smt,
}

/// Narrows the analysis to some candidates. An empty list narrows nothing.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Only {
    /// A candidate's variable must have one of these names, or end with one after a `.` or a `$`.
    pub variables: Vec<String>,
    /// One of a candidate's events must be at this location; with several, all of its events must be at them.
    pub locations: Vec<String>,
}
