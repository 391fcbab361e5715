//! The network's score beside those of its null networks.

use crate::analysis::Significance;
use crate::error::Result;
use crate::report::plot::colour::{FAINT, INK};
use crate::report::plot::{Chart, Svg};

/// A histogram of the null scores, if there are any.
pub(crate) fn picture(test: &Significance) -> Result<Option<Svg>> {
    let scores = || test.null_scores.iter().copied();
    let (Some(low), Some(high)) = (scores().reduce(f64::min), scores().reduce(f64::max)) else {
        return Ok(None);
    };
    let mut counts = vec![0.0; test.null_scores.len().isqrt().min(30)];
    // However alike the scores are, the bars must be wide enough to see.
    let span = (high.max(test.score) - low.min(test.score)).max(1e-3 * high.abs()).max(1e-9);
    let width = ((high - low) / counts.len() as f64).max(span / 60.0);
    let last = (((high - low) / width) as usize).min(counts.len() - 1);
    counts.truncate(last + 1);
    scores().for_each(|score| counts[(((score - low) / width) as usize).min(last)] += 1.0);

    let bars = counts.iter().enumerate().flat_map(|(bin, &count)| {
        let [left, right] = [bin, bin + 1].map(|edge| low + edge as f64 * width);
        [(left, count), (right, count)]
    });
    let outline =
        [(low, 0.0)].into_iter().chain(bars).chain([(low + counts.len() as f64 * width, 0.0)]);
    // From this height, the ticks are whole numbers.
    let tallest = counts.iter().copied().fold(4.0, f64::max);
    let mut chart = Chart::new("modularity Q", "number of random networks");
    let nulls = chart.add("random networks", outline.map(Into::into).collect());
    (nulls.colour, nulls.is_filled) = (FAINT, true);
    let own = [(test.score, 0.0).into(), (test.score, tallest).into()];
    chart.add("this network", own.into()).colour = INK;
    chart.svg().map(Some)
}
