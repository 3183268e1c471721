//! SARIF 2.1.0, within what GitHub's code scanning accepts.

use std::io::{self, Write};
use std::path::Path;

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use racewit_trace::Kind;
use serde_json::{Value, json};

use crate::kinds::Profile;
use crate::rank::Rank;
use crate::wording::{count, step};
use crate::{Event, Finding, Frame, Report};

const HELP: &str = "The code flow shows the schedule that leads there. `racewit replay` forces the program through it, \
                    with the witness that racewit's own report names.";

/// GitHub refuses a run with more.
const MAX_RESULTS: usize = 25_000;

const NOT_IN_A_PATH: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_');

pub(super) fn render(report: &Report, folder: &Path, out: &mut dyn Write) -> io::Result<()> {
    let rules = Kind::ALL.map(|kind| {
        let Profile { noun, meaning, .. } = Profile::of(kind);
        json!({
            "id": kind,
            "shortDescription": {"text": noun},
            "fullDescription": {"text": meaning},
            "help": {"text": format!("{meaning} {HELP}")},
        })
    });
    // GitHub ignores a result's `suppressions`, so an accepted finding would be an open alert.
    let results = report.findings.iter().take(MAX_RESULTS).map(|finding| result(report, folder, finding));
    let log = json!({
        "$schema": "https://json.schemastore.org/sarif-2.1.0.json",
        "version": "2.1.0",
        "runs": [{
            "tool": {"driver": {"name": "racewit", "version": env!("CARGO_PKG_VERSION"), "rules": rules}},
            "invocations": [{
                // GitHub drops the results of a run that says otherwise. What is missing is in the notifications.
                "executionSuccessful": true,
                "toolExecutionNotifications": notifications(report),
            }],
            "results": results.collect::<Vec<_>>(),
        }],
    });
    serde_json::to_writer_pretty(&mut *out, &log)?;
    writeln!(out)
}

fn notifications(report: &Report) -> Vec<Value> {
    let excess = report.findings.len().saturating_sub(MAX_RESULTS) as u64;
    let excess = (excess > 0).then(|| format!("Left out, to keep within GitHub's limit: {}", count(excess, "finding")));
    let accepted = report.accepted.iter().filter_map(|finding| {
        Some(format!("Accepted: {} ({}): {}", finding.title(), finding.id, finding.acceptance.as_ref()?.reason))
    });
    let warnings = (report.gaps().into_iter().map(|gap| format!("Incomplete: {gap}")))
        .chain(report.undecided.iter().map(|candidate| format!("Undecided: {}", candidate.synopsis())))
        .chain(excess);
    let notes = report.skipped().into_iter().map(|skipped| format!("Skipped: {skipped}")).chain(accepted);
    let levels = warnings.map(|text| ("warning", text)).chain(notes.map(|text| ("note", text)));
    levels.map(|(level, text)| json!({"level": level, "message": message(&text)})).collect()
}

fn result(report: &Report, folder: &Path, finding: &Finding) -> Value {
    let mut text = vec![finding.synopsis()];
    text.extend(finding.confirmation.iter().map(|confirmation| confirmation.summary.clone()));
    text.extend(finding.benign.iter().map(|reason| format!("Probably harmless: {reason}")));
    text.extend(finding.hints.iter().map(|hint| format!("Hint: {hint}")));
    let mut events: Vec<_> = finding.events.iter().map(|event| (event, own_frame(report, event))).collect();
    // The alert is at the first location, which is of most use in the repository, and best at an event itself.
    events.sort_by_key(|&(event, own)| (own.is_none(), own != event.source_frame()));
    let locations = events.into_iter().enumerate().map(|(id, (event, own))| {
        let mut location =
            location(report, own.or(event.source_frame()), &event.location, Some(&finding.heading(event)));
        location["id"] = id.into();
        location
    });
    let locations: Vec<_> = locations.collect();
    let stacks = finding.events.iter().filter(|event| !event.stack.is_empty()).map(|event| {
        let frames = event.stack.iter().map(|frame| json!({"location": location(report, Some(frame), "", None)}));
        let note = finding.note_on_callers(event).map_or(String::new(), |note| format!(" {note}"));
        json!({"message": message(&(finding.heading(event) + &note)), "frames": frames.collect::<Vec<_>>()})
    });
    let mut stacks: Vec<_> = stacks.collect();
    stacks.dedup();
    json!({
        "ruleId": finding.kind,
        "level": match report.rank(finding) {
            Rank::Failure | Rank::OwnCode => "error",
            Rank::Dependency => "warning",
            Rank::Benign => "note",
        },
        "message": message(&text.join(" ")),
        "locations": locations[..1],
        "relatedLocations": locations[1..],
        "partialFingerprints": {"primaryLocationLineHash": finding.id, "racewit/v1": finding.id},
        "codeFlows": code_flow(report, finding).as_slice(),
        "stacks": stacks,
        "properties": {"status": finding.status, "witness": finding.witness, "replay": finding.replay_command(folder)},
    })
}

/// The witness, as a flow for each thread.
fn code_flow(report: &Report, finding: &Finding) -> Option<Value> {
    let picture = finding.picture.as_ref()?;
    let flows = picture.lanes.iter().enumerate().filter_map(|(lane, thread)| {
        let steps = picture.witness.rows.iter().map(|&(step, _)| &picture.steps[step]).enumerate();
        let locations = steps.filter(|(_, it)| it.lane == lane).map(|(order, it)| {
            let text = step(it.op, it.target.as_deref());
            json!({
                "executionOrder": order,
                "importance": if it.critical { "essential" } else { "important" },
                "location": location(report, it.frame.as_ref(), &it.location, Some(&text)),
            })
        });
        let locations: Vec<_> = locations.collect();
        (!locations.is_empty())
            .then(|| json!({"id": lane.to_string(), "message": message(thread), "locations": locations}))
    });
    let flows: Vec<_> = flows.collect();
    (!flows.is_empty()).then(|| json!({"message": message("The schedule that leads there"), "threadFlows": flows}))
}

/// The innermost frame that is in the user's own code.
fn own_frame<'a>(report: &Report, event: &'a Event) -> Option<&'a Frame> {
    event.stack.iter().find(|frame| !frame.is_accessor() && report.own_source(frame).is_some())
}

/// GitHub refuses the whole file if a location lacks a file, and asks for a line. So where one is not known, the
/// likeliest file and its first line stand in.
fn location(report: &Report, frame: Option<&Frame>, name: &str, text: Option<&str>) -> Value {
    let logical = frame.map_or(name.to_owned(), |frame| format!("{}.{}", frame.class, frame.method));
    let (path, line) = frame.map_or_else(|| line_of_name(report, name), |frame| line_of_frame(report, frame));
    let path = if path.is_empty() { "unknown" } else { &path };
    let scheme = if path.starts_with('/') { "file://" } else { "" };
    let mut location = json!({
        "logicalLocations": [{"fullyQualifiedName": logical}],
        "physicalLocation": {
            "artifactLocation": {"uri": format!("{scheme}{}", utf8_percent_encode(path, NOT_IN_A_PATH))},
            "region": {"startLine": line.unwrap_or(1).max(1)},
        },
    });
    if let Some(text) = text {
        location["message"] = message(text);
    }
    location
}

fn line_of_frame(report: &Report, frame: &Frame) -> (String, Option<u32>) {
    match report.own_source(frame) {
        Some(source) => (source.path_in_repository().into(), frame.line.filter(|_| source.withheld.is_none())),
        None => {
            let outermost = frame.class.split('$').next().unwrap_or_default();
            (frame.source_key().unwrap_or_else(|| format!("{}.java", outermost.replace('.', "/"))), frame.line)
        }
    }
}

/// A text trace's location may be any word. Unless it is a file and a line, the trace is the file.
fn line_of_name(report: &Report, name: &str) -> (String, Option<u32>) {
    let line = name.rsplit_once(':').and_then(|(file, line)| Some((file.to_owned(), Some(line.parse().ok()?))));
    line.unwrap_or_else(|| (report.traces.first().map(|trace| trace.name.clone()).unwrap_or_default(), None))
}

/// In SARIF's plain text, brackets make links and braces make placeholders.
fn message(text: &str) -> Value {
    let escaped = text.replace('\\', r"\\").replace('[', r"\[").replace(']', r"\]");
    json!({"text": escaped.replace('{', "{{").replace('}', "}}")})
}
