//! A graph as ties, each of which is all that joins one pair of nodes, in classes of like ties.
//!
//! Whatever defines a kind of network is in the classes. If only ties of one class swap ends, each
//! node keeps its degree in every direction, sign and layer, no edge leaves its sides, and mutual
//! pairs and the edges that layers share stay together.

use std::ops::Range;

use super::pair_set::Pair;
use crate::graph::Graph;

pub(super) type Map<K, V> = std::collections::HashMap<K, V, foldhash::fast::RandomState>;

/// What an edge is to one of its nodes.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
enum Role {
    #[default]
    Positive,
    Negative,
    Out,
    In,
}

/// One edge or arc of a tie, as one of its ends sees it.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Strand {
    layer: u32,
    role: Role,
    /// The side of this end, and of the other.
    sides: [bool; 2],
}

impl Strand {
    /// The same, as the other end sees it.
    pub(crate) fn turned(self) -> Self {
        let role = match self.role {
            Role::Out => Role::In,
            Role::In => Role::Out,
            sign => sign,
        };
        Self { role, sides: [self.sides[1], self.sides[0]], ..self }
    }

    /// Which of a node's two strengths it adds to.
    fn account(self) -> usize {
        usize::from(matches!(self.role, Role::Negative | Role::In))
    }
}

/// Ties with the same strands.
pub(crate) struct Class {
    /// In order, as the first end sees them.
    pub(crate) strands: Vec<Strand>,
    /// Whether the second end sees others. If not, the lower node comes first.
    pub(crate) is_oriented: bool,
    /// Where its ties are in the list of ends.
    pub(crate) span: Range<usize>,
    /// The size of the weight of each strand of each tie.
    pub(crate) weights: Vec<f64>,
}

/// The ties of a graph. Loops and edges between layers are not among them.
pub(crate) struct Ties {
    graph: Graph,
    /// In layers, the first copy of a node stands for all.
    pub(crate) ends: Vec<Pair>,
    pub(crate) classes: Vec<Class>,
    /// The copy in each layer of each such first copy.
    copies: Map<(u32, u32), u32>,
}

impl Ties {
    pub(super) fn new(graph: &Graph) -> Self {
        let (ends, classes, copies) = Default::default();
        let mut ties = Self { graph: graph.clone(), ends, classes, copies };
        if ties.is_plain() {
            let pairs = graph.links().pairs().map(|(i, j, weight)| ((i as u32, j as u32), weight));
            let (ends, weights): (Vec<Pair>, _) = pairs.unzip();
            let (strands, span) = (vec![Strand::default()], 0..ends.len());
            ties.classes.push(Class { strands, is_oriented: false, span, weights });
            return Self { ends, ..ties };
        }
        let mut nodes: Vec<u32> = (0..graph.node_count() as u32).collect();
        let mut firsts: Map<usize, u32> = Map::default();
        for (copy, (node, layer)) in (0..).zip(graph.layers().iter().flat_map(|it| it.places())) {
            nodes[copy as usize] = *firsts.entry(node).or_insert(copy);
            ties.copies.insert((nodes[copy as usize], layer as u32), copy);
        }
        let from_lower = |([i, j], strand, weight): ([usize; 2], Strand, f64)| {
            let (a, b) = (nodes[i], nodes[j]);
            if a < b { ((a, b), strand, weight) } else { ((b, a), strand.turned(), weight) }
        };
        ties.classify(strands(graph).map(from_lower).collect());
        ties
    }

    /// Whether every tie is one edge, like any other.
    pub(crate) fn is_plain(&self) -> bool {
        let graph = &self.graph;
        let has_kinds_of_node = graph.sides().is_some() || graph.layers().is_some();
        !(has_kinds_of_node || graph.is_directed() || graph.links().is_signed())
    }

    fn classify(&mut self, mut strands: Vec<(Pair, Strand, f64)>) {
        strands.sort_unstable_by_key(|&(pair, strand, _)| (pair, strand));
        let mut numbers: Map<Vec<Strand>, usize> = Map::default();
        let (mut ends, mut pattern, mut turned) = (Vec::new(), Vec::new(), Vec::new());
        for tie in strands.chunk_by(|a, b| a.0 == b.0) {
            turned.clear();
            turned.extend(tie.iter().map(|&((a, b), it, weight)| ((b, a), it.turned(), weight)));
            turned.sort_unstable_by_key(|it| it.1);
            let order = tie.iter().map(|it| it.1).cmp(turned.iter().map(|it| it.1));
            let tie = if order.is_gt() { &turned } else { tie };
            pattern.clear();
            pattern.extend(tie.iter().map(|it| it.1));
            let number = numbers.get(&pattern).copied().unwrap_or_else(|| {
                let (strands, is_oriented) = (pattern.clone(), order.is_ne());
                self.classes.push(Class { strands, is_oriented, span: 0..0, weights: Vec::new() });
                numbers.insert(pattern.clone(), ends.len());
                ends.push(Vec::new());
                ends.len() - 1
            });
            ends[number].push(tie[0].0);
            self.classes[number].weights.extend(tie.iter().map(|it| it.2));
        }
        for (class, own) in self.classes.iter_mut().zip(ends) {
            class.span = self.ends.len()..self.ends.len() + own.len();
            self.ends.extend(own);
        }
    }

    /// The nodes that have ties, in order.
    pub(crate) fn linked(&self) -> Vec<u32> {
        let mut is_linked = vec![false; self.graph.node_count()];
        for &(i, j) in &self.ends {
            (is_linked[i as usize], is_linked[j as usize]) = (true, true);
        }
        (0..).zip(is_linked).filter(|it| it.1).map(|it| it.0).collect()
    }

    /// The edges or arcs that the ties now make.
    pub(super) fn edges(&self) -> impl Iterator<Item = (usize, usize, f64)> + '_ {
        self.classes.iter().flat_map(move |class| {
            let ties = self.ends[class.span.clone()].iter();
            let strands = ties.flat_map(|&ends| class.strands.iter().map(move |&it| (ends, it)));
            strands.zip(&class.weights).map(|(((a, b), strand), &weight)| {
                let (i, j) = (self.copy(a, strand), self.copy(b, strand));
                match strand.role {
                    Role::Positive | Role::Out => (i, j, weight),
                    Role::Negative => (i, j, -weight),
                    Role::In => (j, i, weight),
                }
            })
        })
    }

    /// The strengths in the graph that the ties came from. Each of its nodes has one if it is
    /// plain, and else two: out and in, or positive and negative.
    pub(crate) fn strengths(&self) -> Vec<f64> {
        if self.is_plain() {
            return self.graph.links().strengths();
        }
        let mut strengths = vec![0.0; 2 * self.graph.node_count()];
        for ([i, j], strand, weight) in strands(&self.graph) {
            strengths[2 * i + strand.account()] += weight;
            strengths[2 * j + strand.turned().account()] += weight;
        }
        strengths
    }

    /// Which of those a strand adds to, as this end sees it, in a graph that is not plain.
    pub(crate) fn strength_of(&self, end: u32, strand: Strand) -> usize {
        2 * self.copy(end, strand) + strand.account()
    }

    #[inline]
    fn copy(&self, end: u32, strand: Strand) -> usize {
        if self.copies.is_empty() {
            end as usize
        } else {
            self.copies[&(end, strand.layer)] as usize
        }
    }
}

/// The layer of each node, which is 0 in a graph without layers.
pub(super) fn layer_numbers(graph: &Graph) -> Vec<u32> {
    match graph.layers() {
        Some(layers) => layers.places().map(|(_, layer)| layer as u32).collect(),
        None => vec![0; graph.node_count()],
    }
}

/// Each edge or arc of a tie, as the first of its two nodes sees it, with the size of its weight.
fn strands(graph: &Graph) -> impl Iterator<Item = ([usize; 2], Strand, f64)> + '_ {
    let layers = layer_numbers(graph);
    graph.listed().filter_map(move |(i, j, weight)| {
        let sign = if weight < 0.0 { Role::Negative } else { Role::Positive };
        let role = if graph.is_directed() { Role::Out } else { sign };
        let sides = graph.sides().map_or([false; 2], |sides| [sides[i], sides[j]]);
        let strand = Strand { layer: layers[i], role, sides };
        (i != j && layers[i] == layers[j]).then_some(([i, j], strand, weight.abs()))
    })
}
