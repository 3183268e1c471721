//! The search that holds threads up. A schedule is one to three holds, and needs no prefix, so it goes where plans do
//! not: through pools, sockets and frameworks.

use std::collections::BTreeMap;

use fastrand::Rng;
use racewit_trace::recorded::{Hold, Pattern};
use rustc_hash::FxHashSet;

const MOST_HOLDS: usize = 3;
const SEED: u64 = 0x7261_6365;
/// So many draws in a row that have all been had mean that no other is left.
const MISSES: usize = 64;

/// The keys of the place at which a thread is held, and of the one that another is to pass.
type Places = (i64, i64);

/// The order in which schedules are tried.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Tier {
    /// One hold, at a place of the recorded run.
    First,
    /// One hold, at a call that conflicts inside.
    Call,
    /// A second, at a place that only the first has led to.
    NewPath,
    /// One hold, at another visit or just after a conflict.
    Again,
    Deep,
}

/// Gives the schedules that the runs so far predict, and then seeded random ones.
pub struct HoldSearch {
    waiting: BTreeMap<(Tier, Pattern, usize), Vec<Hold>>,
    /// Every hold that some run has predicted, the pairs of places among them, and their steps.
    pool: Vec<Hold>,
    places: FxHashSet<Places>,
    steps: FxHashSet<(Places, Option<(i64, u32)>)>,
    drawn: FxHashSet<Vec<usize>>,
    random: Rng,
    /// How many more random ones are to be tried.
    draws: u64,
}

impl HoldSearch {
    /// Starts from a recorded run's holds. The random schedules grow in number with the pairs of places, and with
    /// `effort`.
    pub fn new(holds: Vec<Hold>, effort: u64) -> Self {
        let (waiting, pool, places, steps, drawn) = Default::default();
        let mut search = Self { waiting, pool, places, steps, drawn, random: Rng::with_seed(SEED), draws: 0 };
        search.learn(&[], holds);
        let first = search.first_left() as u64;
        search.draws = effort.saturating_mul(first + first * first / 8);
        search
    }

    /// Takes in the holds of the run that a schedule led to. Gives whether any is between new places.
    pub fn learn(&mut self, schedule: &[Hold], holds: Vec<Hold>) -> bool {
        let known = self.places.len();
        for hold in holds {
            let places = (hold.aim.at.key, hold.aim.until.key);
            if !self.steps.insert((places, hold.aim.pause.as_ref().map(|it| (it.thread, it.visit)))) {
                continue;
            }
            let is_new = self.places.insert(places) || schedule.is_empty();
            let tier = match (schedule.len(), is_new && hold.is_first) {
                (0, true) if hold.pattern == Pattern::Calls => Tier::Call,
                (0, true) => Tier::First,
                (1, true) => Tier::NewPath,
                (0, false) => Tier::Again,
                _ => Tier::Deep,
            };
            if schedule.len() < MOST_HOLDS {
                let longer = schedule.iter().chain([&hold]).cloned().collect();
                self.waiting.insert((tier, hold.pattern, self.pool.len()), longer);
            }
            self.pool.push(hold);
        }
        self.places.len() > known
    }

    /// How many of the recorded run's places have had no try.
    pub fn first_left(&self) -> usize {
        self.waiting.keys().take_while(|(tier, ..)| *tier == Tier::First).count()
    }

    /// Likewise, with its calls.
    pub fn calls_left(&self) -> usize {
        self.waiting.keys().take_while(|(tier, ..)| *tier <= Tier::Call).count()
    }

    /// How many predicted schedules have had none.
    pub fn untried(&self) -> usize {
        self.waiting.len()
    }

    fn draw(&mut self) -> Option<Vec<Hold>> {
        self.draws = self.draws.checked_sub(1)?;
        let (size, longest) = (self.pool.len(), self.pool.len().min(MOST_HOLDS));
        for _ in (0..MISSES).filter(|_| longest > 1) {
            let length = self.random.usize(2..=longest);
            let mut chosen = self.random.choose_multiple(0..size, length);
            self.random.shuffle(&mut chosen);
            if self.drawn.insert(chosen.clone()) {
                return Some(chosen.into_iter().map(|index| self.pool[index].clone()).collect());
            }
        }
        None
    }
}

impl Iterator for HoldSearch {
    type Item = Vec<Hold>;

    fn next(&mut self) -> Option<Vec<Hold>> {
        self.waiting.pop_first().map(|(_, schedule)| schedule).or_else(|| self.draw())
    }
}

#[cfg(test)]
mod tests {
    use racewit_trace::witness::{Aim, PlannedPlace};

    use super::*;

    fn hold(key: i64, is_first: bool) -> Hold {
        let at = PlannedPlace { key, at: String::new() };
        let aim = Aim { test: None, run: 0, at: at.clone(), until: at, pause: None };
        Hold { aim, pattern: Pattern::Reversal, variable: None, is_first }
    }

    fn keys(schedules: impl Iterator<Item = Vec<Hold>>) -> Vec<Vec<i64>> {
        schedules.map(|holds| holds.iter().map(|hold| hold.aim.at.key).collect()).collect()
    }

    #[test]
    fn every_place_is_tried_before_a_new_path_and_that_before_another_visit() {
        let mut search = HoldSearch::new(vec![hold(1, false), hold(2, true), hold(3, true)], 1);
        let first = search.next().unwrap();
        assert!(search.learn(&first, vec![hold(3, true), hold(4, true)]));
        assert!(!search.learn(&first, vec![hold(4, true)]));
        assert_eq!(keys(search.take(3)), [vec![3], vec![2, 4], vec![1]]);
    }

    #[test]
    fn random_schedules_are_the_same_each_time_and_come_to_an_end() {
        let all = || keys(HoldSearch::new(vec![hold(1, true), hold(2, true), hold(3, true)], u64::MAX));
        assert_eq!(all(), all());
        assert_eq!(all().into_iter().collect::<FxHashSet<_>>().len(), 3 + 6 + 6);
        assert_eq!(all().len(), 15);
    }
}
