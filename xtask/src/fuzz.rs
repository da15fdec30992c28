//! `cargo xtask fuzz`: libFuzzer with the coverage pass that stable Rust has.

use crate::arguments::Arguments;
use crate::outcome::Result;
use crate::shell::{self, command, root, target};
use std::fs;
use std::process::Command;

const COVERAGE: &str = "-Cpasses=sancov-module -Cllvm-args=-sanitizer-coverage-level=4 \
                        -Cllvm-args=-sanitizer-coverage-inline-8bit-counters -Cllvm-args=-sanitizer-coverage-pc-table \
                        -Cllvm-args=-sanitizer-coverage-trace-compares";

pub fn run(mut arguments: Arguments) -> Result<()> {
    let seconds: u32 = arguments
        .value("--seconds")?
        .map_or(Ok(600), |seconds| seconds.parse())?;
    let parsers = arguments.choose(&["includes", "options", "logs", "archive", "manifest"])?;
    // Naming the target keeps the flags away from build scripts.
    let host = shell::rustc("host")?;
    let line =
        format!("cargo build -q --release --manifest-path tests/fuzz/Cargo.toml --target {host}");
    shell::run(
        command(&line)
            .env("RUSTFLAGS", COVERAGE)
            .env("CARGO_TARGET_DIR", target("fuzz")),
    )?;
    for parser in parsers {
        let corpus = target("fuzz/corpus").join(parser);
        fs::create_dir_all(&corpus)?;
        if parser == "archive" {
            let fixture = fs::read(root().join("tests/fixtures/version-1.clar"))?;
            fs::write(corpus.join("payload"), &fixture[20..fixture.len() - 32])?;
        }
        if parser == "manifest" {
            fs::copy(
                root().join("tests/fuzz/clprog.toml"),
                corpus.join("every-key"),
            )?;
        }
        let mut fuzzer = Command::new(target("fuzz").join(&host).join("release/opencl-fuzz"));
        fuzzer
            .env("FUZZ_TARGET", parser)
            .current_dir(target("fuzz"))
            .arg(corpus);
        fuzzer.args([
            "-rss_limit_mb=1024",
            "-max_len=1024",
            "-timeout=30",
            "-verbosity=0",
            "-print_funcs=0",
            "-print_final_stats=1",
        ]);
        let words = root().join("tests/fuzz/words.dict");
        fuzzer.env("RUST_BACKTRACE", "0");
        println!("fuzzing {parser} for {seconds} s");
        shell::run(
            fuzzer
                .arg(format!("-max_total_time={seconds}"))
                .arg(format!("-dict={}", words.display())),
        )?;
    }
    Ok(())
}
