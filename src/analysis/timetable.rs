//! How a time limit is shared between the phases of an analysis.

use std::time::{Duration, Instant};

use crate::graph::Graph;
use crate::job::{Deadline, Pace};

/// By these shares of the time, the null networks and the search for borders should be done.
pub(super) const NULLS_END: f64 = 0.35;
pub(super) const BORDERS_END: f64 = 0.5;
/// With fewer seconds than this for each node and edge, and a few thousand more, the tests hurry.
const HURRIED: f64 = 4e-5;
const SMALLEST_SIZE: usize = 5000;
/// Describing the communities takes up to this share of the time,
const RESERVE: f64 = 0.2;
/// and needs no more seconds than these, with so many for each node.
const FULL_RESERVE: [f64; 2] = [0.3, 1e-4];
/// The sampler gets this long even if nothing is left.
const LEAST_SAMPLING: Duration = Duration::from_millis(1);
/// A run has overrun if it took this many times its limit.
const OVERRUN: f64 = 1.2;

#[derive(Clone, Copy)]
pub(super) struct Timetable {
    start: Instant,
    limit: Option<Duration>,
}

impl Timetable {
    /// Starts the clock.
    pub(super) fn new(limit: Option<Duration>) -> Self {
        Self { start: Instant::now(), limit }
    }

    /// The moment when this share of the time has passed.
    pub(super) fn deadline(self, share: f64) -> Deadline {
        let time = self.limit.map(|limit| Duration::try_from_secs_f64(share * limit.as_secs_f64()));
        time.and_then(Result::ok)
            .map_or_else(Deadline::default, |it| Deadline::after(self.start, it))
    }

    /// The pace of a test on `graph` that should be done by this share of the time.
    pub(super) fn pace(self, graph: &Graph, share: f64) -> Pace {
        let size = (SMALLEST_SIZE + graph.node_count() + graph.edge_count()) as f64;
        let is_hurried = self.limit.is_some_and(|limit| limit.as_secs_f64() < HURRIED * size);
        Pace { deadline: self.deadline(share), is_hurried }
    }

    /// What is left for the sampler, if there is a limit.
    pub(super) fn sampling_time(self, nodes: usize) -> Option<Duration> {
        let needed = FULL_RESERVE[0] + FULL_RESERVE[1] * nodes as f64;
        let reserve = RESERVE.min(needed / self.limit?.as_secs_f64());
        Some(self.deadline(1.0 - reserve).left()?.max(LEAST_SAMPLING))
    }

    pub(super) fn is_overrun(self) -> bool {
        self.deadline(OVERRUN).has_passed()
    }
}
