//! The network, or the part of one, within which borders are judged.

use std::sync::Arc;

use super::groups::{Groups, Pair, entries};
use super::spells::Spells;
use super::timeline::{Timeline, firsts, fold};
use super::{clustering, samples, squares};
use crate::graph::{Graph, Links};
use crate::linalg::vector::largest;
use crate::partition::Partition;

/// From this clustering on, most links are local, and one that closes no triangle is a shortcut.
const LOCAL: f64 = 0.1;
/// What is left of a shortcut's weight. Nodes that have only shortcuts stay joined by it.
const SHORTCUT: f64 = 1e-12;
/// Lighter links, beside the heaviest, are raised to this, so that no square of a weight is zero.
const LIGHTEST: f64 = 1e-100;

#[derive(Clone)]
pub(super) struct Context {
    /// The positive links, in a unit in which the heaviest of the whole network weighs 1.
    pub(super) links: Arc<Links>,
    /// The same rows, with next to no weight on shortcuts. A few random shortcuts make any border
    /// of a continuum look like a step, so the walk does not take them.
    pub(super) local: Arc<Links>,
    /// The negative links, without their signs.
    pub(super) foes: Option<Arc<Links>>,
    /// Whether each node is on the second side, if every link joins the two.
    pub(super) sides: Option<Arc<[bool]>>,
    /// The layers, if no link joins two.
    pub(super) timeline: Option<Arc<Timeline>>,
    /// What each node has with itself, if the weights [could be correlations](samples).
    pub(super) diagonal: Option<f64>,
    /// Whether most pairs of the whole network that could be joined are.
    pub(super) is_dense: bool,
    /// That of the whole network's local links.
    pub(super) clustering: f64,
    /// The user's weight for each unit of `links`.
    pub(super) unit: f64,
    /// If not, any border that beats chance counts as sharp.
    pub(super) judges_shape: bool,
}

impl Context {
    /// The whole of `graph`, whose loops play no part. `start` divides it, so that the triangles of
    /// well-mixed communities are not taken for clustering.
    pub(super) fn new(graph: &Graph, start: impl FnOnce(&Self) -> Partition) -> (Self, Partition) {
        let mut context = Self::unclustered(graph);
        let start = start(&context);
        context.clustering = context.clustering_beyond(&start);
        if context.clustering >= LOCAL {
            context.local = Arc::new(context.without_shortcuts(&start));
            let local = Self { links: Arc::clone(&context.local), ..context.clone() };
            context.clustering = local.clustering_beyond(&start);
        }
        (context, start)
    }

    fn unclustered(graph: &Graph) -> Self {
        let (mut links, mut unit) = (Arc::clone(graph.links()), 1.0);
        if links.is_weighted() {
            unit = largest(links.pairs().map(|(.., weight)| weight.abs()));
            let scale = |weight: f64| (weight.abs() / unit).max(LIGHTEST).copysign(weight);
            links = Arc::new(links.reweighted(|_, _, weight| scale(weight)));
        }
        let sides = graph.sides().filter(|it| links.pairs().all(|(i, j, _)| it[i] != it[j]));
        let is_within = |it: &Timeline| links.pairs().all(|(i, j, _)| it.layer(i) == it.layer(j));
        let timeline = graph.layers().map(Timeline::new).filter(is_within).map(Arc::new);
        let density = density(&links, sides);
        let diagonal = samples::diagonal(&links, density);
        let foes = links.is_signed().then(|| of_sign(&links, -1.0));
        let links = if foes.is_some() { of_sign(&links, 1.0) } else { links };
        Self {
            local: Arc::clone(&links),
            links,
            foes,
            sides: sides.map(Arc::from),
            timeline,
            diagonal,
            is_dense: density > 0.5,
            clustering: 0.0,
            unit,
            judges_shape: true,
        }
    }

    /// The same network, if its triangles are all those of well-mixed communities.
    pub(super) fn well_mixed(&self) -> Self {
        Self { local: Arc::clone(&self.links), clustering: 0.0, ..self.clone() }
    }

    /// The [clustering](Self::clustering) beyond that of these communities.
    pub(super) fn clustering_beyond(&self, communities: &Partition) -> f64 {
        if let Some(timeline) = &self.timeline {
            let spells = timeline.spells(communities);
            return self.folded(&spells).clustering_beyond(&fold(communities, &spells));
        }
        match &self.sides {
            Some(sides) => squares::clustering(&self.links, sides, communities),
            None => clustering::clustering(&self.links, communities),
        }
    }

    /// The links, with next to no weight on those that close no triangle, or no square if there are
    /// sides. Layers are folded by the spells in these communities.
    fn without_shortcuts(&self, communities: &Partition) -> Links {
        let spells = self.timeline.as_ref().map(|timeline| timeline.spells(communities));
        let Self { links, sides, .. } = spells.as_ref().map_or(self.clone(), |it| self.folded(it));
        let shortcuts = match sides {
            Some(sides) => squares::shortcuts(&links, &sides),
            None => clustering::shortcuts(&links),
        };
        let place = |node: usize| spells.as_ref().map_or(node, |spells| spells.labels()[node]);
        let is_listed = |from, to| shortcuts[place(from)].binary_search(&place(to)).is_ok();
        self.links.reweighted(|i, j, weight| match is_listed(i, j) || is_listed(j, i) {
            true => SHORTCUT * weight,
            false => weight,
        })
    }

    /// Whether most links are local, so that the others count as shortcuts.
    pub(super) fn is_local(&self) -> bool {
        !Arc::ptr_eq(&self.links, &self.local)
    }

    /// The negative links that a walk on `pair` takes. Where links are local, these count as
    /// shortcuts, unless a group has no others.
    pub(super) fn walked_foes(&self, pair: Pair) -> Option<&Links> {
        let are_needed = pair.volumes().iter().any(|volume| volume.weight == 0.0);
        self.foes.as_deref().filter(|_| are_needed || !self.is_local())
    }

    /// The sums of all kinds of link within and between the groups of `partition`.
    pub(super) fn groups(&self, partition: Partition) -> Groups {
        if let Some(timeline) = &self.timeline {
            return Spells::groups(self, timeline, partition);
        }
        let mut groups = Groups::new(&self.links, &self.local, partition);
        groups.diagonal = self.diagonal;
        self.foes.iter().for_each(|foes| groups.add_foes(foes));
        self.sides.iter().for_each(|sides| groups.count_sides(sides));
        groups
    }

    /// The part on `nodes`. `position` gives a node's place in that list, if it has one.
    pub(super) fn part(&self, nodes: &[usize], position: impl Fn(usize) -> Option<usize>) -> Self {
        let timeline = self.timeline.as_ref().map(|timeline| Arc::new(timeline.part(nodes)));
        Self { timeline, ..self.derived(nodes, |links| links.restrict(nodes, &position)) }
    }

    /// The network without layers whose nodes are these `sets` of copies. Their links add up.
    pub(super) fn folded(&self, sets: &Partition) -> Self {
        self.derived(&firsts(sets), |links| Groups::new(links, links, sets.clone()).links())
    }

    /// A network without layers, whose nodes have the sides of these.
    fn derived(&self, nodes: &[usize], derive: impl Fn(&Links) -> Links) -> Self {
        let links = Arc::new(derive(&self.links));
        let local =
            if self.is_local() { Arc::new(derive(&self.local)) } else { Arc::clone(&links) };
        let foes = self.foes.as_ref().map(|foes| Arc::new(derive(foes)));
        let sides = self.sides.as_ref().map(|sides| nodes.iter().map(|&it| sides[it]).collect());
        Self { links, local, foes, sides, timeline: None, ..*self }
    }
}

/// The share of the pairs that are joined, among the nodes that have links and across any sides.
fn density(links: &Links, sides: Option<&[bool]>) -> f64 {
    let linked = || (0..links.node_count()).filter(|&node| !links.span(node).is_empty());
    let nodes = linked().count() as f64;
    let second = sides.map(|sides| linked().filter(|&node| sides[node]).count() as f64);
    2.0 * links.pair_count() as f64 / entries(nodes, second)
}

/// The links that have this sign, without it.
fn of_sign(links: &Links, sign: f64) -> Arc<Links> {
    let (mut offsets, mut neighbours, mut weights) = (vec![0], Vec::new(), Vec::new());
    for node in 0..links.node_count() {
        for (neighbour, weight) in links.row(node).filter(|link| sign * link.1 > 0.0) {
            neighbours.push(neighbour as u32);
            weights.push(weight.abs());
        }
        offsets.push(neighbours.len());
    }
    Arc::new(Links::from_rows(offsets, neighbours, weights))
}
