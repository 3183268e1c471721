//! Runs `racewit analyze` on this JVM's trace. Z3 stays in that process, so that it cannot take the program down.

use racewit_protocol::exit;
use std::io;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use crate::say;

/// Prints the findings, and gives the status of the analysis.
pub fn analyse(traces: &[PathBuf], out: &Path, flags: &[(String, String)], library: Option<&Path>) -> u8 {
    let mut command = racewit(library, flags, "analyze");
    match command.args(traces).arg("--out").arg(out).arg("--merge").stdin(Stdio::null()).stdout(io::stderr()).status() {
        Ok(status) => status.code().map_or(exit::BAD_INPUT, |code| code as u8),
        Err(error) => {
            say(format_args!(
                "the run is recorded but not analysed, as `racewit` is neither beside the agent nor on PATH ({error}); \
                 to analyse it: racewit analyze '{}'",
                out.display()
            ));
            exit::BAD_INPUT
        }
    }
}

/// One of racewit's commands, with the agent's flags for the analysis.
pub fn racewit(library: Option<&Path>, flags: &[(String, String)], name: &str) -> Command {
    let mut racewit = Command::new(command(library));
    racewit.arg(name).args(flags.iter().map(|(flag, value)| format!("--{flag}={value}")));
    racewit
}

/// The `racewit` beside the agent's library, or in the `bin` beside its folder, or else the one on `PATH`.
fn command(library: Option<&Path>) -> PathBuf {
    let folder = library.and_then(Path::parent);
    let nearby = folder.into_iter().flat_map(|folder| [folder.join("racewit"), folder.join("../bin/racewit")]);
    nearby.into_iter().find(|path| path.is_file()).unwrap_or_else(|| "racewit".into())
}
