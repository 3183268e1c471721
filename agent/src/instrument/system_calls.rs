//! Where the JDK asks the operating system about a file, a pipe or a socket. The hooks know what each name means.

use racewit_classfile::{Error, MemberRef, access, opcode};

use super::calls;
use super::editor::MethodEditor;
use super::modelled::CallKind;
use crate::sites::traits;

const DESCRIPTOR: &str = "Ljava/io/FileDescriptor;";

/// Gives whether the call is such a one.
pub(super) fn hook(method: &mut MethodEditor<'_, '_>, index: usize) -> Result<bool, Error> {
    let (class, instruction) = (&method.class.class, method.code.instructions()[index]);
    if !["java/io/", "sun/nio/"].iter().any(|package| class.name().starts_with(package)) {
        return Ok(false);
    }
    let call = class.member_ref(instruction.operand as u16)?;
    let is_native = call.owner == class.name()
        && (class.methods().iter()).any(|own| {
            own.access & access::NATIVE != 0 && (&own.name, &own.descriptor) == (&call.name, &call.descriptor)
        });
    let has_descriptor = class.fields().iter().any(|field| field.name == "fd" && field.descriptor == DESCRIPTOR);
    let is_static = instruction.opcode == opcode::INVOKESTATIC;
    let is_on_descriptor = match call.descriptor.contains(DESCRIPTOR) {
        true => is_native || call.owner == "sun/nio/ch/Net" || call.name.ends_with('0'),
        false => is_native && has_descriptor && !is_static,
    };
    let is_one = is_on_descriptor || is_on_path(&call);
    if is_one {
        let kind = if is_static { CallKind::Static } else { CallKind::Receiver };
        calls::surround(method, index, &call, Some(kind), traits::SYSTEM_CALL)?;
    }
    Ok(is_one)
}

fn is_on_path(call: &MemberRef) -> bool {
    match call.owner.as_str() {
        "java/io/FileSystem" => call.descriptor.starts_with("(Ljava/io/File;") || call.name.starts_with("create"),
        "sun/nio/fs/UnixNativeDispatcher" => call.descriptor.contains("/UnixPath;"),
        _ => false,
    }
}
