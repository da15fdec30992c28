//! Having a worker compile a job's text, and making a program of what it hands back.

use super::{Entries, Job};
use crate::driver::trace::{Span, SpanKind};
use crate::error::{Error, ErrorKind, Result};
use crate::objects::{Device, DeviceBinary, Program};
use crate::pipeline::worker::{Request, Worker, WorkerSlot};
use std::time::Instant;

impl Job<'_> {
    /// Does the part of [`compile`](Self::compile) that needs no driver in this process, so that a
    /// batch can do it on another thread. [`adopt`](Self::adopt) does the rest.
    ///
    /// After `None`, call `compile` with no worker: this one has failed, or the cache has the
    /// program by now.
    pub fn compile_ahead(
        &mut self,
        worker: &Worker,
        slot: &mut WorkerSlot,
    ) -> Result<Option<Vec<DeviceBinary>>> {
        let _claim = self.claim_cache_entry();
        let entries = self.store().map(|store| self.read_entries(store));
        if matches!(entries, Some(Entries::Found(_))) {
            return Ok(None);
        }
        self.compile_in_worker(worker, slot)
    }

    /// Fills the cache too. `None` if the worker itself failed, and the caller did not ask for one.
    pub(super) fn compile_in_worker(
        &mut self,
        worker: &Worker,
        slot: &mut WorkerSlot,
    ) -> Result<Option<Vec<DeviceBinary>>> {
        let _span = Span::begin(SpanKind::BuildInWorker, &self.name);
        let start = Instant::now();
        let returned = self.with_fallbacks(|job| match job.ask(worker, slot) {
            Err(error) if error.kind() == ErrorKind::Worker && worker.is_optional() => {
                job.note_unusable_worker(&error);
                Ok(None)
            }
            // A build error would only repeat here, and a crash or hang must not. The failure of a
            // worker that the caller named is theirs to see.
            outcome => outcome.map(Some),
        })?;
        if let Some(binaries) = &returned {
            self.trace_compile(start, true);
            self.save_in_cache(binaries);
        }
        Ok(returned)
    }

    fn ask(&self, worker: &Worker, slot: &mut WorkerSlot) -> Result<Vec<DeviceBinary>> {
        let request = Request::new(&self.devices, self.compilation().code(), &self.options);
        slot.compile(worker, &self.name, &request, &self.devices)
    }

    /// Makes the program in this process, from a worker's binaries.
    pub fn adopt(&mut self, binaries: Vec<DeviceBinary>) -> Result<Program> {
        // The worker has only shown that the compiler survives the program.
        if self.devices.iter().any(Device::refuses_own_binaries) {
            return self.compile_here();
        }
        match self.load_from_worker(&binaries) {
            Ok(program) => Ok(self.finish_compiled(program, &binaries)),
            Err(error) => {
                self.note_unusable_worker(&error);
                self.compile_here()
            }
        }
    }

    fn load_from_worker(&self, returned: &[DeviceBinary]) -> Result<Program> {
        let _span = Span::begin(SpanKind::Load, &self.name);
        let available: Vec<_> = returned.iter().collect();
        let binaries = DeviceBinary::select(&available, &self.identities)
            .map_err(|reason| Error::new(ErrorKind::Worker, reason))?;
        // SAFETY: the worker runs with our rights, and the caller chose it. It has just had these
        // from the driver, and the checksum of its reply shows no damage.
        unsafe { self.program_from(&binaries) }
    }

    pub fn note_unusable_worker(&mut self, reason: &Error) {
        self.note(format!(
            "the worker's result could not be used, so the source was built here: {reason}"
        ));
    }
}
