//! The named blocks that follow a class, a member or a method's code.

use std::ops::Range;

use crate::Error;
use crate::bytes::{Put, Reader};
use crate::pool::Pool;

/// The attributes that this crate understands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    Annotations,
    Code,
    LineNumbers,
    LocalVariables,
    SourceFile,
    StackMap,
    Other,
}

/// An attribute, located in the bytes that it was read from.
#[derive(Clone, Debug)]
pub(crate) struct Attribute {
    pub kind: Kind,
    /// The pool index of its name.
    pub name: u16,
    pub body: Range<usize>,
}

impl Attribute {
    pub fn parse_all(reader: &mut Reader, pool: &Pool) -> Result<Vec<Self>, Error> {
        reader.list(|reader| {
            let name = reader.u16()?;
            let kind = match pool.raw_text(name)? {
                b"RuntimeVisibleAnnotations" | b"RuntimeInvisibleAnnotations" => Kind::Annotations,
                b"Code" => Kind::Code,
                b"LineNumberTable" => Kind::LineNumbers,
                b"LocalVariableTable" | b"LocalVariableTypeTable" => Kind::LocalVariables,
                b"SourceFile" => Kind::SourceFile,
                b"StackMapTable" => Kind::StackMap,
                _ => Kind::Other,
            };
            let length = reader.u32()? as usize;
            let start = reader.position();
            reader.take(length)?;
            Ok(Self { kind, name, body: start..reader.position() })
        })
    }

    pub fn find(attributes: &[Self], kind: Kind) -> Option<&Self> {
        attributes.iter().find(|attribute| attribute.kind == kind)
    }

    /// A reader of the body alone. `bytes` are those that the attribute was read from.
    pub fn reader<'a>(&self, bytes: &'a [u8]) -> Reader<'a> {
        Reader::new(bytes.get(self.body.clone()).unwrap_or_default())
    }

    /// Where the attribute lies, with its name and length.
    pub fn extent(&self) -> Range<usize> {
        self.body.start - 6..self.body.end
    }

    /// Writes an attribute whose body `write_body` appends.
    pub fn write(
        out: &mut Vec<u8>,
        name: u16,
        write_body: impl FnOnce(&mut Vec<u8>) -> Result<(), Error>,
    ) -> Result<(), Error> {
        out.put_u16(name);
        out.put_u32(0);
        let start = out.len();
        write_body(out)?;
        let length = u32::try_from(out.len() - start).map_err(|_| Error::MethodTooLarge)?;
        out[start - 4..start].copy_from_slice(&length.to_be_bytes());
        Ok(())
    }
}
