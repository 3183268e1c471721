//! What a report must not hold, since it is made for sharing: the values of properties, of environment variables and
//! of secret arguments.

use std::cmp::Reverse;
use std::env;
use std::path::PathBuf;
use std::sync::LazyLock;

use racewit_report::{Event, Finding, HIDDEN, Report};
use regex::{Captures, Regex};

use crate::folder::recorded_command;
use crate::junit::Suite;

/// Shorter values are in too many texts by chance: those with a name like a secret's, and the others.
const SHORTEST_SECRET: usize = 4;
const SHORTEST_VALUE: usize = 6;
const SECRET_NAME: &str = r"[\w.-]*(?i:pass|pwd|secret|token|key|credential|auth|cookie|session|\bpin\b)[\w.-]*";

static IS_SECRET: LazyLock<Regex> = LazyLock::new(|| pattern(&format!("^{SECRET_NAME}$")));
/// A word that is one setting, whose value runs to its end.
static WHOLE: LazyLock<Regex> = LazyLock::new(|| pattern(&format!("(?s)^{}(?<value>.+)", setting())));
/// Settings inside a word, such as a script or an `argLine`.
static INSIDE: LazyLock<Regex> = LazyLock::new(|| {
    let (value, before) = (r#"(?<value>"[^"]*"|'[^']*'|[^\s"']+)"#, r#"(?:^|[\s"'=,;?&])"#);
    pattern(&format!(r"{before}(?:{}|--?(?<flag>{SECRET_NAME})\s+){value}", setting()))
});
static IN_ADDRESS: LazyLock<Regex> = LazyLock::new(|| pattern(r"://[^/\s:@]*:(?<value>[^/\s@]+)@"));

/// The values that a run was given.
#[derive(Default)]
pub struct Secrets {
    /// Each with its name.
    values: Vec<(String, String)>,
}

impl Secrets {
    /// Those of the runs with these traces, which have mostly had racewit's own environment.
    pub fn of(traces: &[PathBuf]) -> Self {
        let own =
            env::vars_os().filter_map(|(name, value)| Some((name.into_string().ok()?, value.into_string().ok()?)));
        let mut secrets = Self { values: own.collect() };
        for trace in traces {
            secrets.hide_in(&recorded_command(trace).unwrap_or_default());
            if let Some(suite) = Suite::of_trace(trace) {
                secrets.hide_in(&suite.journal.launch.options);
                secrets.values.extend(suite.journal.launch.environment);
            }
        }
        for options in racewit_trace::junit::Launch::OPTION_VARIABLES.map(env::var).into_iter().flatten() {
            secrets.hide_in(&[format!(" {options}")]);
        }
        secrets
    }

    /// Takes them out of a report's commands, and out of all that the program has said or stored.
    pub fn conceal(mut self, report: &mut Report) {
        for finding in report.findings.iter_mut().chain(&mut report.accepted) {
            finding.command = self.hide_in(&finding.command);
        }
        self.values
            .retain(|(_, value)| value.len() >= SHORTEST_SECRET && !["true", "false", "null"].contains(&&**value));
        self.values.sort_by_key(|(_, value)| Reverse(value.len()));
        report.findings.iter_mut().chain(&mut report.accepted).for_each(|finding| self.conceal_finding(finding));
        report.exploration.iter_mut().flat_map(|it| &mut it.gaps).for_each(|gap| self.conceal_text(gap));
        for candidate in &mut report.undecided {
            self.conceal_text(&mut candidate.reason);
            candidate.events.iter_mut().for_each(|event| self.conceal_event(event));
        }
    }

    fn conceal_finding(&self, finding: &mut Finding) {
        let writes = finding.variation.iter_mut().flat_map(|it| it.recorded.iter_mut().chain(&mut it.witness));
        let lasts = finding.switches.iter_mut().filter_map(|switch| switch.last.as_mut());
        finding.events.iter_mut().chain(writes).chain(lasts).for_each(|event| self.conceal_event(event));
        for step in finding.picture.iter_mut().flat_map(|picture| &mut picture.steps) {
            self.conceal_value(&mut step.value);
        }
        if let Some(confirmation) = &mut finding.confirmation {
            self.conceal_text(&mut confirmation.summary);
            self.conceal_text(&mut confirmation.output);
        }
    }

    fn conceal_event(&self, event: &mut Event) {
        self.conceal_value(&mut event.value);
        event.trouble.iter_mut().for_each(|text| self.conceal_text(text));
    }

    fn conceal_value(&self, value: &mut Option<String>) {
        value.take_if(|value| self.values.iter().any(|(_, secret)| secret == value));
    }

    /// A value becomes `${name}`. The frames of a stack hold only names from the code.
    fn conceal_text(&self, text: &mut String) {
        let hidden =
            || self.values.iter().filter(|(name, value)| value.len() >= SHORTEST_VALUE || IS_SECRET.is_match(name));
        let line = |line: &str| match line.trim_start().starts_with("at ") && line.ends_with(')') {
            true => line.to_owned(),
            false => hidden().fold(line.to_owned(), |line, (name, value)| {
                value
                    .lines()
                    .filter(|part| part.len() >= SHORTEST_SECRET)
                    .fold(line, |it, part| it.replace(part, &format!("${{{name}}}")))
            }),
        };
        *text = text.split('\n').map(line).collect::<Vec<_>>().join("\n");
    }

    /// Gives a command as reports show it, and notes what that leaves out.
    fn hide_in(&mut self, command: &[String]) -> Vec<String> {
        let flags = [None].into_iter().chain(command.iter().map(|word| word.strip_prefix('-')));
        let shown = command.iter().zip(flags).map(|(word, flag)| match flag.filter(|flag| IS_SECRET.is_match(flag)) {
            Some(flag) if !word.starts_with('-') => self.hide(flag.trim_start_matches('-'), word),
            _ => [&WHOLE, &INSIDE, &IN_ADDRESS].iter().fold(word.clone(), |word, pattern| {
                pattern.replace_all(&word, |found: &Captures| self.hide_match(found)).into_owned()
            }),
        });
        shown.collect()
    }

    fn hide_match(&mut self, found: &Captures) -> String {
        let (all, value) = (found.get(0).expect("it has matched"), found.name("value").expect("each pattern has one"));
        let name = ["property", "variable", "secret", "flag"].iter().find_map(|group| found.name(group));
        let hidden = self.hide(name.map_or("password", |name| name.as_str()), value.as_str());
        [&all.as_str()[..value.start() - all.start()], &hidden, &all.as_str()[value.end() - all.start()..]].concat()
    }

    fn hide(&mut self, name: &str, value: &str) -> String {
        if value != HIDDEN {
            self.values.push((name.trim_start_matches('-').to_owned(), value.trim_matches(['"', '\'']).to_owned()));
            // A property may hold others, as Surefire's `argLine` does.
            INSIDE.captures_iter(value).for_each(|found| drop(self.hide_match(&found)));
        }
        HIDDEN.to_owned()
    }
}

/// A command as reports show it.
pub fn shown_command(command: &[String]) -> Vec<String> {
    Secrets::default().hide_in(command)
}

/// What stands before the value of a property, of an environment variable or of a secret argument.
fn setting() -> String {
    format!(r"(?:-[DP](?<property>[^\s=]+)|(?<variable>[A-Z_][A-Z\d_]*)|(?<secret>{SECRET_NAME}))=")
}

fn pattern(text: &str) -> Regex {
    Regex::new(text).expect("the pattern is valid")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_command_keeps_all_but_its_secrets() {
        for (words, shown) in [
            (&["java", "-Durl=a b", "-cp", "a", "Main", "--size=5"][..], "java -Durl=<hidden> -cp a Main --size=5"),
            (&["env", "DB=x", "gradle", "-Pa.b=y"], "env DB=<hidden> gradle -Pa.b=<hidden>"),
            (&["Main", "--api-key=x", "--password", "y", "z"], "Main --api-key=<hidden> --password <hidden> z"),
            (&["sh", "-c", "java -Da='b c' Main --token t"], "sh -c java -Da=<hidden> Main --token <hidden>"),
            (&["Main", "db://me:pw@host/x?password=y"], "Main db://me:<hidden>@host/x?password=<hidden>"),
        ] {
            let words: Vec<_> = words.iter().map(|word| word.to_string()).collect();
            assert_eq!(shown_command(&words).join(" "), shown);
            assert_eq!(shown_command(&shown_command(&words)), shown_command(&words));
        }
    }
}
