//! Curing a race with a lock that the program already has.

use racewit_analyzer::Hold;
use racewit_trace::{EventId, LockId, Op};

use super::lock_use::curing_lock;
use crate::describe::Narrator;
use crate::describe::survey::around;
use crate::{Action, Event, Finding};

/// How many steps before an access its thread's release of a lock is still worth a mention.
const JUST_BEFORE: usize = 64;

impl Narrator<'_> {
    /// Whether the program has a lock that would cure the race, but taking it there could hang the program.
    pub(super) fn is_lock_ruled_out(&self, proved: &racewit_analyzer::Finding, finding: &Finding) -> bool {
        curing_lock(proved).is_some_and(|lock| {
            let mut accesses = exposed_sides(proved, finding, lock).into_iter().map(|side| proved.events[side]);
            accesses.any(|access| self.survey.lock_use.could_hang(self.trace, lock, access))
        })
    }

    pub(super) fn missing_lock(&self, proved: &racewit_analyzer::Finding, finding: &Finding) -> Option<String> {
        let lock = curing_lock(proved)?;
        let (name, sides) = (self.lock_name(lock), exposed_sides(proved, finding, lock));
        let holds = [0, 1].map(|side| proved.held[side].iter().find(|hold| hold.lock == lock));
        let who = match holds {
            [Some(_), Some(_)] => format!("Both threads hold {name} only for reading."),
            _ if proved.usual_lock == Some(lock) => format!("Most accesses hold {name}."),
            _ => format!("The other access holds {name}."),
        };
        let escape = sides.iter().find_map(|&side| self.escape(proved.events[side], &finding.events[side], lock));
        let cure = escape.unwrap_or_else(|| self.where_to_lock(finding, &sides, holds));
        Some(format!("{who} {cure}"))
    }

    /// A read lock cannot be upgraded: a thread that asks for the write lock under it waits for itself.
    fn where_to_lock(&self, finding: &Finding, sides: &[usize], holds: [Option<&Hold>; 2]) -> String {
        let unguarded = sides.iter().filter(|&&side| holds[side].is_none());
        let unguarded = listed(unguarded.map(|&side| finding.events[side].location.clone()));
        let read_locks = listed(sides.iter().filter_map(|&side| holds[side]).map(|hold| self.held_lock(hold).location));
        let has_readers = holds.iter().flatten().any(|hold| hold.shared);
        let sentences = [
            read_locks.map(|places| format!("Take its write lock at {places}, in place of the read lock.")),
            unguarded.map(|places| match has_readers {
                true => format!("Hold its write lock at {places}."),
                false => format!("Hold it at {places} too."),
            }),
        ];
        sentences.into_iter().flatten().collect::<Vec<_>>().join(" ")
    }

    /// An access in a lambda that is written between an acquire and its release looks guarded, and is not.
    fn escape(&self, id: EventId, access: &Event, lock: LockId) -> Option<String> {
        let mut earlier = around(self.trace, id).0.iter().rev().take(JUST_BEFORE);
        let mut last = |wanted: fn(Op) -> Option<LockId>| {
            let event = earlier.by_ref().map(|&it| self.trace.event(it)).find(|it| wanted(it.op) == Some(lock))?;
            Some(self.trace.location_name(event.location))
        };
        let released = last(|op| if let Op::Release { lock, .. } = op { Some(lock) } else { None })?;
        let taken = last(|op| if let Op::Acquire { lock, .. } = op { Some(lock) } else { None })?;
        let Event { thread, location, .. } = access;
        let (from, at, to) = (file_and_line(taken)?, file_and_line(location)?, file_and_line(released)?);
        (access.source_frame()?.is_lambda() && from.0 == to.0 && (from..=to).contains(&at)).then(|| {
            format!(
                "Thread \"{thread}\" took it at {taken}, but let it go at {released} before the lambda at {location} \
                 ran, as happens with a stream or a callback that outlives its method. Finish that work, or copy the \
                 data, before letting go."
            )
        })
    }
}

/// Which of a race's two accesses lack the lock, or write under its read lock.
fn exposed_sides(proved: &racewit_analyzer::Finding, finding: &Finding, lock: LockId) -> Vec<usize> {
    let guards =
        |side: usize, hold: &Hold| hold.lock == lock && (!hold.shared || finding.events[side].op == Action::Read);
    (0..2).filter(|&side| !proved.held[side].iter().any(|hold| guards(side, hold))).collect()
}

fn listed(locations: impl Iterator<Item = String>) -> Option<String> {
    let mut locations: Vec<_> = locations.collect();
    locations.dedup();
    (!locations.is_empty()).then(|| locations.join(" and "))
}

fn file_and_line(location: &str) -> Option<(&str, u32)> {
    location.rsplit_once(':').and_then(|(file, line)| Some((file, line.parse().ok()?)))
}
