//! Asks Z3 for inputs that meet some conditions.

use std::cell::Cell;
use std::collections::BTreeSet;
use std::time::{Duration, Instant};

use racewit_trace::exploration::{Input, Sort};
use z3::ast::{BV, Bool};
use z3::{Params, SatResult};

use super::smt;
use super::terms::{TermId, Terms};

/// How long it may take to make a core smaller or a model nearer.
const REFINEMENT: Duration = Duration::from_secs(2);
const MAX_MEGABYTES: u32 = 2048;
/// An input is moved no further than it must be, by these steps, since it may be a size or a number of rounds.
const DISTANCES: [i64; 6] = [0, 1, 8, 128, 4096, 1 << 20];

/// The inputs that have to change, with their new bits.
type Changes = Vec<(TermId, i64)>;

pub enum Answer {
    Feasible(Changes),
    /// The conditions that rule the goal out, with none to spare.
    Infeasible(Vec<TermId>),
    Unknown,
}

/// A question about one path: can the goal hold, or fail, together with the conditions?
pub struct Query<'a> {
    pub terms: &'a Terms,
    /// The inputs as the path had them. With these values, all the conditions hold.
    pub inputs: &'a [(TermId, Input)],
    pub conditions: &'a [TermId],
    pub deadline: Instant,
}

impl Query<'_> {
    /// Finds inputs with which the goal holds.
    pub fn reach(&self, goal: TermId) -> Answer {
        let Some(session) = Session::new(self, goal, true) else { return Answer::Unknown };
        match session.decide() {
            (SatResult::Sat, any) => session.nearest_model().or(any).map_or(Answer::Unknown, Answer::Feasible),
            (SatResult::Unsat, _) => Answer::Infeasible(session.least_core()),
            (SatResult::Unknown, _) => Answer::Unknown,
        }
    }

    /// If the conditions imply this one, gives those that do.
    pub fn implying(&self, condition: TermId) -> Option<Vec<TermId>> {
        let session = Session::new(self, condition, false)?;
        (session.decide().0 == SatResult::Unsat).then(|| session.least_core())
    }

    /// The conditions that share inputs with the goal, directly or through others. The rest hold as they are.
    fn slice(&self, goal: TermId) -> (Vec<TermId>, BTreeSet<TermId>) {
        let mut inputs: BTreeSet<TermId> = self.terms.inputs(goal).iter().copied().collect();
        let (mut related, mut rest) = (Vec::new(), self.conditions.to_vec());
        loop {
            let before = related.len();
            related.extend(rest.extract_if(.., |it| self.terms.inputs(*it).iter().any(|it| inputs.contains(it))));
            if related.len() == before {
                return (related, inputs);
            }
            inputs.extend(related[before..].iter().flat_map(|&condition| self.terms.inputs(condition)));
        }
    }
}

/// A solver that holds the goal. Each condition and each distance is turned on by assuming its switch.
struct Session<'a> {
    solver: z3::Solver,
    conditions: Vec<TermId>,
    inputs: Vec<&'a (TermId, Input)>,
    deadline: Cell<Instant>,
}

impl<'a> Session<'a> {
    fn new(query: &Query<'a>, goal: TermId, holds: bool) -> Option<Self> {
        let (conditions, related) = query.slice(goal);
        let inputs: Vec<_> = query.inputs.iter().filter(|(id, _)| related.contains(id)).collect();
        let used = smt::closure(query.terms, &[&conditions[..], &[goal]].concat());
        let mut script: String = used.iter().map(|&id| smt::define(query.terms, id)).collect();
        let mut switch = |name: String, condition: String| {
            script += &format!("(declare-const {name} Bool)(assert (=> {name} {condition}))\n");
        };
        conditions.iter().for_each(|&condition| switch(switch_name(condition), smt::name(condition)));
        for (id, input) in &inputs {
            distances(input).iter().for_each(|&distance| switch(near_name(*id, distance), near(*id, input, distance)));
        }
        let domains: String = inputs.iter().map(|(id, input)| domain(*id, input)).collect();
        script += &format!("(assert (and {domains} (= {} {holds})))", smt::name(goal));

        let has_floats = used.iter().any(|&id| query.terms.sort(id).is_floating());
        let solver = if has_floats { z3::Solver::new() } else { z3::Solver::new_for_logic("QF_BV")? };
        solver.from_string(script);
        let deadline = Cell::new(query.deadline);
        // Z3 takes nothing from a script that it cannot read, and would then call anything feasible.
        (!solver.get_assertions().is_empty()).then_some(Self { solver, conditions, inputs, deadline })
    }

    /// Whether all conditions can be met, and how. Z3 simplifies a query far more if it has no assumptions, so this
    /// takes a solver of its own. What follows only refines the answer, and gets less time.
    fn decide(&self) -> (SatResult, Option<Changes>) {
        let whole = z3::Solver::new();
        self.solver.get_assertions().into_iter().chain(self.switches(&self.conditions)).for_each(|it| whole.assert(it));
        let result = if self.limit(&whole) { whole.check() } else { SatResult::Unknown };
        self.deadline.set(self.deadline.get().min(Instant::now() + REFINEMENT));
        (result, (result == SatResult::Sat).then(|| self.changes(&whole)).flatten())
    }

    fn switches(&self, conditions: &[TermId]) -> Vec<Bool> {
        conditions.iter().map(|&condition| Bool::new_const(switch_name(condition))).collect()
    }

    fn check(&self, assumptions: &[Bool]) -> SatResult {
        if self.limit(&self.solver) { self.solver.check_assumptions(assumptions) } else { SatResult::Unknown }
    }

    /// Tells a solver how much time is left, and gives whether there is any.
    fn limit(&self, solver: &z3::Solver) -> bool {
        let left = self.deadline.get().saturating_duration_since(Instant::now());
        let mut params = Params::new();
        params.set_u32("timeout", left.as_millis().clamp(1, u128::from(u32::MAX - 1)) as u32);
        params.set_u32("max_memory", MAX_MEGABYTES);
        solver.set_params(&params);
        !left.is_zero()
    }

    /// Drops each condition of Z3's core in turn, unless the rest can then be met.
    fn least_core(&self) -> Vec<TermId> {
        let switches = self.switches(&self.conditions);
        let named =
            if self.check(&switches) == SatResult::Unsat { self.solver.get_unsat_core() } else { switches.clone() };
        let all = self.conditions.iter().zip(switches);
        let mut core: Vec<TermId> = all.filter(|(_, switch)| named.contains(switch)).map(|(&id, _)| id).collect();
        for condition in core.clone() {
            let rest: Vec<TermId> = core.iter().copied().filter(|&other| other != condition).collect();
            if self.check(&self.switches(&rest)) == SatResult::Unsat {
                core = rest;
            }
        }
        core
    }

    /// Holds every input where it is, and gives way wherever that cannot be met.
    fn nearest_model(&self) -> Option<Changes> {
        let mut ladders: Vec<&[i64]> = self.inputs.iter().map(|(_, input)| distances(input)).collect();
        loop {
            let switch =
                |index: usize| Some(Bool::new_const(near_name(self.inputs[index].0, *ladders[index].first()?)));
            let wishes = (0..ladders.len()).filter_map(switch).chain(self.switches(&self.conditions));
            match self.check(&wishes.collect::<Vec<_>>()) {
                SatResult::Sat => return self.changes(&self.solver),
                SatResult::Unknown => return None,
                SatResult::Unsat => {}
            }
            let core = self.solver.get_unsat_core();
            let in_core = (0..ladders.len()).filter(|&index| switch(index).is_some_and(|it| core.contains(&it)));
            let tightest = in_core.max_by_key(|&index| ladders[index].len())?;
            ladders[tightest] = &ladders[tightest][1..];
        }
    }

    fn changes(&self, solver: &z3::Solver) -> Option<Changes> {
        let (model, mut changes) = (solver.get_model()?, Vec::new());
        for (id, input) in &self.inputs {
            let width = smt::width(input.sort);
            let bits = model.eval(&BV::new_const(smt::bits_name(*id), width), true)?.as_u64()?;
            let bits = if width == 64 { bits as i64 } else { (bits as i32).into() };
            changes.extend((bits != input.bits).then_some((*id, bits)));
        }
        Some(changes)
    }
}

fn switch_name(condition: TermId) -> String {
    format!("if{}", condition.0)
}

fn near_name(input: TermId, distance: i64) -> String {
    format!("near{}by{distance}", input.0)
}

/// Bits that are close say nothing of two `double`s.
fn distances(input: &Input) -> &'static [i64] {
    if input.sort.is_floating() { &DISTANCES[..1] } else { &DISTANCES }
}

fn near(id: TermId, input: &Input, distance: i64) -> String {
    let least = i64::MIN >> (64 - smt::width(input.sort));
    let (low, high) = (input.bits.saturating_sub(distance).max(least), input.bits.saturating_add(distance).min(!least));
    smt::within(input.sort, &smt::bits_name(id), low, high)
}

/// The values that an input can have. A number that is parsed is kept finite.
fn domain(id: TermId, input: &Input) -> String {
    let (low, high) = match (input.range, input.sort) {
        (Some(range), _) => range,
        (None, Sort::Boolean) => (0, 1),
        (None, Sort::Byte) => (i8::MIN.into(), i8::MAX.into()),
        (None, Sort::Char) => (0, u16::MAX.into()),
        (None, Sort::Short) => (i16::MIN.into(), i16::MAX.into()),
        (None, Sort::Int | Sort::Long) => return " true".into(),
        (None, Sort::Float | Sort::Double) => {
            return format!("(not (or (fp.isNaN {0}) (fp.isInfinite {0})))", smt::name(id));
        }
    };
    smt::within(input.sort, &smt::bits_name(id), low, high)
}
