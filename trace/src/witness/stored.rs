//! The witness that is committed beside a regression test. It names threads by who started them, and has no paths,
//! no thread names and no values of the program's.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::{Action, Aim, Checkpoint, LogicalThread, Origin, Phase, Plan, PlannedPlace, Witness, WitnessError};
use crate::Kind;

/// The version that this release writes, and the newest that it reads.
const FORMAT: u32 = 2;
/// The logical thread of whichever test replays the file.
const OWN_TEST: &str = "test";
/// Between a logical thread's name and the number of a thread that it started.
const STARTED: &str = " > ";

/// What `@Replay` forces, and the code that it guards.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct StoredWitness {
    format: u32,
    /// The kind of finding.
    pub kind: Kind,
    /// The finding's variable, if it has one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub variable: Option<String>,
    /// The methods that the test must still reach, such as `shop.Cart.add`.
    pub methods: Vec<String>,
    java: String,
    /// The threads that meet in the finding. Of two accesses, the first one's goes first.
    meeting: Vec<String>,
    threads: Vec<Thread>,
    /// In place of those: the goals to steer to.
    #[serde(default)]
    aims: Vec<Aim>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Thread {
    name: String,
    steps: Vec<StoredCheckpoint>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct StoredCheckpoint {
    #[serde(rename = "do")]
    action: Action,
    side: Phase,
    visit: u32,
    at: String,
    /// By thread: how many of its steps come first.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    awaits: BTreeMap<String, u32>,
    key: String,
}

impl StoredWitness {
    /// Stores a plan that was made for the test with this id. Its goal is in the order in which the threads go on.
    pub fn new(kind: Kind, variable: Option<String>, methods: Vec<String>, plan: &Plan, test: &str) -> Self {
        let mut names: Vec<String> = Vec::new();
        for logical in &plan.logical_threads {
            names.push(match &logical.origin {
                Origin::Test(id) if id == test => OWN_TEST.to_owned(),
                Origin::Test(id) => format!("test {id}"),
                Origin::Thread(name) => format!("thread {name}"),
                Origin::Initialiser(class) => format!("initialiser {class}"),
                Origin::Child { parent, ordinal } => format!("{}{STARTED}{ordinal}", names[*parent as usize]),
            });
        }
        let step = |Checkpoint(place, visit, side, action, waits): &Checkpoint| StoredCheckpoint {
            action: *action,
            side: *side,
            visit: *visit,
            at: plan.places[*place as usize].at.clone(),
            awaits: waits.iter().map(|&(logical, passed)| (names[logical as usize].clone(), passed)).collect(),
            key: format!("{:016x}", plan.places[*place as usize].key),
        };
        let thread = |(logical, name): (&LogicalThread, &String)| Thread {
            name: name.clone(),
            steps: logical.checkpoints.iter().map(step).collect(),
        };
        let meeting = plan.goal.iter().map(|&logical| names[logical as usize].clone()).collect();
        let threads = plan.logical_threads.iter().zip(&names).map(thread).collect();
        let aims: Vec<_> = plan.aims.iter().map(|aim| Aim { test: None, run: 0, ..aim.clone() }).collect();
        // The first version is written where it will do, since teams that share these files upgrade one by one.
        let format = if aims.is_empty() { 1 } else { FORMAT };
        Self { format, kind, variable, methods, java: plan.java.clone(), meeting, threads, aims }
    }

    /// Checks the contents of a stored file.
    pub fn parse(bytes: &[u8]) -> Result<Self, WitnessError> {
        let stored = super::of_known_format(bytes, FORMAT, |stored: &Self| stored.format)?;
        if stored.methods.is_empty() {
            return Err(WitnessError::Damaged("it names no method to guard"));
        }
        stored.for_test("").map(|_| stored)
    }

    /// Whether one run's analysis can tell that the bug is still there. Values vary in correct code too, so for the
    /// other kinds it takes a run that fails.
    pub fn is_predicted(&self) -> bool {
        matches!(self.kind, Kind::Race | Kind::Deadlock | Kind::LostWakeup)
    }

    /// The witness for the test with this id. It is to be replayed in `recorded` order.
    pub fn for_test(&self, test: &str) -> Result<Witness, WitnessError> {
        let mut plan = Plan { java: self.java.clone(), aims: self.aims.clone(), ..Plan::default() };
        for thread in &self.threads {
            let checkpoints = thread.steps.iter().map(|step| self.checkpoint(step, &mut plan.places));
            let checkpoints = checkpoints.collect::<Result<_, _>>()?;
            let origin = self.origin(&thread.name, test)?;
            plan.logical_threads.push(LogicalThread {
                name: thread.name.clone(),
                origin,
                checkpoints,
                inputs: Vec::new(),
            });
        }
        plan.goal = self.meeting.iter().map(|name| self.index_of(name)).collect::<Result<_, _>>()?;
        plan.validate().map_err(WitnessError::Damaged)?;
        Ok(Witness::new(self.kind, self.variable.clone(), self.methods.clone()).with_plan(plan))
    }

    /// The contents of the file: JSON with one step on each line.
    pub fn to_json(&self) -> String {
        let lines = |items: Vec<String>, indent: &str| match items.is_empty() {
            true => "[]".to_owned(),
            false => format!("[\n{indent}  {}\n{indent}]", items.join(&format!(",\n{indent}  "))),
        };
        let thread = |Thread { name, steps }: &Thread| {
            format!("{{\"name\": {}, \"steps\": {}}}", json(name), lines(steps.iter().map(json).collect(), "    "))
        };
        let fields = [
            ("format", Some(json(&self.format))),
            ("kind", Some(json(&self.kind))),
            ("variable", self.variable.as_ref().map(json)),
            ("methods", Some(json(&self.methods))),
            ("java", Some(json(&self.java))),
            ("meeting", Some(json(&self.meeting))),
            ("threads", Some(lines(self.threads.iter().map(thread).collect(), "  "))),
            ("aims", (!self.aims.is_empty()).then(|| lines(self.aims.iter().map(json).collect(), "  "))),
        ];
        let fields: Vec<_> =
            fields.into_iter().filter_map(|(key, value)| Some(format!("  \"{key}\": {}", value?))).collect();
        format!("{{\n{}\n}}\n", fields.join(",\n"))
    }

    fn checkpoint(&self, step: &StoredCheckpoint, places: &mut Vec<PlannedPlace>) -> Result<Checkpoint, WitnessError> {
        let key = u64::from_str_radix(&step.key, 16).map_err(|_| WitnessError::Damaged("a key is not hexadecimal"))?;
        places.push(PlannedPlace { key: key as i64, at: step.at.clone() });
        let waits = step.awaits.iter().map(|(name, &passed)| self.index_of(name).map(|logical| (logical, passed)));
        Ok(Checkpoint(places.len() as u32 - 1, step.visit, step.side, step.action, waits.collect::<Result<_, _>>()?))
    }

    fn origin(&self, name: &str, test: &str) -> Result<Origin, WitnessError> {
        let child = name.rsplit_once(STARTED).and_then(|(parent, ordinal)| Some((parent, ordinal.parse().ok()?)));
        Ok(match (child, name.split_once(' ')) {
            (Some((parent, ordinal)), _) => Origin::Child { parent: self.index_of(parent)?, ordinal },
            (_, Some(("test", id))) => Origin::Test(id.to_owned()),
            (_, Some(("thread", name))) => Origin::Thread(name.to_owned()),
            (_, Some(("initialiser", class))) => Origin::Initialiser(class.to_owned()),
            _ if name == OWN_TEST => Origin::Test(test.to_owned()),
            _ => return Err(WitnessError::Damaged("a thread's name does not say who started it")),
        })
    }

    fn index_of(&self, name: &str) -> Result<u32, WitnessError> {
        let index = self.threads.iter().position(|thread| thread.name == name);
        index.map(|index| index as u32).ok_or(WitnessError::Damaged("it refers to a thread that it lacks"))
    }
}

fn json(value: &impl Serialize) -> String {
    serde_json::to_string(value).expect("a stored witness has only string keys")
}
