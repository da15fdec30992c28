//! Writing a command's output and its depfile, and never over a file that it has read.

use super::complain;
use super::depfile::Rule;
use crate::Failure;
use crate::input::Input;
use opencl_program::ResolvedSource;
use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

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
    pub folders: Vec<PathBuf>,
    /// The driver resolved the includes.
    pub may_lack_headers: bool,
}

impl Dependencies {
    pub fn of(input: &Input, source: &ResolvedSource) -> Self {
        let mut dependencies = Self {
            files: source.files().iter().cloned().collect(),
            folders: source.folders_to_watch(),
            may_lack_headers: false,
        };
        dependencies.add_input(input);
        dependencies
    }

    /// Adds its FILE and its manifest.
    pub fn add_input(&mut self, input: &Input) {
        self.files.insert(input.file.clone());
        self.files.extend(input.manifest().map(Path::to_owned));
    }

    fn why_depfile_falls_short(&self, outputs: &[&Path]) -> Option<&'static str> {
        if self.may_lack_headers {
            return Some("the driver resolved the includes, so the depfile may lack some headers");
        }
        // Writing an output changes its folder, so make would start again without end.
        let watched: Vec<_> = self.folders.iter().flat_map(fs::canonicalize).collect();
        let is_watched = |output: &&Path| {
            let folder = Path::new(".").join(output).with_file_name("");
            fs::canonicalize(folder).is_ok_and(|folder| watched.contains(&folder))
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

    /// Writes the depfile, if one was asked for. `output` is its target, and has been written.
    pub fn write(&self, output: Option<&Path>, dependencies: &Dependencies) -> Result<(), Failure> {
        let Some(path) = self.depfile.as_deref() else {
            return Ok(());
        };
        let read = dependencies.files.iter().map(PathBuf::as_path);
        refuse_to_overwrite(path, read.chain(output))?;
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

pub fn write(path: &Path, bytes: &[u8]) -> Result<(), Failure> {
    fs::write(path, bytes)
        .map_err(|cause| format!("cannot write `{}`: {cause}", path.display()).into())
}

pub fn refuse_to_overwrite(
    target: &Path,
    inputs: impl IntoIterator<Item: AsRef<Path>>,
) -> Result<(), Failure> {
    let Ok(real) = fs::canonicalize(target) else {
        return Ok(());
    };
    if inputs
        .into_iter()
        .any(|input| fs::canonicalize(input).is_ok_and(|input| input == real))
    {
        return Err(format!(
            "`{}` is one of this build's own files, so it was not overwritten",
            target.display()
        )
        .into());
    }
    Ok(())
}
