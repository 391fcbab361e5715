//! Edges on their way from a file of any format into a graph, and the rules for merging them.

use super::names::SIDES;
use super::network::Attributes;
use super::{Network, Parsed, Reader, Repeats, Summary};
use crate::error::{Cause, Remedy, excerpt};
use crate::graph::{EdgeList, Graph};

/// Two directions that differ by less than this share differ by rounding to six digits.
const ROUNDING: f64 = 1e-5;

pub(super) struct Draft<'a> {
    pub(super) options: &'a Reader,
    pub(super) summary: Summary,
    edges: EdgeList,
}

/// The nodes of a file that has been read.
#[derive(Default)]
pub(super) struct Nodes {
    pub(super) names: Vec<Box<str>>,
    pub(super) ids: Vec<Box<str>>,
    pub(super) attributes: Attributes,
    /// In a two-mode network, whether each node is of the second kind.
    pub(super) sides: Option<Vec<bool>>,
}

impl Nodes {
    /// The nodes of a two-mode network, whose names start with one of [`SIDES`].
    pub(super) fn sided(names: Vec<Box<str>>) -> Self {
        let sides = names.iter().map(|name| name.starts_with(SIDES[1])).collect();
        Self { sides: Some(sides), ..names.into() }
    }

    /// The nodes of a two-mode matrix: its columns, which are the second kind, and then its rows.
    pub(super) fn of_matrix(columns: Vec<Box<str>>, rows: Vec<Box<str>>) -> Self {
        let marked = |names: Vec<Box<str>>, side: usize| {
            names.into_iter().map(move |name| format!("{}{name}", SIDES[side]).into())
        };
        Self::sided(marked(columns, 1).chain(marked(rows, 0)).collect()).plainly_named()
    }

    /// Takes the marks of the sides off the names, unless both sides use one name.
    pub(super) fn plainly_named(mut self) -> Self {
        let mut seen = foldhash::HashSet::default();
        if self.names.iter().all(|name| seen.insert(&name[1..])) {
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

impl<'a> Draft<'a> {
    pub(super) fn new(options: &'a Reader) -> Self {
        Self { options, summary: Summary::default(), edges: EdgeList::default() }
    }

    pub(super) fn remark(&mut self, remark: String) {
        self.summary.remarks.push(remark);
    }

    /// Tells of numbers that the edges have but are not weighted by, and what an option calls them.
    pub(super) fn unused_weights(&mut self, title: &str, key: &str) {
        let doubt = format!("the numbers in {title} are not used; if they are weights");
        self.summary.alternatives.push(Remedy::new(doubt).set("weight", excerpt(key)));
    }

    /// Adds an edge with a finite weight. `name` serves to word an error.
    #[inline]
    pub(super) fn edge<N: AsRef<str>>(
        &mut self,
        [from, to]: [u32; 2],
        weight: f64,
        name: impl Fn(u32) -> N,
    ) -> Result<(), Cause> {
        let options = self.options;
        self.summary.listed += 1;
        let is_light = weight == 0.0 || options.min_weight.is_some_and(|least| weight < least);
        if is_light || (options.drop_loops && from == to) {
            self.summary.dropped += 1;
        } else if weight < 0.0 {
            let [from, to] = [from, to].map(|node| excerpt(name(node).as_ref()).into());
            return Err(Cause::NegativeWeight { from, to, weight });
        } else {
            self.edges.push(from, to, if options.unweighted { 1.0 } else { weight });
        }
        Ok(())
    }

    /// Adds an edge between nodes that the file numbers from 1, with its weight if it has one.
    pub(super) fn numbered_edge(
        &mut self,
        ends: [u32; 2],
        weight: Option<&str>,
    ) -> Result<(), Cause> {
        self.written_edge(ends, weight, |node| (node + 1).to_string())
    }

    /// Adds an edge with its weight as the file writes it, if it has one.
    pub(super) fn written_edge<N: AsRef<str>>(
        &mut self,
        ends: [u32; 2],
        weight: Option<&str>,
        name: impl Fn(u32) -> N,
    ) -> Result<(), Cause> {
        let weight = weight.filter(|_| self.options.reads_weights());
        let weight = weight.map_or(Ok(1.0), super::weight::parse)?;
        self.edge(ends, weight, name)
    }

    /// Adds an entry of a dense matrix, in which zeros are not edges at all.
    pub(super) fn entry<N: AsRef<str>>(
        &mut self,
        ends: [u32; 2],
        entry: f64,
        name: impl Fn(u32) -> N,
    ) -> Result<(), Cause> {
        if entry == 0.0 { Ok(()) } else { self.edge(ends, entry, name) }
    }

    pub(super) fn finish(self, nodes: Nodes) -> Parsed<Network> {
        let Self { options, mut summary, edges } = self;
        let edges = edges.sort(nodes.names.len());
        let (mut mirrored, mut loops_doubled) = (true, true);
        edges.bundles().for_each(|bundle| {
            let [forward, back] = bundle.counts;
            summary.repeats += forward.saturating_sub(1) + back.saturating_sub(1);
            summary.reciprocal += usize::from(forward > 0 && back > 0);
            if bundle.is_loop() {
                summary.loops += 1;
                loops_doubled &= forward == 2 && bundle.total() == 2.0 * bundle.largest;
            } else {
                mirrored &= bundle.is_mirrored(ROUNDING);
            }
        });
        summary.merged = match options.repeats {
            Repeats::Auto if !mirrored || summary.reciprocal == 0 => Repeats::Add,
            chosen => chosen,
        };
        // Some programs mirror loops along with the other edges, and some list them once.
        if summary.merged == Repeats::Auto && loops_doubled {
            summary.repeats -= summary.loops;
        }
        let graph = Graph::from_bundles(edges, |bundle| match summary.merged {
            Repeats::Auto if loops_doubled || !bundle.is_loop() => bundle.mean(),
            Repeats::Auto | Repeats::Add => bundle.total(),
            Repeats::Once => bundle.largest,
        });
        let graph = graph.map_err(|error| Cause::Graph(error.into()))?;
        let Nodes { names, ids, attributes, sides } = nodes;
        let graph = graph.with_distinct_names(names);
        Ok(Network { graph, summary, attributes, ids, sides, file: String::new() })
    }
}
