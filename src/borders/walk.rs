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
///
/// A negative link says where not to go. So A is A⁺ − A⁻ + 2d⁻d⁻ᵀ/vol⁻, whose rows add up to the
/// degrees, and keeps a walker on its side if all negative links cross.
pub(super) struct Walk {
    friends: Steps,
    foes: Option<Steps>,
    /// The number of nodes in the smaller group.
    pub(super) smaller_count: usize,
    /// D^(−½), or 0 for a node without links.
    scales: Vec<f64>,
    /// The side that a walker is on, with mean 0 and variance 1, times √degree.
    pub(super) side: Vec<f64>,
}

/// The links of one sign.
struct Steps {
    among: Links,
    packed: PackedLinks,
    /// The row of the rest, whose own entry is last.
    to_rest: Vec<f64>,
    degrees: Vec<f64>,
    volumes: [f64; 2],
}

impl Walk {
    pub(super) fn new(links: &Links, foes: Option<&Links>, pair: Pair) -> Self {
        let [smaller, larger] = pair.both();
        let (count, reach) = (smaller.members.len(), (REACH * smaller.cost).max(LEAST_REACH));
        let mut nodes = smaller.members.clone();
        let near = (larger.cost > reach).then(|| grow(links, pair, reach, &mut nodes));
        nodes.extend(larger.members.iter().filter(|_| near.is_none()));
        let steps = |(links, pair)| Steps::new(links, pair, &nodes, near.as_ref());
        let (friends, foes) = (steps((links, pair)), foes.zip(pair.foes()).map(steps));

        let (mut degrees, [mut first, mut second]) = (friends.degrees.clone(), friends.volumes);
        if let Some(foes) = &foes {
            add_multiple(&mut degrees, 1.0, &foes.degrees);
            (first, second) = (first + foes.volumes[0], second + foes.volumes[1]);
        }
        let inverse_root = |&degree: &f64| if degree > 0.0 { degree.sqrt().recip() } else { 0.0 };
        let value =
            |row: usize| if row < count { first.sqrt().recip() } else { -first.sqrt() / second };
        let mut side: Vec<f64> =
            degrees.iter().enumerate().map(|(row, degree)| value(row) * degree.sqrt()).collect();
        normalize(&mut side);
        let scales = degrees.iter().map(inverse_root).collect();
        Self { friends, foes, smaller_count: count, scales, side }
    }

    /// A node's positive links, the last of which leads to the rest, and may weigh nothing.
    pub(super) fn links(&self, node: usize) -> impl Iterator<Item = (usize, f64)> {
        let Steps { among, to_rest, .. } = &self.friends;
        among.row(node).chain([(among.node_count(), to_rest[node])])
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

impl Steps {
    /// The rows of `nodes`: the smaller group, and then the `near` part of the larger, or all of it.
    fn new(links: &Links, pair: Pair, nodes: &[usize], near: Option<&Positions>) -> Self {
        let (groups, count) = (pair.groups, pair.both()[0].members.len());
        let position = |node: usize| {
            groups.place_in(pair.smaller, node).or_else(|| {
                let place = groups.place_in(pair.larger, node)?;
                near.map_or(Some(count + place), |near| near.get(&node).copied())
            })
        };
        let among = links.restrict(nodes, position);

        let mut to_rest = vec![0.0; nodes.len()];
        if let Some(near) = near {
            let is_far = |j| groups.place_in(pair.larger, j).is_some() && !near.contains_key(&j);
            for (entry, &node) in to_rest.iter_mut().zip(nodes) {
                *entry = links.row(node).filter(|&(j, _)| is_far(j)).map(|link| link.1).sum();
            }
        }
        let mut degrees: Vec<f64> =
            (0..nodes.len()).map(|row| among.row(row).strength() + to_rest[row]).collect();
        let volumes = pair.volumes().map(|volume| volume.local);
        let leaving: f64 = to_rest.iter().sum();
        let rest = (volumes[1] - degrees[count..].iter().sum::<f64>()).max(leaving);
        let rest = if near.is_some() { rest } else { 0.0 };
        degrees.push(rest);
        to_rest.push(rest - leaving);
        Self { packed: PackedLinks::new(&among), among, to_rest, degrees, volumes }
    }

    fn add_product(&self, x: &[f64], product: &mut [f64]) {
        let rest = x.len() - 1;
        self.packed.add_product(&x[..rest], &mut product[..rest]);
        add_multiple(&mut product[..rest], x[rest], &self.to_rest[..rest]);
        product[rest] += dot(&self.to_rest, x);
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
        let mut scaled = x.to_vec();
        update(&mut scaled, [&self.scales], |x, [scale]| x * scale);
        product.fill(0.0);
        if let Some(foes) = self.foes.as_ref().filter(|foes| foes.volumes != [0.0; 2]) {
            foes.add_product(&scaled, product);
            let anywhere = 2.0 * dot(&foes.degrees, &scaled) / foes.volumes.iter().sum::<f64>();
            update(product, [&foes.degrees], move |sum, [degree]| anywhere * degree - sum);
        }
        self.friends.add_product(&scaled, product);
        update(product, [&self.scales], |sum, [scale]| sum * scale);
    }
}
