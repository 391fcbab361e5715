//! Melting or freezing one community in a single step.
//!
//! A fixed set of nodes is lifted out and put back one by one, by an even mixture of two
//! proposals. The *molten* one is a heat bath on the nodes placed so far. The *frozen* one also
//! counts the nodes still to come as members of the first node's community.

use rand::RngExt;
use rand::seq::SliceRandom;

use super::{Outcome, Replica};
use crate::ensemble::math::log_add;
use crate::modularity::{ModularityMatrix, Tally, Volume};
use crate::partition::Partition;

/// Smaller communities melt and freeze by single moves.
const LEAST_SIZE: usize = 6;
/// With more communities than this, those with no link to a node are offered as one option.
/// Tests lower it, to reach both cases on a graph that can be enumerated.
const LISTED_COMMUNITIES: usize = if cfg!(test) { 2 } else { 32 };

/// A community of a good partition.
pub(crate) struct Community {
    pub(super) nodes: Vec<u32>,
    /// The Q that each node gains, on average, over being alone.
    pub(super) binding: f64,
}

impl Community {
    /// The communities worth regrowing, from the most tightly bound to the least.
    pub(crate) fn all(communities: Vec<Vec<usize>>, bindings: &[f64]) -> Vec<Self> {
        let describe = |nodes: Vec<usize>| Self {
            binding: nodes.iter().map(|&node| bindings[node]).sum::<f64>()
                / 2.0
                / nodes.len() as f64,
            nodes: nodes.into_iter().map(|node| node as u32).collect(),
        };
        let large = communities.into_iter().filter(|nodes| nodes.len() >= LEAST_SIZE);
        let mut communities: Vec<Self> = large.map(describe).collect();
        communities.sort_by(|a, b| b.binding.total_cmp(&a.binding));
        communities
    }

    /// Those of [`all`](Self::all) whose binding is close to the entropy that a node would gain by
    /// choosing freely among `options` communities.
    pub(crate) fn melting(all: &[Self], beta: f64, options: f64) -> std::ops::Range<usize> {
        let first_below =
            |ratio: f64| all.partition_point(|c| beta * c.binding > ratio * (2.0 + options).ln());
        first_below(2.0)..first_below(0.5)
    }
}

/// The Q that each node would lose by leaving its community to be alone.
pub(crate) fn bindings(matrix: &ModularityMatrix, partition: &Partition) -> Vec<f64> {
    let labels = partition.labels();
    let volumes =
        matrix.null.community_volumes(labels.iter().copied(), partition.community_count());
    let binding = |node: usize| {
        let inside = matrix.links.row(node).filter(|&(j, _)| labels[j] == labels[node]);
        let (links, others) =
            (inside.map(|link| link.1).sum(), volumes[labels[node]] - matrix.null.volume(node));
        matrix.null.pull(node).affinity(links, others) * matrix.modularity_per_affinity()
    };
    (0..labels.len()).map(binding).collect()
}

#[derive(Clone, Copy, PartialEq)]
enum Growth {
    /// Back to the saved labels, to learn how likely that was.
    Retraced,
    Molten,
    Frozen,
}

/// The affinity that a growth gained, and the log of its chance under the mixture.
struct Path {
    affinity: f64,
    log_chance: f64,
}

pub(super) struct Regrowth {
    nodes: Vec<u32>,
    saved: Vec<u32>,
    is_lifted: Vec<bool>,
    tally: Tally,
    /// The communities on offer other than the core, with their weights. `None` is any unlisted one.
    options: Vec<(Option<u32>, f64)>,
}

impl Regrowth {
    pub(super) fn new(nodes: usize) -> Self {
        let (is_lifted, tally) = (vec![false; nodes], Tally::new(nodes));
        Self { nodes: vec![], saved: vec![], is_lifted, tally, options: vec![] }
    }

    pub(super) fn attempt(&mut self, replica: &mut Replica, nodes: &[u32]) -> Outcome {
        nodes.clone_into(&mut self.nodes);
        self.nodes.shuffle(replica.random);
        self.saved.clear();
        self.saved
            .extend(self.nodes.iter().map(|&node| replica.assignment.labels()[node as usize]));
        let cohesion = self.cohesion(replica);

        let old = self.grow(replica, Growth::Retraced);
        let growth = if replica.random.random() { Growth::Frozen } else { Growth::Molten };
        let new = self.grow(replica, growth);
        let accepted =
            replica.accepts(new.affinity - old.affinity, old.log_chance - new.log_chance);
        if !accepted {
            for (&node, &label) in self.nodes.iter().zip(&self.saved) {
                replica.assignment.relocate(replica.matrix, node as usize, label);
            }
        }
        let useful = f64::from((self.cohesion(replica) - cohesion).abs() > 0.5);
        Outcome { attempts: 1.0, work: 8.0 * replica.work(nodes), useful }
    }

    /// The largest share of the nodes that are in one community.
    fn cohesion(&mut self, replica: &Replica) -> f64 {
        self.tally.clear();
        for &node in &self.nodes {
            self.tally.add(replica.assignment.labels()[node as usize], 1.0);
        }
        let counts = self.tally.communities().iter().map(|&label| self.tally.weight(label));
        counts.fold(0.0, f64::max) / self.nodes.len() as f64
    }

    fn grow(&mut self, replica: &mut Replica, growth: Growth) -> Path {
        let (matrix, beta) = (replica.matrix, replica.proposal_beta());
        let mut lifted_volume = Volume::default();
        for node in self.nodes.iter().map(|&node| node as usize) {
            replica.assignment.leave(matrix, node);
            self.is_lifted[node] = true;
            lifted_volume += matrix.null.volume(node);
        }
        let mut core = replica.assignment.vacant();
        let (mut affinity, mut log_chances) = (0.0, [0.0; 2]);
        for turn in 0..self.nodes.len() {
            let node = self.nodes[turn] as usize;
            self.is_lifted[node] = false;
            lifted_volume -= matrix.null.volume(node);
            let lifted_links = self.count_links(replica, node);
            let boost = match turn {
                0 => (1.0 + replica.assignment.communities().len() as f64).ln(),
                _ => beta * matrix.null.pull(node).affinity(lifted_links, lifted_volume),
            };
            let menu = self.list_options(replica, node, core);
            let molten = beta * self.affinity(replica, node, core);
            let core_weights = [molten, molten + boost];
            let totals = core_weights.map(|weight| log_add(weight, menu.log_total));

            let side = usize::from(growth == Growth::Frozen);
            let label = if growth == Growth::Retraced {
                self.saved[turn]
            } else if replica.random.random::<f64>() < (core_weights[side] - totals[side]).exp() {
                core
            } else {
                self.draw(replica, core)
            };
            let gained = self.affinity(replica, node, label);
            let is_new = replica.assignment.size(label) == 0;
            let weights = if label == core || (turn == 0 && is_new) {
                core_weights
            } else if is_new || menu.log_unlisted.is_none() || self.tally.weight(label) > 0.0 {
                [beta * gained; 2]
            } else {
                [menu.log_unlisted.unwrap_or_default(); 2]
            };
            log_chances = [0, 1].map(|side| log_chances[side] + weights[side] - totals[side]);
            affinity += gained;
            replica.assignment.join(matrix, node, label);
            core = if turn == 0 { label } else { core };
        }
        Path { affinity, log_chance: log_add(log_chances[0], log_chances[1]) }
    }

    /// Tallies the node's links to the placed nodes, and returns the weight of the others.
    fn count_links(&mut self, replica: &Replica, node: usize) -> f64 {
        self.tally.clear();
        let mut lifted = 0.0;
        replica.matrix.links.row(node).for_each(|(neighbour, weight)| {
            match self.is_lifted[neighbour] {
                true => lifted += weight,
                false => self.tally.add(replica.assignment.labels()[neighbour], weight),
            }
        });
        lifted
    }

    fn affinity(&self, replica: &Replica, node: usize, label: u32) -> f64 {
        let volume = replica.assignment.volume(label);
        replica.matrix.null.pull(node).affinity(self.tally.weight(label), volume)
    }

    fn list_options(&mut self, replica: &Replica, node: usize, core: u32) -> Menu {
        let (assignment, beta) = (&*replica.assignment, replica.proposal_beta());
        let mut options = std::mem::take(&mut self.options);
        let in_use = assignment.communities();
        let lists_all = in_use.len() <= LISTED_COMMUNITIES;
        let listed = if lists_all { in_use } else { self.tally.communities() };
        let labels =
            listed.iter().copied().chain([assignment.vacant()]).filter(|&label| label != core);
        options.clear();
        options
            .extend(labels.map(|label| (Some(label), beta * self.affinity(replica, node, label))));
        // The options and the core are one more than the communities in use, less those unlisted.
        let unlisted = in_use.len() - options.len();
        let log_unlisted = (unlisted > 0).then(|| {
            let typical_volume =
                replica.matrix.null.volume(node) * (self.is_lifted.len() / in_use.len()) as f64;
            (-beta * replica.matrix.null.pull(node).expected(typical_volume)).max(-3.0)
        });
        options.extend(log_unlisted.map(|weight| (None, weight + (unlisted as f64).ln())));

        let top = options.iter().fold(f64::MIN, |top, option| top.max(option.1));
        options.iter_mut().for_each(|option| option.1 = (option.1 - top).exp());
        let log_total = top + options.iter().map(|option| option.1).sum::<f64>().ln();
        self.options = options;
        Menu { log_total, log_unlisted }
    }

    /// One of the options, by weight.
    fn draw(&self, replica: &mut Replica, core: u32) -> u32 {
        let total: f64 = self.options.iter().map(|option| option.1).sum();
        let mut mark = replica.random.random::<f64>() * total;
        let passes_mark = |option: &&(Option<u32>, f64)| {
            mark -= option.1;
            mark < 0.0
        };
        let Some(&(option, _)) = self.options.iter().find(passes_mark) else { return core };
        option.unwrap_or_else(|| {
            let in_use = replica.assignment.communities();
            loop {
                let label = in_use[replica.random.random_range(0..in_use.len())];
                if label != core && self.tally.weight(label) == 0.0 {
                    break label;
                }
            }
        })
    }
}

/// The log weights of all options but the core together, and of each unlisted community.
struct Menu {
    log_total: f64,
    log_unlisted: Option<f64>,
}
