//! Text traces: RAPID's STD format, plus values and monitors' signals.
//!
//! One event a line, `thread|op(operand)|location`, with an optional `|value`; `#` starts a comment line. A byte
//! order mark, CRLF, blank lines, spaces around the fields and the letter case of keywords make no difference.

mod blocks;
mod builder;
mod error;
mod interner;
mod line;
mod monitors;

use std::fs::File;
use std::io::Read;
use std::path::Path;
use std::sync::mpsc::sync_channel;
use std::thread;

use blocks::Blocks;
use builder::Builder;
pub use error::{Error, Problem};

use crate::Trace;

/// The longest line, in bytes.
pub const MAX_LINE: usize = 64 * 1024;

/// The most events in a text trace.
pub const MAX_EVENTS: usize = (1 << 31) - 1;

const BLOCKS_AHEAD: usize = 4;

/// Reads the text trace in a file.
pub fn read(path: impl AsRef<Path>) -> Result<Trace, Error> {
    parse(File::open(path)?)
}

/// Reads a text trace from any source. One core splits its lines, while another makes events of them.
pub fn parse(source: impl Read + Send) -> Result<Trace, Error> {
    thread::scope(|scope| {
        let (sender, blocks) = sync_channel(BLOCKS_AHEAD);
        let split = move || Blocks::new(source).all(|block| sender.send(block).is_ok());
        thread::Builder::new().name("split".into()).spawn_scoped(scope, split)?;
        let mut builder = Builder::new();
        for block in blocks {
            builder.add_all(&block)?;
            block.error.map_or(Ok(()), Err)?;
        }
        builder.finish()
    })
}
