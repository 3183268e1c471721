//! The places at which it may be worth holding one thread up, so that two steps of a run change their order.

use std::rc::Rc;

use racewit_protocol::aim::{ANY_CHILD, ROOT};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Recording, TroubleKind};
use crate::witness::{Aim, Origin, Pause, PlannedPlace, lineage};
use crate::{Event, EventId, LockId, Mode, Op, ThreadId, VariableId};

/// A schedule to try.
#[derive(Clone, Debug)]
pub struct Hold {
    /// It has a pause.
    pub aim: Aim,
    /// What the bug would be, if the run failed so.
    pub pattern: Pattern,
    /// The variable that both steps use, if they use one.
    pub variable: Option<String>,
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
}

/// A step in the project's own code.
#[derive(Clone)]
struct Use {
    event: EventId,
    /// The locks of its thread, the outermost first, each with the step that took it.
    locks: Rc<[(LockId, EventId)]>,
    /// For a write: whether its thread has read the variable since it last wrote it.
    has_checked: bool,
}

#[derive(Default)]
struct Walk {
    /// By thread.
    locks: FxHashMap<ThreadId, Rc<[(LockId, EventId)]>>,
    /// By variable: its last read and its last write.
    last: FxHashMap<VariableId, [Option<Use>; 2]>,
    /// The threads that have read a variable, and not written it since.
    checks: FxHashSet<(ThreadId, VariableId)>,
    failed_tests: FxHashSet<u32>,
    releases: FxHashMap<LockId, EventId>,
    /// By two threads: the latest event of the second that the first has waited for.
    awaited: FxHashMap<(ThreadId, ThreadId), EventId>,
    /// The step to hold, the one that is to pass it, and their variable.
    pairs: Vec<(Pattern, EventId, EventId, Option<VariableId>)>,
    /// The test and the places of each of those.
    known: FxHashSet<(Option<u32>, u32, u32)>,
}

impl Recording {
    /// One hold for each test and pair of places in the classes that `is_own` accepts, the most promising first. None
    /// takes longer than `millis`.
    pub fn holds(&self, mut is_own: impl FnMut(&str) -> bool, millis: u32) -> Vec<Hold> {
        let own = self.file.frames().filter(|(_, frame)| is_own(&frame.class)).map(|(place, _)| place);
        let failures = self.summary.troubles.iter().filter(|trouble| trouble.kind == TroubleKind::FailedTest);
        let failed_tests = failures.filter_map(|trouble| self.owner_of(self.last_step_before(trouble)?)).collect();
        let (own, mut walk) = (own.collect::<FxHashSet<_>>(), Walk { failed_tests, ..Walk::default() });
        let is_own = |event| self.trace.step(event).visit != 0 && own.contains(&self.trace.step(event).place());
        for (id, event) in self.trace.events() {
            if is_own(id) {
                walk.pair(self, id, event, is_own);
            }
            walk.synchronise(self, id, event);
        }
        let arrivals = self.arrivals(walk.pairs.iter().map(|pair| pair.1).collect());
        let of_pair = |(pattern, held, passer, variable): (_, EventId, EventId, Option<VariableId>)| {
            let step = self.trace.step(held);
            let pause = match self.lasting_lineage(step.logical(), self.owner_of(held)) {
                Some(thread) => Pause { thread, visit: step.visit, millis },
                None => Pause { thread: ANY_CHILD, visit: arrivals[&held], millis },
            };
            let aim = self.aim(self.owner_of(held), step.place(), self.trace.step(passer).place(), pause);
            let name = |variable| self.holder_at(step.place()).unwrap_or(self.trace.variable_name(variable).into());
            Hold { aim, pattern, variable: variable.map(name) }
        };
        let mut tests = FxHashSet::default();
        let of_worker = |(&logical, &place): (&u32, &u32)| {
            let test = self.sources.logical_threads[logical as usize].test;
            let aim = self.aim(test, place, place, Pause { thread: ANY_CHILD, visit: 1, millis });
            tests.insert((test, place)).then_some(Hold { aim, pattern: Pattern::Tasks, variable: None })
        };
        let of_workers = self.sources.workers.iter().filter_map(of_worker);
        let mut holds: Vec<_> = walk.pairs.into_iter().map(of_pair).chain(of_workers).collect();
        holds.sort_by_key(|hold| hold.pattern);
        holds
    }

    fn aim(&self, test: Option<u32>, at: u32, until: u32, pause: Pause) -> Aim {
        let place = |place| PlannedPlace { key: self.file.key(place), at: self.file.frame(place).to_string() };
        let test = test.and_then(|test| self.id_of(test)).map(str::to_owned);
        Aim { test, run: 0, at: place(at), until: place(until), pause: Some(pause) }
    }

    /// There is none for a thread that does other work in another run: a pool's worker, or one from outside the test.
    fn lasting_lineage(&self, logical: u32, test: Option<u32>) -> Option<i64> {
        let origin = |logical: u32| &self.sources.logical_threads[logical as usize].origin;
        let (lineage, root) = lineage(logical, origin);
        let is_own = test.map_or(matches!(origin(root), Origin::Thread(_)), |test| test == root);
        (lineage == ROOT || is_own && !self.sources.workers.contains_key(&logical)).then_some(lineage)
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

impl Walk {
    /// Pairs a step with the earlier ones that it conflicts with.
    fn pair(&mut self, recording: &Recording, id: EventId, event: Event, is_own: impl Fn(EventId) -> bool) {
        let (variable, writes) = match event.op {
            Op::Read { variable, mode, .. } if mode != Mode::Silent => (variable, false),
            Op::Write { variable, .. } | Op::Update { variable, .. } => (variable, true),
            op => {
                let earlier = match op {
                    Op::After { event, blocking: false } => Some(event),
                    Op::Acquire { lock, blocking: false, .. } => self.releases.get(&lock).copied(),
                    _ => None,
                };
                if let Some(earlier) = earlier.filter(|&it| is_own(it) && self.can_pass(recording, id, it)) {
                    self.add(recording, Pattern::Reversal, earlier, id, None);
                }
                return;
            }
        };
        let [read, write] = self.last.get(&variable).cloned().unwrap_or_default();
        let has_checked = writes && self.checks.remove(&(event.thread, variable));
        self.checks.extend((!writes).then_some((event.thread, variable)));
        // A test that has failed had the order that it takes, and a hold keeps that.
        let has_failed = recording.owner_of(id).is_some_and(|test| self.failed_tests.contains(&test));
        if let Some(read) =
            read.as_ref().filter(|it| has_failed && has_checked && self.can_pass(recording, id, it.event))
        {
            self.add(recording, Pattern::CheckThenAct, id, read.event, Some(variable));
        }
        let locks = self.locks.get(&event.thread).cloned().unwrap_or_default();
        for earlier in [write, read.filter(|_| writes)].into_iter().flatten() {
            // Inside a lock that the other thread needs, a hold would keep both where they are.
            let section = earlier.locks.iter().find(|(lock, _)| locks.iter().any(|(own, _)| own == lock));
            let held = section.map_or(earlier.event, |&(_, acquire)| acquire);
            if recording.trace.step(held).visit != 0 && self.can_pass(recording, id, held) {
                let logical = &recording.sources.logical_threads[recording.trace.step(id).logical() as usize];
                let pattern = match logical.origin {
                    Origin::Thread(_) | Origin::Test(_) if !writes => Pattern::NoWait,
                    _ if earlier.has_checked => Pattern::CheckThenAct,
                    _ => Pattern::Reversal,
                };
                self.add(recording, pattern, held, id, Some(variable));
            }
        }
        self.last.entry(variable).or_default()[usize::from(writes)] = Some(Use { event: id, locks, has_checked });
    }

    fn add(&mut self, recording: &Recording, pattern: Pattern, held: EventId, by: EventId, on: Option<VariableId>) {
        let place = |event| recording.trace.step(event).place();
        if self.known.insert((recording.owner_of(held), place(held), place(by))) {
            self.pairs.push((pattern, held, by, on));
        }
    }

    /// Only a direct wait is known to forbid it. Any other costs a try.
    fn can_pass(&self, recording: &Recording, later: EventId, earlier: EventId) -> bool {
        let trace = &recording.trace;
        let (thread, other) = (trace.thread_of(later), trace.thread_of(earlier));
        let forks = std::iter::successors(trace.fork_of(thread), |&fork| trace.fork_of(trace.thread_of(fork)));
        thread != other
            && !trace.threads[other.index()].initialiser
            && recording.owner_of(later) == recording.owner_of(earlier)
            && self.awaited.get(&(thread, other)).is_none_or(|&awaited| awaited < earlier)
            && !forks.take_while(|&fork| earlier < fork).any(|fork| trace.thread_of(fork) == other)
    }

    fn synchronise(&mut self, recording: &Recording, id: EventId, Event { thread, op, .. }: Event) {
        match op {
            Op::Acquire { lock, .. } => {
                let locks = self.locks.entry(thread).or_default();
                *locks = locks.iter().copied().chain([(lock, id)]).collect();
            }
            Op::Release { lock, .. } => {
                let locks = self.locks.entry(thread).or_default();
                *locks = locks.iter().copied().filter(|&(other, _)| other != lock).collect();
                self.releases.insert(lock, id);
            }
            Op::Join { child } => _ = self.awaited.insert((thread, child), id),
            Op::After { event, blocking: true } => {
                let awaited = self.awaited.entry((thread, recording.trace.thread_of(event))).or_insert(event);
                *awaited = event.max(*awaited);
            }
            _ => {}
        }
    }
}
