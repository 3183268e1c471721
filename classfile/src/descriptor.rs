//! Field and method descriptors.

use crate::Error;

/// The kind of a value on the operand stack or in a local. The order is that of the typed opcodes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Type {
    /// An `int`, `boolean`, `byte`, `char` or `short`.
    Int,
    /// A `long`.
    Long,
    /// A `float`.
    Float,
    /// A `double`.
    Double,
    /// An object or an array.
    Reference,
}

impl Type {
    pub(crate) const ALL: [Self; 5] = [Self::Int, Self::Long, Self::Float, Self::Double, Self::Reference];

    /// The kind of value that a field descriptor names, going by its first letter.
    pub fn of(field_descriptor: &str) -> Self {
        match field_descriptor.as_bytes().first() {
            Some(b'Z' | b'B' | b'C' | b'S' | b'I') => Self::Int,
            Some(b'J') => Self::Long,
            Some(b'F') => Self::Float,
            Some(b'D') => Self::Double,
            _ => Self::Reference,
        }
    }

    /// How many stack or local slots such a value takes.
    pub fn slots(self) -> u16 {
        match self {
            Self::Long | Self::Double => 2,
            Self::Int | Self::Float | Self::Reference => 1,
        }
    }
}

/// The field descriptors of a method's parameters.
pub fn parameters(method_descriptor: &str) -> Result<Vec<&str>, Error> {
    let mut parameters = Vec::new();
    walk(method_descriptor, |parameter| parameters.push(parameter))?;
    Ok(parameters)
}

/// The descriptor of a method's result: `V` for none, and empty if the descriptor is malformed.
pub fn result(method_descriptor: &str) -> &str {
    walk(method_descriptor, |_| ()).unwrap_or_default()
}

/// The slots that a method's parameters take, and those that its result takes.
pub(crate) fn method_slots(method_descriptor: &str) -> Result<(i32, i32), Error> {
    let slots = |descriptor| i32::from(Type::of(descriptor).slots());
    let mut taken = 0i32;
    let result = walk(method_descriptor, |parameter| taken = taken.saturating_add(slots(parameter)))?;
    Ok((taken, if result == "V" { 0 } else { slots(result) }))
}

/// The slots that a field's value takes.
pub(crate) fn field_slots(field_descriptor: &str) -> Result<i32, Error> {
    match split_field(field_descriptor) {
        Some((field, "")) => Ok(Type::of(field).slots().into()),
        _ => Err(Error::BadDescriptor(field_descriptor.to_owned())),
    }
}

/// Visits each parameter and returns the result. Class names may hold `)`, so no search will do.
fn walk<'a>(method_descriptor: &'a str, mut visit: impl FnMut(&'a str)) -> Result<&'a str, Error> {
    let malformed = || Error::BadDescriptor(method_descriptor.to_owned());
    let mut rest = method_descriptor.strip_prefix('(').ok_or_else(malformed)?;
    while let Some((parameter, others)) = split_field(rest) {
        visit(parameter);
        rest = others;
    }
    rest.strip_prefix(')')
        .filter(|&result| result == "V" || matches!(split_field(result), Some((_, ""))))
        .ok_or_else(malformed)
}

/// Splits `text` after the field descriptor that it starts with.
fn split_field(text: &str) -> Option<(&str, &str)> {
    let element = text.trim_start_matches('[');
    let length = match element.as_bytes().first()? {
        b'Z' | b'B' | b'C' | b'S' | b'I' | b'J' | b'F' | b'D' => 1,
        b'L' => element.find(';').filter(|&end| end > 1)? + 1,
        _ => return None,
    };
    Some(text.split_at(text.len() - element.len() + length))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_method_descriptor_splits_into_its_parts() {
        let descriptor = "(I[[JLodd)Name;D)[Lx;";
        assert_eq!(parameters(descriptor).unwrap(), ["I", "[[J", "Lodd)Name;", "D"]);
        assert_eq!(result(descriptor), "[Lx;");
        assert_eq!(method_slots(descriptor), Ok((5, 1)));
        assert_eq!(method_slots("()V"), Ok((0, 0)));
    }

    #[test]
    fn malformed_descriptors_are_named() {
        for descriptor in ["", "I", "(", "()", "(V)V", "([)V", "(Lx)V", "(L;)V", "()II", "(é)V"] {
            assert_eq!(parameters(descriptor), Err(Error::BadDescriptor(descriptor.to_owned())));
            assert_eq!(result(descriptor), "");
        }
    }
}
