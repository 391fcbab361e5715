//! A random walk on two groups, as a symmetric operator.

use std::collections::HashMap;

use super::groups::Pair;
use crate::graph::Links;
use crate::linalg::vector::{add_multiple, dot, normalize, update};
use crate::linalg::{PackedLinks, SymmetricOperator};

/// The walk follows this many links of the larger group for each link of the smaller one, and at
/// least so many. Few walkers come back from further away, so the rest counts as one place. That
/// keeps the work linear where many small groups surround a large one.
const REACH: usize = 8;
const LEAST_REACH: usize = 2048;

/// D^(−½)·A·D^(−½) on the smaller group, then the near part of the larger one, and last the rest.
pub(super) struct Walk {
    among: Links,
    packed: PackedLinks,
    /// The number of nodes in the smaller group.
    pub(super) smaller_count: usize,
    /// D^(−½), or 0 for a node without links.
    scales: Vec<f64>,
    /// The row of the rest, without its own entry.
    to_rest: Vec<f64>,
    within_rest: f64,
    /// The side that a walker is on, with mean 0 and variance 1, times √degree.
    pub(super) side: Vec<f64>,
}

impl Walk {
    pub(super) fn new(links: &Links, pair: Pair) -> Self {
        let ([smaller, larger], groups) = (pair.both(), pair.groups);
        let (count, reach) = (smaller.members.len(), (REACH * smaller.cost).max(LEAST_REACH));
        let mut nodes = smaller.members.clone();
        let near = (larger.cost > reach).then(|| grow(links, pair, reach, &mut nodes));
        nodes.extend(larger.members.iter().filter(|_| near.is_none()));
        let position = |node: usize| {
            groups.place_in(pair.smaller, node).or_else(|| {
                let place = groups.place_in(pair.larger, node)?;
                near.as_ref().map_or(Some(count + place), |near| near.get(&node).copied())
            })
        };
        let among = links.restrict(&nodes, position);

        let mut to_rest = vec![0.0; nodes.len() + 1];
        if let Some(near) = &near {
            let is_far = |j| groups.place_in(pair.larger, j).is_some() && !near.contains_key(&j);
            for (entry, &node) in to_rest.iter_mut().zip(&nodes) {
                *entry = links.row(node).filter(|&(j, _)| is_far(j)).map(|link| link.1).sum();
            }
        }
        let mut degrees: Vec<f64> =
            (0..nodes.len()).map(|row| among.row(row).strength() + to_rest[row]).collect();
        let [first, second] = pair.volumes().map(|volume| volume.local);
        let leaving: f64 = to_rest.iter().sum();
        let rest = (second - degrees[count..].iter().sum::<f64>()).max(leaving);
        degrees.push(if near.is_some() { rest } else { 0.0 });

        let inverse_root = |&degree: &f64| if degree > 0.0 { degree.sqrt().recip() } else { 0.0 };
        let scales: Vec<f64> = degrees.iter().map(inverse_root).collect();
        let scale_of_rest = scales[nodes.len()];
        update(&mut to_rest, [&scales], move |weight, [scale]| weight * scale * scale_of_rest);
        let value =
            |row: usize| if row < count { first.sqrt().recip() } else { -first.sqrt() / second };
        let mut side: Vec<f64> =
            degrees.iter().enumerate().map(|(row, degree)| value(row) * degree.sqrt()).collect();
        normalize(&mut side);
        let within_rest = 1.0 - leaving * scale_of_rest * scale_of_rest;
        let packed = PackedLinks::new(&among);
        Self { among, packed, smaller_count: count, scales, to_rest, within_rest, side }
    }

    /// A node's links, the last of which leads to the rest, and may weigh nothing.
    pub(super) fn links(&self, node: usize) -> impl Iterator<Item = (usize, f64)> {
        let rest = self.among.node_count();
        let scale = self.scales[node] * self.scales[rest];
        let to_rest = if scale > 0.0 { self.to_rest[node] / scale } else { 0.0 };
        self.among.row(node).chain([(rest, to_rest)])
    }

    /// For each node but the rest, the share of its side that a walker from there has lost after so
    /// many steps, half of which it sits out. It is 0 if the border is out of reach.
    pub(super) fn drift(&self, steps: usize) -> Vec<f64> {
        let (mut x, mut moved) = (self.side.clone(), vec![0.0; self.side.len()]);
        for _ in 0..steps {
            self.apply(&x, &mut moved);
            update(&mut x, [&moved], |x, [moved]| (x + moved) / 2.0);
        }
        let drift =
            |(now, before): (f64, &f64)| if *before == 0.0 { 0.0 } else { 1.0 - now / before };
        x.into_iter().zip(&self.side).take(self.side.len() - 1).map(drift).collect()
    }
}

type Positions = HashMap<usize, usize, foldhash::fast::RandomState>;

/// Adds nodes of the larger group to `nodes`, the nearest first, while their links fit in `reach`.
fn grow(links: &Links, pair: Pair, mut reach: usize, nodes: &mut Vec<usize>) -> Positions {
    let (mut positions, mut visited) = (Positions::default(), 0);
    while visited < nodes.len() {
        for (node, _) in links.row(nodes[visited]) {
            let fits = pair.groups.place_in(pair.larger, node).is_some()
                && links.span(node).len() <= reach
                && !positions.contains_key(&node);
            if fits {
                reach -= links.span(node).len();
                positions.insert(node, nodes.len());
                nodes.push(node);
            }
        }
        visited += 1;
    }
    positions
}

impl SymmetricOperator for Walk {
    fn dimension(&self) -> usize {
        self.scales.len()
    }

    fn apply(&self, x: &[f64], product: &mut [f64]) {
        let rest = x.len() - 1;
        let mut scaled = x.to_vec();
        update(&mut scaled, [&self.scales], |x, [scale]| x * scale);
        product.fill(0.0);
        self.packed.add_product(&scaled[..rest], &mut product[..rest]);
        update(product, [&self.scales], |sum, [scale]| sum * scale);
        add_multiple(product, x[rest], &self.to_rest);
        product[rest] = dot(&self.to_rest, x) + self.within_rest * x[rest];
    }
}
