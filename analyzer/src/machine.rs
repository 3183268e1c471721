//! Runs events from the middle of a trace, in any order.
//!
//! Every event below the floor counts as run, in the recorded order. The state there is looked up when it is first
//! needed, so that trying an order costs only as much as the events above the floor.

use std::ops::Range;

use racewit_trace::{ChannelId, ConditionId, CounterId, EventId, LockId, Op, Patience, ThreadId, Value, VariableId};
use rustc_hash::FxHashMap;

use crate::index::Index;
use crate::tables::{Link, LockHold, Section, SignalLog, ThreadEvent, lanes};

/// The state after the recorded order up to a floor and then some more events.
pub struct Machine<'a> {
    pub index: &'a Index<'a>,
    pub floor: EventId,
    sequence: Vec<ThreadEvent>,
    threads: FxHashMap<ThreadId, Progress>,
    /// For the events that use a lock or a condition.
    times: FxHashMap<EventId, u32>,
    /// By notify: the wake that used it up.
    takers: FxHashMap<EventId, ThreadEvent>,
    last_writes: FxHashMap<VariableId, Option<ThreadEvent>>,
    holders: FxHashMap<LockId, Vec<Section>>,
    logs: FxHashMap<ConditionId, SignalLog>,
    counts: FxHashMap<CounterId, (i64, Option<ThreadEvent>)>,
    channels: FxHashMap<ChannelId, Channel>,
}

#[derive(Default)]
struct Progress {
    bound: EventId,
    links: Vec<Link>,
}

/// The events that were the highest to have run on a channel when they ran: of all, and of the exclusive ones.
#[derive(Default)]
struct Channel {
    any: Vec<EventId>,
    exclusive: Vec<EventId>,
}

/// Something that events use, and can wait for.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Resource {
    Variable(VariableId),
    Lock(LockId),
    Condition(ConditionId),
    Counter(CounterId),
    Channel(ChannelId),
    Event(EventId),
}

/// Why an event cannot run now.
#[derive(Clone, Copy)]
pub enum Obstacle {
    /// The variable does not hold this value.
    Value(VariableId, Value),
    /// This section of another thread is in the way.
    Held(Section),
    /// A failed `tryLock` would succeed.
    Free(LockHold),
    NoSignal(ConditionId),
    TooLow(CounterId),
    TooHigh(CounterId),
    /// This later event of its channel has run.
    Overtaken(ChannelId, EventId),
    /// This event has not run.
    Early(EventId),
}

impl<'a> Machine<'a> {
    pub fn new(index: &'a Index<'a>, floor: EventId) -> Self {
        Self {
            index,
            floor,
            sequence: Vec::new(),
            threads: FxHashMap::default(),
            times: FxHashMap::default(),
            takers: FxHashMap::default(),
            last_writes: FxHashMap::default(),
            holders: FxHashMap::default(),
            logs: FxHashMap::default(),
            counts: FxHashMap::default(),
            channels: FxHashMap::default(),
        }
    }

    /// What keeps the next event of a started thread from running.
    pub fn obstacle(&mut self, step: ThreadEvent) -> Option<Obstacle> {
        let index = self.index;
        let unmet =
            |machine: &Self, source: ThreadEvent| (!machine.has_run(source)).then_some(Obstacle::Early(source.event));
        match index.trace.event(step.event).op {
            Op::Read { variable, value, .. } | Op::Update { variable, from: value, .. } => {
                let differs = index.variables.is_shared(variable) && self.value(variable) != value;
                differs.then_some(Obstacle::Value(variable, value))
            }
            Op::Acquire { lock, shared, .. } => {
                self.rivals(step.thread, LockHold { lock, shared }).next().map(Obstacle::Held)
            }
            Op::Busy { lock, shared } => {
                let hold = LockHold { lock, shared };
                self.rivals(step.thread, hold).next().is_none().then_some(Obstacle::Free(hold))
            }
            Op::Wake { lock, condition } => match self.needs_signal_since(step) {
                Some(since) if !self.log(condition).offers(since) => Some(Obstacle::NoSignal(condition)),
                _ => self.rivals(step.thread, LockHold { lock, shared: false }).next().map(Obstacle::Held),
            },
            Op::Count { counter, at_least, .. } => {
                (self.counter(counter).0 < at_least.into()).then_some(Obstacle::TooLow(counter))
            }
            Op::Below { counter, limit } => {
                (self.counter(counter).0 >= limit.into()).then_some(Obstacle::TooHigh(counter))
            }
            Op::InOrder { channel, exclusive } => {
                let run = self.channels.get(&channel)?;
                let rivals = if exclusive { &run.any } else { &run.exclusive };
                let first_later = rivals.get(rivals.partition_point(|&rival| rival < step.event))?;
                Some(Obstacle::Overtaken(channel, *first_later))
            }
            Op::Join { child } => unmet(self, index.threads.last(child)?),
            Op::After { event, .. } => unmet(self, index.step(event)),
            _ => None,
        }
    }

    /// Runs the next event of a thread, which has no obstacle.
    pub fn run(&mut self, step: ThreadEvent) {
        let op = self.index.trace.event(step.event).op;
        let now = self.floor.0 + self.sequence.len() as u32;
        let source = self.apply(step, op, now);
        if !matches!(op, Op::Read { .. } | Op::Write { .. } | Op::Release { .. } | Op::Mark) {
            self.times.insert(step.event, now);
        }
        let progress = self.threads.entry(step.thread).or_default();
        progress.bound = step.bound();
        let source = source.filter(|source| source.thread != step.thread);
        progress.links.extend(source.map(|source| Link { event: step.event, source: source.event }));
        self.sequence.push(step);
    }

    /// Changes the state, and returns the event that let this one run.
    fn apply(&mut self, step: ThreadEvent, op: Op, now: u32) -> Option<ThreadEvent> {
        let index = self.index;
        if let Some(access) = index.variables.shared_access(op) {
            let source = access.reads.and_then(|_| self.last_write(access.variable));
            self.last_writes.insert(access.variable, access.writes.map(|_| step).or(source));
            return source;
        }
        match op {
            Op::Acquire { lock, .. } => self.holders(lock).extend(index.sections.started_by(step)),
            Op::Release { lock, .. } | Op::Wait { lock, .. } => {
                self.holders(lock).retain(|section| section.release != Some(step));
            }
            Op::Busy { lock, shared } => {
                return self.rivals(step.thread, LockHold { lock, shared }).next().map(|holder| holder.acquire);
            }
            Op::Wake { lock, condition } => {
                self.holders(lock).extend(index.sections.started_by(step));
                let since = self.needs_signal_since(step)?;
                let (signal, used_up) = self.log(condition).take(since)?;
                self.takers.extend(used_up.then_some((signal.event, step)));
                return Some(signal);
            }
            Op::Notify { condition } => self.log(condition).add(now, step, false),
            Op::NotifyAll { condition } => self.log(condition).add(now, step, true),
            Op::Count { counter, delta: 0, .. } | Op::Below { counter, .. } => return self.counter(counter).1,
            Op::Count { counter, delta, .. } => {
                let (count, last_change) = self.counter(counter);
                *count += i64::from(delta);
                return last_change.replace(step);
            }
            Op::InOrder { channel, exclusive } => {
                let run = self.channels.entry(channel).or_default();
                run.any.extend((run.any.last() < Some(&step.event)).then_some(step.event));
                run.exclusive.extend(exclusive.then_some(step.event));
            }
            Op::Join { child } => return index.threads.last(child),
            Op::After { event, .. } => return Some(index.step(event)),
            _ => {}
        }
        None
    }

    /// The events that have run above the floor, in their order.
    pub fn sequence(&self) -> &[ThreadEvent] {
        &self.sequence
    }

    /// The thread's events that have run are those below this bound.
    pub fn bound(&self, thread: ThreadId) -> EventId {
        self.threads.get(&thread).map_or(self.floor, |progress| progress.bound)
    }

    pub fn has_run(&self, step: ThreadEvent) -> bool {
        step.event < self.floor || step.event < self.bound(step.thread)
    }

    /// When an event that uses a lock or a condition ran; later than all others if it has not.
    #[inline]
    pub fn time(&self, event: EventId) -> u32 {
        if event < self.floor { event.0 } else { self.times.get(&event).copied().unwrap_or(u32::MAX) }
    }

    /// The events of other threads that let the thread's events in the range run.
    pub fn sources(&self, thread: ThreadId, range: Range<EventId>) -> impl Iterator<Item = EventId> {
        let recorded = self.index.links.sources(thread, range.start..range.end.min(self.floor));
        recorded.chain(self.sources_above_floor(thread, range))
    }

    /// Enough of those to close a prefix of the thread.
    pub fn essential_sources(&self, thread: ThreadId, range: Range<EventId>) -> impl Iterator<Item = EventId> {
        let recorded = self.index.links.essential_sources(thread, range.start..range.end.min(self.floor));
        recorded.chain(self.sources_above_floor(thread, range))
    }

    fn sources_above_floor(&self, thread: ThreadId, range: Range<EventId>) -> impl Iterator<Item = EventId> {
        Link::within(self.threads.get(&thread).map_or(&[][..], |progress| &progress.links), range)
    }

    /// The wake that has used up this notify.
    pub fn taker(&self, notify: EventId) -> Option<ThreadEvent> {
        let recorded = self.index.conditions.taker(notify).filter(|wake| wake.event < self.floor);
        recorded.or_else(|| self.takers.get(&notify).copied())
    }

    /// The notifies that wakes above the floor have used up, and whom they woke.
    pub fn woken(&self) -> impl Iterator<Item = (EventId, ThreadId)> {
        self.takers.iter().map(|(&notify, wake)| (notify, wake.thread))
    }

    pub fn last_write(&self, variable: VariableId) -> Option<ThreadEvent> {
        self.last_writes
            .get(&variable)
            .copied()
            .unwrap_or_else(|| self.index.variables.last_write(variable, self.floor))
    }

    /// What a shared variable holds.
    pub fn value(&mut self, variable: VariableId) -> Value {
        let (index, floor) = (self.index, self.floor);
        let write = *self.last_writes.entry(variable).or_insert_with(|| index.variables.last_write(variable, floor));
        let written = write.and_then(|write| index.written(write));
        written.unwrap_or(index.trace.variables[variable.index()].initial)
    }

    /// The open sections that keep the thread from getting this hold.
    pub fn rivals(&mut self, thread: ThreadId, hold: LockHold) -> impl Iterator<Item = Section> {
        let holders = self.holders(hold.lock).iter().copied();
        holders.filter(move |holder| holder.acquire.thread != thread && holder.hold.excludes(hold))
    }

    fn holders(&mut self, lock: LockId) -> &mut Vec<Section> {
        self.holders.entry(lock).or_insert_with(|| self.index.sections.holders(lock, self.floor).collect())
    }

    /// The count, and the event that last changed it.
    fn counter(&mut self, counter: CounterId) -> &mut (i64, Option<ThreadEvent>) {
        let (index, floor) = (self.index, self.floor);
        self.counts.entry(counter).or_insert_with(|| {
            let changes = lanes(index.counters.changes(counter)).filter_map(|lane| lane.last_below(floor));
            let count = i64::from(index.trace.counters[counter.index()]) + index.counters.added_by_all(counter, floor);
            (count, changes.max_by_key(|change| change.event))
        })
    }

    fn needs_signal_since(&self, wake: ThreadEvent) -> Option<u32> {
        let wakeup = self.index.conditions.wakeup(wake.event).filter(|wakeup| wakeup.patience != Patience::Timed)?;
        Some(self.time(wakeup.wait.event))
    }

    fn log(&mut self, condition: ConditionId) -> &mut SignalLog {
        let (index, floor) = (self.index, self.floor);
        self.logs.entry(condition).or_insert_with(|| {
            let last_waits = lanes(index.conditions.waits(condition)).filter_map(|lane| lane.last_below(floor));
            let unfinished =
                last_waits.filter(|&wait| index.threads.next(wait).is_some_and(|wake| wake.event >= floor));
            let since = unfinished.map(|wait| wait.event).min().unwrap_or(floor);
            let mut log = SignalLog::default();
            for &signal in lanes(index.conditions.signals(condition)).flat_map(|lane| lane.within(since..floor)) {
                if index.conditions.taker(signal.event).is_none_or(|wake| wake.event >= floor) {
                    log.add(signal.event.0, signal, matches!(index.trace.event(signal.event).op, Op::NotifyAll { .. }));
                }
            }
            log
        })
    }
}

impl Resource {
    /// What an operation uses.
    pub fn of(op: Op) -> impl Iterator<Item = Self> {
        let first = match op {
            Op::Read { variable, .. } | Op::Write { variable, .. } | Op::Update { variable, .. } => {
                Some(Self::Variable(variable))
            }
            Op::Acquire { lock, .. } | Op::Release { lock, .. } | Op::Busy { lock, .. } => Some(Self::Lock(lock)),
            Op::Wait { lock, .. } | Op::Wake { lock, .. } => Some(Self::Lock(lock)),
            Op::Notify { condition } | Op::NotifyAll { condition } => Some(Self::Condition(condition)),
            Op::Count { counter, .. } | Op::Below { counter, .. } => Some(Self::Counter(counter)),
            Op::InOrder { channel, .. } => Some(Self::Channel(channel)),
            Op::Fork { .. } | Op::Join { .. } | Op::After { .. } | Op::Mark => None,
        };
        let second = match op {
            Op::Wait { condition, .. } | Op::Wake { condition, .. } => Some(Self::Condition(condition)),
            _ => None,
        };
        first.into_iter().chain(second)
    }
}

impl Obstacle {
    /// What must change for the obstacle to go.
    pub fn resource(self) -> Resource {
        match self {
            Self::Value(variable, _) => Resource::Variable(variable),
            Self::Held(Section { hold, .. }) | Self::Free(hold) => Resource::Lock(hold.lock),
            Self::NoSignal(condition) => Resource::Condition(condition),
            Self::TooLow(counter) | Self::TooHigh(counter) => Resource::Counter(counter),
            Self::Overtaken(channel, _) => Resource::Channel(channel),
            Self::Early(event) => Resource::Event(event),
        }
    }
}
