//! Enough of a Java file's structure to tell whether a frame can be in it. It knows only words and brackets, so new
//! syntax does not upset it.

use std::ops::{Range, RangeInclusive};

use crate::Frame;

const TYPE_KEYWORDS: [&str; 4] = ["class", "interface", "enum", "record"];
const STATEMENT_KEYWORDS: [&str; 7] = ["if", "for", "while", "switch", "catch", "synchronized", "try"];

/// How the methods of reflection, `VarHandle` and `Unsafe` begin, which reach a field without naming it.
const INDIRECT_ACCESSES: [&str; 4] = ["get", "set", "put", "compareAnd"];

/// The types and methods that a file declares.
pub(super) struct Outline<'a> {
    /// Words and punctuation, each with its line. Comments are left out, and a literal is one token.
    tokens: Vec<(&'a str, u32)>,
    types: Vec<&'a str>,
    methods: Vec<(&'a str, RangeInclusive<u32>)>,
}

impl<'a> Outline<'a> {
    pub fn new(text: &'a str) -> Self {
        let tokens = tokens(text);
        let types = tokens.windows(2).filter(|pair| TYPE_KEYWORDS.contains(&pair[0].0)).map(|pair| pair[1].0).collect();
        let mut outline = Self { tokens, types, methods: Vec::new() };
        let closers = outline.closers();
        outline.methods = (1..outline.tokens.len()).filter_map(|name| outline.method_at(name, &closers)).collect();
        outline
    }

    /// Whether the frame's line is code of its class and method, and accesses the field if one is given.
    pub fn fits(&self, frame: &Frame, line: u32, field: Option<&str>) -> bool {
        let class = frame.class.rsplit('.').next().unwrap_or_default();
        let is_nested = |outer: &&str| class.strip_prefix(outer).is_some_and(|rest| rest.starts_with('$'));
        let is_nested = self.types.iter().any(is_nested);
        let on_line = self.on_line(line);
        if on_line.is_empty() || !(is_nested || self.types.contains(&class)) {
            return false;
        }
        let around: Vec<_> = self.methods.iter().filter(|(_, lines)| lines.contains(&line)).map(|it| it.0).collect();
        let is_bridge = self.is_header(on_line.clone(), is_local(class)) && (around.is_empty() || is_local(class));
        match frame.written_in() {
            "<init>" | "<clinit>" => is_nested || around.is_empty() || around.contains(&class),
            method if around.contains(&method) => field.is_none_or(|field| self.may_access(on_line, field)),
            _ if is_bridge => true,
            method if self.methods.iter().any(|(name, _)| *name == method) => false,
            // A compiler made it: for a declaration, or out of the body of another method.
            method => around.is_empty() || frame.is_lambda() || method.contains(['$', '_']),
        }
    }

    /// Whether a line may begin a class or an annotated member. Bridge methods and generated overloads have such lines.
    fn is_header(&self, line: Range<usize>, may_be_anonymous: bool) -> bool {
        let mut words = line.map(|index| self.word(index));
        words.any(|it| it == "@" || TYPE_KEYWORDS.contains(&it) || may_be_anonymous && ["new", "{"].contains(&it))
    }

    fn on_line(&self, line: u32) -> Range<usize> {
        self.tokens.partition_point(|&(_, it)| it < line)..self.tokens.partition_point(|&(_, it)| it <= line)
    }

    /// A compiler may give an access any line of its statement, so the whole statement is searched.
    fn may_access(&self, line: Range<usize>, field: &str) -> bool {
        (self.statement_start(&line)..self.statement_end(&line)).any(|index| {
            let is_indirect = INDIRECT_ACCESSES.iter().any(|start| self.word(index).starts_with(start));
            self.word(index) == field || is_indirect && self.word(index + 1) == "("
        })
    }

    fn statement_start(&self, line: &Range<usize>) -> usize {
        let mut depth = 0;
        let previous_end = (0..line.end).rfind(|&index| {
            match self.word(index) {
                ")" => depth += 1,
                "}" if depth > 0 || [";", "."].contains(&self.word(index + 1)) => depth += 1,
                "(" | "{" if depth > 0 => depth -= 1,
                _ => {}
            }
            index < line.start && depth == 0 && self.word(index) == ";"
        });
        previous_end.unwrap_or(0)
    }

    /// A statement ends at its semicolon, and the head of a method or a loop at its block.
    fn statement_end(&self, line: &Range<usize>) -> usize {
        let (mut depth, mut has_body) = (0, false);
        let end = (line.start..self.tokens.len()).find(|&index| {
            let word = self.word(index);
            let is_block = word == "{" && !has_body && depth <= 0;
            has_body |= ["new", "switch", "="].contains(&word);
            depth += i32::from(["(", "{"].contains(&word) && !is_block) - i32::from([")", "}"].contains(&word));
            index + 1 >= line.end && depth <= 0 && (word == ";" || is_block)
        });
        end.unwrap_or(line.end)
    }

    /// The method whose name this token is, and its lines.
    fn method_at(&self, index: usize, closers: &[Option<usize>]) -> Option<(&'a str, RangeInclusive<u32>)> {
        let ((name, first), before) = (self.tokens[index], self.word(index - 1));
        let has_type = is_word(before) || [">", "]"].contains(&before) || self.types.contains(&name);
        let is_other = STATEMENT_KEYWORDS.contains(&name) || ["new", "record", "."].contains(&before);
        if self.word(index + 1) != "(" || !is_word(name) || !has_type || is_other {
            return None;
        }
        let is_in_throws = |word: &str| is_word(word) || [",", ".", "@"].contains(&word);
        let body = (closers[index + 1]? + 1..).find(|&it| !is_in_throws(self.word(it)))?;
        let end = closers.get(body).filter(|_| self.word(body) == "{").copied()??;
        Some((name, first..=self.tokens[end].1))
    }

    /// For each token that opens a bracket, the one that closes it.
    fn closers(&self) -> Vec<Option<usize>> {
        let (mut closers, mut open) = (vec![None; self.tokens.len()], Vec::new());
        for (index, &(token, _)) in self.tokens.iter().enumerate() {
            match token {
                "(" | "{" => open.push(index),
                ")" | "}" => open.pop().into_iter().for_each(|opener| closers[opener] = Some(index)),
                _ => {}
            }
        }
        closers
    }

    fn word(&self, index: usize) -> &'a str {
        self.tokens.get(index).map_or("", |&(word, _)| word)
    }
}

/// Whether a class is anonymous, or declared in a method.
fn is_local(class: &str) -> bool {
    class.split('$').skip(1).any(|part| part.starts_with(|c: char| c.is_ascii_digit()))
}

fn tokens(text: &str) -> Vec<(&str, u32)> {
    let (mut tokens, mut rest, mut line) = (Vec::new(), text, 1);
    while let Some(first) = rest.chars().next() {
        let is_comment = rest.starts_with("//") || rest.starts_with("/*");
        let length = match first {
            _ if rest.starts_with("//") => rest.find('\n'),
            _ if rest.starts_with("/*") => rest[2..].find("*/").map(|inside| inside + 4),
            _ if rest.starts_with(r#"""""#) => literal_length(rest, r#"""""#),
            '"' | '\'' => literal_length(rest, &rest[..1]),
            _ if is_word(rest) => rest.find(|c| !is_in_word(c)),
            _ => Some(first.len_utf8()),
        };
        let (token, after) = rest.split_at(length.unwrap_or(rest.len()));
        if !is_comment && !first.is_whitespace() {
            tokens.push((token, line));
        }
        (rest, line) = (after, line + token.matches('\n').count() as u32);
    }
    tokens
}

fn literal_length(text: &str, quote: &str) -> Option<usize> {
    let mut characters = text.char_indices().skip(quote.len());
    loop {
        match characters.next()? {
            (_, '\\') => _ = characters.next(),
            (at, _) if text[at..].starts_with(quote) => return Some(at + quote.len()),
            _ => {}
        }
    }
}

fn is_word(text: &str) -> bool {
    text.starts_with(is_in_word)
}

fn is_in_word(c: char) -> bool {
    c.is_alphanumeric() || c == '_' || c == '$'
}
