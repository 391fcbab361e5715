//! What a file holds: a graph, attributes of its nodes, and an account of the reading.

use std::collections::BTreeMap;

use super::{Format, Kind, Labels, Remedy, Repeats, Setting};
use crate::error::{Cause, FileError, Result, excerpt};
use crate::graph::Graph;

/// A graph with whatever else its file told.
#[derive(Clone, Debug)]
pub struct Network {
    /// The graph, with its nodes in order of first appearance or declaration.
    pub graph: Graph,
    /// What the reader did.
    pub summary: Summary,
    pub(super) attributes: Attributes,
    /// The file's own ids, if the nodes are named by their labels instead.
    pub(super) ids: Vec<Box<str>>,
    pub(super) file: String,
}

/// The attribute, or the column, that names the node of which another is a copy.
pub(super) const ORIGINAL: &str = "node";

/// Node attributes by name.
pub(super) type Attributes = BTreeMap<String, Attribute>;

/// The values of one attribute, as the file spells them.
#[derive(Clone, Debug, Default)]
pub(super) struct Attribute {
    pub(super) values: BTreeMap<u32, Box<str>>,
    pub(super) default: Option<Box<str>>,
    /// The type that the file declares, by its name in GraphML.
    pub(super) kind: Option<&'static str>,
}

/// What the reader found, and what it did about it.
#[derive(Clone, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Summary {
    /// The file's format.
    pub format: Format,
    /// The kind of graph that was read.
    #[cfg_attr(feature = "serde", serde(default))]
    pub kind: Kind,
    /// How a table was read, as a sentence: which columns are what, or that it is a matrix.
    #[cfg_attr(feature = "serde", serde(default))]
    pub reading: Option<String>,
    /// The edges as the file lists them, before any were dropped or merged.
    pub listed: usize,
    /// The column or attribute that the weights came from, where there was a choice.
    pub weight: Option<String>,
    /// The edges that repeat an earlier one in the same direction.
    pub repeats: usize,
    /// The pairs that are listed in both directions.
    pub reciprocal: usize,
    /// How repeats and directions were merged. [`Repeats::Auto`] is reported only if every edge was
    /// mirrored, and so counted once.
    pub merged: Repeats,
    /// The nodes that have a loop.
    pub loops: usize,
    /// The edges that were dropped as loops, or for a weight that is zero or below the threshold.
    pub dropped: usize,
    /// Other choices that the user may want to check, each a sentence.
    pub remarks: Vec<String>,
    /// Choices that an option would change.
    #[cfg_attr(feature = "serde", serde(default))]
    pub alternatives: Vec<Remedy>,
}

impl Network {
    /// For a two-mode network, whether each node is of the second kind: a column of a matrix, or in
    /// the second column of an edge list.
    pub fn sides(&self) -> Option<&[bool]> {
        self.graph.sides()
    }

    /// The names of the node attributes, in alphabetical order.
    pub fn attribute_names(&self) -> impl Iterator<Item = &str> {
        self.attributes.keys().map(String::as_str)
    }

    /// A node attribute, to serve as annotations or as a partition. Case and punctuation matter
    /// only where two names differ in nothing else.
    ///
    /// # Errors
    /// If there is no such attribute.
    pub fn attribute(&self, name: &str) -> Result<Labels> {
        let rank = |(key, attribute)| Some((super::weight::rank(key, Some(name))?, attribute));
        let matches = self.attributes.iter().map(|(key, value)| (key.as_str(), value));
        let Some((_, attribute)) = matches.filter_map(rank).min_by_key(|found| found.0) else {
            let cause = no_such_column(name, self.attribute_names());
            return Err(FileError::from(cause).in_file(&self.file));
        };
        let values = (0..self.graph.node_count()).map(|node| attribute.get(node).map(Into::into));
        Ok(Labels::new(&self.graph, values.collect(), Vec::new(), self.file.clone()))
    }
}

/// A graph from memory, which has no attributes.
impl<G: Into<Graph>> From<G> for Network {
    fn from(graph: G) -> Self {
        let (summary, attributes, ids, file) = Default::default();
        Self { graph: graph.into(), summary, attributes, ids, file }
    }
}

impl Attribute {
    /// The attribute of a list of nodes.
    pub(super) fn select(&self, nodes: &[usize]) -> Self {
        let value = |(&node, at)| Some((at, self.values.get(&(node as u32))?.clone()));
        let values = nodes.iter().zip(0..).filter_map(value).collect();
        Self { values, default: self.default.clone(), kind: self.kind }
    }

    pub(super) fn get(&self, node: usize) -> Option<&str> {
        let value = self.values.get(&(node as u32)).or(self.default.as_ref());
        value.map(|value| &**value).filter(|value| !value.is_empty())
    }
}

impl Summary {
    /// Everything worth telling the user, as sentences.
    pub fn notes(&self) -> Vec<String> {
        self.word(Setting::to_string)
    }

    /// The [notes](Self::notes), in which `spell` writes each option as its user would.
    pub fn word(&self, spell: impl Fn(&Setting) -> String) -> Vec<String> {
        let weight = self.weight.as_ref().map(|name| format!("the weights are those of {name:?}"));
        let mut notes: Vec<String> = self.reading.clone().or(weight).into_iter().collect();
        notes.extend(self.remarks.iter().cloned());
        notes.extend(self.alternatives.iter().map(|remedy| remedy.word(&spell)));

        let once = || Some(Remedy::new("to count each pair once").set("repeats", "once"));
        let (repeats, directions) = match self.merged {
            Repeats::Once => (("counted once", None), ("counted once", None)),
            Repeats::Add => (("added up", once()), ("added up", once())),
            Repeats::Auto => {
                let add = Remedy::new("to add them up").set("repeats", "add");
                (("added up", once()), ("counted once since all are", Some(add)))
            }
        };
        let drop_loops = Some(Remedy::new("to drop them").switch("drop_loops"));
        let (merged_pairs, loops) = match self.kind {
            Kind::Directed => (0, "each adding its weight to an in-degree and an out-degree"),
            _ => (self.reciprocal, "each adding twice its weight to a degree"),
        };
        let counts = [
            (self.dropped, "edges dropped", ("as loops or for their weight", None)),
            (self.repeats, "repeated edges", repeats),
            (merged_pairs, "pairs in both directions", directions),
            (self.loops, "loops", (loops, drop_loops)),
        ];
        for (count, what, (how, remedy)) in counts.into_iter().filter(|it| it.0 > 0) {
            let remedy = remedy.map_or(String::new(), |it| format!("; {}", it.word(&spell)));
            notes.push(format!("{what}, {how}: {count}{remedy}"));
        }
        notes
    }
}

pub(super) fn no_such_column<'a>(name: &str, names: impl Iterator<Item = &'a str>) -> Cause {
    let names: Vec<String> = names.take(20).map(|name| format!("{:?}", excerpt(name))).collect();
    let available = if names.is_empty() { "no names for them".into() } else { names.join(", ") };
    Cause::NoSuchColumn { name: name.to_owned(), available }
}
