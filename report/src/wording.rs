//! The sentences that every format shares.

use racewit_trace::Kind;

use crate::kinds::{Doing, Profile};
use crate::{Acceptor, Action, Event, Finding, Report, Status, Switch, Undecided};

impl Finding {
    /// Such as `Data race on shop.Cart.count`, or `Data race on shop.Cart.lines (java.util.ArrayList)`.
    pub fn title(&self) -> String {
        let held = self.holder.as_ref().zip(self.variable.as_ref()).map(|(field, class)| format!("{field} ({class})"));
        title(self.kind, held.as_deref().or(self.variable.as_deref()), &self.events)
    }

    /// The command that replays this finding from a report in `folder`.
    pub fn replay_command(&self, folder: &std::path::Path) -> Option<String> {
        let witness = folder.join(&self.witness);
        let order = self.confirmation.as_ref().and_then(|confirmation| confirmation.order.as_deref());
        if let Some(plugin) = self.rerun.as_ref().and_then(|rerun| rerun.plugin) {
            let options = [("finding", witness.to_str()?)].into_iter().chain(order.map(|order| ("order", order)));
            return Some(shell_line(&plugin.command("replay", &options.collect::<Vec<_>>())));
        }
        let mut words = vec!["racewit", "replay", witness.to_str()?];
        words.extend(order.into_iter().flat_map(|order| ["--order", order]));
        // Replay finds a command that has secrets in the output folder.
        if self.rerun.is_none() && !self.command.iter().any(|word| word.contains(crate::HIDDEN)) {
            self.command.first()?;
            words.push("--");
            words.extend(self.command.iter().map(String::as_str));
        }
        Some(shell_line(&words))
    }

    /// The inputs that lead to it, such as `argument 0 = 17`.
    pub(crate) fn input_lines(&self) -> Vec<String> {
        self.inputs.iter().map(|(name, value)| format!("{name} = {value}")).collect()
    }

    /// What an event's thread is doing at the end of the witness, such as `Write of 3 by thread "main"`.
    pub(crate) fn heading(&self, event: &Event) -> String {
        let thread = &event.thread;
        if let Some(trouble) = &event.trouble {
            return format!("Thread \"{thread}\" {trouble}");
        }
        let access = match (Profile::of(self.kind).doing, event.op) {
            (Doing::Waiting, _) => {
                let holder = event.waits_for.map(|other| &self.events[other].thread);
                return format!("Thread \"{thread}\" {}", blocked(event, holder));
            }
            (Doing::Failing, _) => return format!("Thread \"{thread}\" fails"),
            (Doing::LastWrite, _) => "Last write",
            (Doing::Access, Action::Read) => "Read",
            (Doing::Access, _) => "Write",
        };
        // Which object it was means nothing without another to compare it with.
        let value = event.value.as_ref().filter(|value| self.variation.is_some() || !value.starts_with("object #"));
        let value = value.map_or(String::new(), |value| format!(" of {value}"));
        format!("{access}{value} by thread \"{thread}\"")
    }

    /// Stands in place of an event's callers, if they are not known.
    pub(crate) fn note_on_callers(&self, event: &Event) -> Option<&'static str> {
        let is_replay_to_come = self.status.is_none() && Profile::of(self.kind).doing != Doing::LastWrite;
        let note = match is_replay_to_come && self.defining_events().contains(event) {
            true => "(callers not recorded; --confirm finds them)",
            false => "(callers not recorded)",
        };
        (event.callers_unknown && !event.stack.is_empty()).then_some(note)
    }

    /// The finding in a sentence or two, for formats with little room.
    pub(crate) fn synopsis(&self) -> String {
        let events = self.events.iter().map(|event| format!("{} at {}", self.heading(event), event.location));
        format!("{}. {}.", self.title(), events.collect::<Vec<_>>().join(". "))
    }

    /// What the recorded order and the witness each put in the variable: a sentence, and the write if there is one.
    pub(crate) fn variations(&self) -> Vec<(String, Option<&Event>)> {
        let (Some(variation), Some(verb)) = (&self.variation, Profile::of(self.kind).variation) else {
            return Vec::new();
        };
        let orders = [("In the recorded run", &variation.recorded), ("In another order", &variation.witness)];
        let sentences = orders.into_iter().zip(verb).map(|((order, write), verb)| {
            let source = write.as_ref().map_or("the initial value".into(), |write| {
                let value = write.value.as_ref().map_or("the value".into(), |value| format!("{value},"));
                format!("{value} written by thread \"{}\"", write.thread)
            });
            (format!("{order} it {verb} {source}"), write.as_ref())
        });
        sentences.collect()
    }
}

impl Undecided {
    /// The candidate and why it has no answer, in a line.
    pub(crate) fn synopsis(&self) -> String {
        let locations: Vec<_> = self.events.iter().map(|event| event.location.as_str()).collect();
        let title = title(self.kind, self.variable.as_deref(), &self.events);
        format!("{title} at {}: {}", locations.join(" and "), self.reason)
    }
}

impl Switch {
    /// Such as `"main" runs 4 steps, up to release lock at Cart.java:40`.
    pub(crate) fn sentence(&self) -> String {
        let last =
            self.last.as_ref().map(|it| format!(", up to {} at {}", step(it.op, it.target.as_deref()), it.location));
        let holds = self.holds.as_ref().map(|lock| format!(", and now holds {lock}"));
        let steps = count(self.steps, "step");
        format!("\"{}\" runs {steps}{}{}", self.thread, last.unwrap_or_default(), holds.unwrap_or_default())
    }
}

impl Report {
    /// The outcome in a line. It says that nothing was found only if everything was observed and decided.
    pub fn verdict(&self) -> String {
        let mut kinds: Vec<_> = self.findings.iter().map(|finding| finding.kind).collect();
        kinds.sort();
        let found = kinds.chunk_by(PartialEq::eq).map(|same| count(same.len() as u64, Profile::of(same[0]).noun));
        let mut verdict = match self.findings.len() {
            0 if !self.is_complete() => "Inconclusive: the run was not observed in full".to_owned(),
            0 if !self.undecided.is_empty() => "Nothing proved".to_owned(),
            0 if !self.accepted.is_empty() => "No new findings".to_owned(),
            0 => format!("No {}{}", self.sought(), self.scope()),
            _ => format!("Found {}", found.collect::<Vec<_>>().join(", ")),
        };
        let failing = self.findings.iter().filter(|finding| finding.status == Some(Status::Fails)).count();
        let acceptors = self.accepted.iter().filter_map(|finding| finding.acceptance.as_ref());
        let foreign = acceptors.filter(|acceptance| acceptance.by == Acceptor::Dependency).count();
        let notes = [
            (failing, "shown to fail"),
            (self.undecided.len(), "undecided"),
            (self.accepted.len() - foreign, "accepted"),
            (foreign, "inside dependencies"),
        ];
        for (number, note) in notes.into_iter().filter(|&(number, _)| number > 0) {
            verdict += &format!("; {} {note}", digits(number as u64));
        }
        verdict + "."
    }

    /// How much was observed, in a line.
    pub fn coverage(&self) -> String {
        let total = |figure: fn(&crate::Observed) -> u64| self.traces.iter().map(figure).fold(0, u64::saturating_add);
        let mut parts = vec![count(total(|it| it.threads), "thread"), count(total(|it| it.events), "event")];
        if self.traces.iter().any(|trace| trace.classes.is_some()) {
            parts.insert(0, count(total(|trace| trace.classes.unwrap_or(0)), "class"));
        }
        let traces = match self.traces.len() {
            1 => String::new(),
            several => format!(" in {}", count(several as u64, "trace")),
        };
        let skipped = match self.skipped().len() {
            0 => "nothing skipped".to_owned(),
            some => format!("{} skipped", digits(some as u64)),
        };
        let skipped = match total(|trace| trace.excluded_classes) {
            0 => skipped,
            classes => format!("{skipped}, with {}", count(classes, "excluded class")),
        };
        let explored = self.exploration.as_ref().map(|it| format!(" {}", it.summary(self.runs.unwrap_or(1))));
        format!("Observed {}{traces}; {skipped}.{}", parts.join(", "), explored.unwrap_or_default())
    }

    /// Each reason why a search through inputs and schedules may have missed something.
    pub(crate) fn unexplored(&self) -> &[String] {
        self.exploration.as_ref().map_or(&[], |exploration| &exploration.gaps)
    }

    /// Each reason why a trace or its analysis is incomplete.
    pub(crate) fn gaps(&self) -> Vec<String> {
        let gaps =
            self.traces.iter().filter_map(|trace| Some(format!("{}: {}", trace.name, trace.incomplete.as_ref()?)));
        let mut gaps: Vec<_> = gaps.collect();
        let unmatched = self
            .unmatched()
            .map(|pattern| format!("`include` names {pattern}, which matches no class that was loaded"));
        gaps.extend(unmatched);
        if self.traces.iter().all(|trace| trace.events == 0) {
            gaps.push("no event was recorded".into());
        } else if self.traces.iter().all(|trace| trace.events == 0 || trace.classes == Some(0)) {
            gaps.push("no class was checked".into());
        }
        gaps
    }

    /// The code that some trace could not observe.
    pub(crate) fn skipped(&self) -> Vec<&str> {
        let mut skipped: Vec<_> = self.traces.iter().flat_map(|trace| &trace.skipped).map(String::as_str).collect();
        skipped.sort_unstable();
        skipped.dedup();
        skipped
    }

    /// The patterns of `include` that match in no trace.
    fn unmatched(&self) -> impl Iterator<Item = &String> {
        let observed = || self.traces.iter().filter(|trace| trace.classes.is_some());
        let first = observed().take(1).flat_map(|trace| &trace.unmatched);
        first.filter(move |pattern| observed().all(|trace| trace.unmatched.contains(pattern)))
    }

    fn scope(&self) -> String {
        let only = self.traces.iter().map(|trace| &trace.only).find(|only| !only.is_empty());
        only.map_or(String::new(), |only| format!(" at {}", only.join(" and ")))
    }

    fn sought(&self) -> String {
        let mut kinds: Vec<_> = self.traces.iter().flat_map(|trace| trace.checked.iter().copied()).collect();
        kinds.sort();
        kinds.dedup();
        let nouns: Vec<_> = kinds.into_iter().map(|kind| format!("{}s", Profile::of(kind).noun)).collect();
        match nouns.split_last() {
            None => "findings".into(),
            Some((only, [])) => only.clone(),
            Some((last, rest)) => format!("{} or {last}", rest.join(", ")),
        }
    }
}

impl Status {
    /// The word that `report.json` has for it.
    pub(crate) fn word(self) -> &'static str {
        match self {
            Self::Fails => "fails",
            Self::Reproduced => "reproduced",
            Self::Predicted => "predicted",
        }
    }
}

impl Acceptor {
    pub(crate) fn word(self) -> &'static str {
        match self {
            Self::Annotation => "annotation",
            Self::Suppression => "suppression",
            Self::Baseline => "baseline",
            Self::Dependency => "dependency",
        }
    }
}

/// A step as an order to its thread, such as `acquire lock`.
pub(crate) fn step(op: Action, target: Option<&str>) -> String {
    let verb = match op {
        Action::Read => "read",
        Action::Write => "write",
        Action::Acquire => "acquire",
        Action::Release => "release",
        Action::FailToAcquire => "fail to acquire",
        Action::Wait => "wait on",
        Action::Wake => "wake on",
        Action::Notify => "notify",
        Action::NotifyAll => "notify all on",
        Action::Fork => "start",
        Action::Join => "join",
        Action::Initialise => "initialise",
        Action::Signal => "signal",
        Action::Await => "await",
        Action::Step => "step",
    };
    target.map_or(verb.into(), |target| format!("{verb} {target}"))
}

/// Such as `1 thread` or `12,000 events`.
pub(crate) fn count(number: u64, noun: &str) -> String {
    let ending = match number {
        1 => "",
        _ if noun.ends_with('s') || noun.ends_with("ch") => "es",
        _ => "s",
    };
    format!("{} {noun}{ending}", digits(number))
}

/// A number with commas between its thousands.
pub(crate) fn digits(number: u64) -> String {
    match number / 1000 {
        0 => number.to_string(),
        thousands => format!("{},{:03}", digits(thousands), number % 1000),
    }
}

fn title(kind: Kind, variable: Option<&str>, events: &[Event]) -> String {
    match kind.blocks() && events.iter().any(|event| event.trouble.is_some()) {
        true => "Hang: no thread can go on".into(),
        false => (Profile::of(kind).title)(variable.unwrap_or("a variable"), events.len() as u64),
    }
}

fn blocked(event: &Event, other: Option<&String>) -> String {
    let target = event.target.as_deref();
    match (event.op, target, other) {
        (Action::Acquire, Some(lock), Some(other)) => format!("wants {lock}, which \"{other}\" holds"),
        (Action::Acquire, Some(lock), None) => format!("wants {lock}"),
        (Action::Wait, Some(lock), _) => format!("waits on {lock} for a signal that never comes"),
        (Action::Join, Some(thread), _) => format!("waits for thread \"{thread}\" to end"),
        (Action::Initialise, Some(class), Some(other)) => format!("needs {class}, which \"{other}\" is initialising"),
        (_, _, Some(other)) => format!("waits for \"{other}\""),
        _ => "waits for a signal that never comes".into(),
    }
}

/// A command as a shell takes it.
pub fn shell_line(words: &[impl AsRef<str>]) -> String {
    words.iter().map(|word| shell_word(word.as_ref())).collect::<Vec<_>>().join(" ")
}

fn shell_word(word: &str) -> String {
    let is_plain = |c: char| c.is_alphanumeric() || "-_=+/.,:@%".contains(c);
    if !word.is_empty() && word.chars().all(is_plain) {
        word.into()
    } else {
        format!("'{}'", word.replace('\'', r"'\''"))
    }
}
