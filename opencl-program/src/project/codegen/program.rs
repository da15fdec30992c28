//! One program, with all that its module is written from.

use super::model::Interface;
use super::read::Reader;
use crate::error::{Error, ErrorKind, Result};
use crate::pipeline::ProgramBuilder;
use crate::text::{OptionItem, ResolvedSource, SourceTree};

pub struct ReadProgram {
    pub name: String,
    pub interface: Interface,
    pub tree: SourceTree,
    pub options: Vec<OptionItem>,
}

impl ReadProgram {
    /// `source` is what `builder` resolves to.
    pub fn new(
        name: &str,
        builder: &ProgramBuilder,
        source: &ResolvedSource,
        reader: &mut Reader,
    ) -> Result<Self> {
        let cannot_travel = |reason: &str| {
            let message = format!("the source of `{name}` cannot go into an executable: {reason}");
            Error::new(ErrorKind::Source, message)
        };
        if let Some(reason) = source.driver_includes_reason() {
            return Err(cannot_travel(&format!(
                "only a driver can resolve its includes, since {reason}"
            )));
        }
        let tree = builder.source_tree()?;
        for file in &tree.files {
            if file
                .links
                .iter()
                .any(|link| str::from_utf8(&link.name).is_err())
            {
                let file = &file.content.name;
                return Err(cannot_travel(&format!(
                    "a header's name in `{file}` is not UTF-8"
                )));
            }
        }
        let options = builder.given_options().clone().into_items();
        Ok(Self {
            name: name.to_owned(),
            interface: reader.read(name, source, &options)?,
            tree,
            options,
        })
    }
}
