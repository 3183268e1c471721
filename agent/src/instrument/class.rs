//! What the rewriting of a class takes and gives.

use rustc_hash::FxHashSet;

use crate::sites::Site;

/// A rewritten class.
#[derive(Debug, Default)]
pub struct Instrumented {
    /// In internal form.
    pub name: String,
    pub bytes: Vec<u8>,
    /// In the order of their numbers.
    pub sites: Vec<Site>,
    pub is_checked: bool,
    pub has_initialiser: bool,
    pub has_shadow: bool,
    pub has_mark: bool,
    /// The other classes whose objects' fields it accesses, in internal form.
    pub field_owners: FxHashSet<String>,
    /// Whether it has objects of its own, and all their fields are final.
    pub is_immutable: bool,
    /// What is annotated, and with which of the annotations that accept races.
    pub annotations: Vec<(String, String)>,
    /// What could not be instrumented, a sentence each.
    pub omissions: Vec<String>,
}

/// The class that a lambda or a method reference stands in, and its line there.
pub struct Host {
    pub class: String,
    pub method: String,
    pub file: String,
    pub line: u16,
}
