//! How many events of each kind a trace has.

use racewit_trace::{Op, Trace};

/// The counts, in the order of [`EVENT_KINDS`].
pub struct Census([u64; EVENT_KINDS.len()]);

impl Census {
    pub fn new(trace: &Trace) -> Self {
        let mut counts = [0; EVENT_KINDS.len()];
        trace.events().for_each(|(_, event)| counts[event_kind(event.op)] += 1);
        Self(counts)
    }

    /// The kinds that occur, each with its count.
    pub fn by_kind(&self) -> impl Iterator<Item = (&'static str, u64)> {
        EVENT_KINDS.into_iter().zip(self.0).filter(|&(_, count)| count > 0)
    }
}

const EVENT_KINDS: [&str; 14] = [
    "read",
    "write",
    "update",
    "acquire",
    "release",
    "failed try-lock",
    "wait",
    "wake",
    "notify",
    "fork",
    "join",
    "count",
    "hand-over",
    "mark",
];

/// An index into [`EVENT_KINDS`].
fn event_kind(op: Op) -> usize {
    match op {
        Op::Read { .. } => 0,
        Op::Write { .. } => 1,
        Op::Update { .. } => 2,
        Op::Acquire { .. } => 3,
        Op::Release { .. } => 4,
        Op::Busy { .. } => 5,
        Op::Wait { .. } => 6,
        Op::Wake { .. } => 7,
        Op::Notify { .. } | Op::NotifyAll { .. } => 8,
        Op::Fork { .. } => 9,
        Op::Join { .. } => 10,
        Op::Count { .. } | Op::Below { .. } => 11,
        Op::After { .. } | Op::InOrder { .. } => 12,
        Op::Mark => 13,
    }
}
