//! The thread that packs chunks and writes them. A bounded channel feeds it, so memory stays constant.

use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use crossbeam_channel::{Receiver, Sender, bounded};
use racewit_trace::recorded::{Chunk, preamble};

use crate::say;

const QUEUED_CHUNKS: usize = 512;
/// To be woken for each chunk would take the core from a thread that may hold the program's locks.
const NAP: Duration = Duration::from_millis(4);
const DEFAULT_LIMIT_MEGABYTES: u64 = 16 * 1024;

pub(super) struct Writer {
    sender: Sender<Message>,
    has_failed: Arc<AtomicBool>,
}

enum Message {
    Chunk(Chunk),
    /// Dropped once everything before it is in the file.
    Sync(Sender<()>),
}

impl Writer {
    pub fn start(path: &Path, limit_megabytes: Option<u64>) -> io::Result<Self> {
        let mut file = racewit_os::create_private(path)?;
        file.write_all(&preamble())?;
        let (sender, messages) = bounded(QUEUED_CHUNKS);
        let (path, limit) = (path.to_owned(), limit_megabytes.unwrap_or(DEFAULT_LIMIT_MEGABYTES));
        let has_failed = Arc::new(AtomicBool::new(false));
        let flag = Arc::clone(&has_failed);
        std::thread::Builder::new()
            .name("racewit-writer".to_owned())
            .spawn(move || run(file, path, limit, &messages, &flag))?;
        Ok(Self { sender, has_failed })
    }

    /// Does nothing once the writer has stopped.
    pub fn send(&self, chunk: Chunk) {
        let _ = self.sender.send(Message::Chunk(chunk));
    }

    pub fn has_failed(&self) -> bool {
        self.has_failed.load(Ordering::SeqCst)
    }

    pub fn sync(&self) {
        let (sender, done) = bounded(0);
        let _ = self.sender.send(Message::Sync(sender));
        let _ = done.recv();
    }
}

fn run(file: File, path: PathBuf, limit_megabytes: u64, messages: &Receiver<Message>, has_failed: &AtomicBool) {
    if let Err(error) = write_all(file, limit_megabytes, messages) {
        has_failed.store(true, Ordering::SeqCst);
        say(format_args!("recording has stopped, and the rest of the run is not checked: {}: {error}", path.display()));
    }
    // The program's threads must never wait for a writer that is gone.
    messages.iter().for_each(drop);
}

fn write_all(file: File, limit_megabytes: u64, messages: &Receiver<Message>) -> io::Result<()> {
    let (mut file, mut written, mut frames) = (BufWriter::with_capacity(1 << 18, file), 0, 0);
    for message in messages {
        let chunk = match message {
            Message::Chunk(chunk) => chunk,
            Message::Sync(done) => {
                file.flush()?;
                drop(done);
                continue;
            }
        };
        let frame = chunk.to_frame(frames);
        written += frame.len() as u64;
        if written >> 20 >= limit_megabytes {
            let why = format!("the trace has reached its limit of {limit_megabytes} MB (option limit)");
            file.write_all(&Chunk::Abandoned(why.clone()).to_frame(frames)).and_then(|()| file.flush())?;
            return Err(io::Error::other(why));
        }
        frames = frames.wrapping_add(1);
        file.write_all(&frame)?;
        match chunk {
            Chunk::Epoch { last: true, .. } | Chunk::Abandoned(_) => return file.flush(),
            Chunk::Epoch { .. } => file.flush()?,
            Chunk::Records { .. } if messages.is_empty() => std::thread::sleep(NAP),
            _ => {}
        }
    }
    Ok(())
}
