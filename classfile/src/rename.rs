//! Moves classes to another package.

use crate::bytes::Put;
use crate::pool::Pool;
use crate::{Error, mutf8};

/// Replaces `from_prefix` with `to_prefix` wherever it occurs in the class's text: names,
/// descriptors, signatures and string literals alike. An empty `from_prefix` matches nothing.
pub fn rename_classes(bytes: &[u8], from_prefix: &str, to_prefix: &str) -> Result<Vec<u8>, Error> {
    let (from, to) = (mutf8::encode(from_prefix), mutf8::encode(to_prefix));
    let mut out = Vec::with_capacity(bytes.len());
    let mut copied = 0;
    for (position, text) in Pool::parse(bytes)?.texts() {
        let renamed = replace(text, &from, &to);
        let after_tag = position + 1;
        out.extend_from_slice(&bytes[copied..after_tag]);
        out.put_u16(renamed.len().try_into().map_err(|_| Error::TextTooLong)?);
        out.extend_from_slice(&renamed);
        copied = after_tag + 2 + text.len();
    }
    out.extend_from_slice(&bytes[copied..]);
    Ok(out)
}

/// Works on encoded bytes, so that literals with unpaired surrogates survive.
fn replace(mut text: &[u8], from: &[u8], to: &[u8]) -> Vec<u8> {
    let mut replaced = Vec::with_capacity(text.len());
    while let [first, others @ ..] = text {
        if let Some(rest) = text.strip_prefix(from).filter(|_| !from.is_empty()) {
            replaced.extend_from_slice(to);
            text = rest;
        } else {
            replaced.push(*first);
            text = others;
        }
    }
    replaced
}
