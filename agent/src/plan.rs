//! A witness's plan, flattened for `Replay.java`, which walks the words without making objects of them.

use racewit_protocol::Ending;
use racewit_protocol::plan::*;
use racewit_trace::Kind;
use racewit_trace::launch::Order;
use racewit_trace::witness::{Action, Checkpoint, Failing, Input, LogicalThread, Origin, Phase, Plan, Witness};

/// What `StartHooks.replay` takes.
pub struct FlatPlan {
    pub words: Vec<i64>,
    pub texts: Vec<String>,
}

impl FlatPlan {
    pub fn new(witness: &Witness, order: Order, hold: bool) -> Result<Self, &'static str> {
        let is_asked_for = |it: &&Failing| witness.kind != Kind::Race || it.swapped == (order == Order::Swapped);
        let failing = witness.failing.as_ref().filter(is_asked_for).filter(|_| !hold).map(|it| &it.plan);
        let plan = failing
            .or(witness.plan.as_ref())
            .ok_or("it is from a text trace, and only a recorded run can be replayed")?;
        let (kind, goals) = match witness.kind {
            _ if failing.is_some() => (Ending::Failure, 0..=1),
            Kind::Race => (Ending::Race, 2..=2),
            _ if witness.is_of_hang() => (Ending::Hang, 0..=0),
            Kind::Deadlock => (Ending::Cycle, 1..=usize::MAX),
            Kind::LostWakeup => (Ending::LostWakeup, 1..=usize::MAX),
            Kind::Nondeterminism | Kind::FinalState => (Ending::Step, 0..=1),
            Kind::Failure => (Ending::Failure, 0..=1),
        };
        if !goals.contains(&plan.goal.len()) {
            return Err("it is damaged: its finding has the wrong number of threads");
        }
        let mut flat = Self {
            words: vec![kind as i64, i64::from(order == Order::Swapped), i64::from(hold), plan.millis as i64],
            texts: vec![
                describe(witness) + failing.map_or("", |_| ", and went on to where the program fails"),
                plan.java.clone(),
            ],
        };
        flat.add_plan(plan);
        Ok(flat)
    }

    fn add_plan(&mut self, plan: &Plan) {
        self.add_counted(plan.places.iter().map(|place| place.key));
        self.texts.extend(plan.places.iter().map(|place| place.at.clone()));
        self.words.push(plan.logical_threads.len() as i64);
        plan.logical_threads.iter().for_each(|logical| self.add_logical_thread(logical));
        self.add_counted(plan.goal.iter().map(|&logical| logical.into()));
    }

    fn add_logical_thread(&mut self, logical: &LogicalThread) {
        let (origin, name) = match &logical.origin {
            Origin::Thread(name) => (THREAD, name.clone()),
            Origin::Child { parent, ordinal } => (CHILD, format!("{parent}/{ordinal}")),
            Origin::Initialiser(class) => (INITIALISER, class.clone()),
            Origin::Test(id) => (TEST, id.clone()),
        };
        self.texts.extend([logical.name.clone(), name]);
        self.words.extend([origin.into(), logical.checkpoints.len() as i64]);
        for Checkpoint(place, visit, phase, action, waits) in &logical.checkpoints {
            let action = match *action {
                Action::Go => GO,
                Action::Stop => STOP,
                Action::Goal => GOAL,
                Action::Wake(rank) => rank.into(),
            };
            let mut words = [0; WORDS];
            (words[PLACE], words[VISIT]) = ((*place).into(), (*visit).into());
            (words[IS_AFTER], words[ACTION], words[WAITS]) =
                ((*phase == Phase::After).into(), action, waits.len() as i64);
            self.words.extend(words);
            self.words.extend(waits.iter().flat_map(|&(logical, passed)| [i64::from(logical), passed.into()]));
        }
        self.words.push(logical.inputs.len() as i64);
        self.words
            .extend(logical.inputs.iter().flat_map(|&Input(place, visit, value)| [place.into(), visit.into(), value]));
    }

    fn add_counted(&mut self, words: impl ExactSizeIterator<Item = i64>) {
        self.words.push(words.len() as i64);
        self.words.extend(words);
    }
}

fn describe(witness: &Witness) -> String {
    let kind = match witness.kind {
        Kind::LostWakeup => "lost wake-up".to_owned(),
        Kind::Nondeterminism => "varying read".to_owned(),
        Kind::FinalState => "other final state".to_owned(),
        kind => kind.to_string(),
    };
    let variable = witness.variable.as_ref().map(|variable| format!(" on {variable}")).unwrap_or_default();
    format!("{kind}{variable} at {}", witness.locations.join(" and "))
}
