//! One page that works offline. It holds the report as data, and a script draws the one finding that is selected,
//! so that the page stays quick however many there are.

use std::io::{self, Write};
use std::path::Path;

use serde_json::{Value, json};

use crate::rank::Rank;
use crate::wording::step;
use crate::{Event, Finding, Frame, Picture, Report, StackLine};

const PAGE: &str = include_str!("page.html");
const STYLE: &str = include_str!("page.css");
const SCRIPTS: [&str; 8] = [
    include_str!("elements.js"),
    include_str!("folding.js"),
    include_str!("picture.js"),
    include_str!("stepper.js"),
    include_str!("finding.js"),
    include_str!("entries.js"),
    include_str!("filter.js"),
    include_str!("page.js"),
];

pub(super) fn render(report: &Report, folder: &Path, out: &mut dyn Write) -> io::Result<()> {
    let page = PAGE.replacen("/*style*/", STYLE, 1).replacen("/*scripts*/", &SCRIPTS.join("\n"), 1);
    let (before, after) = page.split_once("/*data*/").expect("the page has a place for its data");
    out.write_all(before.as_bytes())?;
    for line in lines(report, folder) {
        // With no `<` in it, nothing in the data can end the element that holds it.
        writeln!(out, "{}", line.to_string().replace('<', r"\u003c"))?;
    }
    out.write_all(after.as_bytes())
}

/// The page's data, as lines of JSON: the summary, then each finding.
fn lines<'a>(report: &'a Report, folder: &'a Path) -> impl Iterator<Item = Value> + 'a {
    let unused = report.unused_suppressions.iter().map(|unused| format!("{}: {}", unused.at, unused.entry));
    let groups = report.lazy_groups().into_iter().map(|group| {
        json!({"title": group.title(), "ids": group.findings.iter().map(|finding| &finding.id).collect::<Vec<_>>()})
    });
    let summary = json!({
        "verdict": report.verdict(),
        "coverage": report.coverage(),
        "notes": [
            ["Incomplete", report.gaps()],
            ["Undecided", report.undecided.iter().map(|candidate| candidate.synopsis()).collect::<Vec<_>>()],
            ["Suppressions that matched nothing", unused.collect::<Vec<_>>()],
            ["Skipped", report.skipped()],
            ["Gaps in the search", report.unexplored()],
        ],
        "groups": groups.collect::<Vec<_>>(),
        "sources": report.sources,
    });
    [summary].into_iter().chain(report.findings.iter().chain(&report.accepted).map(|it| finding(report, folder, it)))
}

fn finding(report: &Report, folder: &Path, finding: &Finding) -> Value {
    let section = match report.rank(finding) {
        _ if finding.acceptance.is_some() => "Accepted",
        Rank::Failure => "Shown to fail",
        Rank::OwnCode => "Findings",
        Rank::Dependency => "In dependencies",
        Rank::Benign => "Probably harmless",
    };
    let variations = finding.variations().into_iter().map(|(heading, write)| {
        json!({"heading": heading, "stack": write.map_or(Vec::new(), |write| stack(&write.stack, &write.location))})
    });
    let events = finding.events.iter().map(|it| event(finding, it)).chain(variations);
    json!({
        "id": finding.id,
        "kind": finding.kind,
        "title": finding.title(),
        "section": section,
        "own": report.is_in_own_code(finding),
        "variable": finding.variable,
        "classes": finding.events.iter().filter_map(|event| Some(&event.source_frame()?.class)).collect::<Vec<_>>(),
        "locations": finding.locations(),
        "status": finding.status,
        "confirmation": finding.confirmation,
        "acceptance": finding.acceptance,
        "benign": finding.benign,
        "inputs": finding.input_lines(),
        "hints": finding.hints,
        "replay": finding.replay_command(folder),
        "witness": finding.witness,
        "events": events.collect::<Vec<_>>(),
        "picture": finding.picture.as_ref().map(picture),
    })
}

fn event(finding: &Finding, event: &Event) -> Value {
    let locks = event.locks.iter().map(|lock| {
        let mode = if lock.shared { " for reading" } else { "" };
        (format!("Holds {}{mode}, taken at {}", lock.name, lock.location), stack(&lock.stack, &lock.location))
    });
    let started = event.started.iter().map(|it| (format!("Started by \"{}\"", it.by), stack(&it.stack, &it.location)));
    let submitted = (!event.submitted.is_empty()).then(|| ("Task submitted".into(), stack(&event.submitted, "")));
    json!({
        "heading": finding.heading(event),
        "thread": event.thread,
        "target": event.target,
        "waitsFor": event.waits_for,
        "test": event.test,
        "stack": stack(&event.stack, &event.location),
        "callers": finding.note_on_callers(event),
        "context": locks.chain(submitted).chain(started).collect::<Vec<_>>(),
    })
}

fn picture(picture: &Picture) -> Value {
    let steps = picture.steps.iter().map(|it| {
        json!({
            "lane": it.lane,
            "verb": step(it.op, None),
            "target": it.target,
            "value": it.value,
            "witnessValue": it.witness_value,
            "critical": it.critical,
            "location": it.location,
            "frame": it.frame.as_ref().map(frame),
        })
    });
    let steps: Vec<_> = steps.collect();
    json!({"lanes": picture.lanes, "steps": steps, "recorded": picture.recorded, "witness": picture.witness})
}

fn stack(stack: &[Frame], location: &str) -> Vec<Value> {
    let line = |line| match line {
        StackLine::Frame(it) => frame(it),
        StackLine::InJdk(frames) => json!({"text": line.to_string(), "jdk": true, "frames": frames}),
    };
    let lines: Vec<_> = StackLine::of(stack).into_iter().map(line).collect();
    if lines.is_empty() { vec![json!({"text": format!("at {location}")})] } else { lines }
}

fn frame(frame: &Frame) -> Value {
    let class = frame.class.rsplit('.').next().unwrap_or_default().into();
    let text = StackLine::Frame(&Frame { class, ..frame.clone() }).to_string();
    json!({"text": text, "class": frame.class, "source": frame.source_key(), "line": frame.line, "jdk": frame.is_jdk()})
}
