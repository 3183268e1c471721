//! What `racewit explore` and the agent tell each other: how to make one run, and the notes that come back.

mod input;
mod note;

use std::path::{Path, PathBuf};

pub use input::{Input, Inputs, Sort, Source};
pub use note::{Decision, Note, Operator, Relation, Term, Test};
use serde::{Deserialize, Serialize};

/// How to make one run. The agent's option `explore` names a file with this as JSON. Unless a witness steers
/// the run, its threads run one at a time.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Setup {
    /// What the program sees in place of what it was given or would draw.
    pub inputs: Inputs,
    /// Where values are followed from.
    pub sources: Vec<Source>,
}

/// The file beside a trace that has its JVM's [`Note`]s, as a line of JSON each.
pub fn notes_beside(trace: &Path) -> PathBuf {
    trace.with_extension("notes")
}
