//! Running the tests that the verdict rests on.

use std::sync::atomic::{AtomicBool, Ordering};

use super::null::{has_uneven_weights, null_networks_keep};
use super::null_test::{NullSource, NullTest};
use super::significance::Significance;
use crate::borders::{self, Found};
use crate::error::Result;
use crate::graph::Graph;
use crate::job::{Monitor, Pace};
use crate::partition::Partition;

const STAGE: &str = "testing against chance";

/// The outcomes of the tests, none of which needs samples.
pub(super) struct Trial {
    pub(super) significance: Significance,
    /// A sentence on what the null networks are like.
    pub(super) nulls: String,
    /// The partition of the sampled graph that was compared with the null networks.
    pub(super) scored: Partition,
    /// The distinct communities, or `None` after a cancel.
    pub(super) found: Option<Found>,
    /// The same without the weights, if there are any and there was time.
    pub(super) unweighted: Option<Found>,
    /// Whether a time limit made the tests less thorough.
    pub(super) is_shortened: bool,
}

impl Trial {
    /// Tests against chance, and tests the borders of `whole` with the weights and without. All
    /// three run side by side, as each has stretches that only one thread can work on.
    pub(super) fn run(
        whole: &Graph,
        nulls: &NullTest,
        pace: Pace,
        monitor: &Monitor,
    ) -> Result<Self> {
        // One stage is reported at a time.
        let are_nulls_done = AtomicBool::new(false);
        let proceed = || match are_nulls_done.load(Ordering::Relaxed) {
            true => monitor.proceed(borders::STAGE, 0.0),
            false => !monitor.is_cancelled(),
        };
        let against_chance = || {
            let outcome = nulls.run(&|fraction| monitor.proceed(STAGE, fraction));
            are_nulls_done.store(true, Ordering::Relaxed);
            outcome
        };
        let find = |graph: &Graph| borders::find(graph, nulls.seed, pace, &proceed).ok();
        let find_unweighted = || {
            let is_due =
                !pace.is_hurried && !pace.deadline.has_passed() && has_uneven_weights(whole);
            let even = whole.listed().map(|(i, j, weight)| (i, j, weight.signum()));
            is_due.then(|| find(&whole.with_edges_like(whole, even).ok()?))?
        };
        let (outcome, (found, unweighted)) =
            rayon::join(against_chance, || rayon::join(|| find(whole), find_unweighted));
        let (significance, scored) = outcome?;
        let is_shortened = pace.is_hurried || pace.deadline.has_passed();
        let nulls = match nulls.source {
            NullSource::Default => null_networks_keep(nulls.graph),
            NullSource::Model(_) => "They come from your own model.".into(),
            NullSource::Given(_) => "They are the ones that you gave.".into(),
        };
        Ok(Self { significance, nulls, scored, found, unweighted, is_shortened })
    }
}
