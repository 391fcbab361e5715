//! Candidates for communities. Modularity only proposes them, so the plainest variant that fits the
//! kind of network will do.

use std::sync::Arc;

use ndarray::Axis;

use super::chance::dispersion;
use super::context::Context;
use super::follow::{Fit, follow};
use super::groups::{Sums, entries};
use super::timeline::{Timeline, unfold};
use crate::error::Result;
use crate::graph::Graph;
use crate::modularity::{
    GeneralizedModularity, Ingredients, ModularityMatrix, NgModularity, SignedModularity, Term,
};
use crate::partition::Partition;

type Maximise<'a> = &'a dyn Fn(&ModularityMatrix) -> Partition;

pub(super) fn propose(context: &Context, maximise: Maximise) -> Partition {
    if let Some(timeline) = &context.timeline {
        return in_layers(context, timeline, maximise);
    }
    let graph = Graph::from_links(Arc::clone(&context.links));
    let matrix = match &context.foes {
        None => ModularityMatrix::new(&graph, NgModularity),
        Some(foes) => {
            let edges = graph.edges().chain(foes.pairs().map(|(i, j, weight)| (i, j, -weight)));
            let signed = graph.with_signed_edges(edges);
            signed.and_then(|it| ModularityMatrix::new(&it, SignedModularity { gamma: 1.0 }))
        }
    };
    matrix.map_or_else(|_| Partition::singletons(graph.node_count()), |it| maximise(&it))
}

/// Groups that last show best in the sum of the layers, and those that come and go in the layers
/// themselves. The better supported of the two are proposed.
fn in_layers(context: &Context, timeline: &Timeline, maximise: Maximise) -> Partition {
    let (links, nodes) = (&context.links, timeline.nodes());
    let summed = context.folded(&nodes);
    let lasting = unfold(&propose(&summed, maximise), &nodes);
    let graph = Graph::from_links(Arc::clone(links));
    let coupled = context.foes.is_none().then(|| ModularityMatrix::new(&graph, Coupled(timeline)));
    let Some(Ok(coupled)) = coupled else { return lasting };

    let entries = entries(nodes.community_count() as f64, None);
    let dispersion = dispersion(Sums::of(&summed.links), entries);
    let support = |partition: &Partition| Fit::new(links, timeline, partition).support(dispersion);
    let [lasting, changing] = [lasting, maximise(&coupled)].map(|it| follow(links, timeline, &it));
    if support(&changing) > support(&lasting) { changing } else { lasting }
}

/// Multilayer modularity, where each copy is coupled to the next by a typical link.
struct Coupled<'a>(&'a Timeline);

impl GeneralizedModularity for Coupled<'_> {
    fn ingredients(&self, graph: &Graph) -> Result<Ingredients> {
        let Sums { weight, squares, .. } = Sums::of(graph.links());
        let couplings = self.0.steps().map(|[earlier, later]| (earlier, later, squares / weight));
        let terms = self.0.layers().into_iter().map(|copies| {
            let degrees = graph.degrees().select(Axis(0), &copies);
            Term::new(degrees.sum().recip(), degrees).on(copies)
        });
        Ok(Ingredients::from_terms(terms)
            .adjacency(graph.with_edges(graph.edges().chain(couplings))?))
    }
}
