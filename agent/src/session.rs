//! Everything that the agent keeps for the life of the JVM.

use crate::children::Children;
use crate::printable;
use racewit_protocol::exit;
use racewit_trace::recorded::Exclusions;
use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{SystemTime, UNIX_EPOCH};

use parking_lot::{Mutex, RwLock};
use racewit_trace::launch::AgentOptions;
use racewit_trace::recorded::Chunk;
use racewit_trace::witness::Witness;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::instrument::{Instrumented, Scope, Treatment};
use crate::junit::Notes;
use crate::outcome::Outcome;
use crate::plan::FlatPlan;
use crate::recorder::Recorder;
use crate::symbolic::Exploration;
use crate::{analysis, say};

const DEFAULT_OUT: &str = "racewit-out";

pub struct Session {
    pub options: AgentOptions,
    pub scope: Scope,
    pub recorder: Recorder,
    /// The witness to force, until the JVM is up.
    pub plan: Mutex<Option<FlatPlan>>,
    pub outcome: Outcome,
    pub exploration: Option<Exploration>,
    /// The binary names of the classes that have an instrumented initialiser.
    pub initialisers: RwLock<FxHashSet<String>>,
    /// Likewise, those that have a field for their objects' shadows, each with whether they have a mark too.
    pub shadowed: RwLock<FxHashMap<String, bool>>,
    /// In internal form: those whose objects' fields another class accesses.
    field_owners: RwLock<FxHashSet<String>>,
    exclusions: Mutex<Exclusions>,
    pub notes: Notes,
    pub children: Children,
    /// Whether a recorded JVM has started this one.
    pub is_child: bool,
    /// Whether a parent JVM or a native library's thread may wake a thread of the program.
    pub may_be_woken: AtomicBool,
    /// Whether a hang is the finding to replay.
    awaits_hang: bool,
    /// Whether the run is steered, which is for programs in which some thread always goes on.
    is_steered: bool,
    /// Where this library is.
    pub library: Option<PathBuf>,
}

impl Session {
    /// Gives a message if the JVM must not start, and no session if the program is to run unwatched.
    pub fn begin(options: AgentOptions, library: Option<PathBuf>, is_child: bool) -> Result<Option<Self>, String> {
        let replay = options.replay.as_ref().map(|path| {
            let witness = Witness::read(path).map_err(|error| error.to_string());
            let plan = witness.and_then(|it| Ok((FlatPlan::new(&it, options.order, options.hold)?, it)));
            plan.map_err(|why| format!("cannot replay {}: {why}", path.display()))
        });
        let (plan, witness) = replay.transpose()?.unzip();
        let (run, awaits_hang) = (run_name(&options), witness.as_ref().is_some_and(Witness::is_of_hang));
        let is_steered = witness.as_ref().is_some_and(Witness::is_steered);
        let recorder = match options.out.clone().or_else(|| plan.is_none().then(|| DEFAULT_OUT.into())) {
            None => Recorder::idle(),
            Some(out) => match Recorder::start(&out, &run, options.limit) {
                Ok(recorder) => recorder,
                Err(error) => {
                    say(format_args!("cannot write to {}: {error}; nothing is recorded or checked", out.display()));
                    options.exitcode.inspect(|_| racewit_os::replace_success(exit::BAD_INPUT));
                    return Ok(None);
                }
            },
        };
        let exclusions = Exclusions { classes: 0, unmatched: options.include.clone() };
        recorder.set_exclusions(exclusions.clone());
        Ok(Some(Self {
            scope: Scope::new(&options.include, &options.exclude),
            exploration: Exploration::new(&options, witness, recorder.path())?,
            children: Children::new(&options, recorder.path(), &run, library.as_deref()),
            is_child,
            may_be_woken: AtomicBool::new(is_child),
            awaits_hang,
            is_steered,
            shadowed: RwLock::default(),
            field_owners: RwLock::default(),
            exclusions: Mutex::new(exclusions),
            recorder,
            plan: Mutex::new(plan),
            outcome: Outcome::new(options.outcome.clone()),
            initialisers: RwLock::default(),
            notes: Notes::default(),
            library,
            options,
        }))
    }

    /// Whether a class is to have a mark, if that is settled. One that is rewritten again must get the same fields.
    pub fn is_marked(&self, class: &str) -> Option<bool> {
        let earlier = self.shadowed.read().get(&class.replace('/', ".")).copied();
        earlier.or_else(|| self.field_owners.read().contains(class).then_some(true))
    }

    /// Notes what the rewriting of a class found.
    pub fn add_class(&self, class: &Instrumented) {
        if class.has_initialiser {
            self.initialisers.write().insert(class.name.replace('/', "."));
        }
        if class.has_shadow {
            self.shadowed.write().insert(class.name.replace('/', "."), class.has_mark);
        }
        self.field_owners.write().extend(class.field_owners.iter().cloned());
        if class.is_checked {
            self.recorder.count_class();
        }
        if class.is_immutable {
            self.recorder.send(Chunk::immutable_class(&class.name.replace('/', ".")));
        }
        for (target, name) in &class.annotations {
            self.recorder.send(Chunk::Annotation { target: target.clone(), name: name.clone() });
        }
        class.omissions.iter().for_each(|omission| self.recorder.omit(omission));
    }

    /// Counts a class of the program's against `include` and `exclude`.
    pub fn note_scope(&self, class: &str, treatment: Treatment) {
        let mut exclusions = self.exclusions.lock();
        let unmatched = exclusions.unmatched.len();
        exclusions.unmatched.retain(|pattern| !Scope::covers(pattern, class));
        if treatment == Treatment::Excluded {
            exclusions.classes += 1;
            self.recorder.omit(&self.scope.why_excluded(class));
        }
        if treatment == Treatment::Excluded || exclusions.unmatched.len() < unmatched {
            self.recorder.set_exclusions(exclusions.clone());
        }
    }

    /// Says that threads are stuck. Gives whether the JVM is to be ended, which takes a standstill, and a caller that
    /// wants a status from racewit.
    pub fn report_stuck(&self, is_cycle: bool, is_standstill: bool, stacks: &str) -> bool {
        let AgentOptions { replay, hold, exitcode, record_only, .. } = &self.options;
        let ends =
            (is_standstill || self.is_steered) && !hold && (replay.is_some() || exitcode.is_some() || *record_only);
        let what = if is_cycle { "the program has deadlocked" } else { "the program hangs" };
        let message = match (is_standstill, ends) {
            (true, true) => format!("{what} and no thread can go on, so its JVM is ended"),
            (false, true) => format!("{what}, so its JVM is ended"),
            _ => format!("{what}; its JVM, process {}, is left running", std::process::id()),
        };
        match replay {
            Some(_) if self.awaits_hang => self.outcome.settle(true, &format!("reached the hang: {message}{stacks}")),
            Some(_) => say(printable(&format!("{message}{stacks}"))),
            None => say(message),
        }
        if !ends {
            self.recorder.sync();
            self.analyse();
        }
        ends
    }

    /// Whether a test runner may be at work, for all that the loaded classes tell.
    pub fn has_framework(&self) -> bool {
        self.exclusions.lock().classes > 0
    }

    /// Whether something that no Java thread shows may yet wake one.
    pub fn may_be_woken(&self) -> bool {
        self.may_be_woken.load(Ordering::Relaxed)
    }

    /// Ends the recording and analyses it. Gives the status that the JVM is to end with, if not its own.
    pub fn end(&self) -> Option<u8> {
        self.recorder.finish();
        let status = if self.options.record_only { exit::CLEAN } else { self.analyse() };
        self.options.exitcode.and_then(|exitcode| match status {
            _ if status == exit::FOUND || self.outcome.is_reached() => Some(exitcode),
            _ if self.options.replay.is_some() => Some(exit::LEFT_SCHEDULE),
            exit::CLEAN if !self.recorder.is_cut_short() => None,
            _ => Some(exit::BAD_INPUT),
        })
    }

    /// Prints the findings of what is in the trace so far, and gives the status of that analysis.
    fn analyse(&self) -> u8 {
        let Some(trace) = self.recorder.path() else { return exit::CLEAN };
        let traces = [vec![trace.to_owned()], self.children.traces()].concat();
        analysis::analyse(&traces, trace.parent().unwrap_or(trace), &self.options.analysis, self.library.as_deref())
    }
}

fn run_name(options: &AgentOptions) -> String {
    let now = || SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default().as_millis();
    options.run.clone().unwrap_or_else(|| format!("{:x}", now()))
}
