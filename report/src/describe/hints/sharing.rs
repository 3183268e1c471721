//! Curing a race by changing the variable: `volatile`, an atomic class, or a thread-safe collection.

use racewit_trace::{EventId, Op};

use crate::describe::Narrator;
use crate::describe::survey::around;
use crate::{Action, Finding};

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

impl Narrator<'_> {
    /// The variable is set once, under a lock, by a method that also reads it with none.
    pub(super) fn double_checked_locking(
        &self,
        proved: &racewit_analyzer::Finding,
        finding: &Finding,
    ) -> Option<String> {
        let usage = self.survey.usage(proved.variable.filter(|_| is_field(finding))?)?;
        let with = |op| finding.events.iter().find(|event| event.op == op);
        let (writer, reader) = (with(Action::Write)?, with(Action::Read)?);
        let is_idiom = !writer.locks.is_empty()
            && reader.locks.is_empty()
            && writer.identifying_frame()?.method == reader.identifying_frame()?.method
            && usage.fillings.as_ref().is_some_and(|fillings| fillings.len() == 1);
        is_idiom.then(|| "This is double-checked locking, which needs the field to be `volatile`.".into())
    }

    pub(super) fn volatile_or_atomic(
        &self,
        proved: &racewit_analyzer::Finding,
        finding: &Finding,
        may_lock: bool,
    ) -> Option<String> {
        let variable = proved.variable.filter(|_| is_field(finding))?;
        let usage = self.survey.usage(variable)?;
        let follows_read = |&access: &EventId| {
            let mut before = around(self.trace, access).0.iter().rev().take(4);
            before.any(|&it| matches!(self.trace.event(it).op, Op::Read { variable: read, .. } if read == variable))
        };
        let is_boolean = finding.events.iter().any(|event| matches!(event.value.as_deref(), Some("true" | "false")));
        let hint = match (usage.writes.iter().any(follows_read), usage.several_writers) {
            (true, true) if !may_lock => "Threads read it and then write it. Use an atomic class.",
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
}

/// Whether the variable is one that can be declared `volatile`: no array element, and no JDK object.
fn is_field(finding: &Finding) -> bool {
    finding.variable.as_ref().is_some_and(|name| !name.ends_with("[]") && !name.starts_with("java."))
}

/// What a race on a JDK object can do and, if nothing better is known, the cure.
pub(super) fn unsafe_class(finding: &Finding, needs_cure: bool, may_lock: bool) -> Option<String> {
    let class = finding.variable.as_deref()?;
    let kin = THREAD_SAFE_KIN.iter().find(|(known, _)| *known == class).map(|&(_, kin)| kin);
    let is_collection = class.starts_with("java.util.") && COLLECTIONS.iter().any(|kind| class.ends_with(kind));
    let harm = match finding.events.iter().any(|event| event.op == Action::Read) {
        _ if !is_collection => kin.map(|_| "")?,
        true => ": a thread that reads it during a change can miss elements or throw ConcurrentModificationException",
        false => ": two changes at once can lose elements or corrupt it",
    };
    let cure = match (needs_cure, may_lock, kin) {
        (true, true, Some(kin)) => format!(" Guard it with one lock, or use {kin}."),
        (true, true, None) => " Guard it with one lock.".into(),
        (true, false, Some(kin)) => format!(" Use {kin}."),
        _ => String::new(),
    };
    Some(format!("{class} is not thread-safe{harm}.{cure}"))
}
