//! The search for schedules: each witness of a varying read or a race becomes the start of a new run.
//!
//! The reads that were changed to get to a run are *pinned*: what is predicted from that run keeps them. So a run
//! in which three reads see other writes is three steps from the first.

mod checks;
mod handovers;
mod predict;
mod question;
mod sightings;

use handovers::Handover;
use std::collections::VecDeque;
use std::rc::Rc;

use predict::Predictor;
use racewit_analyzer::Control;
use racewit_trace::exploration::Inputs;
use racewit_trace::launch::Order;
use racewit_trace::recorded::Recording;
use racewit_trace::witness::Witness;
use racewit_trace::{EventId, Kind, Schedule};
use rustc_hash::{FxHashMap, FxHashSet};
use sightings::{History, Novelty};
pub use sightings::{Sighting, Sightings};

use crate::{Gap, Gaps, Options, Run, Steering, Trial, cause};

/// Each waiting schedule holds a plan in memory.
const MAX_WAITING: usize = 4096;
/// In a brief search, how many runs may change a read by one thread at one place.
const TRIES: u32 = 5;
const HANDOVER_TRIES: u32 = 2;
/// It ends once so many more runs have left their schedules than have kept to them.
const MISSES: i32 = 2;

pub struct ScheduleSearch<'a> {
    predictor: Predictor<'a>,
    history: History,
    /// By [`Novelty`], as it was when last looked at. It only ever falls.
    waiting: [VecDeque<Trial>; 3],
    /// Each race by its variable and locations.
    races: FxHashSet<(String, Vec<String>)>,
    /// In a brief search: how many runs have changed a read at each place.
    tries: FxHashMap<u64, u32>,
    misses: i32,
}

impl<'a> ScheduleSearch<'a> {
    pub fn new(options: Options<'a>, control: &'a Control) -> Self {
        let (history, waiting, races, tries) = Default::default();
        Self { predictor: Predictor { options, control }, history, waiting, races, tries, misses: 0 }
    }

    /// Notes what a run's reads saw, and predicts what else they can see. `inputs` are those that the run saw.
    pub fn learn(&mut self, trial: &Trial, inputs: Inputs, run: &Run, gaps: &mut Gaps) {
        let pins = trial.steering.as_ref().map_or(&[][..], |steering| &steering.pins);
        let all: Vec<Sightings> = run.recordings.iter().map(Sightings::of).collect();
        let is_seen = |pin| all.iter().any(|sightings| sightings.read_of(pin).is_some());
        // A hand-over that is missed leaves no trace of that.
        let visible = pins.len() - usize::from(trial.steering.as_ref().is_some_and(|it| it.missed.is_some()));
        gaps.add(
            Gap::LeftSchedule,
            (trial.steering.is_some() && !(run.reached && pins[..visible].iter().all(is_seen))).into(),
        );
        self.misses += i32::from(trial.steering.is_some()) * if run.reached { -1 } else { 1 };
        let ran_new_code = self.history.add(trial.path, pins, &all);
        if run.failed {
            return;
        }
        let mut found = Vec::new();
        for (recording, sightings) in run.recordings.iter().zip(&all) {
            if !self.predictor.options.is_brief {
                found.extend(self.new_races(recording, gaps));
            }
            found.extend(self.other_writes(trial.path, pins, recording, sightings, gaps));
            if !self.predictor.options.is_brief || visible == pins.len() && visible <= 1 {
                found.extend(self.missed_handovers(trial.path, pins, recording, sightings, gaps));
            }
        }
        let room = MAX_WAITING.saturating_sub(self.waiting.iter().map(VecDeque::len).sum());
        gaps.add(Gap::DroppedSchedule, found.len().saturating_sub(room) as u64);
        let trials = found.into_iter().take(room).map(|steering| Trial {
            inputs: inputs.clone(),
            steering: Some(steering),
            route: None,
            ..trial.clone()
        });
        // A changed read that has led into new code is the likeliest to lead further.
        for trial in if ran_new_code { trials.rev().collect() } else { trials.collect::<Vec<_>>() } {
            let Some(novelty) = self.novelty(&trial) else { continue };
            let queue = &mut self.waiting[novelty as usize];
            if ran_new_code { queue.push_front(trial) } else { queue.push_back(trial) }
        }
    }

    /// The next schedule in which reads see what they have not seen together.
    pub fn next(&mut self) -> Option<Trial> {
        match self.predictor.options.is_brief {
            true => (self.misses < MISSES).then(|| self.take_least_tried())?,
            false => self.take(Novelty::Write).or_else(|| self.take(Novelty::Combination)),
        }
    }

    /// Every place gets a first try before any gets a second. Among equals, the fewest changes come first.
    fn take_least_tried(&mut self) -> Option<Trial> {
        loop {
            let rank = |trial: &Trial| {
                let Steering { pins, missed, .. } = trial.steering.as_ref()?;
                let (place, most) = (pins.last()?.place(), if missed.is_some() { HANDOVER_TRIES } else { TRIES });
                Some((self.tries.get(&place).copied().unwrap_or(0), pins.len(), place)).filter(|it| it.0 < most)
            };
            let queues = self.waiting.iter().enumerate();
            let ranked = queues.flat_map(|(queue, trials)| {
                trials.iter().enumerate().filter_map(move |(index, trial)| Some((rank(trial)?, queue, index)))
            });
            let ((.., place), queue, index) = ranked.min_by_key(|&((tries, changes, _), ..)| (tries, changes))?;
            let trial = self.waiting[queue].remove(index)?;
            if self.novelty(&trial).is_some() {
                *self.tries.entry(place).or_default() += 1;
                return Some(trial);
            }
        }
    }

    /// The next schedule that has been run only with other inputs.
    pub fn next_spare(&mut self) -> Option<Trial> {
        self.take(Novelty::Inputs)
    }

    pub fn untried(&self) -> u64 {
        self.waiting.iter().flatten().filter(|trial| self.novelty(trial).is_some()).count() as u64
    }

    fn take(&mut self, wanted: Novelty) -> Option<Trial> {
        loop {
            let trial = self.waiting[wanted as usize].pop_front()?;
            match self.novelty(&trial) {
                Some(novelty) if novelty == wanted => return Some(trial),
                Some(novelty) => self.waiting[novelty as usize].push_back(trial),
                None => {}
            }
        }
    }

    fn novelty(&self, trial: &Trial) -> Option<Novelty> {
        self.history.novelty(trial.path, &trial.steering.as_ref()?.pins)
    }

    /// Both orders of each race that no earlier run had. One of them often loses an update in a single step.
    fn new_races(&mut self, recording: &Recording, gaps: &mut Gaps) -> Vec<Steering> {
        let mut found = Vec::new();
        for race in self.predictor.races(&recording.trace, gaps) {
            let trace = &recording.trace;
            let mut locations = locations(recording, &race.events);
            locations.sort();
            let variable = race.variable.map_or("", |variable| trace.variable_name(variable));
            if self.races.insert((variable.to_owned(), locations)) {
                let witness = witness(recording, Kind::Race, &race.events, &race.schedule);
                let steering = |order| Steering { witness: Rc::clone(&witness), order, pins: Vec::new(), missed: None };
                found.extend([Order::Swapped, Order::Recorded].map(steering));
            }
        }
        found
    }

    fn missed_handovers(
        &self,
        path: u64,
        pins: &[Sighting],
        recording: &Recording,
        sightings: &Sightings,
        gaps: &mut Gaps,
    ) -> Vec<Steering> {
        let (held, reads) = sightings.among(pins);
        let handovers = handovers::handovers(recording, reads.iter().max().copied());
        let steering = |(Handover { taker, giver, .. }, schedule)| {
            let pins = [&held[..], &[sightings.sighting(taker, Some(giver))?.missed()]].concat();
            self.history.novelty(path, &pins)?;
            let witness = witness(recording, Kind::Nondeterminism, &[taker], &schedule);
            Some(Steering {
                witness,
                order: Order::default(),
                pins,
                missed: Some(cause::of_handover(recording, taker, giver)),
            })
        };
        self.predictor.missed(&recording.trace, &reads, &handovers, gaps).into_iter().filter_map(steering).collect()
    }

    fn other_writes(
        &self,
        path: u64,
        pins: &[Sighting],
        recording: &Recording,
        sightings: &Sightings,
        gaps: &mut Gaps,
    ) -> Vec<Steering> {
        let (held, reads) = sightings.among(pins);
        let steering = |variation: predict::Variation| {
            let check = variation.check.and_then(|check| sightings.of_read(check)).filter(|it| !held.contains(it));
            let pins = [&held[..], check.as_slice(), &[sightings.sighting(variation.read, variation.write)?]].concat();
            self.history.novelty(path, &pins)?;
            let witness = witness(recording, Kind::Nondeterminism, &[variation.read], &variation.schedule);
            Some(Steering { witness, order: Order::default(), pins, missed: None })
        };
        self.predictor
            .variations(&recording.trace, &reads, &sightings.spins, gaps)
            .into_iter()
            .filter_map(steering)
            .collect()
    }
}

fn witness(recording: &Recording, kind: Kind, events: &[EventId], schedule: &Schedule) -> Rc<Witness> {
    Rc::new(Witness::new(kind, None, locations(recording, events)).with_plan(recording.plan(kind, events, schedule)))
}

fn locations(recording: &Recording, events: &[EventId]) -> Vec<String> {
    events.iter().map(|&event| recording.frame(event).location()).collect()
}
