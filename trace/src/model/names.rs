//! A compact table of strings.

use super::NameId;

/// Strings stored end to end, so that millions of them cost little more than their bytes.
#[derive(Clone, Debug, Default)]
pub struct Names {
    text: String,
    ends: Vec<usize>,
}

impl Names {
    /// Appends a name, whether or not the table has it already.
    pub fn add(&mut self, name: &str) -> NameId {
        self.text.push_str(name);
        self.ends.push(self.text.len());
        NameId(self.ends.len() as u32 - 1)
    }

    /// The name with this id.
    pub fn get(&self, id: NameId) -> &str {
        let start = id.index().checked_sub(1).map_or(0, |previous| self.ends[previous]);
        &self.text[start..self.ends[id.index()]]
    }
}
