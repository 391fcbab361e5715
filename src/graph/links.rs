//! The off-diagonal part of a symmetric sparse matrix, in compressed rows.

use std::ops::Range;

/// Weights between distinct nodes. Each pair is stored from both ends.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Links {
    #[cfg_attr(feature = "serde", serde(with = "crate::store::words"))]
    offsets: Vec<usize>,
    #[cfg_attr(feature = "serde", serde(with = "crate::store::words"))]
    neighbours: Vec<u32>,
    /// Empty if every weight is 1, which saves two thirds of the memory.
    #[cfg_attr(feature = "serde", serde(with = "crate::store::words"))]
    weights: Vec<f64>,
    is_signed: bool,
}

/// The neighbours of one node, with their weights.
///
/// `for_each`, `fold` and `sum` decide only once whether there are weights: prefer them to `for`.
#[derive(Clone, Debug)]
pub(crate) struct Row<'a> {
    pub(crate) neighbours: &'a [u32],
    /// Empty if every weight is 1.
    pub(crate) weights: &'a [f64],
}

impl Links {
    /// Wraps finished rows. They must be symmetric, with no loops and no repeats.
    pub(crate) fn from_rows(offsets: Vec<usize>, neighbours: Vec<u32>, weights: Vec<f64>) -> Self {
        debug_assert_eq!(offsets.last(), Some(&neighbours.len()));
        debug_assert!(weights.is_empty() || weights.len() == neighbours.len());
        let weights =
            if weights.iter().all(|&weight| weight == 1.0) { Vec::new() } else { weights };
        let is_signed = weights.iter().fold(false, |found, &weight| found | (weight < 0.0));
        Self { offsets, neighbours, weights, is_signed }
    }

    /// The same rows, with the weight that `weigh` gives to (node, neighbour, weight).
    /// It must give both directions the same.
    pub(crate) fn reweighted(&self, weigh: impl Fn(usize, usize, f64) -> f64) -> Self {
        let mut weights = Vec::with_capacity(self.neighbours.len());
        for i in 0..self.node_count() {
            self.row(i).for_each(|(j, weight)| weights.push(weigh(i, j, weight)));
        }
        Self::from_rows(self.offsets.clone(), self.neighbours.clone(), weights)
    }

    /// The links whose weight is positive.
    pub(crate) fn positive(&self) -> Self {
        let (mut offsets, mut neighbours, mut weights) = (vec![0], Vec::new(), Vec::new());
        for node in 0..self.node_count() {
            for (neighbour, weight) in self.row(node).filter(|link| link.1 > 0.0) {
                neighbours.push(neighbour as u32);
                weights.push(weight);
            }
            offsets.push(neighbours.len());
        }
        Self::from_rows(offsets, neighbours, weights)
    }

    pub(crate) fn node_count(&self) -> usize {
        self.offsets.len() - 1
    }

    pub(crate) fn pair_count(&self) -> usize {
        self.neighbours.len() / 2
    }

    pub(crate) fn is_weighted(&self) -> bool {
        !self.weights.is_empty()
    }

    /// Whether some weight is negative.
    pub(crate) fn is_signed(&self) -> bool {
        self.is_signed
    }

    /// Where a node's row lies among the entries of all rows.
    #[inline]
    pub(crate) fn span(&self, node: usize) -> Range<usize> {
        self.offsets[node]..self.offsets[node + 1]
    }

    #[inline]
    pub(crate) fn row(&self, node: usize) -> Row<'_> {
        let span = self.span(node);
        let weights = self.weights.get(span.clone()).unwrap_or_default();
        Row { neighbours: &self.neighbours[span], weights }
    }

    /// The [strength](Row::strength) of each row.
    pub(crate) fn strengths(&self) -> Vec<f64> {
        (0..self.node_count()).map(|node| self.row(node).strength()).collect()
    }

    /// Each pair once, as (lower node, higher node, weight).
    pub(crate) fn pairs(&self) -> impl Iterator<Item = (usize, usize, f64)> + '_ {
        (0..self.node_count())
            .flat_map(|i| self.row(i).filter(move |&(j, _)| i < j).map(move |(j, w)| (i, j, w)))
    }

    /// The links among `nodes`. `position` gives a node's place in that list, if it has one.
    pub(crate) fn restrict(
        &self,
        nodes: &[usize],
        position: impl Fn(usize) -> Option<usize>,
    ) -> Self {
        let (mut offsets, mut neighbours, mut weights) = (vec![0], Vec::new(), Vec::new());
        for &node in nodes {
            self.row(node).for_each(|(neighbour, weight)| {
                if let Some(place) = position(neighbour) {
                    neighbours.push(place as u32);
                    weights.extend(self.is_weighted().then_some(weight));
                }
            });
            offsets.push(neighbours.len());
        }
        Self::from_rows(offsets, neighbours, weights)
    }

    /// Labels the connected components of the links that `keep` accepts, from 0 in node order.
    pub(crate) fn components(&self, keep: impl Fn(usize, usize) -> bool) -> Vec<u32> {
        const UNSEEN: u32 = u32::MAX;
        let mut labels = vec![UNSEEN; self.node_count()];
        let (mut stack, mut count) = (Vec::new(), 0);
        for start in 0..labels.len() {
            if labels[start] != UNSEEN {
                continue;
            }
            labels[start] = count;
            stack.push(start);
            while let Some(node) = stack.pop() {
                for neighbour in self.row(node).neighbours.iter().map(|&j| j as usize) {
                    if labels[neighbour] == UNSEEN && keep(node, neighbour) {
                        labels[neighbour] = count;
                        stack.push(neighbour);
                    }
                }
            }
            count += 1;
        }
        labels
    }
}

impl Row<'_> {
    /// The sum of the weights, without their signs.
    pub(crate) fn strength(self) -> f64 {
        self.fold(0.0, |sum, (_, weight)| sum + weight.abs())
    }
}

impl Iterator for Row<'_> {
    type Item = (usize, f64);

    #[inline]
    fn next(&mut self) -> Option<(usize, f64)> {
        let neighbour = *self.neighbours.split_off_first()?;
        Some((neighbour as usize, self.weights.split_off_first().map_or(1.0, |&weight| weight)))
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        (self.neighbours.len(), Some(self.neighbours.len()))
    }

    #[inline(always)]
    fn fold<B, F: FnMut(B, (usize, f64)) -> B>(self, start: B, mut step: F) -> B {
        let neighbours = self.neighbours.iter().map(|&j| j as usize);
        if self.weights.is_empty() {
            neighbours.fold(start, |state, j| step(state, (j, 1.0)))
        } else {
            neighbours.zip(self.weights.iter().copied()).fold(start, step)
        }
    }
}

impl ExactSizeIterator for Row<'_> {}
