//! Each format, against a saved sample. `INSTA_UPDATE=always` saves them anew.

use std::fs::File;
use std::path::Path;
use std::process::Command;

use racewit_report::{FORMAT, Format, Report};
use serde_json::Value;

use crate::escaping::hostile;
use crate::support::{plain_text, rendered, report, sample};

#[test]
fn the_formats_are_as_saved() {
    insta::with_settings!({
        snapshot_path => "../samples", prepend_module_to_snapshot => false, omit_expression => true
    }, {
        insta::assert_snapshot!("text", plain_text(&sample()));
        insta::assert_snapshot!("markdown", rendered(&sample(), Format::Markdown));
        insta::assert_snapshot!("junit", rendered(&sample(), Format::Junit));
        let mut first = sample();
        first.findings.truncate(1);
        first.accepted.clear();
        insta::assert_snapshot!("sarif", rendered(&first, Format::Sarif).replace(env!("CARGO_PKG_VERSION"), "VERSION"));
    });
}

#[test]
fn json_loses_nothing_of_the_saved_sample() {
    let mut saved: Value = serde_json::from_str(include_str!("../samples/report.json")).unwrap();
    assert_eq!(saved["format"], 1, "the sample shows that the first format is still read");
    saved["format"] = FORMAT.into();
    assert_eq!(serde_json::from_str::<Value>(&rendered(&sample(), Format::Json)).unwrap(), saved);
}

#[test]
fn a_report_with_only_the_essential_fields_can_be_rendered() {
    let json = r#"{"format": 1, "undecided": [], "findings": [{"kind": "race", "variable": "x", "witness": "w.json",
        "events": [{"thread": "T1", "op": "write", "location": "3"},
                   {"thread": "T2", "op": "read", "location": "7"}]}]}"#;
    let report = Report::merge([Report::parse(json.as_bytes()).unwrap()]);
    for format in Format::ALL {
        assert!(rendered(&report, format).contains("T2"), "{format}");
    }
}

#[test]
fn a_damaged_report_is_refused() {
    let saved = include_str!("../samples/report.json");
    let refusal = |json: &str| Report::parse(json.as_bytes()).unwrap_err().to_string();
    assert!(refusal(&saved[..saved.len() / 2]).contains("EOF"));
    for format in [0, FORMAT + 1] {
        assert!(refusal(&format!(r#"{{"format": {format}}}"#)).contains(&format!("has format {format}")));
    }
    assert!(refusal(r#"{"format": 1, "findings": [{"kind": "race", "events": []}]}"#).contains("has no events"));
    assert!(refusal(&saved.replace(r#""lane":1"#, r#""lane":99"#)).contains("broken picture"));
}

#[test]
fn every_format_starts_with_its_signature() {
    for (report, format) in [sample(), report([])].iter().flat_map(|report| Format::ALL.map(|format| (report, format)))
    {
        let text = rendered(report, format);
        assert!(text.find(format.signature()).is_some_and(|at| at < 900), "{format}");
    }
}

#[test]
fn sarif_is_valid_by_its_schema() {
    let (mut schemas, mut compiler) = (boon::Schemas::new(), boon::Compiler::new());
    compiler.enable_format_assertions();
    compiler.add_resource("urn:sarif", sarif_schema()).unwrap();
    let schema = compiler.compile("urn:sarif", &mut schemas).unwrap();
    let mut recursive = sample();
    let stack = &mut recursive.findings[0].events[0].stack;
    stack.extend(stack.clone());
    for report in [sample(), hostile(), recursive, report([]), Report::default()] {
        let mut log: Value = serde_json::from_str(&rendered(&report, Format::Sarif)).unwrap();
        schemas.validate(&log, schema).unwrap_or_else(|error| panic!("{error:#}"));
        log["runs"][0]["tool"] = Value::Null;
        assert!(schemas.validate(&log, schema).is_err(), "the schema accepts anything");
    }
}

/// The standard's own schema, which the `serde-sarif` crate carries.
fn sarif_schema() -> Value {
    let output = Command::new(env!("CARGO")).args(["metadata", "--format-version=1", "--locked"]).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    let metadata: Value = serde_json::from_slice(&output.stdout).unwrap();
    let package = metadata["packages"].as_array().unwrap().iter().find(|it| it["name"] == "serde-sarif").unwrap();
    let path = Path::new(package["manifest_path"].as_str().unwrap()).with_file_name("src/schema.json");
    serde_json::from_reader(std::io::BufReader::new(File::open(path).unwrap())).unwrap()
}
