//! What went wrong in a recorded run: exceptions, failed tests, exits and hangs.

pub use racewit_protocol::TroubleKind;
use racewit_protocol::note::DETAIL_SHIFT;
use std::path::Path;

use super::file::TraceFile;
use super::plan::is_jdk;
use super::{Frame, RecordKind, Recording, RecordingError};
use crate::junit::is_framework;
use crate::{Event, EventId, Op};

/// Something that may be where a run failed.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Trouble {
    /// What happened.
    pub kind: TroubleKind,
    /// The thread's name.
    pub thread: String,
    /// For an exception, `class: message`. For a thread that hangs, what it waits for.
    pub description: String,
    /// Innermost first.
    pub stack: Vec<Frame>,
    /// For an exit, its status. For a thread that hangs, 1 if it is a daemon. For an exception, 1 if it ended `main`.
    pub detail: i32,
    note: u64,
}

/// The troubles of a trace, without the cost of reading its events.
pub fn troubles(path: &Path) -> Result<Vec<Trouble>, RecordingError> {
    Ok(TraceFile::open(path)?.troubles())
}

impl TraceFile {
    pub(super) fn troubles(&self) -> Vec<Trouble> {
        let notes = self.notes.iter().filter(|note| note.kind == RecordKind::Trouble);
        let mut troubles: Vec<_> = (notes.filter_map(|note| {
            Some(Trouble {
                kind: TroubleKind::of(note.slot as u8)?,
                thread: self.name(note.object as u32).to_owned(),
                description: self.name(note.name).to_owned(),
                stack: self.stack(note.value as u32),
                detail: (note.slot >> DETAIL_SHIFT) as i32,
                note: note.object,
            })
        }))
        .collect();
        // Names are numbered as they are logged.
        troubles.sort_by_key(|trouble| trouble.note);
        troubles
    }
}

impl Recording {
    /// The last step that a thread took before its trouble, in the program's own code if it has one there.
    pub fn last_step_before(&self, trouble: &Trouble) -> Option<EventId> {
        let &(events, logical) = self.sources.troubles.get(&trouble.note)?;
        let timeline = self.trace.timeline(self.sources.logical_threads[logical as usize].thread).iter().copied();
        let is_step = |event: &EventId| {
            let step = self.trace.step(*event);
            event.index() < events && step.logical() == logical && step.visit != 0
        };
        let mut steps = timeline.rev().filter(is_step);
        // Outside tests, a plan forces the steps in the JDK too.
        let own = steps.clone().find(|&event| self.owner_of(event).is_none() || self.is_in_own_code(event));
        own.or_else(|| steps.find(|&event| !is_framework(&self.frame(event).class)))
    }

    /// Whether another thread had a part in the run, or in the test, before a step.
    pub fn has_threads_by(&self, step: EventId) -> bool {
        let (own, test) = (self.trace.thread_of(step), self.owner_of(step));
        let takes_part = |(id, Event { thread, op, .. }): (EventId, Event)| {
            let is_other = thread != own && !self.trace.threads[thread.index()].initialiser;
            self.owner_of(id) == test && (matches!(op, Op::Fork { .. }) || is_other && self.is_in_own_code(id))
        };
        self.trace.events().take(step.index() + 1).any(takes_part)
    }

    pub(super) fn is_in_own_code(&self, event: EventId) -> bool {
        let class = self.frame(event).class;
        !is_jdk(&class) && !is_framework(&class)
    }
}
