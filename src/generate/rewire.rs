//! Random networks with the degrees of a given one, and with all that defines its kind.

use std::collections::HashSet;

use super::pair_set::ordered;
use super::pairs;
use super::swap::Wiring;
use super::ties::{Ties, layer_numbers};
use super::trade::trade;
use crate::error::Result;
use crate::graph::Graph;
use crate::random::{Random, stream};

/// With fewer swaps than this for each tie, other ties are in the way.
const CROWDED: usize = 2;
/// Layers are rewired together if at least this share of their edges can move like that.
const MOBILE: f64 = 0.25;

/// A random graph in which each node has as many neighbours as it has in `graph`, in O(n + m).
///
/// Edges swap ends, never making a loop or a repeat, as in Maslov & Sneppen (2002). Weights travel
/// with their edges, so the weighted degrees change. Loops stay where they are. A graph that allows
/// no swap, such as a star or a clique, comes back as it was. Names and
/// [original indices](Graph::original_index) carry over.
///
/// | in a graph with | each node also keeps |
/// |---|---|
/// | directions | its numbers of arcs in, arcs out and mutual pairs |
/// | sides | its side, and its number of neighbours on each |
/// | signs | its number of edges of each sign |
/// | layers | its number of neighbours in each layer, and of those that any layers share |
///
/// In many layers, few pairs may be joined in just the same ones. If that leaves under a quarter of
/// the edges free to move, the earlier and the later half of the layers are rewired apart, and so on.
///
/// ```
/// use thermodularity::generate;
///
/// let club = generate::karate_club();
/// let rewired = generate::rewire(&club, 1)?;
/// assert_eq!(rewired.degrees(), club.degrees());
/// assert_ne!(rewired, club);
/// # Ok::<(), thermodularity::Error>(())
/// ```
///
/// # Errors
/// Only if rounding takes the total weight out of the range that a [`Graph`] allows.
pub fn rewire(graph: &Graph, seed: u64) -> Result<Graph> {
    rewire_and(graph, seed, |_| ())
}

/// Like [`rewire`], but `finish` has the last word on the ties.
pub(crate) fn rewire_and(
    graph: &Graph,
    seed: u64,
    mut finish: impl FnMut(&mut Ties),
) -> Result<Graph> {
    let mut blocks = blocks(graph, (0..graph.node_count()).collect(), &mut stream(seed, 0))?;
    blocks.iter_mut().for_each(|block| finish(&mut block.ties));
    let moved = blocks.iter().flat_map(|Block { ties, nodes, .. }| {
        ties.edges().map(|(i, j, weight)| (nodes[i], nodes[j], weight))
    });
    let layers = layer_numbers(graph);
    let fixed = graph.listed().filter(|&(i, j, _)| i == j || layers[i] != layers[j]);
    graph.with_edges_like(graph, moved.chain(fixed))
}

/// Layers that were rewired together.
struct Block {
    ties: Ties,
    /// What its nodes are in the whole graph.
    nodes: Vec<usize>,
    /// How many of its edges are in new places.
    moved: usize,
}

/// Rewires the layers of `graph` together, or in halves if that frees many more edges.
fn blocks(graph: &Graph, nodes: Vec<usize>, random: &mut Random) -> Result<Vec<Block>> {
    let mut ties = Ties::new(graph);
    let before: Option<HashSet<_, foldhash::fast::RandomState>> =
        graph.layers().map(|_| ties.edges().map(place).collect());
    mix(&mut ties, random);
    let Some(before) = before else { return Ok(vec![Block { ties, nodes, moved: 0 }]) };
    let moved = ties.edges().filter(|&edge| !before.contains(&place(edge))).count();
    let layers = layer_numbers(graph);
    let [first, last] = [layers.iter().min(), layers.iter().max()].map(|it| *it.unwrap_or(&0));
    let mut halves = Vec::new();
    if first < last && (moved as f64) < MOBILE * before.len() as f64 {
        let is_early = |&node: &usize| layers[node] <= first.midpoint(last);
        let (early, late): (Vec<usize>, _) = (0..nodes.len()).partition(is_early);
        for half in [early, late] {
            let in_whole = half.iter().map(|&node| nodes[node]).collect();
            halves.extend(blocks(&graph.subgraph(&half)?, in_whole, random)?);
        }
    }
    let frees_more = halves.iter().map(|half| half.moved).sum::<usize>() > 2 * moved;
    Ok(if frees_more { halves } else { vec![Block { ties, nodes, moved }] })
}

fn place((i, j, weight): (usize, usize, f64)) -> ((u32, u32), bool) {
    (ordered((i as u32, j as u32)), weight < 0.0)
}

fn mix(ties: &mut Ties, random: &mut Random) {
    let (linked, count) = (ties.linked(), ties.ends.len());
    let mut wiring = Wiring::new(std::mem::take(&mut ties.ends));
    let is_alike = matches!(&ties.classes[..], [only] if !only.is_oriented);
    let mut swaps = 0;
    if is_alike && 2 * count > pairs(linked.len()) {
        wiring.shuffle_gaps(&linked, random);
    } else {
        for class in &ties.classes {
            swaps += wiring.mix(class.span.clone(), class.is_oriented, random);
        }
    }
    ties.ends = wiring.into_edges();
    if ties.classes.len() > 1 && swaps < CROWDED * count {
        trade(ties, random);
    }
}
