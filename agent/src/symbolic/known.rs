//! The methods of the JDK and of the marking API whose meaning for inputs is known.

use crate::runtime::{Hook, input_hooks};
use racewit_classfile::{MemberRef, descriptor};
use racewit_trace::exploration::{Operator, Sort};

const MARKING_API: &str = "dev/racewit/Explore";
const BOXES: [&str; 8] = ["Boolean", "Byte", "Character", "Short", "Integer", "Long", "Float", "Double"];
const ATOMICS: [&str; 3] = ["AtomicBoolean", "AtomicInteger", "AtomicLong"];
const GENERATORS: [&str; 5] = [
    "java/util/Random",
    "java/util/SplittableRandom",
    "java/util/concurrent/ThreadLocalRandom",
    "java/util/random/RandomGenerator",
    "java/security/SecureRandom",
];

/// What a call means, apart from passing terms to a method that may be followed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Known {
    /// It is this operator on its arguments.
    Compute(Operator),
    /// It reads the value of a box or an atomic number.
    Get,
    /// It sets that of its receiver, which it may be constructing.
    Set,
    /// It makes a box.
    Box,
    /// It hands its first argument and then its result to this hook, which takes the result's sort too.
    Parse(Hook, Sort),
    /// It parses its first argument in some other way.
    ParseOtherwise,
    /// It gives the text of the property or the variable that it names.
    Property,
    Environment,
    SetProperty,
    /// It makes or seeds a generator.
    Seed,
    Random,
    Clock,
    Marked,
    Sleep,
    Yield,
    /// It reads an array: its receiver, or else its first argument.
    ReadArray,
    /// Nothing comes back from its arguments.
    Sink,
}

pub fn of(call: &MemberRef, is_static: bool) -> Option<Known> {
    let MemberRef { owner, name, descriptor } = call;
    let (owner, name, descriptor) = (owner.as_str(), name.as_str(), descriptor.as_str());
    let class = owner.rsplit('/').next().filter(|_| owner.starts_with("java/")).unwrap_or_default();
    let parameters = descriptor::parameters(descriptor).ok()?;
    Some(match (class, name, &parameters[..]) {
        _ if owner == MARKING_API && name.starts_with("any") => Known::Marked,
        _ if BOXES.contains(&class) => {
            return of_box(class, name, &parameters, descriptor::result(descriptor), is_static);
        }
        (_, "get" | "getAcquire" | "getOpaque" | "getPlain", []) if ATOMICS.contains(&class) => Known::Get,
        (_, "<init>" | "set" | "lazySet" | "setRelease" | "setPlain", [_]) if ATOMICS.contains(&class) => Known::Set,
        ("Math" | "StrictMath", "random", []) => Known::Random,
        ("Math" | "StrictMath", ..) => Known::Compute(operator(name, &parameters)?),
        ("BigInteger" | "BigDecimal" | "Scanner", "<init>", ["Ljava/lang/String;", ..]) => Known::ParseOtherwise,
        ("System", "nanoTime" | "currentTimeMillis", []) => Known::Clock,
        ("System", "getProperty", _) => Known::Property,
        ("System", "getenv", [_]) => Known::Environment,
        ("System", "setProperty" | "clearProperty", _) => Known::SetProperty,
        ("System", "arraycopy", _) => Known::ReadArray,
        ("Arrays", _, [first, ..]) if first.len() == 2 && name != "fill" => Known::ReadArray,
        (_, "clone", []) if owner.starts_with('[') && owner.len() == 2 => Known::ReadArray,
        ("Random" | "SplittableRandom", "<init>" | "setSeed", [] | ["J"]) => Known::Seed,
        (_, "nextBoolean" | "nextInt" | "nextLong" | "nextFloat" | "nextDouble", _) if GENERATORS.contains(&owner) => {
            Known::Random
        }
        ("Thread" | "TimeUnit", "sleep", ["J"] | ["J", "I"]) => Known::Sleep,
        ("Thread", "yield" | "onSpinWait", []) => Known::Yield,
        ("Thread", "join", _) | ("System", "exit", _) => Known::Sink,
        ("PrintStream", "print" | "println", _) => Known::Sink,
        _ => return None,
    })
}

fn of_box(class: &str, name: &str, parameters: &[&str], result: &str, is_static: bool) -> Option<Known> {
    let letter = ["Z", "B", "C", "S", "I", "J", "F", "D"][BOXES.iter().position(|&it| it == class)?];
    let sort = Sort::of(letter)?;
    Some(match (name, parameters) {
        (_, []) if name.ends_with("Value") && result == letter => Known::Get,
        _ if !is_static => return None,
        ("valueOf", [value]) if *value == letter => Known::Box,
        ("valueOf", ["Ljava/lang/String;"]) => Known::Parse(input_hooks::PARSED_BOX, sort),
        (_, ["Ljava/lang/String;"]) if name.starts_with("parse") && !name.contains("Unsigned") => {
            Known::Parse(input_hooks::PARSED, sort)
        }
        ("getBoolean", _) => Known::Parse(input_hooks::PARSED_PROPERTY, sort),
        ("getInteger" | "getLong", _) => Known::Parse(input_hooks::PARSED_PROPERTY_BOX, sort),
        (_, ["Ljava/lang/String;", ..]) => Known::ParseOtherwise,
        _ if matches!(sort, Sort::Int | Sort::Long) => Known::Compute(operator(name, parameters)?),
        _ => return None,
    })
}

fn operator(name: &str, parameters: &[&str]) -> Option<Operator> {
    Some(match (name, parameters) {
        ("abs", _) => Operator::Abs,
        ("bitCount", _) => Operator::BitCount,
        ("signum", ["I" | "J"]) => Operator::Signum,
        ("rotateLeft", _) => Operator::RotateLeft,
        ("rotateRight", _) => Operator::RotateRight,
        (_, ["I", "I"] | ["J", "J"]) => match name {
            "min" => Operator::Min,
            "max" => Operator::Max,
            "sum" => Operator::Add,
            "floorDiv" => Operator::FloorDiv,
            "floorMod" => Operator::FloorMod,
            "compare" => Operator::Compare { unordered: 0 },
            _ => return None,
        },
        _ => return None,
    })
}
