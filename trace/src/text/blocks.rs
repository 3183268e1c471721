//! A text trace in blocks of whole lines, split into their fields.

use std::io::Read;
use std::ops::Range;

use super::line::{self, Keyword, Line};
use super::{Error, MAX_LINE, Problem};

/// The blocks of a source. None follows one that has an error.
pub(super) struct Blocks<R> {
    /// `None` once it has ended.
    source: Option<R>,
    /// The start of a line that the last block cut.
    rest: Vec<u8>,
    lines_read: u64,
}

#[derive(Default)]
pub(super) struct Block {
    text: String,
    lines: Vec<Fields>,
    /// What is wrong after these lines.
    pub error: Option<Error>,
}

/// A line, as places in its block's text.
struct Fields {
    number: u64,
    keyword: Keyword,
    /// The thread, the operand, the location and the value, which is empty if there is none.
    places: [Range<u32>; 4],
}

impl<R: Read> Blocks<R> {
    pub fn new(source: R) -> Self {
        Self { source: Some(source), rest: Vec::new(), lines_read: 0 }
    }

    /// Gives whether there is more to read.
    fn fill(&mut self, source: &mut R, block: &mut Block) -> Result<bool, Error> {
        let mut bytes = std::mem::take(&mut self.rest);
        bytes.reserve_exact(2 * MAX_LINE);
        let at_end = source.take(2 * MAX_LINE as u64).read_to_end(&mut bytes)? == 0;
        let whole = if at_end { bytes.len() } else { memchr::memrchr(b'\n', &bytes).map_or(0, |last| last + 1) };
        self.rest = bytes.split_off(whole);
        block.text = String::from_utf8(bytes).map_err(|error| {
            let lines = memchr::memchr_iter(b'\n', &error.as_bytes()[..error.utf8_error().valid_up_to()]).count();
            Problem::NotUtf8.at(self.lines_read + lines as u64 + 1)
        })?;
        let text = if self.lines_read == 0 { block.text.trim_start_matches('\u{feff}') } else { &block.text };
        block.lines.reserve(text.len() / 16);
        let mut start = 0;
        for end in memchr::memchr_iter(b'\n', text.as_bytes()).chain(at_end.then_some(text.len())) {
            self.lines_read += 1;
            if end - start > MAX_LINE {
                return Err(Problem::TooLong.at(self.lines_read));
            }
            match line::split(&text[start..end]) {
                Ok(Some(line)) => block.lines.push(Fields::of(&line, self.lines_read, &block.text)),
                Ok(None) => {}
                Err(problem) => return Err(problem.at(self.lines_read)),
            }
            start = end + 1;
        }
        if self.rest.len() > MAX_LINE { Err(Problem::TooLong.at(self.lines_read + 1)) } else { Ok(!at_end) }
    }
}

impl<R: Read> Iterator for Blocks<R> {
    type Item = Block;

    fn next(&mut self) -> Option<Block> {
        let (mut source, mut block) = (self.source.take()?, Block::default());
        match self.fill(&mut source, &mut block) {
            Ok(has_more) => self.source = has_more.then_some(source),
            Err(error) => block.error = Some(error),
        }
        Some(block)
    }
}

impl Block {
    /// Each with its number.
    #[inline]
    pub fn lines(&self) -> impl Iterator<Item = (Line<'_>, u64)> {
        self.lines.iter().map(
            |&Fields { number, keyword, places: [ref thread, ref operand, ref location, ref value] }| {
                let text = |place: &Range<u32>| &self.text[place.start as usize..place.end as usize];
                let value = (!value.is_empty()).then(|| text(value));
                (
                    Line { thread: text(thread), keyword, operand: text(operand), location: text(location), value },
                    number,
                )
            },
        )
    }

    pub fn operands(&self) -> impl Iterator<Item = &str> {
        self.lines.iter().map(|Fields { places: [_, at, ..], .. }| &self.text[at.start as usize..at.end as usize])
    }
}

impl Fields {
    #[inline(always)]
    fn of(line: &Line, number: u64, text: &str) -> Self {
        let place = |field: &str| {
            let start = (field.as_ptr().addr() - text.as_ptr().addr()) as u32;
            start..start + field.len() as u32
        };
        let places = [place(line.thread), place(line.operand), place(line.location), line.value.map_or(0..0, place)];
        Self { number, keyword: line.keyword, places }
    }
}
