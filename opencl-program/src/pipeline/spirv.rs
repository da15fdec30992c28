//! A builder's SPIR-V module, which takes the place of its sources.

use super::builder::ProgramBuilder;
use super::files::open_regular_file;
use crate::error::{Error, Result};
use crate::text::NamedText;
use crate::text::spirv::{Constants, option_for_sources, specialize};
use bytemuck::Pod;
use std::borrow::Cow;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::Arc;

const MAX_MODULE_BYTES: u64 = 256 << 20;

/// All that a builder was given for SPIR-V.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash)]
pub(super) struct Spirv {
    /// More than one is an error, which comes when the builder builds.
    modules: Vec<Module>,
    constants: Constants,
}

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
enum Module {
    File(PathBuf),
    Bytes(Arc<NamedText>),
}

/// A module that is ready for the driver.
pub(super) struct Specialized {
    pub bytes: Vec<u8>,
    pub file: Option<PathBuf>,
}

impl ProgramBuilder {
    /// Builds this SPIR-V module, in place of sources. Messages call it `name`. It goes through the
    /// cache, batches and workers as a source does.
    ///
    /// ```no_run
    /// use opencl_program::{Context, ProgramBuilder};
    ///
    /// # let module: Vec<u8> = Vec::new();
    /// let context = Context::for_default_device()?;
    /// // SAFETY: clang wrote the module.
    /// let builder = unsafe { ProgramBuilder::new().spirv("solver.spv", module) };
    /// let program = builder.specialization_constant(0, 64_u32).build(&context)?;
    /// # Ok::<(), opencl_program::Error>(())
    /// ```
    ///
    /// Flags apply to a module. Building fails if the builder also has a source, a second module,
    /// or anything that only a source can use: a define, table, header, include folder or language.
    /// Such a builder cannot be saved with serde or in an [`Archive`](crate::Archive), since safe
    /// code could then build the module.
    ///
    /// # Safety
    /// `module` is well-formed. We notice most modules that are cut short, but drivers crash on
    /// other damage.
    #[doc(alias = "clCreateProgramWithIL")]
    pub unsafe fn spirv(mut self, name: impl Into<String>, module: impl Into<Vec<u8>>) -> Self {
        let module = NamedText {
            name: name.into(),
            text: module.into(),
        };
        self.spirv.modules.push(Module::Bytes(Arc::new(module)));
        self
    }

    /// Like [`spirv`](Self::spirv), for a file that is read at each build.
    ///
    /// # Safety
    /// Whenever this builder or a clone of it builds, the file is a well-formed module.
    pub unsafe fn spirv_file(mut self, path: impl Into<PathBuf>) -> Self {
        self.spirv.modules.push(Module::File(path.into()));
        self
    }

    /// Sets a specialization constant of the [SPIR-V module](Self::spirv), in place of an earlier
    /// value. A boolean constant takes a `u8`. Building fails if the module has no constant of this
    /// ID and size.
    #[doc(alias = "clSetProgramSpecializationConstant")]
    pub fn specialization_constant<T: Pod>(mut self, id: u32, value: T) -> Self {
        let bytes = bytemuck::bytes_of(&value).to_vec();
        self.spirv.constants.insert(id, bytes);
        self
    }

    /// Reads the module and sets its constants. `None` for a builder of sources.
    pub(super) fn specialized_module(&self) -> Result<Option<Specialized>> {
        let module = match &self.spirv.modules[..] {
            [] if self.spirv.is_empty() => return Ok(None),
            [] => {
                return Err(Error::invalid(
                    "a specialization constant needs a SPIR-V module: a source takes `define`",
                ));
            }
            [module] => module,
            _ => return Err(Error::invalid("a builder takes one SPIR-V module")),
        };
        let name = module.name();
        if let Some(setting) = self.setting_for_sources() {
            return Err(Error::invalid(format!(
                "`{name}` is a SPIR-V module, which is compiled already, so {setting} cannot apply"
            )));
        }
        let (given, file) = match module {
            Module::File(path) => (Cow::Owned(read_module(path)?), Some(path.clone())),
            Module::Bytes(module) => (Cow::Borrowed(&module.text[..]), None),
        };
        let bytes = specialize(&given, &self.spirv.constants)
            .map_err(|fault| Error::in_source(format!("`{name}` {fault}")))?;
        Ok(Some(Specialized { bytes, file }))
    }

    /// The first setting that a module has no use for, in words.
    fn setting_for_sources(&self) -> Option<String> {
        let source = self.sources.first();
        let header = || self.config.headers.iter().next();
        let has_overlay = self.overlays != Default::default();
        (source.map(|source| format!("the source `{}`", source.name())))
            .or_else(|| option_for_sources(&self.config.options))
            .or_else(|| Some(format!("the header `{}`", header()?.name)))
            .or_else(|| has_overlay.then(|| "an overlay".to_owned()))
            .or_else(|| (self.config.driver_includes).then(|| "`driver_includes`".to_owned()))
    }
}

impl Spirv {
    pub fn is_empty(&self) -> bool {
        self.modules.is_empty() && self.constants.is_empty()
    }

    pub fn name(&self) -> Option<String> {
        self.modules.first().map(Module::name)
    }

    /// Refuses what needs a source, or would store the builder. `action` says which.
    pub fn refuse(&self, action: &str) -> Result<()> {
        if self.is_empty() {
            return Ok(());
        }
        let subject = match self.name() {
            Some(name) => format!("the SPIR-V module `{name}`"),
            None => "a specialization constant".to_owned(),
        };
        Err(Error::in_source(format!("{subject} cannot be {action}")))
    }

    /// For a builder's one line.
    pub fn words(&self) -> impl Iterator<Item = String> {
        let constants = self.constants.keys().map(|id| format!("[constant {id}]"));
        self.modules.iter().map(Module::name).chain(constants)
    }
}

impl Module {
    fn name(&self) -> String {
        match self {
            Self::File(path) => path.display().to_string(),
            Self::Bytes(module) => module.name.clone(),
        }
    }
}

fn read_module(path: &Path) -> Result<Vec<u8>> {
    let failed = |cause| Error::in_source(format!("cannot read `{}`: {cause}", path.display()));
    let (file, size) = open_regular_file(path).map_err(failed)?;
    if size > MAX_MODULE_BYTES {
        return Err(Error::in_source(format!(
            "`{}` is past the limit of 256 MiB for a SPIR-V module",
            path.display()
        )));
    }
    let mut bytes = Vec::with_capacity(size as usize);
    file.take(size).read_to_end(&mut bytes).map_err(failed)?;
    Ok(bytes)
}
