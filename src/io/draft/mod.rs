//! Edges on their way from a file of any format into a graph.

mod layers;
mod merge;
mod nodes;
mod sides;

use super::kind::Direction;
use super::weight::with_sign;
use super::{Kind, Network, Parsed, Reader, Summary};
use crate::error::{Cause, Remedy, excerpt};
use crate::graph::EdgeList;
pub(super) use layers::Layering;
pub(super) use nodes::Nodes;

pub(super) struct Draft<'a> {
    pub(super) options: &'a Reader,
    pub(super) summary: Summary,
    /// The layer of the edges that come next, if layers are kept.
    pub(super) layers: Option<Layering>,
    edges: EdgeList,
    /// The direction of the edges that come next, and all that the file has stated.
    direction: Direction,
    directions: Vec<Direction>,
    /// The edges without a direction that became two arcs.
    two_way: usize,
}

impl<'a> Draft<'a> {
    pub(super) fn new(options: &'a Reader) -> Self {
        let layers = (options.kind == Kind::Multilayer).then(Layering::default);
        let summary = Summary { kind: options.kind, ..Summary::default() };
        let (edges, direction, directions, two_way) = Default::default();
        Self { options, summary, layers, edges, direction, directions, two_way }
    }

    pub(super) fn remark(&mut self, remark: String) {
        self.summary.remarks.push(remark);
    }

    /// Tells of numbers that the edges have but are not weighted by, and what an option calls them.
    pub(super) fn unused_weights(&mut self, title: &str, key: &str) {
        let doubt = format!("the numbers in {title} are not used; if they are weights");
        self.summary.alternatives.push(Remedy::new(doubt).set("weight", excerpt(key)));
    }

    /// Tells the reader of a plain graph that the file has more to it.
    pub(super) fn suggest(&mut self, kind: Kind) {
        let finding = match kind {
            _ if self.options.kind != Kind::Plain => return,
            Kind::Plain => return,
            Kind::Directed => "the edges have directions, which Q ignores",
            Kind::Bipartite => "the nodes are on two sides, which Q ignores",
            Kind::Signed => "the edges have signs, which Q ignores",
            Kind::Multilayer => "the edges are in layers, which are added up",
        };
        self.summary.alternatives.push(kind.offer(format!("{finding}; to take them into account")));
    }

    /// Sets the direction of the edges that come next.
    #[inline]
    pub(super) fn direct(&mut self, direction: Direction) {
        if direction != self.direction && !self.directions.contains(&direction) {
            self.directions.push(direction);
        }
        self.direction = direction;
    }

    /// Sets the layer of the edges that come next, if layers are kept.
    pub(super) fn enter_layer(&mut self, name: &str) -> Result<(), Cause> {
        self.layers.as_mut().map_or(Ok(()), |layers| layers.enter(name))
    }

    /// Takes the next edge's layer or sign, whichever is kept, and returns its weight.
    #[inline]
    pub(super) fn tagged(&mut self, weight: f64, tag: Option<&str>) -> Result<f64, Cause> {
        match (tag, &mut self.layers) {
            (Some(layer), Some(layers)) => layers.enter(layer).map(|()| weight),
            (Some(sign), None) if self.options.kind == Kind::Signed => with_sign(weight, sign),
            (_, layers) => {
                layers.iter_mut().for_each(Layering::leave);
                Ok(weight)
            }
        }
    }

    /// The ends of the edges so far, unless layers are kept.
    pub(super) fn ends(&self) -> &[[u32; 2]] {
        if self.layers.is_none() { &self.edges.ends } else { &[] }
    }

    /// Adds an edge with a finite weight. `name` serves to word an error.
    #[inline]
    pub(super) fn edge<N: AsRef<str>>(
        &mut self,
        ends: [u32; 2],
        weight: f64,
        name: impl Fn(u32) -> N,
    ) -> Result<(), Cause> {
        let options = self.options;
        self.summary.listed += 1;
        let [from, to] = self.layers.as_mut().map_or(Ok(ends), |layers| layers.copies(ends))?;
        let size = if options.kind == Kind::Signed { weight.abs() } else { weight };
        let is_light = size == 0.0 || options.min_weight.is_some_and(|least| size < least);
        if is_light || (options.drop_loops && from == to) {
            self.summary.dropped += 1;
            return Ok(());
        } else if size < 0.0 {
            let [from, to] = ends.map(|node| excerpt(name(node).as_ref()).into());
            return Err(Cause::NegativeWeight { from, to, weight });
        }
        let weight = if options.unweighted { weight.signum() } else { weight };
        if options.kind == Kind::Directed && self.direction == Direction::BothWays {
            self.add_both_ways(from, to, weight);
        } else {
            self.edges.push(from, to, weight);
        }
        Ok(())
    }

    /// A loop counts twice, as it does without directions.
    fn add_both_ways(&mut self, from: u32, to: u32, weight: f64) {
        self.two_way += 1;
        if from == to {
            self.edges.push(from, to, 2.0 * weight);
        } else {
            self.edges.push(from, to, weight);
            self.edges.push(to, from, weight);
        }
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

    pub(super) fn finish(mut self, mut nodes: Nodes) -> Parsed<Network> {
        let invalid = |error: crate::Error| Cause::Graph(error.into());
        let copies = self.layers.take().map(|layers| layers.arrange(&mut nodes, &mut self));
        let copies = copies.transpose()?;
        let sides = nodes.sides.take().or_else(|| sides::of_attributes(&nodes, &self));
        let sides = sides.or_else(|| sides::of_ends(nodes.names.len(), &self));
        let graph = merge::graph(nodes.names.len(), &mut self).map_err(invalid)?;
        let Nodes { names, ids, attributes, .. } = nodes;
        let graph = match copies {
            Some(it) => graph.with_layers(it.names, names.iter().zip(it.of_copies), it.coupling),
            None => Ok(graph.with_distinct_names(names)),
        };
        let graph = graph.and_then(|it| sides::put_on(it, sides, &mut self)).map_err(invalid)?;
        Ok(Network { graph, summary: self.summary, attributes, ids, file: String::new() })
    }
}
