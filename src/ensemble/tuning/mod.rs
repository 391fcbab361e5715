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
const ANNEALED: usize = 30;
/// A plan is unfit if its widest step, its stiffness or its cold end is off by this factor.
const MISFIT: f64 = 1.6;

/// What tuning remembers from round to round.
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Tuner {
    /// The β of the temperatures that the user has named.
    named: Vec<f64>,
    pub(super) care: Care,
    most_rungs: usize,
    gaps: Gaps,
    sites: Vec<Site>,
    /// An independent optimum for each ladder, if shortcuts are taken.
    pub(super) optima: Vec<ScoredPartition>,
}

/// The rungs that a round suggests.
#[derive(Default)]
pub(super) struct Revision {
    points: Vec<Point>,
    is_sparse: bool,
    records: Vec<Record>,
    cluster_need: f64,
    /// Whether the round's own rungs were much worse.
    pub(super) is_needed: bool,
}

impl Tuner {
    pub(super) fn new(
        target: &Target,
        setup: &Setup,
        named: Vec<f64>,
        optima: Vec<ScoredPartition>,
        care: Care,
    ) -> Self {
        let packs = care.most_sites / target.matrix.node_count() / LANES;
        let (gaps, sites) = rayon::join(
            || Gaps::new(target),
            || if target.strategy.moves_collectively { setup.sites(target) } else { Vec::new() },
        );
        Self {
            named,
            most_rungs: (packs * LANES).clamp(LANES, MOST_RUNGS),
            gaps,
            sites,
            optima,
            care,
        }
    }

    /// The plan of the first round, which scouts all temperatures that may matter.
    pub(super) fn first_plan(&self, target: &Target) -> Plan {
        let coldest = cold::scouted_end(target, self.gaps, &self.named);
        let curve = rungs::geometric(target, coldest, self.most_rungs);
        let pins = if target.strategy.has_plain_rungs { &self.named[..] } else { &[] };
        let points = rungs::along(&curve, &vec![1.0; curve.len() - 1], curve.len(), pins);
        self.plan(target, &Revision { points, cluster_need: 1.0, ..Revision::default() })
    }

    /// The rungs that follow from what the ladders saw under `plan`.
    pub(super) fn revise(&self, target: &Target, plan: &Plan, logs: &[&Log]) -> Revision {
        let record = |(index, site): (usize, &Site)| {
            let mut seen = Melting::default();
            logs.iter().for_each(|log| seen += log.meltings[index]);
            site.record.after(seen)
        };
        let records: Vec<Record> = self.sites.iter().enumerate().map(record).collect();
        let measured = survey(target, &plan.rungs, logs);
        let mut curve = measured.clone();
        cut(&mut curve, cold::end(target, self.gaps, &measured, &self.named));
        if !target.strategy.has_plain_rungs {
            let is_crowded = plan.is_sparse || plan.rungs.len() >= self.most_rungs;
            let room = (self.most_rungs, is_crowded);
            stiffness::stiffen(target, &mut curve, (self.gaps, &records), room);
        }
        let leaps = if plan.is_sparse { &[] } else { &records[..] };
        let (points, spacing) = self.spread(target, curve.clone(), leaps);
        let length = measured.windows(2).map(rungs::thermal_length).sum();
        Revision {
            points,
            is_sparse: spacing > WIDEST_SPACING,
            cluster_need: effort::cluster_need(target, length, logs),
            is_needed: is_unfit(target, plan, [&measured, &curve], spacing),
            records,
        }
    }

    /// Rungs along a curve that close in on these `leaps`, and how far apart they are.
    fn spread(
        &self,
        target: &Target,
        mut curve: Vec<Point>,
        leaps: &[Record],
    ) -> (Vec<Point>, f64) {
        let mut lengths = rungs::lengths(target, &curve);
        for record in leaps.iter().filter(|record| record.leap() > 0.0) {
            rungs::widen(&mut curve, &mut lengths, record.beta, record.leap());
        }
        let total: f64 = lengths.iter().sum();
        let is_sparse = total > WIDEST_SPACING * self.most_rungs as f64;
        let wanted = if is_sparse { 2 * LANES } else { (total / SPACING) as usize + 1 };
        let count = wanted.next_multiple_of(LANES).min(self.most_rungs);
        let is_pinned =
            target.strategy.has_plain_rungs || (is_sparse && 2 * self.named.len() <= count);
        let pins = if is_pinned { &self.named[..] } else { &[] };
        (rungs::along(&curve, &lengths, count, pins), total / count as f64)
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
        let plan = self.plan(target, revision);
        if sweeps >= ANNEALED {
            shortcuts::lift_stragglers(ladders, target, old, &self.optima);
        }
        let spreads = spreads(target, &revision.points);
        ladders.par_iter_mut().with_max_len(1).filter(|it| it.is_here()).for_each(|ladder| {
            if target.strategy.takes_shortcuts {
                shortcuts::seed_communities(ladder, target, sweeps);
            }
            ladder.adopt(target, &plan, &shortcuts::sources(ladder, old, &plan, &spreads));
        });
        ladders.iter_mut().for_each(|ladder| ladder.reset(&plan));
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

/// Whether a plan that `measured` one curve is much worse than one along the `revised` curve, whose
/// rungs would have this `spacing`.
fn is_unfit(
    target: &Target,
    plan: &Plan,
    [measured, revised]: [&[Point]; 2],
    spacing: f64,
) -> bool {
    let widest = measured.windows(2).map(rungs::thermal_length).fold(0.0, f64::max);
    let (end, inner) = revised.split_last().expect("a curve has points");
    let is_too_soft = |(old, new): (&Point, &Point)| {
        new.stiffness > MISFIT * old.stiffness.max(0.25 / old.variance)
    };
    // Where replicas rest in the best partition, bins narrow towards it and the entropy is tied to it.
    let (best, coldest) = (target.best.modularity, measured[measured.len() - 1]);
    let is_outdated =
        best > plan.top + plan.resolution() && coldest.beta * (best - coldest.score) < cold::AT_TOP;
    is_outdated
        || widest > MISFIT * SPACING.max(spacing)
        || end.beta > MISFIT * plan.coldest_beta()
        || measured.iter().zip(inner).skip(1).any(is_too_soft)
}

fn spreads(target: &Target, points: &[Point]) -> Vec<f64> {
    (0..points.len()).map(|index| rungs::spread(target, points, index)).collect()
}
