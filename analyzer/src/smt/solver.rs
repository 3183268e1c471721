//! Z3, on a thread of its own, so that a query that hangs or dies can be left behind.

use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::time::{Duration, Instant};

use racewit_trace::{EventId, ThreadId};
use rustc_hash::FxHashMap;
use z3::ast::{Bool, Int};
use z3::{Params, SatResult};

use super::formula::Formula;
use crate::Why;
use crate::budget::Budget;
use crate::point::{Edge, Point};

/// Z3 gives up above this, counted over all of its threads.
const MAX_MEGABYTES: u32 = 2048;

/// How often a waiting caller looks whether it should stop.
const POLL: Duration = Duration::from_millis(20);

/// Z3 takes a query's time-out as 32 bits of milliseconds.
const LONGEST_QUERY: Duration = Duration::from_millis(u32::MAX as u64 - 1);

/// How many times preferences are dropped before any model will do.
const PREFERENCE_ROUNDS: usize = 24;

/// An incremental solver for one set of constraints. What it learns on one goal carries over to the next.
pub struct Solver {
    queries: Sender<Query>,
    answers: Receiver<Result<Option<Model>, Why>>,
}

/// An order of the events in a formula.
pub struct Model {
    /// Those before the end, in their order.
    pub run: Vec<EventId>,
    /// Notifies, each with the wait that it ends.
    pub wakes: Vec<(EventId, EventId)>,
}

struct Query {
    goal: Formula,
    deadline: Instant,
}

impl Solver {
    /// Models satisfy `constraints`, and as many `preferences` as can be had cheaply.
    pub fn new(constraints: Vec<Formula>, preferences: Vec<Formula>) -> Result<Self, Why> {
        let (queries, inbox) = mpsc::channel::<Query>();
        let (outbox, answers) = mpsc::channel();
        let serve = move || {
            let mut session = Session::new(&constraints, &preferences);
            inbox.iter().try_for_each(|query| outbox.send(session.answer(&query)).ok());
        };
        std::thread::Builder::new().name("z3".into()).stack_size(64 << 20).spawn(serve).map_err(|_| Why::Solver)?;
        Ok(Self { queries, answers })
    }

    /// A model that satisfies the goal too, if there is one. After an error the solver is of no more use.
    pub fn solve(&self, goal: Formula, budget: Budget) -> Result<Option<Model>, Why> {
        let deadline = Instant::now() + budget.remaining().min(LONGEST_QUERY);
        self.queries.send(Query { goal, deadline }).map_err(|_| Why::Solver)?;
        loop {
            match self.answers.recv_timeout(POLL) {
                Ok(answer) => return answer.map_err(|why| budget.check().err().unwrap_or(why)),
                Err(RecvTimeoutError::Timeout) => budget.check()?,
                Err(RecvTimeoutError::Disconnected) => return Err(Why::Solver),
            }
        }
    }
}

struct Session {
    solver: z3::Solver,
    /// Assuming one turns a preference on.
    switches: Vec<Bool>,
    times: FxHashMap<Point, Int>,
    ranks: FxHashMap<ThreadId, Int>,
    wakes: FxHashMap<(EventId, EventId), Bool>,
}

impl Session {
    fn new(constraints: &[Formula], preferences: &[Formula]) -> Self {
        let mut session = Self {
            solver: z3::Solver::new(),
            switches: preferences.iter().map(|_| Bool::fresh_const("prefer")).collect(),
            times: FxHashMap::default(),
            ranks: FxHashMap::default(),
            wakes: FxHashMap::default(),
        };
        for constraint in constraints {
            let constraint = session.translate(constraint);
            session.solver.assert(constraint);
        }
        for (number, preference) in preferences.iter().enumerate() {
            let preference = session.translate(preference);
            session.solver.assert(session.switches[number].implies(preference));
        }
        session
    }

    fn answer(&mut self, query: &Query) -> Result<Option<Model>, Why> {
        // The goal's own events mean nothing to later goals, and must not show up in their models.
        let lasting = self.times.clone();
        let goal = self.translate(&query.goal);
        self.solver.push();
        self.solver.assert(goal);
        let answer = self.search(query.deadline);
        self.solver.pop(1);
        self.times = lasting;
        answer
    }

    fn search(&self, deadline: Instant) -> Result<Option<Model>, Why> {
        if !self.check(&[], deadline)? {
            return Ok(None);
        }
        let any_model = self.model()?;
        let now = Instant::now();
        let deadline = now + deadline.saturating_duration_since(now) / 2;
        let mut wishes = self.switches.clone();
        for _ in 0..PREFERENCE_ROUNDS {
            match self.check(&wishes, deadline) {
                Ok(true) => return self.model().map(Some),
                Ok(false) => {
                    let core = self.solver.get_unsat_core();
                    wishes.retain(|wish| !core.contains(wish));
                }
                Err(_) => break,
            }
        }
        Ok(Some(any_model))
    }

    fn check(&self, assumptions: &[Bool], deadline: Instant) -> Result<bool, Why> {
        let mut params = Params::new();
        params.set_u32("timeout", deadline.saturating_duration_since(Instant::now()).as_millis() as u32 + 1);
        params.set_u32("max_memory", MAX_MEGABYTES);
        self.solver.set_params(&params);
        match self.solver.check_assumptions(assumptions) {
            SatResult::Sat => Ok(true),
            SatResult::Unsat => Ok(false),
            SatResult::Unknown => Err(Why::Solver),
        }
    }

    fn model(&self) -> Result<Model, Why> {
        let model = self.solver.get_model().ok_or(Why::Solver)?;
        let time = |(&point, time): (&Point, &Int)| Some((model.eval(time, true)?.as_i64()?, point));
        let mut order = self.times.iter().map(time).collect::<Option<Vec<_>>>().ok_or(Why::Solver)?;
        // An event that ties with the end need not run, so the end goes first.
        order.sort_unstable_by_key(|&(time, point)| (time, point != Point::End, point));
        let run = order.into_iter().map_while(|(_, point)| match point {
            Point::Event(event) => Some(event),
            Point::End => None,
        });
        let holds = |flag: &Bool| model.eval(flag, true).and_then(|value| value.as_bool()) == Some(true);
        let wakes = self.wakes.iter().filter(|(_, flag)| holds(flag)).map(|(&pair, _)| pair);
        Ok(Model { run: run.collect(), wakes: wakes.collect() })
    }

    fn translate(&mut self, formula: &Formula) -> Bool {
        let mut translate_all = |parts: &[Formula]| parts.iter().map(|part| self.translate(part)).collect::<Vec<_>>();
        match formula {
            Formula::Known(holds) => Bool::from_bool(*holds),
            Formula::All(parts) => Bool::and(&translate_all(parts)),
            Formula::Any(parts) => Bool::or(&translate_all(parts)),
            Formula::Before(Edge(first, second)) => {
                let [first, second] = [first, second].map(|&point| variable(&mut self.times, point));
                first.lt(second)
            }
            Formula::RanksBelow(lower, higher) => {
                let [lower, higher] = [lower, higher].map(|&thread| variable(&mut self.ranks, thread));
                lower.lt(higher)
            }
            Formula::Wakes { notify, wait, holds } => {
                let flag = self.wakes.entry((*notify, *wait)).or_insert_with(|| Bool::fresh_const("wakes"));
                if *holds { flag.clone() } else { flag.not() }
            }
            Formula::AtLeast(parts, needed) => {
                let parts: Vec<_> = parts.iter().map(|(part, weight)| (self.translate(part), *weight)).collect();
                Bool::pb_ge(&parts.iter().map(|(part, weight)| (part, *weight)).collect::<Vec<_>>(), *needed)
            }
        }
    }
}

fn variable<K: Eq + std::hash::Hash>(variables: &mut FxHashMap<K, Int>, key: K) -> Int {
    variables.entry(key).or_insert_with(|| Int::fresh_const("order")).clone()
}
