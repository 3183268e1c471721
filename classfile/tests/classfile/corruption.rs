//! Corrupt input gives an error or a class, and never a panic.

use racewit_classfile::{ClassFile, Error, Splice, rename_classes};

use crate::support::{Jdk, Program, padding, probe_everywhere};

const MUTANTS_PER_CLASS: usize = 1000;

/// A seeded linear congruential generator, so that a failure repeats.
struct Random(u64);

impl Random {
    fn below(&mut self, bound: usize) -> usize {
        self.0 = self.0.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        (self.0 >> 33) as usize % bound
    }
}

fn mutate(original: &[u8], random: &mut Random) -> Vec<u8> {
    let mut bytes = original.to_vec();
    for _ in 0..=random.below(3) {
        // The pool is mostly text, so favour what follows it.
        let place = random.below(bytes.len()).max(random.below(bytes.len()));
        match random.below(8) {
            0 => drop(bytes.remove(place)),
            1 | 2 => bytes[place] ^= 1 << random.below(8),
            3 | 4 => bytes[place] = [0, 0x7f, 0x80, 0xff][random.below(4)],
            _ => bytes[place] = random.below(256) as u8,
        }
    }
    bytes
}

/// Calls everything that reads the input.
fn exercise(bytes: &[u8], random: &mut Random) -> Result<(), Error> {
    rename_classes(bytes, "java/", "shaded/java/")?;
    let mut class = ClassFile::parse(bytes)?;
    assert_eq!(class.to_bytes()?, bytes);
    class.class_annotations();
    class.fields().iter().chain(class.methods()).for_each(|member| drop(class.annotations(member)));
    for method in 0..class.methods().len() {
        let Ok(Some(code)) = class.code(method) else { continue };
        let index = random.below(code.instructions().len());
        let operand = code.instructions()[index].operand as u16;
        let _ = (code.line(index), class.member_ref(operand), class.class_ref(operand), class.dynamic_ref(operand));
        if random.below(16) == 0 {
            let mut splice = Splice::default();
            splice.before(index, (0..15).fold(padding(1), |half, _| half.clone().append(half)));
            let _ = class.splice(method, &code, splice);
        }
    }
    class.add_field(0, "added", "I")?;
    class.to_bytes()?;
    probe_everywhere(bytes).map(drop)
}

#[test]
fn mutants_never_panic() {
    let mut random = Random(2026);
    let (mut accepted, mut refused) = (0, 0);
    for name in ["Control", "FarBranches", "Outline", "Prologues"] {
        for original in Program::compile(name, Jdk::V25, &["-g"]).classes.values() {
            for _ in 0..MUTANTS_PER_CLASS {
                match exercise(&mutate(original, &mut random), &mut random) {
                    Ok(()) => accepted += 1,
                    Err(_) => refused += 1,
                }
            }
        }
    }
    assert!(accepted > MUTANTS_PER_CLASS && refused > MUTANTS_PER_CLASS, "{accepted} accepted, {refused} refused");
}

#[test]
fn every_truncation_is_refused() {
    let program = Program::compile("Outline", Jdk::OnPath, &["-g"]);
    for length in 0..program.main_class().len() {
        let expected = if length < 4 { Error::NotAClass } else { Error::Truncated };
        assert_eq!(ClassFile::parse(&program.main_class()[..length]).err(), Some(expected));
    }
}

#[test]
fn a_long_name_cannot_be_multiplied_without_bound() {
    let header = b"\xca\xfe\xba\xbe\0\0\0\x34\0\x03\x07\0\x02\x01\xff\xff".as_slice();
    let access_this_super_and_count = [0, 0, 0, 1, 0, 1, 0xff, 0xff];
    let interfaces = [0, 1].repeat(0xffff);
    let bytes = [header, &[b'x'; 0xffff], &access_this_super_and_count, &interfaces, &[0; 6]].concat();
    assert_eq!(ClassFile::parse(&bytes).err(), Some(Error::TooMuchText));
}

#[test]
fn a_long_that_overhangs_the_pool_is_refused() {
    let bytes = [b"\xca\xfe\xba\xbe\0\0\0\x34\0\x02\x05".as_slice(), &[0; 32]].concat();
    assert_eq!(ClassFile::parse(&bytes).err(), Some(Error::BadConstant(1)));
}
