//! The first phase of a batch: loading all that need not be compiled.

use super::results::Results;
use super::threads::Threads;
use crate::driver::on_large_stack;
use crate::error::Result;
use crate::objects::{Context, Program};
use crate::pipeline::builder::ProgramBuilder;
use crate::pipeline::job::Job;

/// A program that must be compiled.
pub struct Miss<'a> {
    /// Its place among the builders.
    pub index: usize,
    pub job: Job<'a>,
}

/// What the first phase makes of one builder, unless it fails.
enum Loaded<'a> {
    Ready(Program),
    NotYet(Box<Job<'a>>),
}

/// Records each program that needs no compiling or has failed, and returns the rest.
pub fn load_all<'a>(
    context: &'a Context,
    builders: &[&'a ProgramBuilder],
    max_threads: usize,
    results: &mut Results<'_>,
) -> Vec<Miss<'a>> {
    let mut misses = Vec::new();
    let mut deliver = |index: usize, loaded: Result<Loaded<'a>>| match loaded {
        Ok(Loaded::Ready(program)) => results.record(index, Ok(program)),
        Ok(Loaded::NotYet(job)) => misses.push(Miss { index, job: *job }),
        Err(error) => results.record(index, Err(error)),
    };
    let prepare = |index: usize| Job::prepare(builders[index], context);
    let indices = (0..builders.len()).collect();

    if context.driver().quirks().loads_one_at_a_time {
        // Other threads only read the files, and this one feeds the driver. Two keep ahead of it.
        let read = |(): &mut (), index| {
            let mut prepared = on_large_stack(|| prepare(index));
            if let Ok(job) = &mut prepared {
                job.read_ahead();
            }
            (index, prepared)
        };
        let threads = Threads::starting_together(max_threads.min(2));
        threads.run(
            indices,
            || (),
            read,
            |(index, prepared)| deliver(index, on_large_stack(|| load(prepared?))),
        );
    } else {
        let read_and_load = |(): &mut (), index| (index, on_large_stack(|| load(prepare(index)?)));
        let threads = Threads::starting_together(max_threads);
        threads.run(
            indices,
            || (),
            read_and_load,
            |(index, loaded)| deliver(index, loaded),
        );
    }
    misses
}

fn load(mut job: Job<'_>) -> Result<Loaded<'_>> {
    let Some(program) = job.load()? else {
        return Ok(Loaded::NotYet(Box::new(job)));
    };
    program.create_kernels_ahead();
    Ok(Loaded::Ready(program))
}
