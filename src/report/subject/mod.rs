//! An analysis with the names, views and colours that all figures and sections share.

mod traits;
mod view;

use rayon::prelude::*;

use super::text::cleaned;
use crate::analysis::{Analysis, Grouping, Verdict};
use crate::error::{Result, check_length};
use crate::graph::Graph;
use crate::partition::Partition;
use traits::{Trait, traits};
pub(super) use view::{Source, View, commonest};

/// Only so many levels have a view.
const MOST_LEVELS: usize = 16;

pub(super) struct Subject<'a> {
    pub(super) analysis: &'a Analysis,
    pub(super) graph: &'a Graph,
    /// A label or none for each node. It is empty if no node has one.
    pub(super) labels: &'a [Option<String>],
    pub(super) traits: Vec<Trait<'a>>,
    /// The levels, coarsest first, then the consensus, and the user's partition.
    pub(super) views: Vec<View<'a>>,
    main: usize,
}

impl<'a> Subject<'a> {
    pub(super) fn new(
        analysis: &'a Analysis,
        labels: Option<&'a [Option<String>]>,
    ) -> Result<Self> {
        let graph = &analysis.graph;
        if let Some(labels) = labels {
            check_length("the list of annotations", graph.node_count(), labels.len())?;
        }
        let labels = labels.filter(|it| it.iter().any(Option::is_some)).unwrap_or_default();
        let mut views: Vec<View> = (sources(analysis).into_par_iter().enumerate())
            .map(|(index, (source, partition))| {
                measured(View { index, ..View::new(source, partition, graph) }, analysis)
            })
            .collect();
        let is_main = |view: &View| match view.source {
            Source::Distinct => analysis.communities_from == Grouping::Distinct,
            source => matches!(source, Source::Consensus),
        };
        let main = views.iter().position(is_main).unwrap_or(0);

        let order: Vec<usize> =
            [main].into_iter().chain((0..views.len()).filter(|&it| it != main)).collect();
        let mut used = 0;
        for (rank, &index) in order.iter().enumerate() {
            let earlier: Vec<&View> = order[..rank].iter().map(|&it| &views[it]).collect();
            views[index].colours = views[index].palette(&earlier, &mut used);
        }
        Ok(Self { analysis, graph, labels, traits: traits(graph, labels), views, main })
    }

    /// The view that the page opens with.
    pub(super) fn main(&self) -> &View<'a> {
        &self.views[self.main]
    }

    /// The views whose groups passed the test of borders, coarsest first.
    pub(super) fn levels(&self) -> &[View<'a>] {
        let is_level = |view: &View| matches!(view.source, Source::Distinct | Source::Level(_));
        &self.views[..self.views.partition_point(is_level)]
    }

    pub(super) fn is_robust(&self) -> bool {
        self.analysis.verdict == Verdict::Robust
    }

    /// What goes with every figure and table of a view's groups, unless they are real.
    pub(super) fn doubt(&self, view: &View) -> Option<&'static str> {
        match view.source {
            _ if !self.is_robust() => {
                Some("These groups are not shown to be real. Noise falls into such groups too.")
            }
            Source::Consensus => {
                Some("Good divisions agree on these groups, but their borders were not tested.")
            }
            Source::Given(tested) if tested.communities.iter().any(|it| !it.distinct) => {
                Some("Some of these groups have no real border between them.")
            }
            _ => None,
        }
    }

    /// What a view's groups are called, in the singular and the plural.
    pub(super) fn noun(&self, view: &View) -> [&'static str; 2] {
        match view.source {
            Source::Distinct | Source::Level(_) if self.is_robust() => ["community", "communities"],
            _ => ["group", "groups"],
        }
    }

    /// The name of a view's version of a figure.
    pub(super) fn figure_name(&self, figure: &str, view: &View) -> String {
        match view.source {
            _ if view.index == self.main => figure.into(),
            Source::Distinct => format!("{figure}-distinct"),
            Source::Level(_) => format!("{figure}-level-{}", view.index + 1),
            Source::Consensus => format!("{figure}-consensus"),
            Source::Given(_) => format!("{figure}-given"),
            Source::Merged => format!("{figure}-merged"),
        }
    }

    /// Every name that [`figure_name`](Self::figure_name) can give.
    pub(super) fn figure_names(figure: &str) -> impl Iterator<Item = String> {
        let others = ["", "-distinct", "-consensus", "-given", "-merged"].map(String::from);
        let levels = (1..=MOST_LEVELS).map(|level| format!("-level-{level}"));
        others.into_iter().chain(levels).map(move |suffix| format!("{figure}{suffix}"))
    }

    pub(super) fn name(&self, node: usize) -> String {
        cleaned(&self.graph.name(node))
    }

    /// A node's name without that of its layer, where the layer is plain to see.
    pub(super) fn name_in_layer(&self, node: usize) -> String {
        let layers = self.graph.layers();
        let name = layers.and_then(|it| Some(&it.node_names()[it.places().nth(node)?.0]));
        name.map_or_else(|| self.name(node), |name| cleaned(name))
    }

    pub(super) fn label(&self, node: usize) -> Option<&'a str> {
        self.labels.get(node)?.as_deref()
    }

    /// The node of the sampled graph that a node is, or hung from.
    pub(super) fn host(&self, node: usize) -> usize {
        self.analysis.pruned.as_ref().map_or(node, |pruned| pruned.hosts()[node])
    }

    /// m·T
    pub(super) fn scaled(&self, temperature: f64) -> f64 {
        super::plot::thermal::scaled(self.analysis.sampled_graph(), temperature)
    }
}

fn sources(analysis: &Analysis) -> Vec<(Source<'_>, &Partition)> {
    let (distinct, consensus) = (&analysis.distinct.partition, &analysis.consensus.partition);
    let levels = analysis.levels.iter().take(MOST_LEVELS).map(|level| {
        let partition = &level.communities.partition;
        (if partition == distinct { Source::Distinct } else { Source::Level(level) }, partition)
    });
    let mut sources: Vec<_> = levels.collect();
    let lacks = |sources: &[(Source, &Partition)], it| sources.iter().all(|source| source.1 != it);
    // A single community leaves nothing to draw.
    if distinct.community_count() > 1 && lacks(&sources, distinct) {
        sources.push((Source::Distinct, distinct));
    }
    if analysis.communities_from == Grouping::Consensus || lacks(&sources, consensus) {
        sources.push((Source::Consensus, consensus));
    }
    if let Some(tested) = &analysis.tested {
        let (given, merged) = (&tested.given.partition, &tested.merged.partition);
        sources.push((Source::Given(tested), given));
        if merged != given && merged.community_count() > 1 {
            sources.push((Source::Merged, merged));
        }
    }
    sources
}

/// A view with all that the analysis has measured for its groups.
fn measured<'a>(view: View<'a>, analysis: &'a Analysis) -> View<'a> {
    let level = (analysis.levels.len() > 1).then_some(view.index + 1);
    match view.source {
        Source::Distinct => View {
            level,
            communities: &analysis.distinct_communities,
            nodes: &analysis.distinct_nodes,
            borders: &analysis.borders,
            ..view
        },
        Source::Level(found) => View { level, borders: &found.borders, ..view },
        Source::Consensus => {
            View { communities: &analysis.communities, nodes: &analysis.nodes, ..view }
        }
        Source::Given(tested) => View { nodes: &tested.nodes, borders: &tested.borders, ..view },
        Source::Merged => view,
    }
}
