//! Hooks around the calls that are modelled.

use super::passing;
use racewit_classfile::{Error, MemberRef, Snippet, Type, descriptor, opcode};

use super::arguments::Arguments;
use super::editor::{Detail, MethodEditor};
use super::modelled::{self, CallKind};
use super::scope::Treatment;
use super::uses::use_class;
use crate::runtime::{Hook, hooks, jdk_hooks, small_hooks, wait_hooks};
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
        true => modelled::of_static(&call, in_jdk).filter(|_| !declares || in_jdk),
        false => modelled::of_instance(&call, in_jdk).filter(|&kind| !declares || kind == CallKind::Task),
    };
    if detail != Detail::Everything {
        let synchronises = call.owner.starts_with("java/util/concurrent/") || call.owner == "java/lang/Thread";
        if !synchronises && !matches!(kind, Some(CallKind::Replace(..))) {
            return Ok(());
        }
    } else if is_static && !in_jdk {
        use_class(method, index, &call.owner);
    }
    if call.name == "sleep" && call.descriptor == "(J)V" && !in_jdk {
        offer_sleep(method, index, &call)?;
    }
    match kind {
        Some(CallKind::Replace(hook, receiver)) => replace(method, index, &call, hook, receiver)?,
        Some(CallKind::Input) => feed_back(method, index, &call),
        Some(CallKind::Task) => announce_task(method, index),
        _ => surround(method, index, &call, kind, 0)?,
    }
    Ok(())
}

/// For a class of the JDK of which only the synchronisation is traced.
pub(super) fn hook_if_it_synchronises(method: &mut MethodEditor<'_, '_>, index: usize) -> Result<(), Error> {
    let instruction = method.code.instructions()[index];
    let call = method.class.class.member_ref(instruction.operand as u16)?;
    let kind = match instruction.opcode {
        opcode::INVOKESTATIC => modelled::of_static(&call, true),
        _ => modelled::of_instance(&call, true),
    };
    match kind.filter(|&kind| modelled::may_synchronise(&call, kind)) {
        Some(CallKind::Replace(hook, receiver)) => replace(method, index, &call, hook, receiver),
        None => Ok(()),
        kind => surround(method, index, &call, kind, 0),
    }
}

fn replace(
    method: &mut MethodEditor<'_, '_>,
    index: usize,
    call: &MemberRef,
    hook: Hook,
    receiver: &str,
) -> Result<(), Error> {
    let first = if receiver.is_empty() { String::new() } else { format!("L{receiver};") };
    let descriptor = call.descriptor.replacen('(', &format!("({first}"), 1).replacen(')', "I)", 1);
    let Some(hook) = hook.overload(&descriptor) else { return Ok(()) };
    let site = method.site(index, "call", target(call), 0);
    if !receiver.is_empty() {
        // A null receiver fails here, where the JVM can still tell where it came from.
        let arguments = Arguments::new(&call.descriptor, method.scratch())?;
        let announce = arguments.save().op(opcode::DUP).append(site.clone());
        let check = wait_hooks::RECEIVER.call(announce).op(opcode::DUP);
        let check = check.invoke_virtual("java/lang/Object", "getClass", "()Ljava/lang/Class;").op(opcode::POP);
        method.splice.before(index, check.append(arguments.restore()));
    }
    method.splice.replace(index, hook.call(site));
    Ok(())
}

/// Lets the scheduler do the sleeping, and leaves the call what remains.
fn offer_sleep(method: &mut MethodEditor<'_, '_>, index: usize, call: &MemberRef) -> Result<(), Error> {
    let arguments = Arguments::new(&call.descriptor, method.scratch())?;
    let unit = match call.owner.as_str() {
        "java/lang/Thread" => opcode::ACONST_NULL,
        "java/util/concurrent/TimeUnit" => opcode::DUP,
        _ => return Ok(()),
    };
    method.splice.before(index, wait_hooks::SLEEP.call(arguments.save().op(unit).append(arguments.restore())));
    Ok(())
}

/// Passes the call's result through the hook for inputs.
pub(super) fn feed_back(method: &mut MethodEditor<'_, '_>, index: usize, call: &MemberRef) {
    let site = method.site(index, "input", target(call), 0);
    method.splice.after(index, pass_input(site, &call.descriptor));
}

/// Passes what a method with this descriptor has returned through the hook for inputs.
pub(super) fn pass_input(site: Snippet, descriptor: &str) -> Snippet {
    let result = descriptor::result(descriptor);
    hooks::INPUT.overload(&format!("({result}I){result}")).map(|hook| hook.call(site)).unwrap_or_default()
}

/// The task is on top of the stack, as such calls have no arguments.
pub(super) fn announce_task(method: &mut MethodEditor<'_, '_>, index: usize) {
    let site = method.own_site(index, "task", 0);
    method.splice.before(index, jdk_hooks::TASK.call(Snippet::new().op(opcode::DUP).append(site)));
}

pub(super) fn surround(
    method: &mut MethodEditor<'_, '_>,
    index: usize,
    call: &MemberRef,
    kind: Option<CallKind>,
    own_traits: u16,
) -> Result<(), Error> {
    let token = method.scratch();
    let arguments = Arguments::new(&call.descriptor, token + TOKENS)?;
    let passing = passing::announce(method, index, call, &arguments, token + 1)?;
    if kind.is_none() && passing.is_none() {
        return Ok(());
    }
    let [announcement, mut after] = passing.unwrap_or_default();
    let mut before = arguments.save().append(announcement);
    if let Some(kind) = kind {
        let site = method.site(index, "call", target(call), own_traits | call_traits(method, index, kind));
        let receiver = Snippet::new().op(if kind == CallKind::Receiver { opcode::DUP } else { opcode::ACONST_NULL });
        before = match kind {
            CallKind::Range => hooks::RANGE.call(before.append(arguments.ranges()).append(site)),
            _ => {
                let (pushed, count) = arguments.for_call(&call.name);
                begin(method, before.append(receiver).append(pushed).append(site), count)
            }
        };
        before = before.store(Type::Reference, token);
        after = returned(method, descriptor::result(&call.descriptor), token).append(after);
    }
    method.splice.before(index, before.append(arguments.restore()));
    method.splice.after(index, after);
    method.makes_calls = true;
    Ok(())
}

fn begin(method: &MethodEditor<'_, '_>, arguments: Snippet, count: usize) -> Snippet {
    let hook = match count {
        0 => method.pick(hooks::CALL, small_hooks::CALL),
        1 => method.pick(hooks::CALL_WITH_ONE, small_hooks::CALL_WITH_ONE),
        _ => method.pick(hooks::CALL_WITH_ALL, small_hooks::CALL_WITH_ALL),
    };
    hook.call(arguments)
}

/// A reference is copied for the hook, not passed through it, so that a later exception can say where it came from.
pub(super) fn returned(method: &MethodEditor<'_, '_>, result: &str, token: u16) -> Snippet {
    let (copy, inlined, small) = match result {
        "V" | "F" | "D" => (Snippet::new(), hooks::RETURNED, small_hooks::RETURNED),
        "J" => (Snippet::new(), hooks::RETURNED_LONG, small_hooks::RETURNED_LONG),
        "I" | "Z" | "B" | "C" | "S" => (Snippet::new(), hooks::RETURNED_INT, small_hooks::RETURNED_INT),
        _ => (Snippet::new().op(opcode::DUP), hooks::RETURNED_OBJECT, small_hooks::RETURNED_OBJECT),
    };
    method.pick(inlined, small).call(copy.load(Type::Reference, token))
}

fn call_traits(method: &MethodEditor<'_, '_>, index: usize, kind: CallKind) -> u16 {
    let instructions = method.code.instructions();
    let discarded = instructions.get(index + 1).is_some_and(|next| matches!(next.opcode, opcode::POP | opcode::POP2));
    let bit = |holds: bool, bit: u16| if holds { bit } else { 0 };
    bit(discarded, traits::DISCARDED)
        | bit(kind != CallKind::Receiver, traits::STATIC)
        | bit(instructions[index].opcode == opcode::INVOKESPECIAL, traits::SUPER)
}

fn target(call: &MemberRef) -> Target {
    Target { owner: call.owner.clone(), name: call.name.clone(), descriptor: call.descriptor.clone() }
}
