//! The cycles among a group's requests, shortest first.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::Cycle;
use super::requests::{Asset, Request};
use crate::budget::Budget;
use crate::index::Index;
use crate::tables::ThreadEvent;

/// A group can have exponentially many cycles. The search stops after so many tries, and says so.
const MAX_TRIES: u64 = 20_000_000;
const TRIES_PER_CLOCK_READING: u64 = 1 << 12;

/// Reports each cycle of requests that can be made at once. Returns the path that it was on if it gave up.
pub fn search(index: &Index, group: &[Arc<Request>], budget: Budget, mut report: impl FnMut(Cycle)) -> Option<Cycle> {
    let mut owners = FxHashMap::<Asset, Vec<usize>>::default();
    for (number, request) in group.iter().enumerate() {
        request.stance.assets(index).for_each(|asset| owners.entry(asset).or_default().push(number));
    }
    // A cycle is found from its first request only.
    let successors = |request: &Request, start: usize| {
        let owners = owners.get(&request.stance.wants).map_or(&[][..], Vec::as_slice);
        owners[owners.partition_point(|&owner| owner <= start)..].iter()
    };
    let mut tries = 0;
    let mut lengths = 2..=2;
    loop {
        let mut goes_deeper = false;
        for (start, first) in group.iter().enumerate() {
            let mut path = vec![(first, successors(first, start))];
            while let Some((last, untried)) = path.last_mut() {
                let (last, Some(next)) = (*last, untried.next().map(|&next| &group[next])) else {
                    path.pop();
                    continue;
                };
                let extended =
                    |path: &[(&Arc<Request>, _)]| path.iter().map(|step| step.0).chain([next]).cloned().collect();
                tries += 1;
                if tries > MAX_TRIES || (tries % TRIES_PER_CLOCK_READING == 0 && budget.check().is_err()) {
                    return Some(extended(&path));
                }
                let (length, closes) = (path.len() + 1, next.stance.is_blocked_by(first.stance, index));
                if (length == *lengths.end() && goes_deeper && !closes)
                    || !last.stance.is_blocked_by(next.stance, index)
                    || !path.iter().all(|(earlier, _)| can_coincide(index, earlier, next))
                {
                    continue;
                }
                if closes && lengths.contains(&length) {
                    Some(extended(&path))
                        .filter(|cycle| has_two_runners(index, cycle))
                        .into_iter()
                        .for_each(&mut report);
                }
                if length < *lengths.end() {
                    path.push((next, successors(next, start)));
                } else {
                    goes_deeper = true;
                }
            }
        }
        if !goes_deeper {
            return None;
        }
        lengths = lengths.end() + 1..=lengths.end() * 3 / 2;
    }
}

/// Whether neither their locks nor must-happen-before keep two requests from being made at once.
fn can_coincide(index: &Index, one: &Request, other: &Request) -> bool {
    let wholly_precedes = |one: &Request, other: &Request| {
        let last = ThreadEvent { thread: one.stance.thread, event: one.events[one.events.len() - 1] };
        index.order.before(ThreadEvent { thread: other.stance.thread, event: other.events[0] }).contains(last)
    };
    one.stance.thread != other.stance.thread
        && !index.sections.locksets.exclude(one.stance.lockset, other.stance.lockset)
        && !wholly_precedes(one, other)
        && !wholly_precedes(other, one)
}

/// A thread that joins an initialiser would run it itself, with its own locks, so one thread alone cannot deadlock.
fn has_two_runners(index: &Index, cycle: &Cycle) -> bool {
    cycle.iter().filter(|request| !index.trace.threads[request.stance.thread.index()].initialiser).count() > 1
}
