//! The chunks of a trace file, as the agent writes them.

use flatbuffers::FlatBufferBuilder;
use serde::{Deserialize, Serialize};

use super::{Batch, FORMAT, MAGIC, generated as fb};

/// A place in the code: an instrumented instruction, or a frame of a stack.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Frame {
    /// The binary name, such as `shop.Cart$Line`.
    pub class: String,
    /// The method's name.
    pub method: String,
    /// The source file's name; empty if the class does not give it.
    pub file: String,
    /// 0 if the class does not give it.
    pub line: u32,
}

impl Frame {
    /// `Cart.java:41`, or the class and method where the class file has no such details.
    pub fn location(&self) -> String {
        match (self.file.as_str(), self.line) {
            ("", _) | (_, 0) => format!("{}.{}", self.class, self.method),
            (file, line) => format!("{file}:{line}"),
        }
    }
}

impl std::fmt::Display for Frame {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let Self { class, method, file, line } = self;
        match (file.as_str(), line) {
            ("", _) => write!(f, "{class}.{method}(Unknown Source)"),
            (_, 0) => write!(f, "{class}.{method}({file})"),
            _ => write!(f, "{class}.{method}({file}:{line})"),
        }
    }
}

/// One frame of the file. `trace.fbs` explains each.
#[derive(Clone, Debug)]
#[expect(missing_docs, reason = "the schema documents these")]
pub enum Chunk {
    Header { java_version: String, command: String, process: u32, is_child: bool },
    Records { thread: u32, records: Batch },
    Place { id: u32, key: i64, frame: Frame },
    Name { id: u32, text: String },
    Stack { id: u32, frames: Vec<u32> },
    Annotation { target: String, name: String },
    Omission(String),
    Epoch { stamp: u64, classes: u32, millis: u64, last: bool },
    Exclusions(Exclusions),
    Abandoned(String),
}

/// What `include` and `exclude` leave out of a run.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Exclusions {
    /// How many classes are not checked.
    pub classes: u32,
    /// The patterns of `include` that match no class.
    pub unmatched: Vec<String>,
}

/// The bytes that a trace file starts with.
pub fn preamble() -> Vec<u8> {
    [MAGIC.as_slice(), &FORMAT.to_le_bytes()].concat()
}

/// The contents of a trace file with these chunks.
pub fn file_of(chunks: impl IntoIterator<Item = Chunk>) -> Vec<u8> {
    preamble().into_iter().chain((0..).zip(chunks).flat_map(|(number, chunk)| chunk.to_frame(number))).collect()
}

/// A frame's checksum depends on how many come before it, so that a missing one shows.
pub fn checksum(body: &[u8], number: u32) -> u32 {
    crc32fast::hash(body).wrapping_add(number)
}

impl Chunk {
    /// The chunk as it stands in the file after so many others, with its length and checksum.
    pub fn to_frame(&self, number: u32) -> Vec<u8> {
        let mut builder = FlatBufferBuilder::with_capacity(self.room());
        let args = self.build(&mut builder);
        let chunk = fb::Chunk::create(&mut builder, &args);
        builder.finish(chunk, None);
        let body = builder.finished_data();
        [&(body.len() as u32).to_le_bytes(), &checksum(body, number).to_le_bytes(), body].concat()
    }

    fn room(&self) -> usize {
        256 + if let Self::Records { records, .. } = self { records.size() } else { 0 }
    }

    fn build(&self, b: &mut FlatBufferBuilder<'_>) -> fb::ChunkArgs {
        macro_rules! body {
            ($table:ident, $args:expr) => {{
                let args = $args;
                fb::ChunkArgs { body_type: fb::Body::$table, body: Some(fb::$table::create(b, &args).as_union_value()) }
            }};
        }
        let mut string = |text: &str| Some(b.create_string(text));
        match self {
            Self::Header { java_version, command, process, is_child } => body!(
                Header,
                fb::HeaderArgs {
                    java_version: string(java_version),
                    command: string(command),
                    process: *process,
                    is_child: *is_child
                }
            ),
            Self::Records { thread, records } => body!(
                Records,
                fb::RecordsArgs {
                    thread: *thread,
                    count: records.count,
                    first_stamp: records.first_stamp,
                    packed: Some(b.create_vector(&records.compressed())),
                    notes: Some(b.create_vector(&records.notes)),
                    footprints: (!records.footprints.is_empty())
                        .then(|| b.create_vector(&lz4_flex::compress_prepend_size(&records.footprints))),
                }
            ),
            Self::Place { id, key, frame } => body!(
                Place,
                fb::PlaceArgs {
                    id: *id,
                    key: *key as u64,
                    class_name: string(&frame.class),
                    method: string(&frame.method),
                    file: string(&frame.file),
                    line: frame.line,
                }
            ),
            Self::Name { id, text } => body!(Name, fb::NameArgs { id: *id, text: string(text) }),
            Self::Stack { id, frames } => {
                body!(Stack, fb::StackArgs { id: *id, frames: Some(b.create_vector(frames)) })
            }
            Self::Annotation { target, name } => {
                body!(Annotation, fb::AnnotationArgs { target: string(target), name: string(name) })
            }
            Self::Omission(what) => body!(Omission, fb::OmissionArgs { what: string(what) }),
            Self::Abandoned(why) => body!(Abandoned, fb::AbandonedArgs { why: string(why) }),
            Self::Exclusions(Exclusions { classes, unmatched }) => {
                let unmatched: Vec<_> = unmatched.iter().map(|pattern| b.create_string(pattern)).collect();
                body!(
                    Exclusions,
                    fb::ExclusionsArgs { classes: *classes, unmatched: Some(b.create_vector(&unmatched)) }
                )
            }
            &Self::Epoch { stamp, classes, millis, last } => {
                body!(Epoch, fb::EpochArgs { stamp, classes, millis, last })
            }
        }
    }
}
