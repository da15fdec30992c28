//! Reading every combination of every program, on several threads.

use super::clang::{Bodies, Clang};
use super::merge::Space;
use super::model::Types;
use super::program::Given;
use super::read::{Job, Member, SharedTypes};
use crate::driver::no_thread_error;
use crate::error::{Error, Result};
use std::num::NonZero;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread;

/// libclang evaluates a constant on the calling thread, and recurses for each of its operators.
const STACK_BYTES: usize = 64 << 20;

/// For each program, a member for each combination. The error is that of the first one that fails.
pub fn read_all(programs: &[Given], checked_bodies: Bodies) -> Result<(Vec<Vec<Member>>, Types)> {
    let mut jobs = Vec::new();
    let mut counts = Vec::new();
    for program in programs {
        let own = jobs_of(program, checked_bodies)?;
        counts.push(own.len());
        jobs.extend(own);
    }
    let types = SharedTypes::default();
    let mut members = run(&jobs, &types)?.into_iter();
    let by_program = counts
        .into_iter()
        .map(|count| members.by_ref().take(count).collect());
    Ok((by_program.collect(), types.into_inner()))
}

fn jobs_of(program: &Given, checked_bodies: Bodies) -> Result<Vec<Job<'_>>> {
    let Given {
        name,
        builder,
        varies,
    } = program;
    let builder = varies.with_defaults(builder.clone())?;
    let combinations = varies.combinations()?;
    let space = Space::new(varies);
    let job = |(position, options)| Job {
        title: match space.describe(position) {
            words if words.is_empty() => format!("the program `{name}`"),
            words => format!("the program `{name}` where {words}"),
        },
        builder: builder.clone().options(options),
        varies,
        checked_bodies,
    };
    Ok(combinations.iter().enumerate().map(job).collect())
}

fn run(jobs: &[Job<'_>], types: &SharedTypes) -> Result<Vec<Member>> {
    // This thread goes first, since other code may have loaded a libclang on it.
    let clang = Clang::load()?.for_other_threads();
    let next = AtomicUsize::new(0);
    let work = || {
        let clang = clang.on_this_thread();
        let mut done = Vec::new();
        loop {
            let position = next.fetch_add(1, Ordering::Relaxed);
            let Some(job) = jobs.get(position) else {
                return done;
            };
            let outcome = job.run(&clang, types);
            if outcome.is_err() {
                next.store(jobs.len(), Ordering::Relaxed);
            }
            done.push((position, outcome));
        }
    };
    let count = thread::available_parallelism()
        .map_or(1, NonZero::get)
        .min(jobs.len());
    let mut done = thread::scope(|scope| {
        let start = |_| {
            thread::Builder::new()
                .stack_size(STACK_BYTES)
                .spawn_scoped(scope, work)
        };
        let threads = (0..count).map(start).collect::<Result<Vec<_>, _>>();
        let threads = threads.map_err(no_thread_error)?;
        let finish = |thread: thread::ScopedJoinHandle<'_, _>| {
            thread
                .join()
                .unwrap_or_else(|panic| std::panic::resume_unwind(panic))
        };
        Ok::<Vec<_>, Error>(threads.into_iter().flat_map(finish).collect())
    })?;
    done.sort_by_key(|(position, _)| *position);
    done.into_iter().map(|(_, outcome)| outcome).collect()
}
