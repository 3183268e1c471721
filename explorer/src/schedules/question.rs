//! The analyzer answers one question: can the reads at a location see another value? A search has others, and asks
//! them by rewriting the trace.
//!
//! - To keep the pinned reads, every thread waits for them before its first event after the last one.
//! - To have a read miss only the *act* of another thread's check-then-act, the read waits for that check.
//! - To hear of each read apart, and not of one for each line, reads get locations of their own.
//! - To hear of a value that is not among several known ones, a *probe* stands before the read. It reads a new
//!   variable, which every write of the real one sets to whether its value is unknown.

use super::checks::Checks;
use super::handovers::Handover;
use racewit_analyzer::Finding;
use racewit_trace::{Event, EventId, LocationId, Mode, Op, ThreadId, Trace, Value, Variable, VariableId};
use rustc_hash::{FxHashMap, FxHashSet};

/// A thread's later reads at one location count as one, as do all reads at a location past the second limit.
const READS_APART: u32 = 4;
const MAX_LOCATIONS: usize = 512;
/// A probe adds two events for each write, so a variable with more writes gets none.
const MAX_PROBED_WRITES: usize = 256;
const KNOWN: Value = Value(0);
const UNKNOWN: Value = Value(1);

/// The values that a read is known to be able to see.
#[derive(Clone)]
pub struct Seen {
    pub read: EventId,
    pub variable: VariableId,
    pub values: Vec<Value>,
}

/// A rewritten trace, whose varying reads are the answers.
pub struct Question {
    pub trace: Trace,
    /// By its events: the recorded event that it is, or that it stands beside.
    origins: Vec<Origin>,
    /// By recorded event: its place in the new trace.
    moved: Vec<EventId>,
    /// The pins that each thread has yet to wait for.
    unawaited: Vec<Vec<EventId>>,
}

#[derive(Clone, Copy)]
struct Origin {
    event: EventId,
    is_added: bool,
}

impl Seen {
    /// What an event saw in the recording, if it reads.
    pub fn recorded(trace: &Trace, read: EventId) -> Option<Self> {
        match trace.event(read).op {
            Op::Read { variable, value, .. } | Op::Update { variable, from: value, .. } => {
                Some(Self { read, variable, values: vec![value] })
            }
            _ => None,
        }
    }

    fn class_of(&self, value: Value) -> Value {
        if self.values.contains(&value) { KNOWN } else { UNKNOWN }
    }
}

impl Question {
    /// Which reads after the pins can see another value than they did? Each of the `checks` must come before its read.
    pub fn any_other_value(recorded: &Trace, pins: &[EventId], ignored: &FxHashSet<EventId>, checks: &Checks) -> Self {
        let mut this = Self::new(recorded, pins);
        let mut visits = FxHashMap::<(ThreadId, LocationId), u32>::default();
        let mut apart = FxHashMap::<(ThreadId, LocationId, u32), LocationId>::default();
        for (id, mut event) in recorded.events() {
            this.await_pins(recorded, id, event);
            if let Some(check) = checks.get(&id) {
                this.add(id, Event { op: Op::After { event: this.moved[check.index()], blocking: false }, ..event });
            }
            let is_unasked = ignored.contains(&id) || !checks.is_empty() && !checks.contains_key(&id);
            if pins.iter().any(|&pin| id <= pin) || is_unasked {
                event.op = silenced(event.op);
            } else if silenced(event.op) != event.op && apart.len() < MAX_LOCATIONS {
                let visit = visits.entry((event.thread, event.location)).or_default();
                *visit = (*visit + 1).min(READS_APART + 1);
                event.location =
                    *apart.entry((event.thread, event.location, *visit)).or_insert_with(|| this.location());
            }
            this.copy(id, event);
        }
        this
    }

    /// Which of these reads can see a value that they are not known to? There is no question if no such value exists.
    pub fn unseen_value(recorded: &Trace, pins: &[EventId], reads: &[Seen]) -> Option<Self> {
        let probed = worth_probing(recorded, reads);
        if probed.is_empty() {
            return None;
        }
        let mut this = Self::new(recorded, pins);
        let mut probes = FxHashMap::<VariableId, Vec<(&Seen, VariableId)>>::default();
        for seen in probed {
            let real = recorded.variables[seen.variable.index()];
            probes.entry(seen.variable).or_default().push((seen, VariableId(this.trace.variables.len() as u32)));
            this.trace.variables.push(Variable { initial: seen.class_of(real.initial), ..real });
        }
        for (id, event) in recorded.events() {
            this.await_pins(recorded, id, event);
            let (variable, written) = access(event.op).unzip();
            let probes = variable.and_then(|variable| probes.get(&variable)).map_or(&[][..], Vec::as_slice);
            for &(_, variable) in probes.iter().filter(|(seen, _)| seen.read == id) {
                let (op, location) = (Op::Read { variable, value: KNOWN, mode: Mode::Volatile }, this.location());
                this.add(id, Event { op, location, ..event });
            }
            let marks = probes.iter().filter_map(|&(seen, variable)| Some((variable, seen.class_of(written??))));
            let mark = |(variable, value)| Event { op: Op::Write { variable, value, mode: Mode::Silent }, ..event };
            // A prefix may end between a write and its mark, and must not then pass a known value for an unknown one.
            marks.clone().filter(|&(_, class)| class == KNOWN).for_each(|known| this.add(id, mark(known)));
            this.copy(id, Event { op: silenced(event.op), ..event });
            marks.for_each(|any| this.add(id, mark(any)));
        }
        Some(this)
    }

    /// Which of these takers can come while its giver is ready, and has yet to give? Each gets a probe for that.
    pub fn missed_handover(recorded: &Trace, pins: &[EventId], handovers: &[Handover]) -> Self {
        let mut this = Self::new(recorded, pins);
        let (first, name) = (this.trace.variables.len(), this.trace.names.add("hand-over"));
        this.trace.variables.extend(handovers.iter().map(|_| Variable { name, initial: KNOWN }));
        let probes = || handovers.iter().zip((first as u32..).map(VariableId));
        for (id, event) in recorded.events() {
            this.await_pins(recorded, id, event);
            for (_, variable) in probes().filter(|(it, _)| it.giver == id) {
                this.add(id, Event { op: Op::Write { variable, value: UNKNOWN, mode: Mode::Silent }, ..event });
            }
            for (handover, variable) in probes().filter(|(it, _)| it.taker == id).take(1) {
                let ready = this.moved[handover.ready.index()];
                this.add(id, Event { op: Op::After { event: ready, blocking: false }, ..event });
                let (op, location) = (Op::Read { variable, value: UNKNOWN, mode: Mode::Volatile }, this.location());
                this.add(id, Event { op, location, ..event });
            }
            this.copy(id, Event { op: silenced(event.op), ..event });
        }
        this
    }

    /// A finding's read and its witness, as events of the recording.
    pub fn answer(&self, finding: &Finding) -> (EventId, Vec<EventId>) {
        let mut by_thread = vec![Vec::new(); self.trace.threads.len()];
        self.trace.events().for_each(|(id, event)| by_thread[event.thread.index()].push(self.origins[id.index()]));
        let mut ahead: Vec<_> = by_thread.into_iter().map(Vec::into_iter).collect();
        let mut prefix = Vec::new();
        for &(thread, count) in &finding.schedule {
            let run = ahead[thread.index()].by_ref().take(count as usize);
            prefix.extend(run.filter(|origin| !origin.is_added).map(|origin| origin.event));
        }
        (self.origins[finding.events[0].index()].event, prefix)
    }

    fn new(recorded: &Trace, pins: &[EventId]) -> Self {
        let mut trace = Trace::default();
        trace.names.clone_from(&recorded.names);
        trace.threads.clone_from(&recorded.threads);
        trace.variables.clone_from(&recorded.variables);
        trace.locks.clone_from(&recorded.locks);
        trace.conditions.clone_from(&recorded.conditions);
        trace.counters.clone_from(&recorded.counters);
        trace.locations.clone_from(&recorded.locations);
        trace.channels = recorded.channels;
        let unawaited = recorded.threads.iter().map(|it| if it.initialiser { Vec::new() } else { pins.to_vec() });
        Self { trace, origins: Vec::new(), moved: Vec::new(), unawaited: unawaited.collect() }
    }

    /// Nothing may stand between a wait and its wake-up.
    fn await_pins(&mut self, recorded: &Trace, id: EventId, event: Event) {
        let pins = &mut self.unawaited[event.thread.index()];
        if pins.iter().all(|&pin| pin < id) && !matches!(event.op, Op::Wake { .. }) {
            for pin in std::mem::take(pins).into_iter().filter(|&pin| recorded.thread_of(pin) != event.thread) {
                self.add(id, Event { op: Op::After { event: self.moved[pin.index()], blocking: false }, ..event });
            }
        }
    }

    fn copy(&mut self, id: EventId, mut event: Event) {
        if let Op::After { event: awaited, .. } = &mut event.op {
            *awaited = self.moved[awaited.index()];
        }
        self.moved.push(self.trace.push(event));
        self.origins.push(Origin { event: id, is_added: false });
    }

    fn add(&mut self, beside: EventId, event: Event) {
        self.trace.push(event);
        self.origins.push(Origin { event: beside, is_added: true });
    }

    fn location(&mut self) -> LocationId {
        let number = self.trace.locations.len();
        self.trace.locations.push(self.trace.names.add(&format!("#{number}")));
        LocationId(number as u32)
    }
}

/// The reads whose variables have a value that they are not known to see, and few enough writes.
fn worth_probing<'a>(trace: &Trace, reads: &'a [Seen]) -> Vec<&'a Seen> {
    let initial = |seen: &Seen| (seen.variable, vec![trace.variables[seen.variable.index()].initial]);
    let mut values: FxHashMap<VariableId, Vec<Value>> = reads.iter().map(initial).collect();
    for (variable, written) in trace.events().filter_map(|(_, event)| access(event.op)) {
        values.entry(variable).and_modify(|values| values.extend(written));
    }
    let is_worth_it = |seen: &&Seen| {
        let values = &values[&seen.variable];
        values.len() <= MAX_PROBED_WRITES && values.iter().any(|&value| seen.class_of(value) == UNKNOWN)
    };
    reads.iter().filter(is_worth_it).collect()
}

/// An access's variable, and the value that it writes.
fn access(op: Op) -> Option<(VariableId, Option<Value>)> {
    match op {
        Op::Read { variable, .. } => Some((variable, None)),
        Op::Write { variable, value, .. } | Op::Update { variable, to: value, .. } => Some((variable, Some(value))),
        _ => None,
    }
}

/// The same operation, but no varying read.
fn silenced(mut op: Op) -> Op {
    if let Op::Read { mode, .. } | Op::Update { mode, .. } = &mut op {
        *mode = Mode::Silent;
    }
    op
}
