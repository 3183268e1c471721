//! Laying out an excerpt: lanes, folds, bars for locks and arrows for hand-offs.

use racewit_analyzer::Finding;
use racewit_trace::{Event, EventId, Kind, Op, Trace, Value, VariableId};

use super::Narrator;
use super::excerpt::{Excerpt, Turn};
use crate::{Bar, Order, Picture, PictureStep, Switch};

impl Narrator<'_> {
    pub(super) fn picture(&self, finding: &Finding, excerpt: &Excerpt) -> Picture {
        let threads = self.threads();
        let step = |&id: &EventId| {
            let event = self.step(id);
            PictureStep {
                lane: threads.iter().take_while(|&&thread| thread != self.trace.thread_of(id)).count(),
                frame: event.source_frame().cloned(),
                op: event.op,
                target: event.target,
                value: event.value,
                witness_value: (id == finding.events[0]).then(|| self.varied_value(finding)).flatten(),
                location: event.location,
                critical: finding.events.contains(&id),
            }
        };
        let recorded: Vec<_> = excerpt.events.iter().map(|&event| (event, event.0.into())).collect();
        let mut witnessed = excerpt.witnessed.clone();
        let ran = witnessed.len();
        let next = finding.events.iter().filter(|&&event| excerpt.witnessed.iter().all(|&(ran, _)| ran != event));
        witnessed.extend(next.copied().zip(excerpt.length..));
        Picture {
            lanes: threads.iter().map(|&thread| self.thread_name(thread)).collect(),
            steps: excerpt.events.iter().map(step).collect(),
            recorded: order(self.trace, &excerpt.events, &recorded, recorded.len()),
            witness: order(self.trace, &excerpt.events, &witnessed, ran),
        }
    }

    /// What a varying read sees at the end of its witness.
    fn varied_value(&self, finding: &Finding) -> Option<String> {
        let variable = finding.variable.filter(|_| finding.kind == Kind::Nondeterminism)?;
        if let Some(write) = finding.writes?.other {
            return self.event(write).value;
        }
        match self.details.get(&self.survey.usage(variable)?.first_access?) {
            Some(first) => first.old_value.clone().or(first.value.clone()),
            None => self.trace.value_text(self.trace.variables[variable.index()].initial).map(str::to_owned),
        }
    }

    pub(super) fn switches(&self, finding: &Finding, excerpt: &Excerpt) -> Vec<Switch> {
        let taken_in = |turn: &Turn| {
            let hold = finding.held.iter().flatten().rfind(|hold| turn.has(self.trace, hold.acquire))?;
            (turn.last(self.trace) != Some(hold.acquire)).then(|| self.lock_name(hold.lock))
        };
        let switches = excerpt.turns.iter().map(|turn| Switch {
            thread: self.thread_name(turn.thread),
            unshown: turn.unshown,
            steps: turn.steps,
            holds: taken_in(turn),
            last: turn.last(self.trace).map(|last| {
                let crate::Event { thread, op, target, location, .. } = self.step(last);
                crate::Event { thread, op, target, location, ..Default::default() }
            }),
        });
        switches.collect()
    }
}

/// Of the `placed` events, only the first `ran` have run; the rest hold no lock and receive nothing.
fn order(trace: &Trace, steps: &[EventId], placed: &[(EventId, u64)], ran: usize) -> Order {
    let mut shown_up_to = 0;
    let rows = placed.iter().map(|&(event, position)| {
        let folded = position - shown_up_to;
        shown_up_to = position + 1;
        (steps.partition_point(|&step| step < event), folded)
    });
    let events: Vec<_> = placed[..ran].iter().map(|&(id, _)| (id, trace.event(id))).collect();
    Order {
        rows: rows.collect(),
        bars: bars(&events),
        arrows: (0..ran).filter_map(|row| Some((giver(&events[..row], events[row].1)?, row))).collect(),
    }
}

fn bars(events: &[(EventId, Event)]) -> Vec<Bar> {
    let (mut bars, mut open) = (Vec::<Bar>::new(), Vec::new());
    for (row, (_, event)) in events.iter().enumerate() {
        match event.op {
            Op::Acquire { lock, .. } | Op::Wake { lock, .. } => {
                open.push(((event.thread, lock), bars.len()));
                bars.push(Bar { from: row, to: None });
            }
            Op::Release { lock, .. } => {
                if let Some(innermost) = open.iter().rposition(|&(key, _)| key == (event.thread, lock)) {
                    bars[open.remove(innermost).1].to = Some(row);
                }
            }
            Op::Wait { lock, .. } => {
                for (_, bar) in open.extract_if(.., |(key, _)| *key == (event.thread, lock)) {
                    bars[bar].to = Some(row);
                }
            }
            _ => {}
        }
    }
    bars
}

/// The row in another thread that hands something to `taker`.
fn giver(earlier: &[(EventId, Event)], taker: Event) -> Option<usize> {
    let gives = |&(id, giver): &(EventId, Event)| match (giver.op, taker.op) {
        (Op::Release { lock, .. } | Op::Wait { lock, .. }, Op::Acquire { lock: taken, .. }) => lock == taken,
        (Op::Notify { condition } | Op::NotifyAll { condition }, Op::Wake { condition: awaited, .. }) => {
            condition == awaited
        }
        (Op::Write { variable, .. } | Op::Update { variable, .. }, _) => {
            seen(taker.op).is_some_and(|(read, _)| read == variable)
        }
        (Op::Count { counter, delta, .. }, Op::Count { counter: awaited, .. }) => counter == awaited && delta != 0,
        (_, Op::After { event, .. }) => id == event,
        _ => false,
    };
    let row = match taker.op {
        Op::Join { child } => earlier.iter().rposition(|(_, event)| event.thread == child),
        _ => earlier.iter().rposition(gives).filter(|&row| stores_what_is_seen(earlier[row].1.op, taker.op)),
    };
    row.filter(|&row| earlier[row].1.thread != taker.thread).or_else(|| {
        let is_first = earlier.iter().all(|(_, event)| event.thread != taker.thread);
        earlier.iter().position(|(_, event)| is_first && event.op == Op::Fork { child: taker.thread })
    })
}

fn seen(op: Op) -> Option<(VariableId, Value)> {
    match op {
        Op::Read { variable, value, .. } | Op::Update { variable, from: value, .. } => Some((variable, value)),
        _ => None,
    }
}

/// A write that is folded away may lie between the two.
fn stores_what_is_seen(giver: Op, taker: Op) -> bool {
    match (giver, seen(taker)) {
        (Op::Write { value, .. } | Op::Update { to: value, .. }, Some((_, seen))) => value == seen,
        _ => true,
    }
}
