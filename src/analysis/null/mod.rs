//! Random networks with the degrees, the kind and, closely, the strengths of a given one.

mod deal;
mod loads;

use crate::error::Result;
use crate::generate::rewire_and;
use crate::graph::Graph;
use crate::random::stream;

/// The default null model: a random network with the same degrees and the same set of weights.
///
/// The edges are [rewired](crate::generate::rewire), which keeps what defines a directed,
/// bipartite, signed or multilayer network, and the weights are dealt to them at random.
/// Pairs of edges then exchange weights or ends, by annealing on Σ (sᵢ − tᵢ)²/tᵢ, to bring each
/// node's strength sᵢ back to its own tᵢ, in each direction, sign and layer. So a complete graph, in
/// which no edge can move, is randomised too. The weights between one pair of nodes stay together,
/// and loops stay as they are. Time and memory are O(n + m).
///
/// ```
/// use thermodularity::{analysis, generate};
///
/// let graph = generate::karate_club();
/// let null = analysis::null_network(&graph, 1)?;
/// assert!(null != graph && null.degrees() == graph.degrees());
/// # Ok::<(), thermodularity::Error>(())
/// ```
///
/// # Errors
/// If the total weight is at the very limit of what a [`Graph`] can have.
pub fn null_network(graph: &Graph, seed: u64) -> Result<Graph> {
    let random = &mut stream(seed, 1);
    rewire_and(graph, seed, |ties| loads::deal_weights(ties, random))
}

/// One sentence on what the [default null networks](null_network) of `graph` keep.
///
/// ```
/// use thermodularity::{analysis, generate};
///
/// let sentence = analysis::null_networks_keep(&generate::karate_club());
/// assert_eq!(sentence, "In those, each node keeps its number of links.");
/// ```
pub fn null_networks_keep(graph: &Graph) -> String {
    let links = match (graph.is_directed(), graph.links().is_signed()) {
        (true, _) => "numbers of links in, links out and mutual pairs",
        (_, true) => "numbers of positive and of negative links",
        _ => "number of links",
    };
    let say = |applies: bool, words| if applies { words } else { "" };
    format!(
        "In those, each node keeps {}its {links}{}{}{}.",
        say(graph.sides().is_some(), "its side and "),
        say(graph.layers().is_some(), " in each layer"),
        say(has_uneven_weights(graph), ", and nearly their total weight"),
        say(graph.layers().is_some(), "; links that layers share move together"),
    )
}

/// Whether the edges or arcs differ in more than their signs. Loops do not count.
pub(super) fn has_uneven_weights(graph: &Graph) -> bool {
    let mut sizes = graph.listed().filter(|(i, j, _)| i != j).map(|(.., weight)| weight.abs());
    sizes.next().is_some_and(|first| sizes.any(|size| size != first))
}
