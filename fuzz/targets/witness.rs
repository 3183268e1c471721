//! Witness files, which must also survive being written out again.

#![no_main]

use racewit_trace::witness::Witness;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    if let Ok(witness) = Witness::parse(bytes) {
        assert_eq!(Witness::parse(&witness.to_json()).unwrap(), witness);
    }
});
