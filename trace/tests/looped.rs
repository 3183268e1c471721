//! Arrays that are looped get no events, unless another schedule could reorder their accesses.

mod support;

use racewit_trace::Op;
use racewit_trace::recorded::Record;
use racewit_trace::recorded::RecordKind::{self, *};

const ARRAY: u64 = 1;
const CHANNEL: u64 = 2;

/// A thread, what it does, to which element, channel or thread, and with which value.
type Action = (usize, RecordKind, i64, i64);

#[test]
fn accesses_that_are_handed_over_are_no_events() {
    let cases: [&[Action]; 7] = [
        &[(0, Write, 3, 1), (0, Publish, 0, 0), (1, Observe, 0, 0), (1, Read, 3, 1), (1, Write, 3, 2)],
        &[(0, Write, 3, 1), (0, Fork, 1, 0), (1, Write, 3, 2), (1, End, 0, 0), (0, Join, 1, 0), (0, Read, 3, 2)],
        &[(0, Write, 3, 1), (1, Write, 4, 1), (0, Read, 5, 0), (1, Read, 5, 0)],
        // By way of a thread that does not touch the array.
        &[
            (0, Write, 3, 1),
            (0, Publish, 0, 0),
            (2, Observe, 0, 0),
            (2, Publish, 1, 0),
            (1, Observe, 1, 0),
            (1, Read, 3, 1),
        ],
        &[
            (0, Read, 3, 0),
            (1, Read, 3, 0),
            (0, Publish, 0, 0),
            (1, Publish, 0, 0),
            (2, Observe, 0, 0),
            (2, Write, 3, 1),
        ],
        &[(0, Mark, 0, 0), (0, SkippedRead, 9, 0), (0, Mark, 0, 0), (1, Read, 3, 0)],
        &[
            (0, Read, 3, 0),
            (0, SkippedWrite, 9, 1),
            (0, Publish, 0, 0),
            (1, Observe, 0, 0),
            (1, Read, 3, 7),
            (0, Read, 3, 7),
        ],
    ];
    for actions in cases {
        assert_eq!(accesses(actions, true), [], "{actions:?}");
        assert_ne!(accesses(actions, false), []);
    }
}

#[test]
fn one_access_that_is_not_keeps_them_all() {
    let cases: [&[Action]; 12] = [
        &[(0, Write, 3, 1), (1, Read, 3, 1)],
        &[(0, Read, 3, 0), (1, Write, 3, 1)],
        &[(0, Write, 3, 1), (1, Update, 3, 2)],
        &[(0, Publish, 0, 0), (0, Write, 3, 1), (1, Observe, 0, 0), (1, Read, 3, 1)],
        &[(0, Write, 3, 1), (0, Publish, 0, 0), (1, Read, 3, 1), (1, Observe, 0, 0)],
        // The thread between passes on only what it knew at the time.
        &[
            (0, Write, 3, 1),
            (0, Publish, 0, 0),
            (2, Publish, 1, 0),
            (2, Observe, 0, 0),
            (1, Observe, 1, 0),
            (1, Read, 3, 1),
        ],
        // The write follows only one of two readers.
        &[(0, Read, 3, 0), (1, Read, 3, 0), (0, Publish, 0, 0), (2, Observe, 0, 0), (2, Write, 3, 1)],
        &[(0, Read, 3, 0), (1, Read, 3, 0), (1, Publish, 0, 0), (2, Observe, 0, 0), (2, Write, 3, 1)],
        // A lock does not say who comes first.
        &[(0, Acquire, 0, 0), (0, Write, 3, 1), (0, Release, 0, 0), (1, Acquire, 0, 0), (1, Read, 3, 1)],
        // Something unseen has written.
        &[(0, Read, 3, 0), (1, Read, 3, 5)],
        &[(0, Mark, 0, 0), (0, SkippedWrite, 9, 1), (0, Mark, 0, 0), (1, Read, 3, 0)],
        &[(0, Mark, 0, 0), (0, SkippedRead, 9, 0), (0, Mark, 0, 0), (1, Write, 3, 1)],
    ];
    for actions in cases {
        assert_eq!(accesses(actions, true), accesses(actions, false), "{actions:?}");
        assert_ne!(accesses(actions, true), []);
    }
}

#[test]
fn so_do_too_many_threads_and_too_long_an_array() {
    let readers = |count| (0..count).map(|thread| (thread, Read, 3, 0)).collect::<Vec<_>>();
    assert_eq!((accesses(&readers(16), true).len(), accesses(&readers(17), true).len()), (0, 17));
    assert_eq!(accesses(&[(0, Read, 1 << 30, 0)], true).len(), 1);
}

/// The accesses among the events, where the actions happen in this order.
fn accesses(actions: &[Action], is_looped: bool) -> Vec<Op> {
    let mut logs = vec![Vec::<Record>::new(); 17];
    for (stamp, &(thread, kind, slot, value)) in (1..).zip(actions) {
        let record =
            Record { kind, place: stamp as u32, visit: 1, stamp, object: ARRAY, slot, value, ..Record::default() };
        let logged = logs[thread].iter().filter(|record| !record.kind.is_note()).count() as u64;
        logs[thread].push(match kind {
            Fork | Join => Record { value: slot + 1, ..record },
            Publish | Observe | Acquire | Release => Record { object: CHANNEL, ..record },
            SkippedRead | SkippedWrite => Record { stamp: logged, old: (thread as i64 + 1) << 40, ..record },
            _ => record,
        });
    }
    let note = |object, value| Record { kind: Shared, object, value, ..Record::default() };
    logs[0].extend([note(ARRAY, 0), note(CHANNEL, 0)].into_iter().chain(is_looped.then(|| note(ARRAY, 2))));
    let trace = support::open(logs, u64::MAX).trace;
    let ops = trace.events().map(|(_, event)| event.op);
    ops.filter(|op| matches!(op, Op::Read { .. } | Op::Write { .. } | Op::Update { .. })).collect()
}
