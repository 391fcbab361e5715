//! The progress bar.

use std::ops::ControlFlow;
use std::sync::atomic::Ordering;
use std::time::{Duration, Instant};

use indicatif::{HumanDuration, ProgressBar, ProgressFinish, ProgressStyle};
use thermodularity::Progress;

use crate::{Result, output, signals};

const STEPS: u64 = 1000;
/// Work that ends sooner than this shows no bar.
const DELAY: Duration = Duration::from_millis(200);

/// A progress callback that draws a bar on a terminal, and cancels the work when a signal asks to.
pub fn watch() -> Result<impl FnMut(Progress) -> ControlFlow<()> + Send> {
    let stop = signals::stop_flag()?;
    let style = ProgressStyle::with_template("{prefix} {bar:30} {percent:>3}%  {msg}")?;
    let bar = ProgressBar::new(STEPS).with_style(style).with_finish(ProgressFinish::AndClear);
    let start = Instant::now();
    let mut stage: (&str, Instant) = ("", start);
    Ok(move |progress: Progress| {
        if stop.load(Ordering::Relaxed) {
            bar.finish_and_clear();
            output::note(format_args!("interrupted: stopping early"));
            return ControlFlow::Break(());
        }
        if progress.stage != stage.0 {
            stage = (progress.stage, Instant::now());
        }
        if start.elapsed() > DELAY {
            bar.set_prefix(progress.stage);
            bar.set_message(time_left(stage.1.elapsed(), progress.fraction));
            bar.set_position((progress.fraction * STEPS as f64) as u64);
        }
        ControlFlow::Continue(())
    })
}

fn time_left(elapsed: Duration, fraction: f64) -> String {
    if fraction < 0.005 {
        return String::new();
    }
    format!("up to {} left", HumanDuration(elapsed.mul_f64(1.0 / fraction - 1.0)))
}
