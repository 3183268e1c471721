//! Reports on trace files that are made up record by record.

use std::collections::BTreeMap;

use racewit_analyzer::{Control, Options, analyze};
use racewit_report::{Report, Subject, describe};
use racewit_trace::recorded::{Batch, Chunk, Frame, Record, RecordKind, Recording, file_of};

/// The one object that the threads share.
const OBJECT: u64 = 1;
const VARIABLE: u32 = 1;

/// A run of threads that nothing orders, on one variable.
pub struct Run {
    pub chunks: Vec<Chunk>,
    places: Vec<String>,
    logs: BTreeMap<u32, Vec<Record>>,
    stamp: u64,
}

impl Run {
    /// `variable` is a name and a descriptor, such as `a.A.x I`.
    pub fn on(variable: &str) -> Self {
        let chunks = vec![Chunk::Name { id: VARIABLE, text: variable.into() }];
        let mut run = Self { chunks, places: Vec::new(), logs: BTreeMap::new(), stamp: 0 };
        run.share(OBJECT);
        run
    }

    pub fn share(&mut self, object: u64) {
        self.logs.entry(1).or_default().push(Record { kind: RecordKind::Shared, object, ..Record::default() });
    }

    /// The number of an instruction such as `a.A.get:3`.
    pub fn place(&mut self, text: &str) -> u32 {
        if let Some(index) = self.places.iter().position(|known| known == text) {
            return index as u32 + 1;
        }
        self.places.push(text.into());
        let (id, frame) = (self.places.len() as u32, crate::support::access("", text).stack.remove(0));
        let frame =
            Frame { class: frame.class, method: frame.method, file: frame.file.unwrap(), line: frame.line.unwrap() };
        self.chunks.push(Chunk::Place { id, key: id.into(), frame });
        id
    }

    pub fn log(&mut self, thread: u32, kind: RecordKind, (place, visit): (&str, u32), value: i64) -> &mut Self {
        let (place, stamp) = (self.place(place), self.stamp + 1);
        let record = Record { kind, place, visit, stamp, object: OBJECT, name: VARIABLE, value, ..Record::default() };
        self.logs.entry(thread).or_default().push(record);
        self.stamp = stamp;
        self
    }

    /// Takes a stack at a visit to its first frame.
    pub fn sample(&mut self, thread: u32, visit: u32, stack: &[&str]) -> &mut Self {
        let (id, frames) = (self.stamp as u32 + 1, stack.iter().map(|frame| self.place(frame)).collect());
        self.chunks.push(Chunk::Stack { id, frames });
        self.log(thread, RecordKind::Stack, (stack[0], visit), id.into())
    }

    pub fn report(&self) -> Report {
        let logs = self.logs.clone().into_iter();
        let logs = logs.map(|(thread, records)| Chunk::Records { thread, records: Batch::from_iter(records) });
        let end = Chunk::Epoch { stamp: u64::MAX, classes: 1, millis: 1, last: true };
        let file = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&file, file_of(self.chunks.iter().cloned().chain(logs).chain([end]))).unwrap();
        let subject = Subject::Recorded(Box::new(Recording::open(file.path(), u64::MAX).unwrap()));
        let analysis = analyze(subject.trace(), &Options::default(), &Control::default());
        Report::merge([describe(&subject, &analysis).unwrap()])
    }
}
