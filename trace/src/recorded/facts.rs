//! What only class files tell. The trace holds it as annotations, on targets that no class or member can be named.

use super::{Chunk, Recording};

impl Chunk {
    /// Says that the instruction at a place works on the array or JDK object in a field, such as `shop.Cart.lines`.
    pub fn holder(place: u32, field: String) -> Self {
        Self::Annotation { target: holder_target(place), name: field }
    }
}

impl Recording {
    pub(super) fn holder_at(&self, place: u32) -> Option<String> {
        self.file.annotations.get(&holder_target(place))?.first().cloned()
    }
}

fn holder_target(place: u32) -> String {
    format!("holder;{place}")
}
