//! Finding a manifest, and choosing among its programs by name.

use super::program::{Input, Listing};
use crate::failure::Failure;
use opencl_program::for_clprog::real_path;
use opencl_program::{ErrorKind, Manifest};
use std::path::{Path, PathBuf};
use std::rc::Rc;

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

    /// The chosen programs, of which there is at least one.
    pub(super) fn programs(&self) -> Result<Vec<Input>, Failure> {
        if !self.is_given() && Manifest::find(".").is_none() {
            return Err(
                "a FILE is required, as there is no `clprog.toml` in the working \
                        directory or in a folder above it"
                    .into(),
            );
        }
        let manifest = Rc::new(self.open()?);
        let mut programs = programs_of(&manifest);
        programs.retain(|program| program.name().is_some_and(|name| self.chooses(name)));
        if programs.is_empty() {
            let path = manifest.path().display();
            return Err(format!("`{path}` names no program: add a `[programs.NAME]`").into());
        }
        Ok(programs)
    }
}

/// The programs of the manifest that is nearest to `file`, if there is one.
pub fn programs_near(file: &Path) -> Result<Vec<Input>, Failure> {
    match Manifest::find(file) {
        Some(path) => Ok(programs_of(&Rc::new(Manifest::open(path)?))),
        None => Ok(Vec::new()),
    }
}

/// What to say when a FILE did not build as a program of its own, and a manifest knows better.
pub fn hint_for(failed: &Input, kind: ErrorKind) -> Option<String> {
    if failed.listing.is_some() || ![ErrorKind::Build, ErrorKind::Source].contains(&kind) {
        return None;
    }
    let manifest = Manifest::open(Manifest::find(&failed.file)?).ok()?;
    let path = manifest.path().display();
    let file = failed.label();
    if !failed.file.exists() && manifest.program(&file).is_ok() {
        return Some(format!(
            "for the program in `{path}`, give `--program {file}`"
        ));
    }
    let real = real_path(&failed.file);
    let (name, _) = manifest.programs().find(|(_, builder)| {
        let mut sources = builder.source_files();
        sources.any(|source| real_path(source) == real)
    })?;
    Some(format!(
        "`{file}` was taken as a program of its own. In `{path}` it is a part of `{name}`: give no \
         FILE, or add `--manifest {path}`"
    ))
}

fn programs_of(manifest: &Rc<Manifest>) -> Vec<Input> {
    let mut programs = Vec::new();
    for (name, builder) in manifest.programs() {
        programs.push(Input {
            file: builder.source_files().take(1).collect(),
            listing: Some(Listing {
                manifest: Rc::clone(manifest),
                name: name.to_owned(),
                combination: Vec::new(),
            }),
            archive: None,
            builder: Ok(builder.clone()),
        });
    }
    programs
}
