//! What an event needs from other threads when it has a choice.
//!
//! If everything that could still let an event run lies in one thread, the earliest of it must come first. Applied
//! along the trace, that orders even a flag that goes back and forth between the same two values.

use std::cmp::Reverse;

use itertools::Itertools;
use racewit_trace::{ConditionId, CounterId, Patience, ThreadId, Value, VariableId};

use super::Order;
use crate::tables::{Tables, ThreadEvent, lanes};

/// With more threads to look at than this, the event is left unordered and the later tiers decide.
const MAX_THREADS: usize = 16;

/// The write that this read must follow. `own` is its thread's previous access, with the value then.
pub fn of_read(
    tables: &Tables,
    order: &Order,
    read: ThreadEvent,
    variable: VariableId,
    value: Value,
    own: Option<(ThreadEvent, Value)>,
) -> Option<ThreadEvent> {
    let starts_so = tables.trace.variables[variable.index()].initial == value;
    let writes = tables.variables.writes_of(variable, value);
    if let ([only], false) = (writes, starts_so) {
        return Some(*only);
    }
    if lanes(writes).nth(MAX_THREADS).is_some() {
        return None;
    }
    // Whatever must precede a moment with another value, which itself must precede the read, is overwritten.
    let known = order.before(read);
    let known_writes = lanes(tables.variables.writes(variable))
        .take(MAX_THREADS)
        .filter_map(|lane| lane.last_below(known.bound(lane.thread)))
        .filter(|&write| tables.written(write) != Some(value));
    let own = own.filter(|&(_, seen)| seen != value).map(|(access, _)| access);
    let overwritten: Vec<_> = known_writes.chain(own).map(|moment| order.through(moment)).collect();
    if starts_so && overwritten.is_empty() {
        return None;
    }
    let earliest_left = lanes(writes).filter_map(|lane| {
        let bound = overwritten.iter().map(|past| past.bound(lane.thread)).max().unwrap_or_default();
        lane.first_from(bound).filter(|write| write.thread != read.thread || write.event < read.event)
    });
    earliest_left.exactly_one().ok()
}

/// The signal that this wake must follow.
pub fn of_wake(tables: &Tables, order: &Order, wake: ThreadEvent, condition: ConditionId) -> Option<ThreadEvent> {
    let wakeup = tables.conditions.wakeup(wake.event).filter(|wakeup| wakeup.patience != Patience::Timed)?;
    let signallers = lanes(tables.conditions.signals(condition));
    if signallers.clone().nth(MAX_THREADS).is_some() {
        return None;
    }
    let too_early = order.through(wakeup.wait);
    let others = signallers.filter(|lane| lane.thread != wake.thread);
    others.filter_map(|lane| lane.first_from(too_early.bound(lane.thread))).exactly_one().ok()
}

/// The threads that can raise a counter.
pub struct Givers {
    counter: CounterId,
    /// The most that each can add, greatest first.
    peaks: Vec<(ThreadId, i64)>,
    /// The count if they all did.
    highest: i64,
}

impl Givers {
    pub fn new(tables: &Tables, counter: CounterId) -> Self {
        let threads = lanes(tables.counters.changes(counter)).map(|lane| lane.thread);
        let mut peaks: Vec<_> = threads.map(|thread| (thread, tables.counters.peak(counter, thread))).collect();
        peaks.sort_by_key(|&(_, peak)| Reverse(peak));
        let initial = i64::from(tables.trace.counters[counter.index()]);
        Self { counter, highest: initial + peaks.iter().map(|&(_, peak)| peak).sum::<i64>(), peaks }
    }

    /// For each thread without which the others cannot bring the count this high: the event by which it has done
    /// its share.
    pub fn needed_by(&self, tables: &Tables, step: ThreadEvent, at_least: i32) -> Vec<ThreadEvent> {
        let (counters, counter) = (&tables.counters, self.counter);
        let own = counters.added(counter, step.thread, step.event) - counters.peak(counter, step.thread);
        let spare = self.highest + own - i64::from(at_least);
        let needed = self.peaks.iter().take_while(|&&(_, peak)| peak > spare.max(0));
        let others = needed.filter(|&&(thread, _)| thread != step.thread);
        let shares = others.filter_map(|&(thread, peak)| counters.first_reaching(counter, thread, peak - spare));
        shares.sorted_unstable_by_key(|share| Reverse(share.event)).collect()
    }
}
