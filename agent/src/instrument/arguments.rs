//! A call's arguments, while a hook is given some of them.

use racewit_classfile::{Error, Snippet, Type, descriptor, opcode};

/// A call's arguments, each with the scratch local that it waits in while the receiver is copied.
pub(super) struct Arguments(Vec<(Type, u16)>);

impl Arguments {
    pub fn new(method_descriptor: &str, mut local: u16) -> Result<Self, Error> {
        let place = |parameter: &str| {
            let (kind, at) = (Type::of(parameter), local);
            local = at.saturating_add(kind.slots());
            (kind, at)
        };
        Ok(Self(descriptor::parameters(method_descriptor)?.into_iter().map(place).collect()))
    }

    pub fn save(&self) -> Snippet {
        self.0.iter().rev().fold(Snippet::new(), |code, &(kind, local)| code.store(kind, local))
    }

    pub fn restore(&self) -> Snippet {
        self.0.iter().fold(Snippet::new(), |code, &(kind, local)| code.append(take(kind, local)))
    }

    fn locals(&self, wanted: Type) -> impl Iterator<Item = u16> {
        self.0.iter().filter(move |(kind, _)| *kind == wanted).map(|(_, local)| *local)
    }

    /// Pushes the so-manieth reference, or null.
    pub fn reference(&self, nth: usize) -> Snippet {
        let local = self.locals(Type::Reference).nth(nth);
        local.map_or(Snippet::new().op(opcode::ACONST_NULL), |local| Snippet::new().load(Type::Reference, local))
    }

    /// Pushes what a hook for a call takes after the receiver, and gives how many values that is: none, one or three.
    pub fn for_call(&self, name: &str) -> (Snippet, usize) {
        let references = self.locals(Type::Reference).count();
        let number = match self.0.iter().find(|(kind, _)| matches!(kind, Type::Int | Type::Long)) {
            Some(&(Type::Int, local)) => Snippet::new().load(Type::Int, local).op(opcode::I2L),
            Some(&(kind, local)) => Snippet::new().load(kind, local),
            None if references == 0 => return (Snippet::new(), 0),
            None if references == 1 => return (self.reference(0), 1),
            None => Snippet::new().op(opcode::LCONST_0),
        };
        let second = self.reference(if name == "replace" && references == 3 { 2 } else { 1 });
        (self.reference(0).append(second).append(number), 3)
    }

    /// Pushes the first two references and the first three ints.
    pub fn ranges(&self) -> Snippet {
        let ints = self.locals(Type::Int).map(|local| Snippet::new().load(Type::Int, local));
        let ints = ints.chain(std::iter::repeat_with(|| Snippet::new().int(0))).take(3);
        ints.fold(self.reference(0).append(self.reference(1)), Snippet::append)
    }
}

/// Pushes a scratch local and empties it. The interpreter would keep an object alive through it.
pub(super) fn take(kind: Type, local: u16) -> Snippet {
    let load = Snippet::new().load(kind, local);
    if kind == Type::Reference { load.op(opcode::ACONST_NULL).store(kind, local) } else { load }
}
