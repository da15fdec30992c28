//! Our tuner beside Kernel Tuner, on a matrix product: a full search of a small space, and a search
//! of a large one within a budget. Each search is a fresh process, and [`product`] has what ours run.

pub mod product;
mod spaces;

use crate::median;
use opencl_program::info::DeviceType;
use opencl_program::{Device, device_info};
use opencl_tests::{Folder, stdout_of};
use spaces::Space;
use std::collections::{BTreeSet, HashMap};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::{Duration, Instant};
use std::{env, thread};
use tempfile::TempDir;

const STARTS: usize = 21;
/// Those of Kernel Tuner.
const STRATEGIES: [&str; 3] = ["genetic_algorithm", "dual_annealing", "greedy_ils"];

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
    space: Space,
    /// It holds the source.
    scratch: Folder,
    /// The matrices' width.
    size: usize,
}

pub fn run(runs: usize) {
    let setting = Setting::new(Space::Small);
    let mut ours = Vec::new();
    let mut theirs = Vec::new();
    let mut caches = TempDir::new().unwrap();
    for _ in 0..runs {
        theirs.push(setting.their_search(&[]));
        caches = TempDir::new().unwrap();
        ours.push(setting.our_search(caches.path(), &[]));
    }
    print_speed(&ours, &theirs);
    print_quality(&setting, caches.path(), &ours, &theirs);
    print_start(&setting, caches.path(), &ours[runs - 1].winner);
}

/// Gives each side a tenth of the time of our full search, once for each seed.
pub fn run_with_budget(seeds: usize) {
    let setting = Setting::new(Space::Large);
    let caches = TempDir::new().unwrap();
    let full = setting.our_search(caches.path(), &[]);
    let budget = format!("{:.2}", full.seconds / 10.0);
    println!(
        "  the full search timed {} variants in {:.1} s, so the budget is {budget} s",
        full.variants_timed, full.seconds
    );
    let seeds = || (0..seeds).map(|seed| seed.to_string());
    let ours = |seed: String| setting.our_search(TempDir::new().unwrap().path(), &[&budget, &seed]);
    let mut sides: Vec<(&str, Vec<Search>)> = vec![("ours", seeds().map(ours).collect())];
    for strategy in STRATEGIES {
        let theirs = |seed: String| setting.their_search(&[&budget, &seed, strategy]);
        sides.push((strategy, seeds().map(theirs).collect()));
    }

    let all = sides.iter().flat_map(|(_, searches)| searches);
    let times = setting.time_afresh(caches.path(), all.chain([&full]));
    let best = times[&*full.winner];
    println!("  its winner takes {:.1} µs: {}", best * 1e6, full.winner);
    for (label, searches) in &sides {
        let ratios: Vec<f64> = searches
            .iter()
            .map(|own| times[&*own.winner] / best)
            .collect();
        let close = ratios.iter().filter(|ratio| **ratio <= 1.05).count();
        let seconds = median(searches.iter().map(|own| own.seconds).collect());
        let timed = median(
            searches
                .iter()
                .map(|own| own.variants_timed as f64)
                .collect(),
        );
        println!(
            "  {label:<18}{close:>3} within 5%, median {:.3}, {timed} variants in {seconds:.2} s: {ratios:.3?}",
            median(ratios.clone())
        );
    }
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
    fn new(space: Space) -> Self {
        let folder = env::current_exe().unwrap().with_file_name("");
        let described = stdout_of(Command::new(folder.join("bench")).arg("tune-device"));
        let (size, platform) = described.trim().split_once(' ').unwrap();
        println!("{platform}, matrices of {size} by {size}");
        Self {
            folder,
            platform: platform.to_owned(),
            space,
            scratch: Folder::with(&[("matmul.cl", space.source())]),
            size: size.parse().unwrap(),
        }
    }

    fn our_search(&self, caches: &Path, budget: &[&str]) -> Search {
        let found = search(self.ours("search", caches).args(budget));
        // NVIDIA is still clearing up after our workers.
        thread::sleep(Duration::from_secs(1));
        found
    }

    fn their_search(&self, budget: &[&str]) -> Search {
        search(
            self.kernel_tuner(TempDir::new().unwrap().path())
                .args(budget),
        )
    }

    /// The seconds of each winner, timed in turns in one process.
    fn time_afresh<'a>(
        &self,
        caches: &Path,
        searches: impl Iterator<Item = &'a Search>,
    ) -> HashMap<&'a str, f64> {
        let winners: BTreeSet<&str> = searches.map(|own| &*own.winner).collect();
        let printed = stdout_of(self.ours("afresh", caches).args(&winners));
        let seconds = printed.lines().map(|line| line.parse::<f64>().unwrap());
        winners.into_iter().zip(seconds).collect()
    }

    fn ours(&self, mode: &str, caches: &Path) -> Command {
        let mut command = Command::new(self.folder.join("bench"));
        command.args(["tune-once", mode]);
        self.complete(command, caches)
    }

    fn kernel_tuner(&self, caches: &Path) -> Command {
        let mut command = Command::new(env::var_os("PYTHON").unwrap_or_else(|| "python3".into()));
        command.arg(self.folder.join("with_kernel_tuner.py"));
        self.complete(command, caches)
    }

    fn complete(&self, mut command: Command, caches: &Path) -> Command {
        command.arg(self.scratch.path("matmul.cl"));
        command.args([&self.size.to_string(), self.space.name()]);
        crate::contestants::confine(&mut command, &self.platform, caches);
        command
    }
}

fn search(command: &mut Command) -> Search {
    let start = Instant::now();
    let printed = stdout_of(command);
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

fn print_quality(setting: &Setting, caches: &Path, ours: &[Search], theirs: &[Search]) {
    let times = setting.time_afresh(caches, ours.iter().chain(theirs));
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
    milliseconds("hit");
    let pairs = (0..STARTS).map(|_| (milliseconds("stored"), milliseconds("hit")));
    let (stored, hit): (Vec<f64>, Vec<f64>) = pairs.unzip();
    let [stored, hit] = [stored, hit].map(median);
    let more = stored - hit;
    println!(
        "  start: {stored:.2} ms with a stored winner, {hit:.2} ms for a cache hit, {more:.2} ms more"
    );
}
