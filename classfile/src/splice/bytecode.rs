//! Writes the new instructions.

use super::edit::{Edit, Edits, Place};
use super::layout::{Branch, Form, Layout, Trampolines};
use crate::bytes::Put;
use crate::instruction::{Switch, Word};
use crate::opcode::*;
use crate::symbol::Symbols;
use crate::{Error, Instruction};

pub(super) fn write(layout: &Layout, symbols: &mut Symbols, out: &mut Vec<u8>) -> Result<(), Error> {
    let mut writer = Writer { layout, symbols, start: out.len(), out };
    if let Some(landing) = layout.landing() {
        writer.short_jump(GOTO, landing)?;
        writer.trampolines(&layout.head);
        writer.out.push(NOP);
    }
    layout.splice.entry.write(writer.out, writer.symbols)?;
    writer.instructions()?;
    for (_, snippet) in &layout.splice.catchers {
        snippet.write(writer.out, writer.symbols)?;
        writer.out.push(ATHROW);
    }
    writer.trampolines(&layout.tail);
    debug_assert_eq!(writer.offset() as usize, layout.length);
    Ok(())
}

struct Writer<'a> {
    layout: &'a Layout<'a>,
    symbols: &'a mut Symbols,
    out: &'a mut Vec<u8>,
    /// Where the bytecode starts in `out`.
    start: usize,
}

impl Writer<'_> {
    fn instructions(&mut self) -> Result<(), Error> {
        let code = self.layout.code;
        let mut edits = Edits(&self.layout.splice.edits);
        let mut branches = self.layout.branches.iter().peekable();
        // Most instructions stay as they are, and are copied in runs.
        let mut copied = 0;
        for (index, &instruction) in code.instructions().iter().enumerate() {
            if edits.is_untouched(index, instruction) {
                continue;
            }
            self.out.extend_from_slice(&code.bytecode()[copied..code.offset(index)]);
            copied = code.offset(index + 1);

            self.snippets(edits.take(index, Place::Before))?;
            if let Some(branch) = branches.next_if(|branch| branch.index == index) {
                self.branch(instruction.opcode, branch)?;
            } else if instruction.is_switch() {
                self.switch(instruction)?;
            } else {
                match edits.take(index, Place::Instead) {
                    [] => self.out.extend_from_slice(&code.bytecode()[code.offset(index)..copied]),
                    replacement => self.snippets(replacement)?,
                }
            }
            self.snippets(edits.take(index, Place::After))?;
            self.snippets(edits.take(index, Place::AfterInNextRange))?;
        }
        self.out.extend_from_slice(&code.bytecode()[copied..]);
        Ok(())
    }

    #[inline]
    fn snippets(&mut self, edits: &[Edit]) -> Result<(), Error> {
        edits.iter().try_for_each(|edit| edit.snippet.write(self.out, self.symbols))
    }

    fn branch(&mut self, opcode: u8, branch: &Branch) -> Result<(), Error> {
        let target = self.layout.spots[branch.target].label;
        match branch.form {
            Form::Short => self.short_jump(opcode, target)?,
            Form::ViaHead => self.short_jump(opcode, self.layout.head.offset(branch.target))?,
            Form::ViaTail => self.short_jump(opcode, self.layout.tail.offset(branch.target))?,
            Form::Wide => self.wide_jump(if matches!(opcode, JSR | JSR_W) { JSR_W } else { GOTO_W }, target),
            Form::Negated => {
                self.out.push(negated(opcode));
                self.out.put_u16(Form::Negated.length() as u16);
                self.wide_jump(GOTO_W, target);
            }
        }
        Ok(())
    }

    fn switch(&mut self, instruction: Instruction) -> Result<(), Error> {
        let offset = self.offset();
        self.out.push(instruction.opcode);
        self.out.extend_from_slice(&[0; 3][..Switch::padding(offset as usize)]);
        for word in self.layout.code.switch(instruction)?.words() {
            self.out.put_i32(match word {
                Word::Target(target) => i32::from(self.layout.label_at(target)?) - offset,
                Word::Plain(value) => value,
            });
        }
        Ok(())
    }

    fn trampolines(&mut self, trampolines: &Trampolines) {
        for &target in &trampolines.targets {
            self.wide_jump(GOTO_W, self.layout.spots[target].label);
        }
    }

    fn short_jump(&mut self, opcode: u8, target: u16) -> Result<(), Error> {
        let distance = i16::try_from(i32::from(target) - self.offset()).map_err(|_| Error::BranchTooFar)?;
        self.out.push(opcode);
        self.out.put_u16(distance.cast_unsigned());
        Ok(())
    }

    fn wide_jump(&mut self, opcode: u8, target: u16) {
        let distance = i32::from(target) - self.offset();
        self.out.push(opcode);
        self.out.put_i32(distance);
    }

    fn offset(&self) -> i32 {
        (self.out.len() - self.start) as i32
    }
}

/// The branch on the opposite condition. Opposites are neighbours in both runs of opcodes.
fn negated(opcode: u8) -> u8 {
    let first = if opcode >= IFNULL { IFNULL } else { IFEQ };
    first + ((opcode - first) ^ 1)
}
