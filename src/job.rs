//! What every long computation shares: a seed, threads, and a callback that can cancel it.

use std::ops::ControlFlow;
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use crate::error::{Error, Result, check_limit};

const DEFAULT_SEED: u64 = 0;
const MAX_THREADS: usize = 1024;
const REPORT_INTERVAL: Duration = Duration::from_millis(50);

/// How far a computation has come.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Progress {
    /// What is being done, such as `"sampling"`.
    pub stage: &'static str,
    /// The share of the stage's budget that is spent, from 0 to 1. A stage may finish early.
    pub fraction: f64,
}

type Callback<'a> = Box<dyn FnMut(Progress) -> ControlFlow<()> + Send + 'a>;

/// Carries progress from any thread to the user's callback, and its answer back.
#[derive(Default)]
pub(crate) struct Monitor<'a> {
    listener: Option<Mutex<(Callback<'a>, Instant)>>,
    cancelled: AtomicBool,
}

impl<'a> Monitor<'a> {
    pub(crate) fn new(callback: impl FnMut(Progress) -> ControlFlow<()> + Send + 'a) -> Self {
        let listener = Mutex::new((Box::new(callback) as Callback<'a>, Instant::now()));
        Self { listener: Some(listener), cancelled: AtomicBool::new(false) }
    }

    /// A monitor for a part of some work, which stops once `proceed` says no. The part's own stage
    /// and progress are not passed on.
    pub(crate) fn relay(proceed: impl Fn() -> bool + Send + 'a) -> Self {
        Self::new(move |_| match proceed() {
            true => ControlFlow::Continue(()),
            false => ControlFlow::Break(()),
        })
    }

    /// Tells the callback if it is due, and returns whether to go on. Cheap enough to call often.
    pub(crate) fn proceed(&self, stage: &'static str, fraction: f64) -> bool {
        if let Some(Ok(mut listener)) = self.listener.as_ref().map(Mutex::try_lock) {
            let (callback, due) = &mut *listener;
            if !self.is_cancelled() && Instant::now() >= *due {
                let answer = callback(Progress { stage, fraction: fraction.clamp(0.0, 1.0) });
                self.cancelled.store(answer.is_break(), Ordering::Relaxed);
                *due = Instant::now() + REPORT_INTERVAL;
            }
        }
        !self.is_cancelled()
    }

    pub(crate) fn is_cancelled(&self) -> bool {
        self.cancelled.load(Ordering::Relaxed)
    }
}

/// When a piece of work should end. The default is never.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Deadline(Option<Instant>);

impl Deadline {
    pub(crate) fn after(start: Instant, time: Duration) -> Self {
        Self(start.checked_add(time))
    }

    /// The time that is left, if there is a limit.
    pub(crate) fn left(self) -> Option<Duration> {
        self.0.map(|end| end.saturating_duration_since(Instant::now()))
    }

    pub(crate) fn has_passed(self) -> bool {
        self.left() == Some(Duration::ZERO)
    }
}

/// How work that decides for itself when it is done keeps to a time limit. The default has none.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Pace {
    /// From here on, only what a result cannot do without is finished.
    pub(crate) deadline: Deadline,
    /// Whether the time is so short that the optimiser should be quick from the start.
    pub(crate) is_hurried: bool,
}

/// The settings that all entry points have. [`job_setters`] writes their setters.
pub(crate) struct Job<'a> {
    pub(crate) seed: u64,
    pub(crate) threads: Option<usize>,
    pub(crate) monitor: Monitor<'a>,
}

impl Default for Job<'_> {
    fn default() -> Self {
        Self { seed: DEFAULT_SEED, threads: None, monitor: Monitor::default() }
    }
}

impl Job<'_> {
    /// Runs `work` with the chosen number of threads at rayon's disposal.
    pub(crate) fn run<T: Send>(&self, work: impl FnOnce() -> Result<T> + Send) -> Result<T> {
        let Some(threads) = self.threads else { return work() };
        if threads == 0 {
            return Err(Error::parameter("the number of threads", 0.0, "at least 1"));
        }
        check_limit("the number of threads", threads, MAX_THREADS, "use one for each core")?;
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build();
        pool.map_err(|error| Error::Threads(error.to_string()))?.install(work)
    }
}

/// Writes `seed`, `threads` and `progress` for a builder with a lifetime `'a` and a field `job`.
macro_rules! job_setters {
    () => {
        /// Sets the seed. The default is 0, so runs repeat unless you change it.
        pub fn seed(mut self, seed: u64) -> Self {
            self.job.seed = seed;
            self
        }

        /// Sets the number of threads. The default is rayon's current pool, normally one thread
        /// for each core. The result does not depend on it, unless time is the budget.
        pub fn threads(mut self, threads: usize) -> Self {
            self.job.threads = Some(threads);
            self
        }

        /// Calls `callback` at the start and then up to 20 times a second, from any thread.
        /// If it returns `ControlFlow::Break(())`, the run stops and returns what it has.
        pub fn progress(
            mut self,
            callback: impl FnMut($crate::job::Progress) -> std::ops::ControlFlow<()> + Send + 'a,
        ) -> Self {
            self.job.monitor = $crate::job::Monitor::new(callback);
            self
        }
    };
}
pub(crate) use job_setters;
