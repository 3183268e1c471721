//! The code that a test ran, whether or not its threads shared anything there.

use rustc_hash::{FxHashMap, FxHashSet};

use super::details::split_name;
use super::merge::Log;
use super::{Frame, Recording, RecordingError};

/// An instruction that was run.
#[derive(Clone, Debug)]
pub struct Visit {
    /// Where it is.
    pub frame: Frame,
    /// A number for the thread. There is none for an instruction that logs nothing, of which the trace says only that
    /// the JVM ran it.
    pub thread: Option<usize>,
    /// The variable that it read or wrote.
    pub variable: Option<String>,
}

impl Recording {
    /// The instructions that the latest test with this id ran, each once for each thread.
    pub fn visits(&self, id: &str) -> Result<Vec<Visit>, RecordingError> {
        let Some((test, began)) = self.latest_test(id) else { return Ok(Vec::new()) };
        let logical_threads = &self.sources.logical_threads;
        let employed = self.trace.events().filter(|&(event, _)| self.owner_of(event) == Some(test));
        let employed = employed.map(|(event, _)| &logical_threads[self.trace.step(event).logical() as usize]);
        let started = logical_threads.iter().filter(|logical| logical.test == Some(test));
        let own_logs: FxHashSet<usize> = employed.chain(started).map(|logical| logical.log).collect();

        let (mut logged, mut own) = (FxHashSet::default(), FxHashMap::default());
        for (index, mut log) in Log::all(&self.file).into_iter().enumerate() {
            while let Some(record) = log.take()? {
                logged.insert(record.place);
                if record.stamp >= began && own_logs.contains(&index) {
                    let accesses = record.kind.is_access();
                    own.insert((index, record.place), accesses.then_some(record.name));
                }
            }
        }
        let visit = |((log, place), name): ((usize, u32), Option<u32>)| Visit {
            frame: self.file.frame(place),
            thread: Some(log),
            variable: name.map(|name| split_name(self.file.name(name)).0.to_owned()),
        };
        let method = |frame: &Frame| (frame.class.clone(), frame.method.clone());
        let logging: FxHashSet<_> = logged.into_iter().map(|place| method(&self.file.frame(place))).collect();
        let quiet = self.file.frames().filter(|(_, frame)| !logging.contains(&method(frame)));
        let quiet = quiet.map(|(_, frame)| Visit { frame: frame.clone(), thread: None, variable: None });
        Ok(own.into_iter().map(visit).chain(quiet).collect())
    }
}
