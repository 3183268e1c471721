//! The fields that hold arrays and receivers.

use racewit_classfile::ClassFile;

use crate::support::{Jdk, Program, method};

#[test]
fn an_instruction_has_a_holder_only_if_every_path_loads_that_field() {
    let program = Program::compile("Holders", Jdk::OnPath, &[]);
    let class = ClassFile::parse(program.main_class()).unwrap();
    for (name, expected) in [
        ("nested", &["spare", "cache"][..]),
        ("branchingArgument", &["cache"]),
        ("compound", &["TOTALS", "TOTALS"]),
        ("cast", &["untyped"]),
        ("either", &[]),
        ("result", &["cache"]),
        ("loop", &["cache"]),
    ] {
        let holders = class.holders(&method(&class, name).1).unwrap().into_iter().flatten();
        let fields: Vec<_> = holders.map(|field| class.member_ref(field).unwrap().name).collect();
        assert_eq!(fields, expected, "{name}");
    }
}
