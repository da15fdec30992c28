//! A builder's methods for a SPIR-V module.

use super::builder::ProgramBuilder;
use super::spirv::{Module, Specialized};
use crate::error::Result;
use crate::text::NamedText;
use crate::text::spirv::option_for_sources;
use bytemuck::Pod;
use std::path::PathBuf;
use std::sync::Arc;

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
    /// `module` is well-formed, also with the specialization constants that this builder or a clone
    /// of it is given. We notice most modules that are cut short, but drivers crash on other damage.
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
    /// Whenever this builder or a clone of it builds, the file is a module that is well-formed with
    /// its specialization constants.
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
        self.spirv.specialize(|| self.setting_for_sources())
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
