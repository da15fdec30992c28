//! The text for a build whose includes the driver resolves.

use crate::text::includes::load::Loaded;
use crate::text::includes::writer::{Writer, quoted};
use crate::text::source::decode;
use crate::text::source::tree::{Link, NamedText, Target, header_name};
use crate::text::{Diagnostic, TextError};
use std::path::Path;
use std::{fs, io, path};
use tempfile::TempDir;

/// Includes each source file by its absolute path, so that the driver finds its siblings first and
/// not the working directory. Sources that have no file are written out.
pub fn text(loaded: &Loaded) -> Result<Writer, TextError> {
    refuse_shadowed_headers(loaded)?;
    let mut out = Writer::default();
    for &root in &loaded.tree.roots {
        let content = &loaded.tree.files[root].content;
        if let Some((offset, defect)) = loaded.scans[root].defect {
            return Err(Diagnostic::at_offset(content, offset, defect, Vec::new()).into());
        }
        if let Some(file) = &loaded.paths[root] {
            let absolute = path::absolute(file)
                .ok()
                .and_then(|path| path.into_os_string().into_string().ok());
            let absolute = absolute
                .filter(|path| !path.contains(['"', '\n', '\r']))
                .ok_or_else(|| {
                    TextError::source(format!(
                        "the driver must include {file:?}, but no `#include` can spell that path"
                    ))
                })?;
            out.line_marker(1, &quoted(SOURCE_LIST));
            out.directive("include", format!("\"{absolute}\"").as_bytes());
        } else {
            let inclusion = out.enter(root, None);
            out.line_marker(1, &quoted(&content.name));
            out.map(inclusion, 1);
            out.copy(&content.text);
            out.end_file();
        }
        out.unmap();
    }
    Ok(out)
}

/// We put an in-memory header before a file's sibling, and a driver would do the reverse.
fn refuse_shadowed_headers(loaded: &Loaded) -> Result<(), TextError> {
    for (file, path) in loaded.tree.files.iter().zip(&loaded.paths) {
        let in_memory = |link: &&Link| {
            link.quoted && matches!(link.target, Target::File(to) if loaded.paths[to].is_none())
        };
        let folder = path.as_deref().and_then(Path::parent);
        let mut siblings = file
            .links
            .iter()
            .filter(in_memory)
            .filter_map(|link| Some(folder?.join(str::from_utf8(&link.name).ok()?)));
        if let Some(sibling) = siblings.find(|sibling| sibling.is_file()) {
            let fault = "the driver must resolve this program's includes, and would read";
            return Err(TextError::source(format!(
                "{fault} `{}` in place of the in-memory header: rename one",
                sibling.display()
            )));
        }
    }
    Ok(())
}

/// What the lines that include the source files are called. No diagnostic mentions them.
pub const SOURCE_LIST: &str = "<sources>";

/// Puts the in-memory headers where a driver can find them.
pub fn write_headers(headers: &[NamedText]) -> Result<TempDir, TextError> {
    let failed = |error: io::Error| {
        TextError::source(format!(
            "cannot write the in-memory headers for the driver: {error}"
        ))
    };
    let folder = TempDir::with_prefix("opencl-headers-").map_err(failed)?;
    for NamedText { name, text } in headers {
        let path = folder.path().join(header_name(name).unwrap_or_default());
        fs::create_dir_all(path.parent().unwrap_or(&path)).map_err(failed)?;
        fs::write(path, decode::in_memory(name, text)?).map_err(failed)?;
    }
    Ok(folder)
}
