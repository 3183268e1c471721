//! What describing some findings needs to know of their whole trace.

use racewit_analyzer::{Finding, Want};
use racewit_trace::{Event, EventId, LocationId, LockId, Op, Trace, Value, VariableId};
use rustc_hash::{FxHashMap, FxHashSet};

use super::hints::LockUse;
use super::lazy_init::Filling;

/// How many writes of a variable are kept to tell how it is used.
const SAMPLE: usize = 64;

/// What the trace shows about the variables and locks of some findings.
#[derive(Default)]
pub(super) struct Survey {
    usage: FxHashMap<VariableId, Usage>,
    nestings: FxHashMap<(LockId, LockId), FxHashSet<LocationId>>,
    /// What speaks against the locks that could cure the races.
    pub lock_use: LockUse,
}

/// How one variable is used.
#[derive(Default)]
pub(super) struct Usage {
    /// Its first writes.
    pub writes: Vec<EventId>,
    /// Whether more than one thread writes it.
    pub several_writers: bool,
    /// The access that shows its initial value.
    pub first_access: Option<EventId>,
    /// Where it was found set by a thread that had not set it.
    pub found_set: Vec<LocationId>,
    /// How each write came about, if every one of them found the variable unset.
    pub fillings: Option<Vec<Filling>>,
}

impl Survey {
    pub fn new(trace: &Trace, findings: &[Finding]) -> Self {
        let mut survey = Self::default();
        if findings.is_empty() {
            return survey;
        }
        let variables = marked(trace.variables.len(), findings.iter().filter_map(|it| Some(it.variable?.index())));
        let wanted = findings.iter().flat_map(|finding| &finding.wants);
        let locks = marked(
            trace.locks.len(),
            wanted.filter_map(|want| if let Want::Lock(lock) = want { Some(lock.index()) } else { None }),
        );
        let mut held = vec![Vec::new(); trace.threads.len()];
        for (id, event) in trace.events() {
            match event.op {
                Op::Write { variable, .. } | Op::Update { variable, .. } if variables[variable.index()] => {
                    survey.note_write(trace, variable, id);
                }
                Op::Read { variable, value, .. } if variables[variable.index()] => {
                    survey.note_read(trace, variable, value, id);
                }
                Op::Acquire { lock, .. } if locks[lock.index()] => {
                    survey.note_acquire(&mut held[event.thread.index()], lock, event.location);
                }
                Op::Release { lock, .. } if locks[lock.index()] => {
                    let held = &mut held[event.thread.index()];
                    if let Some(innermost) = held.iter().rposition(|&other| other == lock) {
                        held.remove(innermost);
                    }
                }
                _ => {}
            }
        }
        for (&variable, usage) in survey.usage.iter_mut().filter(|(_, usage)| usage.has_all_writes()) {
            usage.fillings = usage.writes.iter().map(|&write| Filling::of(trace, variable, write)).collect();
        }
        Self { lock_use: LockUse::new(trace, findings), ..survey }
    }

    /// The events, other than the findings' and their variables' writes, whose details are needed.
    pub fn evidence(&self) -> impl Iterator<Item = EventId> {
        self.usage.values().flat_map(|usage| {
            let changes = usage.fillings.iter().flatten().flat_map(|filling| &filling.nested);
            changes.chain(&usage.first_access).copied()
        })
    }

    /// How the variable of a finding is used.
    pub fn usage(&self, variable: VariableId) -> Option<&Usage> {
        self.usage.get(&variable)
    }

    /// How many places take `inner` while they hold `outer`, for two locks of a deadlock.
    pub fn locations_nesting(&self, outer: LockId, inner: LockId) -> usize {
        self.nestings.get(&(outer, inner)).map_or(0, FxHashSet::len)
    }

    fn note_read(&mut self, trace: &Trace, variable: VariableId, value: Value, read: EventId) {
        let (usage, Event { thread, location, .. }) = (self.usage.entry(variable).or_default(), trace.event(read));
        usage.first_access.get_or_insert(read);
        if usage.has_all_writes()
            && value != trace.variables[variable.index()].initial
            && !usage.found_set.contains(&location)
            && usage.writes.iter().all(|&write| trace.thread_of(write) != thread)
        {
            usage.found_set.push(location);
        }
    }

    fn note_write(&mut self, trace: &Trace, variable: VariableId, write: EventId) {
        let usage = self.usage.entry(variable).or_default();
        usage.first_access.get_or_insert(write);
        usage.several_writers |= usage.writes.first().is_some_and(|&it| trace.thread_of(it) != trace.thread_of(write));
        if usage.writes.len() < SAMPLE {
            usage.writes.push(write);
        }
    }

    fn note_acquire(&mut self, held: &mut Vec<LockId>, lock: LockId, location: LocationId) {
        if !held.contains(&lock) {
            for &outer in held.iter() {
                self.nestings.entry((outer, lock)).or_default().insert(location);
            }
        }
        held.push(lock);
    }
}

impl Usage {
    /// Whether `writes` has every write.
    pub fn has_all_writes(&self) -> bool {
        self.writes.len() < SAMPLE
    }
}

/// The events of a thread before this one, and those from it on.
pub(super) fn around(trace: &Trace, event: EventId) -> (&[EventId], &[EventId]) {
    let timeline = trace.timeline(trace.thread_of(event));
    timeline.split_at(timeline.partition_point(|&other| other < event))
}

fn marked(len: usize, indices: impl Iterator<Item = usize>) -> Vec<bool> {
    let mut marks = vec![false; len];
    indices.for_each(|index| marks[index] = true);
    marks
}
