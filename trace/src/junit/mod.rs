//! What the agent and the command line both know of tests.

mod journal;

pub use racewit_protocol::name::RERUN_CLASS;
use std::path::{Path, PathBuf};

pub use journal::{Journal, Launch, Plugin};

/// The packages of the code that runs tests, or stands in for the program's in them.
const FRAMEWORKS: &[&str] = &[
    "com.intellij.junit5.",
    "com.intellij.rt.",
    "junit.",
    "net.bytebuddy.",
    "org.apache.maven.",
    "org.codehaus.plexus.",
    "org.eclipse.jdt.internal.junit",
    "org.gradle.",
    "org.junit.",
    "org.mockito.",
    "org.objenesis.",
    "org.opentest4j.",
    "org.testng.",
    "worker.org.gradle.",
];

/// Whether a class is part of a test framework. Its name may have dots or slashes.
pub fn is_framework(class: &str) -> bool {
    framework_of(class).is_some()
}

/// How the names of that framework's classes start.
pub fn framework_of(class: &str) -> Option<&'static str> {
    let dotted = || class.bytes().map(|byte| if byte == b'/' { b'.' } else { byte });
    FRAMEWORKS.iter().copied().find(|package| dotted().take(package.len()).eq(package.bytes()))
}

/// A test's unique id as people say it, such as `shop.CartTest.adds[2]`.
pub fn test_name(id: &str) -> String {
    let mut name = String::new();
    for (kind, value) in segments(id) {
        match (kind, value.strip_prefix('#')) {
            ("engine", _) => name.clear(),
            (_, Some(number)) => name = format!("{name}[{number}]"),
            // JUnit 4 describes each level in full, with the class last: `adds[2](shop.CartTest)`.
            ("test", _) if value.ends_with(')') => {
                let (method, class) = value.rsplit_once('(').unwrap_or_default();
                name = format!("{}.{method}", class.trim_end_matches(')'));
            }
            _ => {
                let separator = if name.is_empty() { "" } else { "." };
                name = format!("{name}{separator}{}", value.split('(').next().unwrap_or_default());
            }
        }
    }
    if name.is_empty() { id.to_owned() } else { name }
}

/// The outermost class of a test.
pub fn test_class(id: &str) -> Option<String> {
    segments(id).filter(|(kind, _)| ["class", "runner"].contains(kind)).map(|(_, class)| class).last()
}

/// The framework of a test, such as `junit-jupiter`, `junit-vintage`, `junit4` or `testng-alone`.
pub fn test_engine(id: &str) -> Option<String> {
    segments(id).filter(|(kind, _)| *kind == "engine").map(|(_, engine)| engine).last()
}

fn segments(id: &str) -> impl Iterator<Item = (&str, String)> {
    let pairs = id.split('/').filter_map(|segment| segment.strip_prefix('[')?.strip_suffix(']')?.split_once(':'));
    pairs.map(|(kind, value)| (kind, unescape(value)))
}

/// The output folder for what one test finds while its JVM is writing this trace.
pub fn results_of_test(trace: &Path, id: &str) -> PathBuf {
    let plain = |c: char| if c.is_ascii_alphanumeric() || c == '.' { c } else { '-' };
    trace.with_file_name("tests").join(test_name(id).chars().take(200).map(plain).collect::<String>())
}

/// An id has these characters URL-encoded.
fn unescape(value: &str) -> String {
    let escapes = [("%5B", "["), ("%5D", "]"), ("%3A", ":"), ("%2F", "/"), ("%2B", "+"), ("%25", "%")];
    escapes.iter().fold(value.to_owned(), |value, (escape, plain)| value.replace(escape, plain))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ids_of_all_engines_get_plain_names() {
        for (id, name) in [
            ("[engine:junit-jupiter]/[class:shop.CartTest]", "shop.CartTest"),
            ("[engine:junit-jupiter]/[class:a.B]/[nested-class:C]/[method:adds(%5BI)]", "a.B.C.adds"),
            (
                "[engine:junit-jupiter]/[class:a.B]/[test-template:adds(int)]/[test-template-invocation:#2]",
                "a.B.adds[2]",
            ),
            ("[engine:junit-vintage]/[runner:a.B]/[test:%5B0%5D]/[test:adds%5B0%5D(a.B)]", "a.B.adds[0]"),
            ("[engine:junit-platform-suite]/[suite:a.All]/[engine:junit-jupiter]/[class:a.B]/[method:c()]", "a.B.c"),
            ("[engine:junit4]/[class:a.B]/[method:adds%5B0%5D]", "a.B.adds[0]"),
            ("[engine:testng-alone]/[class:a.B]/[method:adds]/[invocation:#2]", "a.B.adds[2]"),
            ("no id", "no id"),
        ] {
            assert_eq!(test_name(id), name);
        }
    }

    #[test]
    fn a_framework_is_known_by_its_whole_package() {
        assert!(is_framework("org/junit/Rule") && is_framework("org.mockito.Mockito"));
        assert!(!is_framework("org.junitpioneer.Retry") && !is_framework("junit"));
    }
}
