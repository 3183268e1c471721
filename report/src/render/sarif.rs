//! SARIF 2.1.0, for code scanning.

use std::io::{self, Write};
use std::path::Path;

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use racewit_trace::Kind;
use serde_json::{Value, json};

use crate::rank::Rank;
use crate::wording::{noun, step};
use crate::{Acceptor, Finding, Frame, Report};

const RULES: [(Kind, &str); 6] = [
    (Kind::Race, "Two threads can access one variable at the same time, and at least one writes it."),
    (Kind::Deadlock, "Threads can wait for each other in a cycle."),
    (Kind::LostWakeup, "A thread can wait for a signal that never comes."),
    (Kind::Nondeterminism, "A read can see another value under another schedule."),
    (Kind::FinalState, "A variable can end with another value under another schedule."),
    (Kind::Failure, "The program fails under another schedule or input."),
];

const NOT_IN_A_PATH: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_');

pub(super) fn render(report: &Report, folder: &Path, out: &mut dyn Write) -> io::Result<()> {
    let rules = RULES.map(
        |(kind, text)| json!({"id": kind, "shortDescription": {"text": noun(kind)}, "fullDescription": {"text": text}}),
    );
    let notifications = [
        ("error", report.gaps()),
        ("warning", report.undecided.iter().map(|it| format!("Undecided: {}", it.synopsis())).collect()),
        ("note", report.skipped().iter().map(|skipped| format!("Skipped: {skipped}")).collect()),
    ];
    let notifications = notifications
        .iter()
        .flat_map(|(level, texts)| texts.iter().map(move |text| json!({"level": level, "message": message(text)})));
    let results = report.findings.iter().chain(&report.accepted).map(|finding| result(report, folder, finding));
    let log = json!({
        "$schema": "https://json.schemastore.org/sarif-2.1.0.json",
        "version": "2.1.0",
        "runs": [{
            "tool": {"driver": {"name": "racewit", "version": env!("CARGO_PKG_VERSION"), "rules": rules}},
            "invocations": [{
                "executionSuccessful": report.is_complete(),
                "toolExecutionNotifications": notifications.collect::<Vec<_>>(),
            }],
            "results": results.collect::<Vec<_>>(),
        }],
    });
    serde_json::to_writer_pretty(&mut *out, &log)?;
    writeln!(out)
}

fn result(report: &Report, folder: &Path, finding: &Finding) -> Value {
    let mut text = vec![finding.synopsis()];
    text.extend(finding.confirmation.iter().map(|confirmation| confirmation.summary.clone()));
    text.extend(finding.benign.iter().map(|reason| format!("Probably harmless: {reason}")));
    text.extend(finding.hints.iter().map(|hint| format!("Hint: {hint}")));
    let mut locations: Vec<_> = (finding.events.iter().enumerate())
        .map(|(id, event)| {
            let mut location = location(report, event.site(), &event.location, Some(&finding.heading(event)));
            location["id"] = id.into();
            (event.site().is_none_or(|frame| report.own_source(frame).is_none()), location)
        })
        .collect();
    // Code scanning drops a result whose first location is outside the repository.
    locations.sort_by_key(|&(is_outside, _)| is_outside);
    let locations: Vec<_> = locations.into_iter().map(|(_, location)| location).collect();
    let stacks = finding.events.iter().filter(|event| !event.stack.is_empty()).map(|event| {
        let frames = event.stack.iter().map(|frame| json!({"location": location(report, Some(frame), "", None)}));
        json!({"message": message(&finding.heading(event)), "frames": frames.collect::<Vec<_>>()})
    });
    let suppressions = finding.acceptance.iter().map(|acceptance| {
        let kind = if acceptance.by == Acceptor::Annotation { "inSource" } else { "external" };
        json!({"kind": kind, "justification": acceptance.reason})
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
        "partialFingerprints": {"racewit/v1": finding.id},
        "codeFlows": code_flow(report, finding).as_slice(),
        "stacks": stacks,
        "suppressions": suppressions.collect::<Vec<_>>(),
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

fn location(report: &Report, frame: Option<&Frame>, name: &str, text: Option<&str>) -> Value {
    let logical = frame.map_or(name.to_owned(), |frame| format!("{}.{}", frame.class, frame.method));
    let mut location = json!({"logicalLocations": [{"fullyQualifiedName": logical}]});
    let file_and_line = match frame {
        Some(frame) => {
            report.own_source(frame).map(|it| it.path.clone()).or(frame.source_key()).map(|it| (it, frame.line))
        }
        None => name.rsplit_once(':').and_then(|(file, line)| Some((file.to_owned(), Some(line.parse().ok()?)))),
    };
    if let Some((path, line)) = file_and_line {
        let scheme = if path.starts_with('/') { "file://" } else { "" };
        let uri = format!("{scheme}{}", utf8_percent_encode(&path, NOT_IN_A_PATH));
        location["physicalLocation"] = json!({"artifactLocation": {"uri": uri}});
        if let Some(line) = line.filter(|&line| line > 0) {
            location["physicalLocation"]["region"] = json!({"startLine": line});
        }
    }
    if let Some(text) = text {
        location["message"] = message(text);
    }
    location
}

/// In SARIF's plain text, brackets make links and braces make placeholders.
fn message(text: &str) -> Value {
    let escaped = text.replace('\\', r"\\").replace('[', r"\[").replace(']', r"\]");
    json!({"text": escaped.replace('{', "{{").replace('}', "}}")})
}
