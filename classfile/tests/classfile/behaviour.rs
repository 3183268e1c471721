//! Programs print the same, with the same lines and messages, when probed everywhere.

use racewit_classfile::opcode::*;
use racewit_classfile::{ClassFile, access};

use crate::support::{Assembly, Jdk, Program, edit, padding, positions, probe_everywhere};

/// Probes `program` once and then again, and returns the output that all three versions share.
fn same_output(program: &Program, jdk: Jdk) -> String {
    for bytes in program.classes.values() {
        assert_eq!(&ClassFile::parse(bytes).unwrap().to_bytes().unwrap(), bytes);
    }
    let expected = program.run(jdk, &[]);
    let once = program.map(|bytes| probe_everywhere(bytes).unwrap());
    assert_eq!(once.run(jdk, &[]), expected);
    assert_eq!(once.map(|bytes| probe_everywhere(bytes).unwrap()).run(jdk, &[]), expected);
    expected
}

#[test]
fn control_flow_with_debug_tables() {
    for jdk in Jdk::ALL {
        let output = same_output(&Program::compile("Control", jdk, &["-g"]), jdk);
        assert!(output.contains("because \"first.next.next\" is null"), "{output}");
        assert!(output.contains("Control.weigh(Control.java:64)"), "{output}");
    }
}

#[test]
fn control_flow_without_debug_tables() {
    let output = same_output(&Program::compile("Control", Jdk::OnPath, &["-g:none"]), Jdk::OnPath);
    assert!(output.contains("because \"<local2>.next.next\" is null"), "{output}");
}

#[test]
fn constructors_with_prologues() {
    same_output(&Program::compile("Prologues", Jdk::V25, &["-g"]), Jdk::V25);
}

#[test]
fn versions_around_the_arrival_of_frames() {
    let program = Program::compile("FarBranches", Jdk::OnPath, &["--release", "8"]);
    for version in [49, 50, 51] {
        same_output(&program.map(|bytes| [&bytes[..7], &[version], &bytes[8..]].concat()), Jdk::OnPath);
    }
}

#[test]
fn subroutines_near_and_far() {
    #[rustfmt::skip]
    let code = &[
        ICONST_3, ISTORE_1,
        JSR, 0, 12,                 // 2
        ILOAD_1, IFNE, 0xff, 0xfc,  // 5
        ALOAD_0, IFNONNULL, 0, 19,  // 9
        RETURN,                     // 13
        ASTORE_2,                   // 14
        GETSTATIC, 0, Assembly::OUT, ILOAD_1, INVOKEVIRTUAL, 0, Assembly::PRINTLN,
        IINC, 1, 0xff,
        WIDE, RET, 0, 2,
        RETURN,                     // 29
    ];
    let access = access::PUBLIC | access::STATIC;
    let old = Assembly { access, name: "main", descriptor: "([Ljava/lang/String;)V", code, handlers: &[] }.bytes();
    let stretched = edit(&old, "main", |code, splice| splice.after(positions(code, ILOAD_1)[0], padding(33_000)));

    let mut program = Program::compile("Probe", Jdk::OnPath, &[]);
    program.main = "Old".into();
    for jdk in Jdk::ALL {
        assert_eq!(same_output(&program.with_main_class(old.clone()), jdk), "3\n2\n1\n");
        assert_eq!(program.with_main_class(stretched.clone()).run(jdk, &[]), "3\n2\n1\n");
    }
}
