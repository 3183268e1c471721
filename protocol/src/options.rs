//! The options that the agent, the command and the plugins share.

/// One option.
#[derive(Clone, Copy, Debug)]
pub struct Setting {
    /// Its key for the agent, and its flag for the command. A plugin's setting has it in camel case.
    pub name: &'static str,
    /// What its values are.
    pub takes: Takes,
    /// Whether it takes any number of them.
    pub is_list: bool,
    /// Who takes it.
    pub users: Users,
    /// What it means, for help texts.
    pub help: &'static str,
}

/// What an option's values are.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Takes {
    /// `true` or `false`.
    Boolean,
    /// Any text.
    Text,
    /// A path.
    File,
    /// One of these words.
    Words(&'static [&'static str]),
}

/// Who takes an option.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Users {
    /// The agent acts on it.
    pub agent: bool,
    /// An analysis does. The agent takes it too, and hands it on.
    pub analysis: bool,
    /// Both plugins have it as a setting.
    pub plugins: bool,
}

macro_rules! options {
    ($($constant:ident $name:literal: $($list:ident of)? ($takes:expr), [$($user:ident),*], $help:literal;)*) => {
        $(
            #[doc = $help]
            #[allow(clippy::needless_update, reason = "some rows name every user")]
            pub const $constant: Setting = Setting {
                name: $name,
                takes: $takes,
                is_list: !stringify!($($list)?).is_empty(),
                users: Users { $($user: true,)* ..NOBODY },
                help: $help,
            };
        )*

        /// Every option.
        pub const ALL: &[Setting] = &[$($constant,)*];
    };
}

const NOBODY: Users = Users { agent: false, analysis: false, plugins: false };

use Takes::{Boolean, File, Text, Words};

options! {
    OUT "out": (File), [agent], "The folder for traces, reports and witnesses";
    INCLUDE "include": list of (Text), [agent, plugins], "Report only accesses in these packages or classes";
    EXCLUDE "exclude": list of (Text), [agent, plugins],
        "Report no accesses in these packages or classes; their synchronisation still counts";
    REPLAY "replay": (File), [agent], "The witness to force";
    ORDER "order": (Words(&["recorded", "swapped"])), [agent],
        "Which of two racing accesses goes first [default: swapped; for an id, the order that failed]";
    HOLD "hold": (Boolean), [agent], "Leave the finding standing, for a debugger or jstack";
    EXITCODE "exitcode": (Text), [agent], "The JVM's exit status if there are findings";
    ANALYZE "analyze": (Boolean), [agent], "Whether the trace is analysed when the JVM ends";
    DETAIL "detail": (Words(&["auto", "full"])), [agent],
        "Log every access, also at hot places to objects that one thread owns";
    LIMIT "limit": (Text), [agent], "Stop recording when a trace reaches this size";
    OUTCOME "outcome": (File), [agent], "Where to write how a replay went";
    RUN "run": (Text), [agent], "JVMs with the same name are one run, and share one report";
    EXPLORE "explore": (File), [agent], "The setup of one run of a search";
    PLUGIN "plugin": (Words(&["gradle", "maven"])), [agent], "The plugin that has attached the agent";

    CHECK "check": list of (Words(&["race", "deadlock", "lost-wakeup", "nondeterminism", "final-state"])),
        [analysis, plugins], "What to look for";
    ENGINE "engine": (Words(&["auto", "smt"])), [analysis], "What decides the candidates that survive pruning";
    BUDGET "budget": (Text), [analysis, plugins],
        "Leave a candidate undecided after this long, such as 500ms or 2m [default: 5s]";
    TIME_LIMIT "time-limit": (Text), [analysis], "Leave the rest of a trace's candidates undecided after this long";
    ONLY "only": list of (Text), [analysis],
        "Decide only the candidates on this variable or at this line, such as Cart.count or Cart.java:41";
    SUPPRESSIONS "suppressions": list of (File), [analysis, plugins],
        "Accept the findings that this file's patterns match";
    BASELINE "baseline": (File), [analysis, plugins],
        "Accept the findings in this file, which `racewit baseline` writes";
    SOURCES "sources": list of (File), [analysis],
        "Look for source files below this folder [default: the working folder]";

    CONFIRM "confirm": (Boolean), [plugins], "Replay every finding, and search other schedules for failures";
    MAX_TIME "max-time": (Text), [plugins],
        "Stop confirming and searching after this long [default: 2m, or the recorded run's time if that is longer]";
    MAX_DELAY "max-delay": (Text), [plugins],
        "Count a failure only if no thread has to be held up for longer than this [default: 1s]";
    FAIL_ON "fail-on": (Words(&["any", "harmful", "undecided", "none"])), [plugins], "Which results fail the run";
    FORMATS "formats": list of (Words(&["html", "sarif", "junit", "markdown", "text", "json"])), [plugins],
        "The reports to write beside report.json: any of html, sarif, junit, markdown and text";
    SKIP "skip": (Boolean), [plugins], "Run the tests without the agent";
    LEAVE_OUT "leave-out": list of (Text), [plugins], "The tasks or executions whose tests run without the agent";
}

impl Setting {
    /// The words that it takes, if it takes only some.
    pub fn words(&self) -> &'static [&'static str] {
        match self.takes {
            Words(words) => words,
            Boolean => &["true", "false"],
            Text | File => &[],
        }
    }
}
