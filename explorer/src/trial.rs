//! A run that is yet to be made.

use std::collections::BTreeSet;
use std::rc::Rc;

use racewit_trace::exploration::Inputs;
use racewit_trace::launch::Order;
use racewit_trace::witness::Witness;

use crate::schedules::Sighting;

/// How to make a run.
#[derive(Clone, Debug, Default)]
pub struct Trial {
    /// What the program is to see in place of what it is given or would draw.
    pub inputs: Inputs,
    /// With none, threads run one at a time.
    pub steering: Option<Steering>,
    /// Trials with one number are meant to take the same branches on their inputs.
    pub(crate) path: u64,
    /// The path up to the branch that the inputs were solved for; see `Fork::route_to`.
    pub(crate) route: Option<u64>,
    /// The names of the inputs that the solver has changed on the way to this trial.
    pub(crate) changed: BTreeSet<String>,
}

impl Trial {
    /// The inputs whose values the search has chosen.
    pub fn chosen_inputs(&self) -> Inputs {
        self.inputs.clone().into_iter().filter(|(name, _)| self.changed.contains(name)).collect()
    }
}

/// The schedule that a run starts with. After that it runs freely.
#[derive(Clone, Debug)]
pub struct Steering {
    /// It has no inputs of its own.
    pub witness: Rc<Witness>,
    /// For a race, which access goes first.
    pub order: Order,
    /// The reads that this witness and those before it have changed, the last one last.
    pub(crate) pins: Vec<Sighting>,
    /// If the last of those is a hand-over that is missed, that in words.
    pub(crate) missed: Option<String>,
}
