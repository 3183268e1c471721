//! Random runs of bounded buffers and pools, most of them right and some with a signal too few.

use fastrand::Rng;
use racewit_trace::{
    ConditionId, Event, LocationId, LockId, Mode, Op, Patience, Thread, ThreadId, Trace, Value, Variable, VariableId,
};

const LOCK: LockId = LockId(0);
const SIZE: VariableId = VariableId(0);

/// One call: it waits while the size cannot move by `step`, moves it, and signals.
#[derive(Clone, Copy)]
struct Call {
    step: i32,
    awaits: ConditionId,
    patience: Patience,
    signal: Option<Op>,
}

#[derive(Default)]
struct User {
    /// The next one is last.
    calls: Vec<Call>,
    /// While it is in a wait: whether that may end.
    may_wake: Option<bool>,
}

/// A run in which each thread makes up to so many calls. It ends when no thread can go on.
pub fn generate(seed: u64, threads: usize, calls: usize) -> Trace {
    let rng = &mut Rng::with_seed(seed);
    let mut users = program(rng, threads, calls);
    let (capacity, mut size) = (rng.i32(1..=2), rng.i32(0..=1));
    let mut trace = tables(rng, threads, size);
    loop {
        let ready = (0..threads).filter(|&user| !users[user].calls.is_empty() && users[user].may_wake != Some(false));
        let Some(user) = rng.choice(ready.collect::<Vec<_>>()) else { return trace };
        let call = users[user].calls[users[user].calls.len() - 1];
        let mut ops = vec![
            match users[user].may_wake.take() {
                Some(_) => Op::Wake { lock: LOCK, condition: call.awaits },
                None => Op::Acquire { lock: LOCK, shared: false, blocking: true },
            },
            Op::Read { variable: SIZE, value: Value(size as u32), mode: Mode::Silent },
        ];
        let may_move = (0..=capacity).contains(&(size + call.step));
        if may_move {
            size += call.step;
            ops.push(Op::Write { variable: SIZE, value: Value(size as u32), mode: Mode::Silent });
            ops.extend(call.signal.inspect(|&signal| deliver(rng, &mut users, signal)));
        }
        if may_move || (call.patience == Patience::Timed && rng.bool()) {
            ops.push(Op::Release { lock: LOCK, shared: false });
            users[user].calls.pop();
        } else {
            ops.push(Op::Wait { lock: LOCK, condition: call.awaits, patience: call.patience });
            users[user].may_wake = Some(call.patience == Patience::Timed);
        }
        for op in ops {
            trace.push(Event { thread: ThreadId(user as u32), op, location: LocationId(trace.len() as u32) });
        }
    }
}

fn program(rng: &mut Rng, threads: usize, calls: usize) -> Vec<User> {
    let (is_pool, has_two_conditions, wakes_all) = (rng.u8(..4) == 0, rng.bool(), rng.bool());
    let condition = |step: i32| ConditionId(u32::from(has_two_conditions && step > 0));
    let mut user = |number: usize| {
        let count = rng.usize(1..=calls);
        let call = |turn: usize| {
            let step = if (if is_pool { turn } else { number }) % 2 == 0 { 1 } else { -1 };
            let (awaits, condition) = (condition(step), condition(-step));
            let signal = if wakes_all { Op::NotifyAll { condition } } else { Op::Notify { condition } };
            let patience = if rng.u8(..12) == 0 { Patience::Timed } else { Patience::Forever };
            Call { step, awaits, patience, signal: (rng.u8(..12) > 0).then_some(signal) }
        };
        User { calls: (0..count).map(call).collect(), may_wake: None }
    };
    (0..threads).map(&mut user).collect()
}

fn tables(rng: &mut Rng, threads: usize, size: i32) -> Trace {
    let mut trace = Trace::default();
    let name = trace.names.add("any");
    let thread = |_| Thread { name, ended: rng.u8(..6) > 0, background: false, initialiser: false };
    trace.threads = (0..threads).map(thread).collect();
    trace.variables = vec![Variable { name, initial: Value(size as u32) }];
    (trace.locks, trace.conditions) = (vec![name], vec![name; 2]);
    trace.locations = (0..1000).map(|number| trace.names.add(&number.to_string())).collect();
    trace
}

fn deliver(rng: &mut Rng, users: &mut [User], signal: Op) {
    let (Op::Notify { condition } | Op::NotifyAll { condition }) = signal else { return };
    let waits = |user: &&mut User| user.may_wake == Some(false) && user.calls.last().unwrap().awaits == condition;
    let mut waiters: Vec<_> = users.iter_mut().filter(waits).collect();
    rng.shuffle(&mut waiters);
    let woken = if matches!(signal, Op::Notify { .. }) { 1 } else { usize::MAX };
    waiters.into_iter().take(woken).for_each(|waiter| waiter.may_wake = Some(true));
}
