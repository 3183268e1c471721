//! What each test of a suite has yet to be steered to.

use std::collections::{HashSet, VecDeque};

use anyhow::Result;
use indexmap::{IndexMap, IndexSet};
use racewit_explorer::HoldSearch;
use racewit_report::{Finding, Key, Report, Status};
use racewit_trace::Kind;
use racewit_trace::recorded::{Hold, Pattern, Recording};
use racewit_trace::witness::{Aim, Witness};

use super::Limits;
use super::proof::aims;
use super::recall::is_recalled;
use super::search::has_failed;
use crate::options::Judge;

/// What a suite's recorded run says is worth trying.
#[derive(Default)]
pub(super) struct Prospects {
    pub holds: Vec<Hold>,
    /// The tests that a search could make do something else: their threads share something, or their tasks could move.
    pub sharing: IndexSet<String>,
    pub is_of_service: bool,
    /// The tests that wait for nothing outside their JVM.
    self_contained: HashSet<String>,
}

/// What one run of a test is for.
pub(super) enum Goal {
    /// That the threads of the race with this key meet.
    Race(Key, Aim),
    /// That they meet, and go on in the other order.
    Swap(Key, Aim),
    Holds(Vec<Hold>),
}

/// One test's goals.
pub(super) struct Goals {
    pub next: VecDeque<Goal>,
    /// What follows those.
    search: HoldSearch,
    /// How many of the first are races, or the first hold at some place.
    pub urgent: usize,
    pub hurries: bool,
    /// Whether it has been seen not to pass twice in one JVM.
    pub needs_fresh_jvm: bool,
}

/// By test.
pub(super) type Agenda = IndexMap<String, Goals>;

impl Prospects {
    pub fn of(recording: &Recording, judge: &Judge, limits: Limits) -> Self {
        let holds = recording.holds(|class| judge.owns(class), limits.longest_hold());
        let moving = holds.iter().filter(|hold| hold.pattern == Pattern::Tasks).filter_map(|it| it.aim.test.as_deref());
        let sharing = recording.tests_that_share().into_iter().chain(moving).map(str::to_owned).collect();
        let mut self_contained: HashSet<_> = holds.iter().filter_map(|hold| hold.aim.test.clone()).collect();
        self_contained.retain(|test| !recording.acts_outside(Some(test)));
        Self { holds, sharing, is_of_service: recording.is_of_service(), self_contained }
    }

    pub fn retain(&mut self, is_wanted: impl Fn(&str) -> bool) {
        self.holds.retain(|hold| hold.aim.test.as_deref().is_some_and(&is_wanted));
        self.sharing.retain(|test| is_wanted(test));
    }
}

impl Goal {
    /// Its aims, for a test that has run so often before.
    pub fn aims(&self, run: u32, hurries: bool) -> Vec<Aim> {
        let all = match self {
            Self::Race(_, aim) | Self::Swap(_, aim) => vec![aim.clone()],
            Self::Holds(holds) => aims(holds, hurries),
        };
        all.into_iter().map(|aim| Aim { run, ..aim }).collect()
    }
}

impl Goals {
    /// Has so many ready, if there are that many.
    pub fn fill(&mut self, count: usize) {
        self.next.extend(self.search.by_ref().take(count.saturating_sub(self.next.len())).map(Goal::Holds));
    }

    pub fn take(&mut self) -> Option<Goal> {
        self.urgent = self.urgent.saturating_sub(1);
        self.next.pop_front()
    }

    pub fn put_back(&mut self, goal: Goal) {
        self.urgent += 1;
        self.next.push_front(goal);
    }

    pub fn untried(&self) -> usize {
        self.next.len() + self.search.untried()
    }
}

/// The goals of those of `tests` that have any: their races that have not been reached yet, and then their holds.
pub(super) fn agenda(report: &Report, tests: &[String], prospects: &Prospects, effort: u64) -> Result<Agenda> {
    let mut all: IndexMap<_, (Vec<_>, Vec<_>)> = tests.iter().map(|test| (test.clone(), Default::default())).collect();
    let is_open = |it: &&Finding| {
        it.kind == Kind::Race && it.status.is_none_or(|status| status == Status::Predicted && !is_recalled(it))
    };
    for finding in report.findings.iter().filter(is_open) {
        if let Some(aim) = Witness::read(finding.witness.as_ref())?.aim(0)
            && let Some((races, _)) = aim.test.as_ref().and_then(|test| all.get_mut(test))
        {
            races.push((finding.key(), aim));
        }
    }
    // A round is not recorded, so it would not show the races of tasks that have moved.
    for hold in prospects.holds.iter().filter(|hold| hold.pattern != Pattern::Tasks) {
        if let Some((_, holds)) = hold.aim.test.as_ref().and_then(|test| all.get_mut(test)) {
            holds.push(hold.clone());
        }
    }
    all.retain(|test, (races, holds)| !(races.is_empty() && holds.is_empty() || has_failed(report, test)));
    let goals = |(test, (races, holds)): (String, (Vec<(Key, Aim)>, _))| {
        let (search, hurries) = (HoldSearch::new(holds, effort), prospects.self_contained.contains(&test));
        let next = races.iter().map(|(key, aim)| Goal::Race(key.clone(), aim.clone())).collect();
        let mut goals =
            Goals { next, urgent: races.len() + search.first_left(), search, hurries, needs_fresh_jvm: false };
        goals.fill(goals.urgent);
        goals.next.extend(races.into_iter().map(|(key, aim)| Goal::Swap(key, aim.swapped())));
        (test, goals)
    };
    Ok(all.into_iter().map(goals).collect())
}
