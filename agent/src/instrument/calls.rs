//! Hooks around the calls that are modelled.

use racewit_classfile::{Error, MemberRef, Snippet, Type, descriptor, opcode};

use super::editor::MethodEditor;
use super::methods::{Detail, hook as call_hook, use_class};
use super::modelled::{self, Hook};
use super::{OBJECT, Treatment};
use crate::runtime::{JDK_HOOKS, WAIT_HOOKS};
use crate::sites::{Target, traits};

/// The scratch locals: two tokens, then the call's arguments.
const TOKENS: u16 = 2;

pub(super) fn hook(method: &mut MethodEditor<'_, '_>, index: usize, detail: Detail) -> Result<(), Error> {
    let instruction = method.code.instructions()[index];
    let class = &method.class.class;
    let call = class.member_ref(instruction.operand as u16)?;
    let in_jdk = method.class.treatment == Treatment::Traced;
    let is_static = instruction.opcode == opcode::INVOKESTATIC;
    let is_own = call.owner == class.name();
    let declares =
        is_own && class.methods().iter().any(|own| own.name == call.name && own.descriptor == call.descriptor);
    let kind = match is_static {
        true => {
            modelled::of_static(&call, is_own && !declares && class.super_name() == Some("java/lang/Thread"), in_jdk)
        }
        false => modelled::of_instance(&call, in_jdk).filter(|&kind| !declares || kind == Hook::Task),
    };
    if detail != Detail::Everything {
        let synchronises = call.owner.starts_with("java/util/concurrent/") || call.owner == "java/lang/Thread";
        if !synchronises && !matches!(kind, Some(Hook::Replace(..))) {
            return Ok(());
        }
    } else if is_static && !in_jdk {
        use_class(method, index, &call.owner);
    }
    match kind {
        Some(Hook::Replace(name, receiver)) => replace(method, index, &call, name, receiver)?,
        Some(Hook::Input) => feed_back(method, index, &call),
        Some(Hook::Task) => announce_task(method, index),
        _ => surround(method, index, &call, kind)?,
    }
    Ok(())
}

fn replace(
    method: &mut MethodEditor<'_, '_>,
    index: usize,
    call: &MemberRef,
    name: &str,
    receiver: &str,
) -> Result<(), Error> {
    let site = method.site(index, "call", target(call), 0);
    if !receiver.is_empty() {
        // A null receiver fails here, where the JVM can still tell where it came from.
        let arguments = Arguments::new(&call.descriptor, method.scratch())?;
        let announce = arguments.save().op(opcode::DUP).append(site.clone());
        let check = announce.invoke_static(WAIT_HOOKS, "receiver", "(Ljava/lang/Object;I)V").op(opcode::DUP);
        let check = check.invoke_virtual("java/lang/Object", "getClass", "()Ljava/lang/Class;").op(opcode::POP);
        method.splice.before(index, check.append(arguments.restore()));
    }
    let receiver = if receiver.is_empty() { String::new() } else { format!("L{receiver};") };
    let descriptor = call.descriptor.replacen('(', &format!("({receiver}"), 1).replacen(')', "I)", 1);
    method.splice.replace(index, site.invoke_static(WAIT_HOOKS, name, &descriptor));
    Ok(())
}

/// Passes the call's result through the hook for inputs.
pub(super) fn feed_back(method: &mut MethodEditor<'_, '_>, index: usize, call: &MemberRef) {
    let (site, result) = (method.site(index, "input", target(call), 0), descriptor::result(&call.descriptor));
    method.splice.after(index, call_hook(site, "input", &format!("({result}I){result}")));
}

/// The task is on top of the stack, as such calls have no arguments.
pub(super) fn announce_task(method: &mut MethodEditor<'_, '_>, index: usize) {
    method
        .splice
        .before(index, Snippet::new().op(opcode::DUP).invoke_static(JDK_HOOKS, "task", "(Ljava/lang/Object;)V"));
}

fn surround(
    method: &mut MethodEditor<'_, '_>,
    index: usize,
    call: &MemberRef,
    kind: Option<Hook>,
) -> Result<(), Error> {
    let argument_use = modelled::use_of_argument(call);
    if kind.is_none() && argument_use.is_none() {
        return Ok(());
    }
    let token = method.scratch();
    let arguments = Arguments::new(&call.descriptor, token + TOKENS)?;
    let (mut before, mut after) = (arguments.save(), Snippet::new());
    if let Some(name) = argument_use {
        let stand_in = Target { owner: call.owner.clone(), name: name.to_owned(), descriptor: "()V".to_owned() };
        let site = method.site(index, "argument", stand_in, 0);
        before =
            begin(method, before.append(arguments.reference(0)).append(site), "").store(Type::Reference, token + 1);
        after = returned(method.hooks(), "V", token + 1);
    }
    if let Some(kind) = kind {
        let site = method.site(index, "call", target(call), call_traits(method, index, kind));
        let receiver = Snippet::new().op(if kind == Hook::Receiver { opcode::DUP } else { opcode::ACONST_NULL });
        before = match kind {
            Hook::Range => call_hook(before.append(arguments.ranges()).append(site), "range", RANGE),
            _ => {
                let (pushed, shape) = arguments.for_call(&call.name);
                begin(method, before.append(receiver).append(pushed).append(site), shape)
            }
        };
        before = before.store(Type::Reference, token);
        after = returned(method.hooks(), descriptor::result(&call.descriptor), token).append(after);
    }
    method.splice.before(index, before.append(arguments.restore()));
    method.splice.after(index, after);
    method.makes_calls = true;
    Ok(())
}

const RANGE: &str = "(Ljava/lang/Object;Ljava/lang/Object;IIII)Ljava/lang/Object;";

fn begin(method: &MethodEditor<'_, '_>, arguments: Snippet, shape: &str) -> Snippet {
    arguments.invoke_static(method.hooks(), "call", &format!("({OBJECT}{shape}I){OBJECT}"))
}

/// A reference is copied for the hook, not passed through it, so that a later exception can say where it came from.
pub(super) fn returned(hooks: &str, result: &str, token: u16) -> Snippet {
    let (copy, descriptor) = match result {
        "V" | "F" | "D" => (Snippet::new(), format!("({OBJECT})V")),
        "J" => (Snippet::new(), format!("(J{OBJECT})J")),
        "I" | "Z" | "B" | "C" | "S" => (Snippet::new(), format!("(I{OBJECT})I")),
        _ => (Snippet::new().op(opcode::DUP), format!("({OBJECT}{OBJECT})V")),
    };
    copy.load(Type::Reference, token).invoke_static(hooks, "returned", &descriptor)
}

fn call_traits(method: &MethodEditor<'_, '_>, index: usize, kind: Hook) -> u8 {
    let instructions = method.code.instructions();
    let discarded = instructions.get(index + 1).is_some_and(|next| matches!(next.opcode, opcode::POP | opcode::POP2));
    let bit = |holds: bool, bit: u8| if holds { bit } else { 0 };
    bit(discarded, traits::DISCARDED)
        | bit(kind != Hook::Receiver, traits::STATIC)
        | bit(instructions[index].opcode == opcode::INVOKESPECIAL, traits::SUPER)
}

/// Pushes a scratch local and empties it. The interpreter would keep an object alive through it.
pub(super) fn take(kind: Type, local: u16) -> Snippet {
    let load = Snippet::new().load(kind, local);
    if kind == Type::Reference { load.op(opcode::ACONST_NULL).store(kind, local) } else { load }
}

fn target(call: &MemberRef) -> Target {
    Target { owner: call.owner.clone(), name: call.name.clone(), descriptor: call.descriptor.clone() }
}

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

    /// Pushes what `Hooks.call` takes after the receiver, and gives its types.
    pub fn for_call(&self, name: &str) -> (Snippet, &'static str) {
        let references = self.locals(Type::Reference).count();
        let number = match self.0.iter().find(|(kind, _)| matches!(kind, Type::Int | Type::Long)) {
            Some(&(Type::Int, local)) => Snippet::new().load(Type::Int, local).op(opcode::I2L),
            Some(&(kind, local)) => Snippet::new().load(kind, local),
            None if references == 0 => return (Snippet::new(), ""),
            None if references == 1 => return (self.reference(0), OBJECT),
            None => Snippet::new().op(opcode::LCONST_0),
        };
        let second = self.reference(if name == "replace" && references == 3 { 2 } else { 1 });
        (self.reference(0).append(second).append(number), "Ljava/lang/Object;Ljava/lang/Object;J")
    }

    /// Pushes the first two references and the first three ints.
    fn ranges(&self) -> Snippet {
        let ints = self.locals(Type::Int).map(|local| Snippet::new().load(Type::Int, local));
        let ints = ints.chain(std::iter::repeat_with(|| Snippet::new().int(0))).take(3);
        ints.fold(self.reference(0).append(self.reference(1)), Snippet::append)
    }
}
