//! Reading trace files that are made of given records.

mod support;

use racewit_trace::recorded::{Record, RecordKind, Recording};

#[test]
fn of_reads_in_a_row_only_the_first_and_the_last_are_events() {
    let spin = |stamps: std::ops::Range<u64>| stamps.map(|stamp| access(RecordKind::Read, stamp, 0));
    assert_eq!(threads_of(&open([spin(1..5000).chain([rewritten()]).collect()], u64::MAX)), [0, 0]);

    // The value comes back, but a read before the writes cannot stand for one after them.
    let writes =
        vec![access(RecordKind::Write, 100, 1), Record { old: 1, ..access(RecordKind::Write, 101, 0) }, rewritten()];
    let recording = open([spin(1..100).chain(spin(102..200)).collect(), writes], u64::MAX);
    assert_eq!(threads_of(&recording), [0, 0, 1, 1, 0]);
}

#[test]
fn a_thread_reads_a_variable_that_is_set_once_only_once() {
    let reads = || (10..20).map(|stamp| Record { place: stamp as u32, ..access(RecordKind::Read, stamp, 1) }).collect();
    let events = |writes: &[Record]| open([writes.to_vec(), reads()], u64::MAX).trace.len() - 1;
    let write = access(RecordKind::Write, 1, 1);
    assert_eq!(events(&[write]), 1);
    assert_eq!(events(&[write, rewritten()]), 10);
    // The first read does not need a write that changes nothing, so the later ones can race with it.
    assert_eq!(events(&[Record { old: 1, ..write }]), 10);
    assert_eq!(events(&[access(RecordKind::Write, 1, 2), Record { old: 2, ..access(RecordKind::Write, 2, 1) }]), 11);
}

#[test]
fn reading_stops_where_memory_would_run_out() {
    let writes = || [(1..=10_000).map(|stamp| access(RecordKind::Write, stamp, 0)).collect()];
    let (whole, part) = (open(writes(), u64::MAX), open(writes(), 650_000));
    assert_eq!((whole.trace.len(), whole.summary.cut_short), (10_000, None));
    assert_eq!(part.trace.len() / 100, 50);
    assert!(part.summary.cut_short.unwrap().starts_with("only the first 50% of the trace"));
}

#[test]
fn a_monitor_whose_release_was_not_logged_is_free_once_its_thread_has_ended() {
    let section = |stamp| vec![access(RecordKind::Acquire, stamp, 0), access(RecordKind::Write, stamp + 1, 1)];
    let recording = open([[section(1), vec![access(RecordKind::End, 3, 0)]].concat(), section(4)], u64::MAX);
    assert_eq!(recording.trace.locks.len(), 1);
}

fn access(kind: RecordKind, stamp: u64, value: i64) -> Record {
    Record { kind, place: 1, visit: stamp as u32, stamp, object: 1, value, ..Record::default() }
}

fn rewritten() -> Record {
    access(RecordKind::Shared, 0, 1)
}

fn open<const THREADS: usize>(mut logs: [Vec<Record>; THREADS], memory: u64) -> Recording {
    logs[0].push(access(RecordKind::Shared, 0, 0));
    support::open(logs, memory)
}

fn threads_of(recording: &Recording) -> Vec<u32> {
    recording.trace.events().map(|(_, event)| event.thread.0).collect()
}
