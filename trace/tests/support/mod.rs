//! Trace files that are made of given records.

use racewit_trace::recorded::{Batch, Chunk, Record, Recording, file_of};

/// The threads are numbered from 1.
pub fn open(logs: impl IntoIterator<Item = Vec<Record>>, memory: u64) -> Recording {
    let chunks = (1..).zip(logs).map(|(thread, records)| Chunk::Records { thread, records: Batch::from_iter(records) });
    let chunks = chunks.chain([Chunk::Epoch { stamp: u64::MAX, classes: 1, millis: 1, last: true }]);
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, file_of(chunks)).unwrap();
    Recording::open(file.path(), memory).unwrap()
}
