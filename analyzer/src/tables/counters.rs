//! Latches and semaphores.

use racewit_trace::{CounterId, EventId, Op, ThreadId, Trace};

use super::{Lane, Table, ThreadEvent, lanes};

/// The events that change each counter.
pub struct Counters {
    changes: Table<ThreadEvent>,
    /// Parallel to `changes`.
    totals: Vec<Total>,
    /// By counter: a count that it never falls below.
    lowest: Vec<i64>,
}

/// What one thread has added to a counter, up to and including one of its changes.
#[derive(Clone, Copy, Default)]
struct Total {
    sum: i64,
    /// The highest `sum` so far, or zero.
    peak: i64,
}

impl Counters {
    pub fn new(trace: &Trace) -> Self {
        let mut lowest: Vec<_> = trace.counters.iter().map(|&initial| i64::from(initial)).collect();
        let mut entries = Vec::new();
        for (id, event) in trace.events().take_while(|_| !trace.counters.is_empty()) {
            if let Op::Count { counter, at_least, delta } = event.op
                && delta != 0
            {
                entries.push((counter.index(), ThreadEvent { thread: event.thread, event: id }));
                if delta < 0 {
                    lowest[counter.index()] = lowest[counter.index()].min(i64::from(at_least) + i64::from(delta));
                }
            }
        }
        let changes = Table::new(trace.counters.len(), || entries.iter().copied()).sorted();
        let all_lanes = (0..trace.counters.len()).flat_map(|counter| lanes(changes.row(counter)));
        let totals = all_lanes.flat_map(|lane| {
            lane.steps.iter().scan(Total::default(), |total, &step| {
                total.sum += Self::delta(trace, step);
                total.peak = total.peak.max(total.sum);
                Some(*total)
            })
        });
        Self { totals: totals.collect(), changes, lowest }
    }

    /// What the event adds to its counter.
    pub fn delta(trace: &Trace, step: ThreadEvent) -> i64 {
        match trace.event(step.event).op {
            Op::Count { delta, .. } => delta.into(),
            _ => 0,
        }
    }

    /// The events that change the counter, sorted.
    pub fn changes(&self, counter: CounterId) -> &[ThreadEvent] {
        self.changes.row(counter.index())
    }

    /// Whether an event that needs this count can ever find less.
    pub fn can_lack(&self, counter: CounterId, at_least: i32) -> bool {
        self.lowest[counter.index()] < at_least.into()
    }

    /// What the thread's events below the bound add to the counter.
    pub fn added(&self, counter: CounterId, thread: ThreadId, bound: EventId) -> i64 {
        let (lane, totals) = self.lane(counter, thread);
        totals[..lane.split(bound).0.len()].last().map_or(0, |total| total.sum)
    }

    /// What the events below this point of the recorded order add to the counter.
    pub fn added_by_all(&self, counter: CounterId, bound: EventId) -> i64 {
        lanes(self.changes(counter)).map(|lane| self.added(counter, lane.thread, bound)).sum()
    }

    /// The most that any prefix of the thread adds to the counter.
    pub fn peak(&self, counter: CounterId, thread: ThreadId) -> i64 {
        self.lane(counter, thread).1.last().map_or(0, |total| total.peak)
    }

    /// The first event by which the thread has added this much.
    pub fn first_reaching(&self, counter: CounterId, thread: ThreadId, amount: i64) -> Option<ThreadEvent> {
        let (lane, totals) = self.lane(counter, thread);
        lane.steps.get(totals.partition_point(|total| total.peak < amount)).copied()
    }

    fn lane(&self, counter: CounterId, thread: ThreadId) -> (Lane<'_>, &[Total]) {
        let changes = self.changes(counter);
        let lane = Lane::of(changes, thread);
        let start = self.changes.span(counter.index()).start + changes.partition_point(|step| step.thread < thread);
        (lane, &self.totals[start..start + lane.steps.len()])
    }
}
