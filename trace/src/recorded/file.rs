//! A first pass over a trace file: its tables, its notes, and where each thread's records lie.

use super::chunk::{Exclusions, checksum};
use racewit_protocol::note::{OVERTAKEN, PART_BITS, PART_SHIFT, REWRITTEN, TOUCHED};
use std::collections::{BTreeMap, BTreeSet};
use std::fs::File;
use std::io::{self, BufReader, Read};
use std::path::Path;

use rustc_hash::FxHashMap;

use super::objects::Objects;
use super::unpack::{Extent, Unpacker, decompress};
use super::{FORMAT, Frame, MAGIC, Record, RecordKind, RecordingError, codec, generated as fb};

/// The agent writes far smaller chunks; a larger length is damage.
const MAX_CHUNK_BYTES: usize = 16 << 20;
const MAX_CHUNK_RECORDS: u32 = 1 << 16;
/// A checksum that is off by no more than this tells of missing frames, and not of changed bytes.
const MAX_MISSING: u32 = 1 << 16;
const PREAMBLE_BYTES: u64 = 12;
const STOPS: &str = "the trace stops before the end of the run";

/// An open trace file.
pub(super) struct TraceFile {
    pub unpacker: Unpacker,
    pub java_version: String,
    pub command: String,
    /// By the number that the agent gave each thread.
    pub threads: BTreeMap<u32, Vec<Extent>>,
    /// The objects that several threads touched.
    pub shared: Objects,
    /// The parts of objects that were written after a second thread had touched them.
    rewritten: Objects,
    /// The objects that were written after a thread's rereads of them had been left out.
    pub overtaken: Objects,
    /// Packed, each with its thread's number.
    pub footprints: Vec<(u32, Vec<u8>)>,
    /// The notes that say something else.
    pub notes: Vec<Record>,
    places: FxHashMap<u32, (i64, Frame)>,
    names: FxHashMap<u32, String>,
    stacks: FxHashMap<u32, Vec<u32>>,
    pub annotations: FxHashMap<String, Vec<String>>,
    pub omissions: BTreeSet<String>,
    /// Records stamped later than this may depend on some that are missing.
    pub cut: u64,
    pub records: u64,
    pub classes: u32,
    pub exclusions: Exclusions,
    pub is_child: bool,
    pub millis: u64,
    /// Why the file stops before the end of the run, if it does.
    pub cut_short: Option<String>,
}

impl TraceFile {
    pub fn open(path: &Path) -> Result<Self, RecordingError> {
        Self::open_until(path, |_| false)
    }

    /// Reads no further than it must for `is_enough` to hold.
    pub fn open_until(path: &Path, is_enough: impl Fn(&Self) -> bool) -> Result<Self, RecordingError> {
        let file = File::open(path)?;
        let mut reader = BufReader::with_capacity(1 << 16, file.try_clone()?);
        let (version, mut offset) = (read_version(&mut reader)?, PREAMBLE_BYTES);
        let mut this = Self {
            unpacker: Unpacker::new(file),
            java_version: String::new(),
            command: String::new(),
            threads: BTreeMap::new(),
            shared: Objects::default(),
            rewritten: Objects::default(),
            overtaken: Objects::default(),
            footprints: Vec::new(),
            notes: Vec::new(),
            places: FxHashMap::default(),
            names: FxHashMap::default(),
            stacks: FxHashMap::default(),
            annotations: FxHashMap::default(),
            omissions: BTreeSet::new(),
            cut: 0,
            records: 0,
            classes: 0,
            exclusions: Exclusions::default(),
            is_child: false,
            millis: 0,
            cut_short: Some(STOPS.to_owned()),
        };
        let (mut body, mut number) = (Vec::new(), 0);
        while this.cut_short.as_deref() == Some(STOPS) && !is_enough(&this) {
            let stored = match read_frame(&mut reader, &mut body) {
                Err(error) if error.kind() == io::ErrorKind::UnexpectedEof => break,
                stored => stored?,
            };
            match stored.map(|stored| stored.wrapping_sub(checksum(&body, number))) {
                Some(0) if this.add(&body, offset + 8).is_some() => {}
                Some(1..=MAX_MISSING) if version > 1 => {
                    this.cut_short = Some(format!("the trace lacks a frame at byte {offset}"))
                }
                _ => this.cut_short = Some(format!("the trace is damaged at byte {offset}")),
            }
            offset += 8 + body.len() as u64;
            number = number.wrapping_add(u32::from(version > 1));
        }
        if this.is_child && this.cut_short.take_if(|why| why == STOPS).is_some() {
            this.omissions.insert("a child JVM was killed or still runs: its last steps were not checked".to_owned());
        }
        match &this.cut_short {
            Some(why) if this.cut == 0 => Err(RecordingError::Nothing(why.clone())),
            _ => Ok(this),
        }
    }

    fn add(&mut self, body: &[u8], offset: u64) -> Option<()> {
        let text = |text: Option<&str>| text.unwrap_or_default().to_owned();
        let chunk = fb::root_as_chunk(body).ok()?;
        if let Some(records) = chunk.body_as_records() {
            let (known, count) = (self.notes.len(), Some(records.count()).filter(|&it| it <= MAX_CHUNK_RECORDS)?);
            if let notes @ [_, ..] = records.notes()?.bytes() {
                codec::decode(notes.to_vec(), &mut self.notes)?;
            }
            let shared = self.notes.extract_if(known.., |note| note.kind == RecordKind::Shared);
            shared.for_each(|note| match note.value {
                TOUCHED => self.shared.insert(note.object),
                REWRITTEN => self.rewritten.insert(part((note.object, note.slot))),
                OVERTAKEN => self.overtaken.insert(note.object),
                _ => {}
            });
            if let Some(packed) = records.footprints() {
                self.footprints.push((records.thread(), decompress(packed.bytes(), MAX_CHUNK_BYTES)?));
            }
            if count > 0 {
                self.records += u64::from(count);
                let extent = Extent { offset, length: body.len() as u32, count, first_stamp: records.first_stamp() };
                self.threads.entry(records.thread()).or_default().push(extent);
            }
        } else if let Some(place) = chunk.body_as_place() {
            let (class, method, file) = (text(place.class_name()), text(place.method()), text(place.file()));
            self.places.insert(place.id(), (place.key() as i64, Frame { class, method, file, line: place.line() }));
        } else if let Some(name) = chunk.body_as_name() {
            self.names.insert(name.id(), text(name.text()));
        } else if let Some(stack) = chunk.body_as_stack() {
            self.stacks.insert(stack.id(), stack.frames()?.iter().collect());
        } else if let Some(annotation) = chunk.body_as_annotation() {
            self.annotations.entry(text(annotation.target())).or_default().push(text(annotation.name()));
        } else if let Some(omission) = chunk.body_as_omission() {
            self.omissions.insert(text(omission.what()));
        } else if let Some(header) = chunk.body_as_header() {
            (self.java_version, self.command) = (text(header.java_version()), text(header.command()));
            self.is_child = header.is_child();
        } else if let Some(exclusions) = chunk.body_as_exclusions() {
            let unmatched = exclusions.unmatched()?.iter().map(str::to_owned).collect();
            self.exclusions = Exclusions { classes: exclusions.classes(), unmatched };
        } else if let Some(abandoned) = chunk.body_as_abandoned() {
            self.cut_short = Some(text(abandoned.why()));
        } else if let Some(epoch) = chunk.body_as_epoch() {
            (self.cut, self.classes, self.millis) = (epoch.stamp(), epoch.classes(), epoch.millis());
            self.cut_short.take_if(|_| epoch.last());
        }
        Some(())
    }

    /// Adds a note that was made of a footprint.
    pub fn add_folded(&mut self, note: Record) {
        if note.kind == RecordKind::FoldedWrite {
            self.rewritten.insert(part((note.object, note.slot)));
        }
        self.notes.push(note);
    }

    /// Whether the slot of an object may have been written after a second thread had touched that object.
    pub fn is_rewritten(&self, slot: (u64, i64)) -> bool {
        self.rewritten.contains(&part(slot))
    }

    pub fn name(&self, id: u32) -> &str {
        self.names.get(&id).map_or("?", String::as_str)
    }

    pub fn frame(&self, place: u32) -> Frame {
        self.places.get(&place).map(|(_, frame)| frame.clone()).unwrap_or_default()
    }

    pub fn is_in_class(&self, place: u32, class: &str) -> bool {
        self.places.get(&place).is_some_and(|(_, frame)| frame.class == class)
    }

    pub fn frames(&self) -> impl Iterator<Item = (u32, &Frame)> {
        self.places.iter().map(|(&place, (_, frame))| (place, frame))
    }

    pub fn key(&self, place: u32) -> i64 {
        self.places.get(&place).map_or(0, |(key, _)| *key)
    }

    pub fn stack(&self, id: u32) -> Vec<Frame> {
        self.stacks.get(&id).into_iter().flatten().map(|&place| self.frame(place)).collect()
    }
}

/// The agent tells of the first write to each of these parts of an object.
fn part((object, slot): (u64, i64)) -> u64 {
    object << PART_BITS | slot as u64 >> PART_SHIFT & ((1 << PART_BITS) - 1)
}

fn read_version(reader: &mut impl Read) -> Result<u32, RecordingError> {
    let mut preamble = Vec::new();
    reader.take(PREAMBLE_BYTES).read_to_end(&mut preamble)?;
    let (magic, version) = preamble.split_at(preamble.len().min(MAGIC.len()));
    if !MAGIC.starts_with(magic) {
        return Err(RecordingError::NotATrace);
    }
    match version.try_into().map(u32::from_le_bytes) {
        Err(_) => Err(RecordingError::Nothing("the file is empty or stops in its first bytes".to_owned())),
        Ok(version) if version > FORMAT => Err(RecordingError::TooNew(version)),
        Ok(version) => Ok(version),
    }
}

/// Gives the checksum that the frame claims, unless its length is absurd.
fn read_frame(reader: &mut impl Read, body: &mut Vec<u8>) -> io::Result<Option<u32>> {
    let mut word = || {
        let mut bytes = [0; 4];
        reader.read_exact(&mut bytes).map(|()| u32::from_le_bytes(bytes))
    };
    let (length, checksum) = (word()? as usize, word()?);
    if length > MAX_CHUNK_BYTES {
        return Ok(None);
    }
    body.resize(length, 0);
    reader.read_exact(body)?;
    Ok(Some(checksum))
}
