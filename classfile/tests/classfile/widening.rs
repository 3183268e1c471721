//! Branches that inserted code pushes out of range.

use racewit_classfile::opcode::*;
use racewit_classfile::{ClassFile, Code, Error, Splice};

use crate::support::{Jdk, Program, edit, method, padding, positions, probe, try_edit};

const METHODS: [&str; 3] = ["<init>", "loopsToStart", "guarded"];

fn stretch(length: usize) -> impl Fn(&Code, &mut Splice) {
    move |code, splice| splice.after(positions(code, INVOKESTATIC)[0], padding(length))
}

fn stretched(bytes: &[u8], length: usize) -> Vec<u8> {
    METHODS.iter().fold(bytes.to_vec(), |bytes, name| edit(&bytes, name, stretch(length)))
}

#[test]
fn far_branches_verify_and_go_the_same_way() {
    let program = Program::compile("FarBranches", Jdk::OnPath, &["-g", "--release", "8"]);
    let expected = program.run(Jdk::OnPath, &[]);
    let frameless = [&program.main_class()[..7], &[49], &program.main_class()[8..]].concat();
    for original in [program.main_class(), &frameless] {
        // At the first lengths only some branches overflow, and widening those pushes others over.
        for length in [32_735, 32_750, 32_760, 65_000] {
            let far = stretched(original, length);
            assert_eq!(program.with_main_class(far).run(Jdk::OnPath, &[]), expected, "{length}");
        }
    }
}

#[test]
fn trampolines_combine_with_entry_code_and_handlers() {
    let program = Program::compile("FarBranches", Jdk::OnPath, &["-g"]);
    let far = METHODS.iter().fold(program.main_class().to_vec(), |bytes, name| {
        edit(&bytes, name, |code, splice| {
            stretch(40_000)(code, splice);
            splice.at_entry(probe(code));
            splice.on_throw(2, probe(code));
        })
    });
    let class = ClassFile::parse(&far).unwrap();
    let (_, constructor) = method(&class, "<init>");
    assert_eq!(constructor.instructions()[1].opcode, GOTO_W);
    assert_eq!(constructor.instructions().last().unwrap().opcode, GOTO_W);
    for jdk in Jdk::ALL {
        assert_eq!(program.with_main_class(far.clone()).run(jdk, &[]), program.run(jdk, &[]));
    }
}

#[test]
fn a_far_branch_over_an_uninitialised_object_is_refused() {
    let program = Program::compile("FarBranches", Jdk::OnPath, &[]);
    let mut class = ClassFile::parse(&program.classes["FarArgument"]).unwrap();
    assert_eq!(try_edit(&mut class, "make", stretch(40_000)), Err(Error::BranchTooFar));
    assert_eq!(class.to_bytes().unwrap(), program.classes["FarArgument"]);
}
