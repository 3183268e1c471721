//! Text traces: RAPID's STD format, plus values and monitors' signals.
//!
//! One event a line, `thread|op(operand)|location`, with an optional `|value`; `#` starts a comment line. A byte
//! order mark, CRLF, blank lines, spaces around the fields and the letter case of keywords make no difference.

mod builder;
mod error;
mod interner;
mod line;
mod monitors;

use std::fs::File;
use std::io::Read;
use std::path::Path;

use builder::Builder;
pub use error::{Error, Problem};

use crate::Trace;

/// The longest line, in bytes.
pub const MAX_LINE: usize = 64 * 1024;

/// The most events in a text trace.
pub const MAX_EVENTS: usize = (1 << 31) - 1;

/// Reads the text trace in a file.
pub fn read(path: impl AsRef<Path>) -> Result<Trace, Error> {
    parse(File::open(path)?)
}

/// Reads a text trace from any source, a block of whole lines at a time.
pub fn parse(mut source: impl Read) -> Result<Trace, Error> {
    let mut builder = Builder::new();
    let mut block = Vec::new();
    let mut number = 0;
    loop {
        let at_end = source.by_ref().take(4 * MAX_LINE as u64).read_to_end(&mut block)? == 0;
        let whole = if at_end { block.len() } else { memchr::memrchr(b'\n', &block).map_or(0, |last| last + 1) };
        let mut text = decode(&block[..whole], number)?;
        if number == 0 {
            text = text.trim_start_matches('\u{feff}');
        }
        let mut start = 0;
        for end in memchr::memchr_iter(b'\n', text.as_bytes()).chain(at_end.then_some(text.len())) {
            number += 1;
            add(&mut builder, &text[start..end], number).map_err(|problem| problem.at(number))?;
            start = end + 1;
        }
        if at_end {
            return builder.finish();
        }
        block.drain(..whole);
        if block.len() > MAX_LINE {
            return Err(Problem::TooLong.at(number + 1));
        }
    }
}

fn decode(block: &[u8], lines_before: u64) -> Result<&str, Error> {
    str::from_utf8(block).map_err(|error| {
        let lines = memchr::memchr_iter(b'\n', &block[..error.valid_up_to()]).count();
        Problem::NotUtf8.at(lines_before + lines as u64 + 1)
    })
}

#[inline]
fn add(builder: &mut Builder, text: &str, number: u64) -> Result<(), Problem> {
    if text.len() > MAX_LINE {
        return Err(Problem::TooLong);
    }
    line::split(text)?.map_or(Ok(()), |line| builder.add(&line, number))
}
