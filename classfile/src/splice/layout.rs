//! Where each part of the new code goes.
//!
//! ```text
//! [goto, head trampolines, nop]  entry  instructions and snippets  handlers  [tail trampolines]
//! ```
//!
//! A conditional branch reaches only 32 KB. Negating it to skip a `goto_w` would make a new branch
//! target, whose frame would have to be inferred. So it branches to a trampoline, a `goto_w` that
//! shares the frame of its target. Code is at most 64 KB long: a branch that overflows forwards is
//! always in reach of the head, and one that overflows backwards is in reach of the tail.

use super::Splice;
use super::edit::{Edits, Place, length};
use crate::attribute::{Attribute, Kind};
use crate::bytes::method_limit;
use crate::instruction::Switch;
use crate::opcode::{GOTO, GOTO_W, JSR, JSR_W};
use crate::{Code, Error};

const SHORT_BRANCH: usize = 3;
const WIDE_BRANCH: usize = 5;

pub(super) struct Layout<'a> {
    pub code: &'a Code,
    pub splice: &'a Splice,
    /// One for each instruction, and one for the end of them.
    pub spots: Vec<Spot>,
    /// In the order of the code.
    pub branches: Vec<Branch>,
    pub head: Trampolines,
    pub tail: Trampolines,
    /// Where each added handler starts.
    pub catchers: Vec<u16>,
    pub length: usize,
}

/// The new offsets of an original instruction, in ascending order.
#[derive(Clone, Copy)]
pub(super) struct Spot {
    /// Where exception ranges that start or end at the instruction now do.
    pub boundary: u16,
    /// The start of the snippets before it: where branches, frames and lines now point.
    pub label: u16,
    /// The instruction itself.
    pub own: u16,
}

pub(super) struct Branch {
    pub index: usize,
    pub target: usize,
    pub form: Form,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Form {
    Short,
    /// A `goto_w` or `jsr_w`.
    Wide,
    /// The opposite condition, skipping a `goto_w`. Only for code without frames.
    Negated,
    ViaHead,
    ViaTail,
}

/// A run of `goto_w` instructions.
#[derive(Default)]
pub(super) struct Trampolines {
    start: usize,
    /// The instructions that they lead to, in ascending order.
    pub targets: Vec<usize>,
}

impl<'a> Layout<'a> {
    /// Lays the code out, widening branches until all reach. The edits must be in the code's order.
    pub fn new(code: &'a Code, splice: &'a Splice) -> Result<Self, Error> {
        let mut branches = Vec::new();
        for (index, instruction) in code.instructions().iter().enumerate() {
            if instruction.is_branch() {
                let form = if matches!(instruction.opcode, GOTO_W | JSR_W) { Form::Wide } else { Form::Short };
                branches.push(Branch { index, target: code.index_at(instruction.operand)?, form });
            }
        }
        let mut layout = Self {
            code,
            splice,
            spots: Vec::with_capacity(code.instructions().len() + 1),
            branches,
            head: Trampolines { start: SHORT_BRANCH, targets: Vec::new() },
            tail: Trampolines::default(),
            catchers: Vec::new(),
            length: 0,
        };
        // Each round lengthens the code, and placing it fails once it is too long.
        layout.place()?;
        while layout.widen() {
            layout.place()?;
        }
        Ok(layout)
    }

    /// The label of the instruction at an original offset.
    pub fn label_at(&self, offset: impl Into<i64>) -> Result<u16, Error> {
        Ok(self.spots[self.code.index_at(offset)?].label)
    }

    /// The `nop` that the jump over the head trampolines lands on, if there are any. It keeps the
    /// frame of the landing apart from any frame of the first instruction.
    pub fn landing(&self) -> Option<u16> {
        (!self.head.targets.is_empty()).then_some(self.head.end() as u16)
    }

    /// Computes all offsets from the present forms of the branches. They are narrowed unchecked,
    /// since none exceeds the length, which is checked last.
    fn place(&mut self) -> Result<(), Error> {
        let code = self.code;
        let mut edits = Edits(&self.splice.edits);
        let mut branches = self.branches.iter().peekable();
        let head_length = if self.head.targets.is_empty() { 0 } else { self.head.end() + 1 };
        let mut offset = head_length + self.splice.entry.length();
        let mut boundary = offset;
        self.spots.clear();
        for (index, instruction) in code.instructions().iter().enumerate() {
            let old_offset = instruction.offset as usize;
            let old_length = code.offset(index + 1) - old_offset;
            let label = offset;
            if edits.is_untouched(index, *instruction) {
                self.spots.push(Spot { boundary: boundary as u16, label: label as u16, own: label as u16 });
                offset += old_length;
                boundary = offset;
                continue;
            }

            offset += length(edits.take(index, Place::Before));
            self.spots.push(Spot { boundary: boundary as u16, label: label as u16, own: offset as u16 });
            offset += if let Some(branch) = branches.next_if(|branch| branch.index == index) {
                branch.form.length()
            } else if instruction.is_switch() {
                old_length - Switch::padding(old_offset) + Switch::padding(offset)
            } else {
                match edits.take(index, Place::Instead) {
                    [] => old_length,
                    replacement => length(replacement),
                }
            };
            offset += length(edits.take(index, Place::After));
            boundary = offset;
            offset += length(edits.take(index, Place::AfterInNextRange));
        }
        self.spots.push(Spot { boundary: boundary as u16, label: offset as u16, own: offset as u16 });

        self.catchers.clear();
        for (_, snippet) in &self.splice.catchers {
            self.catchers.push(offset as u16);
            let athrow = 1;
            offset += snippet.length() + athrow;
        }
        self.tail.start = offset;
        self.length = method_limit(self.tail.end())?.into();
        Ok(())
    }

    /// Gives a longer form to each branch that does not reach, and tells whether there was one.
    fn widen(&mut self) -> bool {
        let has_frames = Attribute::find(&self.code.attributes, Kind::StackMap).is_some();
        let mut widened = false;
        for branch in self.branches.iter_mut().filter(|branch| branch.form == Form::Short) {
            let (from, to) = (self.spots[branch.index].own, self.spots[branch.target].label);
            if i16::try_from(i32::from(to) - i32::from(from)).is_ok() {
                continue;
            }
            widened = true;
            branch.form = if matches!(self.code.instructions()[branch.index].opcode, GOTO | JSR) {
                Form::Wide
            } else if !has_frames {
                Form::Negated
            } else if to > from {
                self.head.add(branch.target);
                Form::ViaHead
            } else {
                self.tail.add(branch.target);
                Form::ViaTail
            };
        }
        widened
    }
}

impl Form {
    pub fn length(self) -> usize {
        match self {
            Self::Short | Self::ViaHead | Self::ViaTail => SHORT_BRANCH,
            Self::Wide => WIDE_BRANCH,
            Self::Negated => SHORT_BRANCH + WIDE_BRANCH,
        }
    }
}

impl Trampolines {
    /// The offset of the one that leads to `target`.
    pub fn offset(&self, target: usize) -> u16 {
        (self.start + WIDE_BRANCH * self.targets.partition_point(|&other| other < target)) as u16
    }

    fn add(&mut self, target: usize) {
        if let Err(place) = self.targets.binary_search(&target) {
            self.targets.insert(place, target);
        }
    }

    fn end(&self) -> usize {
        self.start + WIDE_BRANCH * self.targets.len()
    }
}
