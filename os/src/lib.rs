//! What racewit needs of the operating system beyond POSIX and the standard library. A port is one more file with the
//! same functions.

#[allow(unsafe_code, reason = "the C library has no safe binding for a few of these")]
mod linux;

pub use linux::*;
