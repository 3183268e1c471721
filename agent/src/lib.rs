//! The JVMTI agent that records and replays a run.
//!
//! It rewrites classes as they load, so that they call the Java hooks in `runtime/`. The hooks fill per-thread
//! buffers, which this side writes to the trace, and in a replay they hold each thread until its turn.

mod analysis;
mod channels;
mod children;
mod flags;
mod instrument;
mod junit;
#[allow(unsafe_code, reason = "the one layer that speaks JVMTI and JNI")]
mod jvm;
mod outcome;
mod plan;
mod recorder;
mod runtime;
mod session;
mod sites;
mod symbolic;

/// Tells the user something. The program owns standard output.
fn say(message: impl std::fmt::Display) {
    use std::io::Write;
    // A closed standard error is no reason to stop the program.
    let _ = std::io::stderr().write_all(format!("racewit: {message}\n").as_bytes());
}

/// The program's own names must not act on the terminal.
fn printable(text: &str) -> String {
    text.chars().map(|c| if c.is_control() && c != '\n' { '?' } else { c }).collect()
}
