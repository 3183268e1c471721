//! Edits that leave a program's behaviour as it is.

use racewit_classfile::opcode::*;
use racewit_classfile::{ClassFile, Code, Error, Snippet, Splice, Type};

/// Uses the stack, the pool and scratch locals, to no effect.
pub fn probe(code: &Code) -> Snippet {
    let scratch = code.max_locals().saturating_add(254);
    let stored = Snippet::new().long(1 << 40).store(Type::Long, scratch);
    stored.int(100_000).load(Type::Long, scratch).invoke_static("Probe", "touch", "(IJ)V")
}

pub fn padding(length: usize) -> Snippet {
    (0..length).fold(Snippet::new(), |snippet, _| snippet.op(NOP))
}

/// Fills every place in every method. Padding of varied length moves switches to each alignment.
pub fn probe_everywhere(bytes: &[u8]) -> Result<Vec<u8>, Error> {
    let mut class = ClassFile::parse(bytes)?;
    for method in 0..class.methods().len() {
        let Some(code) = class.code(method)? else { continue };
        let mut splice = Splice::default();
        splice.at_entry(probe(&code));
        for (index, instruction) in code.instructions().iter().enumerate() {
            splice.before(index, probe(&code).append(padding(index % 4)));
            if instruction.falls_through() {
                splice.after(index, padding(1));
                splice.after_in_next_range(index, probe(&code));
            }
            if matches!(instruction.opcode, ICONST_M1..=ICONST_5 | BIPUSH | SIPUSH) {
                splice.replace(index, Snippet::new().int(instruction.operand).int(0).op(IADD));
            }
        }
        if class.methods()[method].name != "<init>" {
            splice.on_throw(0, probe(&code));
        } else if let Some(index) = class.this_initialised_at(&code) {
            splice.on_throw(index + 1, probe(&code));
        }
        class.splice(method, &code, splice)?;
    }
    class.to_bytes()
}

/// The index and code of the first method called `name`.
pub fn method(class: &ClassFile, name: &str) -> (usize, Code) {
    let index = class.methods().iter().position(|method| method.name == name).unwrap();
    (index, class.code(index).unwrap().unwrap())
}

/// The indices of the instructions with `opcode`.
pub fn positions(code: &Code, opcode: u8) -> Vec<usize> {
    (0..code.instructions().len()).filter(|&index| code.instructions()[index].opcode == opcode).collect()
}

pub fn try_edit(class: &mut ClassFile, name: &str, plan: impl FnOnce(&Code, &mut Splice)) -> Result<usize, Error> {
    let (index, code) = method(class, name);
    let mut splice = Splice::default();
    plan(&code, &mut splice);
    class.splice(index, &code, splice)
}

pub fn edit(bytes: &[u8], name: &str, plan: impl FnOnce(&Code, &mut Splice)) -> Vec<u8> {
    let mut class = ClassFile::parse(bytes).unwrap();
    try_edit(&mut class, name, plan).unwrap();
    class.to_bytes().unwrap()
}
