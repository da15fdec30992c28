//! A tuner on the mock, whose times are made up.

use opencl_program::{Cache, Context, ProgramBuilder, Queue, Result, Tuner, Worker};
use std::fs::File;
use std::io::Write;
use std::time::Duration;
use std::{process, thread};

/// Tunes `k.cl` over a define with these values, of which a shorter one is faster. Each trial takes
/// `trial_ms`, and adds the process's ID to the file `trials`.
pub fn run(key: &str, trial_ms: u64, values: &[&str], worker: Worker) -> Result<()> {
    let context = Context::for_default_device()?;
    let queue = Queue::new(&context, context.device())?;
    let cache = Cache::from_env().wait_limit(Duration::from_millis(200));
    let mut builder = ProgramBuilder::new().file("k.cl").cache(cache);
    if values.contains(&"MOCK_HANG") {
        builder = builder.worker(worker.timeout(Duration::from_secs(2)));
    }
    let tuner = Tuner::new(builder).define("V", values).key(key);
    let tuned = tuner.tune(&queue, |trial| {
        let log = File::options().append(true).create(true).open("trials");
        let line = format!("{}\n", process::id());
        log.unwrap().write_all(line.as_bytes()).unwrap();
        thread::sleep(Duration::from_millis(trial_ms));
        Ok(Duration::from_secs(trial.variant().value("V")?.len() as u64))
    })?;
    match tuned.report() {
        Some(report) => println!("searched {}\n{report}", tuned.variant()),
        None => println!("stored {}", tuned.variant()),
    }
    Ok(())
}
