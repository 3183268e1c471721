//! Random traces, made by running random operations wherever they can run.

use fastrand::Rng;
use racewit_trace::{
    Awaited, ChannelId, ConditionId, CounterId, Event, EventId, LocationId, LockId, Mode, Op, Patience, Standoff,
    Thread, ThreadId, Trace, Value, Variable, VariableId,
};

/// How many variables are in use at a time.
const VARIABLES: u32 = 3;
const LOCKS: u32 = 3;

/// The variable that threads use as a spin lock, and the counter that they use as a mutex.
const FLAG: VariableId = VariableId(0);
const PERMIT: CounterId = CounterId(1);

#[derive(Clone, Copy)]
pub struct Shape {
    pub threads: usize,
    pub events: usize,
    /// How many values a variable can have.
    pub values: u32,
    /// With few locations, a candidate has many instances.
    pub locations: Option<u32>,
    /// Whether some threads are not seen to end, run in the background, or are initialisers.
    pub recorded: bool,
    /// Whether variables come and go, and only locks, signals and threads synchronise. Z3 can then take a long trace.
    pub sparse: bool,
}

impl Shape {
    pub fn small(seed: u64) -> Self {
        let mut rng = Rng::with_seed(!seed);
        let threads = rng.usize(2..=4);
        Self {
            threads,
            events: rng.usize(10..=60 - 7 * threads),
            values: [2, 2, 3, 1000][rng.usize(..4)],
            locations: (rng.u8(..4) == 0).then(|| rng.u32(2..8)),
            recorded: rng.u8(..3) == 0,
            sparse: false,
        }
    }

    /// How many variables have gone out of use after so many events.
    fn retired(self, events: usize) -> u32 {
        if self.sparse { events as u32 / 8 } else { 0 }
    }
}

/// The families of operations. Each trace has its own mix, so that rare combinations come up.
#[derive(Clone, Copy)]
enum Family {
    Access,
    Update,
    Lock,
    SharedLock,
    TryLock,
    Wait,
    Signal,
    Thread,
    Count,
    After,
    InOrder,
    SpinLock,
    Semaphore,
}

#[derive(Clone, Default)]
struct Runner {
    started: bool,
    joined: bool,
    held: Vec<(LockId, bool)>,
    /// The lock, the condition and the depth of its wait.
    wait: Option<(LockId, ConditionId, usize)>,
    needs_signal: bool,
    has_flag: bool,
    has_permit: bool,
}

struct Generator {
    rng: Rng,
    shape: Shape,
    trace: Trace,
    runners: Vec<Runner>,
    memory: Vec<Value>,
    counts: Vec<i32>,
}

pub fn generate(seed: u64, shape: Shape) -> Trace {
    use Family::*;
    let mut generator = Generator::new(seed, shape);
    let rng = &mut generator.rng;
    let mut mix = vec![Access; rng.usize(1..=4)];
    for group in [&[Lock; 4][..], &[Lock, Lock, Wait, Wait, Signal, Signal]] {
        mix.extend(group.repeat(rng.usize(..3)));
    }
    for family in [Update, SharedLock, TryLock, Thread, Count, After, InOrder, SpinLock, Semaphore] {
        mix.extend(vec![family; rng.usize(..10).saturating_sub(6)]);
    }
    mix.retain(|family| !(shape.sparse && matches!(family, Count | InOrder | SpinLock | Semaphore)));
    let mut thread = 0;
    for _ in 0..100 * shape.events {
        if generator.rng.u8(..4) == 0 {
            thread = generator.rng.usize(..shape.threads);
        }
        let family = mix[generator.rng.usize(..mix.len())];
        if generator.trace.len() < shape.events
            && let Some(op) = generator.choose(thread, family)
        {
            generator.push(thread, op);
        }
    }
    generator.finish()
}

impl Generator {
    fn new(seed: u64, shape: Shape) -> Self {
        let mut rng = Rng::with_seed(seed);
        let mut trace = Trace::default();
        let name = trace.names.add("any");
        let mut rarely = || shape.recorded && rng.u8(..4) == 0;
        let mut thread = || Thread { name, ended: !rarely(), background: rarely(), initialiser: rarely() };
        trace.threads = (0..shape.threads).map(|_| thread()).collect();
        let variable = |number| Variable { name: trace.names.add(&format!("v{number}")), initial: Value(0) };
        trace.variables = (0..=VARIABLES + shape.retired(shape.events)).map(variable).collect();
        trace.locks = vec![name; LOCKS as usize];
        trace.conditions = vec![name; 2 * LOCKS as usize];
        trace.counters = vec![rng.i32(-1..=2), 1];
        trace.channels = 1;
        trace.locations = (0..1000).map(|number| trace.names.add(&number.to_string())).collect();
        let (runners, memory) = (vec![Runner::default(); shape.threads], vec![Value(0); trace.variables.len()]);
        Self { rng, shape, counts: trace.counters.clone(), trace, runners, memory }
    }

    /// An operation that the thread can run now, whose effects are applied.
    fn choose(&mut self, thread: usize, family: Family) -> Option<Op> {
        if self.runners[thread].joined {
            return None;
        }
        if let Some((lock, condition, depth)) = self.runners[thread].wait {
            (!self.runners[thread].needs_signal && self.is_free(thread, lock, false)).then_some(())?;
            self.runners[thread].wait = None;
            self.runners[thread].held.extend(vec![(lock, false); depth]);
            return Some(Op::Wake { lock, condition });
        }
        match family {
            Family::Access | Family::Update => Some(self.access(matches!(family, Family::Update))),
            Family::Lock => self.lock(thread, false, true),
            Family::SharedLock => self.lock(thread, true, true),
            Family::TryLock => {
                let shared = self.rng.u8(..4) == 0;
                self.lock(thread, shared, false)
            }
            Family::Wait | Family::Signal => self.monitor(thread, matches!(family, Family::Wait)),
            Family::Thread => self.fork_or_join(thread),
            Family::Count => self.count(),
            Family::After => {
                let event = EventId(self.rng.u32(..=self.trace.len().checked_sub(1)? as u32));
                Some(Op::After { event, blocking: self.rng.u8(..4) > 0 })
            }
            Family::InOrder => Some(Op::InOrder { channel: ChannelId(0), exclusive: self.rng.bool() }),
            Family::SpinLock => self.spin_lock(thread),
            Family::Semaphore => self.semaphore(thread),
        }
    }

    fn access(&mut self, update: bool) -> Op {
        let variable = VariableId(self.shape.retired(self.trace.len()) + self.rng.u32(1..=VARIABLES));
        let mode = [Mode::Plain, Mode::Plain, Mode::Plain, Mode::Volatile, Mode::Silent][self.rng.usize(..5)];
        let (from, to) = (self.memory[variable.index()], Value(self.rng.u32(..self.shape.values)));
        if !update && self.rng.bool() {
            return Op::Read { variable, value: from, mode };
        }
        self.memory[variable.index()] = to;
        if update { Op::Update { variable, from, to, mode } } else { Op::Write { variable, value: to, mode } }
    }

    fn lock(&mut self, thread: usize, shared: bool, blocking: bool) -> Option<Op> {
        let held = &mut self.runners[thread].held;
        if self.rng.usize(..3) < held.len() {
            let at = if self.rng.u8(..5) == 0 { 0 } else { held.len() - 1 };
            let (lock, shared) = held.remove(at);
            return Some(Op::Release { lock, shared });
        }
        let lock = LockId(self.rng.u32(..LOCKS).min(self.rng.u32(..LOCKS)));
        if !self.is_free(thread, lock, shared) {
            return (!blocking).then_some(Op::Busy { lock, shared });
        }
        self.runners[thread].held.push((lock, shared));
        Some(Op::Acquire { lock, shared, blocking })
    }

    fn monitor(&mut self, thread: usize, waits: bool) -> Option<Op> {
        let &(lock, _) = self.runners[thread].held.iter().rfind(|(_, shared)| !shared)?;
        let condition = ConditionId(2 * lock.0 + u32::from(self.rng.u8(..8) == 0));
        let is_waiter = |runner: &Runner| runner.needs_signal && runner.wait.is_some_and(|wait| wait.1 == condition);
        let waiters: Vec<_> = (0..self.runners.len()).filter(|&other| is_waiter(&self.runners[other])).collect();
        if waits {
            let awake = self.runners.iter().filter(|runner| !runner.needs_signal && !runner.joined).count();
            (awake > 1).then_some(())?;
            let patience =
                [Patience::Timed, Patience::Signalled].get(self.rng.usize(..8)).copied().unwrap_or(Patience::Forever);
            let runner = &mut self.runners[thread];
            let depth = runner.held.extract_if(.., |held| *held == (lock, false)).count();
            (runner.wait, runner.needs_signal) = (Some((lock, condition, depth)), patience != Patience::Timed);
            return Some(Op::Wait { lock, condition, patience });
        }
        let all = self.rng.u8(..3) == 0;
        let woken = if all { waiters } else { self.rng.choice(waiters).into_iter().collect() };
        woken.into_iter().for_each(|waiter| self.runners[waiter].needs_signal = false);
        Some(if all { Op::NotifyAll { condition } } else { Op::Notify { condition } })
    }

    fn fork_or_join(&mut self, thread: usize) -> Option<Op> {
        let other = Some(self.rng.usize(..self.shape.threads)).filter(|&other| other != thread)?;
        let (child, runner) = (ThreadId(other as u32), &mut self.runners[other]);
        if !runner.started {
            runner.started = true;
            return Some(Op::Fork { child });
        }
        runner.joined |= runner.held.is_empty() && runner.wait.is_none() && 2 * self.trace.len() > self.shape.events;
        runner.joined.then_some(Op::Join { child })
    }

    fn count(&mut self) -> Option<Op> {
        let (counter, count) = (CounterId(0), &mut self.counts[0]);
        let (at_least, delta) =
            [(i32::MIN, 1), (i32::MIN, 1), (i32::MIN, 2), (1, -1), (2, -2), (1, 0), (2, 0)][self.rng.usize(..7)];
        if *count < at_least {
            return self.rng.bool().then_some(Op::Below { counter, limit: at_least });
        }
        *count += delta;
        Some(Op::Count { counter, at_least, delta })
    }

    /// Now and then a thread frees the flag without having it, so that it is no lock after all.
    fn spin_lock(&mut self, thread: usize) -> Option<Op> {
        let (flag, has_it, mode) = (&mut self.memory[FLAG.index()], &mut self.runners[thread].has_flag, Mode::Silent);
        if *has_it || self.rng.u8(..30) == 0 {
            (*flag, *has_it) = (Value(0), false);
            return Some(Op::Write { variable: FLAG, value: Value(0), mode });
        }
        let from = std::mem::replace(flag, Value(1));
        *has_it = from == Value(0);
        Some(Op::Update { variable: FLAG, from, to: Value(1), mode })
    }

    fn semaphore(&mut self, thread: usize) -> Option<Op> {
        let (count, has_it) = (&mut self.counts[PERMIT.index()], &mut self.runners[thread].has_permit);
        let (at_least, delta) = if *has_it || self.rng.u8(..30) == 0 { (i32::MIN, 1) } else { (1, -1) };
        (*count >= at_least).then_some(())?;
        (*count, *has_it) = (*count + delta, delta < 0);
        Some(Op::Count { counter: PERMIT, at_least, delta })
    }

    fn is_free(&self, thread: usize, lock: LockId, shared: bool) -> bool {
        let mut others = self.runners.iter().enumerate().filter(|&(other, _)| other != thread);
        others.all(|(_, runner)| runner.held.iter().all(|held| held.0 != lock || (shared && held.1)))
    }

    fn push(&mut self, thread: usize, op: Op) {
        self.runners[thread].started = true;
        let location = self.shape.locations.map_or(self.trace.len() as u32, |count| self.rng.u32(..count));
        self.trace.push(Event { thread: ThreadId(thread as u32), op, location: LocationId(location) });
    }

    /// Most threads let go of their locks at the end, and a recorded run may get a standoff.
    fn finish(mut self) -> Trace {
        for thread in 0..self.shape.threads {
            while self.runners[thread].wait.is_none()
                && self.rng.u8(..8) > 0
                && let Some((lock, shared)) = self.runners[thread].held.pop()
            {
                self.push(thread, Op::Release { lock, shared });
            }
        }
        let events = [(); 2].map(|()| EventId(self.rng.u32(..self.trace.len() as u32)));
        if self.shape.recorded && self.trace.thread_of(events[0]) != self.trace.thread_of(events[1]) {
            let unstarted = vec![ThreadId(self.rng.u32(..self.shape.threads as u32))];
            let wants = vec![Awaited::End(unstarted[0]); 2];
            self.trace.standoffs.push(Standoff { events: events.to_vec(), wants, unstarted });
        }
        self.trace
    }
}
