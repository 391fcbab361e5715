//! How replicas start on new rungs. None of this keeps the distribution, so it happens only
//! between rounds.

use rand::RngExt;
use rayon::prelude::*;

use crate::ensemble::histogram::Moments;
use crate::ensemble::ladder::Ladder;
use crate::ensemble::math::melt_communities;
use crate::ensemble::plan::Plan;
use crate::ensemble::record::moments;
use crate::ensemble::target::Target;
use crate::partition::{Partition, ScoredPartition};

/// A rung is cold if some ladder is within this share of the range of Q from the best.
const COLD: f64 = 0.04;
/// A ladder that is further behind than this share is in another phase, which has to show, unless
/// that costs it this many times what its entropy could gain.
const OTHER_PHASE: f64 = 0.15;
const DEEPLY_SUPERCOOLED: f64 = 3.0;

/// For each rung of a new plan, the old rung whose replica has a Q that suits it. A rung that none
/// suits is approached from the side that the ladder started on, so that ladders err in opposite
/// ways.
pub(super) fn sources(ladder: &Ladder, old: &Plan, new: &Plan, spreads: &[f64]) -> Vec<usize> {
    let mut copies = vec![0.0; old.rungs.len()];
    let mut choose = |centre: f64, spread: f64| {
        let misfit = |&rung: &usize| {
            let offset = ladder.score(rung) - centre;
            let overshoot = if ladder.is_hot { offset } else { -offset } - 3.0 * spread;
            // The price of a second copy keeps equally good partitions from dying out.
            offset.abs() + 20.0 * overshoot.max(0.0) + 2.0 * spread * copies[rung]
        };
        let chosen = (0..copies.len()).min_by(|a, b| misfit(a).total_cmp(&misfit(b)));
        chosen.inspect(|&rung| copies[rung] += 1.0).unwrap_or_default()
    };
    new.rungs.iter().zip(spreads).map(|(rung, &spread)| choose(rung.centre, spread)).collect()
}

/// A replica that was cooled fast is caught in a poor optimum, which it would take very long to
/// leave. On the cold rungs where that holds a ladder back, it gets the ladder's own good optimum.
pub(super) fn lift_stragglers(
    ladders: &mut [Ladder],
    target: &Target,
    plan: &Plan,
    optima: &[ScoredPartition],
) {
    let measure = |ladder: &Ladder| moments(ladder.log.blocks.last());
    let measured: Vec<Vec<Moments>> = ladders.iter().map(measure).collect();
    let all = ladders.par_iter_mut().zip(&measured).zip(optima);
    all.filter(|((ladder, _), _)| ladder.is_here()).for_each(|((ladder, own), optimum)| {
        for (rung, own) in own.iter().enumerate() {
            let lead = measured.iter().fold(f64::MIN, |lead, other| other[rung].mean.max(lead));
            let lag = lead.min(optimum.modularity) - own.mean;
            // A melt of k communities has an entropy of about k·ln²k.
            let entropy = own.communities * own.communities.ln().powi(2);
            let may_be_phase = lag > OTHER_PHASE * target.range()
                && plan.rungs[rung].beta * lag < DEEPLY_SUPERCOOLED * entropy;
            let is_cold = target.best.modularity - lead < COLD * target.range();
            if is_cold && lag > 2.0 * own.variance.sqrt() && !may_be_phase {
                ladder.replace(target, rung, &optimum.partition);
            }
        }
    });
}

/// A melt needs about n/ln n communities, but only about ln n are born in a sweep. Replicas that
/// are still gaining them after a round of so many `sweeps` get the rest at once.
pub(super) fn seed_communities(ladder: &mut Ladder, target: &Target, sweeps: usize) {
    let [first, last] = [ladder.log.blocks.first(), ladder.log.blocks.last()].map(moments);
    for (rung, (first, last)) in first.iter().zip(last).enumerate() {
        let births = last.communities.ln() * sweeps as f64;
        if last.communities - first.communities < births.sqrt() || last.communities < births {
            continue;
        }
        let partition = ladder.partition(rung);
        let parts = target.matrix.connected_parts(&partition);
        let count = partition.community_count() as u32;
        let wanted = (melt_communities(parts.community_count() as f64) as u32).max(count);
        let draws: Vec<u32> =
            (0..parts.community_count()).map(|_| ladder.random.random_range(0..wanted)).collect();
        let label =
            |(own, &part): (u32, &usize)| if draws[part] < count { own } else { draws[part] };
        let labels = partition.indices().zip(parts.labels()).map(label);
        ladder.replace(target, rung, &Partition::from_indices(labels));
    }
}
