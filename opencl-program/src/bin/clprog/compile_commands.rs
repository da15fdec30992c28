//! `clprog compile-commands`.

use crate::failure::Failure;
use crate::input::{self, Binaries, Input};
use crate::output::{Output, complain};
use opencl_program::ProgramBuilder;
use opencl_program::for_clprog::as_for_best_vendor;
use serde_json::json;
use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::{env, fs};

pub fn run(args: &input::Args, out: &mut Output) -> Result<bool, Failure> {
    let directory = env::current_dir()?;
    let mut as_sources = Vec::new();
    let mut as_headers = Vec::new();
    for input in args.inputs(Binaries::Ignore)? {
        let builder = builder_of_files(&input)?;
        warn_if_headers_are_left_out(&input, builder);
        let sources: HashSet<&Path> = builder.source_files().collect();
        for command in as_for_best_vendor(builder.clone()).compile_commands()? {
            if sources.contains(command.file()) {
                as_sources.push(command);
            } else {
                as_headers.push(command);
            }
        }
    }

    // clangd takes one command for a file. That of a program which lists it is the surer.
    let mut seen = HashSet::new();
    let mut entries = Vec::new();
    for command in as_sources.iter().chain(&as_headers) {
        let file = as_an_editor_names_it(&directory.join(command.file()));
        if seen.insert(file.clone()) {
            entries.push((text_of(&file)?, command));
        }
    }
    let directory = text_of(&directory)?;
    out.array(entries.into_iter().map(|(file, command)| {
        json!({ "directory": directory, "file": file, "arguments": command.arguments() })
    }));
    Ok(true)
}

fn builder_of_files(input: &Input) -> Result<&ProgramBuilder, Failure> {
    let file = input.file.display();
    match &input.builder {
        Ok(builder) if input.archive.is_none() && input.file.is_file() => Ok(builder),
        _ => Err(format!("`{file}` is not a source file that an editor could open").into()),
    }
}

/// An editor is most needed while the code is broken, so that is no error.
fn warn_if_headers_are_left_out(input: &Input, builder: &ProgramBuilder) {
    let reason = match builder.resolve() {
        Ok(source) => source.driver_includes_reason().map(str::to_owned),
        Err(error) => Some(error.to_string()),
    };
    if let Some(reason) = reason {
        let name = input.label();
        let warning = format!("the headers of `{name}` have no commands: {reason}");
        complain("warning", &warning);
    }
}

/// With no `..` in it. A file that is a link keeps its own name.
fn as_an_editor_names_it(file: &Path) -> PathBuf {
    // A real path there starts with `\\?\`, which clangd would never match.
    if cfg!(windows) {
        return std::path::absolute(file).unwrap_or_else(|_| file.to_owned());
    }
    let in_real_folder = || {
        Some(
            fs::canonicalize(file.parent()?)
                .ok()?
                .join(file.file_name()?),
        )
    };
    in_real_folder().unwrap_or_else(|| file.to_owned())
}

fn text_of(path: &Path) -> Result<String, Failure> {
    let text = path.to_str().map(str::to_owned);
    Ok(text.ok_or_else(|| format!("JSON cannot name {path:?}, which is not UTF-8"))?)
}
