//! Every finding of a small trace, by visiting every state that a feasible prefix can reach.

use std::collections::{BTreeSet, HashSet};

use racewit_trace::{EventId, Kind, LockId, Mode, Op, Patience, Schedule, ThreadId, Trace, Value, VariableId};

/// What tells findings apart.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Key(Kind, Option<u32>, Vec<u32>);

impl Key {
    pub fn new(
        trace: &Trace,
        kind: Kind,
        variable: Option<VariableId>,
        events: impl IntoIterator<Item = EventId>,
    ) -> Self {
        let mut locations: Vec<_> = events.into_iter().map(|event| trace.event(event).location.0).collect();
        locations.sort_unstable();
        Self(kind, variable.map(|variable| variable.0), locations)
    }
}

/// Locks, counters and channels follow from how far each thread is.
#[derive(Clone, PartialEq, Eq, Hash)]
struct State {
    done: Vec<usize>,
    memory: Vec<Value>,
    waiting: BTreeSet<usize>,
}

pub struct Search<'a> {
    trace: &'a Trace,
    threads: Vec<Vec<(EventId, Op)>>,
    forks: Vec<Option<EventId>>,
    /// By thread and number of events run: the locks held, and whether shared.
    held: Vec<Vec<Vec<(LockId, bool)>>>,
}

impl<'a> Search<'a> {
    pub fn new(trace: &'a Trace) -> Self {
        let (mut threads, mut forks) = (vec![Vec::new(); trace.threads.len()], vec![None; trace.threads.len()]);
        for (id, event) in trace.events() {
            threads[event.thread.index()].push((id, event.op));
            if let Op::Fork { child } = event.op {
                forks[child.index()] = Some(id);
            }
        }
        let held =
            threads.iter().map(|events| (0..=events.len()).map(|done| held_after(&events[..done])).collect()).collect();
        Self { trace, threads, forks, held }
    }

    pub fn findings(&self) -> BTreeSet<Key> {
        let mut seen = HashSet::from([self.start()]);
        let mut pending = vec![self.start()];
        let mut findings = BTreeSet::new();
        while let Some(state) = pending.pop() {
            findings.extend(self.findings_in(&state));
            let next = self.all().flat_map(|thread| self.step(&state, thread));
            pending.extend(next.filter(|next| seen.insert(next.clone())));
        }
        findings
    }

    pub fn proves(&self, schedule: &Schedule, key: &Key) -> bool {
        let mut states = HashSet::from([self.start()]);
        for thread in schedule.iter().flat_map(|&(thread, count)| vec![thread.index(); count as usize]) {
            states = states.iter().flat_map(|state| self.step(state, thread)).collect();
        }
        states.iter().any(|state| self.findings_in(state).contains(key))
    }

    fn start(&self) -> State {
        let memory = self.trace.variables.iter().map(|variable| variable.initial).collect();
        State { done: vec![0; self.threads.len()], memory, waiting: BTreeSet::new() }
    }

    fn step(&self, state: &State, thread: usize) -> Vec<State> {
        let Some((_, op)) = self.next(state, thread).filter(|&(id, op)| self.can_run(state, thread, id, op)) else {
            return Vec::new();
        };
        let mut after = state.clone();
        after.done[thread] += 1;
        let waiters = |on| {
            let waits_on = move |&other: &usize| match self.last(state, other) {
                Some(Op::Wait { condition, .. }) => condition == on,
                _ => false,
            };
            state.waiting.iter().copied().filter(waits_on)
        };
        match op {
            Op::Write { variable, value, .. } | Op::Update { variable, to: value, .. } => {
                after.memory[variable.index()] = value
            }
            Op::Wait { .. } => _ = after.waiting.insert(thread),
            Op::Wake { .. } => _ = after.waiting.remove(&thread),
            Op::NotifyAll { condition } => waiters(condition).for_each(|waiter| _ = after.waiting.remove(&waiter)),
            Op::Notify { condition } if waiters(condition).count() > 0 => {
                let without = |waiter| State { waiting: &state.waiting - &BTreeSet::from([waiter]), ..after.clone() };
                return waiters(condition).map(without).collect();
            }
            _ => {}
        }
        vec![after]
    }

    fn can_run(&self, state: &State, thread: usize, id: EventId, op: Op) -> bool {
        let run = || self.all().flat_map(|thread| &self.threads[thread][..state.done[thread]]);
        let count = |of: racewit_trace::CounterId| {
            let deltas = run().map(|&(_, op)| match op {
                Op::Count { counter, delta, .. } if counter == of => delta,
                _ => 0,
            });
            self.trace.counters[of.index()] + deltas.sum::<i32>()
        };
        match op {
            Op::Read { variable, value, .. } | Op::Update { variable, from: value, .. } => {
                state.memory[variable.index()] == value
            }
            Op::Acquire { lock, shared, .. } => self.owners(state, thread, lock, shared).is_empty(),
            Op::Busy { lock, shared } => !self.owners(state, thread, lock, shared).is_empty(),
            Op::Wake { lock, .. } => {
                matches!(self.patience(state, thread), None | Some(Patience::Timed))
                    && self.owners(state, thread, lock, false).is_empty()
            }
            Op::Join { child } => self.has_finished(state, child.index()),
            Op::Count { counter, at_least, .. } => count(counter) >= at_least,
            Op::Below { counter, limit } => count(counter) < limit,
            Op::After { event, .. } => self.has_run(state, event),
            Op::InOrder { exclusive, .. } => !run()
                .any(|&(other, op)| other > id && matches!(op, Op::InOrder { exclusive: too, .. } if exclusive || too)),
            _ => true,
        }
    }

    fn findings_in(&self, state: &State) -> Vec<Key> {
        let trace = self.trace;
        let ahead: Vec<_> = self.all().filter_map(|thread| self.next(state, thread)).collect();
        let mut found = Vec::new();
        for &(id, op) in &ahead {
            let Some((variable, reads, writes, mode)) = access(op) else { continue };
            if mode != Mode::Silent && reads.is_some_and(|value| state.memory[variable.index()] != value) {
                found.push(Key::new(trace, Kind::Nondeterminism, Some(variable), [id]));
            }
            let races = |op| match access(op) {
                Some((same, _, too, Mode::Plain)) => same == variable && writes.or(too).is_some(),
                _ => false,
            };
            let rivals = ahead.iter().filter(|&&(other, op)| mode == Mode::Plain && other > id && races(op));
            found.extend(rivals.map(|&(other, _)| Key::new(trace, Kind::Race, Some(variable), [id, other])));
        }
        let cycles = self.cycles(state);
        for cycle in
            cycles.iter().filter(|cycle| cycle.iter().filter(|&&thread| !trace.threads[thread].initialiser).count() > 1)
        {
            found.push(Key::new(
                trace,
                Kind::Deadlock,
                None,
                cycle.iter().map(|&thread| self.threads[thread][state.done[thread]].0),
            ));
        }
        for standoff in &trace.standoffs {
            if standoff.events.iter().all(|&event| ahead.iter().any(|next| next.0 == event))
                && standoff.unstarted.iter().all(|thread| state.done[thread.index()] == 0)
            {
                found.push(Key::new(trace, Kind::Deadlock, None, standoff.events.clone()));
            }
        }
        let lost = ahead.iter().filter(|&&(id, _)| self.is_lost(state, trace.thread_of(id).index(), &cycles));
        found.extend(lost.map(|&(wake, _)| Key::new(trace, Kind::LostWakeup, None, [wake])));
        if self.all().all(|thread| self.has_finished(state, thread)) {
            found.extend(self.final_states(state));
        }
        found
    }

    fn final_states(&self, state: &State) -> impl Iterator<Item = Key> {
        (0..self.trace.variables.len()).filter_map(move |number| {
            let writes = self.trace.events().filter_map(|(id, event)| match access(event.op)? {
                (variable, _, Some(value), mode) if variable.index() == number => Some((id, variable, value, mode)),
                _ => None,
            });
            let (last, variable, value, mode) = writes.last()?;
            (mode != Mode::Silent && state.memory[number] != value)
                .then(|| Key::new(self.trace, Kind::FinalState, Some(variable), [last]))
        })
    }

    /// Whether the thread sleeps for good: everyone that could wake it, or could let such a thread go on, is at rest.
    fn is_lost(&self, state: &State, waiter: usize, cycles: &[Vec<usize>]) -> bool {
        let threads = &self.trace.threads;
        let sleeps = |thread| self.patience(state, thread) == Some(Patience::Forever);
        let Some((_, wake)) = self.next(state, waiter).filter(|_| sleeps(waiter) && !threads[waiter].background) else {
            return false;
        };
        let partners = self.helpers(wake);
        let closed = threads.iter().all(|thread| thread.ended && !thread.background && !thread.initialiser);
        let mut live: BTreeSet<_> = if closed { self.all().collect() } else { partners.clone() };
        for _ in self.all() {
            for thread in
                live.clone().into_iter().filter(|&thread| !threads[thread].initialiser || state.done[thread] > 0)
            {
                match self.next(state, thread) {
                    Some((_, op)) => live.extend(self.helpers(op)),
                    None if self.has_finished(state, thread) => {}
                    None => live.extend(self.forks[thread].map(|fork| self.trace.thread_of(fork).index())),
                }
            }
        }
        let is_unstarted_initialiser = |thread: usize| threads[thread].initialiser && state.done[thread] == 0;
        let rests = |&thread: &usize| match self.next(state, thread) {
            _ if is_unstarted_initialiser(thread) || sleeps(thread) => true,
            None => !self.has_finished(state, thread) || threads[thread].ended || !partners.contains(&thread),
            Some((_, Op::Join { child })) if is_unstarted_initialiser(child.index()) => false,
            Some((id, op @ Op::Count { .. })) => !self.can_run(state, thread, id, op),
            Some(_) => !self.blockers(state, thread).is_empty(),
        };
        live.iter().all(rests) && !cycles.iter().any(|cycle| cycle.iter().all(|thread| live.contains(thread)))
    }

    /// The threads that have to do with whether this operation can run.
    fn helpers(&self, op: Op) -> BTreeSet<usize> {
        let helps = |thread: ThreadId, other: Op| match (op, other) {
            (Op::Acquire { lock, .. } | Op::Wake { lock, .. }, Op::Acquire { lock: same, .. }) => lock == same,
            (Op::Count { counter, .. }, Op::Count { counter: same, delta, .. }) => counter == same && delta != 0,
            (Op::Join { child }, _) => child == thread,
            (Op::After { event, .. }, _) => self.trace.thread_of(event) == thread,
            _ => false,
        };
        self.trace
            .events()
            .filter(|(_, event)| helps(event.thread, event.op))
            .map(|(_, event)| event.thread.index())
            .collect()
    }

    fn cycles(&self, state: &State) -> Vec<Vec<usize>> {
        let mut paths: Vec<_> = self.all().map(|thread| vec![thread]).collect();
        let mut cycles = Vec::new();
        while let Some(path) = paths.pop() {
            for blocker in self.blockers(state, path[path.len() - 1]) {
                if blocker == path[0] {
                    cycles.push(path.clone());
                } else if !path.contains(&blocker) {
                    paths.push([&path[..], &[blocker]].concat());
                }
            }
        }
        cycles
    }

    fn blockers(&self, state: &State, thread: usize) -> Vec<usize> {
        match self.next(state, thread).map(|(_, op)| op) {
            Some(Op::Acquire { lock, shared, blocking: true }) => self.owners(state, thread, lock, shared),
            Some(Op::Wake { lock, .. }) => self.owners(state, thread, lock, false),
            Some(Op::Join { child }) if !self.has_finished(state, child.index()) => vec![child.index()],
            Some(Op::After { event, blocking: true }) if !self.has_run(state, event) => {
                vec![self.trace.thread_of(event).index()]
            }
            _ => Vec::new(),
        }
    }

    fn owners(&self, state: &State, thread: usize, lock: LockId, shared: bool) -> Vec<usize> {
        let holds =
            |other: usize| self.held[other][state.done[other]].iter().any(|held| held.0 == lock && !(shared && held.1));
        self.all().filter(|&other| other != thread && holds(other)).collect()
    }

    fn patience(&self, state: &State, thread: usize) -> Option<Patience> {
        match self.last(state, thread) {
            Some(Op::Wait { patience, .. }) if state.waiting.contains(&thread) => Some(patience),
            _ => None,
        }
    }

    fn next(&self, state: &State, thread: usize) -> Option<(EventId, Op)> {
        let forked = self.forks[thread].is_none_or(|fork| self.has_run(state, fork));
        self.threads[thread].get(state.done[thread]).copied().filter(|_| forked)
    }

    fn last(&self, state: &State, thread: usize) -> Option<Op> {
        self.threads[thread][..state.done[thread]].last().map(|&(_, op)| op)
    }

    fn has_run(&self, state: &State, event: EventId) -> bool {
        let thread = self.trace.thread_of(event).index();
        self.threads[thread][..state.done[thread]].iter().any(|&(id, _)| id == event)
    }

    fn has_finished(&self, state: &State, thread: usize) -> bool {
        state.done[thread] == self.threads[thread].len()
    }

    fn all(&self) -> std::ops::Range<usize> {
        0..self.threads.len()
    }
}

/// The variable, the values read and written, and the mode.
fn access(op: Op) -> Option<(VariableId, Option<Value>, Option<Value>, Mode)> {
    match op {
        Op::Read { variable, value, mode } => Some((variable, Some(value), None, mode)),
        Op::Write { variable, value, mode } => Some((variable, None, Some(value), mode)),
        Op::Update { variable, from, to, mode } => Some((variable, Some(from), Some(to), mode)),
        _ => None,
    }
}

fn held_after(events: &[(EventId, Op)]) -> Vec<(LockId, bool)> {
    let mut held = Vec::new();
    for &(_, op) in events {
        match op {
            Op::Acquire { lock, shared, .. } => held.push((lock, shared)),
            Op::Release { lock, shared } => {
                _ = held.remove(held.iter().position(|&held| held == (lock, shared)).unwrap())
            }
            _ => {}
        }
    }
    if let Some(&(_, Op::Wait { lock, .. })) = events.last() {
        held.retain(|&held| held != (lock, false));
    }
    held
}
