//! Who takes part in the start-up benchmark, and how one run is timed.

use std::env;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Instant;

#[derive(Clone, Copy)]
pub struct Contestant {
    pub label: &'static str,
    /// A file in the stage's folder, and its first argument. With no argument, it is a Python
    /// script.
    command: &'static str,
}

const fn contestant(label: &'static str, command: &'static str) -> Contestant {
    Contestant { label, command }
}

pub const C_BINARIES: Contestant = contestant("C, ready binaries", "bare load");
pub const C_SOURCE: Contestant = contestant("C, source", "bare source");
pub const ONE_BY_ONE: Contestant = contestant("ours, one by one", "bench serial");
pub const BATCH: Contestant = contestant("ours, batch", "bench batch");
pub const PYOPENCL: Contestant = contestant("PyOpenCL", "with_pyopencl.py");
pub const OPENCL3: Contestant = contestant("opencl3", "contestant opencl3");
pub const OCL: Contestant = contestant("ocl", "contestant ocl");

/// It only prepares the warm runs.
pub const C_SAVING: Contestant = contestant("C, saving", "bare save");

/// What one run took.
#[derive(Clone, Copy)]
pub struct Sample {
    /// From the start of the process to its end, without any launch.
    pub whole_seconds: f64,
    /// From a context to all kernels created.
    pub seconds: f64,
    /// The first launch, to its end. It is 0 if there was none.
    pub launch_seconds: f64,
    pub kernels: usize,
    pub peak_mib: f64,
}

/// The folder that holds the contestants, and the platform that they use.
pub struct Stage {
    pub folder: PathBuf,
    pub platform: String,
    /// What `bare.c` describes as `BENCH_LAUNCH`.
    pub launch: Option<&'static str>,
}

impl Stage {
    /// One run on the programs of `list`, with every cache under `caches`. The error is the last
    /// line that the contestant printed.
    pub fn time(
        &self,
        contestant: Contestant,
        list: &Path,
        caches: &Path,
    ) -> Result<Sample, String> {
        let mut command;
        if let Some((program, mode)) = contestant.command.split_once(' ') {
            command = Command::new(self.folder.join(program));
            command
                .arg(mode)
                .arg(list)
                .args((program == "bare").then_some(caches));
        } else {
            command = Command::new(env::var_os("PYTHON").unwrap_or_else(|| "python3".into()));
            command.arg(self.folder.join(contestant.command)).arg(list);
        }
        confine(&mut command, &self.platform, caches);
        command.envs(self.launch.map(|launch| ("BENCH_LAUNCH", launch)));

        let start = Instant::now();
        let output = command.output().map_err(|error| error.to_string())?;
        let whole_seconds = start.elapsed().as_secs_f64();

        let printed = String::from_utf8_lossy(&output.stdout);
        let numbers: Vec<f64> = printed.split_whitespace().flat_map(str::parse).collect();
        let [seconds, kernels, peak_kib, ref launch @ ..] = numbers[..] else {
            let errors = String::from_utf8_lossy(&output.stderr);
            return Err(errors.lines().last().unwrap_or("no output").to_owned());
        };
        let launch_seconds = launch.iter().sum();
        Ok(Sample {
            whole_seconds: whole_seconds - launch_seconds,
            launch_seconds,
            seconds,
            kernels: kernels as usize,
            peak_mib: peak_kib / 1024.0,
        })
    }
}

/// Makes a contestant use this platform, with every cache under `caches`.
pub fn confine(command: &mut Command, platform: &str, caches: &Path) {
    command
        .env("BENCH_PLATFORM", platform)
        .env("XDG_CACHE_HOME", caches)
        .env("CUDA_CACHE_PATH", caches.join("cuda"))
        .env("OPENCL_PROGRAM_CACHE", caches.join("ours"));
}
