//! A witness's plan, flattened for `Replay.java`, which walks the words without making objects of them.

use racewit_protocol::plan::*;
use racewit_protocol::{Ending, aim, header, part};
use racewit_trace::Kind;
use racewit_trace::launch::Order;
use racewit_trace::witness::{
    Action, Aim, Checkpoint, Failing, Input, LogicalThread, Origin, Pause, Phase, Plan, Witness,
};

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
            _ if !plan.aims.is_empty() => (Ending::Steered, 0..=0),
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
        let mut flat = Self { words: vec![0; header::WORDS], texts: Vec::new() };
        let finding = describe(witness) + failing.map_or("", |_| ", and went on to where the program fails");
        flat.words[header::ENDING] = kind as i64;
        flat.words[header::IS_SWAPPED] = (order == Order::Swapped).into();
        flat.words[header::AWAITS_HANG] = witness.is_of_hang().into();
        flat.words[header::HOLDS] = hold.into();
        flat.words[header::FINDING] = flat.add_text(&finding);
        flat.add_plan(plan);
        let fallback = match (kind, failing.and(witness.plan.as_ref())) {
            (Ending::Race, _) => Vec::from_iter(witness.aim(0)),
            (_, short) => short.map(|short| short.aims.clone()).unwrap_or_default(),
        };
        let fallback: Vec<_> = fallback.into_iter().map(|aim| Aim { test: None, ..aim }).collect();
        let aims: Vec<_> = plan.aims.iter().chain(&fallback).map(|aim| flat.aim_words(aim, order)).collect();
        flat.words[header::AIMS] = flat.add_list(aims.into_iter());
        Ok(flat)
    }

    fn add_plan(&mut self, plan: &Plan) {
        self.words[header::MILLIS] = plan.millis as i64;
        self.words[header::JAVA_VERSION] = self.add_text(&plan.java);
        self.words[header::KEYS] = self.add_list(plan.places.iter().map(|place| [place.key]));
        let labels: Vec<_> = plan.places.iter().map(|place| [self.add_text(&place.at)]).collect();
        self.words[header::LABELS] = self.add_list(labels.into_iter());
        let parts: Vec<_> = plan.logical_threads.iter().map(|logical| [self.add_logical_thread(logical)]).collect();
        self.words[header::THREADS] = self.add_list(parts.into_iter());
        self.words[header::GOAL] = self.add_list(plan.goal.iter().map(|&logical| [logical.into()]));
    }

    fn add_logical_thread(&mut self, logical: &LogicalThread) -> i64 {
        let (origin, source, ordinal) = match &logical.origin {
            Origin::Thread(name) => (THREAD, self.add_text(name), 0),
            &Origin::Child { parent, ordinal } => (CHILD, parent.into(), ordinal),
            Origin::Initialiser(class) => (INITIALISER, self.add_text(class), 0),
            Origin::Test(id) => (TEST, self.add_text(id), 0),
        };
        let mut words = [0; part::WORDS];
        (words[part::ORIGIN], words[part::SOURCE], words[part::ORDINAL]) = (origin.into(), source, ordinal.into());
        words[part::NAME] = self.add_text(&logical.name);
        words[part::CHECKPOINTS] = self.add_list(logical.checkpoints.iter().map(checkpoint_words));
        words[part::INPUTS] = self.add_list(logical.inputs.iter().map(input_words));
        self.words.extend(words);
        (self.words.len() - part::WORDS) as i64
    }

    fn aim_words(&mut self, Aim { test, run, at, until, pause }: &Aim, order: Order) -> [i64; aim::WORDS] {
        let mut words = [0; aim::WORDS];
        (words[aim::TEST], words[aim::RUN]) = (self.add_text(test.as_deref().unwrap_or_default()), (*run).into());
        (words[aim::AT], words[aim::UNTIL], words[aim::MEETS]) = (at.key, until.key, pause.is_none().into());
        match pause {
            Some(Pause { thread, visit, millis, patience, gate, hurries }) => {
                (words[aim::THREAD], words[aim::VISIT]) = (*thread, (*visit).into());
                (words[aim::LIMIT], words[aim::PATIENCE]) = ((*millis).into(), (*patience).into());
                words[aim::HURRIES] = (*hurries).into();
                (words[aim::GATE], words[aim::GATE_THREAD], words[aim::GATE_VISIT]) =
                    gate.as_ref().map_or((at.key, 0, 0), |gate| (gate.at.key, gate.thread, gate.visit.into()));
            }
            None if order == Order::Swapped => words.swap(aim::AT, aim::UNTIL),
            None => {}
        }
        words
    }

    fn add_list(&mut self, items: impl ExactSizeIterator<Item = impl IntoIterator<Item = i64>>) -> i64 {
        let start = self.words.len();
        self.words.push(items.len() as i64);
        self.words.extend(items.flatten());
        start as i64
    }

    fn add_text(&mut self, text: &str) -> i64 {
        self.texts.push(text.to_owned());
        self.texts.len() as i64 - 1
    }
}

fn checkpoint_words(Checkpoint(place, visit, phase, action, waits): &Checkpoint) -> impl Iterator<Item = i64> {
    let mut words = [0; WORDS];
    (words[PLACE], words[VISIT]) = ((*place).into(), (*visit).into());
    (words[IS_AFTER], words[WAITS]) = ((*phase == Phase::After).into(), waits.len() as i64);
    words[ACTION] = match *action {
        Action::Go => GO,
        Action::Stop => STOP,
        Action::Goal => GOAL,
        Action::Wake(rank) => rank.into(),
    };
    let wait_words = |&(logical, passed): &(u32, u32)| {
        let mut words = [0; WAIT_WORDS];
        (words[AWAITED], words[PASSED]) = (logical.into(), passed.into());
        words
    };
    words.into_iter().chain(waits.iter().flat_map(wait_words))
}

fn input_words(&Input(place, visit, value): &Input) -> [i64; INPUT_WORDS] {
    let mut words = [0; INPUT_WORDS];
    (words[PLACE], words[VISIT], words[VALUE]) = (place.into(), visit.into(), value);
    words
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
