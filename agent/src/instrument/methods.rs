//! Decides what each instruction of a method gets, and hooks its monitors and initialiser.

use racewit_classfile::{Error, Snippet, access, opcode};

use super::editor::{ClassEditor, Detail, MethodEditor};
use super::loops::ArrayLoops;
use super::patches::Patches;
use super::scope::Treatment;
use super::uses::use_class;
use super::{accesses, calls, indirect, passing, runners};
use crate::runtime::hooks;
use crate::sites::Target;

pub(super) fn instrument_all(class: &mut ClassEditor<'_>) -> Result<(), Error> {
    let mut patches = Patches::of(class);
    for index in 0..class.class.methods().len() {
        let name = class.class.methods()[index].name.clone();
        let Some(code) = class.class.code(index)?.filter(|_| !name.starts_with("$jacoco")) else { continue };
        let mut fitted = None;
        let loops = Some(ArrayLoops::find(&class.class, &code)).filter(|loops| !loops.is_empty());
        let plain = [Detail::Everything, Detail::Fields, Detail::Synchronisation].map(|it| (it, ArrayLoops::default()));
        for (detail, loops) in loops.map(|loops| (Detail::Everything, loops)).into_iter().chain(plain) {
            match class.edit(index, &code, |method| patches.around(method, |method| instrument(method, detail, loops)))
            {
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
    patches.report_unmatched(class);
    Ok(())
}

fn instrument(method: &mut MethodEditor<'_, '_>, detail: Detail, mut loops: ArrayLoops) -> Result<(), Error> {
    loops.prepare(method);
    let traced = method.class.treatment == Treatment::Traced;
    let (name, descriptor) = (method.member.name.as_str(), method.member.descriptor.as_str());
    let loads_classes = (name, descriptor) == ("loadClass", "(Ljava/lang/String;)Ljava/lang/Class;");
    if loads_classes || name == "<clinit>" && traced {
        method.hide();
        if traced {
            return Ok(());
        }
    } else if name == "<clinit>" && method.class.host.is_none() {
        let site = method.site(0, "initialiser", own_class(method), 0);
        method.bracket(hooks::BEGIN_INITIALISER.call(site.clone()), hooks::END_INITIALISER.call(site));
    }
    runners::hook(method);
    hook_own_monitor(method);
    if detail != Detail::Everything {
        let site = method.site(0, "unseen", Target::default(), 0);
        method.splice.at_entry(hooks::BLIND.call(site));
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
            opcode::INVOKEDYNAMIC if !traced && detail == Detail::Everything => {
                passing::hook_concatenation(method, index)?
            }
            _ if method.class.host.is_some() => {}
            opcode::GETSTATIC..=opcode::PUTFIELD => accesses::hook_field(method, index, detail, index < body_start)?,
            _ if detail != Detail::Everything => {}
            opcode::NEW => {
                let owner = method.class.class.class_ref(instruction.operand as u16)?;
                use_class(method, index, &owner);
            }
            opcode::IALOAD..=opcode::SALOAD | opcode::IASTORE..=opcode::SASTORE => {
                let site = accesses::hook_element(method, index, probes, loops.has(index));
                loops.set_site(index, site);
            }
            _ => {}
        }
    }
    loops.announce(method);
    Ok(())
}

pub(super) fn hook_own_monitor(method: &mut MethodEditor<'_, '_>) {
    if method.is(access::SYNCHRONIZED) {
        let (enter, exit) =
            (method.site(0, "enter", own_class(method), 0), method.site(0, "exit", own_class(method), 0));
        let enter = hooks::ENTER_METHOD.call(method.this_or_null().append(enter));
        method.bracket(enter, hooks::EXIT_METHOD.call(exit));
    }
}

pub(super) fn enter_block(method: &mut MethodEditor<'_, '_>, index: usize, detail: Detail) {
    let site = method.site(index, "enter", Target::default(), 0);
    let before = hooks::BEFORE_BLOCK.call(Snippet::new().op(opcode::DUP).append(site));
    method.splice.before(index, before);
    method.splice.after_in_next_range(index, hooks::IN_BLOCK.call(Snippet::new()));
    if detail != Detail::Everything {
        let site = method.site(index, "unseen", Target::default(), 0);
        method.splice.after_in_next_range(index, hooks::BLIND.call(site));
    }
}

pub(super) fn exit_block(method: &mut MethodEditor<'_, '_>, index: usize) {
    let site = method.site(index, "exit", Target::default(), 0);
    method.splice.before(index, Snippet::new().op(opcode::DUP));
    method.splice.after_in_next_range(index, hooks::AFTER_BLOCK.call(site));
}

fn own_class(method: &MethodEditor<'_, '_>) -> Target {
    Target { owner: method.class.class.name().to_owned(), ..Target::default() }
}
