//! The tables as Java classes.

use std::fmt::Write;

use crate::*;

/// Every table.
pub const CLASSES: &[Class] = &[
    RecordKind::JAVA,
    flag::JAVA,
    row::JAVA,
    buffer::JAVA,
    note::JAVA,
    entry::JAVA,
    lock_slot::JAVA,
    channel::JAVA,
    wake::JAVA,
    site::JAVA,
    jdk::model::JAVA,
    part_of_container::JAVA,
    plan::JAVA,
    header::JAVA,
    part::JAVA,
    aim::JAVA,
    layout::JAVA,
    command::JAVA,
    Ending::JAVA,
    Family::JAVA,
    Comparison::JAVA,
    TroubleKind::JAVA,
    input::JAVA,
    exit::JAVA,
    name::JAVA,
];

/// A class of constants.
pub struct Class {
    /// Its simple name.
    pub name: &'static str,
    /// Each constant's name, in either language's style, and its value.
    pub constants: &'static [(&'static str, Value)],
}

/// A constant's value.
#[derive(Clone, Copy)]
#[expect(missing_docs, reason = "the names are Java's")]
pub enum Value {
    Int(i32),
    Long(i64),
    Text(&'static str),
}

impl Class {
    /// The values of its constants that are texts.
    pub fn texts(&self) -> impl Iterator<Item = &'static str> + use<> {
        self.constants.iter().filter_map(|&(_, value)| if let Value::Text(text) = value { Some(text) } else { None })
    }

    /// Its source file.
    pub fn source(&self, package: &str) -> String {
        let mut source = format!("package {package};\n\n/** Made from the crate {{@code protocol}}. */\n");
        let _ = writeln!(source, "public final class {} {{", self.name);
        for (name, value) in self.constants {
            let (kind, value) = match value {
                Value::Int(number) => ("int", number.to_string()),
                Value::Long(number) => ("long", format!("{number}L")),
                Value::Text(text) => ("String", format!("{text:?}")),
            };
            let _ = writeln!(source, "    public static final {kind} {} = {value};", constant_name(name));
        }
        source + &format!("\n    private {}() {{\n    }}\n}}\n", self.name)
    }
}

/// `NOTIFY_ALL` for `NotifyAll` or `notifyAll`.
pub fn constant_name(name: &str) -> String {
    let starts_word = |index: usize, c: char| c.is_uppercase() && name[..index].ends_with(char::is_lowercase);
    let letters =
        name.char_indices().flat_map(|(index, c)| starts_word(index, c).then_some('_').into_iter().chain([c]));
    letters.collect::<String>().to_uppercase()
}

/// Declares a module of constants, which is also a Java class.
macro_rules! constants {
    ($(#[$doc:meta])* $module:ident as $class:ident { $($(#[$each:meta])* $name:ident: $kind:tt = $value:expr;)* }) => {
        $(#[$doc])*
        pub mod $module {
            $($(#[$each])* pub const $name: $crate::java::rust_type!($kind) = $value;)*

            pub(crate) const JAVA: $crate::java::Class = $crate::java::Class {
                name: stringify!($class),
                constants: &[$((stringify!($name), $crate::java::value!($kind, $name)),)*],
            };
        }
    };
}

/// Declares an enum whose variants have fixed numbers, which is also a Java class.
macro_rules! numbered {
    ($(#[$doc:meta])* $enum:ident as $class:ident { $($(#[$each:meta])* $name:ident = $number:literal,)* }) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        $(#[$doc])*
        pub enum $enum {
            $($(#[$each])* $name = $number,)*
        }

        impl $enum {
            /// Every variant.
            pub const ALL: &[Self] = &[$(Self::$name,)*];

            pub(crate) const JAVA: $crate::java::Class = $crate::java::Class {
                name: stringify!($class),
                constants: &[$((stringify!($name), $crate::java::Value::Int($number)),)*],
            };

            /// The variant with this number.
            #[inline]
            pub const fn of(number: u8) -> Option<Self> {
                match number {
                    $($number => Some(Self::$name),)*
                    _ => None,
                }
            }
        }
    };
}

macro_rules! rust_type {
    (str) => {
        &str
    };
    (Flag) => {
        u8
    };
    ($kind:ty) => {
        $kind
    };
}

/// A flag stands above the kind in a record's head, and Java only ever uses it there.
macro_rules! value {
    (str, $name:ident) => {
        $crate::java::Value::Text($name)
    };
    (u64, $name:ident) => {
        $crate::java::Value::Long($name as i64)
    };
    (i64, $name:ident) => {
        $crate::java::Value::Long($name)
    };
    (Flag, $name:ident) => {
        $crate::java::Value::Int(($name as i32) << $crate::row::FLAGS_SHIFT)
    };
    ($kind:ty, $name:ident) => {
        $crate::java::Value::Int($name as i32)
    };
}

pub(crate) use {constants, numbered, rust_type, value};
