//! `racewit solve`, which an analysis starts so that Z3 runs in a process of its own.

use std::ffi::OsString;
use std::{env, io};

use anyhow::Result;
use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};

use crate::exit;

const MAX_BYTES: u64 = 2 << 30;

/// The command that starts a solver: `$RACEWIT_SOLVER`, or else this program.
pub fn solver_command() -> Vec<OsString> {
    let own = || Some(vec![env::current_exe().ok().filter(|path| path.exists())?.into(), "solve".into()]);
    env::var_os("RACEWIT_SOLVER").map(|program| vec![program]).or_else(own).unwrap_or_default()
}

pub fn execute() -> Result<u8> {
    for (resource, most) in [(Resource::Data, MAX_BYTES), (Resource::Core, 0)] {
        let limit = getrlimit(resource);
        setrlimit(resource, Rlimit { current: Some(limit.current.map_or(most, |now| now.min(most))), ..limit })?;
    }
    racewit_analyzer::serve_solver(io::stdin(), io::stdout())?;
    Ok(exit::CLEAN)
}
