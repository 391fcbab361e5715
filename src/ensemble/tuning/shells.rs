//! The sets of nodes that would melt together, from the densest to the loosest.
//!
//! Freezing a set gains the affinity inside it, and costs each node its free choice of community.
//! So a set melts at a temperature in proportion to its *density*, the affinity for each node.
//! Peeling off the most weakly linked node, again and again, finds the dense sets.

use std::cmp::{Ordering, Reverse};
use std::collections::BinaryHeap;

use rayon::prelude::*;

use crate::modularity::{ModularityMatrix, Tally, Total};
use crate::partition::{Partition, root};

/// Nodes that freeze together, on their own or around a denser shell.
pub(super) struct Shell {
    pub(super) nodes: Vec<u32>,
    /// The choices of a community that freezing it gives up, and the affinity for each.
    pub(super) choices: f64,
    pub(super) density: f64,
    /// The most choices that it has given up for nothing, when it is frozen node by node.
    pub(super) barrier: f64,
}

/// What one node added when it was put back.
#[derive(Clone, Copy)]
struct Step {
    turn: u32,
    affinity: f64,
    choices: f64,
}

/// Steps that are only worth taking together. The loosest is the greatest.
struct Layer {
    steps: Vec<Step>,
    affinity: f64,
    choices: f64,
}

/// A connected part of what has been put back.
#[derive(Default)]
struct Part {
    total: Total,
    layers: BinaryHeap<Layer>,
}

/// The shells inside the communities of a partition, from the densest down.
pub(super) fn shells(matrix: &ModularityMatrix, partition: &Partition) -> Vec<Shell> {
    let communities = partition.communities();
    let mut places = vec![0; matrix.node_count()];
    for members in &communities {
        members.iter().enumerate().for_each(|(place, &node)| places[node] = place);
    }
    let labels = partition.labels();
    let within = |members: &Vec<usize>| {
        let place = |node: usize| (labels[node] == labels[members[0]]).then_some(places[node]);
        let inner = matrix.submatrix(members, place);
        let order = peeled(&inner);
        let name = |step: &Step| members[order[step.turn as usize] as usize] as u32;
        layers(&inner, &order).into_iter().map(|layer| layer.into_shell(name)).collect::<Vec<_>>()
    };
    let large = communities.par_iter().filter(|members| members.len() > 1);
    let mut shells: Vec<Shell> = large.flat_map_iter(within).collect();
    shells.sort_by(|a, b| b.density.total_cmp(&a.density));
    shells
}

/// The nodes from the last that is peeled off to the first.
fn peeled(matrix: &ModularityMatrix) -> Vec<u32> {
    let sum = |node: usize| matrix.weight_to(node, |_| true);
    let mut strengths: Vec<f64> = (0..matrix.node_count()).map(sum).collect();
    // Numbers that are not negative are ordered as their bits are.
    let entry = |strength: f64, node: usize| Reverse((strength.max(0.0).to_bits(), node as u32));
    let mut queue: BinaryHeap<_> = (0..strengths.len()).map(|i| entry(strengths[i], i)).collect();
    let (mut order, mut is_peeled) = (Vec::new(), vec![false; strengths.len()]);
    while let Some(Reverse((_, node))) = queue.pop() {
        if std::mem::replace(&mut is_peeled[node as usize], true) {
            continue;
        }
        order.push(node);
        for (neighbour, weight) in matrix.links.row(node as usize).filter(|&(j, _)| !is_peeled[j]) {
            strengths[neighbour] -= weight;
            queue.push(entry(strengths[neighbour], neighbour));
        }
    }
    order.reverse();
    order
}

/// Puts the nodes back in this order. A node that is denser than the layers before it needs them,
/// and they would melt without it, so they become one.
fn layers(matrix: &ModularityMatrix, order: &[u32]) -> Vec<Layer> {
    const ABSENT: u32 = u32::MAX;
    let mut parents = vec![ABSENT; order.len()];
    let mut parts: Vec<Part> = order.iter().map(|_| Part::default()).collect();
    let mut tally = Tally::new(order.len());
    for (turn, &node) in (0..).zip(order) {
        for (neighbour, weight) in matrix.links.row(node as usize) {
            if parents[neighbour] != ABSENT {
                tally.add(root(&mut parents, neighbour as u32), weight);
            }
        }
        let mut step = Step { turn, affinity: 0.0, choices: 0.0 };
        let mut part = Part::default();
        part.total.add(matrix.null.volume(node as usize), 1.0);
        parents[node as usize] = node;
        tally.drain(|root, links| {
            let mut other = std::mem::take(&mut parts[root as usize]);
            step.affinity +=
                matrix.null.pull_of(part.total.volume()).affinity(links, other.total.volume());
            step.choices += 1.0;
            part.total.add(other.total.volume(), 1.0);
            part.layers.append(&mut other.layers);
            parents[root as usize] = node;
        });
        let mut layer = Layer { steps: vec![step], affinity: step.affinity, choices: step.choices };
        while part.layers.peek().is_some_and(|loosest| *loosest >= layer) {
            layer.absorb(part.layers.pop().expect("it was just seen"));
        }
        part.layers.push(layer);
        parts[node as usize] = part;
    }
    parts.into_iter().flat_map(|part| part.layers).filter(|layer| layer.affinity > 0.0).collect()
}

impl Layer {
    fn density(&self) -> f64 {
        if self.choices > 0.0 { self.affinity / self.choices } else { f64::MIN }
    }

    fn absorb(&mut self, mut other: Self) {
        if other.steps.len() > self.steps.len() {
            std::mem::swap(self, &mut other);
        }
        self.steps.append(&mut other.steps);
        self.affinity += other.affinity;
        self.choices += other.choices;
    }

    fn into_shell(mut self, name: impl Fn(&Step) -> u32) -> Shell {
        self.steps.sort_unstable_by_key(|step| step.turn);
        let (density, mut deficit, mut barrier) = (self.density(), 0.0, 0.0);
        for step in &self.steps {
            deficit += step.choices - step.affinity / density;
            barrier = deficit.max(barrier);
        }
        let nodes = self.steps.iter().map(name).collect();
        Shell { nodes, choices: self.choices, density, barrier }
    }
}

impl Ord for Layer {
    fn cmp(&self, other: &Self) -> Ordering {
        other.density().total_cmp(&self.density())
    }
}

impl PartialOrd for Layer {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Layer {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for Layer {}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Graph, RnModularity};

    #[test]
    fn cliques_are_shells_with_barriers_and_a_path_has_none() {
        let clique = |nodes: std::ops::Range<usize>| {
            nodes.clone().flat_map(move |i| (nodes.start..i).map(move |j| (i, j)))
        };
        let path = (13..30).map(|node| (node, node + 1));
        let graph =
            Graph::from_edges(clique(0..9).chain(clique(9..14)).chain([(8, 9)]).chain(path));
        let matrix = ModularityMatrix::new(&graph.unwrap(), RnModularity { gamma: 1e-6 }).unwrap();
        let mut found = shells(&matrix, &Partition::whole(31));
        found.retain(|shell| shell.barrier > 0.1);
        let sizes: Vec<usize> = found.iter().map(|shell| shell.nodes.len()).collect();
        assert_eq!(sizes, [9, 5]);
        // A clique of 9 has 36 links for 8 choices. Its first 5 nodes have 10 links for 4.
        approx::assert_abs_diff_eq!(found[0].density, 4.5, epsilon = 1e-3);
        approx::assert_abs_diff_eq!(found[0].barrier, 4.0 - 10.0 / 4.5, epsilon = 1e-3);
    }
}
