//! Following each node through the layers, so that it changes its group only for good reason.

use std::collections::HashMap;

use super::chance::{dispersion, entropy, surprise};
use super::groups::{Sums, entries};
use super::place::{Densities, MOST_PASSES, TIE};
use super::timeline::Timeline;
use crate::graph::Links;
use crate::modularity::Tally;
use crate::partition::Partition;

/// The changes of group that each node is credited with beforehand, so that a first one can happen.
const PRIOR_CHANGES: f64 = 0.05;

/// Gives each node the groups that explain its links best, layer by layer, at a price for each
/// change. The price is high where the layers are faint, or few nodes change. No group is made.
pub(super) fn follow(links: &Links, timeline: &Timeline, partition: &Partition) -> Partition {
    let mut fit = Fit::new(links, timeline, partition);
    // Over all layers, a node has links to most groups.
    let (penalty, price) = (fit.densities().penalty(true), fit.price());
    if !(price.is_finite() && price > 0.0) {
        return partition.clone();
    }
    let mut tally = Tally::new(partition.community_count());
    let mut is_due = vec![true; partition.node_count()];
    for _ in 0..MOST_PASSES {
        for life in timeline.lives() {
            if life.iter().filter(|&&copy| std::mem::take(&mut is_due[copy])).count() == 0 {
                continue;
            }
            for &copy in life {
                fit.add(copy, -1.0);
                tally.add(fit.labels[copy], 1.0);
                tally.add_links(links, copy, |neighbour| fit.labels[neighbour]);
            }
            let groups = tally.communities().to_vec();
            tally.clear();
            let gains = life.iter().map(|&copy| fit.gains(copy, &groups, penalty, &mut tally));
            for (&copy, choice) in life.iter().zip(best_course(gains.collect(), price)) {
                if std::mem::replace(&mut fit.labels[copy], groups[choice]) != groups[choice] {
                    links.row(copy).for_each(|(neighbour, _)| is_due[neighbour] = true);
                }
                fit.add(copy, 1.0);
            }
        }
    }
    Partition::from_indices(fit.labels)
}

/// The choice at each step that gains most in all, if each change costs `price`: Viterbi's method.
fn best_course(mut gains: Vec<Vec<f64>>, price: f64) -> Vec<usize> {
    let best = |gains: &[f64]| {
        (0..gains.len()).fold(0, |best, it| if gains[it] > gains[best] { it } else { best })
    };
    for step in 1..gains.len() {
        let changing = gains[step - 1][best(&gains[step - 1])] - price;
        for choice in 0..gains[step].len() {
            gains[step][choice] += gains[step - 1][choice].max(changing);
        }
    }
    let mut course = vec![0; gains.len()];
    for (step, gains) in gains.iter().enumerate().rev() {
        let best = best(gains);
        let stays = |&next: &usize| gains[next] >= gains[best] - price;
        course[step] = course.get(step + 1).copied().filter(stays).unwrap_or(best);
    }
    course
}

/// A planted partition in each layer, whose nodes now and then change their group.
pub(super) struct Fit<'a> {
    links: &'a Links,
    timeline: &'a Timeline,
    labels: Vec<u32>,
    degrees: Vec<f64>,
    /// The volume of each layer, and of each group in each.
    totals: Vec<f64>,
    volumes: HashMap<(usize, u32), f64, foldhash::fast::RandomState>,
}

impl<'a> Fit<'a> {
    pub(super) fn new(links: &'a Links, timeline: &'a Timeline, partition: &Partition) -> Self {
        let (labels, degrees) = (partition.indices().collect(), links.strengths());
        let (totals, volumes) = (vec![0.0; timeline.layer_count], HashMap::default());
        let mut fit = Self { links, timeline, labels, degrees, totals, volumes };
        for copy in 0..links.node_count() {
            fit.totals[timeline.layer(copy)] += fit.degrees[copy];
            fit.add(copy, 1.0);
        }
        fit
    }

    /// The log-odds of these groups against none, less what it takes to say who is where and when.
    /// Weights scatter like counts in units of `dispersion`.
    pub(super) fn support(&self, dispersion: f64) -> f64 {
        let ([crossing, expected], [changes, stays]) = (self.shares(), self.changes());
        let fit = surprise(crossing, 1.0 - expected) + surprise(1.0 - crossing, expected);
        let spells = self.timeline.lives().count() as f64 + changes;
        let naming = entropy([changes, stays]) - spells * expected.ln();
        fit * self.totals.iter().sum::<f64>() / 2.0 / dispersion - naming
    }

    /// The weight that makes up for the odds against a change to any one other group.
    fn price(&self) -> f64 {
        let ([_, expected], [changes, stays]) = (self.shares(), self.changes());
        let changes = changes + PRIOR_CHANGES * self.timeline.lives().count() as f64;
        let Densities { within, between } = self.densities();
        let layers = self.timeline.layers();
        let entries = layers.iter().map(|it| entries(it.len() as f64, None)).sum();
        let odds = 1.0 + stays.max(1.0) / changes / expected;
        dispersion(Sums::of(self.links), entries) * odds.ln() / (within / between.max(TIE)).ln()
    }

    fn densities(&self) -> Densities {
        let [crossing, expected] = self.shares();
        Densities::new(crossing, expected)
    }

    /// The share of the weight that crosses, and the share that is expected to stay inside.
    fn shares(&self) -> [f64; 2] {
        let total: f64 = self.totals.iter().sum();
        let crossing = self.links.pairs().filter(|&(i, j, _)| self.labels[i] != self.labels[j]);
        let expected = (0..).zip(&self.labels).map(|(copy, &label)| self.expected(copy, label));
        [2.0 * crossing.map(|link| link.2).sum::<f64>() / total, expected.sum::<f64>() / total]
    }

    /// How often a node changes its group from one layer to the next, and how often it stays.
    fn changes(&self) -> [f64; 2] {
        let mut counts = [0.0; 2];
        for [earlier, later] in self.timeline.steps() {
            counts[usize::from(self.labels[earlier] == self.labels[later])] += 1.0;
        }
        counts
    }

    /// What a copy gains in each of these groups. A tie keeps it at home.
    fn gains(&self, copy: usize, groups: &[u32], penalty: f64, tally: &mut Tally) -> Vec<f64> {
        tally.add(self.labels[copy], TIE * self.degrees[copy]);
        tally.add_links(self.links, copy, |neighbour| self.labels[neighbour]);
        let gain = |&group: &u32| tally.weight(group) - penalty * self.expected(copy, group);
        let gains = groups.iter().map(gain).collect();
        tally.clear();
        gains
    }

    /// The weight from a copy to a group, if its layer were well mixed.
    fn expected(&self, copy: usize, group: u32) -> f64 {
        let (layer, degree) = (self.timeline.layer(copy), self.degrees[copy]);
        let volume = self.volumes.get(&(layer, group)).filter(|_| degree > 0.0);
        volume.map_or(0.0, |volume| degree / self.totals[layer] * volume)
    }

    fn add(&mut self, copy: usize, times: f64) {
        let key = (self.timeline.layer(copy), self.labels[copy]);
        *self.volumes.entry(key).or_default() += times * self.degrees[copy];
    }
}
