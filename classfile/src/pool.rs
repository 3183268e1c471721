//! The constant pool as it was read. Entries are decoded when they are asked for.

use std::borrow::Cow;

use crate::bytes::Reader;
use crate::{Error, mutf8};

/// Where the pool's count lies, after the magic number and the version.
pub(crate) const POOL_START: usize = 8;

/// The first byte of each kind of constant.
pub(crate) mod tag {
    pub const UTF8: u8 = 1;
    pub const INTEGER: u8 = 3;
    pub const FLOAT: u8 = 4;
    pub const LONG: u8 = 5;
    pub const DOUBLE: u8 = 6;
    pub const CLASS: u8 = 7;
    pub const STRING: u8 = 8;
    pub const FIELD: u8 = 9;
    pub const METHOD: u8 = 10;
    pub const INTERFACE_METHOD: u8 = 11;
    pub const NAME_AND_TYPE: u8 = 12;
    pub const METHOD_HANDLE: u8 = 15;
    pub const METHOD_TYPE: u8 = 16;
    pub const DYNAMIC: u8 = 17;
    pub const INVOKE_DYNAMIC: u8 = 18;
    pub const MODULE: u8 = 19;
    pub const PACKAGE: u8 = 20;
}

/// A field or method as an instruction names it, before resolution.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct MemberRef {
    /// The class in which the lookup starts, in internal form.
    pub owner: String,
    /// The member's name.
    pub name: String,
    /// The member's descriptor.
    pub descriptor: String,
}

/// An `invokedynamic` call site or a dynamically computed constant.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct DynamicRef {
    /// The name that the bootstrap method is given.
    pub name: String,
    /// A method descriptor for a call site, and a field descriptor for a constant.
    pub descriptor: String,
}

pub(crate) struct Pool<'a> {
    /// The class file up to the pool's end.
    bytes: &'a [u8],
    /// Where each entry starts. Index 0 and the second slot of a long or double have none.
    positions: Vec<Option<u32>>,
}

impl<'a> Pool<'a> {
    /// Reads the pool of the class file `bytes`.
    pub fn parse(bytes: &'a [u8]) -> Result<Self, Error> {
        if !bytes.starts_with(&[0xca, 0xfe, 0xba, 0xbe]) || u32::try_from(bytes.len()).is_err() {
            return Err(Error::NotAClass);
        }
        let mut reader = Reader::at(bytes, POOL_START);
        let mut positions = vec![None; reader.u16()?.into()];
        let mut index = 1;
        while index < positions.len() {
            positions[index] = Some(reader.position() as u32);
            let (length, slots) = match reader.u8()? {
                tag::UTF8 => (reader.u16()?, 1),
                tag::CLASS | tag::STRING | tag::METHOD_TYPE | tag::MODULE | tag::PACKAGE => (2, 1),
                tag::METHOD_HANDLE => (3, 1),
                tag::INTEGER | tag::FLOAT | tag::FIELD..=tag::NAME_AND_TYPE => (4, 1),
                tag::DYNAMIC | tag::INVOKE_DYNAMIC => (4, 1),
                tag::LONG | tag::DOUBLE => (8, 2),
                unknown => return Err(Error::UnknownConstant(unknown)),
            };
            reader.take(length.into())?;
            index += slots;
            if index > positions.len() {
                return Err(Error::BadConstant((index - slots) as u16));
            }
        }
        Ok(Self { bytes: &bytes[..reader.position()], positions })
    }

    /// One more than the highest index.
    pub fn count(&self) -> u16 {
        self.positions.len() as u16
    }

    /// The position in the class file that follows the pool.
    pub fn end(&self) -> usize {
        self.bytes.len()
    }

    /// The position in the class file and the undecoded text of every Utf8 constant.
    pub fn texts(&self) -> impl Iterator<Item = (usize, &'a [u8])> {
        (0..self.count())
            .zip(&self.positions)
            .filter_map(|(index, &position)| Some((position? as usize, self.raw_text(index).ok()?)))
    }

    pub fn raw_text(&self, index: u16) -> Result<&'a [u8], Error> {
        let mut entry = self.entry(index, &[tag::UTF8])?;
        let length = entry.u16()?;
        entry.take(length.into())
    }

    pub fn text(&self, index: u16) -> Result<Cow<'a, str>, Error> {
        mutf8::decode(self.raw_text(index)?).ok_or(Error::BadText(index))
    }

    pub fn class(&self, index: u16) -> Result<Cow<'a, str>, Error> {
        self.text(self.entry(index, &[tag::CLASS])?.u16()?)
    }

    pub fn member(&self, index: u16) -> Result<MemberRef, Error> {
        let mut entry = self.entry(index, &[tag::FIELD, tag::METHOD, tag::INTERFACE_METHOD])?;
        let owner = self.class(entry.u16()?)?.into_owned();
        let (name, descriptor) = self.name_and_type(index)?;
        Ok(MemberRef { owner, name: name.into_owned(), descriptor: descriptor.into_owned() })
    }

    pub fn dynamic(&self, index: u16) -> Result<DynamicRef, Error> {
        self.entry(index, &[tag::DYNAMIC, tag::INVOKE_DYNAMIC])?;
        let (name, descriptor) = self.name_and_type(index)?;
        Ok(DynamicRef { name: name.into_owned(), descriptor: descriptor.into_owned() })
    }

    /// The name and descriptor of a member or dynamic constant.
    pub fn name_and_type(&self, index: u16) -> Result<(Cow<'a, str>, Cow<'a, str>), Error> {
        let named = [tag::FIELD, tag::METHOD, tag::INTERFACE_METHOD, tag::DYNAMIC, tag::INVOKE_DYNAMIC];
        let mut entry = self.entry(index, &named)?;
        let _owner_or_bootstrap = entry.u16()?;
        let mut pair = self.entry(entry.u16()?, &[tag::NAME_AND_TYPE])?;
        Ok((self.text(pair.u16()?)?, self.text(pair.u16()?)?))
    }

    pub fn integer(&self, index: u16) -> Result<i32, Error> {
        self.entry(index, &[tag::INTEGER])?.i32()
    }

    pub fn is_number(&self, index: u16) -> bool {
        self.entry(index, &[tag::INTEGER, tag::FLOAT, tag::LONG, tag::DOUBLE]).is_ok()
    }

    /// A reader placed after the tag of the entry, which must be one of `tags`.
    fn entry(&self, index: u16, tags: &[u8]) -> Result<Reader<'a>, Error> {
        match self.positions.get(usize::from(index)) {
            Some(&Some(position)) if tags.contains(&self.bytes[position as usize]) => {
                Ok(Reader::at(self.bytes, position as usize + 1))
            }
            _ => Err(Error::BadConstant(index)),
        }
    }
}

/// Bounds the text that is copied out of a pool. Many names can share one long constant, so a small
/// file could otherwise ask for gigabytes.
pub(crate) struct TextBudget(usize);

impl TextBudget {
    pub fn new() -> Self {
        Self(64 << 20)
    }

    pub fn own(&mut self, text: Cow<str>) -> Result<String, Error> {
        self.0 = self.0.checked_sub(text.len()).ok_or(Error::TooMuchText)?;
        Ok(text.into_owned())
    }
}
