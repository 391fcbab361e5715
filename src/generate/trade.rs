//! Swaps in a crowded graph, where the pairs that two ties would move to are taken.

use rand::RngExt;

use super::pair_set::{Pair, ordered};
use super::swap::ATTEMPTS_PER_EDGE;
use super::ties::{Map, Ties};
use crate::random::Random;

/// Lets two like ties a–b and c–d change places with two other like ties a–d and c–b. That
/// shuffles the signs of a complete graph, or the mutual pairs of a dense one.
pub(super) fn trade(ties: &mut Ties, random: &mut Random) {
    let Ties { ends, classes, .. } = ties;
    let class_of: Vec<u32> = (0..)
        .zip(&*classes)
        .flat_map(|(number, it)| it.span.clone().map(move |_| number))
        .collect();
    let class = |place: usize| &classes[class_of[place] as usize];
    let mut places: Map<Pair, u32> = ends.iter().map(|&pair| ordered(pair)).zip(0..).collect();
    for first in (0..ATTEMPTS_PER_EDGE).flat_map(|_| 0..class_of.len()) {
        let second = random.random_range(class(first).span.clone());
        let mut turn = |(i, j): Pair| match !class(first).is_oriented && random.random() {
            true => (j, i),
            false => (i, j),
        };
        let ((a, b), (c, d)) = (turn(ends[first]), turn(ends[second]));
        let find = |pair: Pair| places.get(&ordered(pair)).map(|&place| place as usize);
        let Some((third, fourth)) = find((a, d)).zip(find((c, b))) else { continue };
        let is_forward = ends[third].0 == a;
        let are_alike = class_of[third] == class_of[fourth]
            && (!class(third).is_oriented || is_forward == (ends[fourth].0 == c));
        if a == c || b == d || !are_alike {
            continue;
        }
        let others = if is_forward { [(a, b), (c, d)] } else { [(b, a), (d, c)] };
        for (place, pair) in
            [(first, (a, d)), (second, (c, b)), (third, others[0]), (fourth, others[1])]
        {
            ends[place] = if class(place).is_oriented { pair } else { ordered(pair) };
            places.insert(ordered(pair), place as u32);
        }
    }
}
