//! A thread and an operation in twelve bytes.

use super::{ChannelId, ConditionId, CounterId, EventId, LockId, Mode, Op, Patience, ThreadId, Value, VariableId};

/// How many threads a trace can have: the rest of a thread id's word holds the kind of operation.
pub const MAX_THREADS: usize = 1 << 24;

#[derive(Clone, Copy)]
pub(super) struct Packed {
    /// From the top: 24 bits of thread, 6 of tag and 2 of flags.
    pub head: u32,
    pub operands: [u32; 2],
}

/// The last two operands of the operations that have three.
pub(super) type Pairs = Vec<[u32; 2]>;

const READ: u32 = 0;
const WRITE: u32 = 1;
const UPDATE: u32 = 2;
const ACQUIRE: u32 = 3;
const RELEASE: u32 = 4;
const BUSY: u32 = 5;
const WAIT: u32 = 6;
const WAKE: u32 = 7;
const NOTIFY: u32 = 8;
const NOTIFY_ALL: u32 = 9;
const FORK: u32 = 10;
const JOIN: u32 = 11;
const COUNT: u32 = 12;
const BELOW: u32 = 13;
const AFTER: u32 = 14;
const IN_ORDER: u32 = 15;
const MARK: u32 = 16;

impl Packed {
    #[inline(always)]
    pub fn thread(self) -> ThreadId {
        ThreadId(self.head >> 8)
    }

    #[inline(always)]
    pub fn op(self, pairs: &Pairs) -> Op {
        let Self { head, operands: [a, b] } = self;
        let pair = || pairs.get(b as usize).copied().unwrap_or_default();
        let flags = head & 3;
        let flag = flags & 1 != 0;
        let mode = match flags {
            0 => Mode::Plain,
            1 => Mode::Volatile,
            _ => Mode::Silent,
        };
        match head >> 2 & 63 {
            READ => Op::Read { variable: VariableId(a), value: Value(b), mode },
            WRITE => Op::Write { variable: VariableId(a), value: Value(b), mode },
            UPDATE => {
                let [from, to] = pair().map(Value);
                Op::Update { variable: VariableId(a), from, to, mode }
            }
            ACQUIRE => Op::Acquire { lock: LockId(a), shared: flag, blocking: b != 0 },
            RELEASE => Op::Release { lock: LockId(a), shared: flag },
            BUSY => Op::Busy { lock: LockId(a), shared: flag },
            WAIT => {
                let patience = match flags {
                    0 => Patience::Forever,
                    1 => Patience::Timed,
                    _ => Patience::Signalled,
                };
                Op::Wait { lock: LockId(a), condition: ConditionId(b), patience }
            }
            WAKE => Op::Wake { lock: LockId(a), condition: ConditionId(b) },
            NOTIFY => Op::Notify { condition: ConditionId(a) },
            NOTIFY_ALL => Op::NotifyAll { condition: ConditionId(a) },
            FORK => Op::Fork { child: ThreadId(a) },
            JOIN => Op::Join { child: ThreadId(a) },
            COUNT => {
                let [at_least, delta] = pair().map(u32::cast_signed);
                Op::Count { counter: CounterId(a), at_least, delta }
            }
            BELOW => Op::Below { counter: CounterId(a), limit: b.cast_signed() },
            AFTER => Op::After { event: EventId(a), blocking: flag },
            IN_ORDER => Op::InOrder { channel: ChannelId(a), exclusive: flag },
            _ => Op::Mark,
        }
    }

    #[inline(always)]
    pub fn new(thread: ThreadId, op: Op, pairs: &mut Pairs) -> Self {
        assert!(thread.index() < MAX_THREADS, "a trace has at most {MAX_THREADS} threads");
        let mut pair = |pair| {
            pairs.push(pair);
            pairs.len() as u32 - 1
        };
        let (tag, flags, operands) = match op {
            Op::Read { variable, value, mode } => (READ, mode as u32, [variable.0, value.0]),
            Op::Write { variable, value, mode } => (WRITE, mode as u32, [variable.0, value.0]),
            Op::Update { variable, from, to, mode } => (UPDATE, mode as u32, [variable.0, pair([from.0, to.0])]),
            Op::Acquire { lock, shared, blocking } => (ACQUIRE, shared.into(), [lock.0, blocking.into()]),
            Op::Release { lock, shared } => (RELEASE, shared.into(), [lock.0, 0]),
            Op::Busy { lock, shared } => (BUSY, shared.into(), [lock.0, 0]),
            Op::Wait { lock, condition, patience } => (WAIT, patience as u32, [lock.0, condition.0]),
            Op::Wake { lock, condition } => (WAKE, 0, [lock.0, condition.0]),
            Op::Notify { condition } => (NOTIFY, 0, [condition.0, 0]),
            Op::NotifyAll { condition } => (NOTIFY_ALL, 0, [condition.0, 0]),
            Op::Fork { child } => (FORK, 0, [child.0, 0]),
            Op::Join { child } => (JOIN, 0, [child.0, 0]),
            Op::Count { counter, at_least, delta } => {
                (COUNT, 0, [counter.0, pair([at_least, delta].map(i32::cast_unsigned))])
            }
            Op::Below { counter, limit } => (BELOW, 0, [counter.0, limit.cast_unsigned()]),
            Op::After { event, blocking } => (AFTER, blocking.into(), [event.0, 0]),
            Op::InOrder { channel, exclusive } => (IN_ORDER, exclusive.into(), [channel.0, 0]),
            Op::Mark => (MARK, 0, [0, 0]),
        };
        Self { head: thread.0 << 8 | tag << 2 | flags, operands }
    }
}
