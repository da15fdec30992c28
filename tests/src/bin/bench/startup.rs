//! From a context to all kernels created: fresh processes, taken in turn, with controlled caches.

use crate::median;
use opencl_tests::stdout_of;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};
use tempfile::TempDir;

/// The label, the command, and how many times more often than a cold one it is run.
const WARM: [(&str, &str, usize); 6] = [
    ("C, ready binaries", "bare load", 5),
    ("ours, one by one", "bench serial", 5),
    ("ours, batch", "bench batch", 5),
    ("PyOpenCL", "python", 1),
    ("opencl3", "contestant opencl3", 1),
    ("ocl", "contestant ocl", 1),
];
/// On PoCL alone, the rows above load from a cache that a default build would not have filled.
const POCL_DEFAULT: (&str, &str, usize) = ("ours, batch, default", "bench default", 1);
const COLD: [(&str, &str); 3] = [
    ("C, source", "bare source"),
    ("ours, one by one", "bench serial"),
    ("ours, batch", "bench batch"),
];

struct Stage {
    folder: PathBuf,
    platform: String,
}

impl Stage {
    /// One run with every cache under `caches`. Returns the seconds, the kernels and the peak in
    /// KiB.
    fn time(&self, line: &str, caches: &Path) -> Result<[f64; 3], String> {
        let mut command = match line.split_once(' ') {
            Some((program, _)) => Command::new(self.folder.join(program)),
            None => Command::new(env::var_os("PYTHON").unwrap_or_else(|| "python3".into())),
        };
        command.arg(line.split_once(' ').map_or_else(
            || self.folder.join("with_pyopencl.py"),
            |(_, mode)| mode.into(),
        ));
        command
            .arg(self.folder.join("kernels"))
            .args(line.starts_with("bare").then_some(caches));
        command
            .env("BENCH_PLATFORM", &self.platform)
            .env("XDG_CACHE_HOME", caches)
            .env("CUDA_CACHE_PATH", caches.join("cuda"));
        let output = command
            .env("OPENCL_PROGRAM_CACHE", caches.join("ours"))
            .output()
            .map_err(|error| error.to_string())?;
        let numbers: Vec<f64> = String::from_utf8_lossy(&output.stdout)
            .split_whitespace()
            .flat_map(str::parse)
            .collect();
        numbers.try_into().map_err(|_| {
            String::from_utf8_lossy(&output.stderr)
                .lines()
                .last()
                .unwrap_or("no output")
                .to_owned()
        })
    }
}

pub fn run(runs: usize) {
    let folder = env::current_exe().unwrap().with_file_name("");
    let platform = stdout_of(Command::new(folder.join("bench")).arg("platform"))
        .trim()
        .to_owned();
    let (stage, warm) = (Stage { folder, platform }, TempDir::new().unwrap());
    let [_, kernels, _] = stage.time("bare save", warm.path()).unwrap();
    stage.time("bench fill", warm.path()).unwrap();
    // One untimed run each fills whatever cache it has.
    let prime = |&&(label, line, _): &&(&str, &str, usize)| {
        stage
            .time(line, warm.path())
            .inspect_err(|reason| println!("{label} cannot run here: {reason}"))
            .is_ok()
    };
    let is_pocl = stage.platform.starts_with("Portable Computing Language");
    let extra = is_pocl.then_some(&POCL_DEFAULT);
    let able: Vec<_> = WARM.iter().chain(extra).filter(prime).collect();

    let mut samples: BTreeMap<(&str, &str), Vec<[f64; 3]>> = BTreeMap::new();
    let mut take = |state, label, line, caches: &Path| {
        let sample = stage.time(line, caches).unwrap();
        assert_eq!(sample[1], kernels, "{label} made another number of kernels");
        samples.entry((state, label)).or_default().push(sample);
    };
    for _ in 0..runs {
        for turn in 0..5 {
            able.iter()
                .filter(|(.., times)| turn < *times)
                .for_each(|(label, line, _)| take("warm", *label, *line, warm.path()));
        }
        COLD.iter()
            .for_each(|(label, line)| take("cold", *label, *line, TempDir::new().unwrap().path()));
    }

    let of = |state, label, column: usize| {
        samples.get(&(state, label)).map_or(f64::NAN, |all| {
            median(all.iter().map(|sample| sample[column]).collect())
        })
    };
    println!(
        "{}, {kernels} kernels, {} cores",
        stage.platform,
        std::thread::available_parallelism().unwrap()
    );
    let mut rows = String::new();
    for (&(state, label), all) in &samples {
        let (least, most) = all
            .iter()
            .fold((f64::MAX, 0.0_f64), |(least, most), [time, ..]| {
                (least.min(*time), most.max(*time))
            });
        let (seconds, mib) = (of(state, label, 0), of(state, label, 2) / 1024.0);
        println!(
            "  {state} {label:<20}{seconds:>8.3} s  ({least:.3} to {most:.3}, {} runs)  {mib:>5.0} MiB",
            all.len()
        );
        rows += &format!("{}\t{state}\t{label}\t{seconds:.4}\n", stage.platform);
    }
    fs::write(
        stage.folder.join(format!(
            "results-{}.tsv",
            stage.platform.replace(|c: char| !c.is_alphanumeric(), "")
        )),
        rows,
    )
    .unwrap();

    let ratio = |state, over, under| of(state, over, 0) / of(state, under, 0);
    let extra = |label| (of("warm", label, 2) - of("warm", "C, ready binaries", 2)) / 1024.0;
    println!(
        "  warm, one by one, over C:        {:.2}",
        ratio("warm", "ours, one by one", "C, ready binaries")
    );
    println!(
        "  warm, one by one, over PyOpenCL: {:.2}",
        ratio("warm", "ours, one by one", "PyOpenCL")
    );
    println!(
        "  warm, opencl3 over our batch:    {:.1}",
        ratio("warm", "opencl3", "ours, batch")
    );
    println!(
        "  cold, one by one, over C:        {:.2}",
        ratio("cold", "ours, one by one", "C, source")
    );
    println!(
        "  cold, one by one over batch:     {:.2}",
        ratio("cold", "ours, one by one", "ours, batch")
    );
    println!(
        "  warm, MiB over C:                {:.1} one by one, {:.1} batch",
        extra("ours, one by one"),
        extra("ours, batch")
    );
    print!(
        "{}",
        stdout_of(Command::new(stage.folder.join("calls")).env("BENCH_PLATFORM", &stage.platform))
    );
}
