//! The weights that ties carry, and the strengths that they add to.

use super::deal::{Loads, deal};
use crate::generate::{Class, Ties};
use crate::random::Random;

/// Deals the weights anew within each class of ties.
pub(super) fn deal_weights(ties: &mut Ties, random: &mut Random) {
    let is_even = |class: &Class| class.weights.iter().all(|&weight| weight == class.weights[0]);
    if ties.classes.iter().all(is_even) {
        return;
    }
    if ties.is_plain() {
        let weights = std::mem::take(&mut ties.classes[0].weights);
        (ties.ends, ties.classes[0].weights) = deal(ties, &Single, weights, random);
        return;
    }
    let bundles = Bundles::new(ties);
    let loads = (0..).zip(&ties.classes).flat_map(|(class, own)| {
        (0..own.span.len() as u32).map(move |tie| Bundle { class, tie, is_turned: false })
    });
    let (ends, loads) = deal(ties, &bundles, loads.collect(), random);
    let weights_of = |class: &Class| -> Vec<f64> {
        loads[class.span.clone()].iter().flat_map(|&load| bundles.weights(load)).collect()
    };
    let weights: Vec<Vec<f64>> = ties.classes.iter().map(weights_of).collect();
    ties.classes.iter_mut().zip(weights).for_each(|(class, weights)| class.weights = weights);
    ties.ends = ends;
}

/// Each tie has one weight, and each node one strength.
struct Single;

impl Loads for Single {
    type Load = f64;

    fn turned(weight: f64) -> f64 {
        weight
    }

    fn weights(&self, weight: f64) -> impl Iterator<Item = f64> {
        std::iter::once(weight)
    }

    fn strengths(&self, end: u32, _: f64) -> impl Iterator<Item = usize> {
        std::iter::once(end as usize)
    }
}

/// Each tie has a weight for each of its strands.
struct Bundles<'a> {
    ties: &'a Ties,
    /// For each strand of each class, the one whose weight it has for the other end.
    mirrors: Vec<Vec<usize>>,
}

/// The weights that some tie of a class had at the start.
#[derive(Clone, Copy)]
struct Bundle {
    class: u32,
    tie: u32,
    is_turned: bool,
}

impl<'a> Bundles<'a> {
    fn new(ties: &'a Ties) -> Self {
        let mirrors = |Class { strands, is_oriented, .. }: &Class| {
            let mirror = |own: usize| match strands.binary_search(&strands[own].turned()) {
                Ok(other) if !is_oriented => other,
                _ => own,
            };
            (0..strands.len()).map(mirror).collect()
        };
        Self { ties, mirrors: ties.classes.iter().map(mirrors).collect() }
    }
}

impl Loads for Bundles<'_> {
    type Load = Bundle;

    fn turned(bundle: Bundle) -> Bundle {
        Bundle { is_turned: !bundle.is_turned, ..bundle }
    }

    fn weights(&self, Bundle { class, tie, is_turned }: Bundle) -> impl Iterator<Item = f64> {
        let mirrors = &self.mirrors[class as usize];
        let weights = &self.ties.classes[class as usize].weights[tie as usize * mirrors.len()..];
        let strands = mirrors.iter().enumerate();
        strands.map(move |(own, &other)| weights[if is_turned { other } else { own }])
    }

    fn strengths(&self, end: u32, bundle: Bundle) -> impl Iterator<Item = usize> {
        let class = &self.ties.classes[bundle.class as usize];
        let is_second = class.is_oriented && bundle.is_turned;
        let seen = class.strands.iter().map(move |&it| if is_second { it.turned() } else { it });
        seen.map(move |strand| self.ties.strength_of(end, strand))
    }
}
