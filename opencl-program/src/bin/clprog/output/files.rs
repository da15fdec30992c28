//! Writing a command's output and its depfile, and never over a file of the user's own.

use super::depfile::{Rule, is_our_rule};
use super::diagnostics::complain;
use crate::failure::Failure;
use crate::input::{Input, Listing, starts_as_archive};
use opencl_program::for_clprog::{folder_of, is_device_name, real_path, replace_file};
use opencl_program::{Manifest, ResolvedSource};
use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::{BufRead, BufReader, Write};
use std::path::{Path, PathBuf};
use std::rc::Rc;

#[derive(clap::Args)]
pub struct DepfileArgs {
    /// Write the files that were read as a rule for make or ninja. Its target is the file after -o,
    /// or else PATH
    #[arg(long, value_name = "PATH")]
    depfile: Option<PathBuf>,
}

/// All that a command's result depends on.
#[derive(Default)]
pub struct Dependencies {
    pub files: BTreeSet<PathBuf>,
    /// Where a new file would change the result.
    folders: Vec<PathBuf>,
    /// The driver resolved the includes.
    pub may_lack_headers: bool,
    /// Its other programs' sources are no dependencies, but no output may replace them either.
    pub manifest: Option<Rc<Manifest>>,
}

impl Dependencies {
    pub fn of(input: &Input, source: &ResolvedSource) -> Self {
        let mut dependencies = Self {
            files: source.files().iter().cloned().collect(),
            ..Self::default()
        };
        dependencies.add_input(input);
        dependencies.add_folders(source);
        dependencies
    }

    /// A folder changes with each file that make writes there. So as for a C compiler, none is
    /// listed if a new header could only shadow another.
    pub fn add_folders(&mut self, source: &ResolvedSource) {
        if source.lacks_optional_header() {
            self.folders.extend(source.folders_to_watch());
        }
    }

    /// Adds its FILE and its manifest.
    pub fn add_input(&mut self, input: &Input) {
        self.files.insert(input.file.clone());
        if let Some(Listing { manifest, .. }) = &input.listing {
            self.files.insert(manifest.path().to_owned());
            self.manifest = Some(Rc::clone(manifest));
        }
    }

    fn kept_files(&self) -> impl Iterator<Item = &Path> {
        let programs = self
            .manifest
            .iter()
            .flat_map(|manifest| manifest.programs());
        let listed = programs.flat_map(|(_, builder)| builder.source_files());
        self.files.iter().map(PathBuf::as_path).chain(listed)
    }

    pub fn refuse_to_overwrite(&self, target: &Path, kind: OutputKind) -> Result<(), Failure> {
        refuse_to_overwrite(target, self.kept_files())?;
        refuse_to_lose(target, kind)
    }

    fn why_depfile_falls_short(&self, outputs: &[&Path]) -> Option<&'static str> {
        if self.may_lack_headers {
            return Some("the driver resolved the includes, so the depfile may lack some headers");
        }
        // Writing an output changes its folder, so make would start again without end.
        let watched: Vec<_> = self.folders.iter().flat_map(fs::canonicalize).collect();
        let is_watched = |output: &&Path| {
            fs::canonicalize(folder_of(output)).is_ok_and(|folder| watched.contains(&folder))
        };
        outputs.iter().any(is_watched).then_some(
            "`__has_include` looks in an output's folder, so the depfile cannot watch for new headers",
        )
    }
}

impl DepfileArgs {
    pub fn is_given(&self) -> bool {
        self.depfile.is_some()
    }

    /// Writes the depfile, if one was asked for. `output` is its target. Write that afterwards,
    /// so that it is never up to date without its depfile.
    pub fn write(&self, output: Option<&Path>, dependencies: &Dependencies) -> Result<(), Failure> {
        let Some(path) = self.depfile.as_deref() else {
            return Ok(());
        };
        refuse_to_overwrite(path, dependencies.kept_files().chain(output))?;
        refuse_to_lose(path, OutputKind::Depfile)?;
        let target = output.unwrap_or(path);
        let mut inputs = dependencies.files.clone();
        let doubt = dependencies.why_depfile_falls_short(&[path, target]);
        match doubt {
            Some(reason) => complain(
                "warning",
                &format!("{reason}, and its target will always be built again"),
            ),
            None => inputs.extend(dependencies.folders.iter().cloned()),
        }
        let rule = Rule {
            target,
            inputs: &inputs,
            may_lack_inputs: doubt.is_some(),
            is_own_target: output.is_none(),
        };
        write(path, rule.to_text()?.as_bytes())
    }
}

/// Writes an output, through a link if it is one.
pub fn write(path: &Path, bytes: &[u8]) -> Result<(), Failure> {
    // Such as `/dev/stdout`, or `NUL` on Windows.
    let is_special = fs::metadata(path).is_ok_and(|found| !found.is_file()) || is_device_name(path);
    let written = if is_special {
        File::options()
            .write(true)
            .open(path)
            .and_then(|mut file| file.write_all(bytes))
    } else {
        // So make never takes half a file for one that is up to date.
        replace_file(path, bytes)
    };
    written.map_err(|cause| format!("cannot write `{}`: {cause}", path.display()).into())
}

/// The kinds of file that a command writes.
#[derive(Clone, Copy)]
pub enum OutputKind {
    Archive,
    ExpandedText,
    Depfile,
}

/// Only an earlier output of the same kind may be replaced. So `-o kernels/*.cl`, with the output's
/// name forgotten, does not cost the first kernel.
fn refuse_to_lose(target: &Path, kind: OutputKind) -> Result<(), Failure> {
    if !fs::metadata(target).is_ok_and(|found| found.is_file() && found.len() > 0) {
        return Ok(());
    }
    let lines =
        || File::open(target).map(|file| BufReader::new(file).split(b'\n').map_while(Result::ok));
    let (is_ours, what) = match kind {
        OutputKind::Archive => (starts_as_archive(target), "an archive"),
        OutputKind::ExpandedText => {
            let first_line = lines().ok().and_then(|mut lines| lines.next());
            let is_marker = |line: Vec<u8>| line.starts_with(b"#line 1 \"");
            (
                first_line.is_some_and(is_marker),
                "a text that `expand` wrote",
            )
        }
        OutputKind::Depfile => (
            lines().is_ok_and(is_our_rule),
            "a depfile that `clprog` wrote",
        ),
    };
    if is_ours {
        return Ok(());
    }
    let name = target.display();
    Err(format!(
        "`{name}` is not {what}, so it was not overwritten: remove it, or name another file"
    )
    .into())
}

fn refuse_to_overwrite<'a>(
    target: &Path,
    mut inputs: impl Iterator<Item = &'a Path>,
) -> Result<(), Failure> {
    let real = real_path(target);
    if inputs.any(|input| real_path(input) == real) {
        return Err(format!(
            "`{}` is one of this project's own files, so it was not overwritten",
            target.display()
        )
        .into());
    }
    Ok(())
}
