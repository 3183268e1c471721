//! Turns chunks into records, on another core where that pays.

use std::fs::File;
use std::os::unix::fs::FileExt;
use std::sync::mpsc::{Receiver, Sender, SyncSender, channel, sync_channel};
use std::sync::{Arc, OnceLock};

use super::{Record, RecordingError, codec, generated as fb};

/// A shorter chunk is unpacked faster than it is handed to another thread.
const WORTH_HANDING_OVER: u32 = 1024;

type Unpacked = Result<Vec<Record>, RecordingError>;

/// A chunk, room for its records, and where to send them.
type Job = (Extent, Vec<Record>, SyncSender<Unpacked>);

/// Where one chunk of a thread's records lies.
#[derive(Clone, Copy, Debug)]
pub(super) struct Extent {
    pub offset: u64,
    pub length: u32,
    pub count: u32,
    pub first_stamp: u64,
}

/// Reads the chunks of one file.
pub(super) struct Unpacker {
    file: Arc<File>,
    /// To a thread that ends when this is dropped.
    jobs: OnceLock<Sender<Job>>,
}

/// A chunk that is being unpacked.
pub(super) struct Promise(Receiver<Unpacked>);

impl Unpacker {
    pub fn new(file: File) -> Self {
        Self { file: Arc::new(file), jobs: OnceLock::new() }
    }

    /// Begins on a chunk that will be needed soon, in `room` that is no longer needed.
    pub fn prepare(&self, extent: Extent, room: Vec<Record>) -> Option<Promise> {
        if extent.count < WORTH_HANDING_OVER {
            return None;
        }
        let jobs = self.jobs.get_or_init(|| {
            let ((jobs, inbox), file) = (channel::<(_, _, SyncSender<_>)>(), Arc::clone(&self.file));
            let serve = move || inbox.iter().for_each(|(extent, room, to)| _ = to.send(unpack(&file, extent, room)));
            // Without the thread, every job is refused and its chunk is unpacked when it is needed.
            _ = std::thread::Builder::new().name("unpack".into()).spawn(serve);
            jobs
        });
        let (to, promise) = sync_channel(1);
        jobs.send((extent, room, to)).ok().map(|()| Promise(promise))
    }

    /// The chunk's records.
    pub fn finish(&self, extent: Extent, promise: Option<Promise>) -> Unpacked {
        promise.and_then(|promise| promise.0.recv().ok()).unwrap_or_else(|| unpack(&self.file, extent, Vec::new()))
    }
}

fn unpack(file: &File, extent: Extent, mut records: Vec<Record>) -> Unpacked {
    let mut body = vec![0; extent.length as usize];
    file.read_exact_at(&mut body, extent.offset)?;
    let count = extent.count as usize;
    records.clear();
    records.reserve_exact(count);
    let mut decode = || {
        let packed = fb::root_as_chunk(&body).ok()?.body_as_records()?.packed()?.bytes();
        let bytes = decompress(packed, count * codec::MAX_RECORD_BYTES)?;
        codec::decode(bytes, &mut records).filter(|()| records.len() == count)
    };
    decode().map(|()| records).ok_or(RecordingError::Damaged(extent.offset))
}

/// An LZ4 block with its size in front, unless that is more than it can be.
pub(super) fn decompress(packed: &[u8], most: usize) -> Option<Vec<u8>> {
    let (size, block) = lz4_flex::block::uncompressed_size(packed).ok()?;
    (size <= most).then(|| lz4_flex::decompress(block, size).ok())?
}
