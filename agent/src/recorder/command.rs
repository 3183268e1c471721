//! Notes the command of this JVM beside its trace, for reports to say how to replay.

use std::path::Path;
use std::{fs, io};

use racewit_protocol::name::LIBRARY;
use racewit_trace::launch::command_file;

pub(super) fn note(trace: &Path) -> io::Result<()> {
    let line = racewit_os::command_line(std::process::id()).unwrap_or_default();
    let mut words: Vec<_> = line.iter().map(|word| word.to_string_lossy()).collect();
    // The agent has added the last of these, and will again.
    if let Some(own_stack) = words.iter().rposition(|word| word.starts_with("-Xss") && word.ends_with('k')) {
        words.remove(own_stack);
    }
    words.retain(|word| !(word.starts_with("-agentpath:") && word.contains(LIBRARY)));
    let file = command_file(trace);
    file.parent().map_or(Ok(()), fs::create_dir_all)?;
    Ok(serde_json::to_writer(io::BufWriter::new(racewit_os::create_private(&file)?), &words)?)
}
