//! A worker as users see it: which executable, and how long it may take.

use super::child;
use crate::driver::original_driver_list;
use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::thread;
use std::time::Duration;

/// Whether this process has called [`Worker::init`], so that it can be its own worker.
static IS_INITIALISED: AtomicBool = AtomicBool::new(false);

/// An executable that compiles programs for this process.
///
/// Most drivers compile one program at a time in a process, so workers are how a
/// [`Batch`](crate::Batch) uses all cores. A compiler that crashes or hangs in one is an error for
/// that program alone. No worker outlives the process that started it.
///
/// ```no_run
/// use opencl_program::{Context, ProgramBuilder, Worker};
/// use std::time::Duration;
///
/// fn main() -> opencl_program::Result<()> {
///     let worker = Worker::init().timeout(Duration::from_secs(60));
///     let context = Context::for_default_device()?;
///     let program = ProgramBuilder::new().file("generated.cl").worker(worker).build(&context)?;
///     Ok(())
/// }
/// ```
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Worker {
    /// `None` for this process's own executable.
    pub(super) executable: Option<PathBuf>,
    /// What leads a test harness to the test that serves.
    pub(super) arguments: Vec<String>,
    pub(super) timeout: Option<Duration>,
    /// Nobody asked for it, so a build goes on without it if it cannot start.
    optional: bool,
}

impl Worker {
    const THIS_EXECUTABLE: Self = Self {
        executable: None,
        arguments: Vec::new(),
        timeout: None,
        optional: false,
    };

    /// Lets this executable be its own worker. Call it first in `main`, or in a test call
    /// [`init_in_test`](Self::init_in_test).
    ///
    /// In a process that was started as a worker, it serves and never returns. Otherwise it returns
    /// at once, and from then on batches use workers wherever those are faster than threads.
    /// They compile in this process too, so name the result as their worker to survive a crash.
    pub fn init() -> Self {
        let worker = Self::serve_or_return();
        IS_INITIALISED.store(true, Relaxed);
        worker
    }

    /// [`init`](Self::init) for a `#[test]`, which has no `main` of its own. Call it first in the
    /// test, on the test's own thread, and name the result as a builder's or batch's worker.
    ///
    /// The worker runs that one test as far as this call. With `init` it would run all the others
    /// too.
    #[must_use]
    pub fn init_in_test() -> Self {
        // The standard harness names each thread after its test.
        let test = thread::current().name().unwrap_or_default().to_owned();
        let flags = ["--exact", "--include-ignored", "--nocapture"].map(str::to_owned);
        Self {
            arguments: flags.into_iter().chain([test]).collect(),
            ..Self::serve_or_return()
        }
    }

    fn serve_or_return() -> Self {
        child::serve_if_worker();
        // Remember `OCL_ICD_FILENAMES` for our workers, before another crate can load OpenCL and
        // cut it short.
        original_driver_list();
        Self::THIS_EXECUTABLE
    }

    /// A `clprog` of the same version as this crate, or any such executable that calls
    /// [`init`](Self::init). A bare name is looked for in `PATH`.
    ///
    /// It runs with your rights, as any `Command` would, and the binaries that it returns are
    /// loaded into this process.
    #[must_use]
    pub fn at(executable: impl Into<PathBuf>) -> Self {
        Self {
            executable: Some(executable.into()),
            ..Self::THIS_EXECUTABLE
        }
    }

    /// Stops the compile of any one program after this long. There is no limit by default.
    #[must_use]
    pub fn timeout(self, timeout: Duration) -> Self {
        Self {
            timeout: Some(timeout),
            ..self
        }
    }

    /// The worker that a batch may use unasked: this executable, if it has called
    /// [`init`](Self::init).
    pub(crate) fn implicit() -> Option<Self> {
        IS_INITIALISED.load(Relaxed).then_some(Self {
            optional: true,
            ..Self::THIS_EXECUTABLE
        })
    }

    pub(in crate::pipeline) fn is_optional(&self) -> bool {
        self.optional
    }
}
