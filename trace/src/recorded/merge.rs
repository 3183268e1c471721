//! Merges the threads' logs into one order, by stamp.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, VecDeque};

use rustc_hash::FxHashMap;

use super::file::{Extent, TraceFile};
use super::{Record, RecordKind, RecordingError};

/// One thread's log, with one chunk in memory at a time.
pub(super) struct Log<'a> {
    /// The agent's number for the thread.
    pub thread: u32,
    file: &'a TraceFile,
    extents: &'a [Extent],
    records: Vec<Record>,
    next: usize,
    taken: u64,
    /// Steps that were not logged at the time, each with the number of records before it.
    skipped: VecDeque<Record>,
}

impl<'a> Log<'a> {
    /// The logs of all threads, in the order of their numbers.
    pub fn all(file: &'a TraceFile) -> Vec<Self> {
        let mut skipped: FxHashMap<u32, Vec<Record>> = FxHashMap::default();
        for note in file.notes.iter().filter(|note| note.kind >= RecordKind::SkippedRead) {
            skipped.entry((note.old >> 40) as u32).or_default().push(*note);
        }
        let log = |(&thread, extents): (&u32, &'a Vec<Extent>)| {
            let mut skipped = skipped.remove(&thread).unwrap_or_default();
            skipped.sort_by_key(|note| (note.stamp, note.old));
            Self { thread, file, extents, records: Vec::new(), next: 0, taken: 0, skipped: skipped.into() }
        };
        file.threads.iter().map(log).collect()
    }

    /// The next record, if its chunk is in memory.
    pub fn peek(&self) -> Option<&Record> {
        self.records.get(self.next).filter(|record| record.stamp <= self.file.cut)
    }

    fn next_stamp(&self) -> Option<u64> {
        if self.skipped.front().is_some_and(|note| note.stamp <= self.taken) && self.taken > 0 {
            return Some(0);
        }
        let stamp = self.records.get(self.next).map(|r| r.stamp).or(self.extents.first().map(|e| e.first_stamp));
        stamp.filter(|&stamp| stamp <= self.file.cut)
    }

    /// Takes the next record.
    pub fn take(&mut self) -> Result<Option<Record>, RecordingError> {
        if self.skipped.front().is_some_and(|note| note.stamp <= self.taken) && self.taken > 0 {
            return Ok(self.skipped.pop_front());
        }
        self.refill()?;
        let Some(&record) = self.peek() else { return Ok(None) };
        self.next += 1;
        self.taken += 1;
        self.refill()?;
        Ok(Some(record))
    }

    fn refill(&mut self) -> Result<(), RecordingError> {
        while self.next == self.records.len() {
            self.next = 0;
            match self.extents.split_off_first() {
                Some(&extent) => self.file.unpack(extent, &mut self.records)?,
                None => {
                    self.records = Vec::new();
                    break;
                }
            }
        }
        Ok(())
    }
}

/// Every record up to the file's cut. A reader may take a log's next record out of turn.
pub(super) struct Merge<'a> {
    pub logs: Vec<Log<'a>>,
    /// The logs that wait for their turn, each under a stamp that is not later than its next.
    waiting: BinaryHeap<Reverse<(u64, usize)>>,
    current: Option<usize>,
}

impl<'a> Merge<'a> {
    pub fn new(file: &'a TraceFile) -> Self {
        let logs = Log::all(file);
        let waiting = logs.iter().enumerate().filter_map(|(i, log)| Some(Reverse((log.next_stamp()?, i)))).collect();
        Self { logs, waiting, current: None }
    }

    /// The next record, and the index of its log.
    pub fn next(&mut self) -> Result<Option<(usize, Record)>, RecordingError> {
        loop {
            if let Some(index) = self.current
                && let Some(stamp) = self.logs[index].next_stamp()
            {
                if self.waiting.peek().is_some_and(|&Reverse((other, _))| other < stamp) {
                    self.waiting.push(Reverse((stamp, index)));
                } else if let Some(record) = self.logs[index].take()? {
                    return Ok(Some((index, record)));
                }
            }
            self.current = self.waiting.pop().map(|Reverse((_, index))| index);
            if self.current.is_none() {
                return Ok(None);
            }
        }
    }

    /// A log other than `except` whose next record is as wanted. Only the logs whose turn is nearest are searched,
    /// so that the cost does not grow with the threads.
    pub fn find(&self, except: usize, wanted: impl Fn(&Record) -> bool) -> Option<usize> {
        const SEARCHED: usize = 128;
        (self.waiting.iter().take(SEARCHED).map(|&Reverse((_, index))| index))
            .chain(self.current)
            .find(|&index| index != except && self.logs[index].peek().is_some_and(&wanted))
    }
}
