//! Racewit's own text. It has colour on a terminal, unless `NO_COLOR` is set.

use std::io::{self, ErrorKind, Write};
use std::path::Path;

use anyhow::{Context, Result};
use racewit_report::{Format, Report, printable};

/// Where a report is printed.
#[derive(Clone, Copy)]
pub enum Stream {
    Output,
    /// For commands that run a program, which owns standard output.
    Error,
}

/// Prints a report whose witnesses are in `folder`.
pub fn print(report: &Report, format: Format, folder: &Path, stream: Stream) -> Result<()> {
    let mut text = Vec::new();
    format.render(report, folder, &mut text)?;
    let written = match stream {
        Stream::Output if format != Format::Text => io::stdout().write_all(&text),
        Stream::Output => anstream::stdout().write_all(&text),
        Stream::Error => anstream::stderr().write_all(&text),
    };
    unless_reader_left(written)
}

/// Prints a line to standard error.
pub fn note(text: &str) {
    // With standard error gone, there is nowhere to say so.
    let _ = writeln!(io::stderr(), "racewit: {}", printable(text));
}

/// Prints an error with its causes.
pub fn error(error: &anyhow::Error) {
    note(&format!("error: {error:#}"));
}

/// A reader such as `head` that has seen enough is no error.
fn unless_reader_left(written: io::Result<()>) -> Result<()> {
    match written {
        Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(()),
        written => written.context("cannot print"),
    }
}
