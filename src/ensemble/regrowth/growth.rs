//! Putting the nodes of a core back one by one, and the chance of each way to do so.

use rand::RngExt;

use super::{Core, choose};
use crate::ensemble::lanes::Replica;
use crate::modularity::Tally;
use crate::random::Random;

/// No weight is further from 1 than the exponential of this, so that sums of them are finite.
const WIDEST_EXPONENT: f64 = 300.0;

/// The Q that a growth gained, and the log of its chance.
pub(super) struct Path {
    pub(super) gain: f64,
    pub(super) log_chance: f64,
}

#[derive(Clone, Copy, PartialEq)]
enum Place {
    Listed(u32),
    New,
    /// Any of the communities that are not listed, which all get the same weight.
    Other,
}

/// The scratch memory of regrowth.
#[derive(Default)]
pub(crate) struct Regrower {
    is_lifted: Vec<bool>,
    tally: Tally,
    /// Where the first node may start a frozen core.
    homes: Vec<(Place, f64)>,
    /// The communities that are too large to be treated like the others, and the others' volume.
    large: Vec<u32>,
    usual_volume: f64,
    options: Vec<(Place, f64)>,
}

impl Regrower {
    pub(super) fn lift(&mut self, replica: &mut Replica, core: &Core) {
        if self.is_lifted.is_empty() {
            self.is_lifted = vec![false; replica.node_count()];
            self.tally = Tally::new(replica.node_count());
        }
        for &node in &core.nodes {
            replica.leave(node);
            self.is_lifted[node as usize] = true;
        }
    }

    /// Looks over the communities of the nodes outside a lifted core, which no growth changes.
    pub(super) fn survey(&mut self, replica: &Replica, core: &Core) {
        let (beta, firm) = (replica.rung().beta, &core.nodes[..core.firm]);
        self.tally.clear();
        firm.iter().for_each(|&node| self.count_links(replica, node));
        let losses = replica.losses(firm);
        self.homes.clear();
        self.large.clear();
        let mut small_volume = 0.0;
        for label in (0..replica.community_count()).map(|place| replica.community(place)) {
            let (links, cost) = (self.tally.weight(label), beta * losses(label));
            // Most homes have no link, and a short series is near enough to the exponential.
            let weight = match links != 0.0 || !(0.0..=2.0).contains(&cost) {
                true => weight(beta * links - cost),
                false => 1.0 / (1.0 + cost * (1.0 + cost * (0.5 + cost / 6.0))),
            };
            self.homes.push((Place::Listed(label), weight));
            match cost.abs() > core.firm as f64 {
                true => self.large.push(label),
                false => small_volume += replica.volume(label),
            }
        }
        self.usual_volume = small_volume / (self.homes.len() - self.large.len()).max(1) as f64;
        self.homes.push((Place::New, replica.vacancies()));
    }

    /// Places the lifted nodes: at random, or as `retraced` says.
    pub(super) fn grow(
        &mut self,
        replica: &mut Replica,
        core: &Core,
        freezes: bool,
        retraced: Option<&[u32]>,
        random: &mut Random,
    ) -> Path {
        let mut path = Path { gain: 0.0, log_chance: 0.0 };
        for (turn, &node) in core.nodes.iter().enumerate() {
            self.tally.clear();
            self.count_links(replica, node);
            let is_founder = freezes && turn == 0;
            let home = (freezes && turn > 0).then(|| replica.label(core.nodes[0]));
            let others = match is_founder {
                true => 0,
                false => self.list_options(replica, node, home, core.supports[turn].into()),
            };
            let options = if is_founder { &self.homes } else { &self.options };
            let total: f64 = options.iter().map(|option| option.1).sum();
            let label = match retraced {
                Some(labels) => labels[turn],
                None => self.resolve(replica, choose(options, total, random), random),
            };
            let place =
                if replica.volume(label) == 0.0 { Place::New } else { Place::Listed(label) };
            let weight = match options.iter().find(|option| option.0 == place) {
                Some((Place::New, _)) => 1.0,
                Some(listed) => listed.1,
                None => options[0].1 / f64::from(others),
            };
            path.log_chance += (weight / total).ln();
            path.gain += self.gain(replica, node, label);
            replica.join(node, label);
            self.is_lifted[node as usize] = false;
        }
        path
    }

    /// Tallies the node's links to the placed nodes.
    fn count_links(&mut self, replica: &Replica, node: u32) {
        replica.visit_links(node, |neighbour, gain| {
            if !self.is_lifted[neighbour as usize] {
                self.tally.add(replica.label(neighbour), gain);
            }
        });
    }

    fn gain(&self, replica: &Replica, node: u32, label: u32) -> f64 {
        let loss = replica.pull(node) * replica.volume(label) + replica.further_loss(node, label);
        self.tally.weight(label) - loss
    }

    /// Weighs the node's options, with `support` for the `home` of a frozen core. The unlisted
    /// communities come first, and their number is returned.
    fn list_options(
        &mut self,
        replica: &Replica,
        node: u32,
        home: Option<u32>,
        support: f64,
    ) -> u32 {
        self.large.iter().chain(&home).for_each(|&label| self.tally.add(label, 0.0));
        let beta = replica.rung().beta;
        let others = replica.community_count() - self.tally.communities().len() as u32;
        let usual = weight(-beta * replica.pull(node) * self.usual_volume);
        self.options.clear();
        self.options.push((Place::Other, f64::from(others) * usual));
        for &label in self.tally.communities() {
            let support = if Some(label) == home { support } else { 0.0 };
            let gain = self.gain(replica, node, label) + support;
            self.options.push((Place::Listed(label), weight(beta * gain)));
        }
        self.options.push((Place::New, replica.vacancies()));
        others
    }

    fn resolve(&self, replica: &Replica, place: Place, random: &mut Random) -> u32 {
        match place {
            Place::Listed(label) => label,
            Place::New => replica.vacant(),
            Place::Other => loop {
                let label = replica.community(random.random_range(0..replica.community_count()));
                if !self.tally.holds(label) {
                    break label;
                }
            },
        }
    }
}

fn weight(exponent: f64) -> f64 {
    exponent.clamp(-WIDEST_EXPONENT, WIDEST_EXPONENT).exp()
}
