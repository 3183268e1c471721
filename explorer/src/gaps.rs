//! The reasons why a search may have missed something.

use std::collections::BTreeMap;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Gap {
    /// The agent's words for a value that it took for a constant.
    Approximation(String),
    /// The solver gave up on the branch at this location.
    Unsolved(String),
    LeftPath,
    LeftSchedule,
    UndecidedRead,
    DroppedSchedule,
    SchedulesLeftAlone,
    /// The order of the steps at this location is fixed in every prediction.
    FixedOrder(String),
    Pruned,
}

/// How often each gap was met.
#[derive(Clone, Default)]
pub struct Gaps(BTreeMap<Gap, u64>);

impl Gaps {
    pub fn add(&mut self, gap: Gap, times: u64) {
        if times > 0 {
            *self.0.entry(gap).or_default() += times;
        }
    }

    pub fn add_once(&mut self, gap: Gap) {
        self.0.insert(gap, 1);
    }

    pub fn sentences(&self) -> Vec<String> {
        let sentence = |(gap, &times): (&Gap, &u64)| {
            let what = match gap {
                Gap::Approximation(what) => what.clone(),
                Gap::Unsolved(at) => format!("the solver gave up on the branch at {at}"),
                Gap::SchedulesLeftAlone => "the schedule was left alone; `--vary schedules` changes it".into(),
                Gap::FixedOrder(at) => {
                    format!("what the call at {at} finds depends on the schedule, and was not varied in every way")
                }
                Gap::Pruned => "a path was pruned; `--no-prune` runs it".into(),
                Gap::LeftPath => "a run did not take the path that its inputs were solved for".into(),
                Gap::LeftSchedule => "a run did not keep to the witness that steered it".into(),
                Gap::UndecidedRead => "whether a read or a race can go another way was not decided".into(),
                Gap::DroppedSchedule => "a schedule was dropped, since too many were waiting".into(),
            };
            if times == 1 { what } else { format!("{what} ({times} times)") }
        };
        self.0.iter().map(sentence).collect()
    }
}
