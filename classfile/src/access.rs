//! Access flags. Classes, fields and methods give some bits different meanings.

/// Visible everywhere.
pub const PUBLIC: u16 = 0x0001;
/// A member visible to its class and that class's nest.
pub const PRIVATE: u16 = 0x0002;
/// A member visible to subclasses and its package.
pub const PROTECTED: u16 = 0x0004;
/// A member of the class, not of its instances.
pub const STATIC: u16 = 0x0008;
/// Not to be extended, overridden or reassigned.
pub const FINAL: u16 = 0x0010;
/// A class whose `invokespecial` has the modern meaning.
pub const SUPER: u16 = 0x0020;
/// A method that holds a monitor while it runs.
pub const SYNCHRONIZED: u16 = 0x0020;
/// A field whose accesses synchronise.
pub const VOLATILE: u16 = 0x0040;
/// A method that the compiler added to forward to an override.
pub const BRIDGE: u16 = 0x0040;
/// A field that serialisation skips.
pub const TRANSIENT: u16 = 0x0080;
/// A method of variable arity.
pub const VARARGS: u16 = 0x0080;
/// A method implemented outside the JVM's bytecode.
pub const NATIVE: u16 = 0x0100;
/// An interface.
pub const INTERFACE: u16 = 0x0200;
/// A class without instances, or a method without code.
pub const ABSTRACT: u16 = 0x0400;
/// A `strictfp` method.
pub const STRICT: u16 = 0x0800;
/// Absent from the source.
pub const SYNTHETIC: u16 = 0x1000;
/// An annotation interface.
pub const ANNOTATION: u16 = 0x2000;
/// An enum or one of its constants.
pub const ENUM: u16 = 0x4000;
/// A module descriptor.
pub const MODULE: u16 = 0x8000;
