//! Hooks around field and array accesses.
//!
//! The instruction itself stays, and its object stays on the stack, so that its exceptions and their messages do.

use super::arguments::take;
use racewit_classfile::{Error, MemberRef, Snippet, Type, access, opcode};
use racewit_protocol::jdk::is_self_contained;

use super::editor::{Detail, MethodEditor};
use super::scope::is_jdk;
use crate::runtime::{hooks, small_hooks};
use crate::sites::{Target, traits};

pub(super) fn hook_field(
    method: &mut MethodEditor<'_, '_>,
    index: usize,
    detail: Detail,
    in_prologue: bool,
) -> Result<(), Error> {
    let instruction = method.code.instructions()[index];
    let class = &method.class.class;
    let MemberRef { owner, name, descriptor } = class.member_ref(instruction.operand as u16)?;
    let is_own = owner == class.name();
    let declared = class.fields().iter().find(|field| is_own && field.name == name).map(|field| field.access);
    let is = |flag: u16| declared.is_some_and(|access| access & flag != 0);
    let is_static = matches!(instruction.opcode, opcode::GETSTATIC | opcode::PUTSTATIC);
    let writes = matches!(instruction.opcode, opcode::PUTSTATIC | opcode::PUTFIELD);
    let traced = method.class.treatment.is_of_jdk();

    let affordable = detail == Detail::Everything || is(access::VOLATILE) || detail == Detail::Fields && !is_own;
    // Before the superclass's constructor has run, `this` cannot be handed to a hook, and no other thread has it.
    let unborn = in_prologue && is_own && instruction.opcode == opcode::PUTFIELD;
    if !affordable || unborn || name.starts_with("$jacoco") || is_static && is_jdk(&owner) && !(traced && is_own) {
        return Ok(());
    }
    if !is_static && !is_own && !method.class.field_owners.contains(&owner) {
        method.class.field_owners.insert(owner.clone());
    }
    let (kind, target) = (Type::of(&descriptor), Target { owner, name, descriptor });
    if is_static && !traced && !(is_own && method.member.name == "<clinit>") {
        let site = method.site(index, "use", target.clone(), traits::STATIC);
        method.splice.before(index, hooks::USE.call(site));
    }
    if is(access::FINAL) {
        return Ok(());
    }

    let constructs = is_own && instruction.opcode == opcode::PUTFIELD && method.member.name == "<init>";
    let own_traits = [(writes, traits::WRITES), (is_static, traits::STATIC), (constructs, traits::CONSTRUCTS)];
    let own_traits = own_traits.into_iter().filter(|&(holds, _)| holds).fold(0, |all, (_, bit)| all | bit);
    let site = method.site(index, if writes { "put" } else { "get" }, target.clone(), own_traits);
    let wide = kind.slots() == 2;
    let before = match instruction.opcode {
        opcode::GETFIELD => {
            method.pick(hooks::GET_FIELD, small_hooks::GET_FIELD).call(Snippet::new().op(opcode::DUP).append(site))
        }
        opcode::PUTFIELD => {
            let value = method.scratch() + 1;
            let object = Snippet::new().store(kind, value).op(opcode::DUP).append(site);
            bracket(
                method,
                index,
                method.pick(hooks::PUT_FIELD, small_hooks::PUT_FIELD).call(object),
                take(kind, value),
            );
            return Ok(());
        }
        _ => {
            // The class is initialised first: its initialiser must not run under the lock on its statics.
            let initialise = Snippet::new().get_static(&target.owner, &target.name, &target.descriptor);
            let initialise = initialise.op(if wide { opcode::POP2 } else { opcode::POP });
            hooks::STATIC_FIELD.call(initialise.append(site))
        }
    };
    bracket(method, index, before, Snippet::new());
    Ok(())
}

/// Whether another class's field is volatile is for the hooks to find out. None is in `java.util` itself, whose code
/// is too hot for hooks that do nothing.
pub(super) fn hook_if_volatile(method: &mut MethodEditor<'_, '_>, index: usize) -> Result<(), Error> {
    let class = &method.class.class;
    let MemberRef { owner, name, .. } = class.member_ref(method.code.instructions()[index].operand as u16)?;
    let declared = class.fields().iter().find(|field| owner == class.name() && field.name == name);
    let is_utility = owner.strip_prefix("java/util/").is_some_and(|rest| !rest.contains('/'));
    let may_be_volatile = match declared {
        Some(field) => field.access & access::VOLATILE != 0,
        None => !is_utility && !is_self_contained(&owner),
    };
    if may_be_volatile { hook_field(method, index, Detail::Everything, false) } else { Ok(()) }
}

/// `probes` is the local that holds the method's coverage probes, if it has any. In an array loop, the hook gets its
/// token too. Gives the code that pushes the site's number, if there is a hook.
pub(super) fn hook_element(
    method: &mut MethodEditor<'_, '_>,
    index: usize,
    probes: Option<i32>,
    in_loop: bool,
) -> Option<Snippet> {
    let instructions = method.code.instructions();
    let stored = match instructions[index].opcode {
        opcode::IALOAD..=opcode::SALOAD => None,
        opcode::LASTORE => Some(Type::Long),
        opcode::FASTORE => Some(Type::Float),
        opcode::DASTORE => Some(Type::Double),
        opcode::AASTORE => Some(Type::Reference),
        _ => Some(Type::Int),
    };
    let array = index.checked_sub(3).map(|array| instructions[array]).filter(|array| is_reference_load(array.opcode));
    if instructions[index].opcode == opcode::BASTORE && probes.is_some() && array.map(|array| array.operand) == probes {
        return None;
    }
    let value = method.scratch() + 1;
    let (role, own_traits, hook, hook_in_loop) = match stored {
        None => ("load", 0, method.pick(hooks::GET_ELEMENT, small_hooks::GET_ELEMENT), small_hooks::GET_IN_LOOP),
        Some(_) => (
            "store",
            traits::WRITES,
            method.pick(hooks::PUT_ELEMENT, small_hooks::PUT_ELEMENT),
            small_hooks::PUT_IN_LOOP,
        ),
    };
    let site = method.site(index, role, Target::default(), own_traits);
    let save = stored.map(|kind| Snippet::new().store(kind, value)).unwrap_or_default();
    let restore = stored.map(|kind| take(kind, value)).unwrap_or_default();
    let arguments = save.op(opcode::DUP2).append(site.clone());
    let before = match in_loop {
        true => hook_in_loop.call(arguments.load(Type::Reference, method.loop_token())),
        false => hook.call(arguments),
    };
    bracket(method, index, before, restore);
    Some(site)
}

/// JaCoCo starts each method by storing its class's probes in a local.
pub(super) fn coverage_probes(method: &MethodEditor<'_, '_>) -> Option<i32> {
    let (class, instructions) = (&method.class.class, method.code.instructions());
    let first = instructions.first()?;
    let fetched = match first.opcode {
        opcode::INVOKESTATIC | opcode::GETSTATIC => class.member_ref(first.operand as u16).ok()?.name,
        opcode::LDC | opcode::LDC_W => class.dynamic_ref(first.operand as u16).ok()?.name,
        _ => return None,
    };
    let is_store = |opcode| matches!(opcode, opcode::ASTORE | opcode::ASTORE_0..=opcode::ASTORE_3);
    let store = instructions.iter().take(3).find(|instruction| is_store(instruction.opcode))?;
    fetched.starts_with("$jacoco").then_some(store.operand)
}

/// Keeps the token that `before` leaves for the hook after the instruction.
fn bracket(method: &mut MethodEditor<'_, '_>, index: usize, before: Snippet, restore: Snippet) {
    let token = method.scratch();
    method.splice.before(index, before.store(Type::Reference, token).append(restore));
    let after = Snippet::new().load(Type::Reference, token);
    method.splice.after(index, method.pick(hooks::ACCESSED, small_hooks::ACCESSED).call(after));
}

fn is_reference_load(opcode: u8) -> bool {
    matches!(opcode, opcode::ALOAD | opcode::ALOAD_0..=opcode::ALOAD_3)
}
