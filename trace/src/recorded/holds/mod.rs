//! The places at which it may be worth holding one thread up, so that two steps of a run change their order.

mod pairs;

use pairs::{Pair, last_step, next_step, pairs};
use racewit_protocol::aim::{ANY_CHILD, ROOT};
use rustc_hash::{FxHashMap, FxHashSet};

use super::Recording;
use crate::witness::{Aim, Gate, Origin, Pause, PlannedPlace, lineage};
use crate::{EventId, VariableId};

/// In milliseconds: the most that a hold grows by while the others compute.
const PATIENCE: u64 = 5_000;

/// A JVM that checks so many classes has a framework to start, which takes longer than its tests do.
const CLASSES_OF_A_FRAMEWORK: u32 = 3000;

/// One switch of threads in a schedule to try.
#[derive(Clone, Debug)]
pub struct Hold {
    /// It has a pause.
    pub aim: Aim,
    /// What the bug would be, if the run failed so.
    pub pattern: Pattern,
    /// The variable that both steps use, if they use one.
    pub variable: Option<String>,
    /// Whether it is the first of its kind in its test, and not just another visit or another step to pass.
    pub is_first: bool,
}

/// How two steps stand to each other. Those that fail most often come first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Pattern {
    /// A thread is held between reading a variable and writing it.
    CheckThenAct,
    /// The test or the main thread reads what the held thread is about to write.
    NoWait,
    /// A pool's worker is held as it begins a task, so that another worker gets the next one.
    Tasks,
    /// Any other two steps that conflict.
    Reversal,
    /// Two calls into the JDK or a dependency conflict inside.
    Calls,
    /// A thread is held just after a step that conflicts with another thread's.
    Preemption,
}

impl Recording {
    /// The holds in the classes that `is_own` accepts, the most promising first. None delays a thread by more than
    /// `millis`.
    pub fn holds(&self, mut is_own: impl FnMut(&str) -> bool, millis: u32) -> Vec<Hold> {
        let own = self.file.frames().filter(|(_, frame)| is_own(&frame.class)).map(|(place, _)| place);
        let (own, trace) = (own.collect::<FxHashSet<_>>(), &self.trace);
        let is_own = &|event| trace.step(event).visit != 0 && own.contains(&trace.step(event).place());
        let mut pairs = pairs(self, is_own);
        pairs.sort_by_key(|pair| pair.pattern);
        // All that the passer did after the held step is to come after the hold has begun.
        let gate =
            |it: &Pair| next_step(self, trace.thread_of(it.passer), it.held, is_own).filter(|&at| at <= it.passer);
        let arrivals = self.arrivals(pairs.iter().flat_map(|pair| [Some(pair.held), gate(pair)]).flatten().collect());
        let name = |event| match self.lasting_lineage(trace.step(event).logical(), self.owner_of(event)) {
            Some(thread) => Some((thread, trace.step(event).visit)),
            None => Some((ANY_CHILD, *arrivals.get(&event)?)),
        };
        let usual = Pause { millis, patience: self.summary.millis.min(PATIENCE) as u32, ..Pause::default() };
        let mut places = FxHashSet::default();
        let of_pair = |pair: &Pair| {
            let (test, at, until) = (self.owner_of(pair.held), self.place_of(pair.held), self.place_of(pair.passer));
            let gate = gate(pair).and_then(|event| Some((self.planned(self.place_of(event)), name(event)?)));
            let (gate, (thread, visit)) =
                (gate.map(|(at, (thread, visit))| Gate { at, thread, visit }), name(pair.held)?);
            let aim = self.aim(test, at, until, Pause { thread, visit, gate, ..usual.clone() });
            let variable = pair.variable.map(|variable| self.subject_at(pair.held, variable));
            // Only a sleeper needs a try of its own: any other thread gets there in the same one. Calls to one method
            // differ in where they come from.
            let difference = match pair.pattern {
                Pattern::NoWait => Some(until),
                Pattern::Calls => last_step(self, pair.held, is_own).map(|event| self.place_of(event)),
                _ => None,
            };
            let is_new = places.insert((test, at, difference));
            Some(Hold { aim, pattern: pair.pattern, variable, is_first: is_new && pair.pattern != Pattern::Preemption })
        };
        let mut tasks = FxHashSet::default();
        let of_worker = |(&logical, &place): (&u32, &u32)| {
            let test = self.sources.logical_threads[logical as usize].test;
            let aim = self.aim(test, place, place, Pause { thread: ANY_CHILD, visit: 1, ..usual.clone() });
            tasks.insert((test, place)).then_some(Hold { aim, pattern: Pattern::Tasks, variable: None, is_first: true })
        };
        let mut holds: Vec<_> =
            pairs.iter().filter_map(of_pair).chain(self.sources.workers.iter().filter_map(of_worker)).collect();
        holds.sort_by_key(|hold| hold.pattern);
        holds
    }

    /// Whether a test, or else any part of the run, may have changed something outside its JVM. If so, two runs at
    /// once could meet there, and a sleep may be for what happens there.
    pub fn acts_outside(&self, test: Option<&str>) -> bool {
        let test_of = |&logical: &u32| self.id_of(self.sources.logical_threads[logical as usize].test?);
        self.sources.writers.iter().any(|logical| test.is_none() || test_of(logical) == test)
    }

    /// Whether it has a framework to start, or talks through sockets. Such a run seldom repeats itself step by step.
    pub fn is_of_service(&self) -> bool {
        self.sources.uses_network || self.summary.classes >= CLASSES_OF_A_FRAMEWORK
    }

    /// The keys of the places that have events.
    pub fn places(&self) -> FxHashSet<i64> {
        let places: FxHashSet<_> = self.trace.events().map(|(event, _)| self.place_of(event)).collect();
        places.into_iter().map(|place| self.file.key(place)).collect()
    }

    /// The first event of a thread's visit to the place with this key.
    pub fn event_at(&self, thread: &str, key: i64, visit: u32) -> Option<EventId> {
        let is_meant = |&event: &EventId| {
            self.trace.step(event).visit == visit
                && self.file.key(self.place_of(event)) == key
                && self.trace.thread_name(self.trace.thread_of(event)) == thread
        };
        self.trace.events().map(|(event, _)| event).find(is_meant)
    }

    /// The variable of a step as the programmer knows it: by the field that holds it, if there is one.
    pub fn subject_at(&self, event: EventId, variable: VariableId) -> String {
        self.holder_at(self.place_of(event)).unwrap_or(self.trace.variable_name(variable).into())
    }

    fn place_of(&self, event: EventId) -> u32 {
        self.trace.step(event).place()
    }

    fn planned(&self, place: u32) -> PlannedPlace {
        PlannedPlace { key: self.file.key(place), at: self.file.frame(place).to_string() }
    }

    fn aim(&self, test: Option<u32>, at: u32, until: u32, pause: Pause) -> Aim {
        let test = test.and_then(|test| self.id_of(test)).map(str::to_owned);
        Aim { test, run: 0, at: self.planned(at), until: self.planned(until), pause: Some(pause) }
    }

    /// There is none for a thread that does other work in another run: a pool's worker, or one from outside the test. Nor
    /// is there in a service, where whichever test comes first also starts the framework's threads.
    fn lasting_lineage(&self, logical: u32, test: Option<u32>) -> Option<i64> {
        let origin = |logical: u32| &self.sources.logical_threads[logical as usize].origin;
        let (lineage, root) = lineage(logical, origin);
        let is_own = test.map_or(matches!(origin(root), Origin::Thread(_)), |test| test == root);
        (lineage == ROOT || is_own && !self.sources.workers.contains_key(&logical) && !self.is_of_service())
            .then_some(lineage)
    }

    /// For each of some events: how many steps started threads have taken at its place in its test, itself included.
    fn arrivals(&self, wanted: FxHashSet<EventId>) -> FxHashMap<EventId, u32> {
        let places: FxHashSet<_> = wanted.iter().map(|&event| self.trace.step(event).place()).collect();
        let (mut steps, mut arrivals) = (FxHashMap::<_, FxHashSet<_>>::default(), FxHashMap::default());
        for (event, _) in self.trace.events() {
            let step = self.trace.step(event);
            let origin = || &self.sources.logical_threads[step.logical() as usize].origin;
            if places.contains(&step.place()) && matches!(origin(), Origin::Child { .. }) {
                let there = steps.entry((self.owner_of(event), step.place())).or_default();
                there.insert((step.logical(), step.visit));
                arrivals.extend(wanted.contains(&event).then_some((event, there.len() as u32)));
            }
        }
        arrivals
    }
}
