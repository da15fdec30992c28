//! Compiling a job's text, and saving the result in the cache.

use super::{CacheUse, Job, policy};
use crate::driver::Quirks;
use crate::driver::trace::{Span, SpanKind};
use crate::error::{Error, Result};
use crate::objects::info::Version;
use crate::objects::{
    Bypass, CacheStatus, CodeKind, Compilation, Compiled, Device, DeviceBinary, Origin, Program,
};
use crate::pipeline::cache::Claim;
use crate::pipeline::worker::{Worker, WorkerSlot};
use crate::text::{ResolvedSource, SourceMap};
use std::borrow::Cow;
use std::hash::{BuildHasher, RandomState};
use std::time::{Instant, SystemTime};

impl Job<'_> {
    /// Compiles the source and fills the cache. If there is a `worker`, it compiles, and `slot`
    /// keeps its process for the next job.
    pub fn compile(&mut self, worker: Option<&Worker>, slot: &mut WorkerSlot) -> Result<Program> {
        let _claim = self.claim_cache_entry();
        // Another process may have saved the program since `load`, most likely while we waited for
        // it to give up its claim.
        if let Some(program) = self.load_from_cache() {
            return Ok(program);
        }
        if let Some(worker) = worker
            && let Some(binaries) = self.compile_in_worker(worker, slot)?
        {
            return self.adopt(binaries);
        }
        self.compile_here()
    }

    pub(super) fn compile_here(&mut self) -> Result<Program> {
        let _span = Span::begin(SpanKind::Build, &self.name);
        let start = Instant::now();
        let mut compiled = self.with_fallbacks(|job| match job.store() {
            Some(_) => job.compilation().build_for_saving(),
            None => job.compilation().build(),
        })?;
        self.trace_compile(start, false);
        let binaries = self.binaries_to_save(&mut compiled);
        self.save_in_cache(&binaries);
        Ok(self.finish_compiled(compiled.program, &binaries))
    }

    /// One for each device, or none.
    fn binaries_to_save(&mut self, compiled: &mut Compiled) -> Vec<DeviceBinary> {
        if self.quirks().binary_is_costly && compiled.bitcode.is_none() {
            self.leave_saving_to_driver();
        }
        if self.store().is_none() {
            return Vec::new();
        }
        compiled.take_binaries().unwrap_or_else(|error| {
            self.note(format!("the driver gave no binary to cache: {error}"));
            Vec::new()
        })
    }

    /// Bypasses the cache from here on, unless the caller wants every program saved.
    fn leave_saving_to_driver(&mut self) {
        if self.store().is_some_and(|store| !store.always_saves()) {
            self.cache = CacheUse::Bypassed(Bypass::LeftToDriver);
        }
    }

    /// Runs `attempt` until it succeeds, or until nothing of ours can be the cause of its failure.
    pub(super) fn with_fallbacks<T>(
        &mut self,
        mut attempt: impl FnMut(&mut Self) -> Result<T>,
    ) -> Result<T> {
        loop {
            let error = match attempt(self) {
                Ok(made) => return Ok(made),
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

    /// There is a binary for each device, or none.
    pub(super) fn finish_compiled(
        &mut self,
        program: Program,
        binaries: &[DeviceBinary],
    ) -> Program {
        self.note_fallbacks();
        let status = match &self.cache {
            CacheUse::Open(_) => CacheStatus::Miss,
            CacheUse::Bypassed(reason) => CacheStatus::Bypassed(reason.clone()),
        };
        let binaries: Vec<_> = binaries.iter().collect();
        let origin = match self.module {
            Some(_) => Origin::Il,
            None => Origin::Source,
        };
        self.attach_record(&program, &binaries, origin, status);
        program
    }

    pub(super) fn trace_compile(&self, start: Instant, worker: bool) {
        let seconds = start.elapsed().as_secs_f64();
        tracing::info!(program = self.name, seconds, worker, "compiled");
    }

    pub(super) fn quirks(&self) -> &'static Quirks {
        self.context.driver().quirks()
    }

    /// Waits for any other process that is compiling this program, and makes later ones wait for
    /// us. The first device's entry stands for all.
    ///
    /// Where saving is left to the driver, it bypasses the cache from here on, and claims nothing.
    pub(super) fn claim_cache_entry(&mut self) -> Option<Claim> {
        if !self.devices.iter().all(Device::binary_pays) {
            self.leave_saving_to_driver();
        }
        let key = self.cache_keys().next()?;
        match self.store()?.claim(key) {
            Ok(claim) => claim,
            Err(reason) => {
                self.note(reason);
                None
            }
        }
    }

    pub(super) fn compilation(&self) -> Compilation<'_> {
        let code = match &self.module {
            Some(module) => (CodeKind::Spirv, Cow::Borrowed(&module.bytes[..])),
            None => (CodeKind::Text, self.text_for_driver()),
        };
        // SAFETY: the caller of `spirv` or `spirv_file` vouches for a module.
        unsafe { Compilation::new(self.context, &self.devices, code, &self.options) }
    }

    /// The resolved text, with what this driver needs besides.
    fn text_for_driver(&self) -> Cow<'_, [u8]> {
        // Without a source, `load` has given the program or an error, and nothing is compiled.
        let Some(source) = &self.source else {
            return Cow::default();
        };
        let mut text = Cow::Borrowed(source.text());
        if let Some(comment) = self.comment_for_drivers_cache(source) {
            // The first line is a directive of ours. After the last, a comment would draw the error
            // for a missing `}` away from the user's own lines.
            let end = memchr::memchr(b'\n', &text).unwrap_or(0);
            text.to_mut().splice(end..end, comment.into_bytes());
        }
        // OpenCL C 1.1 would round the table to `float`, since the source's own pragma comes later.
        if self.context.version() < Version::V1_2
            && self.builder.config.options.has_table_of_doubles()
        {
            let pragma = "#pragma OPENCL EXTENSION cl_khr_fp64 : enable\n";
            text.to_mut().splice(..0, pragma.bytes());
        }
        text
    }

    /// Where the driver's own cache could give old code: a random comment, or one that follows the
    /// headers in the system's folders.
    fn comment_for_drivers_cache(&self, source: &ResolvedSource) -> Option<String> {
        let (cache, platform) = (self.builder.cache.as_ref(), self.context.platform());
        if policy::must_defeat_driver_cache(source, &self.options, cache, platform) {
            return Some(format!(
                " // {:x}",
                RandomState::new().hash_one(SystemTime::now())
            ));
        }
        self.system_headers.map(|headers| format!(" // {headers}"))
    }

    pub(super) fn save_in_cache(&mut self, binaries: &[DeviceBinary]) {
        let Some(store) = self.store() else {
            return;
        };
        let write = |binary: &DeviceBinary| {
            store.write(&self.name, self.cache_key(&binary.identity), binary)
        };
        if let Err(error) = binaries.iter().try_for_each(write) {
            self.note(format!("the program was not saved in the cache: {error}"));
        }
    }

    /// Points a build error at the builder's own files.
    fn explain(&self, error: Error) -> Error {
        tracing::debug!(program = self.name, kind = ?error.kind(), "build failed");
        let Some(source) = &self.source else {
            let options = &self.builder.config.options;
            return error.for_builder(&self.name, options, &SourceMap::default());
        };
        let error = error.for_builder(&self.name, &self.builder.config.options, &source.map);
        self.builder.with_suggestions(error)
    }
}
