//! The text for a build whose includes the driver resolves.

use super::load::{Loaded, decode_in_memory};
use super::writer::{Writer, quote_name};
use crate::error::{Error, Result};
use crate::text::diagnostics::{Diagnostic, SOURCE_LIST_NAME};
use crate::text::options::BuildOptions;
use crate::text::source::{
    Headers, IncludeStyle, Link, NamedText, ScratchFolder, Target, normalize_header_name,
};
use std::path::Path;
use std::{fs, io, path};

/// Includes each source file by its absolute path, so that the driver finds its siblings first and
/// not the working directory. Sources that have no file, or an overlay, are written out.
///
/// So is the file that `options` tell the driver to take the text for, which would include itself.
pub fn write_text(loaded: &Loaded, options: &BuildOptions) -> Result<Writer> {
    refuse_shadowed_headers(loaded)?;
    refuse_overlaid_headers(loaded)?;
    let spelling = loaded.spelling();
    let stands_for_text = options
        .path_given_to_text()
        .and_then(|path| fs::canonicalize(path).ok());
    let is_the_text =
        |file: &&Path| stands_for_text.is_some() && fs::canonicalize(file).ok() == stands_for_text;
    let mut output = Writer::default();
    for &root in &loaded.tree.roots {
        let content = &loaded.tree[root].content;
        if let Some(defect) = loaded.scan(root).defect {
            return Err(Error::at(Diagnostic::error_at(
                content,
                defect.offset,
                defect.message,
            )));
        }
        let on_disk = loaded
            .path(root)
            .filter(|_| !loaded.overlaid.contains(&root));
        if let Some(file) = on_disk.filter(|file| !is_the_text(file)) {
            let operand = include_operand(file).ok_or_else(|| {
                Error::in_source(format!(
                    "the driver must include {file:?}, but no `#include` can spell that path"
                ))
            })?;
            output.line_marker(1, &quote_name(SOURCE_LIST_NAME, spelling));
            output.directive("include", operand.as_bytes());
        } else {
            let inclusion = output.line_table.add_inclusion(root, None);
            output.line_marker(1, &quote_name(&content.name, spelling));
            output.map_next_line(inclusion, 1);
            output.copy(&content.text);
            output.end_file();
        }
        output.unmap_next_line();
    }
    Ok(output)
}

/// The absolute path in quotes, unless it has a character that an `#include` cannot hold.
fn include_operand(file: &Path) -> Option<String> {
    let absolute = path::absolute(file).ok()?;
    let absolute = absolute.to_str()?;
    (!absolute.contains(['"', '\n', '\r'])).then(|| format!("\"{absolute}\""))
}

/// We put an in-memory header before a file's sibling, and a driver would do the reverse.
fn refuse_shadowed_headers(loaded: &Loaded) -> Result<()> {
    let is_quoted_and_in_memory = |link: &&Link| {
        link.style == IncludeStyle::Quoted
            && matches!(link.target, Target::File(header) if loaded.path(header).is_none())
    };
    for (file, path) in &loaded.on_disk {
        let Some(folder) = path.parent() else {
            continue;
        };
        for link in loaded.tree[*file]
            .links
            .iter()
            .filter(is_quoted_and_in_memory)
        {
            let Ok(name) = str::from_utf8(&link.name) else {
                continue;
            };
            let sibling = folder.join(name);
            if sibling.is_file() {
                return Err(Error::in_source(format!(
                    "the driver must resolve this program's includes, and would read `{}` in place \
                     of the in-memory header: rename one",
                    sibling.display()
                )));
            }
        }
    }
    Ok(())
}

/// A driver would read the saved file, and so compile old code.
fn refuse_overlaid_headers(loaded: &Loaded) -> Result<()> {
    for link in loaded.tree.files.iter().flat_map(|file| &file.links) {
        if let Target::File(header) = link.target
            && loaded.overlaid.contains(&header)
        {
            return Err(Error::in_source(format!(
                "the driver must resolve this program's includes, and can read `{}` only once it \
                 is saved",
                loaded.tree[header].content.name
            )));
        }
    }
    Ok(())
}

/// Puts the in-memory headers where a driver can find them. `None` if there are none.
pub fn write_headers(headers: &Headers) -> Result<Option<ScratchFolder>> {
    if headers.is_empty() {
        return Ok(None);
    }
    let failed = |error: io::Error| {
        Error::in_source(format!(
            "cannot write the in-memory headers for the driver: {error}"
        ))
    };
    let folder = ScratchFolder::new().map_err(failed)?;
    for NamedText { name, text } in headers.iter() {
        // Loading has refused every name that has no plain form.
        let path = folder
            .path()
            .join(normalize_header_name(name).unwrap_or_default());
        let text = decode_in_memory(name, text)?;
        fs::create_dir_all(path.parent().unwrap_or(&path)).map_err(failed)?;
        fs::write(path, text).map_err(failed)?;
    }
    Ok(Some(folder))
}
