//! The terms of all runs, each stored once, so that two runs that compute the same have the same id for it.

use std::rc::Rc;

use racewit_trace::exploration::{Operator, Sort, Test};
use rustc_hash::FxHashMap;

/// A term's operands have lower ids than it has.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct TermId(pub u32);

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Node {
    Input(String, Sort),
    Constant(Sort, i64),
    Apply(Operator, Vec<TermId>),
    /// A condition: the test of this term has this outcome. A term in the test is a [`TermId`] too.
    Holds(TermId, Test, u32),
}

#[derive(Default)]
pub struct Terms {
    entries: Vec<Entry>,
    ids: FxHashMap<Node, TermId>,
}

struct Entry {
    node: Node,
    sort: Sort,
    inputs: Rc<[TermId]>,
}

impl Node {
    pub fn operands(&self) -> Vec<TermId> {
        match self {
            Self::Input(..) | Self::Constant(..) => Vec::new(),
            Self::Apply(_, operands) => operands.clone(),
            Self::Holds(left, Test::Compare(_, right), _) => vec![*left, TermId(*right)],
            Self::Holds(term, ..) => vec![*term],
        }
    }
}

impl Terms {
    pub fn add(&mut self, node: Node) -> TermId {
        if let Some(&known) = self.ids.get(&node) {
            return known;
        }
        let id = TermId(self.entries.len() as u32);
        let sort = match node {
            Node::Input(_, sort) | Node::Constant(sort, _) | Node::Apply(Operator::Convert(sort), _) => sort.widened(),
            Node::Apply(Operator::Compare { .. } | Operator::BitCount | Operator::Signum, _) => Sort::Int,
            Node::Apply(_, ref operands) => self.sort(operands[0]),
            Node::Holds(..) => Sort::Boolean,
        };
        let mut inputs: Vec<TermId> = node.operands().iter().flat_map(|&it| self.inputs(it)).copied().collect();
        inputs.extend(matches!(node, Node::Input(..)).then_some(id));
        inputs.sort_unstable();
        inputs.dedup();
        self.ids.insert(node.clone(), id);
        self.entries.push(Entry { node, sort, inputs: inputs.into() });
        id
    }

    pub fn node(&self, id: TermId) -> &Node {
        &self.entries[id.0 as usize].node
    }

    /// `Boolean` for a condition; otherwise the type that the JVM computes it in.
    pub fn sort(&self, id: TermId) -> Sort {
        self.entries[id.0 as usize].sort
    }

    /// The inputs that a term depends on, in order.
    pub fn inputs(&self, id: TermId) -> &[TermId] {
        &self.entries[id.0 as usize].inputs
    }
}
