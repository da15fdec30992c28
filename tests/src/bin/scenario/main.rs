//! Plays an application, for tests that need a process of their own. It is also their worker.

mod confine;
mod exit;
mod memory;
mod profile;
#[cfg(unix)]
mod signals;
mod tune;

use confine::confine;
use opencl_program::{
    Archive, Batch, BuildOptions, Cache, Context, Device, Program, ProgramBuilder, Result, Worker,
};
use opencl_tests::{kernel_writing, libclang, mock, run, stress, uncached};
use std::process::ExitCode;

use std::time::Duration;
use std::{env, fs};

fn main() -> Result<ExitCode> {
    let worker = Worker::init();
    let arguments: Vec<String> = env::args().skip(1).collect();
    match &arguments.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        ["device"] => println!("{}", Device::preferred()?),
        ["context"] => println!("{}", Context::for_default_device()?),
        ["build", file] => report(
            &ProgramBuilder::new()
                .file(file)
                .build(&Context::for_default_device()?),
        ),
        ["save", file] => report(&saving(file).build(&Context::for_default_device()?)),
        ["isolated", file] => report(
            &saving(file)
                .worker(worker)
                .build(&Context::for_default_device()?),
        ),
        ["batch", jobs, files @ ..] => {
            let builders: Vec<_> = files
                .iter()
                .map(|file| ProgramBuilder::new().file(file))
                .collect();
            Batch::new()
                .jobs(jobs.parse().unwrap())
                .build(&Context::for_default_device()?, &builders)
                .iter()
                .for_each(report);
        }
        ["profile", name] => profile::everything(name, worker)?,
        ["many-launches", count] => {
            profile::many_launches(count.parse().unwrap())?;
            println!("{}", peak_memory());
        }
        ["check-stream-trace", file] => profile::check_stream(file.as_ref()),
        ["panicking-batch"] => {
            let builders = (0..4).map(|value| uncached().source("k.cl", mock::source(value)));
            let batch = Batch::new()
                .jobs(2)
                .on_progress(|_| panic!("in the callback"));
            drop(batch.build(&Context::for_default_device()?, builders));
        }
        ["impatient", file] => {
            let cache = Cache::from_env().wait_limit(Duration::from_millis(200));
            report(
                &ProgramBuilder::new()
                    .file(file)
                    .cache(cache)
                    .build(&Context::for_default_device()?),
            );
        }
        ["confined", how, file] => {
            let context = Context::for_default_device()?;
            confine(how);
            report(&saving(file).build(&context));
        }
        ["unset", variable, file] => {
            let context = Context::for_default_device()?;
            // SAFETY: on the mock, this is the only thread.
            unsafe { env::remove_var(variable) };
            report(&saving(file).build(&context));
        }
        ["peak", how, file] => {
            let builder = match *how {
                "archive" => Archive::open(file)?.builder(),
                _ => ProgramBuilder::new().file(file),
            };
            builder.resolve()?;
            println!("{}", peak_memory());
        }
        ["libclang"] => println!("{:?}", libclang().map_err(|error| error.kind())),
        ["prune"] => println!("{:?}", Cache::from_env().prune()?),
        ["churn", first] => churn(first.parse().unwrap())?,
        ["thin", file] => {
            let program =
                Program::from_sources(&Context::for_default_device()?, &[fs::read(file).unwrap()])?;
            report(&program.build(None, &BuildOptions::new()).map(|()| program));
        }
        ["embedded", file] => {
            let program =
                Program::from_sources(&Context::for_default_device()?, &[fs::read(file).unwrap()])?;
            let compiled = program.compile(None, &BuildOptions::new(), &[("v.h", "#define V 1\n")]);
            report(&compiled.and_then(|()| Program::link(&[program], None, &BuildOptions::new())));
        }
        ["threads"] => {
            (0..2).for_each(|_| stress::round(&|| Device::preferred().unwrap(), &kernel_writing))
        }
        ["drop-at-exit"] => exit::drop_at_exit()?,
        ["exit-while-building"] => exit::while_building("async", 1, 10)?,
        ["out-of-memory", kind] => memory::run_out(kind)?,
        #[cfg(unix)]
        ["signals"] => signals::keep_handlers()?,
        [
            "exit",
            how @ ("queued" | "launching" | "from-a-thread"),
            count,
            delay,
        ] => {
            exit::with_work_queued(how, count.parse().unwrap(), delay.parse().unwrap())?;
            return Ok(ExitCode::from(exit::STATUS));
        }
        ["exit", how, count, delay] => {
            exit::while_building(how, count.parse().unwrap(), delay.parse().unwrap())?;
            return Ok(ExitCode::from(exit::STATUS));
        }
        ["replaced", file] => {
            fs::remove_file(env::current_exe().unwrap()).unwrap();
            report(
                &saving(file)
                    .worker(worker)
                    .build(&Context::for_default_device()?),
            );
        }
        ["limited", limit, jobs, count] => {
            limited_batch(limit, jobs.parse().unwrap(), count.parse().unwrap())?
        }
        ["tune", key, trial_ms, values @ ..] => {
            tune::run(key, trial_ms.parse().unwrap(), values, worker)?
        }
        other => panic!("no scenario {other:?}"),
    }
    Ok(ExitCode::SUCCESS)
}

fn saving(file: &str) -> ProgramBuilder {
    ProgramBuilder::new()
        .file(file)
        .cache(Cache::from_env().always_save(true))
}

fn report(result: &Result<Program>) {
    match result {
        Ok(program) => {
            println!(
                "value={} cache={:?} notes={:?}",
                run(program),
                program.cache_status(),
                program.notes()
            )
        }
        Err(error) => println!("error={:?} {:?}", error.kind(), error.to_string()),
    }
}

/// Prints how many programs of a batch were built under the limit.
fn limited_batch(limit: &str, jobs: usize, count: usize) -> Result<()> {
    let context = Context::for_default_device()?;
    confine(limit);
    let builders = (0..count).map(|value| uncached().source("k.cl", kernel_writing(value)));
    let results = Batch::new().jobs(jobs).build(&context, builders);
    println!("built {}", results.iter().flatten().count());
    Ok(())
}

/// Fills a cache that is too small, on the mock, until it is killed.
fn churn(first: usize) -> Result<()> {
    let context = Context::for_default_device()?;
    println!("ready");
    for value in (0..24).cycle().skip(first) {
        let text = mock::source(value) + &" ".repeat(30_000);
        let program = ProgramBuilder::new()
            .source("k.cl", text)
            .cache(Cache::from_env().max_bytes(400_000))
            .build(&context)?;
        assert_eq!(run(&program), value);
    }
    Ok(())
}

/// The most bytes that this process has had in memory.
fn peak_memory() -> usize {
    let status = fs::read_to_string("/proc/self/status").unwrap();
    let (_, rest) = status.split_once("VmHWM:").unwrap();
    rest.split_whitespace()
        .next()
        .unwrap()
        .parse::<usize>()
        .unwrap()
        << 10
}
