//! Recorded traces, with their checksums mended so that damage gets past them.

#![no_main]

use racewit_trace::recorded::{checksum, preamble};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let mut bytes = bytes.to_vec();
    let mut rest = bytes.get_mut(preamble().len()..).unwrap_or_default();
    let mut number = 0;
    while let Some((length, tail)) = rest.split_first_chunk_mut()
        && let Some((stored, tail)) = tail.split_first_chunk_mut()
        && let Some((body, tail)) = tail.split_at_mut_checked(u32::from_le_bytes(*length) as usize)
    {
        *stored = checksum(body, number).to_le_bytes();
        (rest, number) = (tail, number + 1);
    }
    racewit_fuzz::use_recording(&bytes);
});
