//! Which outcomes of which instructions the runs have taken.

use std::collections::BTreeMap;

use super::path::{Branch, Path};

/// By site: its location, and for each outcome whether some run took it.
#[derive(Default)]
pub struct Branches(BTreeMap<i64, (String, Vec<bool>)>);

impl Branches {
    pub fn add(&mut self, path: &Path) {
        for fork in path.forks.iter().filter(|fork| fork.conditions.len() > 1) {
            let (_, taken) = self.0.entry(fork.site).or_insert_with(|| (fork.at.clone(), Vec::new()));
            taken.resize(taken.len().max(fork.conditions.len()), false);
            taken[fork.outcome as usize] = true;
        }
    }

    pub fn has_site(&self, site: i64) -> bool {
        self.0.contains_key(&site)
    }

    pub fn is_covered(&self, (site, outcome): Branch) -> bool {
        self.0.get(&site).is_some_and(|(_, taken)| taken.get(outcome as usize) == Some(&true))
    }

    pub fn total(&self) -> u64 {
        self.0.values().map(|(_, taken)| taken.len() as u64).sum()
    }

    /// A location for each outcome that no run took.
    pub fn uncovered(&self) -> Vec<String> {
        let missing = self.0.values().flat_map(|(at, taken)| taken.iter().filter(|&&it| !it).map(|_| at.clone()));
        let mut locations: Vec<String> = missing.collect();
        locations.sort();
        locations
    }
}
