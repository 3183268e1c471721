//! The program's names, values and source text stay text.

use pulldown_cmark::{Event, Options, Parser, Tag};
use racewit_report::{Format, Report};
use serde_json::Value;

use crate::support::{rendered, sample};

/// Markup of every format. The odd number of backticks and the pipe are for Markdown's code spans and tables.
pub const HOSTILE: &str =
    "</script><img src=x onerror=\"document.title='owned'\"> ]]> <!-- ``` | [link](x) \u{1b}[2J\u{7}\r\n# \u{202e}{0}";

/// The sample, with [`HOSTILE`] after every string that can come from a program or a file.
pub fn hostile() -> Report {
    fn taint(value: &mut Value) {
        const ENUMS: [&str; 6] = ["kind", "op", "status", "checked", "generator", "by"];
        match value {
            Value::String(text) => text.push_str(HOSTILE),
            Value::Array(items) => items.iter_mut().for_each(taint),
            Value::Object(map) => {
                map.iter_mut().filter(|(key, _)| !ENUMS.contains(&key.as_str())).for_each(|(_, it)| taint(it))
            }
            _ => {}
        }
    }
    let mut json = serde_json::to_value(sample()).unwrap();
    taint(&mut json);
    let mut report: Report = serde_json::from_value(json).unwrap();
    let frames = report.findings.iter().flat_map(|finding| &finding.events).flat_map(|event| &event.stack);
    let source = report.sources.values().next().unwrap().clone();
    report.sources = frames.filter_map(|frame| Some((frame.source_key()?, source.clone()))).collect();
    report
}

#[test]
fn nothing_acts_on_a_terminal() {
    let text = rendered(&hostile(), Format::Text);
    assert!(text.contains(r"\u{1b}[2J\u{7}\r\n# \u{202e}"));
    assert!(!text.contains("\u{1b}[2J") && !text.contains(['\u{7}', '\r', '\u{202e}']) && !text.contains("\n# "));
}

#[test]
fn junit_xml_keeps_its_shape() {
    let shape = |report: &Report| {
        let xml = rendered(report, Format::Junit);
        let document = roxmltree::Document::parse(&xml).unwrap();
        let elements = document.descendants().filter(|node| node.is_element());
        elements.map(|element| element.tag_name().name().to_owned()).collect::<Vec<_>>()
    };
    assert_eq!(shape(&hostile()), shape(&sample()));
}

#[test]
fn in_markdown_it_is_all_code() {
    let markdown = rendered(&hostile(), Format::Markdown);
    let (mut in_code_block, mut seen) = (false, 0);
    for event in Parser::new_ext(markdown.trim_start_matches(Format::Markdown.signature()), Options::all()) {
        match event {
            Event::Start(Tag::CodeBlock(_)) => in_code_block = true,
            Event::End(_) => in_code_block = false,
            Event::Code(code) => seen += code.matches("onerror").count(),
            Event::Text(text) => assert!(in_code_block || !text.contains("onerror"), "{text}"),
            Event::Html(_) | Event::InlineHtml(_) | Event::Start(Tag::Link { .. }) => panic!("{event:?}"),
            _ => {}
        }
    }
    assert!(seen > 0);
}
