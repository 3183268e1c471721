//! Where a constructor's prologue ends.

use racewit_classfile::ClassFile;
use racewit_classfile::opcode::*;

use crate::support::{Assembly, Jdk, Program};

const INIT: [u8; 3] = [INVOKESPECIAL, 0, Assembly::INIT];
const NEW_OBJECT: [u8; 3] = [NEW, 0, Assembly::OBJECT];

/// The offset of the last instruction of the prologue.
fn prologue_end(parts: &[&[u8]], handlers: &[[u16; 3]]) -> Option<u32> {
    let bytes = Assembly { access: 0, name: "<init>", descriptor: "(I)V", code: &parts.concat(), handlers }.bytes();
    let class = ClassFile::parse(&bytes).unwrap();
    let code = class.code(0).unwrap().unwrap();
    class.this_initialised_at(&code).map(|index| code.instructions()[index].offset)
}

#[test]
fn other_objects_of_the_superclass_do_not_count() {
    assert_eq!(prologue_end(&[&[ALOAD_0], &INIT, &NEW_OBJECT, &INIT, &[RETURN]], &[]), Some(1));
    assert_eq!(prologue_end(&[&[ALOAD_0], &NEW_OBJECT, &INIT, &INIT, &[RETURN]], &[]), Some(7));
    assert_eq!(prologue_end(&[&NEW_OBJECT, &[ALOAD_0], &INIT, &INIT, &[RETURN]], &[]), Some(4));
}

#[test]
fn this_is_followed_through_the_stack_and_locals() {
    assert_eq!(prologue_end(&[&[ALOAD_0], &NEW_OBJECT, &[SWAP], &INIT, &INIT, &[RETURN]], &[]), Some(5));
    assert_eq!(prologue_end(&[&[LCONST_0, ALOAD_0, DUP_X2, POP, POP2], &INIT, &[RETURN]], &[]), Some(5));
    let moved: [&[u8]; 7] =
        [&[ALOAD_0, ASTORE_2], &NEW_OBJECT, &[ASTORE_0, ALOAD_0], &INIT, &[ALOAD_2], &INIT, &[RETURN]];
    assert_eq!(prologue_end(&moved, &[]), Some(11));
}

#[test]
fn the_last_of_several_calls_counts() {
    assert_eq!(prologue_end(&[&[ALOAD_0, ILOAD_1, IFEQ, 0, 7], &INIT, &[RETURN], &INIT, &[RETURN]], &[]), Some(9));
}

#[test]
fn a_prologue_may_reach_beyond_the_call() {
    let throws_late: [&[u8]; 3] = [&[ALOAD_0, ILOAD_1, IFEQ, 0, 9], &INIT, &[GOTO, 0, 5, ACONST_NULL, ATHROW, RETURN]];
    assert_eq!(prologue_end(&throws_late, &[]), Some(12));
    assert_eq!(prologue_end(&[&[ALOAD_0], &INIT, &[RETURN, ATHROW]], &[[0, 1, 5]]), None);
    assert_eq!(prologue_end(&[&[ALOAD_0], &INIT, &[RETURN, ATHROW]], &[[4, 5, 5]]), Some(1));
}

#[test]
fn without_a_call_there_is_no_answer() {
    assert_eq!(prologue_end(&[&[RETURN]], &[]), None);
    assert_eq!(prologue_end(&[&[GOTO, 0, 0]], &[]), None);
}

#[test]
fn compiled_prologues_end_on_the_line_of_their_call() {
    let program = Program::compile("Prologues", Jdk::V25, &[]);
    let class = ClassFile::parse(&program.classes["Prologues$Derived"]).unwrap();
    let lines = [0, 1].map(|method| {
        let code = class.code(method).unwrap().unwrap();
        code.line(class.this_initialised_at(&code).unwrap())
    });
    assert_eq!(lines, [Some(21), Some(29)]);
}
