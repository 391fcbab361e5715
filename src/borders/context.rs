//! The network, or the part of one, within which borders are judged.

use std::sync::Arc;

use super::clustering::{clustering, without_shortcuts};
use crate::graph::{Graph, Links};
use crate::linalg::vector::largest;
use crate::partition::Partition;

/// From this clustering on, most links are local, and one that closes no triangle is a shortcut.
const LOCAL: f64 = 0.1;
/// Lighter links, beside the heaviest, are raised to this, so that no square of a weight is zero.
const LIGHTEST: f64 = 1e-100;

pub(super) struct Context {
    /// The links, in a unit in which the heaviest of the whole network weighs 1.
    pub(super) links: Arc<Links>,
    /// The same rows, with next to no weight on shortcuts. A few random shortcuts make any border
    /// of a continuum look like a step, so the walk does not take them.
    pub(super) local: Arc<Links>,
    /// That of the whole network's local links.
    pub(super) clustering: f64,
    /// The user's weight for each unit of `links`.
    pub(super) unit: f64,
    /// If not, any border that beats chance counts as sharp.
    pub(super) judges_shape: bool,
}

impl Context {
    /// The whole of `graph`, whose loops play no part. `start` divides the links that it is given,
    /// so that the triangles of well-mixed communities are not taken for clustering.
    pub(super) fn new(
        graph: &Graph,
        start: impl FnOnce(&Arc<Links>) -> Partition,
    ) -> (Self, Partition) {
        let (mut links, mut unit) = (Arc::clone(graph.links()), 1.0);
        if links.is_weighted() {
            unit = largest(links.pairs().map(|(.., weight)| weight));
            links = Arc::new(links.reweighted(|_, _, weight| (weight / unit).max(LIGHTEST)));
        }
        let start = start(&links);
        let (mut local, mut measured) = (Arc::clone(&links), clustering(&links, &start));
        if measured >= LOCAL {
            local = Arc::new(without_shortcuts(&links));
            measured = clustering(&local, &start);
        }
        (Self { links, local, clustering: measured, unit, judges_shape: true }, start)
    }

    /// The same network, if its triangles are all those of well-mixed communities.
    pub(super) fn well_mixed(&self) -> Self {
        let links = Arc::clone(&self.links);
        Self { local: Arc::clone(&links), links, clustering: 0.0, ..*self }
    }

    /// The [clustering](Self::clustering) beyond that of these communities.
    pub(super) fn clustering_beyond(&self, communities: &Partition) -> f64 {
        clustering(&self.links, communities)
    }

    /// The part on `nodes`. `position` gives a node's place in that list, if it has one.
    pub(super) fn part(&self, nodes: &[usize], position: impl Fn(usize) -> Option<usize>) -> Self {
        let links = Arc::new(self.links.restrict(nodes, &position));
        let local = match Arc::ptr_eq(&self.links, &self.local) {
            true => Arc::clone(&links),
            false => Arc::new(self.local.restrict(nodes, &position)),
        };
        Self { links, local, ..*self }
    }
}
