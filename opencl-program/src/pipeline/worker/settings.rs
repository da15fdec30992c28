//! A worker as users see it: which executable, and how long it may take.

use super::child;
use crate::driver::original_driver_list;
use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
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
    pub(super) timeout: Option<Duration>,
    /// Nobody asked for it, so a build goes on without it if it cannot start.
    optional: bool,
}

impl Worker {
    /// Lets this executable be its own worker. Call it first in `main`.
    ///
    /// In a process that was started as a worker, it serves and never returns. Otherwise it returns
    /// at once, and from then on batches use workers wherever those are faster than threads.
    pub fn init() -> Self {
        child::serve_if_worker();
        // Remember `OCL_ICD_FILENAMES` for our workers, before another crate can load OpenCL and
        // cut it short.
        original_driver_list();
        IS_INITIALISED.store(true, Relaxed);
        Self {
            executable: None,
            timeout: None,
            optional: false,
        }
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
            timeout: None,
            optional: false,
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
    pub(in crate::pipeline) fn implicit() -> Option<Self> {
        IS_INITIALISED.load(Relaxed).then_some(Self {
            executable: None,
            timeout: None,
            optional: true,
        })
    }

    pub(in crate::pipeline) fn is_optional(&self) -> bool {
        self.optional
    }
}
