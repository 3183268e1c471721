//! Random runs of threads that repeat a few critical sections, as the agent would log them.

use std::collections::HashMap;

use fastrand::Rng;
use racewit_trace::recorded::RecordKind::*;
use racewit_trace::recorded::{Chunk, Frame, Record, RecordKind, file_of};
use tempfile::NamedTempFile;

/// Each of these objects is a lock, and guards its own variable. The next is a variable with no lock.
const LOCKS: u64 = 3;
const BARE: u64 = LOCKS + 1;
const CHANNEL: u64 = LOCKS + 2;
const PLACES: u32 = 100;

pub struct Run {
    /// By thread.
    pub logs: Vec<Vec<Record>>,
}

/// What the threads' records have done so far.
#[derive(Default)]
pub struct State {
    pub values: HashMap<u64, i64>,
    holders: HashMap<u64, usize>,
}

impl State {
    pub fn blocks(&self, record: &Record) -> bool {
        record.kind == Acquire && self.holders.contains_key(&record.object)
    }

    pub fn run(&mut self, thread: usize, record: &Record) {
        match record.kind {
            Acquire => _ = self.holders.insert(record.object, thread),
            Release => _ = self.holders.remove(&record.object),
            Write => _ = self.values.insert(record.object, record.value),
            _ => {}
        }
    }
}

impl Run {
    pub fn generate(seed: u64) -> Self {
        let mut rng = Rng::with_seed(seed);
        let mut places = 1..;
        let mut pieces: Vec<_> = (0..4).map(|_| section(&mut rng)).collect();
        pieces.extend([vec![(Write, BARE)], vec![(Read, BARE)], vec![(Publish, CHANNEL)], vec![(Observe, CHANNEL)]]);
        let mut place = |(kind, object)| Record { kind, object, place: places.next().unwrap(), ..Record::default() };
        let pieces: Vec<Vec<_>> = pieces.into_iter().map(|piece| piece.into_iter().map(&mut place).collect()).collect();
        let mut log = |thread| {
            let piece = |_| &pieces[if rng.u8(..16) == 0 { rng.usize(4..8) } else { rng.usize(..4) }];
            let start = Record { kind: Start, name: thread, ..Record::default() };
            [start].into_iter().chain((0..[3, 16, 20, 12][thread as usize]).flat_map(piece).copied()).collect()
        };
        let mut run = Self { logs: (0..3 + seed as u32 % 2).map(&mut log).collect() };
        run.interleave(&mut rng);
        run
    }

    /// Gives the records their stamps, visits and values. Threads that deadlock stop there.
    fn interleave(&mut self, rng: &mut Rng) {
        let (mut state, mut done, mut visits) = (State::default(), vec![0; self.logs.len()], HashMap::new());
        for stamp in 1..2000 {
            let thread = rng.usize(..self.logs.len());
            for record in self.logs[thread][done[thread]..].iter_mut().take(rng.usize(1..24)) {
                if state.blocks(record) {
                    break;
                }
                let visit = *visits.entry((thread, record.place)).and_modify(|visit| *visit += 1).or_insert(1);
                let old = state.values.get(&record.object).copied().unwrap_or(0);
                let (value, old) = if record.kind == Write { (rng.i64(..).rem_euclid(5), old) } else { (old, 0) };
                *record = Record { stamp, visit, value, old, ..*record };
                state.run(thread, record);
                done[thread] += 1;
            }
        }
        self.logs.iter_mut().zip(done).for_each(|(log, done)| log.truncate(done));
    }

    pub fn save(&self) -> NamedTempFile {
        let frame = |line| Frame { class: "A".into(), method: "run".into(), file: "A.java".into(), line };
        let places = (1..PLACES).map(|id| Chunk::Place { id, key: id.into(), frame: frame(id) });
        let names = (0..self.logs.len() as u32).map(|id| Chunk::Name { id, text: id.to_string() });
        let note = |object| [0, 1].map(|value| Record { kind: Shared, object, value, ..Record::default() });
        let logs = self.logs.iter().cloned().chain([(1..=CHANNEL).flat_map(note).collect()]);
        let logs = (1..).zip(logs).map(|(thread, log)| Chunk::Records { thread, records: log.into_iter().collect() });
        let end = Chunk::Epoch { stamp: u64::MAX, classes: 1, millis: 1, last: true };
        let chunks = places.chain(names).chain(logs).chain([end]);
        let file = NamedTempFile::new().unwrap();
        std::fs::write(&file, file_of(chunks)).unwrap();
        file
    }
}

/// It mostly takes locks in their order, and touches only what they guard.
fn section(rng: &mut Rng) -> Vec<(RecordKind, u64)> {
    let mut locks = rng.choose_multiple(1..=LOCKS, 2);
    locks.truncate(rng.usize(1..=2));
    if rng.u8(..10) > 0 {
        locks.sort_unstable();
    }
    let mut section = Vec::new();
    for &lock in &locks {
        section.push((Acquire, lock));
        let variable = if rng.u8(..10) > 0 { lock } else { rng.u64(1..=BARE) };
        section.extend([&[Read][..], &[Write], &[Read, Write]][rng.usize(..3)].iter().map(|&kind| (kind, variable)));
    }
    section.extend(locks.iter().rev().map(|&lock| (Release, lock)));
    section
}
