//! Containers that the program passes to the JDK. They are accessed where their own code then runs, and the call that
//! passed them lends those accesses its site.

use racewit_classfile::{Error, MemberRef, Snippet, Type, descriptor};

use super::arguments::Arguments;
use super::editor::MethodEditor;
use super::modelled;
use super::scope::is_jdk;
use crate::runtime::hooks;
use crate::sites::Target;

/// What goes before and after a call whose arguments are saved, if it may pass a container.
pub(super) fn announce(
    method: &mut MethodEditor<'_, '_>,
    index: usize,
    call: &MemberRef,
    arguments: &Arguments,
    token: u16,
) -> Result<Option<[Snippet; 2]>, Error> {
    if method.class.treatment.is_of_jdk() || !is_jdk(&call.owner) {
        return Ok(None);
    }
    let ranks = modelled::containers_among(&call.owner, &call.name, &descriptor::parameters(&call.descriptor)?);
    let (Some(&first), Some(&last)) = (ranks.first(), ranks.last()) else { return Ok(None) };
    let target = Target { owner: call.owner.clone(), name: use_of(call).to_owned(), descriptor: "()V".to_owned() };
    let site = method.site(index, "argument", target, 0);
    let before = hooks::PASS.call(arguments.reference(first).append(arguments.reference(last)).append(site));
    let after = hooks::PASSED.call(Snippet::new().load(Type::Reference, token));
    method.makes_calls = true;
    Ok(Some([before.store(Type::Reference, token), after]))
}

pub(super) fn hook_concatenation(method: &mut MethodEditor<'_, '_>, index: usize) -> Result<(), Error> {
    let call = method.class.class.dynamic_ref(method.code.instructions()[index].operand as u16)?;
    if call.name.starts_with("makeConcat") {
        let call = MemberRef { owner: "java/lang/String".to_owned(), name: call.name, descriptor: call.descriptor };
        super::calls::surround(method, index, &call, None, 0)?;
    }
    Ok(())
}

/// The method that stands for what the call does to a concurrent collection, whose own code has no such hooks.
fn use_of(call: &MemberRef) -> &'static str {
    match (call.owner.as_str(), call.name.as_str()) {
        ("java/util/Collections", "sort" | "reverse" | "shuffle" | "swap" | "fill" | "rotate" | "addAll" | "copy") => {
            "sort"
        }
        (_, "drainTo") => "addAll",
        _ => "size",
    }
}
