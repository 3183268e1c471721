//! Merges the threads' logs into one order, by stamp.

use racewit_protocol::note::{ACCESSES_SHIFT, THREAD_SHIFT};
use std::cmp::Reverse;
use std::collections::{BinaryHeap, VecDeque};

use rustc_hash::FxHashMap;

use super::file::TraceFile;
use super::unpack::{Extent, Promise};
use super::{Record, RecordKind, RecordingError};

/// So many chunks of a log are unpacked before they are needed, since to wake the other core takes as long as one.
const CHUNKS_AHEAD: usize = 4;
/// Many logs share so many, but each gets one.
const CHUNKS_AHEAD_IN_ALL: usize = 128;

/// One thread's log, with the chunk in hand and the next few in memory.
pub(super) struct Log<'a> {
    /// The agent's number for the thread.
    pub thread: u32,
    file: &'a TraceFile,
    extents: &'a [Extent],
    records: Vec<Record>,
    next: usize,
    /// The first of `extents`, each if it is being unpacked.
    promises: VecDeque<Option<Promise>>,
    /// The records from `next` up to here follow each other with nothing else to do.
    plain_end: usize,
    taken: u64,
    /// Steps that were not logged at the time, each with the number of records before it.
    skipped: VecDeque<Record>,
}

impl<'a> Log<'a> {
    /// The logs of all threads, in the order of their numbers.
    pub fn all(file: &'a TraceFile) -> Vec<Self> {
        let mut skipped: FxHashMap<u32, Vec<Record>> = FxHashMap::default();
        for note in file.notes.iter().filter(|note| note.kind.is_positioned()) {
            skipped.entry((note.old >> THREAD_SHIFT) as u32).or_default().push(*note);
        }
        let log = |(&thread, extents): (&u32, &'a Vec<Extent>)| {
            let mut skipped = skipped.remove(&thread).unwrap_or_default();
            skipped.sort_by_key(|note| (note.stamp, note.old));
            let (records, promises, skipped) = (Vec::new(), VecDeque::new(), skipped.into());
            Self { thread, file, extents, records, next: 0, promises, plain_end: 0, taken: 0, skipped }
        };
        file.threads.iter().map(log).collect()
    }

    /// How many of its records have been taken.
    #[inline]
    pub fn taken(&self) -> u64 {
        self.taken
    }

    /// The next record, if its chunk is in memory.
    #[inline]
    pub fn peek(&self) -> Option<&Record> {
        self.records.get(self.next).filter(|record| record.stamp <= self.file.cut)
    }

    /// The next records, as far as they follow each other with nothing else to do.
    #[inline]
    fn at_hand(&self) -> &[Record] {
        self.records.get(self.next..self.plain_end).unwrap_or_default()
    }

    /// Passes so many of those.
    #[inline]
    fn skip(&mut self, count: usize) {
        self.next += count;
        self.taken += count as u64;
    }

    /// The last of a run of like reads is logged late, and may belong before notes at an earlier position.
    fn is_note_next(&self) -> bool {
        let Some(note) = self.skipped.front().filter(|note| note.stamp <= self.taken && self.taken > 0) else {
            return false;
        };
        let progress = note.stamp << 32 | u64::from((note.old >> ACCESSES_SHIFT) as u32);
        !self.peek().is_some_and(|next| next.kind == RecordKind::Read && (1..progress).contains(&(next.old as u64)))
    }

    fn next_stamp(&self) -> Option<u64> {
        if self.is_note_next() {
            return Some(0);
        }
        let stamp = self.records.get(self.next).map(|r| r.stamp).or(self.extents.first().map(|e| e.first_stamp));
        stamp.filter(|&stamp| stamp <= self.file.cut)
    }

    /// Takes the next record.
    #[inline]
    pub fn take(&mut self) -> Result<Option<Record>, RecordingError> {
        let cut = self.file.cut;
        self.take_plain(|next| next.stamp <= cut).copied().map_or_else(|| self.take_slowly(), |record| Ok(Some(record)))
    }

    /// Takes the next record that is as wanted, or one before it.
    #[inline]
    pub fn take_up_to(&mut self, wanted: impl Fn(&Record) -> bool) -> Result<Option<Record>, RecordingError> {
        let passed =
            self.at_hand().iter().take_while(|record| !wanted(record) && record.stamp <= self.file.cut).count();
        self.skip(passed);
        self.take()
    }

    #[inline(always)]
    fn take_plain(&mut self, wanted: impl FnOnce(&Record) -> bool) -> Option<&Record> {
        let record = self.records.get(self.next).filter(|record| self.next < self.plain_end && wanted(record))?;
        self.next += 1;
        self.taken += 1;
        Some(record)
    }

    #[cold]
    fn take_slowly(&mut self) -> Result<Option<Record>, RecordingError> {
        if self.is_note_next() {
            return Ok(self.skipped.pop_front());
        }
        self.refill()?;
        let Some(&record) = self.peek() else { return Ok(None) };
        self.next += 1;
        self.taken += 1;
        self.refill()?;
        let until_skipped = self.skipped.front().map_or(u64::MAX, |note| note.stamp.saturating_sub(self.taken));
        self.plain_end = self.records.len().saturating_sub(1).min(self.next.saturating_add(until_skipped as usize));
        Ok(Some(record))
    }

    fn refill(&mut self) -> Result<(), RecordingError> {
        if self.next == self.records.len() {
            let (unpacker, mut used) = (&self.file.unpacker, std::mem::take(&mut self.records));
            (self.next, self.plain_end) = (0, 0);
            if let Some(&extent) = self.extents.split_off_first() {
                let promise = self.promises.pop_front().flatten();
                let ahead = (CHUNKS_AHEAD_IN_ALL / self.file.threads.len()).clamp(1, CHUNKS_AHEAD);
                let unpromised = self.extents.iter().take(ahead).skip(self.promises.len());
                self.promises.extend(unpromised.map(|&next| unpacker.prepare(next, std::mem::take(&mut used))));
                self.records = unpacker.finish(extent, promise)?;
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
    /// The stamp up to which the current log may go on.
    turn_ends: u64,
}

impl<'a> Merge<'a> {
    pub fn new(file: &'a TraceFile) -> Self {
        let logs = Log::all(file);
        let waiting = logs.iter().enumerate().filter_map(|(i, log)| Some(Reverse((log.next_stamp()?, i)))).collect();
        Self { logs, waiting, current: None, turn_ends: 0 }
    }

    /// The next record, and the index of its log.
    #[inline]
    pub fn next(&mut self) -> Result<Option<(usize, Record)>, RecordingError> {
        let plain = self.current.zip(self.next_if(|_| true).copied());
        plain.map_or_else(|| self.next_slowly(), |plain| Ok(Some(plain)))
    }

    /// The next record, if it is in the same log as the last, at hand, and as wanted.
    #[inline(always)]
    pub fn next_if(&mut self, wanted: impl FnOnce(&Record) -> bool) -> Option<&Record> {
        self.logs[self.current?].take_plain(|next| next.stamp <= self.turn_ends && wanted(next))
    }

    /// The next records of the same log as the last, as far as they are at hand. Others may come between them.
    #[inline]
    pub fn at_hand(&self) -> &[Record] {
        self.current.map_or(&[], |current| self.logs[current].at_hand())
    }

    /// Whether no other log's record comes before this one of them.
    #[inline]
    pub fn is_in_turn(&self, record: &Record) -> bool {
        record.stamp <= self.turn_ends
    }

    /// Passes so many of them, which must be in turn.
    #[inline]
    pub fn skip(&mut self, count: usize) {
        self.current.into_iter().for_each(|current| self.logs[current].skip(count));
    }

    fn next_slowly(&mut self) -> Result<Option<(usize, Record)>, RecordingError> {
        loop {
            if let Some(index) = self.current
                && let Some(stamp) = self.logs[index].next_stamp()
            {
                self.turn_ends = self.waiting.peek().map_or(self.logs[index].file.cut, |&Reverse((other, _))| other);
                if self.turn_ends < stamp {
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

    /// How many records have been taken.
    pub fn taken(&self) -> u64 {
        self.logs.iter().map(|log| log.taken).sum()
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
