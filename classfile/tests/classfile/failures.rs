//! Edits that cannot be made are named, and leave the class as it was.

use racewit_classfile::opcode::*;
use racewit_classfile::{ClassFile, Code, Error, Snippet, Splice, Type};

use crate::support::{Assembly, edit, method, padding, probe, try_edit};

fn class_with(code: &[u8]) -> Vec<u8> {
    Assembly { access: 0, name: "run", descriptor: "()V", code, handlers: &[] }.bytes()
}

fn sample() -> Vec<u8> {
    class_with(&[NEW, 0, Assembly::OBJECT, IFNULL, 0, 3, RETURN])
}

fn failure(plan: impl FnOnce(&Code, &mut Splice)) -> Error {
    let bytes = sample();
    let mut class = ClassFile::parse(&bytes).unwrap();
    let error = try_edit(&mut class, "run", plan).unwrap_err();
    assert_eq!(class.to_bytes().unwrap(), bytes);
    error
}

fn failure_of(snippet: Snippet) -> Error {
    failure(|_, splice| splice.at_entry(snippet))
}

#[test]
fn misplaced_edits() {
    assert_eq!(failure(|_, splice| splice.before(3, padding(1))), Error::NoSuchInstruction(3));
    assert_eq!(failure(|_, splice| splice.on_throw(3, padding(1))), Error::NoSuchInstruction(3));
    assert_eq!(failure(|_, splice| splice.after(2, padding(1))), Error::NoFallThrough(2));
    for index in 0..3 {
        assert_eq!(failure(|_, splice| splice.replace(index, padding(1))), Error::Irreplaceable(index));
    }
}

#[test]
fn mistaken_snippets() {
    for opcode in [GOTO, BIPUSH, RETURN, ATHROW, WIDE, 0xff] {
        assert_eq!(failure_of(Snippet::new().op(opcode)), Error::NotPlain(opcode));
    }
    assert_eq!(failure_of(Snippet::new().invoke_static("A", "b", "(")), Error::BadDescriptor("(".into()));
    assert_eq!(failure_of(Snippet::new().class("A")), Error::ClassConstantUnsupported);
}

#[test]
fn limits_of_the_format() {
    assert_eq!(failure_of(padding(65_529)), Error::MethodTooLarge);
    assert_eq!(
        try_edit(&mut ClassFile::parse(&sample()).unwrap(), "run", |_, s| s.at_entry(padding(65_528))),
        Ok(65_535)
    );
    assert_eq!(failure_of(Snippet::new().load(Type::Long, 65_534)), Error::MethodTooLarge);
    assert_eq!(failure_of(Snippet::new().string("fits").string(&"\0".repeat(32_768))), Error::TextTooLong);
    let fields = (0..20_000).map(|n| Snippet::new().get_static(&format!("C{n}"), "f", "I"));
    assert_eq!(failure_of(fields.fold(Snippet::new(), Snippet::append)), Error::PoolFull);
}

#[test]
fn a_failed_splice_can_be_retried() {
    let bytes = sample();
    let mut class = ClassFile::parse(&bytes).unwrap();
    let too_long = Snippet::new().string(&"x".repeat(65_536));
    try_edit(&mut class, "run", |code, splice| splice.at_entry(probe(code).append(too_long))).unwrap_err();
    try_edit(&mut class, "run", |code, splice| splice.at_entry(probe(code))).unwrap();
    assert_eq!(class.to_bytes().unwrap(), edit(&bytes, "run", |code, splice| splice.at_entry(probe(code))));
}

#[test]
fn a_later_splice_replaces_an_earlier_one() {
    let bytes = sample();
    let mut class = ClassFile::parse(&bytes).unwrap();
    assert_eq!(try_edit(&mut class, "run", |_, splice| splice.before(1, padding(10))), Ok(17));
    assert_eq!(try_edit(&mut class, "run", |_, _| ()), Ok(7));
    assert_eq!(class.to_bytes().unwrap(), bytes);
}

#[test]
fn code_from_elsewhere() {
    let (bytes, other) = (sample(), class_with(&[RETURN]));
    let (_, code) = method(&ClassFile::parse(&other).unwrap(), "run");
    let mut class = ClassFile::parse(&bytes).unwrap();
    assert_eq!(class.splice(0, &code, Splice::default()), Err(Error::ForeignCode(0)));
    assert_eq!(class.splice(1, &code, Splice::default()), Err(Error::NoSuchMethod(1)));
}

#[test]
fn malformed_code() {
    let decode = |code: &[u8]| ClassFile::parse(&class_with(code)).unwrap().code(0).unwrap_err();
    assert_eq!(decode(&[]), Error::BadAttribute("Code"));
    assert_eq!(decode(&[NOP, SIPUSH, 0]), Error::BadInstruction(1));
    assert_eq!(decode(&[WIDE, NOP, 0, 0]), Error::BadInstruction(0));
    assert_eq!(decode(&[LOOKUPSWITCH, 0, 0, 0, 0, 0, 0, 0, 0x7f, 0xff, 0xff, 0xff]), Error::BadInstruction(0));
    let into_itself = class_with(&[GOTO, 0, 1]);
    assert_eq!(try_edit(&mut ClassFile::parse(&into_itself).unwrap(), "run", |_, _| ()), Err(Error::BadOffset(1)));
}
