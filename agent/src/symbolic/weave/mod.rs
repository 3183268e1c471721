//! Adds the code that keeps a method's shadows.
//!
//! A shadow is right only where the flow says that its slot may have a term; elsewhere it is stale, and unread.

mod calls;
mod heap;
mod inputs;
mod values;

use std::collections::{BTreeMap, BTreeSet};

use racewit_classfile::opcode::{ACONST_NULL, DUP};
use racewit_classfile::{ClassFile, Code, Error, Member, Snippet, Splice, Type, access, descriptor};
use racewit_trace::exploration::Sort;

use super::flow::{Flow, Step};
use super::meaning::{Meaning, Variable};
use super::spots::{Role, Spot, Spots};
use crate::sites::stable_key;

struct Weaver<'a> {
    class: &'a ClassFile<'a>,
    method: &'a Member,
    code: &'a Code,
    /// The class that people know this one by.
    name: String,
    spots: &'a mut Spots,
    splice: Splice,
    /// The shadow of each local, of each stack slot, and of each write to `this` before it is constructed.
    locals: BTreeMap<u16, u16>,
    slots: BTreeMap<usize, u16>,
    early_writes: BTreeMap<usize, u16>,
    /// The first local that is free between two instructions.
    scratch: u16,
}

/// One instruction, as the flow has it.
#[derive(Clone, Copy)]
struct At<'a> {
    index: usize,
    step: &'a Step,
}

/// The edits to one method. `host` is the class that a lambda's class stands in.
pub fn method(
    class: &ClassFile,
    index: usize,
    code: &Code,
    host: Option<&str>,
    spots: &mut Spots,
) -> Result<Splice, Error> {
    let method = &class.methods()[index];
    let parameters = primitive_parameters(method)?;
    let flow = Flow::of(class, code, parameters.iter().map(|&(_, local)| local).collect())?;
    let early_writes = heap::early_writes(class, code, &flow);
    let shadows = flow.locals.len() + flow.depths().len() + early_writes.len();
    // The rest is for a call's arguments.
    let limit = u16::try_from(usize::from(code.max_locals()) + shadows + 256).map_err(|_| Error::MethodTooLarge)?;
    let mut free = code.max_locals()..limit;
    let mut weaver = Weaver {
        class,
        method,
        code,
        name: host.unwrap_or(class.name()).replace('/', "."),
        spots,
        splice: Splice::default(),
        locals: flow.locals.iter().copied().zip(&mut free).collect(),
        slots: flow.depths().into_iter().zip(&mut free).collect(),
        early_writes: early_writes.into_iter().zip(&mut free).collect(),
        scratch: free.start,
    };
    weaver.splice.keep_references(shadows as u16);
    weaver.enter(&parameters);
    for (index, step) in flow.steps.iter().enumerate() {
        let Some(step) = step else { continue };
        weaver.instruction(At { index, step })?;
        weaver.leave(At { index, step }, &flow)?;
    }
    weaver.finish_early_writes()?;
    Ok(weaver.splice)
}

/// Each one's place among all parameters, and its local.
fn primitive_parameters(method: &Member) -> Result<Vec<(usize, u16)>, Error> {
    let mut local = u16::from(method.access & access::STATIC == 0);
    let place = |(place, parameter): (usize, &str)| {
        let own = local;
        local = local.saturating_add(Type::of(parameter).slots());
        Sort::of(parameter).map(|_| (place, own))
    };
    Ok(descriptor::parameters(&method.descriptor)?.into_iter().enumerate().filter_map(place).collect())
}

impl Weaver<'_> {
    fn instruction(&mut self, at: At) -> Result<(), Error> {
        match &at.step.meaning {
            Meaning::Plain | Meaning::Keep => {}
            Meaning::Unmodelled(what) => self.lose_operands(at, what),
            Meaning::Load(local) => self.load(at, *local),
            Meaning::Store(local) => self.store(at, *local),
            Meaning::Increment(local) => self.increment(at, *local),
            Meaning::Shuffle => self.shuffle(at),
            Meaning::Compute(operator, operands) => self.compute(at, *operator, operands),
            Meaning::Compare(relation) => self.compare(at, *relation),
            Meaning::Switch => self.switch(at)?,
            Meaning::Get(Variable::Element, sort) => self.get_element(at, *sort),
            Meaning::Put(Variable::Element, sort) => self.put_element(at, *sort),
            Meaning::Get(Variable::Field(name), sort) => self.get_field(at, name, *sort),
            Meaning::Put(Variable::Field(name), sort) => self.put_field(at, name, *sort),
            Meaning::Get(Variable::Static(field), sort) => self.get_static(at, field, *sort),
            Meaning::Put(Variable::Static(field), sort) => self.put_static(at, field, *sort),
            Meaning::Index { stores } => self.index_references(at, *stores),
            Meaning::NewArray => self.new_array(at),
            Meaning::Length => self.length(at),
            Meaning::Return(sort) => self.give(at, *sort),
            Meaning::Call(call) => self.call(at, call)?,
        }
        Ok(())
    }

    /// Where paths meet, a slot may have a term on only one. The others clear its shadow on their way there.
    fn leave(&mut self, At { index, step }: At, flow: &Flow) -> Result<(), Error> {
        let instruction = self.code.instructions()[index];
        let targets = self.code.targets(instruction)?;
        let next = targets.iter().copied().chain(instruction.falls_through().then_some(index + 1));
        let expected =
            next.filter_map(|next| flow.steps[next].as_ref()).flat_map(|next| next.before.iter().enumerate());
        let stale: BTreeSet<usize> = expected.filter(|&(at, &may)| may && !step.after[at]).map(|(at, _)| at).collect();
        for depth in stale {
            let clear = self.set_term(Snippet::new().op(ACONST_NULL), depth);
            if targets.is_empty() { self.splice.after(index, clear) } else { self.splice.before(index, clear) }
        }
        Ok(())
    }

    /// Pushes the term of the operand that starts so many slots above the instruction's first, or null.
    fn term(&self, code: Snippet, at: At, offset: usize) -> Snippet {
        let depth = at.step.base + offset;
        if at.step.before[depth] { code.load(Type::Reference, self.slots[&depth]) } else { code.op(ACONST_NULL) }
    }

    /// Pops a term into the shadow of a stack slot.
    fn set_term(&self, code: Snippet, depth: usize) -> Snippet {
        code.store(Type::Reference, self.slots[&depth])
    }

    /// Adds a spot, and pushes its number.
    fn spot(&mut self, code: Snippet, at: At, role: Role) -> Snippet {
        let key = stable_key(&[&self.name, &self.method.name, &self.method.descriptor], at.index as u32);
        let at = match (self.class.source_file(), self.code.line(at.index)) {
            (Some(file), Some(line)) => format!("{file}:{line}"),
            _ => format!("{}.{}", self.name, self.method.name),
        };
        code.int(self.spots.add(Spot { key, at, role }))
    }

    /// Copies a reference that lies under some values, which wait in scratch locals meanwhile.
    fn copy_under(&self, values: &Saved) -> Snippet {
        values.restore(values.save().op(DUP))
    }
}

impl At<'_> {
    fn has_terms(self) -> bool {
        self.step.before[self.step.base..].contains(&true)
    }
}

/// Values from the top of the stack, each with the scratch local that it is put aside in.
struct Saved(Vec<(Type, u16)>);

impl Saved {
    fn new(types: impl IntoIterator<Item = Type>, mut local: u16) -> Self {
        let place = |kind: Type| {
            let own = local;
            local = local.saturating_add(kind.slots());
            (kind, own)
        };
        Self(types.into_iter().map(place).collect())
    }

    fn save(&self) -> Snippet {
        self.0.iter().rev().fold(Snippet::new(), |code, &(kind, local)| code.store(kind, local))
    }

    fn restore(&self, code: Snippet) -> Snippet {
        self.0.iter().fold(code, |code, &(kind, local)| code.load(kind, local))
    }

    fn load(&self, code: Snippet, nth: usize) -> Snippet {
        code.load(self.0[nth].0, self.0[nth].1)
    }

    /// Pushes a primitive's bits, as a `long`.
    fn bits(&self, code: Snippet, nth: usize) -> Snippet {
        values::to_bits(self.load(code, nth), self.0[nth].0)
    }
}

fn type_of(sort: Sort) -> Type {
    match sort {
        Sort::Long => Type::Long,
        Sort::Float => Type::Float,
        Sort::Double => Type::Double,
        _ => Type::Int,
    }
}
