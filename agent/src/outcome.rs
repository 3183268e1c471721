//! Tells the user, and the command that started the JVM, how a replay went.

use racewit_trace::junit::Journal;
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::time::Duration;

use parking_lot::Mutex;
use racewit_trace::launch::{ReplayOutcome, Stand};

use crate::{printable, say};

pub struct Outcome {
    file: Option<PathBuf>,
    state: Mutex<ReplayOutcome>,
}

impl Outcome {
    pub fn new(file: Option<PathBuf>) -> Self {
        Self { file, state: Mutex::default() }
    }

    pub fn settle(&self, reached: bool, message: &str) {
        let printable = printable(message);
        say(&printable);
        self.update(|outcome| (outcome.reached, outcome.message) = (reached, printable));
    }

    pub fn add_delay(&self, delay: Duration) {
        self.update(|outcome| outcome.delay_millis = outcome.delay_millis.max(delay.as_millis() as u64));
    }

    pub fn add_stand(&self, stand: Stand) {
        self.update(|outcome| outcome.stands.push(stand));
    }

    /// Adds the outcome so far to those of the trials, and begins afresh.
    pub fn end_trial(&self) {
        let outcome = std::mem::take(&mut *self.state.lock());
        let Some(path) = self.file.as_deref().map(ReplayOutcome::trials_beside) else { return };
        let file = File::options().append(true).create(true).open(&path);
        if let Err(error) = file.and_then(|file| Journal::append(&file, &outcome)) {
            say(format_args!("cannot write {}: {error}", path.display()));
        }
    }

    pub fn add_uncaught(&self, description: String) {
        self.update(|outcome| outcome.uncaught.push(description));
    }

    pub fn is_reached(&self) -> bool {
        self.state.lock().reached
    }

    fn update(&self, change: impl FnOnce(&mut ReplayOutcome)) {
        let mut outcome = self.state.lock();
        change(&mut outcome);
        if let Some(file) = self.file.as_ref().filter(|_| !outcome.message.is_empty())
            && let Err(error) = save(&outcome, file)
        {
            say(format_args!("cannot write {}: {error}", file.display()));
        }
    }
}

/// A build starts several JVMs, of which only one runs the code concerned. Its outcome must stand.
fn save(outcome: &ReplayOutcome, file: &Path) -> io::Result<()> {
    let folder = File::open(file.parent().filter(|folder| folder.is_dir()).unwrap_or(Path::new(".")))?;
    folder.lock()?;
    let other = fs::read(file).ok().and_then(|json| serde_json::from_slice::<ReplayOutcome>(&json).ok());
    if outcome.reached || !other.is_some_and(|other| other.reached) {
        let draft = file.with_extension("draft");
        serde_json::to_writer(racewit_os::create_private(&draft)?, outcome)?;
        fs::rename(draft, file)?;
    }
    Ok(())
}
