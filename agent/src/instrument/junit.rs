//! Tells the hooks where each of the JUnit Platform's tests begins and ends, whatever runs it.

use racewit_classfile::{Snippet, Type, opcode};

use super::editor::MethodEditor;
use crate::runtime::test_hooks;

/// It runs one test of Jupiter or a like engine, from the making of its instance on.
const TASK: &str = "org/junit/platform/engine/support/hierarchical/NodeTestTask";
/// Every engine reports to it, on the thread that runs the test.
const LISTENER: &str = "org/junit/platform/launcher/core/ExecutionListenerAdapter";
const DESCRIPTOR: &str = "Lorg/junit/platform/engine/TestDescriptor;";
const FIELD: &str = "testDescriptor";

pub(super) fn hook(method: &mut MethodEditor<'_, '_>) {
    let class = &method.class.class;
    let takes_descriptor = method.member.descriptor[1..].starts_with(DESCRIPTOR);
    let parameter = Snippet::new().load(Type::Reference, 1);
    match (class.name(), method.member.name.as_str()) {
        (TASK, "execute") if class.fields().iter().any(|it| it.name == FIELD && it.descriptor == DESCRIPTOR) => {
            let field = method.this_or_null().get_field(TASK, FIELD, DESCRIPTOR);
            method.bracket(test_hooks::BEGIN.call(field), test_hooks::END.call(Snippet::new().op(opcode::ACONST_NULL)));
        }
        (LISTENER, "executionStarted") if takes_descriptor => method.splice.at_entry(test_hooks::BEGIN.call(parameter)),
        (LISTENER, "executionFinished") if takes_descriptor => {
            let arguments = parameter.load(Type::Reference, 2);
            method.splice.at_entry(test_hooks::FINISH.call(arguments));
        }
        _ => {}
    }
}
