//! Locks that a program builds itself: a semaphore with one permit, or a flag taken by compare-and-set.
//!
//! Both pass one token around. If each thread only gives back what it took, no two threads ever have it at once,
//! whatever the schedule, so what they do meanwhile is pruned as under a lock.

use racewit_trace::{CounterId, LockId, Op, VariableId};

use super::Index;
use crate::tables::{Access, ThreadEvent, Transition, lanes};

/// What an event does to a token.
enum Move {
    Take,
    Give,
    Keep,
}

/// The transitions of every such lock, in recorded order.
pub fn find(index: &Index) -> Vec<Transition> {
    let semaphores = (0..index.trace.counters.len() as u32).filter_map(|counter| semaphore(index, CounterId(counter)));
    let updated = index.variables.shared().filter(|&variable| index.variables.is_updated(variable));
    let tokens = semaphores.chain(updated.filter_map(|variable| spin_lock(index, variable)));
    let mut transitions: Vec<_> = (index.trace.locks.len() as u32..)
        .zip(tokens)
        .flat_map(|(lock, moves)| {
            moves.into_iter().map(move |(step, takes)| Transition { event: step.event, lock: LockId(lock), takes })
        })
        .collect();
    transitions.sort_unstable_by_key(|transition| transition.event);
    transitions
}

fn semaphore(index: &Index, counter: CounterId) -> Option<Vec<(ThreadEvent, bool)>> {
    let permits = index.trace.counters[counter.index()];
    let (moves, gifts) = alternation(index.counters.changes(counter), |step| match index.trace.event(step.event).op {
        Op::Count { at_least: 1.., delta: -1, .. } => Some(Move::Take),
        Op::Count { delta: 1, .. } => Some(Move::Give),
        _ => None,
    })?;
    (i64::from(permits) + gifts.len() as i64 <= 1).then_some(moves)
}

fn spin_lock(index: &Index, variable: VariableId) -> Option<Vec<(ThreadEvent, bool)>> {
    let writes = index.variables.writes(variable);
    let access = |step: ThreadEvent| Access::of(index.trace.event(step.event).op);
    let first_change = |steps: &[ThreadEvent]| {
        let mut updates = steps.iter().filter_map(|&step| Some((step.event, access(step)?)));
        updates.find_map(|(event, access)| Some((event, access.reads.filter(|_| access.reads != access.writes)?)))
    };
    let (_, free) = lanes(writes).filter_map(|lane| first_change(lane.steps)).min()?;
    let (moves, gifts) = alternation(writes, |step| {
        let access = access(step)?;
        Some(match (access.reads == Some(free), access.writes == Some(free)) {
            (true, false) => Move::Take,
            (false, true) => Move::Give,
            _ => Move::Keep,
        })
    })?;
    // A constructor may set the flag free, as long as nobody can have taken it by then.
    let precedes_all = |&gift: &ThreadEvent| moves.iter().all(|&(step, _)| index.order.before(step).contains(gift));
    gifts.iter().all(precedes_all).then_some(moves)
}

/// The takes (`true`) and gives, if several threads take and each alternates; and apart from them, the gives by
/// threads that had not taken.
#[expect(clippy::type_complexity, reason = "the two lists have no use outside this file")]
fn alternation(
    steps: &[ThreadEvent],
    kind: impl Fn(ThreadEvent) -> Option<Move>,
) -> Option<(Vec<(ThreadEvent, bool)>, Vec<ThreadEvent>)> {
    let (mut moves, mut gifts) = (Vec::new(), Vec::new());
    for lane in lanes(steps) {
        let mut holds = false;
        for &step in lane.steps {
            match (kind(step)?, holds) {
                (Move::Take, true) => return None,
                (Move::Give, false) => gifts.push(step),
                (Move::Keep, _) => {}
                (Move::Take | Move::Give, _) => {
                    holds = !holds;
                    moves.push((step, holds));
                }
            }
        }
    }
    (moves.first()?.0.thread != moves.last()?.0.thread).then_some((moves, gifts))
}
