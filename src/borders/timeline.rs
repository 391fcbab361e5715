//! The copies that each node has in the layers of a network.

use crate::graph::Layers;
use crate::partition::Partition;

/// Layers without an order are taken in the one that they came in.
pub(super) struct Timeline {
    /// The node and the layer of each copy.
    places: Vec<(u32, u32)>,
    /// The copies by node, and then by layer.
    order: Vec<usize>,
    pub(super) layer_count: usize,
}

impl Timeline {
    pub(super) fn new(layers: &Layers) -> Self {
        let places = layers.places().map(|(node, layer)| (node as u32, layer as u32));
        Self::from_places(places.collect(), layers.layer_names().len())
    }

    /// The same for some of the copies.
    pub(super) fn part(&self, copies: &[usize]) -> Self {
        Self::from_places(copies.iter().map(|&copy| self.places[copy]).collect(), self.layer_count)
    }

    fn from_places(places: Vec<(u32, u32)>, layer_count: usize) -> Self {
        let mut order: Vec<usize> = (0..places.len()).collect();
        order.sort_unstable_by_key(|&copy| places[copy]);
        Self { places, order, layer_count }
    }

    pub(super) fn layer(&self, copy: usize) -> usize {
        self.places[copy].1 as usize
    }

    /// The copies in each layer.
    pub(super) fn layers(&self) -> Vec<Vec<usize>> {
        let mut layers = vec![Vec::new(); self.layer_count];
        (0..self.places.len()).for_each(|copy| layers[self.layer(copy)].push(copy));
        layers
    }

    /// The copies of each node, in the order of their layers.
    pub(super) fn lives(&self) -> impl Iterator<Item = &[usize]> {
        self.order.chunk_by(|&a, &b| self.places[a].0 == self.places[b].0)
    }

    /// Each copy with the next one of its node.
    pub(super) fn steps(&self) -> impl Iterator<Item = [usize; 2]> {
        self.lives().flat_map(|life| life.windows(2)).map(|step| [step[0], step[1]])
    }

    /// The copies by *spell*: a stretch of layers for which a node stays in one community.
    pub(super) fn spells(&self, communities: &Partition) -> Partition {
        let labels = communities.labels();
        let mut starts: Vec<u32> = (0..labels.len() as u32).collect();
        for [earlier, later] in self.steps().filter(|&[a, b]| labels[a] == labels[b]) {
            starts[later] = starts[earlier];
        }
        Partition::from_indices(starts)
    }

    /// The copies by node if it stays in one community, and else each on its own.
    pub(super) fn settled(&self, communities: &Partition) -> Partition {
        let labels = communities.labels();
        let mut firsts: Vec<u32> = (0..labels.len() as u32).collect();
        for life in self.lives().filter(|life| life.iter().all(|&it| labels[it] == labels[life[0]]))
        {
            life.iter().for_each(|&copy| firsts[copy] = life[0] as u32);
        }
        Partition::from_indices(firsts)
    }

    /// The copies by node.
    pub(super) fn nodes(&self) -> Partition {
        self.spells(&Partition::whole(self.places.len()))
    }
}

/// The partition of `sets`, each of which lies within one community.
pub(super) fn fold(communities: &Partition, sets: &Partition) -> Partition {
    Partition::from_indices(firsts(sets).into_iter().map(|it| communities.labels()[it] as u32))
}

/// The partition in which each member of the `sets` is where its set is.
pub(super) fn unfold(communities: &Partition, sets: &Partition) -> Partition {
    Partition::from_indices(sets.labels().iter().map(|&set| communities.labels()[set] as u32))
}

/// The first member of each set.
pub(super) fn firsts(sets: &Partition) -> Vec<usize> {
    let mut firsts = vec![0; sets.community_count()];
    sets.labels().iter().enumerate().rev().for_each(|(member, &set)| firsts[set] = member);
    firsts
}
