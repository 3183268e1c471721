//! What only class files tell. The trace holds it as annotations, on targets that no class or member can be named.

use super::{Chunk, Recording};

impl Chunk {
    /// Says that the instruction at a place works on the array or JDK object in a field, such as `shop.Cart.lines`.
    pub fn holder(place: u32, field: String) -> Self {
        Self::Annotation { target: holder_target(place), name: field }
    }

    /// Says that a class can be instantiated, and that all fields of its objects are final.
    pub fn immutable_class(class: &str) -> Self {
        Self::Annotation { target: immutable_target(class), name: String::new() }
    }
}

impl Recording {
    pub(super) fn holder_at(&self, place: u32) -> Option<String> {
        self.file.annotations.get(&holder_target(place))?.first().cloned()
    }

    /// Whether an object of a declared type cannot change. One of a subclass may have more fields, so it must not be
    /// among those whose fields threads have shared.
    pub(super) fn is_immutable(&self, descriptor: &str, object: i64) -> bool {
        let class = descriptor.strip_prefix('L').and_then(|rest| rest.strip_suffix(';'));
        class.is_some_and(|class| self.file.annotations.contains_key(&immutable_target(&class.replace('/', "."))))
            && !self.file.shared.contains(&(object as u64))
    }
}

fn holder_target(place: u32) -> String {
    format!("holder;{place}")
}

fn immutable_target(class: &str) -> String {
    format!("immutable;{class}")
}
