//! The search for inputs: depth first through the tree of paths, negating the last open branch.
//!
//! It follows Ibing, "Efficient Data-Race Detection with Dynamic Symbolic Execution". A JVM runs a path to its end
//! before the search sees it, so what `pruning` saves is the paths that would fork off it.

mod branches;
mod path;
mod pruning;
mod smt;
mod solver;
mod terms;
mod turn;

use std::collections::VecDeque;
use std::rc::Rc;
use std::time::Instant;

use branches::Branches;
use path::Path;
use pruning::{Cores, PruneFormulas};
use racewit_analyzer::Control;
use racewit_trace::exploration::{Input, Note, Term};
use rustc_hash::FxHashSet;
use solver::{Answer, Query};
use terms::{TermId, Terms};
use turn::Turn;

use crate::{Coverage, Gap, Gaps, Options, Trial};

pub struct InputSearch<'a> {
    options: Options<'a>,
    control: &'a Control,
    terms: Terms,
    branches: Branches,
    formulas: PruneFormulas,
    /// The forks from the root down to where the search is.
    stack: Vec<Level>,
    /// Outside the tree, and wanted only while their branches are uncovered.
    shortcuts: VecDeque<Turn>,
    later_rounds: VecDeque<Turn>,
    pruned: VecDeque<Turn>,
    /// The routes that a run has taken, and those that the search has taken up.
    taken: FxHashSet<u64>,
    claimed: FxHashSet<u64>,
    sought_past_loops: FxHashSet<TermId>,
    decisive_inputs: FxHashSet<TermId>,
    paths: u64,
}

struct Level {
    path: Rc<Path>,
    fork: usize,
    open: Vec<Turn>,
    /// Of the infeasible branches at this fork and below it.
    cores: Cores,
}

impl<'a> InputSearch<'a> {
    pub fn new(options: Options<'a>, control: &'a Control) -> Self {
        let (terms, branches, formulas, stack, taken, claimed, sought_past_loops, decisive_inputs) = Default::default();
        let [shortcuts, later_rounds, pruned] = Default::default();
        Self {
            options,
            control,
            terms,
            branches,
            formulas,
            stack,
            shortcuts,
            later_rounds,
            pruned,
            taken,
            claimed,
            sought_past_loops,
            decisive_inputs,
            paths: 0,
        }
    }

    /// Adds a run's path to the tree.
    pub fn learn(&mut self, trial: &Trial, notes: &[Vec<Note>], gaps: &mut Gaps) {
        for note in notes.iter().flatten() {
            if let Note::Approximation { what, times } = note {
                gaps.add(Gap::Approximation(what.clone()), *times);
            }
        }
        let path = Rc::new(Path::new(trial, notes, &mut self.terms));
        let choices: Vec<usize> = (0..path.forks.len()).filter(|&at| path.forks[at].conditions.len() > 1).collect();
        let last_new_site = choices.iter().copied().rfind(|&at| !self.branches.has_site(path.forks[at].site));
        self.branches.add(&path);
        self.decisive_inputs.extend(choices.iter().flat_map(|&at| self.terms.inputs(path.forks[at].condition())));
        let routes: Vec<u64> = choices.iter().map(|&at| path.forks[at].route_to(path.forks[at].outcome)).collect();
        gaps.add(Gap::LeftPath, trial.route.is_some_and(|route| !routes.contains(&route)).into());
        if trial.steering.is_some() {
            // Another schedule has another tree, which is searched only for what is new in it.
            choices.iter().for_each(|&fork| self.shortcuts.extend(Turn::others(&path, fork)));
            self.shortcuts.retain(|turn| !self.branches.is_covered(turn.branch()));
            return;
        }
        self.claimed.extend(&routes);
        self.taken.extend(routes);
        let mut is_pruned = false;
        for fork in choices {
            let turns = Turn::others(&path, fork).filter(|turn| self.claimed.insert(turn.route()));
            let turns: Vec<Turn> = turns.collect();
            if !turns.is_empty() {
                is_pruned = is_pruned || Some(fork) > last_new_site && self.prune(&path, fork);
                self.descend(&path, fork, turns, is_pruned);
            }
        }
    }

    /// The next path in the tree, or else a shortcut to a branch that the tree did not cover.
    pub fn next(&mut self, gaps: &mut Gaps) -> Option<Trial> {
        while !self.must_stop()
            && let Some(mut level) = self.stack.pop()
        {
            let Some(turn) = level.open.pop() else {
                let cores = self.formulas.backtrack(&level.path, level.fork, level.cores);
                self.hand_up(cores);
                continue;
            };
            self.stack.push(level);
            match self.attempt(&turn, gaps) {
                Ok(trial) => return Some(trial),
                Err(cores) => self.hand_up(cores),
            }
        }
        while !self.must_stop() {
            let turn = self.shortcuts.pop_front()?;
            if !self.branches.is_covered(turn.branch())
                && let Ok(trial) = self.attempt(&turn, gaps)
            {
                return Some(trial);
            }
        }
        None
    }

    /// The next path that differs only in a late round of a loop.
    pub fn next_round(&mut self, gaps: &mut Gaps) -> Option<Trial> {
        self.next_among(|this| this.later_rounds.pop_front(), gaps)
    }

    pub fn next_pruned(&mut self, gaps: &mut Gaps) -> Option<Trial> {
        self.next_among(|this| this.pruned.pop_front(), gaps)
    }

    pub fn coverage(&self) -> Coverage {
        let is_untaken = |turn: &&Turn| !self.taken.contains(&turn.route());
        let open = self.stack.iter().flat_map(|level| &level.open).chain(&self.later_rounds).filter(is_untaken);
        let wanted = self.shortcuts.iter().filter(|turn| !self.branches.is_covered(turn.branch()));
        Coverage {
            inputs: self.decisive_inputs.len() as u64,
            branches: self.branches.total(),
            uncovered: self.branches.uncovered(),
            pruned: self.pruned.iter().filter(is_untaken).count() as u64,
            untried: open.chain(wanted).count() as u64,
            ..Coverage::default()
        }
    }

    /// Gives whether the rest of a path, from this fork on, can cover no new branch.
    fn prune(&mut self, path: &Path, fork: usize) -> bool {
        let conditions = path.conditions_before(fork);
        let implied = || self.formulas.implied(path, fork, &self.query(path, &conditions), &self.branches);
        self.options.prunes.then(implied).flatten().map(|cores| self.hand_up(cores)).is_some()
    }

    /// A formula speaks of inputs, not of variables, which may hold other terms on this path. So even where the path
    /// is pruned, the solver is asked about each uncovered branch on it.
    fn descend(&mut self, path: &Rc<Path>, fork: usize, turns: Vec<Turn>, is_pruned: bool) {
        let mut open = Vec::new();
        for turn in turns {
            match (self.branches.is_covered(turn.branch()), is_pruned) {
                (true, _) if turn.is_late_round() => self.later_rounds.push_back(turn),
                (true, true) => self.pruned.push_back(turn),
                (false, true) => self.shortcuts.push_back(turn),
                (_, false) => open.push(turn),
            }
        }
        if !is_pruned {
            self.stack.push(Level { path: Rc::clone(path), fork, open, cores: Cores::new() });
        }
    }

    fn hand_up(&mut self, mut cores: Cores) {
        if let Some(level) = self.stack.last_mut() {
            level.cores.append(&mut cores);
        }
    }

    fn next_among(&mut self, pop: impl Fn(&mut Self) -> Option<Turn>, gaps: &mut Gaps) -> Option<Trial> {
        while !self.must_stop() {
            let turn = pop(self)?;
            if let Ok(trial) = self.solve(&turn, gaps) {
                return Some(trial);
            }
        }
        None
    }

    /// As [`Self::solve`], but puts the turn off if it is a late round whose branch has been covered meanwhile.
    fn attempt(&mut self, turn: &Turn, gaps: &mut Gaps) -> Result<Trial, Cores> {
        if turn.is_late_round() && self.branches.is_covered(turn.branch()) {
            self.later_rounds.push_back(turn.clone());
            return Err(Cores::new());
        }
        self.solve(turn, gaps)
    }

    /// Finds inputs that take a turn, or gives the core that rules it out.
    fn solve(&mut self, turn: &Turn, gaps: &mut Gaps) -> Result<Trial, Cores> {
        let Turn { path, fork, skips_loops, .. } = turn;
        if path.trial.steering.is_none() && self.taken.contains(&turn.route()) {
            return Err(Cores::new());
        }
        let loops: FxHashSet<i64> = path.forks.iter().filter(|fork| fork.round > 1).map(|fork| fork.site).collect();
        let is_of_loop = |it: &TermId| path.position(*it).is_some_and(|at| loops.contains(&path.forks[at].site));
        let mut conditions = path.conditions_before(*fork);
        conditions.retain(|condition| !(*skips_loops && is_of_loop(condition)));
        match self.query(path, &conditions).reach(turn.condition()) {
            Answer::Feasible(changes) => {
                self.paths += 1;
                let route = (!skips_loops).then(|| turn.route());
                Ok(Trial { path: self.paths, route, ..path.trial_with(*fork, &changes) })
            }
            Answer::Infeasible(core) => {
                // A run without the loops' conditions may miss its branch, so each condition gets only one.
                if core.iter().any(is_of_loop) && self.sought_past_loops.insert(turn.condition()) {
                    self.shortcuts.push_back(Turn { skips_loops: true, ..turn.clone() });
                }
                Err(Cores::from([(turn.branch(), core)]))
            }
            Answer::Unknown => {
                gaps.add(Gap::Unsolved(turn.fork().at.clone()), 1);
                Err(Cores::new())
            }
        }
    }

    fn query<'q>(&'q self, path: &'q Path, conditions: &'q [TermId]) -> Query<'q> {
        let own = Instant::now() + self.options.analysis.budget;
        let deadline = self.options.deadline.map_or(own, |deadline| deadline.min(own));
        Query { terms: &self.terms, inputs: &path.inputs, conditions, deadline }
    }

    fn must_stop(&self) -> bool {
        self.control.is_cancelled() || self.options.deadline.is_some_and(|deadline| Instant::now() >= deadline)
    }
}

/// The inputs that a run saw.
pub fn noted(notes: &[Vec<Note>]) -> impl Iterator<Item = &Input> {
    notes.iter().flatten().filter_map(|note| match note {
        Note::Term(Term::Input(input)) => Some(input),
        _ => None,
    })
}
