//! The builder against the bare C calls. `OPENCL_TEST_FULL` asks for all of it.

use crate::is;
use opencl_program::{Context, Device};
use opencl_tests::differential::{Case, compare, generate};
use opencl_tests::{need, provided, quick_or_full};
use std::process::Command;
use std::{env, fs};
use tempfile::TempDir;

/// The bare calls take none of our locks, and NVIDIA keeps their `-w` and `-Werror` for all later
/// builds. So each test runs in a process of its own. Returns whether this is that process.
fn runs_alone() -> bool {
    if env::var_os("OPENCL_TEST_ALONE").is_some() {
        return true;
    }
    let name = std::thread::current().name().unwrap().to_owned();
    let mut command = Command::new(env::current_exe().unwrap());
    let output = command
        .args(["--exact", "--nocapture", &name])
        .env("OPENCL_TEST_ALONE", "1")
        .output()
        .unwrap();
    let printed = String::from_utf8_lossy(&output.stdout) + String::from_utf8_lossy(&output.stderr);
    assert!(
        output.status.success() && printed.contains("1 passed"),
        "{}\n{printed}",
        output.status
    );
    printed
        .lines()
        .filter(|line| line.contains("C builds"))
        .for_each(|line| println!("{line}"));
    false
}

/// `OPENCL_TEST_SEED` chooses one program, to look into a failure.
fn generated_programs_match_c(warning_flag: &str, first_seed: usize) {
    let context = Context::new(&[need!(Device::preferred())]).unwrap();
    if !runs_alone() {
        return;
    }
    // On PoCL one program takes seconds.
    let quick_count = if is(&context, "Portable") { 2 } else { 6 };
    let seeds = match env::var("OPENCL_TEST_SEED") {
        Ok(seed) => seed.parse().map(|seed| seed..seed + 1).unwrap(),
        Err(_) => first_seed..first_seed + quick_or_full(quick_count, 100),
    };
    let mut built = 0;
    let mut reports = Vec::new();
    for seed in seeds.clone() {
        let folder = TempDir::new().unwrap();
        let case = generate(seed, warning_flag, folder.path());
        println!("seed {seed}");
        let verdict = compare(&context, &case);
        built += usize::from(verdict.builds);
        if !verdict.differences.is_empty() {
            let text = fs::read_to_string(&case.file).unwrap();
            reports.push(format!(
                "seed {seed}, `{}`:\n{text}{}",
                case.options,
                verdict.differences.join("\n")
            ));
        }
    }
    println!("C builds {built} of {} with `{warning_flag}`", seeds.len());
    assert!(reports.is_empty(), "{}", reports.join("\n\n"));
    assert!(
        built > 0 || seeds.len() == 1,
        "a comparison of failures alone shows little"
    );
}

#[test]
fn generated_programs_build_and_run_as_in_c() {
    generated_programs_match_c("", 0);
}

#[test]
fn generated_programs_without_warnings_build_and_run_as_in_c() {
    generated_programs_match_c("-w", 100);
}

#[test]
fn generated_programs_with_fatal_warnings_build_and_run_as_in_c() {
    generated_programs_match_c("-Werror", 200);
}

#[test]
fn darktables_programs_build_as_in_c() {
    let context = Context::new(&[need!(Device::preferred())]).unwrap();
    let entries = fs::read_dir(need!(provided("OPENCL_TEST_DARKTABLE"))).unwrap();
    if !runs_alone() {
        return;
    }
    let mut files: Vec<_> = entries.map(|entry| entry.unwrap().path()).collect();
    files.retain(|file| file.extension().is_some_and(|extension| extension == "cl"));
    files.sort_by_key(|file| fs::metadata(file).unwrap().len());
    files.truncate(quick_or_full(1, usize::MAX));
    // Without it, Oclgrind crashes on creating some kernels.
    let options = if is(&context, "Oclgrind") {
        "-cl-opt-disable"
    } else {
        ""
    };
    for file in &files {
        let case = Case {
            file: std::path::absolute(file).unwrap(),
            options: options.to_owned(),
            runs: false,
        };
        let verdict = compare(&context, &case);
        assert!(
            verdict.builds && verdict.differences.is_empty(),
            "{case:?}: {verdict:?}"
        );
    }
    println!("C builds all {} of darktable's", files.len());
}
