//! Which annotations a class or member carries.

use crate::attribute::{Attribute, Kind};
use crate::bytes::Reader;
use crate::pool::TextBudget;
use crate::{ClassFile, Error, Member};

/// Bounds the recursion through nested element values.
const MAX_NESTING: usize = 64;

impl ClassFile<'_> {
    /// The type descriptors of a member's annotations, visible at run time or not.
    ///
    /// The JVM loads classes whose annotations are malformed, so a fault only ends the list.
    pub fn annotations(&self, member: &Member) -> Vec<String> {
        self.annotation_types(&member.attributes)
    }

    /// The same as [`annotations`](Self::annotations), for the class itself.
    pub fn class_annotations(&self) -> Vec<String> {
        self.annotation_types(&self.attributes)
    }

    fn annotation_types(&self, attributes: &[Attribute]) -> Vec<String> {
        let mut types = Vec::new();
        let mut budget = TextBudget::new();
        for attribute in attributes.iter().filter(|attribute| attribute.kind == Kind::Annotations) {
            let mut reader = attribute.reader(self.bytes);
            let count = reader.u16().unwrap_or(0);
            let next = |_| budget.own(self.pool.text(read_annotation(&mut reader, 0)?)?);
            types.extend((0..count).map(next).map_while(Result::ok));
        }
        types
    }
}

/// Passes over an annotation and returns the pool index of its type.
fn read_annotation(reader: &mut Reader, depth: usize) -> Result<u16, Error> {
    let type_index = reader.u16()?;
    for _ in 0..reader.u16()? {
        let _element_name = reader.u16()?;
        skip_value(reader, depth)?;
    }
    Ok(type_index)
}

fn skip_value(reader: &mut Reader, depth: usize) -> Result<(), Error> {
    match reader.u8()? {
        b'Z' | b'B' | b'C' | b'S' | b'I' | b'J' | b'F' | b'D' | b's' | b'c' => reader.take(2).map(drop),
        b'e' => reader.take(4).map(drop),
        b'@' if depth < MAX_NESTING => read_annotation(reader, depth + 1).map(drop),
        b'[' if depth < MAX_NESTING => (0..reader.u16()?).try_for_each(|_| skip_value(reader, depth + 1)),
        _ => Err(Error::BadAttribute("annotations")),
    }
}
