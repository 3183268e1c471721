//! Tells the hooks where each of the JUnit Platform's tests begins and ends, whatever runs it.

use racewit_classfile::{Snippet, Type, opcode};

use super::editor::MethodEditor;
use crate::runtime::TESTS;

/// It runs one test of Jupiter or a like engine, from the making of its instance on.
const TASK: &str = "org/junit/platform/engine/support/hierarchical/NodeTestTask";
/// Every engine reports to it, on the thread that runs the test.
const LISTENER: &str = "org/junit/platform/launcher/core/ExecutionListenerAdapter";
const DESCRIPTOR: &str = "Lorg/junit/platform/engine/TestDescriptor;";
const FIELD: &str = "testDescriptor";

pub(super) fn hook(method: &mut MethodEditor<'_, '_>) {
    let call = |descriptor: Snippet, name| descriptor.invoke_static(TESTS, name, "(Ljava/lang/Object;)V");
    let class = &method.class.class;
    let takes_descriptor = method.member.descriptor[1..].starts_with(DESCRIPTOR);
    let parameter = Snippet::new().load(Type::Reference, 1);
    match (class.name(), method.member.name.as_str()) {
        (TASK, "execute") if class.fields().iter().any(|it| it.name == FIELD && it.descriptor == DESCRIPTOR) => {
            let field = method.this_or_null().get_field(TASK, FIELD, DESCRIPTOR);
            method.bracket(call(field, "begin"), call(Snippet::new().op(opcode::ACONST_NULL), "end"));
        }
        (LISTENER, "executionStarted") if takes_descriptor => method.splice.at_entry(call(parameter, "begin")),
        (LISTENER, "executionFinished") if takes_descriptor => {
            let arguments = parameter.load(Type::Reference, 2);
            method.splice.at_entry(arguments.invoke_static(TESTS, "finish", "(Ljava/lang/Object;Ljava/lang/Object;)V"));
        }
        _ => {}
    }
}
