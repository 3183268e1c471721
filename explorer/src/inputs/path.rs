//! The decisions that one run made on its inputs.

use std::hash::BuildHasher;

use racewit_trace::exploration::{Decision, Input, Inputs, Note, Operator, Relation, Source, Term, Test};
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::terms::{Node, TermId, Terms};
use crate::Trial;

/// An instruction and one of its outcomes: a branch, in the sense of branch coverage.
pub type Branch = (i64, u32);

pub struct Path {
    /// What led to it.
    pub trial: Trial,
    pub forks: Vec<Fork>,
    /// In the order in which the run first saw them.
    pub inputs: Vec<(TermId, Input)>,
    /// The inputs with which another run sees what this one saw.
    seen: Inputs,
    /// By condition that held: the first fork that has it.
    positions: FxHashMap<TermId, usize>,
}

/// A decision. One with a single outcome only constrains those after it.
pub struct Fork {
    pub site: i64,
    pub at: String,
    /// By outcome.
    pub conditions: Vec<TermId>,
    pub outcome: u32,
    /// How many forks at this site the path has up to here.
    pub visit: u32,
    /// Likewise, but counting only those on the same inputs, as the rounds of a loop are.
    pub round: u32,
    /// Stands for the sites and outcomes of the forks before it.
    route: u64,
    inputs_before: usize,
}

impl Fork {
    pub fn condition(&self) -> TermId {
        self.conditions[self.outcome as usize]
    }

    pub fn outcomes(&self) -> std::ops::Range<u32> {
        0..self.conditions.len() as u32
    }

    /// Stands for the way to an outcome, in every run that takes it.
    pub fn route_to(&self, outcome: u32) -> u64 {
        FxBuildHasher.hash_one((self.route, self.site, outcome))
    }
}

impl Path {
    /// Reads the notes of a run's JVMs, one after the other.
    pub fn new(trial: &Trial, notes: &[Vec<Note>], terms: &mut Terms) -> Self {
        let (forks, inputs, positions) = Default::default();
        let path = Self { trial: trial.clone(), forks, inputs, seen: crate::inputs_seen(trial, notes), positions };
        let (ids, visits, rounds, drawn, known) = Default::default();
        let mut reader = Reader { path, terms, ids, visits, rounds, drawn, known };
        for notes in notes {
            reader.ids.clear();
            // A note that refers to a term which is not there ends what can be trusted of its JVM.
            notes.iter().try_for_each(|note| reader.read(note));
        }
        reader.path
    }

    /// The conditions that held before a fork.
    pub fn conditions_before(&self, fork: usize) -> Vec<TermId> {
        let firsts =
            self.forks[..fork].iter().enumerate().filter(|(at, fork)| self.positions[&fork.condition()] == *at);
        firsts.map(|(_, fork)| fork.condition()).collect()
    }

    /// The first fork at which a condition held.
    pub fn position(&self, condition: TermId) -> Option<usize> {
        self.positions.get(&condition).copied()
    }

    /// The same run with some inputs changed. After the fork, the clock is left to run.
    pub fn trial_with(&self, fork: usize, changes: &[(TermId, i64)]) -> Trial {
        let mut trial = Trial { inputs: self.seen.clone(), ..self.trial.clone() };
        for (index, (id, input)) in self.inputs.iter().enumerate() {
            if let Some(&(_, bits)) = changes.iter().find(|(changed, _)| changed == id) {
                trial.inputs.insert(input.name.clone(), input.text(bits));
                trial.changed.insert(input.name.clone());
            } else if input.source == Source::Clock && index < self.forks[fork].inputs_before {
                trial.inputs.insert(input.name.clone(), input.text(input.bits));
            } else if input.source == Source::Clock {
                trial.inputs.remove(&input.name);
            }
        }
        trial
    }
}

struct Reader<'a> {
    path: Path,
    terms: &'a mut Terms,
    /// By the JVM's own number for a term.
    ids: Vec<TermId>,
    visits: FxHashMap<i64, u32>,
    rounds: FxHashMap<(i64, Vec<TermId>), u32>,
    /// By input: whether each visit makes a new one.
    drawn: FxHashMap<TermId, bool>,
    known: FxHashSet<(i64, TermId)>,
}

impl Reader<'_> {
    fn read(&mut self, note: &Note) -> Option<()> {
        match note {
            Note::Term(term) => {
                let id = self.term(term)?;
                self.ids.push(id);
            }
            Note::Decision(decision) => self.decision(decision)?,
            Note::Approximation { .. } => {}
        }
        Some(())
    }

    fn term(&mut self, term: &Term) -> Option<TermId> {
        let node = match term {
            Term::Input(input) => return self.input(input),
            Term::Constant(sort, bits) => Node::Constant(*sort, *bits),
            Term::Apply(_, operands) if operands.is_empty() => return None,
            Term::Apply(operator, operands) => {
                Node::Apply(*operator, operands.iter().map(|&operand| self.id(operand)).collect::<Option<_>>()?)
            }
        };
        Some(self.terms.add(node))
    }

    fn input(&mut self, input: &Input) -> Option<TermId> {
        let id = self.terms.add(Node::Input(input.name.clone(), input.sort));
        if self.drawn.insert(id, input.source.is_drawn()).is_none() {
            self.path.inputs.push((id, input.clone()));
        }
        if let Some(floor) = input.floor {
            // Any thread can be held up, but none can be hurried: a sleep between two readings takes its time.
            let floor = self.id(floor)?;
            let elapsed = input.bits - self.path.inputs.iter().rfind(|(known, _)| *known == floor)?.1.bits;
            let least = self.terms.add(Node::Constant(input.sort, elapsed));
            let difference = self.terms.add(Node::Apply(Operator::Sub, vec![id, floor]));
            let condition = self.terms.add(Node::Holds(difference, Test::Compare(Relation::Ge, least.0), 1));
            self.fork(0, "", vec![condition], 0);
        }
        Some(id)
    }

    fn decision(&mut self, decision: &Decision) -> Option<()> {
        let test = match decision.test {
            Test::Compare(relation, right) => Test::Compare(relation, self.id(right)?.0),
            ref other => other.clone(),
        };
        let term = self.id(decision.term)?;
        let holds = |outcome| self.terms.add(Node::Holds(term, test.clone(), outcome));
        let conditions: Vec<TermId> = (0..test.outcomes()).map(holds).collect();
        if self.known.insert((decision.site, *conditions.get(decision.outcome as usize)?)) {
            self.fork(decision.site, &decision.at, conditions, decision.outcome);
        }
        Some(())
    }

    fn fork(&mut self, site: i64, at: &str, conditions: Vec<TermId>, outcome: u32) {
        let condition = conditions[outcome as usize];
        let named = self.terms.inputs(condition).iter().copied().filter(|input| !self.drawn[input]).collect();
        let [visit, round] = [self.visits.entry(site).or_default(), self.rounds.entry((site, named)).or_default()]
            .map(|count| std::mem::replace(count, *count + 1) + 1);
        let Path { forks, inputs, positions, .. } = &mut self.path;
        // How often a clock is read varies from run to run, so a fork with no choice is no part of a route.
        let route = forks.last().map_or(0, |last| match last.conditions.len() {
            1 => last.route,
            _ => last.route_to(last.outcome),
        });
        positions.entry(condition).or_insert(forks.len());
        let (at, inputs_before) = (at.to_owned(), inputs.len());
        forks.push(Fork { site, at, conditions, outcome, visit, round, route, inputs_before });
    }

    fn id(&self, number: u32) -> Option<TermId> {
        self.ids.get(number as usize).copied()
    }
}
