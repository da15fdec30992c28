//! Builds the programs of a search, round by round, and holds those that it may need again.

use super::strategy::MAX_PROGRAMS;
use super::variant::Variant;
use crate::error::{Error, Result};
use crate::objects::{Bypass, CacheStatus, Context, Program};
use crate::pipeline::{Batch, ProgramBuilder, Series, Worker, WorkerPool};
use std::collections::{BTreeMap, HashMap, HashSet};
use std::sync::Arc;

/// Variants that differ only in a parameter share their build's error.
pub type Built = Result<Program, Arc<Error>>;

pub struct Programs<'a> {
    base: &'a ProgramBuilder,
    context: &'a Context,
    /// By their [numbers](Variant::program_number).
    held: HashMap<usize, Built>,
    workers: WorkerPool,
    /// Why an edit of some program would go unseen.
    pub unseen_edits: Option<String>,
    /// A note for each axis that the source replaces with its own define, which makes all values of
    /// that axis the same program.
    pub overridden_axes: BTreeMap<String, String>,
}

/// Programs that are about to be built.
pub struct Missing<'a> {
    /// One for each builder.
    variants: Vec<&'a Variant>,
    pub builders: Vec<ProgramBuilder>,
    /// Whether the search expects to compile nothing after these.
    pub are_last: bool,
}

impl<'a> Programs<'a> {
    pub fn new(base: &'a ProgramBuilder, context: &'a Context) -> Self {
        Self {
            base,
            context,
            held: HashMap::new(),
            workers: WorkerPool::default(),
            unseen_edits: None,
            overridden_axes: BTreeMap::new(),
        }
    }

    pub fn get(&self, variant: &Variant) -> Option<&Built> {
        self.held.get(&variant.program_number())
    }

    /// What `variants` need, and is not held.
    pub fn missing<'v>(&self, variants: impl IntoIterator<Item = &'v Variant>) -> Missing<'v> {
        let mut numbers = HashSet::new();
        let is_new =
            |own: &&Variant| self.get(own).is_none() && numbers.insert(own.program_number());
        let variants: Vec<_> = variants.into_iter().filter(is_new).collect();
        let builders = variants.iter().map(|own| own.builder(self.base)).collect();
        Missing {
            variants,
            builders,
            are_last: true,
        }
    }

    /// A program is not compiled if `is_wanted` says no to its index when its turn comes.
    /// `on_built` is told how many are done. The error is that of a build which ends the search.
    pub fn build(
        &mut self,
        missing: Missing<'_>,
        is_wanted: &(dyn Fn(usize) -> bool + Sync),
        mut on_built: impl FnMut(usize),
    ) -> Result<()> {
        let mut batch = Batch::new().on_progress(|built| on_built(built.finished));
        // Unusual defines are what crashes a compiler, so none compiles in this process.
        if let Some(worker) = Worker::implicit() {
            batch = batch.worker(worker);
        }
        let series = Series {
            workers: &self.workers,
            is_last: missing.are_last,
            is_wanted,
        };
        let builders: Vec<_> = missing.builders.iter().collect();
        let results = batch.build_in_series(self.context, &builders, Some(series));
        for (variant, result) in missing.variants.into_iter().zip(results) {
            match result {
                Some(Err(error)) if error.ends_search() => return Err(error),
                Some(result) => self.hold(variant, result),
                None => {}
            }
        }
        Ok(())
    }

    /// Builds one program as any start would, since it has built before.
    pub fn build_again(&mut self, variant: &Variant) -> Built {
        if self.get(variant).is_none() {
            self.hold(variant, variant.builder(self.base).build(self.context));
        }
        self.held[&variant.program_number()].clone()
    }

    /// The program of a variant that has worked.
    pub fn take(&mut self, variant: &Variant) -> Result<Program> {
        match self.held.remove(&variant.program_number()) {
            Some(Ok(program)) => Ok(program),
            _ => variant.builder(self.base).build(self.context),
        }
    }

    fn hold(&mut self, variant: &Variant, result: Result<Program>) {
        if let Ok(program) = &result {
            self.look_for_obstacles(variant, program);
        }
        (self.held).insert(variant.program_number(), result.map_err(Arc::new));
    }

    fn look_for_obstacles(&mut self, variant: &Variant, program: &Program) {
        if let CacheStatus::Bypassed(
            reason @ (Bypass::DriverIncludes(_)
            | Bypass::UncheckedOptions
            | Bypass::DriverVariable(_)),
        ) = program.cache_status()
        {
            self.unseen_edits = Some(reason.to_string());
        }
        let warnings = program.warnings().unwrap_or_default();
        for name in variant.define_axes().map(|axis| &axis.name) {
            let sign = format!("'{name}' macro redefined");
            let found = warnings.iter().find(|warning| warning.compiler_says(&sign));
            if let Some(place) = found.and_then(|warning| warning.location()) {
                let note = format!(
                    "{place} defines `{name}` again, so that axis may do nothing, and the winner was \
                     not stored: put it under `#ifndef {name}`"
                );
                self.overridden_axes.insert(name.clone(), note);
            }
        }
    }

    /// If it holds many, it lets go of all but those of `leaders`.
    pub fn make_room<'v>(&mut self, leaders: impl Iterator<Item = &'v Variant>) {
        if self.held.len() >= MAX_PROGRAMS {
            let kept: HashSet<usize> = leaders.map(Variant::program_number).collect();
            self.held.retain(|number, _| kept.contains(number));
        }
    }
}
