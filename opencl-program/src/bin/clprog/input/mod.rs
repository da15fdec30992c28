//! Which programs a command works on: each FILE, or those of a [`manifest`], with the command
//! line's [`options`] after their own.

mod file;
mod manifest;
mod options;
mod readers;

pub use file::starts_as_archive;
pub use manifest::{ManifestArgs, hint_for};
pub use options::flags_of;

use crate::Failure;
use file::{Stdin, is_stdin};
use opencl_program::{Archive, Error, Manifest, ProgramBuilder};
use options::OptionArgs;
use readers::Readers;
use std::fs;
use std::path::{self, Path, PathBuf};
use std::rc::Rc;

#[derive(clap::Args)]
#[group(id = "input")]
pub struct Args {
    /// Source files or archives, each a program of its own. `-` is standard input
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

/// One program to work on.
pub struct Input {
    /// The FILE, or the first source of a manifest's program.
    pub file: PathBuf,
    /// `None` for a FILE that is a program of its own.
    pub listing: Option<Listing>,
    /// The archive, if the FILE is one.
    pub archive: Option<Archive>,
    /// An error if the FILE is an archive that cannot be opened.
    pub builder: Result<ProgramBuilder, Error>,
}

/// Where a manifest lists a program.
pub struct Listing {
    pub manifest: Rc<Manifest>,
    pub name: String,
}

/// What to do with the binaries of a FILE that is an archive.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Binaries {
    Load,
    Ignore,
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
                    None if file.ends_with("clprog.toml") => {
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

/// The file need not exist, as one that an editor has not saved does not.
pub fn real_path(file: &Path) -> PathBuf {
    let real = fs::canonicalize(file).or_else(|_| path::absolute(file));
    real.unwrap_or_else(|_| file.to_owned())
}

impl Input {
    /// A FILE as a program of its own. `archive` is `None` for a source.
    fn alone(file: &Path, archive: Result<Option<Archive>, Error>, binaries: Binaries) -> Self {
        let builder_of = |archive: Option<Archive>| match archive {
            // SAFETY: whoever names an archive to `build` asks for its code to be loaded.
            Some(archive) if binaries == Binaries::Load => unsafe {
                archive.builder_with_binaries()
            },
            Some(archive) => archive.builder(),
            None => ProgramBuilder::new().file(file),
        };
        Self {
            file: file.to_owned(),
            listing: None,
            archive: archive.as_ref().ok().cloned().flatten(),
            builder: archive.map(builder_of),
        }
    }

    /// The same with another builder.
    pub fn map(self, change: impl FnOnce(ProgramBuilder) -> ProgramBuilder) -> Self {
        Self {
            builder: self.builder.map(change),
            ..self
        }
    }

    /// Whether it is an archive of binaries or options alone.
    pub fn lacks_source(&self) -> bool {
        let archive = self.archive.as_ref();
        archive.is_some_and(|archive| archive.files().next().is_none())
    }

    /// Its name in the manifest.
    pub fn name(&self) -> Option<&str> {
        Some(&self.listing.as_ref()?.name)
    }

    /// What results call it.
    pub fn label(&self) -> String {
        self.name()
            .map_or_else(|| self.file.display().to_string(), str::to_owned)
    }
}
