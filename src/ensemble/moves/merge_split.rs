//! Merging two communities, splitting one, or dividing two anew, by sequential allocation.

use rand::RngExt;
use rand::seq::IndexedRandom;

use super::{NODE_WORK, Outcome, Replica};
use crate::modularity::{ModularityMatrix, Volume};

const END: u32 = u32::MAX;
/// A move counts as useful if it carries at least this many nodes.
const USEFUL_SIZE: usize = 3;

/// Where a node stands. The two sides come first, as they index arrays.
#[derive(Clone, Copy, PartialEq)]
enum Place {
    First,
    Second,
    Queued,
    Waiting,
    Outside,
}

pub(super) struct MergeSplit {
    /// The members of each community, as linked lists.
    heads: Vec<u32>,
    next: Vec<u32>,
    places: Vec<Place>,
    /// The nodes of both communities: the two anchors, then the rest in the order of allocation.
    nodes: Vec<u32>,
    members: Vec<u32>,
}

/// A division of the nodes between the two anchors.
struct Division {
    /// The affinity that is gained by undoing it.
    affinity: f64,
    log_chance: f64,
}

impl MergeSplit {
    pub(super) fn new(nodes: usize) -> Self {
        let (heads, next) = (vec![END; nodes + 1], vec![END; nodes]);
        Self { heads, next, places: vec![Place::Outside; nodes], nodes: vec![], members: vec![] }
    }

    /// Must be called whenever something else has changed the partition.
    pub(super) fn list_members(&mut self, labels: &[u32]) {
        self.heads.fill(END);
        (0..).zip(labels).for_each(|(node, &label)| self.enlist(node, label));
    }

    pub(super) fn attempt(&mut self, replica: &mut Replica) -> Outcome {
        let mut outcome = Outcome { attempts: 1.0, work: NODE_WORK, ..Outcome::default() };
        let Some(anchors) = choose_anchors(replica) else { return outcome };
        let [first, second] = anchors.map(|node| replica.assignment.labels()[node as usize]);
        self.line_up(replica.matrix, anchors, [first, second]);
        outcome.work += replica.work(&self.nodes);

        // Half of the offers to two communities are to merge, which a split's reverse must be.
        let half = 0.5_f64.ln();
        let accepted = if first == second {
            let new = self.divide(replica, None);
            replica.accepts(-new.affinity, half - new.log_chance)
        } else {
            let old = self.divide(replica, Some(second));
            if replica.random.random() {
                self.nodes.iter().for_each(|&node| self.places[node as usize] = Place::First);
                replica.accepts(old.affinity, old.log_chance - half)
            } else {
                outcome.work += replica.work(&self.nodes);
                let new = self.divide(replica, None);
                replica.accepts(old.affinity - new.affinity, old.log_chance - new.log_chance)
            }
        };
        if accepted {
            let second = if first == second { replica.assignment.vacant() } else { second };
            let moved = self.apply(replica, [first, second]);
            outcome.useful = f64::from(moved.min(self.nodes.len() - moved) >= USEFUL_SIZE);
        }
        self.nodes.iter().for_each(|&node| self.places[node as usize] = Place::Outside);
        outcome
    }

    /// Orders the nodes outwards from the anchors, so that most have a neighbour placed before
    /// them. The order depends on the union of the communities alone, so a reverse move shares it.
    fn line_up(&mut self, matrix: &ModularityMatrix, anchors: [u32; 2], communities: [u32; 2]) {
        self.members.clear();
        for &community in &communities[usize::from(communities[0] == communities[1])..] {
            let mut node = self.heads[community as usize];
            while node != END {
                self.members.push(node);
                self.places[node as usize] = Place::Waiting;
                node = self.next[node as usize];
            }
        }
        self.nodes.clear();
        self.nodes.extend(anchors);
        anchors.iter().for_each(|&node| self.places[node as usize] = Place::Queued);
        let mut visited = 0;
        while visited < self.nodes.len() && self.nodes.len() < self.members.len() {
            for &neighbour in matrix.links.row(self.nodes[visited] as usize).neighbours {
                if self.places[neighbour as usize] == Place::Waiting {
                    self.places[neighbour as usize] = Place::Queued;
                    self.nodes.push(neighbour);
                }
            }
            visited += 1;
        }
        let reached = self.nodes.len();
        let is_unreached = |node: &&u32| self.places[**node as usize] == Place::Waiting;
        self.nodes.extend(self.members.iter().filter(is_unreached));
        self.nodes[reached..].sort_unstable();
    }

    /// Places each node by its affinity to those before it: at random, or as it is now if
    /// `retrace` names the second anchor's community.
    fn divide(&mut self, replica: &mut Replica, retrace: Option<u32>) -> Division {
        let (matrix, beta) = (replica.matrix, replica.proposal_beta());
        self.nodes.iter().for_each(|&node| self.places[node as usize] = Place::Queued);
        let (mut volumes, mut cut) = ([Volume::default(); 2], 0.0);
        let (mut log_chance, mut normaliser) = (0.0, 1.0);
        for (turn, node) in self.nodes.iter().map(|&node| node as usize).enumerate() {
            let links = matrix.links.row(node).fold([0.0; 2], |links, (neighbour, weight)| {
                let is = |place: Place| f64::from(self.places[neighbour] == place);
                [links[0] + weight * is(Place::First), links[1] + weight * is(Place::Second)]
            });
            let mut side = turn;
            if turn >= 2 {
                let [a, b] =
                    [0, 1].map(|side| matrix.null.pull(node).affinity(links[side], volumes[side]));
                let (favoured, log_odds) = (usize::from(b > a), -beta * (b - a).abs());
                let odds = log_odds.exp();
                side = match retrace {
                    Some(second) => usize::from(replica.assignment.labels()[node] == second),
                    None => {
                        favoured ^ usize::from(replica.random.random::<f64>() * (1.0 + odds) < odds)
                    }
                };
                log_chance += if side == favoured { 0.0 } else { log_odds };
                normaliser *= 1.0 + odds;
                if normaliser > 1e100 {
                    log_chance -= std::mem::replace(&mut normaliser, 1.0).ln();
                }
            }
            self.places[node] = [Place::First, Place::Second][side];
            volumes[side] += matrix.null.volume(node);
            cut += links[1 - side];
        }
        let affinity = matrix.null.pull_of(volumes[0]).affinity(cut, volumes[1]);
        Division { affinity, log_chance: log_chance - normaliser.ln() }
    }

    /// Sends each node to its side's community, and returns how many had to move.
    fn apply(&mut self, replica: &mut Replica, communities: [u32; 2]) -> usize {
        communities.iter().for_each(|&community| self.heads[community as usize] = END);
        let mut moved = 0;
        for turn in 0..self.nodes.len() {
            let node = self.nodes[turn];
            let community = communities[self.places[node as usize] as usize];
            if replica.assignment.labels()[node as usize] != community {
                replica.assignment.relocate(replica.matrix, node as usize, community);
                moved += 1;
            }
            self.enlist(node, community);
        }
        moved
    }

    fn enlist(&mut self, node: u32, community: u32) {
        self.next[node as usize] = std::mem::replace(&mut self.heads[community as usize], node);
    }
}

/// The ends of a random walk of one or two steps, which does not look at the partition.
fn choose_anchors(replica: &mut Replica) -> Option<[u32; 2]> {
    let start = replica.random.random_range(0..replica.matrix.node_count() as u32);
    let mut end = start;
    for _ in 0..replica.random.random_range(1..=2) {
        end = *replica.matrix.links.row(end as usize).neighbours.choose(replica.random)?;
    }
    (start != end).then_some([start, end])
}
