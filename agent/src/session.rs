//! Everything that the agent keeps for the life of the JVM.

use std::path::PathBuf;
use std::time::{SystemTime, UNIX_EPOCH};

use parking_lot::{Mutex, RwLock};
use racewit_trace::launch::AgentOptions;
use racewit_trace::recorded::Chunk;
use racewit_trace::witness::Witness;
use rustc_hash::FxHashSet;

use crate::instrument::{Instrumented, Scope};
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
    pub notes: Notes,
    /// Where this library is.
    pub library: Option<PathBuf>,
}

impl Session {
    /// Gives a message if the JVM must not start, and no session if the program is to run unwatched.
    pub fn begin(options: &str, library: Option<PathBuf>) -> Result<Option<Self>, String> {
        let options = options.parse::<AgentOptions>().map_err(|error| error.to_string())?;
        let replay = options.replay.as_ref().map(|path| {
            let witness = Witness::read(path).map_err(|error| error.to_string());
            let plan = witness.and_then(|it| Ok((FlatPlan::new(&it, options.order, options.hold)?, it)));
            plan.map_err(|why| format!("cannot replay {}: {why}", path.display()))
        });
        let (plan, witness) = replay.transpose()?.unzip();
        let recorder = match options.out.clone().or_else(|| plan.is_none().then(|| DEFAULT_OUT.into())) {
            None => Recorder::idle(),
            Some(out) => match Recorder::start(&out, &run_name(&options), options.limit) {
                Ok(recorder) => recorder,
                Err(error) => {
                    say(format_args!("cannot write to {}: {error}; nothing is recorded or checked", out.display()));
                    return Ok(None);
                }
            },
        };
        Ok(Some(Self {
            scope: Scope::new(&options.include, &options.exclude),
            exploration: Exploration::new(&options, witness, recorder.path())?,
            recorder,
            plan: Mutex::new(plan),
            outcome: Outcome::new(options.outcome.clone()),
            initialisers: RwLock::default(),
            notes: Notes::default(),
            library,
            options,
        }))
    }

    /// Notes what the rewriting of a class found.
    pub fn add_class(&self, class: &Instrumented) {
        if class.has_initialiser {
            self.initialisers.write().insert(class.name.replace('/', "."));
        }
        if class.is_checked {
            self.recorder.count_class();
        }
        for (target, name) in &class.annotations {
            self.recorder.send(Chunk::Annotation { target: target.clone(), name: name.clone() });
        }
        class.omissions.iter().for_each(|omission| self.recorder.omit(omission));
    }

    /// Ends the recording and analyses it. Gives the status that the JVM is to end with, if not its own.
    pub fn end(&self) -> Option<u8> {
        self.recorder.finish();
        let found = !self.options.record_only && self.analyse();
        self.options.exitcode.filter(|_| found || self.outcome.is_reached())
    }

    /// Prints the findings of what is in the trace so far, and gives whether there are any.
    pub fn analyse(&self) -> bool {
        let Some(trace) = self.recorder.path() else { return false };
        let out = trace.parent().unwrap_or(trace);
        analysis::analyse(trace, out, &self.options.analysis, self.library.as_deref())
    }
}

fn run_name(options: &AgentOptions) -> String {
    let now = || SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default().as_millis();
    options.run.clone().unwrap_or_else(|| format!("{:x}", now()))
}
