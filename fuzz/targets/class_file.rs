//! Class files, read and spliced at every instruction.

#![no_main]

use racewit_classfile::{ClassFile, Error, Snippet, Splice, rename_classes};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    _ = rename_classes(bytes, "java/", "shaded/java/");
    if let Ok(spliced) = splice_everywhere(bytes) {
        ClassFile::parse(&spliced).unwrap();
    }
});

fn splice_everywhere(bytes: &[u8]) -> Result<Vec<u8>, Error> {
    let mut class = ClassFile::parse(bytes)?;
    assert_eq!(class.to_bytes()?, bytes);
    class.class_annotations();
    class.fields().iter().chain(class.methods()).for_each(|member| drop(class.annotations(member)));
    let hook = || Snippet::new().int(100_000).invoke_static("Hooks", "step", "(I)V");
    for method in 0..class.methods().len() {
        let Ok(Some(code)) = class.code(method) else { continue };
        let mut splice = Splice::default();
        splice.at_entry(hook());
        for (index, instruction) in code.instructions().iter().enumerate() {
            let operand = instruction.operand as u16;
            _ = (code.line(index), class.member_ref(operand), class.class_ref(operand), class.dynamic_ref(operand));
            splice.before(index, hook());
            if instruction.falls_through() {
                splice.after(index, hook());
            }
        }
        splice.on_throw(class.this_initialised_at(&code).map_or(0, |index| index + 1), hook());
        _ = class.splice(method, &code, splice);
    }
    class.add_field(0, "added", "I")?;
    class.to_bytes()
}
