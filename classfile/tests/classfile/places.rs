//! When, and on which line, the snippets at each place run.

use racewit_classfile::opcode::*;
use racewit_classfile::{ClassFile, Snippet, Splice, Type};

use crate::support::{Jdk, Program, edit, method, positions, probe};

fn log(event: &str) -> Snippet {
    Snippet::new().string(event).invoke_static("Probe", "log", "(Ljava/lang/String;)V")
}

#[test]
fn snippets_run_in_their_places() {
    let program = Program::compile("Places", Jdk::OnPath, &[]);
    let bytes = edit(program.main_class(), "loop", |code, splice| {
        let write = positions(code, PUTSTATIC)[0];
        splice.after_in_next_range(write, log("next"));
        splice.after(write, log("after"));
        splice.replace(write, Snippet::new().int(-300).op(IMUL).put_static("Places", "count", "I"));
        splice.before(0, log("first"));
        splice.before(0, log("second"));
        splice.at_entry(log("entry"));
    });
    let bytes = edit(&bytes, "divide", |code, splice| {
        splice.after(positions(code, IDIV)[0], log("divided"));
        splice.before(code.handlers()[0].handler, log("caught"));
        splice.on_throw(0, log("inner"));
        splice.on_throw(0, log("outer"));
    });
    let round = "first@7 second@7 after@7 next@7";
    let expected = format!("entry@7 {round} {round}\ndivided@13\ncaught@14 inner@15 outer@15\n-300\n");
    assert_eq!(program.with_main_class(bytes).run(Jdk::OnPath, &[]), expected);
}

#[test]
fn entry_code_lies_outside_every_handler() {
    let program = Program::compile("Places", Jdk::OnPath, &[]);
    let bytes = edit(program.main_class(), "divide", |_, splice| {
        splice.at_entry(Snippet::new().int(1).load(Type::Int, 0).op(IDIV).op(POP));
        splice.on_throw(0, log("thrown"));
    });
    let (_, code) = method(&ClassFile::parse(&bytes).unwrap(), "divide");
    assert_eq!(code.handlers().iter().map(|handler| handler.start).collect::<Vec<_>>(), [4, 4]);
    assert_eq!(program.with_main_class(bytes).run(Jdk::OnPath, &[]), "\n\n\n1\n");
}

#[test]
fn values_may_stay_on_the_stack_between_snippets() {
    let program = Program::compile("Places", Jdk::OnPath, &[]);
    let bytes = edit(program.main_class(), "loop", |code, splice| {
        splice.before(0, Snippet::new().long(5));
        splice.after(positions(code, PUTSTATIC)[0], Snippet::new().op(DUP2).op(LADD).op(POP2));
    });
    assert_eq!(program.with_main_class(bytes).run(Jdk::OnPath, &[]), "\n\n\n1\n");
}

#[test]
fn calls_in_the_next_range_keep_monitors_balanced() {
    let program = Program::compile("Monitors", Jdk::OnPath, &[]);
    let is_balanced = |place: fn(&mut Splice, usize, Snippet), jdk| {
        let bytes = edit(program.main_class(), "locked", |code, splice| {
            for index in [MONITORENTER, MONITOREXIT].into_iter().flat_map(|opcode| positions(code, opcode)) {
                place(splice, index, probe(code));
            }
        });
        let options = ["-Xcomp", "-XX:CompileCommand=compileonly,Monitors::locked", "-Xlog:monitormismatch=info"];
        !program.with_main_class(bytes).run(jdk, &options).contains("Monitor mismatch")
    };
    for jdk in Jdk::ALL {
        assert!(is_balanced(Splice::after_in_next_range, jdk));
        assert!(!is_balanced(Splice::after, jdk));
    }
}
