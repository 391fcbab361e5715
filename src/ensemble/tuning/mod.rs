//! All that only makes the sampler fast: where its rungs go, which moves it spends work on, where
//! replicas start, and how long it runs. A poor choice here costs time, and shows in the errors.
//!
//! Each round traces the caloric curve, β against Q, at the rungs that it had. The next round's
//! rungs are spread evenly along that curve, and stiffened where it bends back.

mod budget;
mod care;
mod cold;
mod cores;
mod curve;
mod effort;
mod gaps;
mod melting;
mod nesting;
mod rungs;
mod setup;
mod shells;
mod shortcuts;
mod stiffness;

use rayon::prelude::*;

use super::lab::knob;
use super::ladder::Ladder;
use super::lanes::LANES;
use super::plan::Plan;
use super::record::{Log, Melting};
use super::target::Target;
use crate::partition::ScoredPartition;
pub(super) use budget::{Budget, Limit};
pub(super) use care::Care;
use cores::Site;
use curve::{Point, cut, survey};
use gaps::Gaps;
use melting::Record;
pub(super) use setup::Setup;

/// The distance between neighbouring rungs, in standard deviations of Q, that is aimed at.
const SPACING: f64 = 1.6;
/// If the rungs that fit would lie further apart than this, they are not meant to overlap.
const WIDEST_SPACING: f64 = 2.4;
const MOST_RUNGS: usize = 8 * LANES;
const BINS_PER_SPREAD: f64 = 4.0;
/// Before rounds have this many sweeps, hot ladders are left to cool by themselves.
const ANNEALED: usize = 50;
/// A plan is unfit if its widest step, its stiffness or its cold end is off by this factor.
const MISFIT: f64 = 1.6;

/// What tuning remembers from round to round.
pub(super) struct Tuner {
    /// The β of the temperatures that the user has named.
    named: Vec<f64>,
    pub(super) care: Care,
    most_rungs: usize,
    gaps: Gaps,
    sites: Vec<Site>,
    softness: Vec<stiffness::Softness>,
    /// An independent optimum for each ladder, if shortcuts are taken.
    pub(super) optima: Vec<ScoredPartition>,
}

/// The rungs that a round suggests.
pub(super) struct Revision {
    points: Vec<Point>,
    is_sparse: bool,
    records: Vec<Record>,
    cluster_need: f64,
    /// Whether the round's own rungs were much worse.
    pub(super) is_needed: bool,
}

impl Tuner {
    pub(super) fn new(target: &Target, setup: &Setup, named: Vec<f64>, optima: Vec<ScoredPartition>, care: Care) -> Self {
        let packs = care.most_sites / target.matrix.node_count() / LANES;
        let (gaps, sites) = rayon::join(
            || Gaps::new(target),
            || if target.strategy.moves_collectively { setup.sites(target) } else { Vec::new() },
        );
        Self { named, most_rungs: (packs * LANES).clamp(LANES, MOST_RUNGS), gaps, sites, softness: Vec::new(), optima, care }
    }

    /// The plan of the first round, which scouts all temperatures that may matter.
    pub(super) fn first_plan(&self, target: &Target) -> Plan {
        let coldest = cold::scouted_end(target, self.gaps, &self.named);
        let curve = rungs::geometric(target, coldest, self.most_rungs);
        let pins = if target.strategy.has_plain_rungs { &self.named[..] } else { &[] };
        let points = rungs::along(&curve, &vec![1.0; curve.len() - 1], curve.len(), pins);
        self.plan(target, &Revision { points, is_sparse: false, records: Vec::new(), cluster_need: 1.0, is_needed: true })
    }

    /// The rungs that follow from what the ladders saw under `plan`.
    pub(super) fn revise(&self, target: &Target, plan: &Plan, logs: &[&Log]) -> Revision {
        let (measured, most) = (survey(target, &plan.rungs, logs), self.most_rungs);
        let cold_end = cold::end(target, self.gaps, &measured, &self.named);
        let record = |(index, site): (usize, &Site)| {
            let mut seen = Melting::default();
            logs.iter().for_each(|log| seen += log.meltings[index]);
            site.record.after(seen)
        };
        let records: Vec<Record> = self.sites.iter().enumerate().map(record).collect();
        let mut curve = measured.clone();
        cut(&mut curve, cold_end);
        if !target.strategy.has_plain_rungs {
            let is_crowded = plan.is_sparse || plan.rungs.len() >= most;
            stiffness::stiffen(target, self.gaps, &mut curve, most, is_crowded);
            stiffness::limit(&mut curve, &self.softness, &records);
        }
        let lengths = rungs::lengths(target, &curve);
        let total: f64 = lengths.iter().sum();
        let is_sparse = total > WIDEST_SPACING * most as f64;
        let wanted = if is_sparse { 2 * LANES } else { (total / SPACING) as usize + 1 };
        let count = wanted.next_multiple_of(LANES).min(most);
        let is_pinned =
            target.strategy.has_plain_rungs || (is_sparse && 2 * self.named.len() <= count);
        let points = rungs::along(&curve, &lengths, count, if is_pinned { &self.named } else { &[] });

        let widest = measured.windows(2).map(rungs::thermal_length).fold(0.0, f64::max);
        let is_too_soft =
            |(old, new): (&Point, &Point)| new.stiffness > MISFIT * old.stiffness.max(0.25 / old.variance);
        // Where replicas rest in the best partition, bins narrow towards it and the entropy is tied to it.
        let deficit = target.best.modularity - measured[measured.len() - 1].score;
        let is_outdated = target.best.modularity > plan.top + plan.resolution() && plan.coldest_beta() * deficit < cold::AT_TOP;
        let reasons = [is_outdated, widest > MISFIT * SPACING.max(total / count as f64), cold_end > MISFIT * plan.coldest_beta(), measured.iter().zip(&curve[..curve.len() - 1]).skip(1).any(is_too_soft)];
        if knob("V", 0.0) > 0.0 { eprintln!("  revise: total {total:.0} widest {widest:.1} count {count} {reasons:?} rate {:.2} regrow {:.2}", plan.cluster_rate, plan.regrowths.iter().map(|r| r.rate).sum::<f64>()); }
        if knob("V", 0.0) > 1.0 { for p in &measured { eprintln!("    {:.4} {:.4} k{:.0} sd {:.4} lad {:.4}", 2.0 / p.beta / target.matrix.norm * 0.25 * target.matrix.norm * target.matrix.norm, p.score, p.stiffness, p.variance.sqrt(), p.between_ladders.sqrt()); } }
        let is_needed = reasons.contains(&true);
        let length = measured.windows(2).map(rungs::thermal_length).sum();
        let cluster_need = effort::cluster_need(target, length, logs);
        Revision { points, is_sparse, records, cluster_need, is_needed }
    }

    /// Ends a round of so many `sweeps` under `old`, and returns the plan that the ladders now have.
    pub(super) fn apply(
        &mut self,
        revision: &Revision,
        target: &Target,
        (old, sweeps): (&Plan, usize),
        ladders: &mut [Ladder],
    ) -> Plan {
        self.sites.iter_mut().zip(&revision.records).for_each(|(site, &new)| site.record = new);
        if self.softness.is_empty() {
            let logs: Vec<&Log> = ladders.iter().map(|ladder| &ladder.log).collect();
            self.softness = stiffness::softness(&old.rungs, &logs);
        }
        let plan = self.plan(target, revision);
        if sweeps >= ANNEALED {
            shortcuts::lift_stragglers(ladders, target, &self.optima);
        }
        let spreads = spreads(target, &revision.points);
        ladders.par_iter_mut().with_max_len(1).for_each(|ladder| {
            if target.strategy.takes_shortcuts {
                shortcuts::seed_communities(ladder, target, sweeps);
            }
            ladder.adopt(target, &plan, &shortcuts::sources(ladder, old, &plan, &spreads));
        });
        plan
    }

    fn plan(&self, target: &Target, revision: &Revision) -> Plan {
        let Revision { points, is_sparse, .. } = revision;
        let spreads = spreads(target, points);
        let mut plan = Plan {
            rungs: points.iter().map(Point::rung).collect(),
            bin_widths: spreads.iter().map(|spread| spread / BINS_PER_SPREAD).collect(),
            top: target.best.modularity,
            is_sparse: *is_sparse,
            ..Plan::default()
        };
        effort::share_out(&mut plan, target, revision.cluster_need, &self.sites);
        plan
    }
}

fn spreads(target: &Target, points: &[Point]) -> Vec<f64> {
    (0..points.len()).map(|index| rungs::spread(target, points, index)).collect()
}
