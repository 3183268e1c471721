//! Tells the hooks where each test of the JUnit Platform, JUnit 4 or TestNG begins and ends, whatever runs it.

use racewit_classfile::{Snippet, Type, opcode};

use super::editor::MethodEditor;
use crate::runtime::test_hooks;

/// It runs one test of Jupiter or a like engine, from the making of its instance on.
const TASK: &str = "org/junit/platform/engine/support/hierarchical/NodeTestTask";
/// Every engine reports to it, on the thread that runs the test.
const LISTENER: &str = "org/junit/platform/launcher/core/ExecutionListenerAdapter";
const DESCRIPTOR: &str = "Lorg/junit/platform/engine/TestDescriptor;";
const FIELD: &str = "testDescriptor";
/// JUnit 4's runners all report to it.
const NOTIFIER: &str = "org/junit/runner/notification/RunNotifier";
/// One of these, by TestNG's version, runs a test once, with the methods that go before and after it.
const INVOKERS: [&str; 3] =
    ["org/testng/internal/invokers/TestInvoker", "org/testng/internal/TestInvoker", "org/testng/internal/Invoker"];
/// The parameters of that method up to TestNG 6: the instance, the test, its arguments and their number.
const OLD_PARAMETERS: &str = "(Ljava/lang/Object;Lorg/testng/ITestNGMethod;[Ljava/lang/Object;I";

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
        (NOTIFIER, "fireTestStarted") => method.splice.at_entry(test_hooks::BEGIN_JUNIT4.call(parameter)),
        (NOTIFIER, "fireTestFailure") => method.splice.at_entry(test_hooks::FAIL_JUNIT4.call(parameter)),
        (NOTIFIER, "fireTestFinished") => method.splice.at_entry(test_hooks::END_JUNIT4.call(Snippet::new())),
        (class, "invokeMethod") if INVOKERS.contains(&class) => hook_invocation(method),
        _ => {}
    }
}

fn hook_invocation(method: &mut MethodEditor<'_, '_>) {
    let begin = match method.member.descriptor.starts_with(OLD_PARAMETERS) {
        true => test_hooks::BEGIN_OLD_TEST_NG.call(Snippet::new().load(Type::Reference, 2).load(Type::Int, 4)),
        false => test_hooks::BEGIN_TEST_NG.call(Snippet::new().load(Type::Reference, 1)),
    };
    method.bracket(begin, test_hooks::END_TEST_NG.call(Snippet::new()));
    for (index, instruction) in method.code.instructions().iter().enumerate() {
        if instruction.opcode == opcode::ARETURN {
            method.splice.before(index, test_hooks::JUDGE_TEST_NG.call(Snippet::new().op(opcode::DUP)));
        }
    }
}
