//! The checker must refuse what no program could do, and what does not end at its goal.

use racewit_trace::{EventId, Kind, ThreadId, text};

use super::check;
use crate::goal::{Demand, Goal};
use crate::index::Index;
use crate::witness::Witness;

/// A step is a thread and an operation, and threads are numbered as they appear.
fn accepts(steps: &str, goal: Goal, schedule: &[(u32, u32)]) -> bool {
    let lines: String = steps
        .split(' ')
        .map(|step| step.replacen(':', "|", 1).replacen(')', ")|here", 1).replace('=', "|") + "\n")
        .collect();
    let trace = text::parse(lines.as_bytes()).unwrap();
    let mut index = Index::new(&trace, false);
    index.complete();
    let schedule = schedule.iter().map(|&(thread, count)| (ThreadId(thread), count)).collect();
    check(&index, &goal, &Witness { schedule, woken: Default::default() }).is_some()
}

fn race(first: u32, second: u32) -> Goal {
    Goal::new(Kind::Race, [EventId(first), EventId(second)], Demand::Next)
}

#[test]
fn a_witness_must_stop_at_accesses_that_conflict() {
    let steps = "A:w(y)=1 A:w(x)=1 B:w(x)=2 B:r(z)";
    assert!(accepts(steps, race(1, 2), &[(0, 1)]));
    for (goal, schedule) in [(race(1, 2), &[][..]), (race(1, 2), &[(0, 2)]), (race(1, 2), &[(0, 9)]), (race(0, 2), &[])]
    {
        assert!(!accepts(steps, goal, schedule), "{schedule:?}");
    }
    assert!(!accepts("A:r(x) B:r(x)", race(0, 1), &[]));
    assert!(!accepts("A:vw(x)=1 B:vw(x)=2", race(0, 1), &[]));
}

#[test]
fn a_witness_must_keep_values_and_synchronisation() {
    assert!(!accepts("A:w(x)=1 A:vw(f)=1 B:vr(f)=1 B:w(x)=2", race(0, 3), &[(1, 1)]));
    assert!(!accepts("A:acq(l) A:w(x)=1 A:rel(l) B:acq(l) B:w(x)=2 B:rel(l)", race(1, 4), &[(0, 1), (1, 1)]));
    assert!(!accepts("A:w(x)=1 A:fork(B) B:w(y)=1 B:w(x)=2", race(0, 3), &[(1, 1)]));
    assert!(!accepts("A:w(x)=1 B:join(A) B:w(x)=2", race(0, 2), &[(1, 1)]));
    let waits = "A:acq(l) A:wait(l) B:w(x)=1 B:acq(l) B:notify(l) B:rel(l) A:wake(l) A:w(x)=2";
    assert!(!accepts(waits, race(2, 7), &[(0, 3)]));
}

#[test]
fn a_deadlock_needs_a_cycle_and_a_varying_read_another_value() {
    let deadlock = |events: [u32; 2]| Goal::new(Kind::Deadlock, events.map(EventId), Demand::Next);
    let read = || Goal::new(Kind::Nondeterminism, [EventId(1)], Demand::OtherValue);
    let inverted = "A:acq(l) A:acq(m) A:rel(m) A:rel(l) B:acq(m) B:acq(l) B:rel(l) B:rel(m)";
    assert!(accepts(inverted, deadlock([1, 5]), &[(0, 1), (1, 1)]));
    assert!(!accepts(inverted, deadlock([1, 4]), &[(0, 1)]));
    assert!(accepts("A:w(x)=1 B:r(x)=1", read(), &[]));
    assert!(!accepts("A:w(x)=1 B:r(x)=1", read(), &[(0, 1)]));
}
