//! The search by holds with a fresh JVM for each schedule. Each run is recorded, and predicted from in turn.

use std::collections::HashSet;
use std::num::NonZero;
use std::thread;
use std::time::Duration;

use anyhow::Result;
use racewit_explorer::HoldSearch;
use racewit_report::{Report, Stop};
use racewit_trace::launch::Order;
use racewit_trace::recorded::{Hold, Pattern};
use rayon::prelude::*;

use super::account::{add_gap, count_runs, explains_failure, leave_untried};
use super::proof::{aims, steering};
use super::{Confirmer, Limits};
use crate::execution::{Execution, Runner, Usual};
use crate::progress;

/// A run that has begun may take this long after the deadline.
const OVERTIME: Duration = Duration::from_secs(2);

/// One search, from one run that passed.
pub struct Holding<'a> {
    confirmer: &'a Confirmer<'a>,
    pub search: HoldSearch,
    usual: Usual,
    /// The places that runs have been at.
    places: HashSet<i64>,
    /// Whether runs can neither meet each other nor wait for anything outside. They then share the cores, and hurry.
    is_self_contained: bool,
}

impl<'a> Holding<'a> {
    /// Only the holds that `is_wanted` accepts are started from.
    pub fn new(confirmer: &'a Confirmer, passed: &Execution, effort: u64, is_wanted: fn(&Hold) -> bool) -> Self {
        let (mut holds, mut places) = (Vec::new(), HashSet::new());
        let mut is_self_contained = confirmer.runner.program.is_java() && passed.traces.len() == 1;
        // The search by plans says so if a trace cannot be read.
        for recording in (0..passed.traces.len()).filter_map(|jvm| passed.recording(jvm)) {
            let all = recording.holds(|class| confirmer.judge.owns(class), confirmer.limits.longest_hold());
            holds.extend(all.into_iter().filter(is_wanted));
            places.extend(recording.places());
            is_self_contained &= !recording.acts_outside(None);
        }
        Self { confirmer, search: HoldSearch::new(holds, effort), usual: Usual::of(passed), places, is_self_contained }
    }

    /// Tries so many schedules at most, and stops at the first failure.
    pub fn run(&mut self, report: &mut Report, mut most: usize, limits: Limits) -> Result<()> {
        while most > 0 && limits.allow_more() && !report.findings.iter().any(explains_failure) {
            let cores = thread::available_parallelism().map_or(1, NonZero::get);
            let batch: Vec<_> =
                self.search.by_ref().take(if self.is_self_contained { cores.min(most) } else { 1 }).collect();
            let Some(first) = batch.first() else { break };
            let status =
                || format!("Holding a thread at {}{}", first[0].aim.at.at, self.confirmer.limits.time_left_in_words());
            let left = self.confirmer.limits.time_left().map_or(Duration::MAX, |left| left + OVERTIME);
            let (runner, hurries) = (self.confirmer.runner, self.is_self_contained);
            let runner = Runner { limit: runner.limit.min(left), ..runner };
            let run =
                |holds: &Vec<Hold>| runner.replay(&runner.stage(&steering(aims(holds, hurries)))?, Order::default());
            let runs = progress::show(status, || batch.par_iter().map(run).collect::<Result<Vec<_>>>())?;
            most -= batch.len();
            for (holds, run) in batch.iter().zip(runs) {
                count_runs(report, 1, run.has_reached().into());
                if run.has_reached() && !report.findings.iter().any(explains_failure) {
                    self.take_in(holds, &run, report)?;
                }
            }
        }
        Ok(())
    }

    /// Says what is left.
    pub fn close(self, report: &mut Report) {
        let stop = match self.confirmer.limits.allow_more() {
            _ if report.findings.iter().any(explains_failure) => Stop::Failure,
            true => Stop::Runs,
            false => Stop::Time,
        };
        if self.search.untried() > 0 {
            leave_untried(report, stop, self.search.untried());
        }
    }

    fn take_in(&mut self, holds: &[Hold], run: &Execution, report: &mut Report) -> Result<()> {
        let confirmer = self.confirmer;
        if self.usual.failure(run).is_some() || run.status.is_none() && confirmer.limits.allow_more() {
            match confirmer.prove(holds, &self.usual)? {
                Some(proved) => super::add_proved(report, proved),
                None if run.status.is_none() => {
                    let gap = format!("a run with a thread held up at {} had to be ended", holds[0].aim.at.at);
                    add_gap(report, Stop::Finished, 1, gap);
                }
                None if self.is_self_contained => self.is_self_contained = false,
                None => {
                    let gap = format!("a run failed with a thread held up at {}, but not again", holds[0].aim.at.at);
                    add_gap(report, Stop::Finished, 1, gap);
                }
            }
            confirmer.judge.judge(report);
            return Ok(());
        } else if run.status.is_none() {
            leave_untried(report, Stop::Time, 1);
            return Ok(());
        }
        confirmer.passes_again();
        if self.learn(holds, run) || holds.iter().any(|hold| hold.pattern == Pattern::Tasks) {
            let mut found = confirmer.analyse(run).unwrap_or_default();
            found.findings.retain(|new| report.findings.iter().chain(&report.accepted).all(|it| it.key() != new.key()));
            report.add(found);
            confirmer.judge.judge(report);
            *report = confirmer.confirm(std::mem::take(report), &self.usual)?;
        }
        Ok(())
    }

    /// Gives whether the run took a new path.
    fn learn(&mut self, holds: &[Hold], run: &Execution) -> bool {
        let (Confirmer { judge, limits, .. }, known) = (self.confirmer, self.places.len());
        let mut is_new = false;
        for recording in (0..run.traces.len()).filter_map(|jvm| run.recording(jvm)) {
            is_new |= self.search.learn(holds, recording.holds(|class| judge.owns(class), limits.longest_hold()));
            self.places.extend(recording.places());
        }
        is_new || self.places.len() > known
    }
}
