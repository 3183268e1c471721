//! Calls to synchronisers that no call site shows: by reflection, by a method handle, or from a dynamic language.
//!
//! The call announces its receiver. The synchroniser's own method then models itself, if it is on that receiver. So it
//! does on an object of the program's own subclass, whose call may name any class in between, and on a queue that
//! the JDK's own code fills.

use racewit_classfile::{Error, Snippet, Type, access, descriptor, opcode};

use super::arguments::Arguments;
use super::calls::returned;
use super::editor::MethodEditor;
use crate::runtime::jdk_hooks;
use crate::sites::traits;

pub(super) fn announce(method: &mut MethodEditor<'_, '_>, index: usize) -> Result<(), Error> {
    let (instruction, class) = (method.code.instructions()[index], &method.class.class);
    let (name, descriptor) = if instruction.opcode == opcode::INVOKEDYNAMIC {
        let call = class.dynamic_ref(instruction.operand as u16)?;
        (call.name, call.descriptor)
    } else {
        let call = class.member_ref(instruction.operand as u16)?;
        if call.owner != "java/lang/reflect/Method" && call.owner != "java/lang/invoke/MethodHandle" {
            return Ok(());
        }
        (call.name, call.descriptor)
    };
    if name.starts_with("invoke") && (descriptor.starts_with("(L") || descriptor.starts_with("([L")) {
        let arguments = Arguments::new(&descriptor, method.scratch())?;
        let announce = jdk_hooks::INDIRECT.call(arguments.reference(0));
        method.splice.before(index, arguments.save().append(announce).append(arguments.restore()));
    }
    Ok(())
}

pub(super) fn model(method: &mut MethodEditor<'_, '_>) -> Result<(), Error> {
    if !method.is(access::PUBLIC | access::PROTECTED) || method.is(access::STATIC) || method.member.name == "<init>" {
        return Ok(());
    }
    let site = method.own_site(0, "indirect", traits::SUPER);
    let (pushed, count) = Arguments::new(&method.member.descriptor, 1)?.for_call(&method.member.name);
    let null = Snippet::new().op(opcode::ACONST_NULL);
    let missing = match count {
        0 => null.clone().append(null).op(opcode::LCONST_0),
        1 => null.op(opcode::LCONST_0),
        _ => Snippet::new(),
    };
    let begin = method.this_or_null().append(pushed).append(missing).append(site.clone());
    method.splice.at_entry(jdk_hooks::BEGIN_INDIRECT.call(begin));

    let token = method.scratch();
    let running = jdk_hooks::RUNNING.call(site).store(Type::Reference, token);
    let end = running.append(returned(method, descriptor::result(&method.member.descriptor), token));
    for (index, instruction) in method.code.instructions().iter().enumerate() {
        if (opcode::IRETURN..=opcode::RETURN).contains(&instruction.opcode) {
            method.splice.before(index, end.clone());
        }
    }
    method.makes_calls = true;
    Ok(())
}
