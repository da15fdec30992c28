//! A builder's SPIR-V module, which takes the place of its sources.

use super::files::open_regular_file;
use crate::error::{Error, Result};
use crate::text::NamedText;
use crate::text::spirv::{Constants, specialize};
use std::borrow::Cow;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::Arc;

const MAX_MODULE_BYTES: u64 = 256 << 20;

/// All that a builder was given for SPIR-V.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash)]
pub(super) struct Spirv {
    /// More than one is an error, which comes when the builder builds.
    pub modules: Vec<Module>,
    pub constants: Constants,
}

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub(super) enum Module {
    File(PathBuf),
    Bytes(Arc<NamedText>),
}

/// A module that is ready for the driver.
pub(super) struct Specialized {
    pub bytes: Vec<u8>,
    pub file: Option<PathBuf>,
}

impl Spirv {
    /// Reads the module and sets its constants. `None` if there is neither. `setting_for_sources`
    /// names the builder's first setting that a module has no use for.
    pub fn specialize(
        &self,
        setting_for_sources: impl FnOnce() -> Option<String>,
    ) -> Result<Option<Specialized>> {
        let module = match &self.modules[..] {
            [] if self.is_empty() => return Ok(None),
            [] => {
                return Err(Error::invalid(
                    "a specialization constant needs a SPIR-V module: a source takes `define`",
                ));
            }
            [module] => module,
            _ => return Err(Error::invalid("a builder takes one SPIR-V module")),
        };
        let name = module.name();
        if let Some(setting) = setting_for_sources() {
            return Err(Error::invalid(format!(
                "`{name}` is a SPIR-V module, which is compiled already, so {setting} cannot apply"
            )));
        }
        let (given, file) = match module {
            Module::File(path) => (Cow::Owned(read_module(path)?), Some(path.clone())),
            Module::Bytes(module) => (Cow::Borrowed(&module.text[..]), None),
        };
        let bytes = specialize(&given, &self.constants)
            .map_err(|fault| Error::in_source(format!("`{name}` {fault}")))?;
        Ok(Some(Specialized { bytes, file }))
    }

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
