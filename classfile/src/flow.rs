//! What an analysis of a method's data flow needs to know of each instruction.

use crate::instruction::Word;
use crate::opcode::*;
use crate::stack::Effect;
use crate::{ClassFile, Code, Error, Instruction};

/// Where a switch goes, in instruction indices.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Cases {
    /// Each key with its target, in the order of the keys.
    pub keyed: Vec<(i32, usize)>,
    /// The target for any other value.
    pub default: usize,
}

impl ClassFile<'_> {
    /// The slots that an instruction of this code pops, and those that it then pushes.
    pub fn stack_effect(&self, code: &Code, instruction: Instruction) -> Result<(usize, usize), Error> {
        Effect::of(instruction, code, &self.pool).map(|effect| (effect.pops as usize, effect.pushes as usize))
    }
}

impl Code {
    /// The indices of the instructions that a branch or a switch can jump to.
    pub fn targets(&self, instruction: Instruction) -> Result<Vec<usize>, Error> {
        if instruction.is_switch() {
            let cases = self.cases(instruction)?;
            return Ok(cases.keyed.into_iter().map(|(_, target)| target).chain([cases.default]).collect());
        }
        instruction.is_branch().then(|| self.index_at(instruction.operand)).into_iter().collect()
    }

    /// The cases of a switch in this code.
    pub fn cases(&self, switch: Instruction) -> Result<Cases, Error> {
        let (mut plain, mut targets) = (Vec::new(), Vec::new());
        for word in self.switch(switch)?.words() {
            match word {
                Word::Plain(value) => plain.push(value),
                Word::Target(offset) => targets.push(self.index_at(offset)?),
            }
        }
        // A table has its bounds before the cases, and a lookup has their number.
        let keys: Vec<i32> =
            if switch.opcode == TABLESWITCH { (plain[0]..=plain[1]).collect() } else { plain.split_off(1) };
        Ok(Cases { default: targets.remove(0), keyed: keys.into_iter().zip(targets).collect() })
    }

    /// What an `iinc` in this code adds.
    pub fn increment(&self, iinc: Instruction) -> i32 {
        match self.bytecode()[iinc.offset as usize..] {
            [WIDE, _, _, _, high, low, ..] => i16::from_be_bytes([high, low]).into(),
            [_, _, amount, ..] => amount.cast_signed().into(),
            _ => 0,
        }
    }
}

impl Instruction {
    /// For an instruction that shuffles the stack, the old slot that each new one copies, counting from the top.
    pub fn copies(self) -> &'static [i32] {
        match self.opcode {
            DUP => &[0, 0],
            DUP_X1 => &[0, 1, 0],
            DUP_X2 => &[0, 1, 2, 0],
            DUP2 => &[0, 1, 0, 1],
            DUP2_X1 => &[0, 1, 2, 0, 1],
            DUP2_X2 => &[0, 1, 2, 3, 0, 1],
            SWAP => &[1, 0],
            _ => &[],
        }
    }
}
