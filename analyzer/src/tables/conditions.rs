//! Waits and signals.

use std::collections::BTreeMap;

use racewit_trace::{ConditionId, EventId, Op, Patience, Trace};
use rustc_hash::FxHashMap;

use super::{Table, ThreadEvent};

/// Each condition's waits and signals, and who took which signal in the recording.
pub struct Conditions {
    waits: Table<ThreadEvent>,
    signals: Table<ThreadEvent>,
    /// By wake.
    wakes: FxHashMap<EventId, Wakeup>,
    /// By notify: the wake that used it up.
    takers: FxHashMap<EventId, ThreadEvent>,
}

/// How a wait ended in the recording.
#[derive(Clone, Copy)]
pub struct Wakeup {
    pub wait: ThreadEvent,
    pub patience: Patience,
    /// `None` if the wait needs none.
    pub signal: Option<ThreadEvent>,
}

impl Conditions {
    pub fn new(trace: &Trace) -> Self {
        let (mut waits, mut signals) = (Vec::new(), Vec::new());
        let (mut wakes, mut takers) = (FxHashMap::default(), FxHashMap::default());
        let mut logs = FxHashMap::<ConditionId, SignalLog>::default();
        let mut waiting = FxHashMap::default();
        for (id, event) in trace.events().take_while(|_| !trace.conditions.is_empty()) {
            let step = ThreadEvent { thread: event.thread, event: id };
            match event.op {
                Op::Wait { condition, patience, .. } => {
                    waits.push((condition.index(), step));
                    waiting.insert(step.thread, (step, patience));
                }
                Op::Notify { condition } | Op::NotifyAll { condition } => {
                    signals.push((condition.index(), step));
                    logs.entry(condition).or_default().add(id.0, step, matches!(event.op, Op::NotifyAll { .. }));
                }
                Op::Wake { condition, .. } => {
                    let Some((wait, patience)) = waiting.remove(&step.thread) else { continue };
                    let log = logs.entry(condition).or_default();
                    let taken = if patience == Patience::Timed { None } else { log.take(wait.event.0) };
                    if let Some((notify, true)) = taken {
                        takers.insert(notify.event, step);
                    }
                    wakes.insert(id, Wakeup { wait, patience, signal: taken.map(|(signal, _)| signal) });
                }
                _ => {}
            }
        }
        let table = |entries: Vec<_>| Table::new(trace.conditions.len(), || entries.iter().copied()).sorted();
        Self { waits: table(waits), signals: table(signals), wakes, takers }
    }

    /// The condition's waits, sorted.
    pub fn waits(&self, condition: ConditionId) -> &[ThreadEvent] {
        self.waits.row(condition.index())
    }

    /// The condition's notifies of both kinds, sorted.
    pub fn signals(&self, condition: ConditionId) -> &[ThreadEvent] {
        self.signals.row(condition.index())
    }

    /// `None` unless the event is a wake.
    pub fn wakeup(&self, wake: EventId) -> Option<Wakeup> {
        self.wakes.get(&wake).copied()
    }

    /// Every wake, in no order.
    pub fn wakeups(&self) -> impl Iterator<Item = (EventId, Wakeup)> {
        self.wakes.iter().map(|(&wake, &wakeup)| (wake, wakeup))
    }

    /// The wake that used up this notify in the recording.
    pub fn taker(&self, notify: EventId) -> Option<ThreadEvent> {
        self.takers.get(&notify).copied()
    }
}

/// The signals that one condition got, by time. Whom a notify wakes is settled only when someone needs it; taking
/// the earliest then leaves the most for the others, so this fails only if every choice would.
#[derive(Default)]
pub struct SignalLog {
    unused: BTreeMap<u32, ThreadEvent>,
    broadcasts: BTreeMap<u32, ThreadEvent>,
}

impl SignalLog {
    pub fn add(&mut self, time: u32, signal: ThreadEvent, wakes_all: bool) {
        if wakes_all { &mut self.broadcasts } else { &mut self.unused }.insert(time, signal);
    }

    /// Whether a wait that began at this time can end.
    pub fn offers(&self, since: u32) -> bool {
        self.broadcasts.range(since..).chain(self.unused.range(since..)).next().is_some()
    }

    /// The signal that ends a wait that began at this time, and whether that uses it up.
    pub fn take(&mut self, since: u32) -> Option<(ThreadEvent, bool)> {
        if let Some((_, &broadcast)) = self.broadcasts.range(since..).next() {
            return Some((broadcast, false));
        }
        let (&time, _) = self.unused.range(since..).next()?;
        self.unused.remove(&time).map(|notify| (notify, true))
    }
}
