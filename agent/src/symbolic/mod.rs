//! Follows inputs through a run that `racewit explore` makes.
//!
//! A class is rewritten a second time, after the recorder's hooks are in, so it records as it would under `run`. Beside
//! each local and stack slot that may depend on an input, a method gets a *shadow*: a local that holds the value's
//! term, or null. `meaning` says what each instruction does with terms, `flow` finds the slots that need shadows, and
//! `weave` adds the code. The hooks are in the runtime's `hooks/symbolic`, and what they tell goes to `notes`.

mod flow;
mod known;
mod meaning;
mod notes;
mod spots;
pub mod tasks;
#[cfg(test)]
mod tests;
mod weave;

use racewit_protocol::input::ENVIRONMENT;
use std::path::Path;

pub use notes::{Notes, Operand};
use parking_lot::Mutex;
use racewit_classfile::{ClassFile, Error};
use racewit_trace::exploration::{Setup, notes_beside};
use racewit_trace::launch::AgentOptions;
use racewit_trace::witness::Witness;

/// What the agent keeps for a run of a search, or for the replay of one.
pub struct Exploration {
    pub setup: Setup,
    /// False in a replay, where inputs are given but nothing is noted.
    pub is_searching: bool,
    /// Whether threads run one at a time.
    pub is_serial: bool,
    pub notes: Mutex<Notes>,
}

impl Exploration {
    /// There is none unless the options call for one, or the witness to replay comes from one and needs it.
    pub fn new(options: &AgentOptions, witness: Option<Witness>, trace: Option<&Path>) -> Result<Option<Self>, String> {
        let (mut notes, is_searching) = (Notes::default(), options.explore.is_some());
        let is_serial = is_searching && witness.is_none();
        let setup = match (&options.explore, witness) {
            (Some(path), _) => {
                let setup = read_setup(path, trace, &mut notes);
                setup.map_err(|why| format!("cannot explore with {}: {why}", path.display()))?
            }
            (None, Some(Witness { inputs, .. })) if !inputs.is_empty() => Setup { inputs, sources: Vec::new() },
            _ => return Ok(None),
        };
        Ok(Some(Self { setup, is_searching, is_serial, notes: Mutex::new(notes) }))
    }

    /// How the names of the inputs that the search varies start.
    pub fn varied(&self) -> Vec<&'static str> {
        self.setup.sources.iter().map(|source| source.prefix()).collect()
    }

    /// The environment variables among the inputs.
    pub fn environment(&self) -> impl Iterator<Item = (&str, &str)> {
        self.setup.inputs.iter().filter_map(|(name, value)| Some((name.strip_prefix(ENVIRONMENT)?, value.as_str())))
    }

    /// Rewrites a class so that it follows inputs. `host` is the class that a lambda's class stands in.
    pub fn follow(&self, bytes: &[u8], host: Option<&str>) -> Option<Vec<u8>> {
        let notes = &mut *self.notes.lock();
        let followed = follow(bytes, host, notes);
        followed.inspect_err(|error| notes.lose(format!("inputs were not followed through a class: {error}"))).ok()
    }
}

/// Also begins the notes, beside the trace.
fn read_setup(path: &Path, trace: Option<&Path>, notes: &mut Notes) -> std::io::Result<Setup> {
    trace.map(|trace| notes.open(&notes_beside(trace))).transpose()?;
    Ok(serde_json::from_slice(&std::fs::read(path)?)?)
}

/// A method that cannot be rewritten is left as it is. A term that is passed to it is then counted as lost.
fn follow(bytes: &[u8], host: Option<&str>, notes: &mut Notes) -> Result<Vec<u8>, Error> {
    let mut class = ClassFile::parse(bytes)?;
    for index in 0..class.methods().len() {
        let Some(code) = class.code(index)? else { continue };
        let woven = weave::method(&class, index, &code, host, &mut notes.spots);
        if let Err(error) = woven.and_then(|it| if it.is_empty() { Ok(0) } else { class.splice(index, &code, it) }) {
            let method = format!("{}.{}", class.name().replace('/', "."), class.methods()[index].name);
            notes.lose(format!("inputs were not followed through {method}: {error}"));
        }
    }
    class.to_bytes()
}
