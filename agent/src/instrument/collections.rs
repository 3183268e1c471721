//! Hooks inside the JDK's collections, for the uses that no call site of the program shows.

use std::sync::LazyLock;

use racewit_classfile::{Error, Snippet, access, opcode};
use racewit_protocol::jdk::{classes_of, model};

use super::editor::MethodEditor;
use super::scope::{CONCURRENT_COLLECTIONS, is_within};
use crate::runtime::collection_hooks;
use crate::sites::traits;

/// A buffer's methods are the JIT's own.
static PLAIN: LazyLock<Vec<String>> =
    LazyLock::new(|| classes_of(model::CONTAINER).filter(|class| !class.starts_with("java/nio/")).collect());

pub(super) fn concern(class: &str) -> bool {
    is_within(class, &PLAIN) || is_within(class, &CONCURRENT_COLLECTIONS)
}

pub(super) fn hook(method: &mut MethodEditor<'_, '_>) -> Result<(), Error> {
    let class = method.class.class.name();
    if method.is(access::STATIC) || method.member.name == "<init>" {
        return Ok(());
    }
    if is_within(class, &CONCURRENT_COLLECTIONS) {
        return (0..method.code.instructions().len()).try_for_each(|index| hook_concurrent(method, index));
    }
    let is_element = class.ends_with("Node") || class.ends_with("Entry");
    // The JIT fuses a builder's appends only as they are, and the JDK appends to no builder of the program's.
    let is_fused = class == "java/lang/StringBuilder" && method.member.name != "toString";
    if is_within(class, &PLAIN) && method.is(access::PUBLIC) && !is_element && !is_fused {
        let site = method.own_site(0, "reached", traits::SUPER);
        method.splice.at_entry(collection_hooks::REACHED.call(method.this_or_null().append(site)));
    }
    Ok(())
}

fn hook_concurrent(method: &mut MethodEditor<'_, '_>, index: usize) -> Result<(), Error> {
    let (instruction, this) = (method.code.instructions()[index], method.this_or_null());
    match instruction.opcode {
        opcode::ARETURN if method.member.descriptor.ends_with("Spliterator;") => {
            let arguments = Snippet::new().op(opcode::DUP).append(this);
            method.splice.before(index, collection_hooks::DERIVED.call(arguments));
        }
        opcode::INVOKEINTERFACE
            if method.class.class.member_ref(instruction.operand as u16)?.owner.starts_with("java/util/function/") =>
        {
            let site = method.own_site(index, "function", 0);
            method.splice.before(index, collection_hooks::BEFORE_FUNCTION.call(this.append(site.clone())));
            method.splice.after(index, collection_hooks::AFTER_FUNCTION.call(site));
        }
        _ => {}
    }
    Ok(())
}
