//! Recorded traces, with their checksums mended so that damage gets past them.

#![no_main]

use racewit_trace::recorded::preamble;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let mut bytes = bytes.to_vec();
    let mut rest = bytes.get_mut(preamble().len()..).unwrap_or_default();
    while let Some((length, tail)) = rest.split_first_chunk_mut()
        && let Some((checksum, tail)) = tail.split_first_chunk_mut()
        && let Some((body, tail)) = tail.split_at_mut_checked(u32::from_le_bytes(*length) as usize)
    {
        *checksum = crc32fast::hash(body).to_le_bytes();
        rest = tail;
    }
    racewit_fuzz::use_recording(&bytes);
});
