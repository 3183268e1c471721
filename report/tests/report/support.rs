//! Short ways to make findings and reports.

use std::path::Path;

use racewit_report::{Action, Event, Finding, Format, Frame, Observed, Report};
use racewit_trace::Kind;

/// An access at a place such as `shop.Cart.add:41`.
pub fn access(thread: &str, place: &str) -> Event {
    let (method, line) = place.split_once(':').unwrap();
    let (class, method) = method.rsplit_once('.').unwrap();
    let file = format!("{}.java", class.rsplit('.').next().unwrap().split('$').next().unwrap());
    Event {
        thread: thread.into(),
        op: Action::Write,
        location: format!("{file}:{line}"),
        stack: vec![Frame { class: class.into(), method: method.into(), file: Some(file), line: line.parse().ok() }],
        ..Event::default()
    }
}

pub fn race(variable: &str, first: &str, second: &str) -> Finding {
    Finding::new(Kind::Race, Some(variable.into()), vec![access("main", first), access("worker", second)])
}

/// The report on a whole trace that has these findings.
pub fn report(findings: impl IntoIterator<Item = Finding>) -> Report {
    let trace =
        Observed { name: "a.trace".into(), checked: vec![Kind::Race], threads: 2, events: 9, ..Default::default() };
    let mut report = Report { findings: findings.into_iter().collect(), traces: vec![trace], ..Report::default() };
    report.arrange();
    report
}

/// Saved from a confirmed run of a small shop, whose sources are among the programs of the command's tests.
pub fn sample() -> Report {
    Report::parse(include_bytes!("../samples/report.json")).unwrap()
}

pub fn rendered(report: &Report, format: Format) -> String {
    let mut bytes = Vec::new();
    format.render(report, Path::new("racewit-out"), &mut bytes).unwrap();
    String::from_utf8(bytes).unwrap()
}

/// The text report as a stream that is no terminal shows it.
pub fn plain_text(report: &Report) -> String {
    anstream::adapter::strip_str(&rendered(report, Format::Text)).to_string()
}

pub fn variables(findings: &[Finding]) -> Vec<&str> {
    findings.iter().map(|finding| finding.variable.as_deref().unwrap_or_default()).collect()
}
