//! Finds the field from which an instruction's array or receiver was loaded, as in `cache.put(key, value)`.

use std::collections::BTreeMap;

use crate::opcode::*;
use crate::{ClassFile, Code, Error};

/// For the slots at the top of the operand stack, the top one last: the pool index of the field that each came from.
type Slots = Vec<Option<u16>>;

impl ClassFile<'_> {
    /// By instruction: for an access to an element or a call on an object, the field that holds that array or object
    /// on every path, as an index for [`Self::member_ref`]. A value that went through a local has none.
    pub fn holders(&self, code: &Code) -> Result<Vec<Option<u16>>, Error> {
        // One pass does not know what comes from further on, so nothing is assumed where that arrives.
        let mut arriving: BTreeMap<usize, Slots> =
            code.handlers().iter().map(|it| (it.handler, Slots::new())).collect();
        for (index, &instruction) in code.instructions().iter().enumerate() {
            let earlier = code.targets(instruction)?.into_iter().filter(|&target| target <= index);
            arriving.extend(earlier.map(|target| (target, Slots::new())));
        }
        let (mut holders, mut falling) = (Vec::new(), None);
        for (index, &instruction) in code.instructions().iter().enumerate() {
            let mut slots = falling.into_iter().chain(arriving.remove(&index)).reduce(common).unwrap_or_default();
            let (pops, pushes) = self.stack_effect(code, instruction)?;
            let popped: Slots = (0..pops).map(|_| slots.pop().flatten()).collect();
            let has_subject = matches!(
                instruction.opcode,
                IALOAD..=SALOAD | IASTORE..=SASTORE | INVOKEVIRTUAL | INVOKESPECIAL | INVOKEINTERFACE
            );
            holders.push(popped.last().copied().flatten().filter(|_| has_subject));
            match (instruction.opcode, instruction.copies()) {
                (GETFIELD | GETSTATIC, _) => slots.extend(vec![Some(instruction.operand as u16); pushes]),
                (CHECKCAST, _) => slots.extend(popped),
                (_, []) => slots.resize(slots.len() + pushes, None),
                (_, copies) => slots.extend(copies.iter().rev().map(|&from| popped[from as usize])),
            }
            for target in code.targets(instruction)? {
                let merged = arriving.remove(&target).into_iter().fold(slots.clone(), common);
                arriving.insert(target, merged);
            }
            falling = instruction.falls_through().then_some(slots);
        }
        Ok(holders)
    }
}

/// What holds on both of two paths.
fn common(one: Slots, other: Slots) -> Slots {
    let from_top = one.into_iter().rev().zip(other.into_iter().rev());
    from_top.map(|(one, other)| one.filter(|_| one == other)).rev().collect()
}
