//! What the lanes' moves cost. A unit of work is roughly a nanosecond.

use crate::graph::Links;

/// The work of one move of a pack, and of a look at one node in it.
const MOVE: f64 = 110.0;
const LOOK: f64 = 2.0;

/// The work of one sweep of one pack.
pub(crate) fn sweep_work(links: &Links) -> f64 {
    work(links, links.node_count(), 2 * links.pair_count())
}

/// The work of so many moves of one pack, with so many looks in all.
pub(super) fn work(links: &Links, moves: usize, looks: usize) -> f64 {
    let cache_misses = (1.0 + links.node_count() as f64 / 3e4).sqrt().min(6.0);
    (MOVE * moves as f64 + LOOK * looks as f64) * cache_misses
}
