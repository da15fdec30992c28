//! Joins source strings as they are, and leaves their includes to the driver.

use super::load::decode_in_memory;
use super::scan::find_nul;
use super::writer::Writer;
use crate::error::{Error, Result};
use crate::text::diagnostics::{Diagnostic, SourceMap};
use crate::text::source::decode;
use crate::text::source::{MAX_TEXT_BYTES, NamedText, SourceTree};

/// One text in which each string has lines of its own, and its map. The strings are called
/// `<source 1>`, `<source 2>` and so on.
pub fn join_strings(strings: &[impl AsRef<[u8]>]) -> Result<(Vec<u8>, SourceMap)> {
    let mut output = Writer::default();
    let mut tree = SourceTree::default();
    for (index, string) in strings.iter().enumerate() {
        let name = format!("<source {}>", index + 1);
        let text = decode_in_memory(&name, string.as_ref())?;
        if output.text.len() + text.len() > MAX_TEXT_BYTES {
            return Err(decode::too_large(&name));
        }
        let file = tree.push(NamedText { name, text });
        let content = &tree[file].content;
        if let Some(nul) = find_nul(&content.text) {
            return Err(Error::at(Diagnostic::error_at(
                content,
                nul.offset,
                nul.message,
            )));
        }
        let inclusion = output.line_table.add_inclusion(file, None);
        output.map_next_line(inclusion, 1);
        output.copy(&content.text);
        output.end_file();
    }
    let mut map = SourceMap::new(tree, output.line_table);
    map.expect_driver_paths(&[], None);
    Ok((output.text, map))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn comment_does_not_run_into_the_next_string() {
        let (text, map) = join_strings(&["a // b", "c"]).unwrap();
        assert_eq!(text, b"a // b\nc\n");
        let diagnostics = map.diagnostics("<kernel>:2:1: error: no");
        assert_eq!(
            diagnostics[0].location().unwrap().to_string(),
            "<source 2>:1:1"
        );
    }
}
