//! The syntax of one line.

use super::Problem;
use crate::Mode;

/// The fields of a line, without the spaces around them.
pub(super) struct Line<'a> {
    pub thread: &'a str,
    pub keyword: Keyword,
    pub operand: &'a str,
    pub location: &'a str,
    pub value: Option<&'a str>,
}

/// What a line says that its thread did.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Keyword {
    Read(Mode),
    Write(Mode),
    Acquire,
    Release,
    Fork,
    Join,
    Wait,
    Wake,
    Notify,
    NotifyAll,
    Marker,
}

/// Splits a line into its fields; a blank line or a comment has none.
#[inline(always)]
pub(super) fn split(text: &str) -> Result<Option<Line<'_>>, Problem> {
    let text = trim(text);
    if text.is_empty() || text.starts_with('#') {
        return if text.contains('\r') { Err(Problem::BareReturn) } else { Ok(None) };
    }
    let malformed = || if text.contains('\r') { Problem::BareReturn } else { Problem::Malformed(excerpt(text)) };
    let [thread, call, location, value] = fields(text).ok_or_else(malformed)?;
    let (word, operand) = call.strip_suffix(')').and_then(at_parenthesis).ok_or_else(malformed)?;
    let keyword = keyword(word)
        .or_else(|| keyword(&word.to_ascii_lowercase()))
        .ok_or_else(|| Problem::UnknownOp(excerpt(word)))?;
    if thread.is_empty() || (operand.is_empty() && keyword != Keyword::Marker) {
        return Err(malformed());
    }
    let value = (!value.is_empty()).then_some(value);
    match (keyword, value) {
        (_, None) | (Keyword::Read(_) | Keyword::Write(_) | Keyword::Marker, _) => {}
        (Keyword::Wait, Some(value)) if value.eq_ignore_ascii_case("timed") => {}
        (_, Some(value)) => return Err(Problem::UnexpectedValue(excerpt(value))),
    }
    Ok(Some(Line { thread, keyword, operand, location, value }))
}

#[inline(always)]
fn keyword(word: &str) -> Option<Keyword> {
    Some(match word {
        "r" => Keyword::Read(Mode::Plain),
        "w" => Keyword::Write(Mode::Plain),
        "vr" => Keyword::Read(Mode::Volatile),
        "vw" => Keyword::Write(Mode::Volatile),
        "acq" => Keyword::Acquire,
        "rel" => Keyword::Release,
        "fork" => Keyword::Fork,
        "join" => Keyword::Join,
        "wait" => Keyword::Wait,
        "wake" => Keyword::Wake,
        "notify" => Keyword::Notify,
        "notifyall" => Keyword::NotifyAll,
        "begin" | "end" | "req" | "branch" => Keyword::Marker,
        _ => return None,
    })
}

/// The three or four fields. They are a few bytes each, so one loop without branches beats a search for each bar.
#[inline(always)]
fn fields(text: &str) -> Option<[&str; 4]> {
    let (mut bars, mut count) = ([0; 4], 0);
    for (at, byte) in text.bytes().enumerate() {
        bars[count % 4] = at;
        count += usize::from(byte == b'|');
    }
    let (end, value) = match count {
        2 => (text.len(), ""),
        3 => (bars[2], &text[bars[2] + 1..]),
        _ => return None,
    };
    Some([trim(&text[..bars[0]]), trim(&text[bars[0] + 1..bars[1]]), trim(&text[bars[1] + 1..end]), trim(value)])
}

#[inline(always)]
fn at_parenthesis(call: &str) -> Option<(&str, &str)> {
    let at = call.bytes().position(|byte| byte == b'(')?;
    Some((trim(&call[..at]), trim(&call[at + 1..])))
}

#[inline(always)]
fn trim(text: &str) -> &str {
    match (text.as_bytes().first(), text.as_bytes().last()) {
        (Some(b'!'..=b'~'), Some(b'!'..=b'~')) | (None, _) => text,
        _ => text.trim(),
    }
}

fn excerpt(text: &str) -> String {
    text.char_indices().nth(80).map_or(text.to_owned(), |(end, _)| format!("{} ...", &text[..end]))
}
