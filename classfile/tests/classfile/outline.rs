//! Reading a class, adding fields and renaming.

use racewit_classfile::opcode::*;
use racewit_classfile::{ClassFile, Error, MemberRef, access, rename_classes};

use crate::support::{Assembly, Jdk, Program, method, positions};

#[test]
fn a_class_describes_itself() {
    let program = Program::compile("Outline", Jdk::OnPath, &["--release", "17"]);
    let class = ClassFile::parse(program.main_class()).unwrap();
    assert_eq!((class.major_version(), class.access()), (61, access::PUBLIC | access::SUPER | access::ABSTRACT));
    assert_eq!((class.name(), class.super_name()), ("Outline", Some("java/lang/Object")));
    assert_eq!(class.interfaces(), ["java/io/Serializable", "java/lang/Runnable"]);
    assert_eq!(class.source_file(), Some("Outline.java"));
    assert_eq!(class.class_annotations(), ["LOutline$Seen;", "Ljava/lang/Deprecated;"]);

    let field = &class.fields()[0];
    assert_eq!((field.access, &*field.name, &*field.descriptor), (access::VOLATILE, "\u{10400}", "J"));
    assert_eq!(class.annotations(field), ["Ljava/lang/Deprecated;", "LOutline$Unseen;"]);
    assert_eq!(class.methods()[1].name, "bodiless");
    assert!(class.code(1).unwrap().is_none());

    let pool_index = |name, opcode| {
        let (_, code) = method(&class, name);
        code.instructions()[positions(&code, opcode)[0]].operand as u16
    };
    let read = pool_index("lambda$supplier$0", GETFIELD);
    let expected = MemberRef { owner: "Outline".into(), name: "\u{10400}".into(), descriptor: "J".into() };
    assert_eq!(class.member_ref(read), Ok(expected));
    assert_eq!(class.dynamic_ref(read), Err(Error::BadConstant(read)));
    assert_eq!(class.dynamic_ref(pool_index("supplier", INVOKEDYNAMIC)).unwrap().name, "getAsInt");
    assert_eq!(class.class_ref(pool_index("main", LDC)).unwrap(), "Outline");
}

#[test]
fn operands_are_decoded_from_every_form() {
    #[rustfmt::skip]
    let code = &[
        ICONST_M1, BIPUSH, 0xfe, SIPUSH, 0xfe, 0, DLOAD_3, ASTORE_2, ILOAD, 200, IINC, 9, 1,
        WIDE, LSTORE, 1, 0, WIDE, IINC, 2, 0, 0, 1, NEWARRAY, 10, GOTO_W, 0xff, 0xff, 0xff, 0xe8,
    ];
    let bytes = Assembly { access: 0, name: "forms", descriptor: "()V", code, handlers: &[] }.bytes();
    let (_, code) = method(&ClassFile::parse(&bytes).unwrap(), "forms");
    let operands: Vec<_> = code.instructions().iter().map(|instruction| instruction.operand).collect();
    assert_eq!(operands, [-1, -2, -512, 3, 2, 200, 9, 256, 512, 0, 1]);
    assert_eq!(code.instructions()[7].opcode, LSTORE);
}

#[test]
fn an_added_field_is_visible_to_the_jvm() {
    let program = Program::compile("Outline", Jdk::OnPath, &[]);
    let mut class = ClassFile::parse(program.main_class()).unwrap();
    class.add_field(access::PRIVATE | access::SYNTHETIC, "extra", "[I").unwrap();
    assert_eq!(class.add_field(0, "extra", "[I"), Err(Error::DuplicateField("extra".into())));
    assert_eq!(class.add_field(0, "void", "V"), Err(Error::BadDescriptor("V".into())));
    let output = program.with_main_class(class.to_bytes().unwrap()).run(Jdk::OnPath, &[]);
    assert_eq!(output, "long false\nclass [I true\n");
}

#[test]
fn renamed_classes_still_find_each_other() {
    let program = Program::compile("Control", Jdk::OnPath, &["-g"]);
    let rename = |text: &str| text.replace("Control", "ShadedFlow");
    let classes = program.classes.iter();
    let classes = classes.map(|(name, bytes)| (rename(name), rename_classes(bytes, "Control", "ShadedFlow").unwrap()));
    let renamed = Program { main: rename(&program.main), classes: classes.collect() };
    assert_eq!(renamed.run(Jdk::OnPath, &[]), rename(&program.run(Jdk::OnPath, &[])));

    assert_eq!(rename_classes(program.main_class(), "", "x").unwrap(), program.main_class());
    assert_eq!(rename_classes(program.main_class(), "Control", &"x".repeat(65_536)), Err(Error::TextTooLong));
}
