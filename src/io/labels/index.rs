//! Finding a graph's nodes by the names that another file has for them.

use std::borrow::Cow;

use foldhash::HashMap;

use crate::io::names::{composed, whole_number};
use crate::io::write::unguarded;

pub(super) struct Index<'a> {
    names: HashMap<Cow<'a, str>, usize>,
    nodes: usize,
}

impl<'a> Index<'a> {
    pub(super) fn new(all: impl ExactSizeIterator<Item = Cow<'a, str>>) -> Self {
        let (nodes, mut names) = (all.len(), HashMap::default());
        for (node, name) in all.enumerate() {
            if let Some(digits) = whole_number(&name) {
                names.entry(digits.into_owned().into()).or_insert(node);
            }
            // As the name would be after a trip through a file.
            let as_read = match name.is_ascii() && !name.contains('\r') {
                true => name,
                false => composed(&name).replace("\r\n", "\n").replace('\r', "\n").into(),
            };
            names.insert(as_read, node);
        }
        Self { names, nodes }
    }

    pub(super) fn len(&self) -> usize {
        self.nodes
    }

    pub(super) fn find(&self, cell: &str) -> Option<usize> {
        let (name, get) = (composed(cell), |name: &str| self.names.get(name).copied());
        get(unguarded(&name)).or_else(|| get(&name)).or_else(|| get(&whole_number(&name)?))
    }
}
