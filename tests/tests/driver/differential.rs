//! The builder against the bare C calls. `OPENCL_TEST_FULL` asks for all of it.
//!
//! The bare calls take none of our locks, and NVIDIA keeps their `-w` and `-Werror` for all later
//! builds. So each test runs alone.

use crate::{is, runs_alone};
use opencl_tests::differential::{Case, compare, generate};
use opencl_tests::{context, hashcat, need, provided, quick_or_full};
use std::{env, fs};
use tempfile::TempDir;

/// `OPENCL_TEST_SEED` chooses one program, to look into a failure.
fn generated_programs_match_c(warning_flag: &str, first_seed: usize) {
    let context = need!(context());
    if !runs_alone(&[]) {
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
    let context = need!(context());
    let entries = fs::read_dir(need!(provided("OPENCL_TEST_DARKTABLE"))).unwrap();
    if !runs_alone(&[]) {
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

#[test]
fn hashcats_programs_build_as_in_c() {
    let context = need!(context());
    let folder = need!(provided("OPENCL_TEST_HASHCAT"));
    if !is(&context, "AMD") && quick_or_full(true, false) {
        return opencl_tests::slow("this takes some drivers minutes");
    }
    if !runs_alone(&[]) {
        return;
    }
    let all = [
        "markov_le.cl",
        "amp_a3.cl",
        "m00000_a3-optimized.cl",
        "m00000_a3-pure.cl",
    ];
    let names = &all[..quick_or_full(1, all.len())];
    for name in names {
        let case = Case {
            file: folder.join(name),
            options: hashcat::options(&folder).join(" "),
            runs: false,
        };
        let verdict = compare(&context, &case);
        assert!(
            verdict.builds && verdict.differences.is_empty(),
            "{case:?}: {verdict:?}"
        );
    }
    println!("C builds all {} of hashcat's", names.len());
}
