//! `clprog`: checks and precompiles OpenCL programs. It uses the library's public API, and the
//! few helpers of `for_clprog`.
//!
//! Each command has a file. Most take their programs from [`input`], and all print through
//! [`output`].

mod bindings;
mod build;
mod cache;
mod check;
mod compile;
mod compile_commands;
mod devices;
mod expand;
mod extract;
mod failure;
mod input;
mod inspect;
mod kernels;
mod output;
mod pack;
mod self_contained;

use clap::{CommandFactory, Parser, Subcommand};
use opencl_program::Worker;
use output::{MessageFormat, Output};
use std::path::PathBuf;
use std::process::ExitCode;

const EXAMPLES: &str = "\
Examples:
  clprog devices                                  why does OpenCL not work here?
  clprog check                                    the programs of clprog.toml
  clprog check -I include -D RADIUS=3 blur.cl     errors at your own file and line
  clprog check --all-devices                      what is not portable?
  clprog build                                    fill the cache
  clprog kernels blur.cl                          parameters, memory, registers and spills
  clprog build blur.cl -o blur.clar --depfile blur.d
  clprog expand --program blur                    one text for a host in any language
  clprog compile-commands > compile_commands.json completion in your editor, through clangd
  clprog bindings -o src/kernels.rs               typed Rust for the programs of clprog.toml

Exit status: 0 all went well, 1 some program did not build, 2 bad usage or no OpenCL.";

/// Checks and precompiles OpenCL programs.
#[derive(Parser)]
#[command(name = "clprog", version, after_help = EXAMPLES)]
struct Cli {
    /// Print JSON for other programs to read
    #[arg(long, global = true)]
    json: bool,
    /// How to draw errors and warnings
    #[arg(long, global = true, value_name = "FORMAT", default_value = "human")]
    message_format: MessageFormat,
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// List platforms and devices, and why any registered driver did not load
    #[command(after_help = "Example:\n  clprog devices --json")]
    Devices,
    /// Compile each program afresh in a child process, and show its diagnostics
    #[command(
        after_help = "Examples:\n  clprog check --program blur\n  clprog check -I include blur.cl\n  \
                      clprog check --all-devices --timeout 30 *.cl\n  \
                      clprog check --message-format short --stdin-name blur.cl - < unsaved"
    )]
    Check(check::Args),
    /// Compile or load each program, and fill the cache or write an archive
    #[command(
        after_help = "Examples:\n  clprog build\n  clprog build blur.cl --all-devices -o blur.clar"
    )]
    Build(build::Args),
    /// List each kernel's parameters, group sizes, memory, registers and spills on a device
    #[command(
        after_help = "Examples:\n  clprog kernels\n  clprog kernels -D TILE=32 matmul.cl --json"
    )]
    Kernels(kernels::Args),
    /// Print one program as the text that a driver gets, with its headers and defines. It needs no
    /// driver
    #[command(after_help = "Examples:\n  clprog expand -D RADIUS=3 blur.cl\n  \
                      clprog expand --program blur -o out/blur.cl --depfile out/blur.d")]
    Expand(expand::Args),
    /// Write an archive of one program's source. It needs no driver
    #[command(after_help = "Example:\n  clprog pack --program blur -o blur.clar")]
    Pack(pack::Args),
    /// Write out an archive's files and binaries. It needs no driver
    #[command(after_help = "Example:\n  clprog extract blur.clar -o blur")]
    Extract(extract::Args),
    /// Print a compilation database for clangd. It needs no driver
    #[command(after_help = "Example:\n  clprog compile-commands > compile_commands.json")]
    CompileCommands(input::Args),
    /// Generate Rust for the programs of a manifest. It needs libclang, and no driver
    #[command(
        after_help = "Examples:\n  clprog bindings -o src/kernels.rs\n  clprog bindings -o src/kernels.rs --check"
    )]
    Bindings(bindings::Args),
    /// Show what an archive holds. It needs no driver
    #[command(after_help = "Example:\n  clprog inspect blur.clar")]
    Inspect {
        /// An archive or a cache entry
        archive: PathBuf,
    },
    /// Look at, prune or clear the cache
    #[command(after_help = "Examples:\n  clprog cache info\n  clprog cache prune --max-mib 100")]
    Cache(cache::Args),
    /// Print a completion script for a shell
    #[command(
        after_help = "Example:\n  clprog completions bash > ~/.local/share/bash-completion/completions/clprog"
    )]
    Completions {
        /// The shell
        shell: clap_complete::Shell,
    },
    /// Loads one driver or all, so that `devices` survives if that crashes
    #[command(hide = true)]
    ProbeDriver { library: Option<PathBuf> },
}

fn main() -> ExitCode {
    let worker = Worker::init();
    let cli = Cli::parse();
    let mut out = Output::new(cli.json, cli.message_format);
    let all_well = match cli.command {
        Command::Devices => devices::run(&mut out),
        Command::Check(args) => check::run(&args, worker, &mut out),
        Command::Build(args) => build::run(&args, worker, &mut out),
        Command::Kernels(args) => kernels::run(&args, worker, &mut out),
        Command::Expand(args) => expand::run(&args, &mut out),
        Command::Pack(args) => pack::run(&args, &mut out),
        Command::Extract(args) => extract::run(&args, &mut out),
        Command::CompileCommands(args) => compile_commands::run(&args, &mut out),
        Command::Bindings(args) => bindings::run(&args, &mut out),
        Command::Inspect { archive } => inspect::run(&archive, &mut out),
        Command::Cache(args) => cache::run(&args, &mut out),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "clprog", &mut script);
            let script = String::from_utf8_lossy(&script);
            out.result(
                &serde_json::json!({ "shell": shell.to_string(), "script": script }),
                &script,
            );
            Ok(true)
        }
        Command::ProbeDriver { library } => {
            Ok(devices::probe::probe_here(library.as_deref(), &mut out))
        }
    };
    match all_well.and_then(|all_well| out.finish().map(|()| all_well)) {
        Ok(all_well) => ExitCode::from(u8::from(!all_well)),
        Err(failure) => {
            out.diagnostics.failure(&failure);
            ExitCode::from(2)
        }
    }
}
