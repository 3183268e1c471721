//! From the analyzer's event ids to findings that stand without the trace.

mod excerpt;
mod funnel;
mod hints;
mod lazy_init;
mod narrator;
mod picture;
mod survey;

use racewit_analyzer::{Analysis, Want};
use racewit_trace::recorded::{Recording, RecordingError};
use racewit_trace::{EventId, Kind, Schedule, Trace};
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use excerpt::Excerpt;
pub use funnel::funnel;
use narrator::Narrator;
use survey::Survey;

use crate::accept::accept_by_annotation;
use crate::{Action, Event, Finding, Order, Picture, Report, Undecided, Variation};

/// What was analysed.
pub enum Subject {
    /// A text trace, which has nothing but its events.
    Text(Box<Trace>),
    /// A recorded run.
    Recorded(Box<Recording>),
}

impl Subject {
    /// Its events.
    pub fn trace(&self) -> &Trace {
        match self {
            Self::Text(trace) => trace,
            Self::Recorded(recording) => &recording.trace,
        }
    }
}

/// Describes an analysis. The report's findings are in the order of the analysis's, until it is arranged.
pub fn describe(subject: &Subject, analysis: &Analysis) -> Result<Report, RecordingError> {
    let trace = subject.trace();
    let (survey, excerpts): (_, Vec<_>) = rayon::join(
        || Survey::new(trace, &analysis.findings),
        || analysis.findings.par_iter().map(|finding| Excerpt::new(trace, finding)).collect(),
    );
    let mut details = FxHashMap::default();
    if let Subject::Recorded(recording) = subject {
        let events = mentioned(trace, analysis, &survey, &excerpts);
        details.extend(events.iter().copied().zip(recording.details(&events)?));
    }
    let narrator = |cast: &[EventId]| Narrator::new(trace, &survey, &details, cast);
    let findings = analysis.findings.iter().zip(&excerpts);
    Ok(Report {
        findings: findings.map(|(finding, excerpt)| narrator(&excerpt.events).finding(finding, excerpt)).collect(),
        undecided: analysis.undecided.iter().map(|it| narrator(&it.events).undecided(it)).collect(),
        ..Report::default()
    })
}

/// Gives a failure the picture of its own run up to these events, whose order caused it. Returns them described.
pub fn illustrate(finding: &mut Finding, recording: &Recording, events: &[EventId]) -> Vec<Event> {
    let (trace, Some(last)) = (&recording.trace, events.iter().max()) else { return Vec::new() };
    let mut schedule = Schedule::new();
    for thread in (0..=last.0).map(|event| trace.thread_of(EventId(event))) {
        let steps = schedule.pop_if(|(same, _)| *same == thread).map_or(0, |(_, steps)| steps);
        schedule.push((thread, steps + 1));
    }
    let (variable, held, wants, writes, usual_lock) = Default::default();
    let (kind, events) = (Kind::Failure, events.to_vec());
    let run = racewit_analyzer::Finding { kind, variable, events, schedule, held, wants, writes, usual_lock };
    let (excerpt, survey) = (Excerpt::new(trace, &run), Survey::default());
    let details = excerpt.events.iter().copied().zip(recording.details(&excerpt.events).unwrap_or_default()).collect();
    let narrator = Narrator::new(trace, &survey, &details, &excerpt.events);
    finding.switches = narrator.switches(&run, &excerpt);
    finding.picture = Some(Picture { recorded: Order::default(), ..narrator.picture(&run, &excerpt) });
    let with_holder = |id: &EventId| {
        let event = narrator.step(*id);
        Event { target: details.get(id).and_then(|it| it.holder.clone()).or(event.target.clone()), ..event }
    };
    run.events.iter().map(with_holder).collect()
}

/// The events whose details the report needs. They are fetched together, since each fetch reads the trace file.
fn mentioned(trace: &Trace, analysis: &Analysis, survey: &Survey, excerpts: &[Excerpt]) -> Vec<EventId> {
    let usages = analysis.findings.iter().filter_map(|finding| survey.usage(finding.variable?));
    let writes = usages.filter(|usage| usage.has_all_writes()).flat_map(|usage| &usage.writes);
    let critical = analysis.findings.iter().flat_map(|finding| &finding.events);
    let forks = critical.filter_map(|&event| trace.fork_of(trace.thread_of(event)));
    let undecided = analysis.undecided.iter().flat_map(|candidate| &candidate.events);
    let mut events: Vec<_> =
        excerpts.iter().flat_map(|it| &it.events).chain(writes).chain(undecided).copied().chain(forks).collect();
    events.extend(survey.evidence());
    events.sort_unstable();
    events.dedup();
    events
}

impl Narrator<'_> {
    fn finding(&self, proved: &racewit_analyzer::Finding, excerpt: &Excerpt) -> Finding {
        let variable = proved.variable.map(|variable| self.trace.variable_name(variable).to_owned());
        let events = (0..proved.events.len()).map(|index| self.critical_event(proved, index)).collect();
        let mut finding = Finding::new(proved.kind, variable, events);
        finding.holder = self.holder(proved, &finding);
        finding.variation = proved.writes.map(|writes| Variation {
            recorded: writes.recorded.map(|write| self.event(write)),
            witness: writes.other.map(|write| self.event(write)),
        });
        finding.switches = self.switches(proved, excerpt);
        finding.picture = Some(self.picture(proved, excerpt));
        finding.benign = self.lazy_initialisation(proved);
        if finding.benign.is_none() {
            finding.hints = self.hints(proved, &finding);
        }
        if !proved.kind.blocks() {
            let details = proved.events.iter().filter_map(|event| self.details.get(event));
            finding.acceptance = accept_by_annotation(details.flat_map(|detail| &detail.annotations));
        }
        finding
    }

    /// A write names it best, since a read may go through a view or an iterator that another field holds.
    fn holder(&self, proved: &racewit_analyzer::Finding, finding: &Finding) -> Option<String> {
        let accesses = proved.events.iter().zip(&finding.events).filter(|_| finding.variable.is_some());
        let holders = accesses
            .filter_map(|(id, event)| Some((event.op != Action::Write, self.details.get(id)?.holder.as_ref()?)));
        holders.min().map(|(_, holder)| holder.clone())
    }

    fn critical_event(&self, proved: &racewit_analyzer::Finding, index: usize) -> Event {
        let id = proved.events[index];
        let mut event = self.event(id);
        event.started = self.start_of(self.trace.thread_of(id));
        event.locks = proved.held.get(index).into_iter().flatten().map(|hold| self.held_lock(hold)).collect();
        event.waits_for = (proved.kind == Kind::Deadlock).then(|| (index + 1) % proved.events.len());
        match proved.wants.get(index) {
            Some(&Want::Lock(lock)) if event.op != Action::Acquire => {
                (event.op, event.target) = (Action::Acquire, Some(self.lock_name(lock)));
            }
            Some(&Want::End(thread)) if self.trace.threads[thread.index()].initialiser => {
                (event.op, event.target) = (Action::Initialise, Some(self.class_of(thread).into()));
            }
            Some(&Want::End(thread)) => (event.op, event.target) = (Action::Join, Some(self.thread_name(thread))),
            Some(Want::Signal) => event.op = Action::Wait,
            _ => {}
        }
        event
    }

    fn undecided(&self, candidate: &racewit_analyzer::Undecided) -> Undecided {
        Undecided {
            kind: candidate.kind,
            variable: candidate.variable.map(|variable| self.trace.variable_name(variable).to_owned()),
            events: candidate.events.iter().map(|&event| self.event(event)).collect(),
            reason: candidate.why.to_string(),
        }
    }
}
