//! Writes what the hooks tell as notes for the search.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, Write};
use std::path::Path;

use racewit_trace::exploration::{Decision, Input, Note, Operator, Sort, Term, Test};
use rustc_hash::{FxHashMap, FxHashSet};

use super::spots::{Role, Spots};

/// A loop on an input decides without end, and the search has no use for its later rounds.
const MAX_DECISIONS_AT_SPOT: u32 = 256;
const MAX_DECISIONS: usize = 4096;
const MAX_TERMS: u32 = 1 << 18;
/// Each element of a shorter array is a branch. An index into a longer one is taken as it is.
const MAX_BRANCHING_LENGTH: i64 = 16;
/// The search makes no array longer than this, unless it was already.
const MAX_CHOSEN_LENGTH: i32 = 1 << 20;

/// A term's number, which is negative for a constant, and the value's bits.
#[derive(Clone, Copy)]
pub struct Operand(pub i32, pub i64);

#[derive(Default)]
pub struct Notes {
    pub(super) spots: Spots,
    /// Each note is written at once, since a run that hangs is killed.
    file: Option<File>,
    terms: u32,
    inputs: FxHashMap<(String, Sort), u32>,
    constants: FxHashMap<(Sort, i64), u32>,
    results: FxHashMap<(Operator, Vec<u32>), u32>,
    decided: FxHashSet<(u32, u32, Test)>,
    decisions_at: FxHashMap<u32, u32>,
    losses_at: FxHashMap<u32, u64>,
    pub(super) losses: BTreeMap<String, u64>,
}

impl Notes {
    pub fn open(&mut self, path: &Path) -> io::Result<()> {
        racewit_os::create_private(path).map(|file| self.file = Some(file))
    }

    /// Gives the number of an input's term.
    pub fn input(&mut self, input: Input) -> u32 {
        let key = (input.name.clone(), input.sort);
        let number = self.inputs.get(&key).copied().unwrap_or_else(|| self.add(Term::Input(input)));
        *self.inputs.entry(key).or_insert(number)
    }

    /// Gives the number of the term that a spot computes.
    pub fn apply(&mut self, spot: u32, operands: [Operand; 2]) -> Option<u32> {
        let Role::Compute(operator, sorts) = self.spots.get(spot)?.role.clone() else { return None };
        let operands: Vec<u32> = sorts.into_iter().zip(operands).map(|(sort, it)| self.operand(sort, it)).collect();
        let key = (operator, operands.clone());
        let number = self.results.get(&key).copied().unwrap_or_else(|| self.add(Term::Apply(operator, operands)));
        Some(*self.results.entry(key).or_insert(number))
    }

    /// Notes a decision, and gives whether more are wanted at its spot.
    pub fn decide(&mut self, number: u32, left: Operand, right: Operand) -> Option<bool> {
        let spot = self.spots.get(number)?.clone();
        let visits = self.decisions_at.get(&number).copied().unwrap_or(0);
        if visits == MAX_DECISIONS_AT_SPOT || self.decided.len() == MAX_DECISIONS || self.terms > MAX_TERMS {
            self.lose(format!("the branch at {} was taken too often to follow to the end", spot.at));
            return Some(false);
        }
        let (value, length) = (left.1, right.1);
        let (test, outcome) = match spot.role {
            Role::Compare(relation) => {
                (Test::Compare(relation, self.operand(Sort::Int, right)), relation.holds(value, right.1).into())
            }
            Role::Switch(groups) => {
                let outcome = groups.iter().position(|keys| keys.contains(&(value as i32))).unwrap_or(groups.len());
                (Test::Switch(groups), outcome as u32)
            }
            Role::Index if (0..length).contains(&value) && length <= MAX_BRANCHING_LENGTH => {
                (Test::Index(length as u32), value as u32)
            }
            Role::Index if (0..length).contains(&value) => {
                self.lose(format!("an index into a long array at {} was taken as it was", spot.at));
                (Test::Within(0, length as i32 - 1), 0)
            }
            Role::Length if value >= 0 => (Test::Within(0, MAX_CHOSEN_LENGTH.max(value as i32)), 0),
            Role::Divisor if value != 0 => (Test::NonZero, 0),
            // The instruction is about to throw.
            _ => return Some(true),
        };
        let term = self.operand(Sort::Int, left);
        if self.decided.insert((number, term, test.clone())) {
            self.decisions_at.insert(number, visits + 1);
            self.write(&Note::Decision(Decision { site: spot.key, at: spot.at, term, test, outcome }));
        }
        Some(true)
    }

    /// Counts a term that was lost at a spot.
    pub fn lose_at(&mut self, spot: u32) {
        *self.losses_at.entry(spot).or_default() += 1;
    }

    /// Counts something else that may make the search miss a path.
    pub fn lose(&mut self, what: String) {
        *self.losses.entry(what).or_default() += 1;
    }

    /// Notes what may be where the run failed.
    /// Writes the counts, as the JVM ends.
    pub fn finish(&mut self) {
        for (spot, times) in std::mem::take(&mut self.losses_at) {
            let Some(spot) = self.spots.get(spot) else { continue };
            let what = match &spot.role {
                Role::Unmodelled(what) => format!("an input was not followed through {what} at {}", spot.at),
                _ => format!("a term grew too large to follow at {}", spot.at),
            };
            *self.losses.entry(what).or_default() += times;
        }
        for (what, times) in std::mem::take(&mut self.losses) {
            self.write(&Note::Approximation { what, times });
        }
    }

    fn operand(&mut self, sort: Sort, Operand(number, bits): Operand) -> u32 {
        u32::try_from(number).unwrap_or_else(|_| {
            let known = self.constants.get(&(sort, bits)).copied();
            let number = known.unwrap_or_else(|| self.add(Term::Constant(sort, bits)));
            *self.constants.entry((sort, bits)).or_insert(number)
        })
    }

    fn add(&mut self, term: Term) -> u32 {
        self.write(&Note::Term(term));
        self.terms += 1;
        self.terms - 1
    }

    /// After a failed write, later notes would refer to terms that are not there.
    fn write(&mut self, note: &Note) {
        let mut line = serde_json::to_vec(note).unwrap_or_default();
        line.push(b'\n');
        self.file.take_if(|file| file.write_all(&line).is_err());
    }
}
