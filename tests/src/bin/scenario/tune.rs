//! A tuner on the mock, whose times are made up.

use opencl_program::{Cache, Context, ProgramBuilder, Queue, Result, Tuner, Worker};
use std::fs::File;
use std::io::Write;
use std::time::Duration;
use std::{env, process, thread};

/// Tunes `k.cl` over a define with these values, of which a shorter one is faster. Each trial takes
/// `trial_ms`, and adds the process's ID to the file `trials` and the variant to `variants`. A value that
/// names a variable of the environment never ends.
pub fn run(key: &str, trial_ms: u64, values: &[&str], worker: Worker) -> Result<()> {
    let context = Context::for_default_device()?;
    let queue = Queue::new(&context, context.device())?;
    let cache = Cache::from_env().wait_limit(Duration::from_millis(200));
    let mut builder = ProgramBuilder::new().file("k.cl").cache(cache);
    if values.contains(&"MOCK_HANG") {
        builder = builder.worker(worker.timeout(Duration::from_secs(2)));
    }
    let mut tuner = Tuner::new(builder).define("V", values).key(key);
    if let Ok(trials) = env::var("TRIAL_BUDGET") {
        tuner = tuner.trial_budget(trials.parse().unwrap());
    }
    let tuned = tuner.tune(&queue, |trial| {
        append("trials", process::id());
        append("variants", trial.variant());
        if env::var_os(trial.variant().value("V")?).is_some() {
            thread::sleep(Duration::MAX);
        }
        thread::sleep(Duration::from_millis(trial_ms));
        Ok(Duration::from_secs(trial.variant().value("V")?.len() as u64))
    })?;
    match tuned.report() {
        Some(report) => println!("searched {}\n{report}", tuned.variant()),
        None => println!("stored {}", tuned.variant()),
    }
    Ok(())
}

fn append(file: &str, line: impl std::fmt::Display) {
    let log = File::options().append(true).create(true).open(file);
    log.unwrap()
        .write_all(format!("{line}\n").as_bytes())
        .unwrap();
}
