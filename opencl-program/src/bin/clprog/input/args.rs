//! The arguments that choose programs.

use super::file::{self, Stdin, is_stdin};
use super::manifest::{self, ManifestArgs};
use super::options::OptionArgs;
use super::program::{Binaries, Input};
use super::readers::Readers;
use crate::failure::Failure;
use opencl_program::Manifest;
use std::path::{Path, PathBuf};

#[derive(clap::Args)]
#[group(id = "input")]
pub struct Args {
    /// Source files, SPIR-V modules or archives, each a program of its own. `-` is standard input
    /// [default: the programs of the nearest clprog.toml]
    #[arg(value_name = "FILE")]
    files: Vec<PathBuf>,
    /// Take standard input for this file, in each program of the manifest that reads it
    #[arg(long, value_name = "PATH")]
    stdin_name: Option<PathBuf>,
    #[command(flatten)]
    manifest: ManifestArgs,
    #[command(flatten)]
    options: OptionArgs,
}

impl Args {
    /// The programs, of which there is at least one.
    pub fn inputs(&self, binaries: Binaries) -> Result<Vec<Input>, Failure> {
        let options = self.options.checked()?;
        let stdin = self.read_stdin()?;
        let stdin = stdin.as_ref();

        let with_options = |programs: Vec<Input>| -> Vec<Input> {
            let add = |input: Input| input.map(|builder| builder.options(&options));
            programs.into_iter().map(add).collect()
        };
        let alone = |file: &Path, archive| {
            Input::alone(file, archive, binaries).map(|builder| builder.options(&options))
        };

        let mut inputs = Vec::new();
        if self.files.is_empty() {
            inputs = with_options(self.manifest.programs()?);
        } else if self.manifest.is_given() {
            let files: Vec<&Path> = self.files.iter().map(|file| path_of(file, stdin)).collect();
            let programs = with_options(self.manifest.programs()?);
            inputs = Readers::among(programs, &files, stdin).of_every_file()?;
        } else {
            for file in &self.files {
                match stdin.filter(|_| is_stdin(file)) {
                    None if file.ends_with(Manifest::FILE_NAME) => {
                        return Err(format!("give `{}` after `--manifest`", file.display()).into());
                    }
                    None => inputs.push(alone(file, file::open_archive(file))),
                    // An editor has one command for every file, in a manifest or not.
                    Some(text) => {
                        let near = self.stdin_name.as_deref().map(manifest::programs_near);
                        let programs = with_options(near.transpose()?.unwrap_or_default());
                        let readers = Readers::among(programs, &[&text.name], stdin);
                        inputs.extend(readers.programs);
                        inputs.extend(readers.unread.map(|file| alone(file, text.archive())));
                    }
                }
            }
        }
        let with_stdin = |input: Input| input.map(|builder| Stdin::overlay_on(builder, stdin));
        Ok(inputs.into_iter().map(with_stdin).collect())
    }

    /// The same with each combination of a manifest's program. A `-D` pins its axis. An editor,
    /// which gives standard input, cannot wait for more than the default.
    pub fn all_combinations(&self, binaries: Binaries) -> Result<Vec<Input>, Failure> {
        let inputs = self.inputs(binaries)?;
        if self.files.iter().any(|file| is_stdin(file)) {
            return Ok(inputs);
        }
        let pinned = self.options.checked()?;
        let mut all = Vec::new();
        for input in inputs {
            all.extend(input.into_combinations(&pinned)?);
        }
        Ok(all)
    }

    pub fn has_unchecked_options(&self) -> bool {
        self.options.unchecked_texts().next().is_some()
    }

    /// The one program of a command that takes no more.
    pub fn single_input(&self, command: &str, binaries: Binaries) -> Result<Input, Failure> {
        let mut inputs = self.inputs(binaries)?;
        if inputs.len() == 1 {
            return Ok(inputs.remove(0));
        }
        let names: Vec<&str> = inputs.iter().filter_map(Input::name).collect();
        Err(if names.is_empty() {
            format!("{command} takes one FILE, since what it writes holds one program").into()
        } else {
            format!("{command} takes one program: choose among {names:?} with `--program`").into()
        })
    }

    fn read_stdin(&self) -> Result<Option<Stdin>, Failure> {
        let dashes = self.files.iter().filter(|file| is_stdin(file)).count();
        match (dashes, &self.stdin_name) {
            (0, None) => Ok(None),
            (0, Some(_)) => {
                Err("`--stdin-name` names standard input, so give `-` as a FILE".into())
            }
            (1, name) => Stdin::read(name.as_deref()).map(Some),
            _ => Err("standard input can be read once, so give `-` once".into()),
        }
    }
}

fn path_of<'a>(file: &'a Path, stdin: Option<&'a Stdin>) -> &'a Path {
    match stdin {
        Some(stdin) if is_stdin(file) => &stdin.name,
        _ => file,
    }
}
