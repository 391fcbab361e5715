//! Moving single nodes to the community that suits them best.

use rand::Rng as _;

use super::choice::{Choice, TIE};
use super::order::fetch;
use crate::modularity::{Assignment, ModularityMatrix, Tally, Total, Volume};
use crate::random::Random;

/// Moves set off further moves. Later waves than this gain less than moving clusters does.
const MAX_WAVES: usize = 30;
/// So many attractors are chosen for their attraction, and as many for how little they repel.
const ATTRACTORS: usize = 8;

/// What moves obey, besides Q.
#[derive(Clone, Copy)]
pub(super) struct Climate {
    /// The mean loss that a node accepts to leave its community, as a share of the root of the
    /// sum of squares of its links to others. That suits every level and every unit of weight.
    pub(super) heat: f64,
    /// A factor on the null term. Above 1, communities stay smaller, and gains are not those of Q.
    pub(super) resolution: f64,
}

impl Climate {
    pub(super) const GREEDY: Self = Self { heat: 0.0, resolution: 1.0 };
}

/// Moves the nodes of one matrix, or of any that is coarsened from it.
pub(super) struct Mover {
    pub(super) tally: Tally,
    assignment: Assignment,
    /// How much link weight must change before each node could want to move.
    /// It is negative exactly while the node waits for a visit.
    leads: Vec<f64>,
    /// The loss that each node accepts at its next visit.
    urges: Vec<f64>,
    /// The nodes that wait for the next wave.
    woken: Vec<u32>,
    total: Total,
    /// If the null term attracts: the communities that a node is offered without a link to them.
    attractors: Vec<u32>,
}

impl Mover {
    pub(super) fn new(matrix: &ModularityMatrix) -> Self {
        let nodes = matrix.node_count();
        Self {
            tally: Tally::new(nodes),
            assignment: Assignment::default(),
            leads: vec![0.0; nodes],
            urges: vec![0.0; nodes],
            woken: Vec::new(),
            total: matrix.null.total(),
            attractors: Vec::new(),
        }
    }

    /// Moves nodes, first in the given order, until they rest. Returns the affinity gained.
    pub(super) fn settle(
        &mut self,
        matrix: &ModularityMatrix,
        labels: &mut [u32],
        order: &[u32],
        climate: Climate,
        random: &mut Random,
    ) -> f64 {
        let settle =
            if matrix.is_simple() { Self::settle_as::<true> } else { Self::settle_as::<false> };
        settle(self, matrix, labels, order, climate, random)
    }

    fn settle_as<const SIMPLE: bool>(
        &mut self,
        matrix: &ModularityMatrix,
        labels: &mut [u32],
        order: &[u32],
        climate: Climate,
        random: &mut Random,
    ) -> f64 {
        self.assignment.reset(matrix, labels.iter().copied());
        if self.assignment.communities().len() == labels.len() {
            self.leads[..labels.len()].fill(-1.0);
        } else {
            self.bound_leads::<SIMPLE>(matrix, climate, random);
        }
        let mut wave = order.to_vec();
        let mut waiting = 0;
        for &node in order {
            wave[waiting] = node;
            waiting += usize::from(self.leads[node as usize] < 0.0);
        }
        wave.truncate(waiting);

        let (mut gain, mut owes_a_wave) = (0.0, matrix.null.attracts());
        for _ in 0..MAX_WAVES {
            // An attractor that has grown wakes nobody, as it needs no links.
            if wave.is_empty() && gain != 0.0 && std::mem::take(&mut owes_a_wave) {
                wave.extend(order);
                self.leads[..labels.len()].fill(-1.0);
            }
            if matrix.null.attracts() && !wave.is_empty() {
                self.choose_attractors(matrix);
            }
            for position in 0..wave.len() {
                gain += self.visit::<SIMPLE>(
                    matrix,
                    fetch(matrix, &wave, position),
                    climate.resolution,
                );
            }
            std::mem::swap(&mut wave, &mut self.woken);
            self.woken.clear();
        }
        self.urges[..labels.len()].fill(0.0);
        labels.copy_from_slice(self.assignment.labels());
        gain
    }

    /// Draws the urges, and finds each node's lead if all its outside links led to one community.
    /// This is much cheaper than a visit, and spares most nodes one.
    fn bound_leads<const SIMPLE: bool>(
        &mut self,
        matrix: &ModularityMatrix,
        climate: Climate,
        random: &mut Random,
    ) {
        let labels = self.assignment.labels();
        // Squares of weights could overflow, but not in units of the norm.
        let per_norm = matrix.norm.recip();
        for (node, &home) in labels.iter().enumerate() {
            let (mut strength, mut outside, mut squares) = (0.0, 0.0, 0.0);
            matrix.links.row(node).for_each(|(neighbour, weight)| {
                // A mask, because the compiler turns a choice between floats into a branch.
                let mask = u64::from(labels[neighbour] == home).wrapping_sub(1);
                let leaving = f64::from_bits(weight.to_bits() & mask);
                strength += weight;
                outside += leaving;
                squares += (leaving * per_norm).powi(2);
            });
            if climate.heat > 0.0 {
                self.urges[node] =
                    climate.heat * exponential(random) * f64::sqrt(squares) * matrix.norm;
            }
            let pull = matrix.null.wary_pull::<SIMPLE>(node, climate.resolution);
            let staying = pull.affinity_at_home(strength - outside, self.assignment.volume(home));
            let slack = TIE * (strength + pull.bound(self.total.volume()));
            self.leads[node] = staying - self.urges[node] - outside + slack;
        }
        // With signs, a rival can be worth more than all outside links together.
        if matrix.links.is_signed() || matrix.null.attracts() {
            self.leads[..labels.len()].fill(-1.0);
        }
    }

    fn choose_attractors(&mut self, matrix: &ModularityMatrix) {
        let (assignment, null) = (&self.assignment, &matrix.null);
        let keys: [&dyn Fn(Volume) -> f64; 2] = [&|it| -null.attraction(it), &|it| null.within(it)];
        let mut rest: Vec<(f64, u32)> =
            assignment.communities().iter().map(|&it| (0.0, it)).collect();
        self.attractors.clear();
        for key in keys {
            rest.iter_mut().for_each(|entry| entry.0 = key(assignment.volume(entry.1)));
            if rest.len() > ATTRACTORS {
                rest.select_nth_unstable_by(ATTRACTORS, |a, b| a.0.total_cmp(&b.0));
            }
            self.attractors.extend(rest.drain(..ATTRACTORS.min(rest.len())).map(|entry| entry.1));
        }
    }

    /// Moves one node to its best community, and returns the affinity gained.
    #[inline(always)]
    fn visit<const SIMPLE: bool>(
        &mut self,
        matrix: &ModularityMatrix,
        node: usize,
        resolution: f64,
    ) -> f64 {
        let Self { assignment, tally, .. } = self;
        let labels = assignment.labels();
        let (home, pull) = (labels[node], matrix.null.wary_pull::<SIMPLE>(node, resolution));
        tally.add_links(&matrix.links, node, |neighbour| labels[neighbour]);
        let staying = pull.affinity_at_home(tally.take(home), assignment.volume(home));
        let urge = std::mem::take(&mut self.urges[node]);
        let mut choice = Choice::new(home, staying - urge, pull, self.total.volume());
        if choice.affinity < 0.0 && assignment.size(home) > 1 {
            choice.offer(assignment.vacant(), 0.0, Volume::default());
        }
        for &community in self.attractors.iter().filter(|_| !SIMPLE) {
            if community != home && !tally.holds(community) && assignment.size(community) > 0 {
                choice.offer(community, 0.0, assignment.volume(community));
            }
        }
        tally
            .drain(|community, links| choice.offer(community, links, assignment.volume(community)));
        self.leads[node] = choice.lead();
        if choice.community == home {
            return 0.0;
        }
        assignment.relocate(matrix, node, choice.community);
        self.wake_neighbours::<SIMPLE>(matrix, node, home, choice.community);
        choice.affinity - staying
    }

    /// Charges a move to the leads of the node's neighbours, and queues those that lose theirs.
    #[inline(always)]
    fn wake_neighbours<const SIMPLE: bool>(
        &mut self,
        matrix: &ModularityMatrix,
        node: usize,
        from: u32,
        to: u32,
    ) {
        let (labels, leads) = (self.assignment.labels(), &mut self.leads[..]);
        matrix.links.row(node).for_each(|(neighbour, weight)| {
            // A rival has gained the link, and the neighbour's own community may have lost it.
            // A negative link hurts where a positive one would not.
            let changes = u8::from(labels[neighbour] != to) + u8::from(labels[neighbour] == from);
            let changes = f64::from(changes) - if !SIMPLE && weight < 0.0 { 2.0 } else { 0.0 };
            let (lead, loss) = (leads[neighbour], weight * changes);
            leads[neighbour] = lead - loss;
            if (lead >= 0.0) & (lead < loss) {
                self.woken.push(neighbour as u32);
            }
        });
    }
}

/// A random number with mean 1 and an exponential tail. The bits of a float are close to its
/// logarithm, which is faster than `ln` and the same on every platform.
#[inline]
fn exponential(random: &mut Random) -> f64 {
    const WHOLE: f32 = u32::MAX as f32;
    let shortfall = WHOLE.to_bits() - ((random.next_u32() | 1) as f32).to_bits();
    f64::from(shortfall) / (1.5 * f64::from(1 << 23))
}
