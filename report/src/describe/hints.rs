//! The cures that a trace suggests.

use racewit_analyzer::Want;
use racewit_trace::{EventId, Kind, LockId, Op};

use super::Narrator;
use super::survey::around;
use crate::wording::count;
use crate::{Action, Event, Finding};

const THREAD_SAFE_KIN: [(&str, &str); 8] = [
    ("java.util.HashMap", "ConcurrentHashMap"),
    ("java.util.TreeMap", "ConcurrentSkipListMap"),
    ("java.util.HashSet", "ConcurrentHashMap.newKeySet()"),
    ("java.util.TreeSet", "ConcurrentSkipListSet"),
    ("java.util.ArrayList", "CopyOnWriteArrayList"),
    ("java.util.ArrayDeque", "ConcurrentLinkedDeque"),
    ("java.util.PriorityQueue", "PriorityBlockingQueue"),
    ("java.text.SimpleDateFormat", "DateTimeFormatter"),
];

const COLLECTIONS: [&str; 5] = ["Map", "Set", "List", "Deque", "Queue"];

/// How many steps before an access its thread's release of a lock is still worth a mention.
const JUST_BEFORE: usize = 64;

impl Narrator<'_> {
    pub(super) fn hints(&self, proved: &racewit_analyzer::Finding, finding: &Finding) -> Vec<String> {
        let hint = match proved.kind {
            Kind::Race => self
                .double_checked_locking(proved, finding)
                .or_else(|| self.missing_lock(proved, finding))
                .or_else(|| self.volatile_or_atomic(proved, finding)),
            Kind::Deadlock => initialiser_cycle(finding).or_else(|| self.lock_order(proved, finding)),
            Kind::LostWakeup => Some(
                "A signal that comes before the wait is lost. Wait in a loop, on state that its sender sets.".into(),
            ),
            _ => None,
        };
        unsafe_class(finding, hint.is_none()).into_iter().chain(hint).collect()
    }

    /// The variable is set once, under a lock, by a method that also reads it with none.
    fn double_checked_locking(&self, proved: &racewit_analyzer::Finding, finding: &Finding) -> Option<String> {
        let variable = proved.variable.filter(|_| is_field(finding))?;
        let &[write] = &self.survey.usage(variable)?.writes[..] else { return None };
        let with = |op| finding.events.iter().find(|event| event.op == op);
        let (writer, reader) = (with(Action::Write)?, with(Action::Read)?);
        let is_idiom = !writer.locks.is_empty()
            && reader.locks.is_empty()
            && writer.site()?.method == reader.site()?.method
            && self.fills_blank(variable, write);
        is_idiom.then(|| "This is double-checked locking, which needs the field to be `volatile`.".into())
    }

    fn missing_lock(&self, proved: &racewit_analyzer::Finding, finding: &Finding) -> Option<String> {
        let ([first, second], [first_held, second_held]) = (&finding.events[..], &proved.held[..]) else { return None };
        if let Some(shared) = first_held.iter().find(|hold| second_held.iter().any(|other| other.lock == hold.lock)) {
            let (lock, writer) = (self.lock_name(shared.lock), if first.op == Action::Write { first } else { second });
            return Some(format!(
                "Both threads hold {lock} only for reading. Take its write lock at {}.",
                writer.location
            ));
        }
        let (lock, who) = match (proved.usual_lock, &first_held[..], &second_held[..]) {
            (Some(lock), ..) => (lock, "Most accesses hold"),
            (None, [.., hold], []) | (None, [], [.., hold]) => (hold.lock, "The other access holds"),
            _ => return None,
        };
        let mut without: Vec<_> = (0..2).filter(|&side| proved.held[side].iter().all(|it| it.lock != lock)).collect();
        without.dedup_by_key(|side| &finding.events[*side].location);
        let escape = without.iter().find_map(|&side| self.escape(proved.events[side], &finding.events[side], lock));
        let locations: Vec<_> = without.iter().map(|&side| finding.events[side].location.as_str()).collect();
        let cure = escape.unwrap_or_else(|| format!("Hold it at {} too.", locations.join(" and ")));
        Some(format!("{who} {}. {cure}", self.lock_name(lock)))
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
        (access.site()?.is_lambda() && from.0 == to.0 && (from..=to).contains(&at)).then(|| {
            format!(
                "Thread \"{thread}\" took it at {taken}, but let it go at {released} before the lambda at {location} \
                 ran, as happens with a stream or a callback that outlives its method. Finish that work, or copy the \
                 data, before letting go."
            )
        })
    }

    fn volatile_or_atomic(&self, proved: &racewit_analyzer::Finding, finding: &Finding) -> Option<String> {
        let variable = proved.variable.filter(|_| is_field(finding))?;
        let usage = self.survey.usage(variable)?;
        let follows_read = |&access: &EventId| {
            let mut before = around(self.trace, access).0.iter().rev().take(4);
            before.any(|&it| matches!(self.trace.event(it).op, Op::Read { variable: read, .. } if read == variable))
        };
        let is_boolean = finding.events.iter().any(|event| matches!(event.value.as_deref(), Some("true" | "false")));
        let hint = match (usage.writes.iter().any(follows_read), usage.several_writers) {
            (true, true) => {
                "Threads read it and then write it, so `volatile` is not enough. Use a lock or an atomic class."
            }
            (false, _) if is_boolean || proved.events.iter().any(follows_read) => {
                "It is used as a flag, which one thread sets and another checks. Declare it `volatile`."
            }
            _ => return None,
        };
        Some(hint.into())
    }

    /// Of the orders in which the cycle's threads take two locks, the one that the fewest places use is the mistake.
    fn lock_order(&self, proved: &racewit_analyzer::Finding, finding: &Finding) -> Option<String> {
        let lock = |want: &Want| if let Want::Lock(lock) = *want { Some(lock) } else { None };
        let wanted: Vec<_> = proved.wants.iter().map(lock).collect::<Option<_>>()?;
        let [a, b] = wanted[..] else {
            return (wanted.len() > 2).then(|| "Take these locks in one order everywhere.".into());
        };
        let (b_first, a_first) = (self.survey.places_nesting(b, a), self.survey.places_nesting(a, b));
        let (outer, inner, places, odd) = if b_first > a_first { (b, a, b_first, 1) } else { (a, b, a_first, 0) };
        let (outer, inner) = (self.lock_name(outer), self.lock_name(inner));
        Some(if a_first == b_first {
            format!("Take {outer} and {inner} in one order everywhere.")
        } else {
            let (places, location) = (count(places as u64, "place"), &finding.events[odd].location);
            format!("Elsewhere, {outer} is taken before {inner} ({places}). Use that order at {location} too.")
        })
    }
}

/// Whether the variable is one that can be declared `volatile`: no array element, and no JDK object.
fn is_field(finding: &Finding) -> bool {
    finding.variable.as_ref().is_some_and(|name| !name.ends_with("[]") && !name.starts_with("java."))
}

fn file_and_line(location: &str) -> Option<(&str, u32)> {
    location.rsplit_once(':').and_then(|(file, line)| Some((file, line.parse().ok()?)))
}

/// What a race on a JDK object can do and, if nothing better is known, the cure.
fn unsafe_class(finding: &Finding, needs_cure: bool) -> Option<String> {
    let class = finding.variable.as_deref().filter(|_| finding.kind == Kind::Race)?;
    let kin = THREAD_SAFE_KIN.iter().find(|(known, _)| *known == class).map(|(_, kin)| format!(", or use {kin}"));
    let is_collection = class.starts_with("java.util.") && COLLECTIONS.iter().any(|kind| class.ends_with(kind));
    let harm = match finding.events.iter().any(|event| event.op == Action::Read) {
        _ if !is_collection => kin.as_ref().map(|_| "")?,
        true => ": a thread that reads it during a change can miss elements or throw ConcurrentModificationException",
        false => ": two changes at once can lose elements or corrupt it",
    };
    let cure = needs_cure.then(|| format!(" Guard it with one lock{}.", kin.unwrap_or_default()));
    Some(format!("{class} is not thread-safe{harm}.{}", cure.unwrap_or_default()))
}

fn initialiser_cycle(finding: &Finding) -> Option<String> {
    let classes = finding.events.iter().map(|event| event.target.as_deref().filter(|_| event.op == Action::Initialise));
    Some(format!(
        "The static initialisers of {} need each other, and each thread starts a different one. Remove one of those \
         uses, or use one of the classes before the threads start.",
        classes.collect::<Option<Vec<_>>>()?.join(" and ")
    ))
}
