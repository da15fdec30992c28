//! The generator's settings, and its two ways out: a build script, and a file to check in.

use super::clang::Bodies;
use super::files::{Anchor, Paths};
use super::jobs::read_all;
use super::model::Types;
use super::output::GeneratedCode;
use super::program::{Given, ReadProgram};
use super::read::Member;
use super::write::Writer;
use crate::error::{Error, Result};
use crate::pipeline::{ProgramBuilder, cargo_warning, rerun_if_changed, rerun_if_variable_changes};
use crate::project::manifest::Manifest;
use crate::project::varies::{AxisKind, Varies};
use crate::text::folder_of;
use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::{env, fs};

/// Generates Rust for OpenCL programs: their structs, their constants, and a typed method for each
/// kernel. It needs the feature `codegen` and libclang, and no driver.
///
/// In `build.rs`:
///
/// ```no_run
/// fn main() -> opencl_program::Result<()> {
///     opencl_program::Bindings::from_manifest("clprog.toml")?.write("kernels.rs")
/// }
/// ```
///
/// The application then has a module for each program, and needs no feature:
///
/// ```text
/// mod kernels {
///     include!(concat!(env!("OUT_DIR"), "/kernels.rs"));
/// }
/// ```
///
/// [Generated Rust](crate::manual::generated_rust) describes those modules.
#[derive(Debug, Clone, Default)]
#[must_use]
pub struct Bindings {
    programs: Vec<Given>,
    manifest: Option<Manifest>,
    half: bool,
    skip_bodies: bool,
}

impl Bindings {
    /// No programs so far.
    pub fn new() -> Self {
        Self::default()
    }

    /// All programs of the [`Manifest`] at `path`.
    ///
    /// # Errors
    /// As for [`Manifest::open`].
    pub fn from_manifest(path: impl AsRef<Path>) -> Result<Self> {
        let manifest = Manifest::open(path)?;
        let mut bindings = Self::new();
        for (name, builder) in manifest.programs() {
            bindings = bindings.family(name, builder.clone(), manifest.varies(name)?.clone());
        }
        bindings.manifest = Some(manifest);
        Ok(bindings)
    }

    /// Adds a program, whose module is called `name`. The builder's cache, worker and devices are
    /// not kept, since they belong to one machine.
    pub fn program(self, name: impl Into<String>, builder: ProgramBuilder) -> Self {
        self.family(name, builder, Varies::new())
    }

    /// The same for a program in which some macros may vary. All its combinations are one module.
    ///
    /// ```no_run
    /// use opencl_program::{Bindings, ProgramBuilder, Varies};
    ///
    /// let flow = ProgramBuilder::new().file("kernels/flow.cl");
    /// let varies = Varies::new().types("REAL", ["float", "double"]).switch("GRAVITY");
    /// Bindings::new().family("flow", flow, varies).write("kernels.rs")?;
    /// # Ok::<(), opencl_program::Error>(())
    /// ```
    pub fn family(
        mut self,
        name: impl Into<String>,
        builder: ProgramBuilder,
        varies: Varies,
    ) -> Self {
        let name = name.into();
        self.programs.push(Given {
            name,
            builder,
            varies,
        });
        self
    }

    /// Keeps only the programs whose names pass `keep`.
    pub fn retain(mut self, mut keep: impl FnMut(&str) -> bool) -> Self {
        self.programs.retain(|program| keep(&program.name));
        self
    }

    /// Makes OpenCL's `half` an `f16` in place of a `u16`. The application then needs the feature
    /// `half`.
    pub fn half(self, half: bool) -> Self {
        Self { half, ..self }
    }

    /// Leaves mistakes inside functions to the driver. That is the way out for a kernel that
    /// calls a vendor's own functions with no `#ifdef` around them.
    pub fn skip_bodies(self, skip_bodies: bool) -> Self {
        Self {
            skip_bodies,
            ..self
        }
    }

    /// For `build.rs`: writes the code under this name in `OUT_DIR`, and has cargo run the script
    /// again when the manifest, a source or a header changes. What is left out becomes a warning.
    ///
    /// # Errors
    /// Outside a build script, or as for [`generate`](Self::generate).
    pub fn write(&self, name: impl AsRef<Path>) -> Result<()> {
        let folder_in = |variable: &str| {
            env::var_os(variable).map(PathBuf::from).ok_or_else(|| {
                Error::invalid(format!(
                    "{variable} is not set: `Bindings::write` is for build scripts"
                ))
            })
        };
        let out_dir = folder_in("OUT_DIR")?;
        let package = folder_in("CARGO_MANIFEST_DIR")?;
        let paths = Paths::new(Anchor::Package, &package, self.project_folder())?;
        let (members, types) = self.read()?;

        let sources = members.iter().flatten().map(|member| &member.source);
        rerun_if_changed(self.manifest_path(), sources, &out_dir);
        rerun_if_variable_changes("LIBCLANG_PATH");

        let code = self.code_for(out_dir.join(name), &members, &types, &paths)?;
        for warning in code.warnings() {
            match warning.location() {
                Some(location) => cargo_warning(format!("{location}: {}", warning.message())),
                None => cargo_warning(warning.message()),
            }
        }
        code.replace()
    }

    /// The code for a file at `path` that is checked in, as `clprog bindings` writes it. Nothing is
    /// written yet.
    ///
    /// The code includes the sources by their paths from that file. Once one of them or the
    /// manifest has changed, it does not compile until it is generated again.
    ///
    /// # Errors
    /// - [`NoLibclang`](crate::ErrorKind::NoLibclang) if there is no libclang that works.
    /// - [`Build`](crate::ErrorKind::Build) for a mistake in a kernel, with
    ///   [diagnostics](Error::diagnostics) in your own files.
    /// - [`Source`](crate::ErrorKind::Source) if a program cannot be
    ///   [resolved](ProgramBuilder::resolve), or only by a driver.
    /// - [`Manifest`](crate::ErrorKind::Manifest) for a mistake under a manifest's `varies`.
    /// - Another if there is no program, two have one name, or the file's folder does not exist.
    pub fn generate(&self, path: impl AsRef<Path>) -> Result<GeneratedCode> {
        let path = path.as_ref();
        let anchor = Anchor::GeneratedFile {
            how_to_update: self.how_to_update(),
        };
        let paths = Paths::new(anchor, folder_of(path), self.project_folder())?;
        let (members, types) = self.read()?;
        self.code_for(path.to_owned(), &members, &types, &paths)
    }

    fn manifest_path(&self) -> Option<&Path> {
        self.manifest.as_ref().map(Manifest::path)
    }

    fn project_folder(&self) -> &Path {
        self.manifest_path().map_or(Path::new("."), folder_of)
    }

    /// What to do once a checked-in file is out of date. Other flags would give another API.
    fn how_to_update(&self) -> String {
        let is_in = |manifest: &Manifest,
                     Given {
                         name,
                         builder,
                         varies,
                     }: &Given| {
            manifest.programs().any(|own| own == (name, builder))
                && manifest.varies(name).is_ok_and(|own| own == varies)
        };
        let manifest = self.manifest.as_ref();
        let Some(manifest) = manifest
            .filter(|manifest| self.programs.iter().all(|program| is_in(manifest, program)))
        else {
            return "generate this file again".to_owned();
        };
        let mut command = "clprog bindings -o THIS_FILE".to_owned();
        let file_name = manifest.path().file_name().unwrap_or_default();
        if file_name != Manifest::FILE_NAME {
            command += &format!(" --manifest {}", file_name.display());
        }
        if self.programs.len() < manifest.programs().count() {
            command.extend(
                self.programs
                    .iter()
                    .map(|program| format!(" --program {}", program.name)),
            );
        }
        if self.half {
            command += " --half";
        }
        if self.skip_bodies {
            command += " --skip-bodies";
        }
        format!("run `{command}` in the manifest's folder")
    }

    /// For each program, its combinations.
    fn read(&self) -> Result<(Vec<Vec<Member>>, Types)> {
        if self.programs.is_empty() {
            return Err(Error::invalid("there is no program to generate Rust for"));
        }
        let mut names = HashSet::new();
        for Given { name, varies, .. } in &self.programs {
            if !names.insert(name) {
                return Err(Error::invalid(format!("two programs are called `{name}`")));
            }
            self.require_distinct_types(varies)?;
        }
        read_all(
            &self.programs,
            if self.skip_bodies {
                Bodies::Skip
            } else {
                Bodies::Parse
            },
        )
    }

    /// Rust tells the types of an axis apart only by their own.
    fn require_distinct_types(&self, varies: &Varies) -> Result<()> {
        for axis in varies.listed() {
            if let AxisKind::Types(types) = &axis.kind
                && ["half", "ushort"]
                    .iter()
                    .all(|name| types.iter().any(|own| own == name))
                && !self.half
            {
                return Err(axis.mistake(
                    "`half` and `ushort` are both `u16`: use `Bindings::half` or `--half`",
                ));
            }
        }
        Ok(())
    }

    fn code_for(
        &self,
        path: PathBuf,
        members: &[Vec<Member>],
        types: &Types,
        paths: &Paths,
    ) -> Result<GeneratedCode> {
        let merge = |(given, members): (_, &Vec<_>)| ReadProgram::new(given, members, types, paths);
        let programs: Vec<_> = self
            .programs
            .iter()
            .zip(members)
            .map(merge)
            .collect::<Result<_>>()?;

        let mut writer = Writer::new(&programs, types, paths, self.half);
        if let Some(manifest) = self.manifest_path() {
            let bytes = fs::read(manifest).map_err(|cause| Error::io("read", manifest, cause))?;
            writer.add_manifest(&manifest.to_string_lossy(), &bytes);
        }
        let text = writer.write(&programs);

        // A shared header gives the same one in each program.
        let mut seen = HashSet::new();
        let mut warnings: Vec<_> = programs
            .into_iter()
            .flat_map(|program| program.warnings)
            .collect();
        warnings.retain(|own| seen.insert((own.message().to_owned(), own.location().cloned())));
        Ok(GeneratedCode {
            path,
            text,
            warnings,
        })
    }
}
