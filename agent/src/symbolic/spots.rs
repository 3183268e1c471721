//! The followed instructions. Code passes a spot's number to the hooks, which hand it back with their operands.

use racewit_trace::exploration::{Operator, Relation, Sort};

#[derive(Clone, Debug)]
pub struct Spot {
    /// The same in every run.
    pub key: i64,
    /// For people: `Cart.java:41`.
    pub at: String,
    pub role: Role,
}

#[derive(Clone, Debug)]
pub enum Role {
    /// It applies an operator to operands of these types.
    Compute(Operator, Vec<Sort>),
    /// It compares two `int`s, of which the second may be a 0 that is not passed.
    Compare(Relation),
    /// It switches on these keys, in groups with one target.
    Switch(Vec<Vec<i32>>),
    /// It indexes an array, whose length is passed second.
    Index,
    /// It makes an array of this length.
    Length,
    /// It divides by this.
    Divisor,
    /// It has no model. The text names it.
    Unmodelled(String),
}

/// By number.
#[derive(Default)]
pub struct Spots(Vec<Spot>);

impl Spots {
    pub fn add(&mut self, spot: Spot) -> i32 {
        self.0.push(spot);
        self.0.len() as i32 - 1
    }

    pub fn get(&self, number: u32) -> Option<&Spot> {
        self.0.get(number as usize)
    }
}
