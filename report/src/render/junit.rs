//! JUnit XML, for a CI server's test tab. Each finding is a test that fails.

use std::io::{self, Write};
use std::path::Path;

use quick_xml::Writer;
use quick_xml::events::{BytesDecl, BytesText, Event};

use super::{printable, text};
use crate::{Finding, Report};

struct Case {
    class: String,
    name: String,
    outcome: Option<Outcome>,
}

struct Outcome {
    element: &'static str,
    message: String,
    body: String,
}

pub(super) fn render(report: &Report, folder: &Path, out: &mut dyn Write) -> io::Result<()> {
    let cases = cases(report, folder)?;
    let with = |element| {
        cases.iter().filter(|case| case.outcome.as_ref().is_some_and(|it| it.element == element)).count().to_string()
    };
    let (tests, failures, errors, skipped) = (cases.len().to_string(), with("failure"), with("error"), with("skipped"));
    let totals = [("name", "racewit"), ("tests", &tests), ("failures", &failures), ("errors", &errors)];
    let mut xml = Writer::new_with_indent(out, ' ', 2);
    xml.write_event(Event::Decl(BytesDecl::new("1.0", Some("UTF-8"), None)))?;
    xml.create_element("testsuites").with_attributes(totals).write_inner_content(|xml| {
        let suite = xml.create_element("testsuite").with_attributes(totals).with_attribute(("skipped", &*skipped));
        suite.write_inner_content(|xml| cases.iter().try_for_each(|case| write_case(xml, case))).map(drop)
    })?;
    writeln!(xml.into_inner())
}

/// The first case stands for the analysis itself, so that a clean report is not an empty one.
fn cases(report: &Report, folder: &Path) -> io::Result<Vec<Case>> {
    let outcome = |element, message, body| Some(Outcome { element, message, body });
    let gaps = report.gaps();
    let mut cases = vec![Case {
        class: "racewit".into(),
        name: "The run was observed in full".into(),
        outcome: if gaps.is_empty() { None } else { outcome("error", gaps.join("; "), report.coverage()) },
    }];
    let (findings, lazy_groups) = report.entries();
    for finding in findings.into_iter().chain(&report.accepted) {
        let outcome = match &finding.acceptance {
            Some(acceptance) => outcome("skipped", format!("Accepted: {}", acceptance.reason), String::new()),
            None => outcome("failure", finding.synopsis(), text::plain(report, folder, finding)?),
        };
        cases.push(Case { class: class(finding), name: format!("{} [{}]", finding.title(), finding.id), outcome });
    }
    for group in lazy_groups {
        let outcome = outcome("failure", group.synopsis(), text::plain_group(report, folder, &group)?);
        cases.push(Case { class: group.class.into(), name: group.title(), outcome });
    }
    cases.extend(report.undecided.iter().map(|candidate| Case {
        class: "racewit.undecided".into(),
        name: candidate.synopsis(),
        outcome: outcome("skipped", format!("Undecided: {}", candidate.reason), String::new()),
    }));
    Ok(cases)
}

fn class(finding: &Finding) -> String {
    finding.events[0].source_frame().map_or_else(|| format!("racewit.{}", finding.kind), |frame| frame.class.clone())
}

fn write_case(xml: &mut Writer<&mut dyn Write>, case: &Case) -> io::Result<()> {
    let (class, name) = (printable(&case.class), printable(&case.name));
    let element = xml.create_element("testcase").with_attributes([("classname", &*class), ("name", &*name)]);
    let Some(outcome) = &case.outcome else { return element.write_empty().map(drop) };
    let write_outcome = |xml: &mut Writer<&mut dyn Write>| {
        let element = xml.create_element(outcome.element).with_attribute(("message", &*printable(&outcome.message)));
        match outcome.body.as_str() {
            "" => element.write_empty().map(drop),
            body => element.write_text_content(BytesText::new(body)).map(drop),
        }
    };
    element.write_inner_content(write_outcome).map(drop)
}
