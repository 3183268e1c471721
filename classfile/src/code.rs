//! A method's decoded `Code` attribute.

use crate::attribute::{Attribute, Kind};
use crate::bytes::Reader;
use crate::frame::{FIRST_VERSION_WITH_FRAMES, Frame};
use crate::instruction::Switch;
use crate::{ClassFile, Error, Instruction};

/// Where the bytecode lies in the attribute: after `max_stack`, `max_locals` and its own length.
const BYTECODE_START: usize = 8;

/// A method's original code. Instructions are named by their index in it.
#[derive(Clone, Debug)]
pub struct Code {
    pub(crate) method_index: usize,
    /// The attribute's body.
    pub(crate) bytes: Vec<u8>,
    pub(crate) attributes: Vec<Attribute>,
    max_stack: u16,
    max_locals: u16,
    length: usize,
    instructions: Vec<Instruction>,
    handlers: Vec<Handler>,
    /// The offset at which each line starts, and its number; in order of offset.
    lines: Vec<(u16, u16)>,
}

/// An entry of the exception table, in instruction indices.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Handler {
    /// The first instruction covered.
    pub start: usize,
    /// One past the last instruction covered.
    pub end: usize,
    /// The handler's first instruction.
    pub handler: usize,
    /// The pool index of the class that it catches, or 0 for any.
    pub catch_type: u16,
}

impl Code {
    /// The instructions, of which there is at least one.
    pub fn instructions(&self) -> &[Instruction] {
        &self.instructions
    }

    /// The exception table, innermost first.
    pub fn handlers(&self) -> &[Handler] {
        &self.handlers
    }

    /// The source line that a stack trace would show for an instruction.
    pub fn line(&self, instruction_index: usize) -> Option<u16> {
        let offset = self.instructions.get(instruction_index)?.offset as u16;
        let earlier = self.lines.partition_point(|&(start, _)| start < offset);
        // Of entries with one offset, HotSpot takes the first at that offset and the last beyond it.
        let exact = self.lines.get(earlier).filter(|&&(start, _)| start == offset);
        exact.or(self.lines[..earlier].last()).map(|&(_, line)| line)
    }

    /// The deepest that the operand stack gets, in slots.
    pub fn max_stack(&self) -> u16 {
        self.max_stack
    }

    /// The number of local slots, which is also the first that snippets may use for scratch.
    pub fn max_locals(&self) -> u16 {
        self.max_locals
    }

    /// The length of the bytecode, in bytes.
    pub fn length(&self) -> usize {
        self.length
    }

    /// The index of the instruction at `offset`, such as a branch's operand.
    pub fn index_at(&self, offset: impl Into<i64>) -> Result<usize, Error> {
        let offset = offset.into();
        self.instructions
            .binary_search_by_key(&offset, |instruction| instruction.offset.into())
            .map_err(|_| Error::BadOffset(offset))
    }

    pub(crate) fn parse(bytes: &[u8], method_index: usize, class: &ClassFile) -> Result<Self, Error> {
        let mut reader = Reader::new(bytes);
        let (max_stack, max_locals, length) = (reader.u16()?, reader.u16()?, reader.u32()? as usize);
        if !(1..=usize::from(u16::MAX)).contains(&length) {
            return Err(Error::BadAttribute("Code"));
        }
        let mut code = Self {
            method_index,
            bytes: bytes.to_vec(),
            attributes: Vec::new(),
            max_stack,
            max_locals,
            length,
            instructions: Instruction::decode_all(reader.take(length)?)?,
            handlers: Vec::new(),
            lines: Vec::new(),
        };
        code.handlers = reader.list(|reader| code.read_handler(reader))?;
        code.attributes = Attribute::parse_all(&mut reader, &class.pool)?;
        if class.major_version() < FIRST_VERSION_WITH_FRAMES {
            // The JVM ignores frames here, so tools leave stale ones behind.
            code.attributes.retain(|attribute| attribute.kind != Kind::StackMap);
        }
        for table in code.attributes.iter().filter(|attribute| attribute.kind == Kind::LineNumbers) {
            code.lines.append(&mut table.reader(bytes).list(|reader| Ok((reader.u16()?, reader.u16()?)))?);
        }
        code.lines.sort_by_key(|&(start, _)| start);
        Ok(code)
    }

    fn read_handler(&self, reader: &mut Reader) -> Result<Handler, Error> {
        let start = self.index_at(reader.u16()?)?;
        let end = match reader.u16()? {
            end if usize::from(end) == self.length => self.instructions.len(),
            end => self.index_at(end)?,
        };
        Ok(Handler { start, end, handler: self.index_at(reader.u16()?)?, catch_type: reader.u16()? })
    }

    /// The index of the first instruction at or beyond `offset`; past the last, their number.
    pub(crate) fn index_from(&self, offset: u32) -> usize {
        self.instructions.partition_point(|instruction| instruction.offset < offset)
    }

    /// Where the instruction at `index` starts; past the last, the code's length.
    pub(crate) fn offset(&self, index: usize) -> usize {
        self.instructions.get(index).map_or(self.length, |instruction| instruction.offset as usize)
    }

    pub(crate) fn bytecode(&self) -> &[u8] {
        &self.bytes[BYTECODE_START..][..self.length]
    }

    pub(crate) fn switch(&self, switch: Instruction) -> Result<Switch<'_>, Error> {
        Switch::read(&mut Reader::at(self.bytecode(), switch.offset as usize + 1), switch.opcode, switch.offset)
    }

    pub(crate) fn lines(&self) -> &[(u16, u16)] {
        &self.lines
    }

    pub(crate) fn frames(&self) -> Result<Vec<Frame>, Error> {
        Attribute::find(&self.attributes, Kind::StackMap)
            .map_or(Ok(Vec::new()), |table| Frame::parse_all(&mut table.reader(&self.bytes)))
    }
}
