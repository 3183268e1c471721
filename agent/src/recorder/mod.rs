//! Takes the threads' records and the tables that they refer to, and streams them to the trace file.

mod command;
mod logs;
mod tables;
mod writer;

use racewit_protocol::buffer::LAST_EPOCH;
use racewit_trace::recorded::Exclusions;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::{AtomicU32, AtomicU64, Ordering};
use std::time::{Duration, Instant};

use logs::Logs;
use parking_lot::Mutex;
use racewit_trace::recorded::{Chunk, Stretch};
use tables::Tables;
use writer::Writer;

/// How much of a run is lost at most if the JVM is killed.
const EPOCH: Duration = Duration::from_millis(100);

pub struct Recorder {
    stream: Arc<Stream>,
    tables: Mutex<Tables>,
    path: Option<PathBuf>,
}

/// What the thread that closes epochs shares with the program's threads.
struct Stream {
    /// None if nothing is recorded.
    writer: Option<Writer>,
    logs: Logs,
    clock: Clock,
    classes: AtomicU32,
    /// What the next epoch is to say of them, if that has changed.
    exclusions: Mutex<Option<Exclusions>>,
    is_abandoned: AtomicBool,
    began: Instant,
    /// Whether the last epoch has been closed. The lock keeps epochs in order.
    finished: Mutex<bool>,
}

/// The hooks count the first word up to stamp records. The last is its reading at the last epoch.
#[derive(Default)]
#[repr(align(128))]
struct Clock([AtomicU64; LAST_EPOCH + 1]);

impl Recorder {
    /// Begins the trace `<run>-<process id>.trace` in the folder `out`.
    pub fn start(out: &Path, run: &str, limit_megabytes: Option<u64>) -> io::Result<Self> {
        std::fs::create_dir_all(out)?;
        let path = std::path::absolute(out)?.join(format!("{run}-{}.trace", std::process::id()));
        // Without it, a report only lacks the command that replays.
        let _ = command::note(&path);
        let recorder = Self::new(Some(Writer::start(&path, limit_megabytes)?), Some(path));
        let stream = Arc::clone(&recorder.stream);
        std::thread::Builder::new().name("racewit-epochs".to_owned()).spawn(move || {
            while stream.close_epoch(false) {
                std::thread::sleep(EPOCH);
            }
        })?;
        Ok(recorder)
    }

    /// A recorder that keeps nothing, for a replay.
    pub fn idle() -> Self {
        Self::new(None, None)
    }

    fn new(writer: Option<Writer>, path: Option<PathBuf>) -> Self {
        let stream = Stream {
            writer,
            logs: Logs::default(),
            clock: Default::default(),
            classes: AtomicU32::new(0),
            exclusions: Mutex::default(),
            is_abandoned: AtomicBool::new(false),
            began: Instant::now(),
            finished: Mutex::new(false),
        };
        Self { stream: Arc::new(stream), tables: Mutex::default(), path }
    }

    /// The trace file, if there is one.
    pub fn path(&self) -> Option<&Path> {
        self.path.as_deref()
    }

    pub fn clock_address(&self) -> i64 {
        self.stream.clock.0[0].as_ptr() as i64
    }

    pub fn send(&self, chunk: Chunk) {
        self.stream.send(chunk);
    }

    pub fn count_class(&self) {
        self.stream.classes.fetch_add(1, Ordering::Relaxed);
    }

    pub fn set_exclusions(&self, exclusions: Exclusions) {
        *self.stream.exclusions.lock() = Some(exclusions);
    }

    /// Whether the trace has stopped before the run did.
    pub fn is_cut_short(&self) -> bool {
        self.stream.is_abandoned.load(Ordering::SeqCst) || self.stream.writer.iter().any(Writer::has_failed)
    }

    /// Gives the address of a new thread's buffer.
    pub fn open_log(&self, thread: u32) -> i64 {
        self.stream.logs.open(thread)
    }

    /// Takes a full buffer's records, and gives the address of the buffer to go on with.
    pub fn flush_log(&self, thread: u32) -> i64 {
        self.stream.logs.flush(thread, |chunk| self.send(chunk))
    }

    /// The latest stamp.
    pub fn now(&self) -> u64 {
        self.stream.clock.0[0].load(Ordering::SeqCst)
    }

    pub fn log_footprint(&self, thread: u32, stretch: Stretch, entries: &[AtomicU64]) {
        for piece in stretch.pack(entries) {
            self.stream.logs.add_footprint(thread, &piece, |chunk| self.send(chunk));
        }
    }

    pub fn close_log(&self, thread: u32) {
        self.stream.logs.close(thread, |chunk| self.send(chunk));
    }

    /// Whether the threads look as a deadlock would leave them, to a caller that asks at even intervals. None once
    /// the trace has ended.
    pub fn has_fallen_quiet(&self, tester: u32) -> Option<bool> {
        (!*self.stream.finished.lock()).then(|| self.stream.logs.have_fallen_quiet(tester))
    }

    /// Returns when all that has been logged so far is in the file. Gives the stamp that the file then reaches,
    /// unless recording has stopped.
    pub fn sync(&self) -> u64 {
        let stamp = self.now();
        self.stream.close_epoch(false);
        self.stream.writer.iter().for_each(Writer::sync);
        stamp
    }

    /// Stops the trace where it is, so that it counts as cut short.
    pub fn abandon(&self, why: &str) {
        self.sync();
        if !std::mem::replace(&mut *self.stream.finished.lock(), true) && self.path.is_some() {
            self.stream.is_abandoned.store(true, Ordering::SeqCst);
            self.send(Chunk::Abandoned(why.to_owned()));
            self.stream.writer.iter().for_each(Writer::sync);
            crate::say(format_args!("recording has stopped, and the rest of the run is not checked: {why}"));
        }
    }

    /// Ends the trace. Daemon threads may go on logging, to no effect.
    pub fn finish(&self) {
        self.stream.close_epoch(true);
        self.stream.writer.iter().for_each(Writer::sync);
    }
}

impl Stream {
    fn send(&self, chunk: Chunk) {
        if let Some(writer) = &self.writer {
            writer.send(chunk);
        }
    }

    /// Gives whether the trace goes on.
    ///
    /// A record that depends on another thread's is stamped after that was published, and later than the last epoch.
    /// So the records stamped up to the clock's reading, as far as they are in the buffers after it, lack none that
    /// they depend on.
    fn close_epoch(&self, last: bool) -> bool {
        let mut finished = self.finished.lock();
        if !*finished {
            let stamp = self.clock.0[0].load(Ordering::SeqCst);
            self.clock.0[LAST_EPOCH].store(stamp, Ordering::SeqCst);
            self.logs.drain_all(|chunk| self.send(chunk));
            self.exclusions.lock().take().into_iter().for_each(|it| self.send(Chunk::Exclusions(it)));
            let (classes, millis) = (self.classes.load(Ordering::Relaxed), self.began.elapsed().as_millis() as u64);
            self.send(Chunk::Epoch { stamp, classes, millis, last });
            *finished = last;
        }
        !*finished
    }
}
