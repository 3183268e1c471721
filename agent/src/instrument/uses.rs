//! The hook before an instruction that may initialise a class.

use super::editor::MethodEditor;
use super::scope::is_jdk;
use crate::runtime::hooks;
use crate::sites::Target;

pub(super) fn use_class(method: &mut MethodEditor<'_, '_>, index: usize, owner: &str) {
    if !is_jdk(owner) && owner != method.class.class.name() && method.class.host.is_none() {
        let site = method.site(index, "use", Target { owner: owner.to_owned(), ..Target::default() }, 0);
        method.splice.before(index, hooks::USE.call(site));
    }
}
