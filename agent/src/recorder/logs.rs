//! The buffers that the hooks write records into, one for each living thread.

use racewit_protocol::buffer::{FILL, HEADER_WORDS, MOST_RECORDS, ROOM};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use parking_lot::{Mutex, RwLock};
use racewit_trace::recorded::{Batch, Chunk, Row};
use rustc_hash::FxHashMap;

/// A buffer starts small, since a program may have a hundred thousand threads, and grows as it fills.
const FIRST_RECORDS: usize = 16;
/// What keeps a run from being stuck may end with no record, so it is looked at again after at most so many calls.
const LONGEST_PAUSE: u32 = 16;
/// Footprints wait for the next records, until they have so many bytes.
const FOOTPRINT_BYTES: usize = 1 << 18;
const RECORD_BYTES: usize = size_of::<Row>();
const RECORD_WORDS: usize = RECORD_BYTES / size_of::<u64>();

#[derive(Default)]
pub(super) struct Logs(RwLock<FxHashMap<u32, Arc<Mutex<Log>>>>);

/// Its chunks are sent under its lock, which keeps them in order.
struct Log {
    thread: u32,
    words: Box<[AtomicU64]>,
    /// How many of its records have been sent.
    sent: usize,
    /// How many locks they leave it holding, and how often it has been found with no new ones.
    held: i32,
    quiet: u32,
    /// Those that have yet to be sent.
    footprints: Vec<u8>,
}

impl Logs {
    pub fn open(&self, thread: u32) -> i64 {
        let log = Log::new(thread, FIRST_RECORDS);
        let address = log.address();
        self.0.write().insert(thread, Arc::new(Mutex::new(log)));
        address
    }

    pub fn flush(&self, thread: u32, send: impl Fn(Chunk)) -> i64 {
        let Some(log) = self.0.read().get(&thread).cloned() else { return self.open(thread) };
        let mut log = log.lock();
        log.drain(send);
        if log.capacity() < MOST_RECORDS {
            *log = Log { held: log.held, ..Log::new(thread, log.capacity() * 4) };
        } else {
            log.words[FILL].store(0, Ordering::Relaxed);
            log.sent = 0;
        }
        log.address()
    }

    pub fn add_footprint(&self, thread: u32, packed: &[u8], send: impl Fn(Chunk)) {
        let Some(log) = self.0.read().get(&thread).cloned() else { return };
        let mut log = log.lock();
        log.footprints.extend(packed);
        if log.footprints.len() >= FOOTPRINT_BYTES {
            log.drain(send);
        }
    }

    pub fn close(&self, thread: u32, send: impl Fn(Chunk)) {
        // It stays listed until it is drained, so that an epoch that closes meanwhile does not miss its records.
        let log = self.0.read().get(&thread).cloned();
        log.inspect(|log| log.lock().drain(send));
        self.0.write().remove(&thread);
    }

    pub fn drain_all(&self, send: impl Fn(Chunk)) {
        let logs: Vec<_> = self.0.read().values().cloned().collect();
        logs.iter().for_each(|log| log.lock().drain(&send));
    }

    /// Whether a thread has been quiet for twice as long as at the last such time, while all are quiet, or one that
    /// holds a lock, or the `tester`: a test runner's own threads may never be.
    pub fn have_fallen_quiet(&self, tester: u32) -> bool {
        let (mut doubled, mut all, mut holder) = (false, true, false);
        let logs: Vec<_> = self.0.read().values().cloned().collect();
        for mut log in logs.iter().map(|log| log.lock()) {
            log.quiet += 1;
            let is_quiet = log.quiet > 2;
            doubled |= is_quiet && ((log.quiet - 1).is_power_of_two() || log.quiet % LONGEST_PAUSE == 0);
            (all, holder) = (all && is_quiet, holder || is_quiet && (log.held > 0 || log.thread == tester));
        }
        doubled && (all || holder)
    }
}

impl Log {
    fn new(thread: u32, records: usize) -> Self {
        let words: Box<[AtomicU64]> = (0..HEADER_WORDS + records * RECORD_WORDS).map(|_| AtomicU64::new(0)).collect();
        words[ROOM].store((records * RECORD_BYTES) as u64, Ordering::Relaxed);
        Self { thread, words, sent: 0, held: 0, quiet: 0, footprints: Vec::new() }
    }

    fn address(&self) -> i64 {
        self.words.as_ptr() as i64
    }

    fn capacity(&self) -> usize {
        (self.words.len() - HEADER_WORDS) / RECORD_WORDS
    }

    fn drain(&mut self, send: impl Fn(Chunk)) {
        let published = self.words[FILL].load(Ordering::Acquire) as usize / RECORD_BYTES;
        let (records, _) = self.words[HEADER_WORDS..].as_chunks();
        let fresh = records.get(self.sent..published).unwrap_or_default();
        if !fresh.is_empty() || !self.footprints.is_empty() {
            let mut records = Batch::from_rows(fresh);
            records.footprints = std::mem::take(&mut self.footprints);
            self.held += records.locks_taken;
            send(Chunk::Records { thread: self.thread, records });
            (self.sent, self.quiet) = (published, 0);
        }
    }
}
