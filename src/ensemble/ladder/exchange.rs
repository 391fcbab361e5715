//! Which replica is on which rung.

use crate::ensemble::math::accepts;
use crate::ensemble::record::Log;
use crate::ensemble::rung::Rung;
use crate::random::Random;

/// The end of the ladder that a replica touched last, once it has been to the hot one.
#[derive(Clone, Copy, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
enum Trip {
    NotStarted,
    Cooling,
    Heating,
}

#[derive(Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Order {
    /// The replica on each rung.
    pub(crate) replicas: Vec<usize>,
    trips: Vec<Trip>,
}

impl Order {
    pub(crate) fn new(rungs: usize) -> Self {
        Self { replicas: (0..rungs).collect(), trips: vec![Trip::NotStarted; rungs] }
    }

    /// Offers exchanges to the even and the odd pairs in turn. A replica then keeps its direction
    /// until an offer fails, and crosses the ladder in linear rather than quadratic time.
    pub(crate) fn exchange(
        &mut self,
        rungs: &[Rung],
        sweep: usize,
        score: impl Fn(usize) -> f64,
        log: &mut Log,
        random: &mut Random,
    ) {
        for hot in (sweep % 2..rungs.len() - 1).step_by(2) {
            let [low, high] = [hot, hot + 1].map(|rung| score(self.replicas[rung]));
            let log_ratio =
                rungs[hot].log_ratio(low, high - low) - rungs[hot + 1].log_ratio(low, high - low);
            log.exchanges[hot][0] += 1;
            if accepts(log_ratio, random) {
                log.exchanges[hot][1] += 1;
                self.replicas.swap(hot, hot + 1);
            }
        }
        let hottest = std::mem::replace(&mut self.trips[self.replicas[0]], Trip::Cooling);
        log.round_trips += usize::from(hottest == Trip::Heating);
        let coldest = &mut self.trips[self.replicas[rungs.len() - 1]];
        if *coldest == Trip::Cooling {
            *coldest = Trip::Heating;
        }
    }
}
