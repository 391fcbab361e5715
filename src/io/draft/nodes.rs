//! The nodes of a file that has been read.

use crate::io::names::SIDES;
use crate::io::network::Attributes;

#[derive(Default)]
pub(in crate::io) struct Nodes {
    pub(in crate::io) names: Vec<Box<str>>,
    pub(in crate::io) ids: Vec<Box<str>>,
    pub(in crate::io) attributes: Attributes,
    /// In a two-mode network, whether each node is of the second kind.
    pub(in crate::io) sides: Option<Vec<bool>>,
}

impl Nodes {
    /// The nodes of a two-mode network, whose names start with one of [`SIDES`].
    pub(in crate::io) fn sided(names: Vec<Box<str>>) -> Self {
        let sides = names.iter().map(|name| name.starts_with(SIDES[1])).collect();
        Self { sides: Some(sides), ..names.into() }
    }

    /// The nodes of a two-mode matrix: its columns, which are the second kind, and then its rows.
    pub(in crate::io) fn of_matrix(columns: Vec<Box<str>>, rows: Vec<Box<str>>) -> Self {
        let marked = |names: Vec<Box<str>>, side: usize| {
            names.into_iter().map(move |name| format!("{}{name}", SIDES[side]).into())
        };
        Self::sided(marked(columns, 1).chain(marked(rows, 0)).collect()).plainly_named()
    }

    /// Of [`sided`](Self::sided) nodes, those whose name an earlier one has on the other side.
    pub(in crate::io) fn namesakes(&self) -> impl Iterator<Item = usize> {
        let mut seen = foldhash::HashSet::default();
        (0..self.names.len()).filter(move |&node| !seen.insert(&self.names[node][1..]))
    }

    /// Takes the marks of the sides off the names, unless both sides use one name.
    pub(in crate::io) fn plainly_named(mut self) -> Self {
        if self.namesakes().next().is_none() {
            self.names = self.names.iter().map(|name| name[1..].into()).collect();
        }
        self
    }
}

impl From<Vec<Box<str>>> for Nodes {
    fn from(names: Vec<Box<str>>) -> Self {
        Self { names, ..Self::default() }
    }
}
