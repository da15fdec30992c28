//! The flags that say how to compile.

use crate::failure::Failure;
use opencl_program::for_clprog::parse_for_clprog;
use opencl_program::{BuildOptions, ProgramBuilder};
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct OptionArgs {
    /// Search this folder for headers
    #[arg(short = 'I', value_name = "DIR")]
    include: Vec<PathBuf>,
    /// Define a macro, as 1 if there is no value
    #[arg(short = 'D', value_name = "NAME[=VALUE]")]
    define: Vec<String>,
    /// Compiler options, as you would pass them to clBuildProgram
    #[arg(long, value_name = "STRING", allow_hyphen_values = true)]
    #[arg(value_parser = parse_for_clprog)]
    options: Vec<BuildOptions>,
    /// Options that go to the driver as they are. Some crash it, and nothing is cached or archived
    #[arg(long, value_name = "STRING", allow_hyphen_values = true)]
    unchecked_options: Vec<String>,
}

impl OptionArgs {
    /// The options, checked once so that a mistake in them is bad usage and not every file's error.
    pub fn checked(&self) -> Result<BuildOptions, Failure> {
        let mut options = BuildOptions::new();
        for folder in &self.include {
            options = options.include_dir(folder);
        }
        for parsed in &self.options {
            options = options.and(parsed);
        }
        for define in &self.define {
            let (name, value) = define.split_once('=').unwrap_or((define, "1"));
            options = options.define(name, value);
        }
        ProgramBuilder::new()
            .source("", "")
            .options(&options)
            .resolve()?;
        for text in self.unchecked_texts() {
            // SAFETY: whoever gives this flag answers for the text. A worker's driver parses it
            // first, so one that crashes on it ends only that process.
            options = unsafe { options.unchecked(text) };
        }
        Ok(options)
    }

    /// An empty one, as from a build script's unset variable, does not count.
    pub fn unchecked_texts(&self) -> impl Iterator<Item = &String> {
        let all = self.unchecked_options.iter();
        all.filter(|text| !text.trim().is_empty())
    }
}

/// The options that a program's text cannot hold, as `clBuildProgram` takes them.
pub fn flags_of(builder: &ProgramBuilder) -> String {
    let configuration = builder.clone().without_sources().without_devices();
    let flags = configuration.without_defines().without_includes();
    flags.to_string()
}
