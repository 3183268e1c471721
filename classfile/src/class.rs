//! A class file and the edits made to it.

use std::collections::BTreeMap;

use crate::attribute::{Attribute, Kind};
use crate::bytes::{Put, Reader};
use crate::pool::{POOL_START, Pool, TextBudget};
use crate::symbol::Symbols;
use crate::{Code, DynamicRef, Error, Member, MemberRef, descriptor};

/// A parsed class. Edits are kept beside the original bytes until [`to_bytes`](Self::to_bytes).
pub struct ClassFile<'a> {
    pub(crate) bytes: &'a [u8],
    pub(crate) pool: Pool<'a>,
    pub(crate) attributes: Vec<Attribute>,
    /// The pool index of the class itself.
    pub(crate) this_class: u16,
    major_version: u16,
    access: u16,
    name: String,
    super_name: Option<String>,
    interfaces: Vec<String>,
    source_file: Option<String>,
    fields: Vec<Member>,
    methods: Vec<Member>,
    /// Where the counts of the fields and of the methods lie.
    fields_start: usize,
    methods_start: usize,

    pub(crate) symbols: Symbols,
    added_fields: Vec<u8>,
    /// New `Code` attributes, by the start and end of the ones that they replace.
    pub(crate) spliced: BTreeMap<(usize, usize), Vec<u8>>,
}

impl<'a> ClassFile<'a> {
    /// Reads the class's outline. Constants and code are decoded, and checked, only on demand.
    pub fn parse(bytes: &'a [u8]) -> Result<Self, Error> {
        let pool = Pool::parse(bytes)?;
        let mut budget = TextBudget::new();
        let mut class_name = |index| budget.own(pool.class(index)?);
        let mut reader = Reader::at(bytes, pool.end());
        let access = reader.u16()?;
        let this_class = reader.u16()?;
        let name = class_name(this_class)?;
        let super_name = Some(reader.u16()?).filter(|&index| index != 0).map(&mut class_name).transpose()?;
        let interfaces = reader.list(|reader| class_name(reader.u16()?))?;
        let fields_start = reader.position();
        let fields = Member::parse_all(&mut reader, &pool, &mut budget)?;
        let methods_start = reader.position();
        let methods = Member::parse_all(&mut reader, &pool, &mut budget)?;
        let attributes = Attribute::parse_all(&mut reader, &pool)?;
        let source_file = Attribute::find(&attributes, Kind::SourceFile)
            .and_then(|attribute| pool.text(attribute.reader(bytes).u16().ok()?).ok())
            .map(String::from);
        Ok(Self {
            bytes,
            attributes,
            this_class,
            major_version: Reader::at(bytes, POOL_START - 2).u16()?,
            access,
            name,
            super_name,
            interfaces,
            source_file,
            fields,
            methods,
            fields_start,
            methods_start,
            symbols: Symbols::following(pool.count()),
            added_fields: Vec::new(),
            spliced: BTreeMap::new(),
            pool,
        })
    }

    /// The format's version: 45 for Java 1.1, up to 69 for Java 25.
    pub fn major_version(&self) -> u16 {
        self.major_version
    }

    /// The class's flags; see [`access`](crate::access).
    pub fn access(&self) -> u16 {
        self.access
    }

    /// The class's name in internal form, such as `java/util/Map$Entry`.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The superclass, which only `java/lang/Object` and module descriptors lack.
    pub fn super_name(&self) -> Option<&str> {
        self.super_name.as_deref()
    }

    /// The direct superinterfaces.
    pub fn interfaces(&self) -> Vec<&str> {
        self.interfaces.iter().map(String::as_str).collect()
    }

    /// The name of the source file, if the compiler recorded it.
    pub fn source_file(&self) -> Option<&str> {
        self.source_file.as_deref()
    }

    /// The declared fields, then the added ones.
    pub fn fields(&self) -> &[Member] {
        &self.fields
    }

    /// The declared methods. A method's index is its place here.
    pub fn methods(&self) -> &[Member] {
        &self.methods
    }

    /// The field, method or interface method at a pool index.
    pub fn member_ref(&self, index: u16) -> Result<MemberRef, Error> {
        self.pool.member(index)
    }

    /// The class at a pool index: an internal name, or the descriptor of an array type.
    pub fn class_ref(&self, index: u16) -> Result<String, Error> {
        self.pool.class(index).map(String::from)
    }

    /// The call site or dynamic constant at a pool index. Any other constant is an error.
    pub fn dynamic_ref(&self, index: u16) -> Result<DynamicRef, Error> {
        self.pool.dynamic(index)
    }

    /// The `int` at a pool index. Any other constant is an error.
    pub fn integer(&self, index: u16) -> Result<i32, Error> {
        self.pool.integer(index)
    }

    /// Whether the constant at a pool index is a number, so that loading it runs no code.
    pub fn is_number(&self, index: u16) -> bool {
        self.pool.is_number(index)
    }

    /// Decodes a method's original code, whatever has been spliced since. Abstract and native
    /// methods have none.
    pub fn code(&self, method_index: usize) -> Result<Option<Code>, Error> {
        self.code_attribute(method_index)?
            .map(|attribute| Code::parse(&self.bytes[attribute.body.clone()], method_index, self))
            .transpose()
    }

    pub(crate) fn code_attribute(&self, method_index: usize) -> Result<Option<&Attribute>, Error> {
        let method = self.methods.get(method_index).ok_or(Error::NoSuchMethod(method_index))?;
        Ok(Attribute::find(&method.attributes, Kind::Code))
    }

    /// Declares a field after the others. On error the class stays as it was.
    pub fn add_field(&mut self, access: u16, name: &str, descriptor: &str) -> Result<(), Error> {
        descriptor::field_slots(descriptor)?;
        if self.fields.iter().any(|field| field.name == name && field.descriptor == descriptor) {
            return Err(Error::DuplicateField(name.to_owned()));
        }
        if self.fields.len() == usize::from(u16::MAX) {
            return Err(Error::TooManyFields);
        }
        let (name_index, descriptor_index) =
            self.atomically(|class| Ok((class.symbols.text(name)?, class.symbols.text(descriptor)?)))?;
        let attribute_count = 0;
        for word in [access, name_index, descriptor_index, attribute_count] {
            self.added_fields.put_u16(word);
        }
        self.fields.push(Member { access, name: name.into(), descriptor: descriptor.into(), attributes: Vec::new() });
        Ok(())
    }

    /// Runs an edit, and takes back the constants that it added if it fails.
    pub(crate) fn atomically<T>(&mut self, edit: impl FnOnce(&mut Self) -> Result<T, Error>) -> Result<T, Error> {
        let checkpoint = self.symbols.checkpoint();
        edit(self).inspect_err(|_| self.symbols.roll_back(checkpoint))
    }

    /// The texts of its constant pool. Every class that it mentions is in one, as a name or in a descriptor.
    pub fn texts(&self) -> impl Iterator<Item = &'a [u8]> {
        self.pool.texts().map(|(_, text)| text)
    }

    /// Writes the class with its edits. Without any, these are the bytes that were parsed.
    pub fn to_bytes(&self) -> Result<Vec<u8>, Error> {
        let bytes = self.bytes;
        let spliced: usize = self.spliced.values().map(Vec::len).sum();
        let mut out = Vec::with_capacity(bytes.len() + self.symbols.bytes().len() + self.added_fields.len() + spliced);

        out.extend_from_slice(&bytes[..POOL_START]);
        out.put_u16(self.symbols.count());
        out.extend_from_slice(&bytes[POOL_START + 2..self.pool.end()]);
        out.extend_from_slice(self.symbols.bytes());
        out.extend_from_slice(&bytes[self.pool.end()..self.fields_start]);

        out.put_u16(self.fields.len().try_into().map_err(|_| Error::TooManyFields)?);
        out.extend_from_slice(&bytes[self.fields_start + 2..self.methods_start]);
        out.extend_from_slice(&self.added_fields);

        let mut copied = self.methods_start;
        for (&(start, end), attribute) in &self.spliced {
            out.extend_from_slice(&bytes[copied..start]);
            out.extend_from_slice(attribute);
            copied = end;
        }
        out.extend_from_slice(&bytes[copied..]);
        Ok(out)
    }
}
