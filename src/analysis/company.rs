//! Counting how often each node is with each group, ladder by ladder.

use rayon::prelude::*;

use super::census::Census;
use super::description::Grouping;
use super::draws::Draws;
use super::errors::{Measured, Readings};
use super::groups::Groups;
use crate::modularity::Tally;

/// Frequencies below this are not stored, nor more than so many for a node.
const LEAST_STORED: f64 = 0.01;
const MOST_STORED: usize = 16;

/// One node's frequencies, by community.
#[derive(Default)]
pub(super) struct Found {
    /// `None` if the node's community has no other member.
    pub(super) own: Option<(usize, Measured)>,
    /// Those that are worth storing, from the most frequent down.
    others: Vec<(usize, Measured)>,
}

impl Found {
    pub(super) fn own(&self) -> &[(usize, Measured)] {
        self.own.as_slice()
    }

    pub(super) fn others(&self) -> &[(usize, Measured)] {
        &self.others
    }
}

/// Keeps the frequencies that are worth storing, from the highest down.
pub(super) fn keep_largest(frequencies: &mut Vec<(usize, Measured)>) {
    frequencies.retain(|(_, it)| it.mean >= LEAST_STORED);
    frequencies.sort_by(|a, b| b.1.mean.total_cmp(&a.1.mean));
    frequencies.truncate(MOST_STORED);
}

/// The frequencies of each active node.
pub(super) fn measure(groups: &Groups, of: Grouping, draws: &Draws) -> Vec<Found> {
    let meter = Meter { groups, of, draws, census: Census::new(groups, draws) };
    let count = groups.sizes.len();
    let sums = || Sums {
        ladder: Tally::new(count),
        readings: vec![Readings::default(); count],
        met: Tally::new(count),
    };
    let nodes = (0..groups.labels.len()).into_par_iter().with_min_len(64);
    nodes.map_init(sums, |sums, node| meter.measure(node, sums)).collect()
}

/// Reads the frequencies of nodes from a census.
struct Meter<'a> {
    groups: &'a Groups,
    of: Grouping,
    draws: &'a Draws,
    census: Census<'a>,
}

/// One thread's sums by community: for one ladder, and over all of them.
struct Sums {
    ladder: Tally,
    readings: Vec<Readings>,
    met: Tally,
}

impl Meter<'_> {
    fn measure(&self, node: usize, Sums { ladder, readings, met }: &mut Sums) -> Found {
        let (own, sizes) = (self.groups.labels[node] as usize, &self.groups.sizes);
        let (ladders, mut sheets) = (self.draws.lengths.len(), self.census.sheets.iter());
        for &length in &self.draws.lengths {
            for sheet in sheets.by_ref().take(length) {
                let companions = sheet.draw.sizes[sheet.draw.labels[node] as usize] as usize - 1;
                for entry in sheet.company(node) {
                    let itself = usize::from(entry.group as usize == own);
                    let count = (entry.count as usize - itself) * sheet.draw.repeats;
                    let others = sizes[entry.group as usize] - itself;
                    if count > 0 {
                        let full = self.of.full_company(others, companions);
                        ladder.add(entry.group, count as f64 / full);
                    }
                }
            }
            ladder.drain(|group, sum| {
                readings[group as usize].add(sum / (self.draws.count / ladders) as f64);
                met.add(group, 1.0);
            });
        }
        let mut take =
            |group: usize| (group, std::mem::take(&mut readings[group]).measured(ladders));
        let own = Some(take(own)).filter(|_| sizes[own] > 1);
        let mut others = Vec::new();
        met.drain(|group, _| others.push(take(group as usize)));
        keep_largest(&mut others);
        others.shrink_to_fit();
        Found { own, others }
    }
}
