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
    /// How many entries the trace's table of names has.
    texts: u32,
    places: FxHashMap<i64, u32>,
    frames: FxHashMap<Frame, u32>,
    stacks: FxHashMap<Vec<u32>, u32>,
    omissions: FxHashSet<String>,
}

impl Recorder {
    /// The entry of something in the code, such as a class or a field.
    pub fn name(&self, name: &str) -> u32 {
        let mut tables = self.tables.lock();
        tables.names.get(name).copied().unwrap_or_else(|| {
            let id = self.add_text(&mut tables, name.to_owned());
            tables.names.insert(name.to_owned(), id);
            id
        })
    }

    /// A new entry in the same table. Nothing is kept of it here.
    pub fn text(&self, text: String) -> u32 {
        self.add_text(&mut self.tables.lock(), text)
    }

    fn add_text(&self, tables: &mut Tables, text: String) -> u32 {
        tables.texts += 1;
        self.send(Chunk::Name { id: tables.texts, text });
        tables.texts
    }

    /// The place of an instrumented instruction.
    pub fn place(&self, site: &crate::sites::Site) -> u32 {
        let key = site.key;
        let places = &mut self.tables.lock().places;
        let id = places.len() as u32 + 1;
        *places.entry(key).or_insert_with(|| {
            self.send(Chunk::Place { id, key, frame: site.frame() });
            site.holder.iter().for_each(|field| self.send(Chunk::holder(id, field.to_string())));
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_are_kept_and_texts_are_not() {
        let recorder = Recorder::idle();
        let ids = [recorder.name("Cart"), recorder.text("main".into()), recorder.name("Line"), recorder.name("Cart")];
        assert_eq!(ids, [1, 2, 3, 1]);
        assert_eq!(recorder.tables.lock().names.len(), 2);
    }
}
