//! The one pass over a trace that describing its findings needs.

use racewit_analyzer::{Finding, Want};
use racewit_trace::{EventId, LocationId, LockId, Op, Trace, VariableId};
use rustc_hash::{FxHashMap, FxHashSet};

/// How many writes of a variable are kept to tell how it is used.
const SAMPLE: usize = 64;

/// What the trace shows about the variables and locks of some findings.
#[derive(Default)]
pub(super) struct Survey {
    usage: FxHashMap<VariableId, Usage>,
    nestings: FxHashMap<(LockId, LockId), FxHashSet<LocationId>>,
}

/// How one variable is used.
#[derive(Default)]
pub(super) struct Usage {
    /// Its first writes.
    pub writes: Vec<EventId>,
    /// Whether more than one thread writes it.
    pub several_writers: bool,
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
        survey
    }

    /// How the variable of a finding is used.
    pub fn usage(&self, variable: VariableId) -> Option<&Usage> {
        self.usage.get(&variable)
    }

    /// How many places take `inner` while they hold `outer`, for two locks of a deadlock.
    pub fn places_nesting(&self, outer: LockId, inner: LockId) -> usize {
        self.nestings.get(&(outer, inner)).map_or(0, FxHashSet::len)
    }

    fn note_write(&mut self, trace: &Trace, variable: VariableId, write: EventId) {
        let usage = self.usage.entry(variable).or_default();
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
