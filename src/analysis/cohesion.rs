//! How often the members of each group are together, at one temperature.

use rayon::prelude::*;

use super::description::Grouping;
use super::draws::{Draw, Picks};
use super::errors::{Measured, Pool, Readings};
use super::groups::Groups;
use crate::ensemble::Estimate;
use crate::modularity::Tally;

/// For each of several groupings, the cohesion of its [proper](Groups::proper) groups, in their
/// order. They are measured together, because reading a draw takes as long as measuring it: O(n).
pub(super) fn cohesions<const N: usize>(
    groupings: [(&Groups, Grouping); N],
    picks: &Picks,
) -> [Vec<Estimate>; N] {
    let measure_ladder = |numbers: &[usize]| {
        let mut sums = groupings.map(|(groups, _)| vec![0.0; groups.proper().count()]);
        for draw in numbers.iter().map(|&number| picks.read(number)) {
            let mut tally = Tally::new(draw.sizes.len());
            for ((groups, of), sums) in groupings.into_iter().zip(&mut sums) {
                add_draw(groups, of, &draw, &mut tally, sums);
            }
        }
        sums.iter_mut().flatten().for_each(|sum| *sum /= numbers.len() as f64);
        sums
    };
    let ladders: Vec<[Vec<f64>; N]> = picks.ladders().map(measure_ladder).collect();
    std::array::from_fn(|which| {
        let groups = groupings[which].0;
        let measure = |(index, (group, _))| {
            let mut readings = Readings::default();
            ladders.iter().map(|it| &it[which]).for_each(|it: &Vec<f64>| readings.add(it[index]));
            (groups.sizes[group] as f64, readings.measured(ladders.len()))
        };
        let measured: Vec<(f64, Measured)> = groups.proper().enumerate().map(measure).collect();
        let pool = Pool::new(measured.iter().copied(), ladders.len(), picks.count());
        let estimate =
            |(_, it): (f64, Measured)| Estimate { value: it.mean.max(0.0), error: pool.error(it) };
        measured.into_iter().map(estimate).collect()
    })
}

/// Adds the cohesion that each proper group has in one draw.
fn add_draw(groups: &Groups, of: Grouping, draw: &Draw, tally: &mut Tally, sums: &mut [f64]) {
    let grouped: usize = groups.proper().map(|(group, _)| groups.sizes[group]).sum();
    for ((group, members), sum) in groups.proper().zip(sums) {
        let (others, mut total) = (groups.sizes[group] - 1, 0.0);
        members.iter().for_each(|&node| tally.add(draw.labels[node as usize], 1.0));
        tally.drain(|drawn, count| {
            let companions = draw.sizes[drawn as usize] as usize - 1;
            let membership = (count - 1.0) / of.full_company(others, companions);
            let by_chance = of.chance_membership(others, companions, grouped);
            total += count * (membership - by_chance) / (1.0 - by_chance);
        });
        *sum += total / (others + 1) as f64;
    }
}
