//! Baseline files.

#![no_main]

use racewit_fuzz::{judge, with_file};
use racewit_report::{Baseline, Rules};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    if let Ok(baseline) = with_file(bytes, Baseline::load) {
        judge(&Rules { baseline: Some(baseline), ..Rules::default() });
    }
});
