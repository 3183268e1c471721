//! What a program printed while it ran unattended.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::path::Path;

/// How much of it is searched, and how much is shown.
const TAIL_BYTES: u64 = 64 << 10;
const LINES: usize = 12;
const LINE_LENGTH: usize = 240;
/// How the JVM begins a stack trace, how the agent's runner of tests does, and how the agent shows a hang.
const FAILURES: [&str; 3] = ["Exception in thread", "Exception in test", "  \""];

pub fn tail(path: &Path) -> io::Result<String> {
    let (mut file, mut bytes) = (File::open(path)?, Vec::new());
    file.seek(SeekFrom::Start(file.metadata()?.len().saturating_sub(TAIL_BYTES)))?;
    file.take(TAIL_BYTES).read_to_end(&mut bytes)?;
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}

/// The first stack trace, or else the last lines.
pub fn excerpt(output: &str) -> String {
    let is_programs = |line: &&str| !line.starts_with("racewit:") && !line.starts_with("Picked up JAVA_TOOL_OPTIONS");
    let lines: Vec<_> = output.lines().filter(is_programs).collect();
    let thrown = FAILURES.iter().find_map(|start| lines.iter().position(|line| line.starts_with(start)));
    let shown = lines.iter().skip(thrown.unwrap_or(lines.len().saturating_sub(LINES))).take(LINES);
    let cut = |line: &&str| match line.char_indices().nth(LINE_LENGTH) {
        Some((end, _)) => format!("{} ...", &line[..end]),
        None => line.to_string(),
    };
    shown.map(cut).collect::<Vec<_>>().join("\n")
}

/// A message of the agent's, which has a line for each thread and frame, for a place that takes one line.
pub fn in_one_line(message: &str) -> String {
    let (mut joined, mut is_in_stack) = (String::new(), false);
    for line in message.lines().map(str::trim).filter(|line| !line.is_empty()) {
        let frame = line.strip_prefix("at ");
        joined += &match frame {
            _ if joined.is_empty() => line.to_owned(),
            Some(caller) if is_in_stack => format!(", from {caller}"),
            None if !joined.ends_with([':', '.']) => format!("; {line}"),
            _ => format!(" {line}"),
        };
        is_in_stack = frame.is_some();
    }
    joined
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_message_with_stacks_becomes_one_sentence() {
        let message =
            "no thread can go on:\n  \"a\" is\n      at A.f(A.java:1)\n      at A.g(A.java:2)\n  \"b\" has ended";
        assert_eq!(
            in_one_line(message),
            r#"no thread can go on: "a" is at A.f(A.java:1), from A.g(A.java:2); "b" has ended"#
        );
    }
}
