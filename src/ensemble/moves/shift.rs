//! Moving a tight group of nodes from one community to another, in one piece.

use rand::RngExt;
use rand::seq::IndexedRandom;

use super::{Outcome, Replica};
use crate::job::Monitor;
use crate::modularity::{ModularityMatrix, Tally, Volume};
use crate::optimize::{Effort, maximise};
use crate::random::derive_seed;

/// A shift counts as useful if single-node moves would have had to climb this many T.
const USEFUL_BARRIER: f64 = 6.0;
/// The groups come from resolutions up to this many times the matrix's own.
const FINEST: f64 = 24.0;
/// Graphs with more nodes and links than this get two resolutions rather than eight.
const LARGE: usize = 200_000;

/// The communities of the matrix at several higher resolutions. They overlap freely.
pub(crate) fn tight_groups(
    matrix: &ModularityMatrix,
    seed: u64,
    monitor: &Monitor,
) -> Vec<Vec<u32>> {
    let levels = if matrix.node_count() + matrix.links.pair_count() > LARGE { 2 } else { 8 };
    let groups_at = |level: u32| {
        let finer = matrix.at_resolution(FINEST.powf((f64::from(level) + 0.5) / f64::from(levels)));
        maximise(&finer, Effort::Quick, None, derive_seed(seed, level.into()), monitor)
            .partition
            .communities()
    };
    let groups = (0..levels).flat_map(groups_at).filter(|group| group.len() > 1);
    groups.map(|group| group.into_iter().map(|node| node as u32).collect()).collect()
}

pub(super) struct Shift {
    /// The members of the group that share a community with its anchor, and so move.
    piece: Vec<u32>,
    is_in_piece: Vec<bool>,
    links: Tally,
    /// The communities that hold the rest of the group. Joining one would change the piece.
    barred: Tally,
    /// Each community on offer, with its affinity and the running total of the weights.
    options: Vec<(u32, f64, f64)>,
}

impl Shift {
    pub(super) fn new(nodes: usize) -> Self {
        let (links, barred) = (Tally::new(nodes), Tally::new(nodes));
        Self { piece: vec![], is_in_piece: vec![false; nodes], links, barred, options: vec![] }
    }

    /// A heat bath among a new community and those that the piece is linked to. The options do
    /// not depend on which of them holds the piece, so the move is always accepted.
    pub(super) fn attempt(&mut self, replica: &mut Replica, group: &[u32]) -> Outcome {
        let mut outcome =
            Outcome { attempts: 1.0, work: replica.work(group) / 2.0, ..Outcome::default() };
        let Some(&anchor) = group.choose(replica.random) else { return outcome };
        let (matrix, source) = (replica.matrix, replica.assignment.labels()[anchor as usize]);
        let volume = self.lift(replica, group, source);
        let is_alone = replica.assignment.size(source) as usize == self.piece.len();
        if !is_alone && self.links.weight(source) == 0.0 {
            return outcome;
        }

        let affinity = |label: u32| {
            let own = if label == source { volume } else { Volume::default() };
            let others = replica.assignment.volume(label) - own;
            matrix.null.pull_of(volume).affinity(self.links.weight(label), others)
        };
        let linked =
            self.links.communities().iter().filter(|&&label| self.barred.weight(label) == 0.0);
        let new = if is_alone { source } else { replica.assignment.vacant() };
        let present = affinity(source);
        let gain = |label: u32| (affinity(label) - present) * matrix.modularity_per_affinity();
        let weigh =
            |label: u32| (label, gain(label), replica.rung.log_ratio(replica.score, gain(label)));
        self.options.clear();
        self.options.extend(linked.copied().chain([new]).map(weigh));
        let (top, mut total) =
            (self.options.iter().fold(0.0, |top, option| option.2.max(top)), 0.0);
        for option in &mut self.options {
            total += (option.2 - top).exp();
            option.2 = total;
        }

        let mark = replica.random.random::<f64>() * total;
        if let Some(&(target, gain, _)) = self.options.iter().find(|option| mark < option.2)
            && target != source
        {
            self.piece
                .iter()
                .for_each(|&node| replica.assignment.relocate(matrix, node as usize, target));
            replica.score += gain;
            outcome.useful = f64::from(self.barrier(replica) > USEFUL_BARRIER);
        }
        outcome
    }

    /// About what moving the piece node by node would cost on the way, in units of T.
    fn barrier(&self, replica: &Replica) -> f64 {
        let rows = self.piece.iter().flat_map(|&node| replica.matrix.links.row(node as usize));
        let ends: f64 = rows.filter(|&(j, _)| self.is_in_piece[j]).map(|(_, weight)| weight).sum();
        replica.proposal_beta() * ends / 4.0
    }

    /// Finds the piece, tallies its links to all other nodes, and returns its volume.
    fn lift(&mut self, replica: &Replica, group: &[u32], source: u32) -> Volume {
        let (matrix, labels) = (replica.matrix, replica.assignment.labels());
        self.piece.drain(..).for_each(|node| self.is_in_piece[node as usize] = false);
        self.barred.clear();
        self.links.clear();
        for &node in group {
            if labels[node as usize] == source {
                self.piece.push(node);
                self.is_in_piece[node as usize] = true;
            } else {
                self.barred.add(labels[node as usize], 1.0);
            }
        }
        for &node in &self.piece {
            let outside = matrix.links.row(node as usize).filter(|&(j, _)| !self.is_in_piece[j]);
            outside.for_each(|(neighbour, weight)| self.links.add(labels[neighbour], weight));
        }
        self.piece.iter().map(|&node| matrix.null.volume(node as usize)).sum()
    }
}
