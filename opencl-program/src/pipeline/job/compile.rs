//! Compiling a job's text, here or in a worker, and saving the result in the cache.

use super::{CacheUse, Job, policy};
use crate::driver::Quirks;
use crate::error::{Error, ErrorKind, Result};
use crate::objects::{DeviceBinary, Origin, Program, WithCode};
use crate::pipeline::cache::Claim;
use crate::pipeline::record::{Bypass, CacheStatus};
use crate::pipeline::worker::{Request, Worker, WorkerSlot};
use std::borrow::Cow;
use std::hash::{BuildHasher, RandomState};
use std::time::{Instant, SystemTime};

struct Compiled {
    program: Program,
    /// One for each device, or none. They have their code whenever the cache is in use.
    binaries: Vec<DeviceBinary>,
}

impl Job<'_> {
    /// Compiles the source and fills the cache. If there is a `worker`, it compiles, and `slot`
    /// keeps its process for the next job.
    pub fn compile(&mut self, worker: Option<&Worker>, slot: &mut WorkerSlot) -> Result<Program> {
        if let Some(store) = self.store()
            && policy::leaves_saving_to_driver(self.quirks(), store, self.removed_damaged_entry)
        {
            self.cache = CacheUse::Bypassed(Bypass::LeftToDriver);
        }
        let _claim = self.claim_cache_entry();
        // Another process may have saved the program since `load`, most likely while we waited for
        // it to give up its claim.
        if let Some(program) = self.load_from_cache() {
            return Ok(program);
        }

        let start = Instant::now();
        let Compiled { program, binaries } = self.compile_with_fallbacks(worker, slot)?;
        self.note_fallbacks();
        tracing::info!(
            program = self.name,
            seconds = start.elapsed().as_secs_f64(),
            worker = worker.is_some(),
            "compiled"
        );

        if let Err(error) = self.save_in_cache(&binaries) {
            self.note(format!("the program was not saved in the cache: {error}"));
        }
        let status = match &self.cache {
            CacheUse::Open(_) => CacheStatus::Miss,
            CacheUse::Bypassed(reason) => CacheStatus::Bypassed(reason.clone()),
        };
        let binaries: Vec<_> = binaries.iter().collect();
        self.attach_record(&program, &binaries, Origin::Source, status);
        Ok(program)
    }

    fn compile_with_fallbacks(
        &mut self,
        worker: Option<&Worker>,
        slot: &mut WorkerSlot,
    ) -> Result<Compiled> {
        loop {
            let outcome = match worker {
                Some(worker) => self.compile_in_worker(worker, slot),
                None => self.compile_here(),
            };
            let error = match outcome {
                Ok(compiled) => return Ok(compiled),
                Err(error) => self.explain(error),
            };
            let Some(fallback) = self.fall_back(&error) else {
                let earlier = self.failures.drain(..).rev();
                return Err(earlier.fold(error, |after, (before, fallback)| {
                    fallback.clearer_error(before, after)
                }));
            };
            self.failures.push((error, fallback));
        }
    }

    pub(super) fn quirks(&self) -> &'static Quirks {
        self.context.driver().quirks()
    }

    /// Waits for any other process that is compiling this program, and makes later ones wait for
    /// us. The first device's entry stands for all.
    fn claim_cache_entry(&mut self) -> Option<Claim> {
        let key = self.cache_keys().next()?;
        match self.store()?.claim(key) {
            Ok(claim) => claim,
            Err(reason) => {
                self.note(reason);
                None
            }
        }
    }

    fn compile_here(&mut self) -> Result<Compiled> {
        let program = self.build_text(&self.text_for_driver())?;
        let mut binaries = Vec::new();
        if self.store().is_some() {
            match DeviceBinary::all_of(&program, WithCode::Yes) {
                Ok(all) => binaries = all,
                Err(error) => self.note(format!("the driver gave no binary to cache: {error}")),
            }
        }
        Ok(Compiled { program, binaries })
    }

    fn compile_in_worker(&mut self, worker: &Worker, slot: &mut WorkerSlot) -> Result<Compiled> {
        let with_code = policy::worker_returns_code(self.quirks(), self.store());
        let text = self.text_for_driver();
        let request = Request::new(&self.devices, &text, &self.options, with_code);
        let binaries = match slot.compile(worker, &self.name, &request, &self.devices) {
            Ok(binaries) => binaries,
            // The worker itself failed, and the caller did not ask for one.
            Err(error) if error.kind() == ErrorKind::Worker && worker.is_optional() => {
                return self.compile_here_instead(&error);
            }
            // A build error would only repeat here, and a crash or hang must not. The failure of a
            // worker that the caller named is theirs to see.
            Err(error) => return Err(error),
        };
        let program = match with_code {
            // This is quick, since the worker has filled the driver's own cache.
            WithCode::No => self.build_text(&text)?,
            WithCode::Yes => match self.load_from_worker(&binaries) {
                Ok(program) => program,
                Err(error) => return self.compile_here_instead(&error),
            },
        };
        Ok(Compiled { program, binaries })
    }

    fn load_from_worker(&self, returned: &[DeviceBinary]) -> Result<Program> {
        let available: Vec<_> = returned.iter().collect();
        let binaries = DeviceBinary::select(&available, &self.identities)
            .map_err(|reason| Error::new(ErrorKind::Worker, reason))?;
        // SAFETY: the worker runs with our rights, and the caller chose it. It has just had these
        // from the driver, and the checksum of its reply shows no damage.
        unsafe { self.program_from(&binaries) }
    }

    fn compile_here_instead(&mut self, reason: &Error) -> Result<Compiled> {
        self.note(format!(
            "the worker's result could not be used, so the source was built here: {reason}"
        ));
        self.compile_here()
    }

    fn build_text(&self, text: &[u8]) -> Result<Program> {
        Program::build_text(self.context, &self.devices, text, &self.options)
    }

    /// The resolved text. It gets a random comment where the driver's own cache must not answer.
    fn text_for_driver(&self) -> Cow<'_, [u8]> {
        // Without a source, `load` has given the program or an error, and nothing is compiled.
        let Some(source) = &self.source else {
            return Cow::default();
        };
        if !policy::must_defeat_driver_cache(source, &self.options, self.context.platform()) {
            return Cow::Borrowed(source.text());
        }
        let random = RandomState::new().hash_one(SystemTime::now());
        let comment = format!("// {random:x}\n");
        Cow::Owned([source.text(), comment.as_bytes()].concat())
    }

    fn save_in_cache(&self, binaries: &[DeviceBinary]) -> Result<()> {
        let Some(store) = self.store() else {
            return Ok(());
        };
        for binary in binaries {
            store.write(&self.name, self.fingerprint, binary)?;
        }
        Ok(())
    }

    /// Points a build error at the builder's own files.
    fn explain(&self, error: Error) -> Error {
        tracing::debug!(program = self.name, kind = ?error.kind(), "build failed");
        match &self.source {
            Some(source) => {
                error.for_builder(&self.name, &self.builder.config.options, &source.map)
            }
            None => error,
        }
    }
}
