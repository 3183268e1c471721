//! The JDK's classes whose plain accesses are not traced.

use racewit_classfile::{Error, access, opcode};

use super::editor::{ClassEditor, Detail, MethodEditor};
use super::patches::{self, Patches};
use super::scope::Treatment;
use super::{accesses, calls, collections, methods, system_calls};

pub(super) fn instrument_all(class: &mut ClassEditor<'_>) -> Result<(), Error> {
    let mut patches = Patches::of(class);
    let is_traced = class.treatment == Treatment::Synchronisation;
    let is_collection = collections::concern(class.class.name());
    for index in 0..class.class.methods().len() {
        let member = class.class.methods()[index].clone();
        let is_concerned = is_traced || is_collection || member.name == "<clinit>" || patches.concern(&member);
        let Some(code) = is_concerned.then(|| class.class.code(index)).transpose()?.flatten() else { continue };
        match class.edit(index, &code, |method| patches.around(method, instrument)) {
            // Initialisers that fill large tables synchronise on nothing.
            Err(Error::MethodTooLarge | Error::BranchTooFar) if member.name == "<clinit>" => {}
            Err(Error::MethodTooLarge | Error::BranchTooFar) => {
                let name = class.class.name().replace('/', ".");
                class.omissions.push(format!("method {name}.{} is too large: it was not observed", member.name));
            }
            other => other?,
        }
    }
    patches.report_unmatched(class);
    patches::add_fields(class, is_traced && is_a_synchroniser(class))
}

/// Whether its objects will need shadows.
fn is_a_synchroniser(class: &ClassEditor<'_>) -> bool {
    let members = class.class.fields().iter().map(|it| (it, access::VOLATILE));
    let mut members = members.chain(class.class.methods().iter().map(|it| (it, access::SYNCHRONIZED)));
    class.has_sites() && members.any(|(member, flag)| member.access & (flag | access::STATIC) == flag)
}

fn instrument(method: &mut MethodEditor<'_, '_>) -> Result<(), Error> {
    // Whichever thread comes first runs it.
    if method.member.name == "<clinit>" {
        method.hide();
        return Ok(());
    }
    // It reads any number of variables, and whoever builds a text calls it.
    let prints_atomic = method.member.name == "toString" && method.class.class.name().contains("/atomic/Atomic");
    if method.class.treatment == Treatment::Patched && !prints_atomic {
        return collections::hook(method);
    }
    methods::hook_own_monitor(method);
    let body_start = method.body_start();
    for (index, instruction) in method.code.instructions().iter().enumerate() {
        match instruction.opcode {
            opcode::MONITORENTER => methods::enter_block(method, index, Detail::Everything),
            opcode::MONITOREXIT => methods::exit_block(method, index),
            opcode::INVOKEVIRTUAL..=opcode::INVOKEINTERFACE if index >= body_start => {
                let is_system_call = system_calls::hook(method, index)?;
                if !is_system_call {
                    calls::hook_if_it_synchronises(method, index)?;
                }
            }
            opcode::GETSTATIC..=opcode::PUTFIELD if index >= body_start => accesses::hook_if_volatile(method, index)?,
            _ => {}
        }
    }
    Ok(())
}
