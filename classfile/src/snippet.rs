//! Code to insert.

use crate::opcode::*;
use crate::stack::Effect;
use crate::symbol::{MemberName, Symbol, Symbols};
use crate::{Error, Type};

/// Branch-free code that belongs to no class yet.
///
/// Scratch locals start at [`Code::max_locals`](crate::Code::max_locals). Frames do not mention
/// them, so a value kept there is lost at the next branch target or handler.
///
/// A mistake, such as a malformed descriptor, is reported when the snippet is spliced.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[must_use]
pub struct Snippet {
    bytecode: Vec<u8>,
    /// The constants, each with the place in `bytecode` that awaits its pool index.
    links: Vec<(usize, Symbol)>,
    /// The stack's depth at the end and at its deepest, relative to the start.
    pub(crate) net: i64,
    pub(crate) peak: i64,
    /// One more than the highest local slot used.
    pub(crate) locals: u32,
    pub(crate) loads_class: bool,
    pub(crate) mistake: Option<Box<Error>>,
}

impl Snippet {
    /// No code yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// Whether there is no code.
    pub fn is_empty(&self) -> bool {
        self.bytecode.is_empty()
    }

    /// The length in bytes, which is the same in every class.
    pub fn length(&self) -> usize {
        self.bytecode.len()
    }

    /// Adds an instruction that has no operands and falls through, such as `dup` or `iaload`.
    pub fn op(self, opcode: u8) -> Self {
        let kind = |first: u8| Type::ALL[usize::from((opcode - first) / 4)];
        match opcode {
            ILOAD_0..=ALOAD_3 => self.load(kind(ILOAD_0), ((opcode - ILOAD_0) % 4).into()),
            ISTORE_0..=ASTORE_3 => self.store(kind(ISTORE_0), ((opcode - ISTORE_0) % 4).into()),
            NOP..=DCONST_1 | IALOAD..=SALOAD | IASTORE..=LXOR | I2L..=DCMPG => self.emit(opcode, &[]),
            ARRAYLENGTH | MONITORENTER | MONITOREXIT => self.emit(opcode, &[]),
            _ => self.fail(Error::NotPlain(opcode)),
        }
    }

    /// Pushes an `int`, in its shortest form.
    pub fn int(self, value: i32) -> Self {
        match value {
            -1..=5 => self.emit(ICONST_0.wrapping_add(value as u8), &[]),
            -0x80..0x80 => self.emit(BIPUSH, &[value as u8]),
            -0x8000..0x8000 => self.emit(SIPUSH, &(value as i16).to_be_bytes()),
            _ => self.link(LDC_W, Symbol::Integer(value)),
        }
    }

    /// Pushes a `long`.
    pub fn long(self, value: i64) -> Self {
        match value {
            0 | 1 => self.emit(LCONST_0 + value as u8, &[]),
            _ => self.link(LDC2_W, Symbol::Long(value)),
        }
    }

    /// Pushes a string literal.
    pub fn string(self, text: &str) -> Self {
        self.link(LDC_W, Symbol::String(text.to_owned()))
    }

    /// Pushes a `Class`. This needs class file version 49.
    pub fn class(mut self, name: &str) -> Self {
        self.loads_class = true;
        self.link(LDC_W, Symbol::Class(name.to_owned()))
    }

    /// Pushes a local.
    pub fn load(self, kind: Type, local: u16) -> Self {
        self.local(ILOAD, ILOAD_0, kind, local)
    }

    /// Pops into a local.
    pub fn store(self, kind: Type, local: u16) -> Self {
        self.local(ISTORE, ISTORE_0, kind, local)
    }

    /// Casts the top of the stack.
    pub fn checkcast(self, name: &str) -> Self {
        self.link(CHECKCAST, Symbol::Class(name.to_owned()))
    }

    /// Reads a static field.
    pub fn get_static(self, owner: &str, name: &str, descriptor: &str) -> Self {
        self.member(GETSTATIC, owner, name, descriptor)
    }

    /// Writes a static field.
    pub fn put_static(self, owner: &str, name: &str, descriptor: &str) -> Self {
        self.member(PUTSTATIC, owner, name, descriptor)
    }

    /// Reads an instance field.
    pub fn get_field(self, owner: &str, name: &str, descriptor: &str) -> Self {
        self.member(GETFIELD, owner, name, descriptor)
    }

    /// Writes an instance field.
    pub fn put_field(self, owner: &str, name: &str, descriptor: &str) -> Self {
        self.member(PUTFIELD, owner, name, descriptor)
    }

    /// Calls a static method. The owner must not be an interface.
    pub fn invoke_static(self, owner: &str, name: &str, descriptor: &str) -> Self {
        self.member(INVOKESTATIC, owner, name, descriptor)
    }

    /// Calls an instance method. The owner must not be an interface.
    pub fn invoke_virtual(self, owner: &str, name: &str, descriptor: &str) -> Self {
        self.member(INVOKEVIRTUAL, owner, name, descriptor)
    }

    /// Continues with the code of `other`.
    pub fn append(mut self, other: Self) -> Self {
        let start = self.bytecode.len();
        self.bytecode.extend_from_slice(&other.bytecode);
        self.links.extend(other.links.into_iter().map(|(place, symbol)| (start + place, symbol)));
        self.peak = self.peak.max(self.net + other.peak);
        self.net += other.net;
        self.locals = self.locals.max(other.locals);
        self.loads_class |= other.loads_class;
        self.mistake = self.mistake.or(other.mistake);
        self
    }

    /// Appends the bytecode to `out`, adding its constants to the class's pool.
    pub(crate) fn write(&self, out: &mut Vec<u8>, symbols: &mut Symbols) -> Result<(), Error> {
        let start = out.len();
        out.extend_from_slice(&self.bytecode);
        for (place, symbol) in &self.links {
            out[start + place..][..2].copy_from_slice(&symbols.intern(symbol)?.to_be_bytes());
        }
        Ok(())
    }

    /// Adds a load or store, given the general and the first short opcode for an `int`.
    fn local(mut self, general: u8, short: u8, kind: Type, local: u16) -> Self {
        self.locals = self.locals.max(u32::from(local) + u32::from(kind.slots()));
        match local {
            0..4 => self.emit(short + 4 * kind as u8 + local as u8, &[]),
            4..0x100 => self.emit(general + kind as u8, &[local as u8]),
            _ => {
                self.bytecode.push(WIDE);
                self.emit(general + kind as u8, &local.to_be_bytes())
            }
        }
    }

    fn member(self, opcode: u8, owner: &str, name: &str, descriptor: &str) -> Self {
        let member = MemberName::new(owner, name, descriptor);
        let symbol = if opcode <= PUTFIELD { Symbol::Field(member) } else { Symbol::Method(member) };
        match Effect::of_member(opcode, descriptor) {
            Ok(effect) => self.link(opcode, symbol).account(effect),
            Err(error) => self.fail(error),
        }
    }

    fn link(mut self, opcode: u8, symbol: Symbol) -> Self {
        self.links.push((self.bytecode.len() + 1, symbol));
        self.emit(opcode, &[0, 0])
    }

    /// Adds an instruction, and accounts for its effect if the opcode alone decides that.
    fn emit(mut self, opcode: u8, operands: &[u8]) -> Self {
        self.bytecode.push(opcode);
        self.bytecode.extend_from_slice(operands);
        match Effect::fixed(opcode) {
            Some(effect) => self.account(effect),
            None => self,
        }
    }

    fn account(mut self, effect: Effect) -> Self {
        self.net += effect.net();
        self.peak = self.peak.max(self.net);
        self
    }

    fn fail(mut self, error: Error) -> Self {
        self.mistake.get_or_insert(Box::new(error));
        self
    }
}
