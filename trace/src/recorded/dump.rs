//! A recorded trace, for people to read.

use std::io::Write;
use std::path::Path;

use super::details::{shown_value, split_name};
use super::file::TraceFile;
use super::footprint::unfold;
use super::merge::Merge;
use super::{Record, RecordKind, RecordingError, flag};

/// Writes every record of a trace file on a line of its own, in the recorded order.
pub fn dump(path: &Path, out: &mut impl Write) -> Result<(), RecordingError> {
    let file = unfold(TraceFile::open(path)?)?;
    writeln!(out, "# {} on Java {}", file.command.escape_debug(), file.java_version.escape_debug())?;
    for omission in file.omissions.iter().chain(&file.cut_short) {
        writeln!(out, "# {}", omission.escape_debug())?;
    }
    let mut merge = Merge::new(&file);
    let mut names = vec![String::new(); merge.logs.len()];
    while let Some((log, record)) = merge.next()? {
        if record.kind == RecordKind::Start {
            names[log] = format!("{}#{}", file.name(record.name).escape_debug(), merge.logs[log].thread);
        }
        if record.kind != RecordKind::Stack {
            let location = if record.place == 0 { String::new() } else { file.frame(record.place).location() };
            let line = format!("{:<16} {:<72} {}", names[log], describe(&file, &record), location.escape_debug());
            writeln!(out, "{}", line.trim_end())?;
        }
    }
    Ok(())
}

fn describe(file: &TraceFile, record: &Record) -> String {
    use RecordKind::*;
    let (name, descriptor) = split_name(file.name(record.name));
    let Record { object, slot, value, old, .. } = *record;
    let subject = format!("{} of #{object:x}", name.escape_debug());
    let operands = match (record.kind, shown_value(record, descriptor)) {
        (Read | Write | Update, Some(shown)) if !name.ends_with("[]") => format!("{subject} = {shown}"),
        (_, Some(shown)) => format!("{subject} [{slot}] = {shown}"),
        (Fork | Join | Alive, _) => format!("thread #{value}"),
        (Start | Test | Initialise | Use | Uncaught, _) => file.name(record.name).escape_debug().to_string(),
        (Input | Submit | Task, _) => value.to_string(),
        (Count, _) => format!("{subject} by {value}"),
        (Below, _) => format!("{subject} < {old}"),
        (Counter, _) => format!("{subject} = {value}"),
        (Put | Take, _) => format!("{subject}: object #{:x}", value.unsigned_abs()),
        (Mark | End | Finish | Unchanged | Replaced | Collected | Stamp, _) => String::new(),
        _ => subject,
    };
    let adjectives = [(flag::VOLATILE, "volatile "), (flag::SILENT, "silent "), (flag::SHARED, "shared ")];
    let adjectives: String = adjectives.iter().filter(|(bit, _)| record.has(*bit)).map(|(_, word)| *word).collect();
    format!("{adjectives}{} {operands}", format!("{:?}", record.kind).to_lowercase())
}
