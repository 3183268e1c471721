//! Modified UTF-8: UTF-16 units of one to three bytes each, with NUL written as two.

use std::borrow::Cow;

/// Decodes `bytes`, unless [`encode`] could not give them back: a name that changed on its way
/// through a snippet would refer to something else.
pub(crate) fn decode(bytes: &[u8]) -> Option<Cow<'_, str>> {
    if is_standard(bytes)
        && let Ok(text) = str::from_utf8(bytes)
    {
        return Some(Cow::Borrowed(text));
    }
    let low = |byte: u8| u16::from(byte & 0x3f);
    let mut units = Vec::with_capacity(bytes.len());
    let mut rest = bytes;
    while !rest.is_empty() {
        let (unit, length) = match *rest {
            [a @ ..0x80, ..] => (u16::from(a), 1),
            [a @ 0xc0..0xe0, b, ..] => (low(a) << 6 | low(b), 2),
            [a @ 0xe0..0xf0, b, c, ..] => (low(a & 0x0f) << 12 | low(b) << 6 | low(c), 3),
            _ => return None,
        };
        units.push(unit);
        rest = &rest[length..];
    }
    String::from_utf16(&units).ok().filter(|text| encode(text) == bytes).map(Cow::Owned)
}

pub(crate) fn encode(text: &str) -> Cow<'_, [u8]> {
    if is_standard(text.as_bytes()) {
        return Cow::Borrowed(text.as_bytes());
    }
    let tail = |bits: u16| 0x80 | (bits & 0x3f) as u8;
    let mut bytes = Vec::with_capacity(text.len() + 2);
    for unit in text.encode_utf16() {
        match unit {
            1..0x80 => bytes.push(unit as u8),
            0 | 0x80..0x800 => bytes.extend([0xc0 | (unit >> 6) as u8, tail(unit)]),
            _ => bytes.extend([0xe0 | (unit >> 12) as u8, tail(unit >> 6), tail(unit)]),
        }
    }
    Cow::Owned(bytes)
}

/// Whether `bytes` avoid the two forms that only standard UTF-8 has: NUL and four-byte characters.
fn is_standard(bytes: &[u8]) -> bool {
    // A fold vectorises, where `all` would stop at each byte to test.
    bytes.iter().fold(true, |so_far, byte| so_far & (1..0xf0).contains(byte))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn nul_and_supplementary_characters_have_their_own_forms() {
        assert_eq!(*encode("a\0"), *b"a\xc0\x80");
        assert_eq!(*encode("\u{10400}"), *b"\xed\xa0\x81\xed\xb0\x80");
    }

    #[test]
    fn text_round_trips() {
        for text in ["", "plain", "größe", "名前", "\0é名\u{1f980}"] {
            assert_eq!(decode(&encode(text)).as_deref(), Some(text));
        }
    }

    #[test]
    fn bytes_that_would_not_round_trip_are_refused() {
        let cases: [&[u8]; 6] = [b"\0", b"\xc1\x81", b"\xed\xa0\x81", b"\xf0\x90\x90\x80", b"\xc3", b"\xc3\x29"];
        for bytes in cases {
            assert_eq!(decode(bytes), None, "{bytes:x?}");
        }
    }
}
