//! Joining groups until every border that decides is sharp.

use std::collections::HashMap;

use rayon::prelude::*;

use super::border::{Border, Finding};
use super::chance::LEVEL;
use super::context::Context;
use super::groups::{Groups, Pair};
use super::judge::{Reach, deciding, judge_by_chance, judge_by_shape};
use super::place::place;
use super::shape::Shape;
use crate::partition::Partition;

/// Remote borders are measured too, if that visits each link no more often than this, or else few
/// links in all.
const REMOTE_VISITS: usize = 8;
const FEW_LINKS: usize = 1 << 21;

/// The borders of one context, each measured once for as long as its groups stay the same.
pub(super) struct Survey<'a> {
    context: &'a Context,
    shapes: HashMap<[u64; 2], Shape, foldhash::fast::RandomState>,
    proceed: &'a (dyn Fn() -> bool + Sync),
}

impl<'a> Survey<'a> {
    /// Once `proceed` says no, the results mean nothing.
    pub(super) fn new(context: &'a Context, proceed: &'a (dyn Fn() -> bool + Sync)) -> Self {
        Self { context, shapes: HashMap::default(), proceed }
    }

    pub(super) fn groups(&self, partition: Partition) -> Groups {
        self.context.groups(partition)
    }

    /// Merges in rounds. If `moves_nodes`, the borders may shift between them.
    pub(super) fn merge(&mut self, mut groups: Groups, moves_nodes: bool) -> Groups {
        loop {
            let joined =
                [Reach::Closest, Reach::Near].into_iter().find_map(|it| self.round(&groups, it));
            groups = match joined {
                Some(joined) if moves_nodes => self.groups(place(self.context, &joined)),
                Some(joined) => self.groups(joined),
                None => return groups,
            };
        }
    }

    /// Each group joins at most one that is larger, so a small group cannot bridge two others.
    fn round(&mut self, groups: &Groups, reach: Reach) -> Option<Partition> {
        let count = groups.all.len();
        let pairs: Vec<Pair> = (0..count).flat_map(|it| deciding(groups, it, reach)).collect();
        let mut hosts: Vec<usize> = (0..count).collect();
        for (pair, border) in pairs.iter().zip(self.judge(&pairs)).rev() {
            if !border.separates() {
                hosts[pair.smaller] = pair.larger;
            }
        }
        if !(self.proceed)() || hosts.iter().enumerate().all(|(group, &host)| group == host) {
            return None;
        }
        while hosts.iter().any(|&host| hosts[host] != host) {
            hosts = hosts.iter().map(|&host| hosts[host]).collect();
        }
        Some(Partition::from_indices(groups.partition.labels().iter().map(|&it| hosts[it] as u32)))
    }

    fn judge(&mut self, pairs: &[Pair]) -> Vec<Border> {
        let key = |pair: &Pair| pair.both().map(|group| group.fingerprint);
        let examine = |&pair: &Pair| {
            let mut border = judge_by_chance(self.context, pair);
            if !self.context.judges_shape && border.p_value <= LEVEL {
                return (Border { finding: Finding::Sharp, ..border }, None);
            }
            let shape = (border.p_value <= LEVEL && (self.proceed)()).then(|| {
                let known = self.shapes.get(&key(&pair)).copied();
                known.unwrap_or_else(|| Shape::measure(self.context, pair))
            });
            shape.inspect(|&shape| judge_by_shape(self.context, pair, shape, &mut border));
            (border, shape.map(|shape| (key(&pair), shape)))
        };
        let (borders, shapes): (Vec<Border>, Vec<_>) =
            pairs.par_iter().with_max_len(1).map(examine).unzip();
        self.shapes.extend(shapes.into_iter().flatten());
        borders
    }

    /// The evidence on each pair of adjacent groups, in the order of their numbers.
    pub(super) fn borders(&mut self, groups: &Groups) -> Vec<Border> {
        let (mut near, mut remote) = (Vec::new(), Vec::new());
        for (label, group) in groups.all.iter().enumerate() {
            let decide = deciding(groups, label, Reach::Near);
            let pairs = group.contacts.iter().map(|it| Pair::new(groups, label, it.0, it.1));
            let is_remote = |pair: &Pair| decide.iter().all(|it| it.larger != pair.larger);
            remote.extend(pairs.filter(|pair| pair.smaller == label && is_remote(pair)));
            near.extend(decide);
        }
        let cost: usize = remote.iter().flat_map(|pair| pair.both()).map(|it| it.cost).sum();
        let allowed = FEW_LINKS.max(REMOTE_VISITS * 2 * self.context.links.pair_count());
        let mut borders = match cost <= allowed {
            true => self.judge(&remote),
            false => remote.iter().map(|&pair| judge_by_chance(self.context, pair)).collect(),
        };
        for border in borders.iter_mut().filter(|border| !border.separates()) {
            border.finding = Finding::Remote;
        }
        borders.extend(self.judge(&near));
        borders.sort_unstable_by_key(|border| border.communities);
        borders
    }
}
