//! Plays an application, for tests that need a process of their own. It is also their worker.

use opencl_program::{
    Batch, BuildOptions, Cache, Context, Device, Program, ProgramBuilder, Result, Worker,
};
use opencl_tests::{kernel_writing, mock, run, stress};
use std::sync::Mutex;
use std::time::Duration;
use std::{env, fs, thread};

fn main() -> Result<()> {
    let worker = Worker::init();
    let arguments: Vec<String> = env::args().skip(1).collect();
    match &arguments.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        ["device"] => println!("{}", Device::preferred()?),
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
        ["drop-at-exit"] => drop_at_exit()?,
        ["exit-while-building"] => {
            let program = Program::from_sources(
                &Context::for_default_device()?,
                &[kernel_writing(std::process::id())],
            )?;
            drop(program.build_async(None, &BuildOptions::new(), |_| {}));
            thread::sleep(Duration::from_millis(10));
        }
        other => panic!("no scenario {other:?}"),
    }
    Ok(())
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

/// Makes the cache folder read-only or full for this process, even if it is root's.
fn confine(how: &str) {
    if how == "full" {
        // SAFETY: ignoring a signal has no preconditions.
        unsafe { libc::signal(libc::SIGXFSZ, libc::SIG_IGN) };
        assert_eq!(
            // SAFETY: the limit outlives the call.
            unsafe {
                libc::setrlimit(
                    libc::RLIMIT_FSIZE,
                    &libc::rlimit {
                        rlim_cur: 16,
                        rlim_max: 16,
                    },
                )
            },
            0
        );
    } else {
        // SAFETY: the call has no preconditions. It fails unless we are root, and then is not
        // needed.
        unsafe { libc::setuid(65534) };
    }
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

/// Exit handlers run last to first, so this one runs after the driver's.
fn drop_at_exit() -> Result<()> {
    static KEPT: Mutex<Option<Program>> = Mutex::new(None);
    extern "C" fn on_exit() {
        drop(KEPT.lock().unwrap().take());
        println!("dropped");
    }
    // SAFETY: `on_exit` takes nothing.
    unsafe { libc::atexit(on_exit) };
    let program = Program::from_sources(&Context::for_default_device()?, &[kernel_writing(1)])?;
    program.build(None, &BuildOptions::new())?;
    *KEPT.lock().unwrap() = Some(program);
    Ok(())
}
