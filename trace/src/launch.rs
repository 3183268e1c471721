//! What the command line and the agent tell each other: options in, and a replay's outcome back.

use racewit_protocol::options::{self, Setting, Takes};
use std::fmt;
use std::path::{Path, PathBuf};
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::junit::Plugin;

/// Every JVM reads this variable, however it is started.
pub const TOOL_OPTIONS: &str = "JAVA_TOOL_OPTIONS";
/// The text after `-agentpath:libracewit.so=`: `key=value` pairs between commas.
///
/// In a value, `%2C` stands for a comma and `%25` for a percent sign. A list may also simply go on after a comma,
/// as in `check=race,deadlock`.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct AgentOptions {
    /// The output folder. A replay is recorded only if this is given.
    pub out: Option<PathBuf>,
    /// If not empty, only accesses in these packages or classes can be findings.
    pub include: Vec<String>,
    /// Accesses in these packages or classes are no findings.
    pub exclude: Vec<String>,
    /// The witness to force.
    pub replay: Option<PathBuf>,
    /// Which racing access goes first.
    pub order: Order,
    /// Leave the finding standing once it is reached.
    pub hold: bool,
    /// The JVM's exit status if there are findings.
    pub exitcode: Option<u8>,
    /// `analyze=false`: only record.
    pub record_only: bool,
    /// `detail=full`: log every access, also at hot places to objects that one thread owns.
    pub full_detail: bool,
    /// The size at which recording stops, in megabytes.
    pub limit: Option<u64>,
    /// Where to write the [`ReplayOutcome`].
    pub outcome: Option<PathBuf>,
    /// Starts the names of this run's traces: `<run>-<process id>.trace`.
    pub run: Option<String>,
    /// The file with the [`Setup`](crate::exploration::Setup) of a run that `racewit explore` makes.
    pub explore: Option<PathBuf>,
    /// The plugin that has attached the agent, whose commands reports are to give.
    pub plugin: Option<Plugin>,
    /// Flags for the analysis at exit, without their dashes, and their values.
    pub analysis: Vec<(String, String)>,
}

/// Which of two racing accesses a replay runs first.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Order {
    /// As in the recorded run.
    Recorded,
    /// The other way round.
    #[default]
    Swapped,
}

/// Why options were refused.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum OptionError {
    /// No such key.
    #[error("unknown option `{0}`; the options are {keys}", keys = known().map(|it| it.name).collect::<Vec<_>>().join(", "))]
    Unknown(String),
    /// The key is known, but not this value.
    #[error("option `{key}` takes {expected}, not `{value}`")]
    Value {
        /// The option.
        key: String,
        /// What was given.
        value: String,
        /// What it takes.
        expected: String,
    },
}

impl FromStr for AgentOptions {
    type Err = OptionError;

    fn from_str(text: &str) -> Result<Self, OptionError> {
        let mut pairs: Vec<(&str, String)> = Vec::new();
        for part in text.split(',').filter(|part| !part.is_empty()) {
            let (is_flag, is_list) = (part == options::HOLD.name, |key| {
                known().any(|it| it.name == key && it.is_list && it.takes != Takes::File)
            });
            match (part.split_once('='), pairs.last_mut()) {
                (Some((key, value)), _) => pairs.push((key.trim(), unescape(value))),
                (None, Some((key, list))) if !is_flag && is_list(*key) => *list = format!("{list},{}", unescape(part)),
                (None, _) => pairs.push((part.trim(), if is_flag { "true" } else { "" }.to_owned())),
            }
        }
        let mut options = Self::default();
        pairs.into_iter().try_for_each(|(key, value)| options.set(key, value))?;
        Ok(options)
    }
}

impl AgentOptions {
    fn set(&mut self, key: &str, value: String) -> Result<(), OptionError> {
        let refuse = |expected: &str| OptionError::Value {
            key: key.to_owned(),
            value: value.clone(),
            expected: expected.to_owned(),
        };
        let option = known().find(|option| option.name == key).ok_or_else(|| OptionError::Unknown(key.to_owned()))?;
        let is_word =
            |word: &str| option.words().is_empty() || option.words().iter().any(|it| it.eq_ignore_ascii_case(word));
        if value.is_empty() {
            return Err(refuse("a value"));
        } else if !if option.is_list { value.split(',').all(is_word) } else { is_word(&value) } {
            return Err(refuse(&format!(
                "{} of {}",
                if option.is_list { "a list" } else { "one" },
                option.words().join(", ")
            )));
        }
        let is = |word: &str| value.eq_ignore_ascii_case(word);
        let patterns = || value.split([',', ':', ';']).map(str::trim).filter(|p| !p.is_empty()).map(str::to_owned);
        match key {
            _ if option.users.analysis => self.analysis.push((key.to_owned(), value)),
            "out" => self.out = Some(value.into()),
            "include" => self.include.extend(patterns()),
            "exclude" => self.exclude.extend(patterns()),
            "replay" => self.replay = Some(value.into()),
            "order" => self.order = if is("swapped") { Order::Swapped } else { Order::Recorded },
            "hold" => self.hold = is("true"),
            "exitcode" => self.exitcode = Some(value.parse().map_err(|_| refuse("a number from 0 to 255"))?),
            "analyze" => self.record_only = is("false"),
            "detail" => self.full_detail = is("full"),
            "limit" => self.limit = Some(value.parse().map_err(|_| refuse("a number of megabytes"))?),
            "explore" => self.explore = Some(value.into()),
            "outcome" => self.outcome = Some(value.into()),
            "run" if value.contains('/') => return Err(refuse("a name without slashes")),
            "run" => self.run = Some(value),
            "plugin" => self.plugin = Some(if is("maven") { Plugin::Maven } else { Plugin::Gradle }),
            _ => return Err(OptionError::Unknown(key.to_owned())),
        }
        Ok(())
    }
}

impl fmt::Display for AgentOptions {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let path = |path: &Option<PathBuf>| path.as_ref().map(|path| path.display().to_string());
        let list = |list: &[String]| (!list.is_empty()).then(|| list.join(":"));
        let word = |given: bool, word: &str| given.then(|| word.to_owned());
        let own = [
            ("out", path(&self.out)),
            ("include", list(&self.include)),
            ("exclude", list(&self.exclude)),
            ("replay", path(&self.replay)),
            ("order", word(self.order == Order::Recorded, "recorded")),
            ("hold", word(self.hold, "true")),
            ("exitcode", self.exitcode.map(|code| code.to_string())),
            ("analyze", word(self.record_only, "false")),
            ("detail", word(self.full_detail, "full")),
            ("limit", self.limit.map(|limit| limit.to_string())),
            ("outcome", path(&self.outcome)),
            ("run", self.run.clone()),
            ("explore", path(&self.explore)),
            ("plugin", self.plugin.map(|plugin| if plugin == Plugin::Maven { "maven" } else { "gradle" }.to_owned())),
        ];
        let pairs: Vec<String> = (own.into_iter().filter_map(|(key, value)| Some((key, value?))))
            .chain(self.analysis.iter().map(|(key, value)| (key.as_str(), value.clone())))
            .map(|(key, value)| format!("{key}={}", value.replace('%', "%25").replace(',', "%2C")))
            .collect();
        f.write_str(&pairs.join(","))
    }
}

/// A flag as it stands in [`TOOL_OPTIONS`]. The JVM splits that at spaces outside quotes, and knows no escapes.
pub fn tool_option(flag: &str) -> String {
    if flag.contains(|c: char| c.is_whitespace() || c == '"' || c == '\'') {
        format!("\"{}\"", flag.replace('"', r#""'"'""#))
    } else {
        flag.to_owned()
    }
}

fn known() -> impl Iterator<Item = &'static Setting> {
    options::ALL.iter().filter(|option| option.users.agent || option.users.analysis)
}

fn unescape(value: &str) -> String {
    value.replace("%2C", ",").replace("%2c", ",").replace("%25", "%")
}

/// How a replay went. The agent writes it as JSON when that is settled, and again as the JVM ends.
///
/// Of several JVMs that share the file, one that reached the finding wins.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct ReplayOutcome {
    /// Whether the finding was reached.
    pub reached: bool,
    /// What was reached, or where and how the run left the schedule. The agent has printed it too.
    pub message: String,
    /// The exceptions that ended a thread, each as `class: message`.
    #[serde(default)]
    pub uncaught: Vec<String>,
    /// Where each of the finding's threads stood when it was reached.
    #[serde(default)]
    pub stands: Vec<Stand>,
    /// The longest that a thread was held up while others slept, or that a time-out was cut short by.
    #[serde(default)]
    pub delay_millis: u64,
}

/// The private file that has the command which a trace is of, as a JSON list.
pub fn command_file(trace: &Path) -> PathBuf {
    let name = trace.file_name().unwrap_or_default().to_string_lossy();
    trace.with_file_name(".racewit").join(format!("{name}.command"))
}

/// A thread that is about to take a step that a witness is about.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Stand {
    /// Which of the finding's events it is. The nth pause has two: `2n` is the thread that is held, and the next one
    /// that which passes it.
    pub role: usize,
    /// The thread's name.
    pub thread: String,
    /// Its visit to that place, if it was steered there.
    pub visit: u32,
    /// The innermost frame is first.
    pub stack: Vec<crate::recorded::Frame>,
}

impl ReplayOutcome {
    /// The file that has a line for each of several tests that run apart.
    pub fn trials_beside(outcome: &Path) -> PathBuf {
        outcome.with_extension("trials")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn options_survive_formatting() {
        let options = AgentOptions {
            out: Some("/tmp/a,b %2C ü=".into()),
            exclude: vec!["org.a".into(), "org.b".into()],
            order: Order::Recorded,
            hold: true,
            analysis: vec![("check".into(), "race,deadlock".into())],
            ..AgentOptions::default()
        };
        assert_eq!(options.to_string().parse(), Ok(options));
    }

    #[test]
    fn every_option_of_the_table_is_taken_and_kept() {
        for option in known() {
            let parsed: AgentOptions =
                format!("{}={}", option.name, option.words().last().unwrap_or(&"1")).parse().unwrap();
            assert_eq!(parsed.to_string().parse(), Ok(parsed), "{}", option.name);
        }
    }

    #[test]
    fn a_list_goes_on_after_a_comma() {
        let options: AgentOptions = "check=race,deadlock,exitcode=3".parse().unwrap();
        assert_eq!(options.analysis, [("check".to_owned(), "race,deadlock".to_owned())]);
        assert_eq!(options.exitcode, Some(3));
    }

    #[test]
    fn refusals_name_the_cause() {
        let refusal = |text: &str| text.parse::<AgentOptions>().unwrap_err().to_string();
        assert!(refusal("otu=x").contains("unknown option `otu`; the options are out, include"));
        assert!(refusal("verbose").contains("unknown option `verbose`"));
        assert!(refusal("exitcode=many").contains("a number from 0 to 255"));
        assert!(refusal("check=races").contains("a list of race"));
        assert!(refusal("out=").contains("takes a value"));
    }
}
