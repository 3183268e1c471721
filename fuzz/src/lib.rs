//! What the targets share: each takes its input as far through racewit as it will go.

use std::fs;
use std::io::sink;
use std::path::Path;
use std::time::Duration;

use racewit_analyzer::{Control, Options};
use racewit_report::{Format, Report, Rules, Subject, describe};
use racewit_trace::Kind;
use racewit_trace::recorded::{Recording, dump};
use racewit_trace::witness::Witness;

/// Calls `read` with a file that has these bytes.
pub fn with_file<T>(bytes: &[u8], read: impl FnOnce(&Path) -> T) -> T {
    let file = tempfile::NamedTempFile::new().unwrap();
    fs::write(&file, bytes).unwrap();
    read(file.path())
}

/// Dumps and analyses the contents of a trace file, unless they are refused.
pub fn use_recording(bytes: &[u8]) {
    with_file(bytes, |path| {
        _ = dump(path, &mut sink());
        if let Ok(recording) = Recording::open(path, 1 << 30) {
            analyse(&Subject::Recorded(Box::new(recording)));
        }
        if let Ok(sketch) = Recording::open_sketch(path, 1 << 30, 1) {
            let options = Options { time_limit: Some(Duration::from_millis(50)), ..Options::default() };
            let settled = racewit_analyzer::try_analyze(&sketch.trace, &options, &Control::default());
            for finding in settled.iter().flat_map(|analysis| &analysis.findings) {
                sketch.plan(finding.kind, &finding.events, &finding.schedule);
            }
        }
    });
}

/// Looks for every kind of finding. Racewit must be able to read back all that it writes of them.
pub fn analyse(subject: &Subject) {
    let kinds = vec![Kind::Race, Kind::Deadlock, Kind::Nondeterminism, Kind::FinalState];
    let options = Options { kinds, time_limit: Some(Duration::from_millis(50)), ..Options::default() };
    let analysis = racewit_analyzer::analyze(subject.trace(), &options, &Control::default());
    for finding in &analysis.findings {
        let witness = Witness::new(finding.kind, None, Vec::new());
        let mut json = Vec::new();
        match subject {
            Subject::Text(trace) => witness.write_with_schedule(trace, &finding.schedule, &mut json).unwrap(),
            Subject::Recorded(run) => {
                json = witness.with_plan(run.plan(finding.kind, &finding.events, &finding.schedule)).to_json();
            }
        }
        Witness::parse(&json).unwrap();
    }
    if let Ok(report) = describe(subject, &analysis) {
        let mut json = Vec::new();
        Format::Json.render(&report, Path::new("out"), &mut json).unwrap();
        Format::Text.render(&Report::parse(&json).unwrap(), Path::new("out"), &mut sink()).unwrap();
    }
}

/// Holds a report with findings of every kind against the rules.
pub fn judge(rules: &Rules) {
    thread_local! {
        static SAMPLE: Report = Report::parse(include_bytes!("../../report/tests/samples/report.json")).unwrap();
    }
    rules.apply(&mut SAMPLE.with(Report::clone));
}
