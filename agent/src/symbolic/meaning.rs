//! What each instruction does with terms.

use racewit_classfile::opcode::*;
use racewit_classfile::{ClassFile, Code, Error, Instruction, MemberRef, descriptor};
use racewit_trace::exploration::{Operator, Relation, Sort};

use super::known::{self, Known};

/// The order of the typed opcodes.
const SORTS: [Sort; 4] = [Sort::Int, Sort::Long, Sort::Float, Sort::Double];

#[derive(Clone, Debug)]
pub enum Meaning {
    /// Its operands do not matter, and its result has no term.
    Plain,
    /// Its operands' terms are lost. The text names it.
    Unmodelled(&'static str),
    /// Its result is its first operand.
    Keep,
    Load(u16),
    Store(u16),
    Increment(u16),
    Shuffle,
    /// It applies an operator to operands of these types.
    Compute(Operator, Vec<Sort>),
    /// It compares one `int` with 0, or two with each other.
    Compare(Relation),
    Switch,
    Get(Variable, Sort),
    Put(Variable, Sort),
    /// It reads or writes a reference in an array.
    Index {
        stores: bool,
    },
    NewArray,
    Length,
    Return(Sort),
    Call(Call),
}

#[derive(Clone, Debug)]
pub enum Variable {
    /// The name of a field of the object on the stack.
    Field(String),
    Static(MemberRef),
    Element,
}

#[derive(Clone, Debug)]
pub struct Call {
    /// For `invokedynamic`, the owner is empty.
    pub method: MemberRef,
    pub has_receiver: bool,
    pub known: Option<Known>,
}

impl Meaning {
    pub fn of(class: &ClassFile, code: &Code, index: usize) -> Result<Self, Error> {
        let instruction = code.instructions()[index];
        let (opcode, local) = (instruction.opcode, instruction.operand as u16);
        let is_dropped = code.instructions().get(index + 1).is_some_and(|next| matches!(next.opcode, POP | POP2));
        Ok(match opcode {
            ILOAD..=DLOAD | ILOAD_0..=DLOAD_3 => Self::Load(local),
            ISTORE..=DSTORE | ISTORE_0..=DSTORE_3 => Self::Store(local),
            IINC => Self::Increment(local),
            DUP..=SWAP => Self::Shuffle,
            AALOAD | AASTORE => Self::Index { stores: opcode == AASTORE },
            IALOAD..=SALOAD => Self::Get(Variable::Element, sort_among_seven(opcode - IALOAD)),
            IASTORE..=SASTORE => Self::Put(Variable::Element, sort_among_seven(opcode - IASTORE)),
            FREM | DREM => Self::Unmodelled("a floating-point remainder"),
            IADD..=DCMPG => computation(opcode),
            IFEQ..=IF_ICMPLE => Self::Compare(Relation::ALL[usize::from(opcode - IFEQ) % Relation::ALL.len()]),
            TABLESWITCH | LOOKUPSWITCH => Self::Switch,
            IRETURN..=DRETURN => Self::Return(SORTS[usize::from(opcode - IRETURN)]),
            GETSTATIC if is_dropped => Self::Plain,
            GETSTATIC..=PUTFIELD => access(class, instruction)?,
            INVOKEVIRTUAL..=INVOKEDYNAMIC => call(class, instruction)?,
            NEWARRAY | ANEWARRAY => Self::NewArray,
            MULTIANEWARRAY => Self::Unmodelled("the lengths of a nested array"),
            ARRAYLENGTH => Self::Length,
            _ => Self::Plain,
        })
    }
}

impl Call {
    /// The type of its result, if that may have a term.
    pub fn result(&self) -> Option<Sort> {
        // A static method of the JDK calls no followed method of its own name.
        let may_be_followed = self.has_receiver || !self.method.owner.starts_with("java/");
        Sort::of(descriptor::result(&self.method.descriptor)).filter(|_| may_be_followed || self.known.is_some())
    }
}

/// Arrays of the three small types come last, and the JVM computes with them as `int`s.
fn sort_among_seven(offset: u8) -> Sort {
    SORTS.get(usize::from(offset)).copied().unwrap_or(Sort::Int)
}

fn computation(opcode: u8) -> Meaning {
    use Operator::*;
    use Sort::{Byte, Char, Double, Float, Int, Long, Short};
    let nth = |first: u8| usize::from(opcode - first);
    let (operator, operands) = match opcode {
        IADD..=DREM => ([Add, Sub, Mul, Div, Rem][nth(IADD) / 4], vec![SORTS[nth(IADD) % 4]; 2]),
        INEG..=DNEG => (Neg, vec![SORTS[nth(INEG)]]),
        ISHL..=LUSHR => ([Shl, Shr, Ushr][nth(ISHL) / 2], vec![SORTS[nth(ISHL) % 2], Int]),
        IAND..=LXOR => ([And, Or, Xor][nth(IAND) / 2], vec![SORTS[nth(IAND) % 2]; 2]),
        I2L..=I2S => {
            let to = [Long, Float, Double, Int, Float, Double, Int, Long, Double, Int, Long, Float, Byte, Char, Short];
            (Convert(to[nth(I2L)]), vec![SORTS[nth(I2L) / 3 % 4]])
        }
        _ => {
            let (unordered, sort) = [(0, Long), (-1, Float), (1, Float), (-1, Double), (1, Double)][nth(LCMP)];
            (Compare { unordered }, vec![sort; 2])
        }
    };
    Meaning::Compute(operator, operands)
}

fn access(class: &ClassFile, instruction: Instruction) -> Result<Meaning, Error> {
    let field = class.member_ref(instruction.operand as u16)?;
    let Some(sort) = Sort::of(&field.descriptor).map(Sort::widened) else { return Ok(Meaning::Plain) };
    Ok(match instruction.opcode {
        GETFIELD => Meaning::Get(Variable::Field(field.name), sort),
        PUTFIELD => Meaning::Put(Variable::Field(field.name), sort),
        _ if field.owner.starts_with("java/") || field.name == "$assertionsDisabled" => Meaning::Plain,
        GETSTATIC => Meaning::Get(Variable::Static(field), sort),
        _ => Meaning::Put(Variable::Static(field), sort),
    })
}

fn call(class: &ClassFile, instruction: Instruction) -> Result<Meaning, Error> {
    if instruction.opcode == INVOKEDYNAMIC {
        let site = class.dynamic_ref(instruction.operand as u16)?;
        let method = MemberRef { owner: String::new(), name: site.name, descriptor: site.descriptor };
        return Ok(Meaning::Call(Call { method, has_receiver: false, known: None }));
    }
    let (mut method, has_receiver) =
        (class.member_ref(instruction.operand as u16)?, instruction.opcode != INVOKESTATIC);
    let parameters: Vec<_> = descriptor::parameters(&method.descriptor)?.into_iter().map(Sort::of).collect();
    let result = Sort::of(descriptor::result(&method.descriptor));
    if method.owner.replace('/', ".").starts_with(racewit_protocol::name::RUNTIME) {
        // The recorder passes some results through its hooks.
        return Ok(if result.is_some() && parameters.first() == Some(&result) {
            Meaning::Keep
        } else {
            Meaning::Plain
        });
    }
    // A subclass of `Thread` names the static methods that it inherits as its own.
    let is_declared = class.methods().iter().any(|own| own.name == method.name && own.descriptor == method.descriptor);
    if !has_receiver && !is_declared && method.owner == class.name() && class.super_name() == Some("java/lang/Thread") {
        method.owner = "java/lang/Thread".into();
    }
    let value = || Variable::Field("value".into());
    Ok(match (known::of(&method, !has_receiver), &parameters[..], result) {
        (Some(Known::Compute(operator)), ..) => Meaning::Compute(operator, parameters.into_iter().flatten().collect()),
        (Some(Known::Get), _, Some(sort)) => Meaning::Get(value(), sort.widened()),
        (Some(Known::Set), [Some(sort)], _) => Meaning::Put(value(), sort.widened()),
        (known, ..) => Meaning::Call(Call { method, has_receiver, known }),
    })
}
