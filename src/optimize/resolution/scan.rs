//! The public entry point of a scan, and its course.

use std::sync::Arc;

use rayon::prelude::*;

use super::envelope::{Envelope, Piece};
use super::family::{Axis, Family};
use super::probe::probe;
use super::profile::{Profile, Step};
use crate::error::{Error, Result};
use crate::graph::Graph;
use crate::job::{Job, Monitor, job_setters};
use crate::modularity::{GeneralizedModularity, ModularityMatrix};
use crate::optimize::{Effort, Stop, exact};
use crate::partition::Partition;
use crate::random::derive_seed;

const STAGE: &str = "scanning";
/// The default range, in octaves. For Reichardt–Bornholdt's modularity, that is γ from ¼ to 8.
const USUAL: [f64; 2] = [-2.0, 3.0];
/// The first probes lie at these octaves. Beyond them, break points alone lead the way.
const GRID: std::ops::RangeInclusive<i32> = -6..=8;
/// No partition is looked for that could raise Q by less than this share of the links' weight.
const TOLERANCE: f64 = 2e-5;

/// Finds the best partition at every resolution γ in a range, as steps with exact break points.
///
/// The Q of one partition is a known function of γ, so every partition that is met competes on the
/// whole range. The [`Optimizer`](crate::Optimizer) runs at each doubling of γ. Then the leaders are
/// recombined where they tie, until no such point leaves room for Q to rise by more than 0.00002.
/// That takes about a hundred short runs, which share the threads. Each step holds n labels.
///
/// ```
/// use thermodularity::{NgModularity, Scan, generate};
///
/// let profile = Scan::new(generate::karate_club(), NgModularity).range(0.5, 1.2).run()?;
/// for step in &profile.steps {
///     println!("{:.3} to {:.3}: {:?}", step.from, step.to, step.partition.sizes());
/// }
/// assert_eq!(profile.at(0.5).unwrap().partition.community_count(), 2);
/// assert_eq!(profile.at(1.0).unwrap().partition.community_count(), 4);
/// # Ok::<(), thermodularity::Error>(())
/// ```
#[must_use]
pub struct Scan<'a> {
    graph: Graph,
    variant: Box<dyn GeneralizedModularity + 'a>,
    range: [Option<f64>; 2],
    effort: Effort,
    job: Job<'a>,
}

impl<'a> Scan<'a> {
    /// A scan of the usual range. The γ that `variant` has plays no part.
    pub fn new(graph: impl Into<Graph>, variant: impl GeneralizedModularity + 'a) -> Self {
        let (graph, variant) = (graph.into(), Box::new(variant));
        Self { graph, variant, range: [None; 2], effort: Effort::default(), job: Job::default() }
    }

    /// Sets the range of γ, either end of which may be `None`. By default it is from ¼ to 8 for
    /// Newman–Girvan's modularity, and the like for other variants.
    pub fn range(self, from: impl Into<Option<f64>>, to: impl Into<Option<f64>>) -> Self {
        Self { range: [from.into(), to.into()], ..self }
    }

    /// Sets how hard to try. The default is [`Effort::Standard`]. A search by rounds or by time is
    /// made anew at each resolution that is tried.
    pub fn effort(self, effort: Effort) -> Self {
        Self { effort, ..self }
    }

    job_setters!();

    /// Runs the scan. If it is cancelled, its steps still cover the range.
    ///
    /// # Errors
    /// If the graph has no edges, the variant is undefined for it or at an end of the range, the
    /// range is empty or not finite, or the budget or the number of threads is zero.
    pub fn run(self) -> Result<Profile> {
        self.effort.check()?;
        self.job.run(|| {
            let own = ModularityMatrix::new(&self.graph, &self.variant)?;
            let family = Family::new(&self.graph, &*self.variant, &own)?;
            let is_exact = exact::is_feasible(&own);
            let weight = own.links.strengths().iter().sum::<f64>() / own.norm;
            let tolerance = if is_exact { 0.0 } else { TOLERANCE * weight };
            let envelope = self.explore(&family, self.ends(&family)?, tolerance)?;
            let step = |Piece { from, to, partition, .. }: Piece| {
                let [first, last] =
                    [from, to].map(|it| family.at(it).map(|it| it.score(&partition)));
                let partition = Arc::unwrap_or_clone(partition);
                Ok(Step { from, to, modularity: [first?, last?], partition })
            };
            let stop = match self.job.monitor.is_cancelled() {
                true => Stop::Cancelled,
                false if is_exact && family.is_linear() => Stop::Proven,
                false => Stop::Finished,
            };
            let steps = envelope.0.into_iter().map(step).collect::<Result<_>>()?;
            Ok(Profile { steps, stop, seed: self.job.seed })
        })
    }

    fn ends(&self, family: &Family) -> Result<[f64; 2]> {
        let (axis, [from, to]) = (family.axis, self.range);
        let highest = axis.gamma(Axis::OCTAVES);
        for gamma in self.range.into_iter().flatten() {
            if !(gamma.is_finite() && gamma <= highest) {
                return Err(Error::parameter(
                    "γ",
                    gamma,
                    format!("finite and below {highest:.0e}"),
                ));
            }
            family.at(gamma)?;
        }
        let below = to.map_or(USUAL[0], |to| USUAL[0].min(axis.octave(to) - 1.0));
        let from = from.unwrap_or(axis.gamma(below));
        let to = to.unwrap_or(axis.gamma(USUAL[1].max(axis.octave(from) + 1.0)));
        match from < to {
            true => Ok([from, to]),
            false => {
                Err(Error::parameter("the highest γ", to, format!("above the lowest, {from}")))
            }
        }
    }

    /// Probes in waves. Those of one wave start from the same envelope, so threads change nothing.
    fn explore(&self, family: &Family, [from, to]: [f64; 2], tolerance: f64) -> Result<Envelope> {
        let partition = Arc::new(Partition::singletons(self.graph.node_count()));
        let curve = family.curve(&partition);
        let mut envelope = Envelope(vec![Piece { from, to, partition, curve }]);
        let grid = GRID.map(|octave| family.axis.gamma(octave.into()));
        let mut due: Vec<f64> = grid.filter(|&it| from < it && it < to).chain([from, to]).collect();
        self.wave(family, &mut envelope, &due, None)?;

        let (mut probed, mut done) = (Vec::new(), 0.0);
        while !due.is_empty() && self.job.monitor.proceed(STAGE, done) {
            self.wave(family, &mut envelope, &due, Some(done))?;
            probed.append(&mut due);
            probed.sort_by(f64::total_cmp);
            // Each halving of an interval quarters its gap.
            let mut expected = 0.0;
            for ends in probed.windows(2) {
                let Some((gamma, gap)) = envelope.widest_gap(ends[0], ends[1]) else { continue };
                let excess = gap / family.inflation(gamma) / tolerance;
                if excess > 1.0 {
                    due.push(gamma);
                    expected += excess.sqrt();
                }
            }
            done = f64::max(done, probed.len() as f64 / (probed.len() as f64 + expected));
        }
        Ok(envelope)
    }

    /// Probes at each γ that is `due`, when a share of the scan is `done`. That is `None` in the
    /// first wave, which has no partitions to build on.
    fn wave(
        &self,
        family: &Family,
        envelope: &mut Envelope,
        due: &[f64],
        done: Option<f64>,
    ) -> Result<()> {
        let best_at = |&gamma: &f64| {
            let finer = family.axis.gamma(family.axis.octave(gamma) + 1.0);
            let leaders = done.map_or_else(Vec::new, |_| envelope.leaders(gamma, finer));
            let seed = derive_seed(self.job.seed, gamma.to_bits() ^ u64::from(done.is_some()));
            let monitor = Monitor::relay(|| self.job.monitor.proceed(STAGE, done.unwrap_or(0.0)));
            let found = probe(&family.at(gamma)?, self.effort, &leaders, seed, &monitor);
            Ok((family.curve(&found), found))
        };
        let found: Result<Vec<_>> = due.par_iter().with_max_len(1).map(best_at).collect();
        found?.into_iter().for_each(|(curve, partition)| envelope.offer(partition, curve));
        Ok(())
    }
}
