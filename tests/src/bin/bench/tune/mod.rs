//! Our tuner beside Kernel Tuner, on 120 variants of a matrix product. Each search is a fresh
//! process, and [`product`] has what ours run.

pub mod product;

use crate::median;
use crate::workloads::MATMUL;
use opencl_program::info::DeviceType;
use opencl_program::{Device, device_info};
use opencl_tests::{Folder, stdout_of};
use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::{Duration, Instant};
use std::{env, thread};
use tempfile::TempDir;

const STARTS: usize = 21;

/// One cold search.
struct Search {
    /// From the matrices on the host to a winner, with making a context.
    seconds: f64,
    whole_seconds: f64,
    variants_timed: usize,
    winner: String,
}

/// What every process of one benchmark has in common.
struct Setting {
    folder: PathBuf,
    platform: String,
    source: PathBuf,
    /// The matrices' width.
    size: usize,
}

pub fn run(runs: usize) {
    let folder = env::current_exe().unwrap().with_file_name("");
    let described = stdout_of(Command::new(folder.join("bench")).arg("tune-device"));
    let (size, platform) = described.trim().split_once(' ').unwrap();
    println!("{platform}, matrices of {size} by {size}");
    let scratch = Folder::with(&[("matmul.cl", MATMUL)]);
    let setting = Setting {
        folder,
        platform: platform.to_owned(),
        source: scratch.path("matmul.cl"),
        size: size.parse().unwrap(),
    };

    let mut ours = Vec::new();
    let mut theirs = Vec::new();
    let mut caches = TempDir::new().unwrap();
    for _ in 0..runs {
        theirs.push(search(setting.kernel_tuner(TempDir::new().unwrap().path())));
        caches = TempDir::new().unwrap();
        ours.push(search(setting.ours("tune-search", caches.path())));
        // NVIDIA is still clearing up after our workers.
        thread::sleep(Duration::from_secs(1));
    }
    print_speed(&ours, &theirs);
    print_quality(&setting, caches.path(), &ours, &theirs);
    print_start(&setting, caches.path(), &ours[runs - 1].winner);
}

/// Prints the size for the default device, and its platform. A context in the harness itself would
/// disturb the contestants.
pub fn describe_device() {
    let device = Device::preferred().unwrap();
    let is_gpu = device
        .info(device_info::Type)
        .unwrap()
        .contains(DeviceType::GPU);
    println!("{} {}", if is_gpu { 1024 } else { 256 }, device.platform());
}

impl Setting {
    fn ours(&self, mode: &str, caches: &Path) -> Command {
        let mut command = Command::new(self.folder.join("bench"));
        command.arg(mode);
        self.complete(command, caches)
    }

    fn kernel_tuner(&self, caches: &Path) -> Command {
        let mut command = Command::new(env::var_os("PYTHON").unwrap_or_else(|| "python3".into()));
        command.arg(self.folder.join("with_kernel_tuner.py"));
        self.complete(command, caches)
    }

    fn complete(&self, mut command: Command, caches: &Path) -> Command {
        command.arg(&self.source).arg(self.size.to_string());
        crate::contestants::confine(&mut command, &self.platform, caches);
        command
    }
}

fn search(mut command: Command) -> Search {
    let start = Instant::now();
    let printed = stdout_of(&mut command);
    let whole_seconds = start.elapsed().as_secs_f64();
    let mut fields = printed.lines().last().unwrap().splitn(3, ' ');
    Search {
        seconds: fields.next().unwrap().parse().unwrap(),
        whole_seconds,
        variants_timed: fields.next().unwrap().parse().unwrap(),
        winner: fields.next().unwrap().to_owned(),
    }
}

fn print_speed(ours: &[Search], theirs: &[Search]) {
    let medians = |label: &str, searches: &[Search]| {
        let seconds = median(searches.iter().map(|own| own.seconds).collect());
        let whole = median(searches.iter().map(|own| own.whole_seconds).collect());
        let timed = searches[0].variants_timed;
        println!(
            "  {label:<14}{seconds:>7.2} s to search,{whole:>7.2} s whole, {timed} variants timed"
        );
        [seconds, whole]
    };
    let [our_search, our_whole] = medians("ours", ours);
    let [their_search, their_whole] = medians("Kernel Tuner", theirs);
    println!(
        "  Kernel Tuner / ours: {:.2} to search, {:.2} whole",
        their_search / our_search,
        their_whole / our_whole
    );
}

/// Times every winner of either side afresh, in turns, in one process.
fn print_quality(setting: &Setting, caches: &Path, ours: &[Search], theirs: &[Search]) {
    let mut winners: Vec<&str> = ours.iter().chain(theirs).map(|own| &*own.winner).collect();
    winners.sort();
    winners.dedup();
    let printed = stdout_of(setting.ours("tune-afresh", caches).args(&winners));
    let seconds = printed.lines().map(|line| line.parse::<f64>().unwrap());
    let times: HashMap<&str, f64> = winners.into_iter().zip(seconds).collect();
    let best = times.values().copied().fold(f64::MAX, f64::min);
    println!(
        "  the best winner takes {:.1} µs, and each over that:",
        best * 1e6
    );
    for (label, searches) in [("ours", ours), ("Kernel Tuner", theirs)] {
        for Search { winner, .. } in searches {
            println!("    {label:<14}{:.3}  {winner}", times[&**winner] / best);
        }
    }
}

/// From a context to the winner's kernel: through the tuner, and by building that variant alone.
fn print_start(setting: &Setting, caches: &Path, winner: &str) {
    let milliseconds = |mode| {
        let printed = stdout_of(setting.ours(mode, caches).arg(winner));
        printed.trim().parse::<f64>().unwrap() * 1e3
    };
    // On PoCL, this saves the program.
    milliseconds("tune-hit");
    let pairs = (0..STARTS).map(|_| (milliseconds("tune-stored"), milliseconds("tune-hit")));
    let (stored, hit): (Vec<f64>, Vec<f64>) = pairs.unzip();
    let [stored, hit] = [stored, hit].map(median);
    let more = stored - hit;
    println!(
        "  start: {stored:.2} ms with a stored winner, {hit:.2} ms for a cache hit, {more:.2} ms more"
    );
}
