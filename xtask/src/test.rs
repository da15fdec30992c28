//! `cargo xtask test`: every check that CI makes.

use crate::arguments::Arguments;
use crate::cannot_run::CannotRun;
use crate::coverage::Coverage;
use crate::drivers::{self, DRIVERS, Driver};
use crate::install::{self, ACTIONLINT, INTEL, Installer, POCL_7, WINDOWS};
use crate::outcome::{Result, Skipped};
use crate::shell::{self, command, fresh, target};
use crate::{overlay, regen, released, wine};
use std::process::Command;
use std::time::Instant;
use std::{env, fs, panic, thread};

/// `ocl-icd-opencl-dev` is for the peers and the C host, which link the loader.
const TOOLS: [&str; 10] = [
    "opencl-c-headers",
    "ocl-icd-opencl-dev",
    "libclang-dev",
    "clang",
    "valgrind",
    "git",
    "make",
    "ninja-build",
    "vim",
    "clangd",
];
/// One set of features for all steps, so that they share one build.
const TEST: &str = "cargo test -q --locked --workspace --exclude xtask --all-features";
/// Builds what all steps need at once, and the examples, which one step runs.
const BUILD: &str =
    "cargo build -q --locked --workspace --exclude xtask --all-features --bins --examples --tests";

type Step = (&'static str, fn() -> Result<Skipped>);

const STEPS: [Step; 15] = [
    ("lint", lint),
    ("workflow", workflow),
    ("windows", windows),
    ("regen", bindings),
    ("docs", docs),
    ("outside", outside),
    ("valgrind", valgrind),
    ("offline", offline),
    ("cli", || tests("--test cli")),
    ("examples", examples),
    ("peers", peers),
    ("released", released),
    ("checked", checked),
    ("publishing", || tests("--test outside -- publishing::")),
    ("wine", wine::test),
];
/// The first two take minutes, and the last installs 2 GB.
const ONLY_WHEN_NAMED: [&str; 3] = ["checked", "publishing", "wine"];
/// The driver tests that must also pass with the check on.
const TESTS_OF_MEMORY: &str =
    "buffers:: images:: image_copies:: transfers:: mapping:: moving_model::";
const CHECK_VARIABLE: &str = "OPENCL_PROGRAM_CHECK";
const EXAMPLES: [&str; 6] = ["raw", "demo", "filters", "nbody", "stream", "tune"];
/// Most tests keep one core busy, so these run beside the others. None writes to the workspace's
/// build.
const BESIDE: [&str; 3] = ["outside", "valgrind", "released"];

pub fn run(mut arguments: Arguments) -> Result<()> {
    let installer = Installer {
        allowed: arguments.flag("--install"),
    };
    let names: Vec<&str> = STEPS
        .iter()
        .map(|(name, _)| *name)
        .chain(DRIVERS.iter().map(|driver| driver.name))
        .collect();
    let none_is_named = arguments.0.is_empty();
    let mut chosen = arguments.choose(&names)?;
    if none_is_named {
        chosen.retain(|name| !ONLY_WHEN_NAMED.contains(name));
    }
    installer.apt(&[&TOOLS[..], &drivers::PACKAGES].concat())?;
    installer.unpack(install::DARKTABLE)?;
    installer.unpack(install::HASHCAT)?;
    if env::consts::ARCH == "x86_64" {
        installer.apt(&drivers::INTEL_GPU_PACKAGES)?;
        installer.unpack(install::INTEL_GPU)?;
        overlay::RUSTICL_26.install(&installer)?;
        overlay::AMD.install(&installer)?;
    }
    installer.wheels(install::HEADERS)?;
    [ACTIONLINT, POCL_7, INTEL, WINDOWS]
        .into_iter()
        .try_for_each(|conda| installer.conda(conda))?;
    if chosen.contains(&"wine") {
        wine::install(&installer)?;
    }

    let (first, later) = chosen.split_at(
        chosen
            .iter()
            .position(|name| BESIDE.contains(name))
            .unwrap_or(chosen.len()),
    );
    let (beside, rest): (Vec<&str>, _) = later.iter().partition(|name| BESIDE.contains(name));
    let take = |names: &[&str]| {
        let mut coverage = Coverage::default();
        let mut outcomes = Vec::new();
        for name in names {
            outcomes.push(take_step(name, || {
                match STEPS.iter().find(|(own, _)| own == name) {
                    Some((_, step)) => step(),
                    None => on_driver(drivers::named(name), &mut coverage),
                }
            }));
        }
        let has_run = |driver: &Driver| names.contains(&driver.name) && driver.is_installed();
        if DRIVERS.iter().all(has_run) {
            outcomes.push(take_step("coverage", || coverage.check().map(|()| None)));
        }
        outcomes
    };
    let mut outcomes = take(first);
    thread::scope(|scope| {
        let beside = scope.spawn(|| take(&beside));
        outcomes.extend(take(&rest));
        outcomes.extend(
            beside
                .join()
                .unwrap_or_else(|payload| panic::resume_unwind(payload)),
        );
    });
    println!();
    outcomes.iter().for_each(|(_, line)| println!("{line}"));
    if outcomes.iter().all(|(passed, _)| *passed) {
        Ok(())
    } else {
        Err("some steps failed".into())
    }
}

/// Whether the step is good enough, and its line in the summary.
fn take_step(name: &str, step: impl FnOnce() -> Result<Skipped>) -> (bool, String) {
    println!("\n== {name}");
    let (start, in_ci) = (
        Instant::now(),
        env::var_os("CI").is_some_and(|value| !value.is_empty()),
    );
    let (passed, verdict) = match step() {
        Ok(None) => (true, "ok".to_owned()),
        Ok(Some(reason)) if !in_ci => (true, format!("SKIPPED: {reason}")),
        Ok(Some(reason)) => (false, format!("FAILED: CI skips nothing, but {reason}")),
        Err(error) => (false, format!("FAILED: {error}")),
    };
    (
        passed,
        format!("{name:<18}{:>4} s  {verdict}", start.elapsed().as_secs()),
    )
}

/// A command that knows where the installed files are, on `driver` if that is installed.
fn prepared(line: &str, driver: &Driver) -> Result<Command> {
    let mut command = command(line);
    command.env("OPENCL_TEST_CLPROG_IS_BUILT", "1");
    command.envs(install::headers().map(|folder| ("OPENCL_TEST_HEADERS", folder)));
    command.envs(install::darktable().map(|folder| ("OPENCL_TEST_DARKTABLE", folder)));
    command.envs(install::hashcat().map(|folder| ("OPENCL_TEST_HASHCAT", folder)));
    let other = drivers::named(if driver.name == "oclgrind" {
        "pocl"
    } else {
        "oclgrind"
    });
    command.envs(
        other
            .vendors()
            .ok()
            .map(|folder| ("OPENCL_TEST_OTHER_VENDORS", folder)),
    );
    if driver.is_installed() {
        driver.select(&mut command)?;
    }
    Ok(command)
}

fn all(lines: &[&str]) -> Result<Skipped> {
    lines
        .iter()
        .try_for_each(|line| shell::run(&mut command(line)))
        .map(|()| None)
}

fn lint() -> Result<Skipped> {
    all(&[
        "cargo fmt --all --check",
        "cargo fmt --check --manifest-path tests/peers/Cargo.toml",
        "cargo fmt --check --manifest-path tests/fuzz/Cargo.toml",
        "cargo clippy -q --locked --workspace --all-targets --all-features -- -D warnings",
        "cargo check -q --locked -p opencl-program --no-default-features",
    ])?;
    for package in ["peers", "fuzz"] {
        let line = format!(
            "cargo clippy -q --locked --all-targets --manifest-path tests/{package}/Cargo.toml -- -D warnings"
        );
        shell::run(command(&line).env("CARGO_TARGET_DIR", target("")))?;
    }
    Ok(None)
}

fn workflow() -> Result<Skipped> {
    let Some(home) = ACTIONLINT.path() else {
        return Ok(Some("actionlint is not installed"));
    };
    let mut actionlint = Command::new(home.join("bin/actionlint"));
    actionlint.arg(shell::root().join(".github/workflows/ci.yml"));
    shell::run(&mut actionlint)?;
    Ok(None)
}

fn windows() -> Result<Skipped> {
    let Some(sysroot) = WINDOWS.path() else {
        return Ok(Some("Rust's library for Windows is not installed"));
    };
    // There is no assembler for Windows here, so blake3 uses its Rust code.
    let line = "cargo clippy -q --locked -p opencl-program --no-default-features --features cli,blake3/pure \
                --target x86_64-pc-windows-msvc";
    shell::run(command(line).env(
        "CARGO_ENCODED_RUSTFLAGS",
        format!("--sysroot={}\x1f-Dwarnings", sysroot.display()),
    ))?;
    Ok(None)
}

fn bindings() -> Result<Skipped> {
    let Some(headers) = install::headers() else {
        return Ok(Some("the pinned headers are not installed"));
    };
    regen::regenerate(&headers, true).map(|()| None)
}

fn docs() -> Result<Skipped> {
    let line = "cargo doc -q --locked --no-deps --workspace --exclude xtask --all-features";
    shell::run(command(line).env("RUSTDOCFLAGS", "-D warnings"))?;
    tests("--doc")
}

fn offline() -> Result<Skipped> {
    all(&["cargo test -q --locked -p xtask"])?;
    tests("--lib --test offline --test mock")
}

fn outside() -> Result<Skipped> {
    tests("--test outside -- --skip publishing::")?;
    // One of those has built this, and run it on PoCL.
    let others = ["rusticl", "oclgrind", "pocl-7", "intel"].map(drivers::named);
    let mut skipped = None;
    for driver in others {
        if driver.is_installed() {
            shell::run(driver.select(&mut Command::new(target("tmp/families")))?)?;
        } else {
            skipped = Some("a driver is not installed");
        }
    }
    Ok(skipped)
}

fn released() -> Result<Skipped> {
    tests("--test offline -- stored::")?;
    released::test()
}

fn tests(which: &str) -> Result<Skipped> {
    all(&[BUILD])?;
    shell::run(&mut prepared(
        &format!("{TEST} {which}"),
        drivers::named("pocl"),
    )?)
    .map(|()| None)
}

fn on_driver(driver: &Driver, coverage: &mut Coverage) -> Result<Skipped> {
    if !driver.is_installed() {
        return Ok(Some(
            "the driver is not installed, or needs an overlay that cannot be mounted",
        ));
    }
    all(&[BUILD])?;
    let driver_tests = format!("{TEST} --test driver --");
    let list =
        |filters: &str| shell::read(&mut command(&format!("{driver_tests} --list {filters}")));
    let cannot_run = CannotRun(driver.cannot_run);
    cannot_run.check(&list("")?)?;
    print!("{cannot_run}");

    let filters = format!("{} {}", unless_full(driver.tests), cannot_run.filters());
    let unsupported = fresh("unsupported")?.join(driver.name);
    fs::write(&unsupported, "")?;
    let mut tests = prepared(&format!("{driver_tests} {filters}"), driver)?;
    let outcome = shell::run(tests.env("OPENCL_TEST_UNSUPPORTED", &unsupported));
    coverage.add(&list(&filters)?, &fs::read_to_string(unsupported)?);
    outcome?;
    // It is quick, and has every kind of image. The step `checked` has the other drivers.
    if driver.name == "rusticl-26" {
        run_checked(driver)?;
    }
    Ok(None)
}

/// Filters that only skip tests are there to save time, so `OPENCL_TEST_FULL` does without them.
fn unless_full(filters: &str) -> &str {
    let is_full = env::var_os("OPENCL_TEST_FULL").is_some();
    if is_full && filters.starts_with("--skip") {
        ""
    } else {
        filters
    }
}

fn run_checked(driver: &Driver) -> Result<()> {
    let filters = CannotRun(driver.cannot_run).filters();
    let line = format!("{TEST} --test driver -- {TESTS_OF_MEMORY} {filters}");
    shell::run(prepared(&line, driver)?.env(CHECK_VARIABLE, "1"))
}

fn checked() -> Result<Skipped> {
    let names = [
        "pocl",
        "pocl-two-devices",
        "pocl-7",
        "rusticl",
        "clover",
        "oclgrind",
        "intel",
    ];
    let drivers = names.map(drivers::named);
    if !drivers.iter().all(|driver| driver.is_installed()) {
        return Ok(Some("a driver is not installed"));
    }
    all(&[BUILD])?;
    drivers.into_iter().try_for_each(run_checked)?;
    for name in EXAMPLES {
        shell::run(example(name, drivers::named("pocl"))?.env(CHECK_VARIABLE, "1"))?;
    }
    Ok(None)
}

fn example(name: &str, driver: &Driver) -> Result<Command> {
    let mut command = Command::new(target("debug/examples").join(name));
    driver.select(&mut command)?.current_dir(target(""));
    Ok(command)
}

fn valgrind() -> Result<Skipped> {
    if !shell::succeeds("valgrind --version") {
        return Ok(Some("valgrind is not installed"));
    }
    let runner = "valgrind -q --error-exitcode=9 --fair-sched=yes --leak-check=full --show-leak-kinds=definite,indirect \
                  --errors-for-leak-kinds=definite,indirect";
    let variable = shell::runner_variable()?;
    all(&[BUILD])?;
    // Most are about files and other processes, where valgrind sees little. The last two take
    // valgrind a minute each, and the mock counts their leaks itself.
    let filters = unless_full(
        "--skip cache:: --skip crew:: --skip pressure:: --skip profiling:: \
         --skip settings:: --skip tuning --skip workers:: --skip each_failing_call --skip objects::eight_threads",
    );
    let line = format!("{TEST} --test mock -- {filters}");
    shell::run(prepared(&line, drivers::named("pocl"))?.env(variable, runner)).map(|()| None)
}

fn examples() -> Result<Skipped> {
    let (pocl, rusticl) = (drivers::named("pocl"), drivers::named("rusticl"));
    let Some(kernels) =
        install::darktable().filter(|_| pocl.is_installed() && rusticl.is_installed())
    else {
        return Ok(Some(
            "PoCL, Rusticl or darktable's kernels are not installed",
        ));
    };
    all(&[BUILD])?;
    let trace = fresh("timeline")?.join("stream.json");
    for name in EXAMPLES {
        let profile = (name == "stream").then_some(("OPENCL_PROGRAM_PROFILE", &trace));
        shell::run(example(name, pocl)?.envs(profile))?;
    }
    let mut scenario = Command::new(target("debug/scenario"));
    shell::run(scenario.arg("check-stream-trace").arg(trace))?;
    // On PoCL saving a binary costs several builds, so only the smallest few are saved.
    for (driver, count) in [(rusticl, None), (pocl, Some("3"))] {
        let folder = fresh("binaries")?;
        let built = shell::read(
            example("binaries", driver)?
                .arg("save")
                .args([&kernels, &folder])
                .args(count),
        )?;
        let loaded = shell::read(example("binaries", driver)?.arg("load").arg(&folder))?;
        println!(
            "darktable on {}: built {built}; loaded {loaded}",
            driver.name
        );
        if !count.map_or(built == loaded, |count| {
            loaded.starts_with(&format!("{count} programs"))
        }) {
            return Err("not every saved program was loaded".into());
        }
    }
    Ok(None)
}

fn peers() -> Result<Skipped> {
    let pocl = drivers::named("pocl");
    if !pocl.is_installed()
        || !shell::read(&mut command("cc -print-file-name=libOpenCL.so"))?.starts_with('/')
    {
        return Ok(Some("PoCL or libOpenCL.so is not installed"));
    }
    let line = "cargo test -q --locked --examples --manifest-path tests/peers/Cargo.toml";
    shell::run(prepared(line, pocl)?.env("CARGO_TARGET_DIR", target(""))).map(|()| None)
}
