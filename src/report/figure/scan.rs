//! The best partition against the resolution.

use crate::error::Result;
use crate::optimize::{Profile, Step};
use crate::report::plot::axis::Scale;
use crate::report::plot::{Chart, Svg};

const RESOLUTION: &str = "resolution γ";

/// The number of communities, as steps. A wide step is a scale that the network favours.
pub(super) fn communities(profile: &Profile) -> Result<Svg> {
    let stairs = |least: usize| -> Vec<(f64, f64)> {
        let tread = |step: &Step| {
            let count = step.partition.sizes().into_iter().filter(|&size| size >= least).count();
            [step.from, step.to].map(|gamma| (gamma, count as f64))
        };
        profile.steps.iter().flat_map(tread).collect()
    };
    let (all, proper) = (stairs(1), stairs(2));
    let mut chart = Chart::new(RESOLUTION, "number of communities");
    if profile.steps.iter().all(|step| step.from > 0.0) {
        chart.scales[0] = Scale::Logarithmic { decades: f64::INFINITY };
    }
    // From this height, the ticks are whole numbers.
    chart.reach[1] = vec![0.0, 4.0];
    if all == proper {
        return chart.line("", all).svg();
    }
    chart.line("all", all).line("without lone nodes", proper).svg()
}

/// Q at the ends of the steps, joined by straight lines.
pub(super) fn modularity(profile: &Profile) -> Result<Svg> {
    let ends = |step: &Step| [(step.from, step.modularity[0]), (step.to, step.modularity[1])];
    Chart::new(RESOLUTION, "highest modularity Q")
        .line("", profile.steps.iter().flat_map(ends))
        .svg()
}
