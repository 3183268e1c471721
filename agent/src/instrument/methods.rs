//! Decides what each instruction of a method gets, and hooks its monitors and initialiser.

use racewit_classfile::{Error, Snippet, access, opcode};

use super::editor::{ClassEditor, MethodEditor};
use super::sweeps::Sweeps;
use super::{Treatment, accesses, calls, indirect, is_jdk, junit};
use crate::runtime::{HOOKS, JDK_HOOKS};
use crate::sites::Target;

/// How much of a method is hooked. One that grows too large is tried again with less.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Detail {
    /// Monitors, waits, the class's own volatile fields, and calls to threads and `java.util.concurrent`.
    Synchronisation,
    /// Also the fields of other classes, which may be volatile.
    Fields,
    Everything,
}

pub(super) fn instrument_all(class: &mut ClassEditor<'_>) -> Result<(), Error> {
    for index in 0..class.class.methods().len() {
        let name = class.class.methods()[index].name.clone();
        let Some(code) = class.class.code(index)?.filter(|_| !name.starts_with("$jacoco")) else { continue };
        let mut fitted = None;
        let sweeps = Some(Sweeps::find(&class.class, &code)).filter(|sweeps| !sweeps.is_empty());
        let plain = [Detail::Everything, Detail::Fields, Detail::Synchronisation].map(|it| (it, Sweeps::default()));
        for (detail, sweeps) in sweeps.map(|sweeps| (Detail::Everything, sweeps)).into_iter().chain(plain) {
            match class.edit(index, &code, |method| instrument(method, detail, sweeps)) {
                Err(Error::MethodTooLarge | Error::BranchTooFar) => continue,
                other => other?,
            }
            fitted = Some(detail);
            break;
        }
        if fitted != Some(Detail::Everything) {
            let lost = if fitted.is_some() { "its accesses were not all checked" } else { "it was not observed" };
            class
                .omissions
                .push(format!("method {}.{name} is too large: {lost}", class.class.name().replace('/', ".")));
        }
    }
    Ok(())
}

fn instrument(method: &mut MethodEditor<'_, '_>, detail: Detail, mut sweeps: Sweeps) -> Result<(), Error> {
    sweeps.prepare(method);
    let traced = method.class.treatment == Treatment::Traced;
    let (name, descriptor) = (method.member.name.as_str(), method.member.descriptor.as_str());
    let loads_classes = (name, descriptor) == ("loadClass", "(Ljava/lang/String;)Ljava/lang/Class;");
    if loads_classes || name == "<clinit>" && traced {
        hide(method);
        if traced {
            return Ok(());
        }
    } else if name == "<clinit>" && method.class.host.is_none() {
        let site = method.site(0, "initialiser", own_class(method), 0);
        method.bracket(hook(site.clone(), "beginInitialiser", "(I)V"), hook(site, "endInitialiser", "(I)V"));
    }
    junit::hook(method);
    if method.is(access::SYNCHRONIZED) {
        let (enter, exit) =
            (method.site(0, "enter", own_class(method), 0), method.site(0, "exit", own_class(method), 0));
        let enter = hook(method.this_or_null().append(enter), "enterMethod", "(Ljava/lang/Object;I)V");
        method.bracket(enter, hook(exit, "exitMethod", "(I)V"));
    }
    if detail != Detail::Everything {
        let site = method.site(0, "unseen", Target::default(), 0);
        method.splice.at_entry(hook(site, "blind", "(I)V"));
    }

    let (probes, body_start) = (accesses::coverage_probes(method), method.body_start());
    for (index, instruction) in method.code.instructions().iter().enumerate() {
        if !traced && matches!(instruction.opcode, opcode::INVOKEVIRTUAL | opcode::INVOKEDYNAMIC) {
            indirect::announce(method, index)?;
        }
        match instruction.opcode {
            opcode::MONITORENTER => enter_block(method, index, detail),
            opcode::MONITOREXIT => exit_block(method, index),
            opcode::INVOKEVIRTUAL..=opcode::INVOKEINTERFACE => calls::hook(method, index, detail)?,
            _ if method.class.host.is_some() => {}
            opcode::GETSTATIC..=opcode::PUTFIELD => accesses::hook_field(method, index, detail, index < body_start)?,
            _ if detail != Detail::Everything => {}
            opcode::NEW => {
                let owner = method.class.class.class_ref(instruction.operand as u16)?;
                use_class(method, index, &owner);
            }
            opcode::IALOAD..=opcode::SALOAD | opcode::IASTORE..=opcode::SASTORE => {
                let site = accesses::hook_element(method, index, probes, sweeps.has(index));
                sweeps.set_site(index, site);
            }
            _ => {}
        }
    }
    sweeps.announce(method);
    Ok(())
}

/// What the method does is not the program's behaviour.
pub(super) fn hide(method: &mut MethodEditor<'_, '_>) {
    let call = |name| Snippet::new().invoke_static(JDK_HOOKS, name, "()V");
    method.bracket(call("hide"), call("show"));
}

/// The instruction may initialise this class.
pub(super) fn use_class(method: &mut MethodEditor<'_, '_>, index: usize, owner: &str) {
    if !is_jdk(owner) && owner != method.class.class.name() && method.class.host.is_none() {
        let site = method.site(index, "use", Target { owner: owner.to_owned(), ..Target::default() }, 0);
        method.splice.before(index, hook(site, "use", "(I)V"));
    }
}

fn enter_block(method: &mut MethodEditor<'_, '_>, index: usize, detail: Detail) {
    let site = method.site(index, "enter", Target::default(), 0);
    let before = hook(Snippet::new().op(opcode::DUP).append(site), "beforeBlock", "(Ljava/lang/Object;I)V");
    method.splice.before(index, before);
    method.splice.after_in_next_range(index, hook(Snippet::new(), "inBlock", "()V"));
    if detail != Detail::Everything {
        let site = method.site(index, "unseen", Target::default(), 0);
        method.splice.after_in_next_range(index, hook(site, "blind", "(I)V"));
    }
}

fn exit_block(method: &mut MethodEditor<'_, '_>, index: usize) {
    let site = method.site(index, "exit", Target::default(), 0);
    method.splice.before(index, Snippet::new().op(opcode::DUP));
    method.splice.after_in_next_range(index, hook(site, "afterBlock", "(Ljava/lang/Object;I)V"));
}

fn own_class(method: &MethodEditor<'_, '_>) -> Target {
    Target { owner: method.class.class.name().to_owned(), ..Target::default() }
}

/// Calls a hook with the arguments that `arguments` pushes.
pub(super) fn hook(arguments: Snippet, name: &str, descriptor: &str) -> Snippet {
    arguments.invoke_static(HOOKS, name, descriptor)
}
