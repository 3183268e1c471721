//! What instructions do to the depth of the operand stack.

use crate::opcode::*;
use crate::pool::Pool;
use crate::{Code, Error, Instruction, descriptor};

/// The slots that an instruction pops, and those that it then pushes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Effect {
    pub pops: i32,
    pub pushes: i32,
}

impl Effect {
    pub fn of(instruction: Instruction, code: &Code, pool: &Pool) -> Result<Self, Error> {
        match instruction.opcode {
            GETSTATIC..=INVOKEDYNAMIC => {
                let (_, descriptor) = pool.name_and_type(instruction.operand as u16)?;
                Self::of_member(instruction.opcode, &descriptor)
            }
            MULTIANEWARRAY => {
                let dimensions = code.bytecode()[instruction.offset as usize + 3];
                Ok(Self { pops: dimensions.into(), pushes: 1 })
            }
            opcode => Self::fixed(opcode).ok_or(Error::BadInstruction(instruction.offset)),
        }
    }

    /// The effect of a field access or a call.
    pub fn of_member(opcode: u8, descriptor: &str) -> Result<Self, Error> {
        let (arguments, pushes) = match opcode {
            GETSTATIC | GETFIELD => (0, descriptor::field_slots(descriptor)?),
            PUTSTATIC | PUTFIELD => (descriptor::field_slots(descriptor)?, 0),
            _ => descriptor::method_slots(descriptor)?,
        };
        let has_receiver = !matches!(opcode, GETSTATIC | PUTSTATIC | INVOKESTATIC | INVOKEDYNAMIC);
        Ok(Self { pops: arguments.saturating_add(has_receiver.into()), pushes })
    }

    /// The effect of `opcode`, unless that depends on its operands.
    pub fn fixed(opcode: u8) -> Option<Self> {
        let (pops, pushes) = match opcode {
            NOP | IINC | GOTO | GOTO_W | RET | RETURN => (0, 0),
            LCONST_0 | LCONST_1 | DCONST_0 | DCONST_1 | LDC2_W => (0, 2),
            LLOAD | DLOAD | LLOAD_0..=LLOAD_3 | DLOAD_0..=DLOAD_3 => (0, 2),
            ACONST_NULL..=ALOAD_3 | NEW | JSR | JSR_W => (0, 1),
            LALOAD | DALOAD => (2, 2),
            IALOAD..=SALOAD => (2, 1),
            LSTORE | DSTORE | LSTORE_0..=LSTORE_3 | DSTORE_0..=DSTORE_3 => (2, 0),
            ISTORE..=ASTORE_3 => (1, 0),
            LASTORE | DASTORE => (4, 0),
            IASTORE..=SASTORE => (3, 0),
            POP | IFEQ..=IFLE | IFNULL | IFNONNULL | TABLESWITCH | LOOKUPSWITCH => (1, 0),
            IRETURN | FRETURN | ARETURN | ATHROW | MONITORENTER | MONITOREXIT => (1, 0),
            POP2 | IF_ICMPEQ..=IF_ACMPNE | LRETURN | DRETURN => (2, 0),
            DUP | I2L | I2D | F2L | F2D => (1, 2),
            DUP_X1 => (2, 3),
            DUP_X2 => (3, 4),
            DUP2 => (2, 4),
            DUP2_X1 => (3, 5),
            DUP2_X2 => (4, 6),
            SWAP | LNEG | DNEG | L2D | D2L => (2, 2),
            INEG | FNEG | I2F | F2I | I2B | I2C | I2S => (1, 1),
            NEWARRAY | ANEWARRAY | ARRAYLENGTH | CHECKCAST | INSTANCEOF => (1, 1),
            LSHL | LSHR | LUSHR => (3, 2),
            LADD | LSUB | LMUL | LDIV | LREM | LAND | LOR | LXOR | DADD | DSUB | DMUL | DDIV | DREM => (4, 2),
            IADD..=IXOR | L2I | L2F | D2I | D2F | FCMPL | FCMPG => (2, 1),
            LCMP | DCMPL | DCMPG => (4, 1),
            _ => return None,
        };
        Some(Self { pops, pushes })
    }

    pub fn net(self) -> i64 {
        i64::from(self.pushes) - i64::from(self.pops)
    }
}
