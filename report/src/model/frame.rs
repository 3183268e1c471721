//! A stack frame, and its name as the programmer would say it.

use std::fmt;

use racewit_trace::junit::is_framework;
use racewit_trace::recorded;
use serde::{Deserialize, Serialize};

/// A place in a method.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Frame {
    /// The class's binary name, such as `shop.Cart$Line`.
    pub class: String,
    /// The method's name in the class file.
    pub method: String,
    /// The source file's name, if the class file has it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub file: Option<String>,
    /// The line, if the class file has it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub line: Option<u32>,
}

impl Frame {
    /// The class's package, which may be empty.
    pub fn package(&self) -> &str {
        self.class.rsplit_once('.').map_or("", |(package, _)| package)
    }

    /// The source file below its source root, such as `shop/Cart.java`.
    pub fn source_key(&self) -> Option<String> {
        let file = self.file.as_deref()?;
        Some(match self.package() {
            "" => file.to_owned(),
            package => format!("{}/{file}", package.replace('.', "/")),
        })
    }

    /// The method that the code is written in: for a lambda, the one around it.
    pub fn written_in(&self) -> &str {
        match self.lambda_host() {
            Some("new") => "<init>",
            Some("static") => "<clinit>",
            Some(host) => host,
            None if self.is_accessor() => "access$",
            None => &self.method,
        }
    }

    /// Whether the compiler made this method, to let a nested class reach a private member.
    pub fn is_accessor(&self) -> bool {
        self.method.starts_with("access$")
    }

    /// Whether the method is the body of a lambda.
    pub fn is_lambda(&self) -> bool {
        self.lambda_host().is_some()
    }

    /// Whether the class is part of the JDK.
    pub fn is_jdk(&self) -> bool {
        ["java.", "javax.", "jdk.", "sun.", "com.sun."].iter().any(|prefix| self.class.starts_with(prefix))
    }

    /// The method in plain words, such as `lambda in shop.Cart.add`.
    pub fn plain_name(&self) -> String {
        let class = &self.class;
        let name = match self.written_in() {
            "<init>" => format!("new {class}"),
            "<clinit>" => format!("static initialiser of {class}"),
            "access$" => format!("accessor of {class}"),
            method => format!("{class}.{method}"),
        };
        if self.is_lambda() { format!("lambda in {name}") } else { name }
    }

    /// javac names a lambda `lambda$host$0`; kotlinc, `host$lambda$0` or `host$lambda-0`.
    fn lambda_host(&self) -> Option<&str> {
        match self.method.strip_prefix("lambda$") {
            Some(rest) => rest.split('$').next(),
            None => self.method.split_once("$lambda").map(|(host, _)| host),
        }
    }
}

impl From<recorded::Frame> for Frame {
    fn from(recorded::Frame { class, method, file, line }: recorded::Frame) -> Self {
        Self { class, method, file: Some(file).filter(|file| !file.is_empty()), line: (line > 0).then_some(line) }
    }
}

/// A line of a stack as people are shown it.
pub(crate) enum StackLine<'a> {
    Frame(&'a Frame),
    /// Stands for so many frames that the JDK passes through.
    InJdk(usize),
}

impl<'a> StackLine<'a> {
    /// Of each way through the JDK, only the method that the program called is kept. Below the program's outermost
    /// frame there is only the JDK's way of running a thread, or a runner's of running a test.
    pub fn of(stack: &'a [Frame]) -> Vec<Self> {
        let is_own = |frame: &Frame| !frame.is_jdk() && !is_framework(&frame.class);
        let stack = &stack[..stack.iter().rposition(is_own).map_or(stack.len(), |last| last + 1)];
        let (own, callers) = stack.split_at(stack.len().min(1));
        let lines = callers.chunk_by(|inner, outer| inner.is_jdk() && outer.is_jdk()).flat_map(|run| match run {
            [inner @ .., called] if inner.len() > 1 => vec![Self::InJdk(inner.len()), Self::Frame(called)],
            _ => run.iter().map(Self::Frame).collect(),
        });
        own.iter().map(Self::Frame).chain(lines).collect()
    }
}

impl fmt::Display for StackLine<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Frame(frame) => write!(f, "at {frame}"),
            Self::InJdk(frames) => write!(f, "({frames} frames in the JDK)"),
        }
    }
}

impl fmt::Display for Frame {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.plain_name())?;
        match (&self.file, self.line) {
            (Some(file), Some(line)) => write!(f, "({file}:{line})"),
            (Some(file), None) => write!(f, "({file})"),
            (None, _) => f.write_str("(unknown source)"),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn compiler_made_methods_get_plain_names() {
        for (method, plain) in [
            ("add", "shop.Cart.add"),
            ("<init>", "new shop.Cart"),
            ("lambda$add$3", "lambda in shop.Cart.add"),
            ("lambda$new$0", "lambda in new shop.Cart"),
            ("lambda$static$0", "lambda in static initialiser of shop.Cart"),
            ("add$lambda$1", "lambda in shop.Cart.add"),
            ("access$002", "accessor of shop.Cart"),
        ] {
            let frame = Frame { class: "shop.Cart".into(), method: method.into(), ..Frame::default() };
            assert_eq!(frame.plain_name(), plain);
        }
    }
}
