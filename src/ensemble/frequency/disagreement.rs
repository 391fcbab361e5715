//! Whether the ladders agree on which links lie inside communities.

use fearless_simd::{Level, dispatch};
use rand::RngExt;

use super::snapshots::{Snapshot, with_labels};
use super::{Frequencies, distinct, thinned};
use crate::graph::Links;
use crate::random::stream;

/// More links or draws than this tell nothing new.
const MOST_LINKS: usize = 4000;
const MOST_DRAWS: usize = 128;
/// So many standard errors of the disagreement are put down to chance.
const CHANCE: f64 = 2.0;

impl Frequencies<'_> {
    /// By how much the ladders differ on the frequency of a typical link, beyond what so few
    /// independent draws could: a standard deviation. It is 0 if each has only one.
    pub(in crate::ensemble) fn disagreement(&self) -> f64 {
        let length = self.draws.len() / self.store.ladders.len();
        disagreement(&self.store.links, &self.draws.chunks(length).collect::<Vec<_>>())
    }
}

/// Two draws differ on more links if they are from different ladders, by twice the variance of the
/// ladders' frequencies.
fn disagreement(links: &Links, ladders: &[&[&Snapshot]]) -> f64 {
    let ends = some_links(links);
    let mut draws = Vec::new();
    for (ladder, all) in ladders.iter().enumerate() {
        let count = (MOST_DRAWS / ladders.len()).max(2);
        let chosen: Vec<&Snapshot> = thinned(all.len(), count).map(|at| all[at]).collect();
        draws.extend(distinct(&chosen).map(|(_, draw)| (ladder, inside(draw, &ends))));
    }
    // The count and the sum of the distances, between ladders and within them.
    let (mut kinds, mut rows, mut squares) = ([(0.0, 0.0); 2], vec![0.0; draws.len()], 0.0);
    for (i, (ladder, bits)) in draws.iter().enumerate() {
        for (j, (other_ladder, other_bits)) in draws[..i].iter().enumerate() {
            let distance = f64::from(differences(bits, other_bits)) / ends.len().max(1) as f64;
            let kind = &mut kinds[usize::from(ladder == other_ladder)];
            *kind = (kind.0 + 1.0, kind.1 + distance);
            (rows[i], rows[j]) = (rows[i] + distance, rows[j] + distance);
            squares += distance * distance;
        }
    }
    let [(between, between_sum), (within, within_sum)] = kinds;
    if within == 0.0 || draws.len() < 4 {
        return 0.0;
    }
    let excess = between_sum / between - within_sum / within;
    // Links flip in groups, so chance is judged from the distances themselves: from their variance
    // without the part that is each draw's own, which cancels in the excess.
    let (count, total) = (draws.len() as f64, between_sum + within_sum);
    let own = rows.iter().map(|row| row * row).sum::<f64>() / (count - 2.0)
        - 2.0 * total * total / ((count - 1.0) * (count - 2.0));
    let variance = (squares - own).max(0.0) / (count * (count - 3.0) / 2.0);
    let error = (variance * (1.0 / between + 1.0 / within)).sqrt();
    ((excess - CHANCE * error).max(0.0) / 2.0).sqrt()
}

/// The ends of links from all over the graph, found without a look at the others.
fn some_links(links: &Links) -> Vec<(u32, u32)> {
    let entries = 2 * links.pair_count();
    if links.pair_count() <= MOST_LINKS {
        return links.pairs().map(|(i, j, _)| (i as u32, j as u32)).collect();
    }
    let (mut node, mut random) = (0, stream(0, 0));
    let link = |at: usize| {
        // Even steps could meet only one kind of link in a regular graph.
        let entry = random.random_range(at * entries / MOST_LINKS..(at + 1) * entries / MOST_LINKS);
        while links.span(node).end <= entry {
            node += 1;
        }
        (node as u32, links.row(node).neighbours[entry - links.span(node).start])
    };
    (0..MOST_LINKS).map(link).collect()
}

/// A bit for each link, which is set if its ends are together.
fn inside(draw: &Snapshot, ends: &[(u32, u32)]) -> Vec<u64> {
    with_labels!(&draw.labels, labels => {
        let append = |bits: u64, &(i, j): &(u32, u32)| {
            bits << 1 | u64::from(labels[i as usize] == labels[j as usize])
        };
        ends.chunks(64).map(|ends| ends.iter().fold(0, append)).collect()
    })
}

fn differences(first: &[u64], second: &[u64]) -> u32 {
    dispatch!(Level::new(), _ => {
        let mut count: u32 = 0;
        for (a, b) in first.iter().zip(second) {
            count = count.wrapping_add((a ^ b).count_ones());
        }
        count
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::generate;

    /// The disagreement on a ring of `arcs` arcs with three nodes each. In each draw, the middle
    /// node of an arc joins the first with its ladder's chance, and otherwise the last. So two thirds
    /// of the links have a frequency that depends on the ladder.
    fn measure(arcs: u32, chances: [f64; 4], draws: usize, seed: u64) -> f64 {
        let mut random = stream(seed, 0);
        let mut draw = |chance: f64| {
            let arc =
                |arc: u32| [0, u32::from(!random.random_bool(chance)), 1].map(|l| 2 * arc + l);
            Snapshot::new(&(0..arcs).flat_map(arc).collect::<Vec<u32>>(), 0.0)
        };
        let kept = chances.map(|chance| (0..draws).map(|_| draw(chance)).collect::<Vec<_>>());
        // Resampling repeats some draws more often than others.
        let drawn = kept.each_ref().map(|kept| {
            let repeats = |(at, draw)| std::iter::repeat_n(draw, 1 + at % 3);
            kept.iter().enumerate().flat_map(repeats).collect::<Vec<&Snapshot>>()
        });
        let ring = generate::ring(3 * arcs as usize).unwrap();
        disagreement(ring.links(), &drawn.each_ref().map(Vec::as_slice))
    }

    #[test]
    fn ladders_that_agree_seem_to_with_few_draws() {
        for draws in [1, 4, 8, 100] {
            assert!((0..5).all(|seed| measure(2000, [0.5; 4], draws, seed) < 0.03), "{draws}");
            let alarms = (0..100).filter(|&seed| measure(3, [0.5; 4], draws, seed) > 0.1).count();
            assert!(alarms <= 5, "{alarms} false alarms with {draws} draws");
        }
    }

    #[test]
    fn ladders_that_differ_show_by_how_much() {
        let variance: f64 = 4.0 * 0.3 * 0.3 / 3.0;
        let expected = (2.0 / 3.0 * variance).sqrt();
        for (draws, least) in [(4, 0.75), (8, 0.85), (100, 0.95)] {
            let found = measure(2000, [0.2, 0.8, 0.2, 0.8], draws, 0);
            assert!((least..1.03).contains(&(found / expected)), "{found} with {draws} draws");
        }
    }
}
