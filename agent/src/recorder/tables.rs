//! The names, places and stacks that records refer to by number. Each goes into the trace when it is first used.

use racewit_trace::recorded::{Chunk, Frame};
use rustc_hash::{FxHashMap, FxHashSet};

use super::Recorder;

/// Past this many omissions, one more says that there are others.
const MAX_OMISSIONS: usize = 200;
/// The hooks count visits in arrays by place, so the places of stack frames are numbered apart from theirs.
const FIRST_FRAME_PLACE: u32 = 1 << 30;

#[derive(Default)]
pub(super) struct Tables {
    names: FxHashMap<String, u32>,
    places: FxHashMap<i64, u32>,
    frames: FxHashMap<Frame, u32>,
    stacks: FxHashMap<Vec<u32>, u32>,
    omissions: FxHashSet<String>,
}

impl Recorder {
    pub fn name(&self, text: &str) -> u32 {
        let names = &mut self.tables.lock().names;
        names.get(text).copied().unwrap_or_else(|| {
            let id = names.len() as u32 + 1;
            names.insert(text.to_owned(), id);
            self.send(Chunk::Name { id, text: text.to_owned() });
            id
        })
    }

    /// The place of an instrumented instruction.
    pub fn place(&self, key: i64, frame: impl FnOnce() -> Frame) -> u32 {
        let places = &mut self.tables.lock().places;
        let id = places.len() as u32 + 1;
        *places.entry(key).or_insert_with(|| {
            self.send(Chunk::Place { id, key, frame: frame() });
            id
        })
    }

    /// The place of a stack's frame.
    pub fn frame(&self, frame: Frame) -> u32 {
        let frames = &mut self.tables.lock().frames;
        let id = FIRST_FRAME_PLACE + frames.len() as u32;
        *frames.entry(frame).or_insert_with_key(|frame| {
            self.send(Chunk::Place { id, key: 0, frame: frame.clone() });
            id
        })
    }

    pub fn stack(&self, frames: Vec<u32>) -> u32 {
        let stacks = &mut self.tables.lock().stacks;
        let id = stacks.len() as u32 + 1;
        *stacks.entry(frames).or_insert_with_key(|frames| {
            self.send(Chunk::Stack { id, frames: frames.clone() });
            id
        })
    }

    /// Says in the trace that something was not observed.
    pub fn omit(&self, what: &str) {
        let omissions = &mut self.tables.lock().omissions;
        let what = if omissions.len() < MAX_OMISSIONS { what } else { "more was skipped than is listed here" };
        if omissions.insert(what.to_owned()) {
            self.send(Chunk::Omission(what.to_owned()));
        }
    }
}
