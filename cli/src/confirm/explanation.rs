//! Says which switches of threads a failure needs, and what kind of bug that is.

use racewit_explorer::outdated_read;
use racewit_report::{Action, Event, Finding, illustrate};
use racewit_trace::Kind;
use racewit_trace::launch::Stand;
use racewit_trace::recorded::{Hold, Pattern, Recording};

use crate::execution::event_at;

/// Adds a sentence for each hold, the stacks of its two threads, and the picture of the run.
pub fn explain(finding: &mut Finding, holds: &[Hold], stands: &[Stand], recording: Option<&Recording>) {
    let (mut shown, mut causes) = (Vec::new(), Vec::new());
    for (index, hold) in holds.iter().enumerate() {
        let [held, passer] = [2 * index, 2 * index + 1].map(|role| stands.iter().find(|it| it.role == role));
        let Some(held) = held else { continue };
        let mut steps = Vec::new();
        if let Some(recording) = recording {
            let find = |stand: &Stand, key| recording.event_at(&stand.thread, key, stand.visit);
            let resumed = find(held, hold.aim.at.key);
            let outdated =
                resumed.and_then(|step| outdated_read(&recording.trace, step).map(|(read, write)| [read, write, step]));
            steps = illustrate(finding, recording, outdated.as_ref().map_or(&[], |events| events));
            shown.extend(outdated.into_iter().flatten().chain(resumed));
            shown.extend(passer.and_then(|passer| find(passer, hold.aim.until.key)));
        }
        let held = standing(held, "is held up before this step");
        let passer = passer.map(|passer| standing(passer, "takes this step meanwhile"));
        finding.hints.push(match steps.as_slice() {
            [read, write, step] if hold.pattern != Pattern::NoWait => of_outdated(read, write, step, &held),
            _ => of_order(hold, &held, passer.as_ref()),
        });
        causes.extend([held].into_iter().chain(passer));
    }
    recording.into_iter().for_each(|recording| drop(illustrate(finding, recording, &shown)));
    add_causes(finding, causes);
}

/// Lists the steps whose order caused a failure after it. A hang's events are its threads, and stay as they are.
pub fn add_causes(finding: &mut Finding, steps: Vec<Event>) {
    let with_heading = |step: Event| {
        let verb = if step.op == Action::Read { "reads" } else { "writes" };
        let doing = || format!("{verb} {}", step.target.as_deref().unwrap_or("it"));
        Event { trouble: Some(step.trouble.clone().unwrap_or_else(doing)), ..step }
    };
    for step in steps.into_iter().map(with_heading).filter(|_| finding.kind == Kind::Failure) {
        finding.events.extend((!finding.events.contains(&step)).then_some(step));
    }
}

fn standing(stand: &Stand, doing: &str) -> Event {
    Event { op: Action::Step, trouble: Some(doing.into()), ..event_at(&stand.thread, &stand.stack) }
}

fn of_outdated(read: &Event, write: &Event, step: &Event, held: &Event) -> String {
    let is_number = |event: &Event| event.value.as_ref().is_some_and(|value| value.parse::<f64>().is_ok());
    let is_update = step.op == Action::Write && step.target == read.target && is_number(read) && is_number(step);
    let value = read.value.as_ref().filter(|value| !value.starts_with("object #"));
    let method = write
        .stack
        .first()
        .filter(|frame| !frame.method.starts_with("lambda$"))
        .map(|frame| format!(" ran {}() and", short(&frame.lasting_name())));
    format!(
        "{}: \"{}\" read {}{} at {}; \"{}\" then{} changed it at {}; \"{1}\" went on at {}. Make the read and \
         what rests on it one atomic step.",
        if is_update { "A lost update" } else { "A check-then-act" },
        held.thread,
        read.target.as_deref().unwrap_or("a variable"),
        value.map_or(String::new(), |value| format!(" as {value}")),
        read.location,
        write.thread,
        method.unwrap_or_default(),
        write.location,
        held.location,
    )
}

fn of_order(hold: &Hold, Event { thread, location, .. }: &Event, passer: Option<&Event>) -> String {
    let variable = hold.variable.as_deref().unwrap_or("it");
    let Some(Event { thread: other, location: there, .. }) = passer else {
        return format!("It fails where \"{thread}\" is held up at {location}, while the others go on.");
    };
    match hold.pattern {
        Pattern::NoWait => format!(
            "Nothing waits for \"{thread}\": it has yet to write {variable} at {location} when \"{other}\" reads it \
             at {there}. Wait for the work itself, as with a future or a latch, and not for a time."
        ),
        _ => {
            let on = hold.variable.as_ref().map_or(String::new(), |variable| format!(": both use {variable}"));
            format!("It fails where \"{other}\" gets to {there} before \"{thread}\" has gone on from {location}{on}.")
        }
    }
}

/// A method with its class, and no package.
fn short(method: &str) -> &str {
    method.rmatch_indices('.').nth(1).map_or(method, |(dot, _)| &method[dot + 1..])
}
