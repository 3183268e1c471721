//! Text traces, read and analysed.

#![no_main]

use racewit_report::Subject;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    if let Ok(trace) = racewit_trace::text::parse(bytes) {
        racewit_fuzz::analyse(&Subject::Text(Box::new(trace)));
    }
});
