//! Why a class cannot be read or edited.

/// A fault in the input, a limit of the class file format, or an edit that cannot be made.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Error {
    /// The magic number is missing.
    #[error("not a class file")]
    NotAClass,
    /// A structure runs past the end of whatever contains it.
    #[error("the class file is truncated")]
    Truncated,
    /// The constant pool has an entry with this tag, which no Java version defines.
    #[error("unknown constant tag {0}")]
    UnknownConstant(u8),
    /// This pool index names no constant of the kind that is needed.
    #[error("constant {0} is missing or of the wrong kind")]
    BadConstant(u16),
    /// The name at this pool index is not modified UTF-8, or has an unpaired surrogate.
    #[error("constant {0} is not well-formed text")]
    BadText(u16),
    /// The class's names and descriptors add up to far more than any compiler writes.
    #[error("the class declares too much text")]
    TooMuchText,
    /// A field or method descriptor does not parse.
    #[error("malformed descriptor {0:?}")]
    BadDescriptor(String),
    /// The instruction at this offset does not decode.
    #[error("malformed instruction at offset {0}")]
    BadInstruction(u32),
    /// A branch, handler or frame refers to this offset, where no instruction starts.
    #[error("no instruction starts at offset {0}")]
    BadOffset(i64),
    /// The named attribute breaks its format.
    #[error("malformed {0} attribute")]
    BadAttribute(&'static str),

    /// The method's code, stack, locals or one of its tables would pass the format's limit.
    #[error("the method would be too large for a class file")]
    MethodTooLarge,
    /// The constant pool would pass 65,535 entries.
    #[error("the constant pool is full")]
    PoolFull,
    /// The class would pass 65,535 fields.
    #[error("the class has too many fields")]
    TooManyFields,
    /// A constant would pass 65,535 bytes.
    #[error("a string is too long for a class file")]
    TextTooLong,
    /// A conditional branch would be out of range, and no detour for it would verify.
    #[error("a conditional branch cannot reach its target")]
    BranchTooFar,

    /// The class already has a field of this name and descriptor.
    #[error("the field {0} exists already")]
    DuplicateField(String),
    /// The class has no method with this index.
    #[error("there is no method {0}")]
    NoSuchMethod(usize),
    /// The code given for this method was read from another.
    #[error("the code does not belong to method {0}")]
    ForeignCode(usize),
    /// The method has no instruction with this index.
    #[error("there is no instruction {0}")]
    NoSuchInstruction(usize),
    /// Code was put after this instruction, where it could never run.
    #[error("instruction {0} does not fall through")]
    NoFallThrough(usize),
    /// This instruction transfers control, or is a `new`, to which frames refer.
    #[error("instruction {0} cannot be replaced")]
    Irreplaceable(usize),
    /// This opcode takes operands or transfers control, so `Snippet::op` cannot add it.
    #[error("opcode {0} is not a plain operation")]
    NotPlain(u8),
    /// A snippet loads a class constant, which class files before Java 5 cannot do.
    #[error("class constants need class file version 49")]
    ClassConstantUnsupported,
}
