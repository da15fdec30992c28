//! Choosing among a manifest's programs: by name, and by the files that they read.

use super::{Input, Listing};
use crate::Failure;
use opencl_program::{Diagnostic, ErrorKind, Location, Manifest, ProgramBuilder};
use std::path::{self, Path, PathBuf};
use std::{env, fs};

#[derive(clap::Args)]
pub struct ManifestArgs {
    /// The manifest [default: the nearest clprog.toml]
    #[arg(long, value_name = "PATH")]
    manifest: Option<PathBuf>,
    /// Only this program of the manifest. It can be repeated
    #[arg(long = "program", value_name = "NAME")]
    programs: Vec<String>,
}

impl ManifestArgs {
    pub(super) fn is_given(&self) -> bool {
        self.manifest.is_some() || !self.programs.is_empty()
    }

    /// The manifest, which has every program that was named.
    pub fn open(&self) -> Result<Manifest, Failure> {
        let manifest = match &self.manifest {
            Some(path) => Manifest::open(path)?,
            None => Manifest::nearest()?,
        };
        for name in &self.programs {
            let _must_exist = manifest.program(name)?;
        }
        Ok(manifest)
    }

    pub fn chooses(&self, name: &str) -> bool {
        self.programs.is_empty() || self.programs.iter().any(|own| own == name)
    }

    /// The chosen programs that read any of `files`, or all of them if there are no files.
    pub(super) fn programs_that_read<'a>(
        &self,
        files: impl Iterator<Item = &'a Path>,
    ) -> Result<Vec<Input>, Failure> {
        if !self.is_given() && find_manifest(Path::new(".")).is_none() {
            return Err(
                "a FILE is required, as there is no `clprog.toml` in the working \
                        directory or in a folder above it"
                    .into(),
            );
        }
        let manifest = self.open()?;
        let path = manifest.path().display();
        let mut chosen: Vec<_> = manifest.programs().collect();
        chosen.retain(|(name, _)| self.chooses(name));
        if chosen.is_empty() {
            return Err(format!("`{path}` names no program: add a `[programs.NAME]`").into());
        }

        let files: Vec<(&Path, PathBuf)> = files.map(|file| (file, real_path(file))).collect();
        if !files.is_empty() {
            let mut unread = files.clone();
            chosen.retain(|(_, builder)| {
                let read = files_read(builder);
                unread.retain(|(_, real)| !read.contains(real));
                files.iter().any(|(_, real)| read.contains(real))
            });
            if let Some((file, _)) = unread.first() {
                let file = file.display();
                return Err(
                    format!("none of the chosen programs of `{path}` reads `{file}`").into(),
                );
            }
        }
        let inputs = chosen.into_iter().map(|own| input(&manifest, own));
        Ok(inputs.collect())
    }
}

/// The programs that read `file`, in the manifest that is nearest to it. There may be none.
pub fn programs_near(file: &Path) -> Result<Vec<Input>, Failure> {
    let Some(path) = find_manifest(file) else {
        return Ok(Vec::new());
    };
    let manifest = Manifest::open(path)?;
    let real = real_path(file);
    let programs = manifest.programs();
    let readers = programs.filter(|(_, builder)| files_read(builder).contains(&real));
    Ok(readers.map(|own| input(&manifest, own)).collect())
}

/// What to say when `failed` did not build as a program of its own, and a manifest has it as a part
/// of another.
pub fn hint_for(failed: &Input, kind: ErrorKind) -> Option<String> {
    if failed.listing.is_some() || ![ErrorKind::Build, ErrorKind::Source].contains(&kind) {
        return None;
    }
    let manifest = Manifest::open(find_manifest(&failed.file)?).ok()?;
    let real = real_path(&failed.file);
    let (name, _) = manifest.programs().find(|(_, builder)| {
        let mut sources = builder.source_files();
        sources.any(|source| real_path(source) == real)
    })?;
    Some(format!(
        "`{}` was taken as a program of its own. In `{manifest}` it is a part of `{name}`: give no \
         FILE, or add `--manifest {manifest}`",
        failed.file.display(),
        manifest = manifest.path().display(),
    ))
}

fn input(manifest: &Manifest, (name, builder): (&str, &ProgramBuilder)) -> Input {
    Input {
        file: builder.source_files().take(1).collect(),
        listing: Some(Listing {
            manifest: manifest.path().to_owned(),
            name: name.to_owned(),
        }),
        archive: None,
        builder: Ok(builder.clone()),
    }
}

/// The `clprog.toml` at `start` or above it. The path is relative if it is under the working
/// directory, since messages name every file by it.
fn find_manifest(start: &Path) -> Option<PathBuf> {
    let start = real_path(start);
    let mut candidates = start.ancestors().map(|folder| folder.join("clprog.toml"));
    let found = candidates.find(|candidate| candidate.exists())?;
    let here = real_path(&env::current_dir().ok()?);
    Some(found.strip_prefix(here).unwrap_or(&found).to_owned())
}

/// The real paths of a program's sources and headers. If a header is missing, they are the sources
/// and the files that lead to it.
fn files_read(builder: &ProgramBuilder) -> Vec<PathBuf> {
    let mut files: Vec<PathBuf> = builder.source_files().map(real_path).collect();
    match builder.resolve() {
        Ok(source) => files.extend(source.files().iter().map(|file| real_path(file))),
        Err(error) => {
            let places = error.diagnostics().iter().flat_map(places_of);
            files.extend(places.map(|place| real_path(place.file())));
        }
    }
    files
}

fn places_of(diagnostic: &Diagnostic) -> impl Iterator<Item = &Location> {
    let own = diagnostic.location().into_iter();
    own.chain(diagnostic.included_from())
}

/// The file need not exist, as one that an editor has not saved does not.
fn real_path(file: &Path) -> PathBuf {
    let real = fs::canonicalize(file).or_else(|_| path::absolute(file));
    real.unwrap_or_else(|_| file.to_owned())
}
