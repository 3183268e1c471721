//! Well-formed trace files whose records make no sense, lowered and analysed.

#![no_main]

use racewit_trace::recorded::{Batch, Chunk, Record, RecordKind, file_of};

const THREADS: u32 = 4;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let mut logs = vec![Vec::new(); THREADS as usize];
    logs[0].extend((0..3).map(|object| Record { kind: RecordKind::Shared, object, ..Record::default() }));
    for (stamp, &[kind, flags, who, slot, value, old]) in (1..).zip(bytes.as_chunks().0) {
        let log = &mut logs[usize::from(who & 3)];
        log.push(Record {
            kind: RecordKind::ALL[usize::from(kind) % RecordKind::ALL.len()],
            flags,
            place: (who >> 2 & 3).into(),
            visit: log.len() as u32 * u32::from(who >> 6 != 3),
            stamp: stamp >> (who >> 6),
            object: (who >> 4 & 3).into(),
            name: 0,
            slot: number(slot),
            value: number(value),
            old: number(old),
        });
    }
    let chunks = (1..).zip(logs).map(|(thread, records)| Chunk::Records { thread, records: Batch::from_iter(records) });
    let chunks = chunks.chain([Chunk::Epoch { stamp: u64::MAX, classes: 1, millis: 1, last: true }]);
    racewit_fuzz::use_recording(&file_of(chunks));
});

/// Mostly small, so that records meet; else an extreme, or a thread's number where a note has it.
fn number(byte: u8) -> i64 {
    match byte {
        0..240 => (byte % 5).into(),
        240..248 => i64::from(byte % 8 / 2 + 1) << 40 | i64::from(byte & 1),
        _ => {
            [-1, -2, i32::MIN.into(), i32::MAX.into(), u32::MAX.into(), 1 << 32, i64::MIN, i64::MAX][byte as usize % 8]
        }
    }
}
