//! The embedded headers of `clCompileProgram`, each of which is a program object with a name.

use crate::error::{Error, Result};
use crate::objects::program::Program;
use crate::text::{BuildOptions, NamedText, normalize_header_name};
use std::ffi::CString;
use std::path::Path;

pub struct EmbeddedHeader {
    pub name: CString,
    pub program: Program,
}

impl Program {
    pub(super) fn embed_headers(
        &self,
        headers: &[NamedText],
        options: &BuildOptions,
    ) -> Result<Vec<EmbeddedHeader>> {
        let mut embedded: Vec<EmbeddedHeader> = Vec::new();
        for header in headers {
            let name = plain_name(&header.name).ok_or_else(|| {
                Error::invalid(format!(
                    "the header name {:?} is not a plain relative path",
                    header.name
                ))
            })?;
            self.refuse_shadowing_file(&header.name, options)?;
            // Of two with one name the specification takes the first, and PoCL the last.
            if embedded.iter().all(|earlier| earlier.name != name) {
                let program = Self::from_sources(self.context(), &[&header.text])?;
                embedded.push(EmbeddedHeader { name, program });
            }
        }
        Ok(embedded)
    }

    /// An embedded header should come before any file, but on some drivers it does not.
    fn refuse_shadowing_file(&self, name: &str, options: &BuildOptions) -> Result<()> {
        let quirks = self.driver().quirks();
        let mut folders = Vec::new();
        if quirks.include_folder_wins {
            folders.extend(options.include_dirs());
        }
        if quirks.working_directory_wins {
            folders.push(Path::new("."));
        }
        let mut candidates = folders.iter().map(|folder| folder.join(name));
        match candidates.find(|file| file.is_file()) {
            Some(file) => Err(Error::invalid(format!(
                "this driver may read `{}` in place of the header `{name}`: rename one, or use \
                 `ProgramBuilder::header`",
                file.display()
            ))),
            None => Ok(()),
        }
    }
}

fn plain_name(name: &str) -> Option<CString> {
    // PoCL writes headers to disk, and `..` would leave one there.
    if name.split('/').any(|part| part == "..") {
        return None;
    }
    CString::new(normalize_header_name(name)?).ok()
}
