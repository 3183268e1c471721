//! Which write each read saw. Values cannot be compared from run to run, since objects are numbered anew.

use racewit_trace::recorded::{Recording, StepName};
use racewit_trace::{EventId, Mode, Op, Trace};
use rustc_hash::{FxHashMap, FxHashSet};

/// Of a long run, only so many sightings are remembered. Forgetting one can only cost a run.
const MAX_REMEMBERED: usize = 1 << 16;
/// A thread that reads at one place more often than this, and does nothing but read meanwhile, is spinning.
const SPIN: u32 = 4;

/// A read with the write that it saw, or with none for the initial value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Sighting(StepName, Option<StepName>);

impl Sighting {
    /// Stands for the opposite: the step comes before the one that it followed.
    pub fn missed(self) -> Self {
        Self(self.0, self.1.map(|step| StepName { place: !step.place, ..step }))
    }

    /// Stands for the reading thread and its instruction.
    pub fn place(&self) -> u64 {
        self.0.place
    }
}

/// The sightings of one trace.
pub struct Sightings {
    steps: Vec<Option<StepName>>,
    reads: FxHashMap<Sighting, EventId>,
    by_read: FxHashMap<EventId, Sighting>,
    /// The late rounds of loops that only read. Their number varies, so each run would have new ones to change.
    pub spins: FxHashSet<EventId>,
}

/// What is new about some sightings, the most promising first.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Novelty {
    /// No run had the last of them.
    Write,
    /// No run had them all.
    Combination,
    /// Only runs with other inputs had them all.
    Inputs,
}

/// What all runs so far have seen.
#[derive(Default)]
pub struct History {
    /// Each with the number of its path.
    runs: Vec<(u64, FxHashSet<Sighting>)>,
    /// What runs were steered to see, whether they did or not.
    attempts: Vec<(u64, FxHashSet<Sighting>)>,
    places: FxHashSet<u64>,
}

impl Sightings {
    pub fn of(recording: &Recording) -> Self {
        let trace = &recording.trace;
        let steps = recording.step_names();
        let mut this =
            Self { spins: spins(trace, &steps), steps, reads: FxHashMap::default(), by_read: FxHashMap::default() };
        let mut last_writes = vec![None; trace.variables.len()];
        for (id, event) in trace.events() {
            if let Op::Read { variable, mode, .. } | Op::Update { variable, mode, .. } = event.op
                && mode != Mode::Silent
                && let Some(sighting) = this.sighting(id, last_writes[variable.index()])
            {
                this.reads.entry(sighting).or_insert(id);
                this.by_read.insert(id, sighting);
            }
            if let Op::Write { variable, .. } | Op::Update { variable, .. } = event.op {
                last_writes[variable.index()] = Some(id);
            }
        }
        this
    }

    /// What it would be for a read of this trace to see this write. There is none if replay cannot hold the read.
    pub fn sighting(&self, read: EventId, write: Option<EventId>) -> Option<Sighting> {
        Some(Sighting(self.steps[read.index()]?, write.and_then(|write| self.steps[write.index()])))
    }

    /// Those of the sightings that this trace has, and their reads.
    pub fn among(&self, pins: &[Sighting]) -> (Vec<Sighting>, Vec<EventId>) {
        pins.iter().filter_map(|pin| Some((*pin, self.read_of(pin)?))).unzip()
    }

    /// What a read of this trace saw.
    pub fn of_read(&self, read: EventId) -> Option<Sighting> {
        self.by_read.get(&read).copied()
    }

    /// The read, if this trace has the sighting.
    pub fn read_of(&self, sighting: &Sighting) -> Option<EventId> {
        self.reads.get(sighting).copied()
    }
}

impl History {
    /// Adds a run that was steered to `pins`, and gives whether a thread got to a place that it never had.
    pub fn add(&mut self, path: u64, pins: &[Sighting], traces: &[Sightings]) -> bool {
        let seen = traces.iter().flat_map(|trace| trace.reads.keys()).take(MAX_REMEMBERED);
        self.runs.push((path, seen.copied().collect()));
        self.attempts.push((path, pins.iter().copied().collect()));
        let known = self.places.len();
        self.places.extend(traces.iter().flat_map(|trace| &trace.steps).flatten().map(|step| step.place));
        self.places.len() > known
    }

    /// There is none if a run on the same path has had these sightings, or was meant to. A race has no sightings,
    /// and is always new.
    pub fn novelty(&self, path: u64, pins: &[Sighting]) -> Option<Novelty> {
        let Some(last) = pins.last() else { return Some(Novelty::Write) };
        let all = || self.runs.iter().chain(&self.attempts);
        let mut with_all = all().filter(|(_, seen)| pins.iter().all(|pin| seen.contains(pin))).peekable();
        match with_all.peek() {
            None if all().any(|(_, seen)| seen.contains(last)) => Some(Novelty::Combination),
            None => Some(Novelty::Write),
            Some(_) => with_all.all(|(other, _)| *other != path).then_some(Novelty::Inputs),
        }
    }
}

fn spins(trace: &Trace, steps: &[Option<StepName>]) -> FxHashSet<EventId> {
    // By thread and place: the first visit since the thread last did anything but read.
    let mut firsts = vec![FxHashMap::<u64, u32>::default(); trace.threads.len()];
    let mut spins = FxHashSet::default();
    for (id, event) in trace.events() {
        let firsts = &mut firsts[event.thread.index()];
        match (event.op, steps[id.index()]) {
            (Op::Read { .. }, Some(StepName { place, visit })) => {
                spins.extend((visit.wrapping_sub(*firsts.entry(place).or_insert(visit)) >= SPIN).then_some(id));
            }
            _ => firsts.clear(),
        }
    }
    spins
}
