//! Suppression files.

#![no_main]

use racewit_fuzz::{judge, with_file};
use racewit_report::{Rules, Suppressions};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    if let Ok(suppressions) = with_file(bytes, |path| Suppressions::load(&[path.to_owned()])) {
        judge(&Rules { suppressions: Some(suppressions), ..Rules::default() });
    }
});
