//! The constraints on waits and signals. A flag for each notify and wait says whether the one ends the other.

use itertools::Itertools;
use racewit_trace::{ConditionId, Op, Patience};

use super::formula::{Formula, all, any, at_least};
use super::slice::Slice;
use crate::tables::{ThreadEvent, lanes};

/// That the wait before this wake has ended.
pub fn can_wake(slice: &Slice, wake: ThreadEvent, condition: ConditionId) -> Formula {
    match slice.index.conditions.wakeup(wake.event) {
        Some(wakeup) if wakeup.patience != Patience::Timed => is_woken_before(slice, wakeup.wait, wake, condition),
        _ => Formula::Known(true),
    }
}

/// That the notify ends at most one wait, and only by running within it.
pub fn wakes_at_most_one(slice: &Slice, notify: ThreadEvent, condition: ConditionId) -> Formula {
    let waits = waits(slice, condition);
    let within = waits.iter().map(|&wait| {
        let before_wake = slice.index.threads.next(wait).map(|wake| slice.before(notify, wake));
        any([
            wakes(notify, wait, false),
            all([slice.runs(notify), slice.before(wait, notify)].into_iter().chain(before_wake)),
        ])
    });
    let spared = at_least(waits.iter().map(|&wait| (wakes(notify, wait, false), 1)), waits.len() as i64 - 1);
    all(within.chain([spared]))
}

/// That the notify wakes a thread if one waits, and only one that still does. This matters only where a wait must
/// not end.
pub fn wakes_if_it_can(slice: &Slice, notify: ThreadEvent, condition: ConditionId) -> Formula {
    let waits = waits(slice, condition);
    let absent = |&wait: &ThreadEvent| {
        let left = slice.index.threads.next(wait).map(|wake| slice.before(wake, notify));
        any([slice.before(notify, wait), is_woken_before(slice, wait, notify, condition)].into_iter().chain(left))
    };
    let first_signal =
        |&wait: &ThreadEvent| any([wakes(notify, wait, false), sleeps_through(slice, wait, Some(notify), condition)]);
    let wakes_one = any(waits.iter().map(|&wait| wakes(notify, wait, true)));
    all([any([slice.skips(notify), wakes_one, all(waits.iter().map(absent))]), all(waits.iter().map(first_signal))])
}

/// That no signal ends the wait before this notify or, with none, at all.
pub fn sleeps_through(slice: &Slice, wait: ThreadEvent, until: Option<ThreadEvent>, condition: ConditionId) -> Formula {
    if is_woken_below_floor(slice, wait, condition) {
        return Formula::Known(false);
    }
    let others = slice.among(slice.index.conditions.signals(condition)).filter(|&signal| Some(signal) != until);
    all(others.map(|signal| {
        let too_late = until.map_or_else(|| slice.skips(signal), |until| slice.before(until, signal));
        match wakes_all(slice, signal) {
            true => any([slice.before(signal, wait), too_late]),
            false => wakes(signal, wait, false),
        }
    }))
}

fn is_woken_before(slice: &Slice, wait: ThreadEvent, moment: ThreadEvent, condition: ConditionId) -> Formula {
    if is_woken_below_floor(slice, wait, condition) {
        return Formula::Known(true);
    }
    any(slice.among(slice.index.conditions.signals(condition)).map(|signal| {
        let reaches = if wakes_all(slice, signal) { slice.before(wait, signal) } else { wakes(signal, wait, true) };
        all([slice.before(signal, moment), reaches])
    }))
}

/// Below the floor, signals wake whom they woke in the recording.
fn is_woken_below_floor(slice: &Slice, wait: ThreadEvent, condition: ConditionId) -> bool {
    let conditions = &slice.index.conditions;
    let wake = slice.index.threads.next(wait);
    let mut signals = lanes(conditions.signals(condition)).flat_map(|lane| lane.within(wait.event..slice.range.start));
    signals.any(|&signal| wakes_all(slice, signal) || (wake.is_some() && conditions.taker(signal.event) == wake))
}

/// The waits that begin in the slice or last into it.
fn waits(slice: &Slice, condition: ConditionId) -> Vec<ThreadEvent> {
    let (index, floor) = (slice.index, slice.range.start);
    let all = index.conditions.waits(condition);
    let lasting = lanes(all).filter_map(|lane| lane.last_below(floor));
    let lasting = lasting.filter(|&wait| index.threads.next(wait).is_none_or(|wake| wake.event >= floor));
    lasting.chain(slice.among(all)).collect_vec()
}

fn wakes(notify: ThreadEvent, wait: ThreadEvent, holds: bool) -> Formula {
    Formula::Wakes { notify: notify.event, wait: wait.event, holds }
}

fn wakes_all(slice: &Slice, signal: ThreadEvent) -> bool {
    matches!(slice.index.trace.event(signal.event).op, Op::NotifyAll { .. })
}
