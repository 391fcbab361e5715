//! Long work on threads of its own, while Python waits for signals and shows the progress.

use std::ops::ControlFlow;
use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{Receiver, RecvTimeoutError, channel};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use pyo3::exceptions::{PyOSError, PyRuntimeError, PyValueError};
use pyo3::prelude::*;
use thermodularity::Progress;

use crate::error::guarded;
use crate::options::Options;

const POLL: Duration = Duration::from_millis(50);
/// Work that has not stopped this long after an interrupt is left to stop by itself, unless it has
/// a checkpoint to write.
const GRACE: Duration = Duration::from_millis(400);
/// As much as the command's main thread has.
const STACK_BYTES: usize = 8 << 20;
const MAX_THREADS: usize = 1024;

/// The line between the work and the Python thread that waits for it.
#[derive(Clone, Default)]
pub struct Watch(Arc<Shared>);

#[derive(Default)]
struct Shared {
    progress: Mutex<Option<Progress>>,
    is_cancelled: AtomicBool,
    failure: Mutex<Option<PyErr>>,
}

impl Watch {
    /// The library's progress callback.
    pub fn callback(&self) -> impl FnMut(Progress) -> ControlFlow<()> + Send + use<> {
        let watch = self.clone();
        move |progress| {
            watch.0.progress.lock().into_iter().for_each(|mut latest| *latest = Some(progress));
            if watch.is_cancelled() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        }
    }

    pub fn is_cancelled(&self) -> bool {
        self.0.is_cancelled.load(Ordering::Relaxed)
    }

    /// Stops the work because the user's own Python code raised this exception.
    pub fn fail(&self, error: PyErr) {
        self.0.failure.lock().into_iter().zip([error]).for_each(|(mut first, error)| {
            first.get_or_insert(error);
        });
        self.0.is_cancelled.store(true, Ordering::Relaxed);
    }

    /// Runs `work` without the GIL, with the options `threads` and `progress`.
    pub fn run<T: Send + 'static>(
        &self,
        options: &Options,
        work: impl FnOnce() -> thermodularity::Result<T> + Send + 'static,
    ) -> PyResult<T> {
        let (py, show) = (options.py(), options.get::<Py<PyAny>>("progress", "callable")?);
        let (sender, mut receiver) = channel();
        let pool = pool(options.count("threads")?)?;
        pool.spawn(move || _ = sender.send(guarded(work)));
        loop {
            match wait(py, &mut receiver, POLL) {
                Ok(outcome) => return take(&self.0.failure).map_or(outcome, Err),
                Err(RecvTimeoutError::Timeout) => {}
                Err(_) => return Err(PyRuntimeError::new_err("the work ended without a result")),
            }
            if let Err(error) = py.check_signals().and_then(|()| self.tell(py, show.as_ref())) {
                self.0.is_cancelled.store(true, Ordering::Relaxed);
                let has_checkpoint = options.get::<PathBuf>("checkpoint", "a path")?.is_some();
                while wait(py, &mut receiver, GRACE)
                    .is_err_and(|it| it == RecvTimeoutError::Timeout)
                    && has_checkpoint
                {
                    py.check_signals()?;
                }
                return Err(error);
            }
        }
    }

    fn tell(&self, py: Python, show: Option<&Py<PyAny>>) -> PyResult<()> {
        let Some((show, progress)) = show.zip(take(&self.0.progress)) else { return Ok(()) };
        show.call1(py, (progress.stage, progress.fraction)).map(drop)
    }
}

fn wait<T: Send>(
    py: Python,
    from: &mut Receiver<T>,
    time: Duration,
) -> Result<T, RecvTimeoutError> {
    py.detach(move || from.recv_timeout(time))
}

fn take<T>(slot: &Mutex<Option<T>>) -> Option<T> {
    slot.lock().ok()?.take()
}

/// Each call has its own pool, since the threads of a lasting one would not survive a fork.
fn pool(threads: Option<usize>) -> PyResult<rayon::ThreadPool> {
    if threads.is_some_and(|threads| !(1..=MAX_THREADS).contains(&threads)) {
        return Err(PyValueError::new_err(format!("`threads` must be from 1 to {MAX_THREADS}")));
    }
    let builder = rayon::ThreadPoolBuilder::new().num_threads(threads.unwrap_or(0));
    let pool = builder.stack_size(STACK_BYTES).build();
    pool.map_err(|error| PyOSError::new_err(format!("cannot start the threads: {error}")))
}
