//! Constants that edits need, and the entries that they add to the end of the pool.

use rustc_hash::FxHashMap;

use crate::bytes::Put;
use crate::pool::tag;
use crate::{Error, mutf8};

/// A constant that belongs to no pool yet.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Symbol {
    Text(String),
    Integer(i32),
    Long(i64),
    String(String),
    Class(String),
    Field(MemberName),
    Method(MemberName),
}

/// An owner, a name and a descriptor in one allocation, since nearly every snippet has one.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct MemberName {
    joined: String,
    name_start: usize,
    name_end: usize,
}

impl MemberName {
    pub fn new(owner: &str, name: &str, descriptor: &str) -> Self {
        Self { joined: [owner, name, descriptor].concat(), name_start: owner.len(), name_end: owner.len() + name.len() }
    }

    fn parts(&self) -> [&str; 3] {
        let Self { joined, name_start, name_end } = self;
        [&joined[..*name_start], &joined[*name_start..*name_end], &joined[*name_end..]]
    }
}

/// The entries that follow the original pool. Each is added once, but may repeat an original one:
/// the JVM allows that, and hashing the whole pool would cost more than the edits.
pub(crate) struct Symbols {
    indices: FxHashMap<Symbol, u16>,
    bytes: Vec<u8>,
    count: u16,
}

/// A state of [`Symbols`] to return to.
#[derive(Clone, Copy)]
pub(crate) struct Checkpoint {
    length: usize,
    count: u16,
}

impl Symbols {
    /// Continues a pool whose next free index is `count`.
    pub fn following(count: u16) -> Self {
        Self { indices: FxHashMap::default(), bytes: Vec::new(), count }
    }

    /// One more than the highest index, the original entries included.
    pub fn count(&self) -> u16 {
        self.count
    }

    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    pub fn intern(&mut self, symbol: &Symbol) -> Result<u16, Error> {
        if let Some(&index) = self.indices.get(symbol) {
            return Ok(index);
        }
        let index = self.add(symbol)?;
        self.indices.insert(symbol.clone(), index);
        Ok(index)
    }

    pub fn text(&mut self, text: &str) -> Result<u16, Error> {
        self.intern(&Symbol::Text(text.to_owned()))
    }

    pub fn class(&mut self, name: &str) -> Result<u16, Error> {
        self.intern(&Symbol::Class(name.to_owned()))
    }

    pub fn checkpoint(&self) -> Checkpoint {
        Checkpoint { length: self.bytes.len(), count: self.count }
    }

    pub fn roll_back(&mut self, checkpoint: Checkpoint) {
        self.indices.retain(|_, index| *index < checkpoint.count);
        self.bytes.truncate(checkpoint.length);
        self.count = checkpoint.count;
    }

    fn add(&mut self, symbol: &Symbol) -> Result<u16, Error> {
        match symbol {
            Symbol::Text(text) => {
                let encoded = mutf8::encode(text);
                let length = u16::try_from(encoded.len()).map_err(|_| Error::TextTooLong)?;
                self.push(tag::UTF8, &[length], &encoded)
            }
            Symbol::Integer(value) => self.push(tag::INTEGER, &[], &value.to_be_bytes()),
            Symbol::Long(value) => self.push(tag::LONG, &[], &value.to_be_bytes()),
            Symbol::String(text) => self.add_named(tag::STRING, text),
            Symbol::Class(name) => self.add_named(tag::CLASS, name),
            Symbol::Field(field) => self.add_member(tag::FIELD, field),
            Symbol::Method(method) => self.add_member(tag::METHOD, method),
        }
    }

    fn add_named(&mut self, tag: u8, text: &str) -> Result<u16, Error> {
        let text = self.text(text)?;
        self.push(tag, &[text], &[])
    }

    fn add_member(&mut self, tag: u8, member: &MemberName) -> Result<u16, Error> {
        let [owner, name, descriptor] = member.parts();
        let owner = self.class(owner)?;
        let texts = [self.text(name)?, self.text(descriptor)?];
        let name_and_type = self.push(tag::NAME_AND_TYPE, &texts, &[])?;
        self.push(tag, &[owner, name_and_type], &[])
    }

    fn push(&mut self, tag: u8, words: &[u16], data: &[u8]) -> Result<u16, Error> {
        let index = self.count;
        self.count = index.checked_add(if tag == tag::LONG { 2 } else { 1 }).ok_or(Error::PoolFull)?;
        self.bytes.push(tag);
        words.iter().for_each(|&word| self.bytes.put_u16(word));
        self.bytes.extend_from_slice(data);
        Ok(index)
    }
}
