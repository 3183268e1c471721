//! Decoding bytecode.

use crate::Error;
use crate::bytes::Reader;
use crate::opcode::*;

/// One instruction of a method's original code.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Instruction {
    /// Where it starts, in bytes from the start of the code.
    pub offset: u32,
    /// Its opcode. For a `wide` instruction, this is the opcode that is widened.
    pub opcode: u8,
    /// Its pool index, its local (also for forms such as `aload_0`), the `int` that it pushes, or
    /// the offset that it branches to. Otherwise 0, as for switches.
    pub operand: i32,
}

impl Instruction {
    /// Whether this is a conditional branch, a `goto` or a `jsr`, whose operand is its target.
    pub fn is_branch(self) -> bool {
        matches!(self.opcode, IFEQ..=JSR | IFNULL..=JSR_W)
    }

    /// Whether this is a `tableswitch` or a `lookupswitch`.
    pub fn is_switch(self) -> bool {
        matches!(self.opcode, TABLESWITCH | LOOKUPSWITCH)
    }

    /// Whether execution can go on with the next instruction, as it does once a `jsr` returns.
    pub fn falls_through(self) -> bool {
        !matches!(self.opcode, GOTO | GOTO_W | RET..=RETURN | ATHROW)
    }

    pub(crate) fn decode_all(bytecode: &[u8]) -> Result<Vec<Self>, Error> {
        let mut instructions = Vec::with_capacity(bytecode.len() * 2 / 3 + 1);
        let mut reader = Reader::new(bytecode);
        while reader.position() < bytecode.len() {
            let offset = reader.position() as u32;
            instructions.push(Self::decode(&mut reader, offset).map_err(|_| Error::BadInstruction(offset))?);
        }
        Ok(instructions)
    }

    #[inline]
    fn decode(reader: &mut Reader, offset: u32) -> Result<Self, Error> {
        let mut opcode = reader.u8()?;
        let operand = match opcode {
            ICONST_M1..=ICONST_5 => i32::from(opcode) - i32::from(ICONST_0),
            BIPUSH => reader.u8()?.cast_signed().into(),
            SIPUSH => reader.u16()?.cast_signed().into(),
            LDC | ILOAD..=ALOAD | ISTORE..=ASTORE | RET => reader.u8()?.into(),
            ILOAD_0..=ALOAD_3 => ((opcode - ILOAD_0) % 4).into(),
            ISTORE_0..=ASTORE_3 => ((opcode - ISTORE_0) % 4).into(),
            IINC => reader.take(2)?[0].into(),
            LDC_W | LDC2_W | GETSTATIC..=INVOKESTATIC | NEW | ANEWARRAY | CHECKCAST | INSTANCEOF => {
                reader.u16()?.into()
            }
            INVOKEINTERFACE | INVOKEDYNAMIC => index_then_skip(reader, 2)?,
            MULTIANEWARRAY => index_then_skip(reader, 1)?,
            NEWARRAY => reader.u8().map(|_element_type| 0)?,
            IFEQ..=JSR | IFNULL | IFNONNULL => target(offset, reader.u16()?.cast_signed().into()),
            GOTO_W | JSR_W => target(offset, reader.i32()?),
            TABLESWITCH | LOOKUPSWITCH => Switch::read(reader, opcode, offset).map(|_| 0)?,
            WIDE => {
                opcode = reader.u8()?;
                match opcode {
                    ILOAD..=ALOAD | ISTORE..=ASTORE | RET => reader.u16()?.into(),
                    IINC => index_then_skip(reader, 2)?,
                    _ => return Err(Error::BadInstruction(offset)),
                }
            }
            ..=JSR_W => 0,
            _ => return Err(Error::BadInstruction(offset)),
        };
        Ok(Self { offset, opcode, operand })
    }
}

fn index_then_skip(reader: &mut Reader, skipped: usize) -> Result<i32, Error> {
    let index = reader.u16()?;
    reader.take(skipped)?;
    Ok(index.into())
}

fn target(offset: u32, distance: i32) -> i32 {
    distance.saturating_add_unsigned(offset)
}

/// The operands of a `tableswitch` or a `lookupswitch`.
pub(crate) struct Switch<'a> {
    opcode: u8,
    offset: u32,
    /// The 32-bit words that follow the padding.
    words: &'a [u8],
}

/// One 32-bit operand of a switch.
pub(crate) enum Word {
    /// The offset of a case or of the default.
    Target(i32),
    /// A bound, a count or a key.
    Plain(i32),
}

impl<'a> Switch<'a> {
    /// Reads the switch at `offset`, whose opcode `reader` has just passed.
    pub fn read(reader: &mut Reader<'a>, opcode: u8, offset: u32) -> Result<Self, Error> {
        reader.take(Self::padding(offset as usize))?;
        let mut header = reader.clone();
        let _default = header.i32()?;
        let (header_words, case_words) = if opcode == TABLESWITCH {
            let (low, high) = (header.i32()?, header.i32()?);
            (3, i64::from(high) - i64::from(low) + 1)
        } else {
            (2, 2 * i64::from(header.i32()?))
        };
        let case_words = u16::try_from(case_words).map_err(|_| Error::BadInstruction(offset))?;
        Ok(Self { opcode, offset, words: reader.take(4 * (header_words + usize::from(case_words)))? })
    }

    /// The bytes between the opcode at `offset` and the next multiple of four.
    pub fn padding(offset: usize) -> usize {
        3 - offset % 4
    }

    pub fn words(&self) -> impl Iterator<Item = Word> {
        self.words.as_chunks().0.iter().enumerate().map(|(place, &word)| {
            let value = i32::from_be_bytes(word);
            let is_case = place >= 3 && (self.opcode == TABLESWITCH || place % 2 == 1);
            if place == 0 || is_case { Word::Target(target(self.offset, value)) } else { Word::Plain(value) }
        })
    }
}
