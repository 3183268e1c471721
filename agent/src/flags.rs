//! The JVM flags that a program needs changed in order to run under the agent as it does without.

use std::ffi::OsString;

/// Hooks make frames larger, most of all those that the JIT had made tiny. A stack takes memory only where it is used.
const STACK_FACTOR: u64 = 8;
const DEFAULT_STACK: u64 = if cfg!(target_arch = "aarch64") { 2 << 20 } else { 1 << 20 };
const MAX_STACK: u64 = 1 << 30;
/// The launcher's options whose value is the next word.
const WITH_VALUE: [&str; 15] = [
    "-cp",
    "-classpath",
    "--class-path",
    "-p",
    "--module-path",
    "--upgrade-module-path",
    "--add-modules",
    "--enable-native-access",
    "--limit-modules",
    "--add-exports",
    "--add-opens",
    "--add-reads",
    "--patch-module",
    "--source",
    "--describe-module",
];
/// These need an archive of the JDK's classes as they are, and the agent changes some.
const ARCHIVING: [&str; 6] = [
    "-Xshare:on",
    "-XX:+RequireSharedSpaces",
    "-XX:SharedArchiveFile",
    "-XX:ArchiveClassesAtExit",
    "-XX:+AutoCreateSharedArchive",
    "-XX:+RecordDynamicDumpInfo",
];
const AHEAD_OF_TIME: [&str; 2] = ["-XX:AOT", "-XX:+AOT"];

/// A `java` command with its flags changed.
#[derive(Debug, PartialEq)]
pub struct Fitted {
    pub words: Vec<OsString>,
    /// The flags that no longer count.
    pub set_aside: Vec<String>,
}

pub fn roomy_stack(size: u64) -> u64 {
    size.saturating_mul(STACK_FACTOR).min(MAX_STACK).max(size)
}

/// `inherited` are the options from the environment, which come before the command's own.
pub fn fit(mut words: Vec<OsString>, inherited: Vec<String>) -> Fitted {
    let (own, end) = options_in(words.get(1..).unwrap_or_default());
    let (options, rest) = ([inherited, own].concat(), words.split_off((1 + end).min(words.len())));
    let set_aside: Vec<_> = options.iter().filter(|option| needs_archive(option)).cloned().collect();
    let visible = words.extract_if(.., |word| word.to_str().is_some_and(needs_archive)).count();
    // Those in a file or a variable cannot be taken out, only overruled.
    if visible < set_aside.len() {
        let is_aot = set_aside.iter().any(|option| starts_with_any(option, &AHEAD_OF_TIME));
        words.push(if is_aot { "-XX:AOTMode=off" } else { "-Xshare:off" }.into());
    }
    let stack = options.iter().rev().find_map(|option| stack_size(option)).filter(|&size| size > 0);
    words.push(format!("-Xss{}k", roomy_stack(stack.unwrap_or(DEFAULT_STACK)) >> 10).into());
    Fitted { words: [words, rest].concat(), set_aside }
}

/// The JVM's options among these words and in the files that they name, and the word at which they end.
fn options_in(words: &[OsString]) -> (Vec<String>, usize) {
    let (mut options, mut is_value) = (Vec::new(), false);
    for (index, word) in words.iter().map(|word| word.to_string_lossy()).enumerate() {
        // A pipe could be read only once.
        let file = word.strip_prefix('@').filter(|path| std::path::Path::new(path).is_file());
        let listed = file.and_then(|path| shlex::split(&std::fs::read_to_string(path).ok()?));
        let was_value = is_value;
        for word in listed.unwrap_or_else(|| vec![word.into_owned()]) {
            let is_last = !word.starts_with('-')
                || ["-jar", "-m", "--module"].contains(&word.split('=').next().unwrap_or_default());
            if is_last && !is_value {
                return (options, index - usize::from(was_value));
            }
            is_value = !is_value && WITH_VALUE.contains(&word.as_str());
            options.push(word);
        }
    }
    (options, words.len())
}

fn needs_archive(option: &str) -> bool {
    option != "-XX:AOTMode=off" && (starts_with_any(option, &ARCHIVING) || starts_with_any(option, &AHEAD_OF_TIME))
}

fn starts_with_any(option: &str, starts: &[&str]) -> bool {
    starts.iter().any(|start| option.starts_with(start))
}

fn stack_size(option: &str) -> Option<u64> {
    let in_kilobytes = option.strip_prefix("-XX:ThreadStackSize=");
    let text = in_kilobytes.or(option.strip_prefix("-Xss"))?.to_ascii_lowercase();
    let unit = ['k', 'm', 'g'].iter().position(|&unit| text.ends_with(unit)).map_or(0, |rank| rank + 1);
    let number: u64 = text.trim_end_matches(['k', 'm', 'g']).parse().ok()?;
    number.checked_mul(1 << (10 * (unit + usize::from(in_kilobytes.is_some()))))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn fitted(command: &str, inherited: &str) -> String {
        let words = command.split(' ').map(OsString::from).collect();
        let fitted = fit(words, inherited.split_whitespace().map(str::to_owned).collect());
        fitted.words.join(" ".as_ref()).into_string().unwrap()
    }

    #[test]
    fn the_last_stack_size_is_enlarged_and_the_programs_arguments_stay() {
        assert_eq!(fitted("java -Xss256k -cp a Main -Xss1k", "-Xss1g"), "java -Xss256k -cp a -Xss2048k Main -Xss1k");
        assert_eq!(fitted("java -jar a.jar", "-XX:ThreadStackSize=512"), "java -Xss4096k -jar a.jar");
        assert_eq!(fitted("java -Xss900m -m a/b", ""), "java -Xss900m -Xss1048576k -m a/b");
    }

    #[test]
    fn archives_are_removed_or_overruled() {
        assert_eq!(fitted("java -Xss1m -Xshare:on -XX:AOTCache=a Main", ""), "java -Xss1m -Xss8192k Main");
        assert_eq!(fitted("java -Xss1m Main", "-Xshare:on"), "java -Xss1m -Xshare:off -Xss8192k Main");
    }
}
