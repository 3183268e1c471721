//! Asks the analyzer what else a run's reads can see.

use super::checks::{Checks, checks};
use super::handovers::Handover;
use std::time::{Duration, Instant};

use racewit_analyzer::{Control, Finding, Only, Options};
use racewit_trace::{EventId, Kind, Op, Schedule, Trace, Value};
use rustc_hash::FxHashSet;

use super::question::{Question, Seen};
use crate::{Gap, Gaps};

/// A witness here is only a place to start from, so it gets less time than a finding does.
const BUDGET: Duration = Duration::from_secs(1);
const TIME_LIMIT: Duration = Duration::from_secs(20);
/// The most other values that are sought for one read in one run.
const MAX_VALUES: usize = 8;

pub struct Predictor<'a> {
    pub options: crate::Options<'a>,
    pub control: &'a Control,
}

/// A prefix after which a read would see this write, or the initial value.
pub struct Variation {
    pub read: EventId,
    pub write: Option<EventId>,
    pub schedule: Schedule,
    /// The other thread's read that the prefix was made to keep.
    pub check: Option<EventId>,
}

impl Predictor<'_> {
    pub fn races(&self, trace: &Trace, gaps: &mut Gaps) -> Vec<Finding> {
        self.analyse(trace, Kind::Race, gaps)
    }

    /// For each read after the `pins`, a variation for each other value that it can see once they have happened.
    pub fn variations(
        &self,
        trace: &Trace,
        pins: &[EventId],
        ignored: &FxHashSet<EventId>,
        gaps: &mut Gaps,
    ) -> Vec<Variation> {
        let (mut found, mut seen) = (Vec::new(), Vec::<Seen>::new());
        let mut question = Some(Question::any_other_value(trace, pins, ignored, &Checks::default()));
        for _ in 0..MAX_VALUES {
            let Some(asked) = question else { break };
            let earlier = std::mem::take(&mut seen);
            for finding in self.analyse(&asked.trace, Kind::Nondeterminism, gaps) {
                let (read, schedule) = asked.answer(&finding);
                let known = earlier.iter().find(|seen| seen.read == read).cloned();
                let Some(mut known) = known.or_else(|| Seen::recorded(trace, read)) else { continue };
                let (write, value) = last_write(trace, &schedule, &known);
                if !known.values.contains(&value) {
                    known.values.push(value);
                    seen.push(known);
                    found.push(Variation { read, write, schedule: runs(trace, &schedule), check: None });
                }
            }
            question = Question::unseen_value(trace, pins, &seen);
        }
        let mut checks = checks(trace);
        checks.retain(|read, _| found.iter().any(|variation| variation.read == *read));
        if !checks.is_empty() {
            found.extend(self.after_checks(
                trace,
                &Question::any_other_value(trace, pins, ignored, &checks),
                &checks,
                gaps,
            ));
        }
        found
    }

    /// For each of these that can be missed, the prefix after which its taker misses it.
    pub fn missed(
        &self,
        trace: &Trace,
        pins: &[EventId],
        handovers: &[Handover],
        gaps: &mut Gaps,
    ) -> Vec<(Handover, Schedule)> {
        if handovers.is_empty() {
            return Vec::new();
        }
        let asked = Question::missed_handover(trace, pins, handovers);
        let missed = |finding: Finding| {
            let (taker, schedule) = asked.answer(&finding);
            Some((*handovers.iter().find(|it| it.taker == taker)?, runs(trace, &schedule)))
        };
        self.analyse(&asked.trace, Kind::Nondeterminism, gaps).into_iter().filter_map(missed).collect()
    }

    fn after_checks(&self, trace: &Trace, asked: &Question, checks: &Checks, gaps: &mut Gaps) -> Vec<Variation> {
        let variation = |finding: Finding| {
            let (read, schedule) = asked.answer(&finding);
            let (write, _) = last_write(trace, &schedule, &Seen::recorded(trace, read)?);
            Some(Variation { read, write, schedule: runs(trace, &schedule), check: checks.get(&read).copied() })
        };
        self.analyse(&asked.trace, Kind::Nondeterminism, gaps).into_iter().filter_map(variation).collect()
    }

    fn analyse(&self, trace: &Trace, kind: Kind, gaps: &mut Gaps) -> Vec<Finding> {
        let crate::Options { analysis, deadline, .. } = self.options;
        let left = deadline.map_or(TIME_LIMIT, |deadline| deadline.saturating_duration_since(Instant::now()));
        let options = Options {
            kinds: vec![kind],
            budget: analysis.budget.min(BUDGET),
            time_limit: Some(left.min(TIME_LIMIT)),
            only: Only::default(),
            ..analysis.clone()
        };
        let analysis = racewit_analyzer::analyze(trace, &options, self.control);
        gaps.add(Gap::UndecidedRead, analysis.undecided.len() as u64);
        analysis.findings
    }
}

/// The write that a read would see after these events, and its value.
fn last_write(trace: &Trace, events: &[EventId], read: &Seen) -> (Option<EventId>, Value) {
    let written = |&event: &EventId| match trace.event(event).op {
        Op::Write { variable, value, .. } | Op::Update { variable, to: value, .. } if variable == read.variable => {
            Some((Some(event), value))
        }
        _ => None,
    };
    events.iter().rev().find_map(written).unwrap_or((None, trace.variables[read.variable.index()].initial))
}

fn runs(trace: &Trace, events: &[EventId]) -> Schedule {
    let same_thread = |a: &EventId, b: &EventId| trace.thread_of(*a) == trace.thread_of(*b);
    events.chunk_by(same_thread).map(|run| (trace.thread_of(run[0]), run.len() as u32)).collect()
}
