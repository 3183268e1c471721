//! The fields that the agent adds for its state of each object.
//!
//! The JVM lays references out last, so the shadow's moves no other field. The mark is an int, and does. That matters
//! to a *mirror*: a class with the fields of one of the JDK's, which libraries use only to learn their offsets. So a
//! class gets a mark only once some code is known to use its objects' fields.

use racewit_classfile::{ClassFile, Error, access, opcode};
use racewit_protocol::name::{MARK_FIELD, SHADOW_FIELD};

/// Serialisation ignores such a field, and a patch hides it from reflection.
const HIDDEN: u16 = access::PRIVATE | access::TRANSIENT | access::SYNTHETIC;

pub(super) fn add_shadow(class: &mut ClassFile<'_>) -> Result<(), Error> {
    class.add_field(HIDDEN, SHADOW_FIELD, "Ljava/lang/Object;")
}

/// Unless the caller knows whether it is `wanted`, the class's own code decides.
pub(super) fn add_mark(class: &mut ClassFile<'_>, wanted: Option<bool>) -> Result<(), Error> {
    let has_none = class.fields().iter().all(|field| field.access & access::STATIC != 0 || field.name == SHADOW_FIELD);
    if wanted.map_or_else(|| Ok(has_none || uses_own_fields(class)?), Ok::<_, Error>)? {
        class.add_field(HIDDEN, MARK_FIELD, "I")?;
    }
    Ok(())
}

/// A mirror's constructor may have to give its final fields values.
fn uses_own_fields(class: &ClassFile<'_>) -> Result<bool, Error> {
    let methods = class.methods().iter().enumerate();
    for (index, _) in methods.filter(|(_, method)| method.name != "<init>" || method.descriptor != "()V") {
        let Some(code) = class.code(index)? else { continue };
        for instruction in
            code.instructions().iter().filter(|it| matches!(it.opcode, opcode::GETFIELD | opcode::PUTFIELD))
        {
            if class.member_ref(instruction.operand as u16)?.owner == class.name() {
                return Ok(true);
            }
        }
    }
    Ok(false)
}
