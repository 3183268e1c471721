//! Saved reports, merged and written in every format.

#![no_main]

use std::io::sink;
use std::path::Path;

use racewit_report::{Baseline, Format, Report};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    if let Ok(report) = Report::parse(bytes) {
        let merged = Report::merge(vec![report.clone(), report]);
        Baseline::of(&merged).to_json();
        Format::ALL.into_iter().for_each(|format| format.render(&merged, Path::new("out"), &mut sink()).unwrap());
    }
});
