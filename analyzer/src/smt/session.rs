//! Z3 itself.

use std::time::{Duration, Instant};

use racewit_trace::{EventId, ThreadId};
use rustc_hash::FxHashMap;
use z3::ast::{Bool, Int};
use z3::{Params, SatResult};

use super::formula::Formula;
use super::solver::{Answer, GaveUp, Model, Problem};
use crate::point::{Edge, Point};

/// How many times preferences are dropped before any model will do.
const PREFERENCE_ROUNDS: usize = 24;

/// One problem's constraints, on which goals are pushed and popped.
pub struct Session {
    solver: z3::Solver,
    /// Assuming one turns a preference on.
    switches: Vec<Bool>,
    times: FxHashMap<Point, Int>,
    ranks: FxHashMap<ThreadId, Int>,
    wakes: FxHashMap<(EventId, EventId), Bool>,
}

impl Session {
    pub fn new(Problem { constraints, preferences }: Problem) -> Self {
        let mut session = Self {
            solver: z3::Solver::new(),
            switches: preferences.iter().map(|_| Bool::fresh_const("prefer")).collect(),
            times: FxHashMap::default(),
            ranks: FxHashMap::default(),
            wakes: FxHashMap::default(),
        };
        for constraint in &constraints {
            let constraint = session.translate(constraint);
            session.solver.assert(constraint);
        }
        for (number, preference) in preferences.iter().enumerate() {
            let preference = session.translate(preference);
            session.solver.assert(session.switches[number].implies(preference));
        }
        session
    }

    pub fn answer(&mut self, goal: &Formula, time: Duration) -> Answer {
        let deadline = Instant::now() + time;
        // The goal's own events mean nothing to later goals, and must not show up in their models.
        let lasting = self.times.clone();
        let goal = self.translate(goal);
        self.solver.push();
        self.solver.assert(goal);
        let answer = self.search(deadline);
        self.solver.pop(1);
        self.times = lasting;
        answer
    }

    fn search(&self, deadline: Instant) -> Answer {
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

    fn check(&self, assumptions: &[Bool], deadline: Instant) -> Result<bool, GaveUp> {
        let mut params = Params::new();
        params.set_u32("timeout", deadline.saturating_duration_since(Instant::now()).as_millis() as u32 + 1);
        self.solver.set_params(&params);
        match self.solver.check_assumptions(assumptions) {
            SatResult::Sat => Ok(true),
            SatResult::Unsat => Ok(false),
            SatResult::Unknown => Err(GaveUp),
        }
    }

    fn model(&self) -> Result<Model, GaveUp> {
        let model = self.solver.get_model().ok_or(GaveUp)?;
        let time = |(&point, time): (&Point, &Int)| Some((model.eval(time, true)?.as_i64()?, point));
        let mut order = self.times.iter().map(time).collect::<Option<Vec<_>>>().ok_or(GaveUp)?;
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
