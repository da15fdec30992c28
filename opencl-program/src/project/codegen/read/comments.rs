//! Finding a declaration's doc comment in the text.
//!
//! libclang has comments only for some declarations, and none for parameters or macros.

use crate::project::codegen::model::Doc;
use memchr::{memmem, memrchr};
use std::ops::Range;

/// The `///` lines or `/** */` just before `span`, or else the `///<` or `/**< */` just after it.
pub fn doc_of(text: &[u8], span: Range<usize>) -> Doc {
    let (Some(before), Some(after)) = (text.get(..span.start), text.get(span.end..)) else {
        return Doc::new();
    };
    // The declaration may start after `#define`, `typedef`, or a macro that stands for nothing.
    let (earlier_lines, on_its_line) = split_last_line(before);
    let is_plain = |byte: &u8| byte.is_ascii_alphanumeric() || b"_# \t".contains(byte);
    let found = if on_its_line.iter().all(is_plain) {
        earlier_lines.and_then(comment_ending)
    } else {
        block_ending(before)
    };
    found.or_else(|| comment_after(after)).unwrap_or_default()
}

/// The lines before the last, without their final newline, and the last.
fn split_last_line(text: &[u8]) -> (Option<&[u8]>, &[u8]) {
    match memrchr(b'\n', text) {
        Some(newline) => (Some(&text[..newline]), &text[newline + 1..]),
        None => (None, text),
    }
}

/// The doc comment that ends on the last line of `text`.
fn comment_ending(text: &[u8]) -> Option<Doc> {
    let mut doc = Doc::new();
    for line in text.rsplit(|&byte| byte == b'\n') {
        match line.trim_ascii().strip_prefix(b"///") {
            Some([b'/' | b'<', ..]) | None => break,
            Some(words) => doc.push(line_of(words)),
        }
    }
    if doc.is_empty() {
        return block_ending(text);
    }
    doc.reverse();
    Some(doc)
}

fn block_ending(text: &[u8]) -> Option<Doc> {
    let (_, last_line) = split_last_line(text);
    let trailing_blanks = last_line.len() - last_line.trim_ascii_end().len();
    let open = text[..text.len() - trailing_blanks].strip_suffix(b"*/")?;
    let start = memmem::rfind(open, b"/*")?;
    match open[start + 2..].strip_prefix(b"*")? {
        [b'*' | b'<', ..] => None,
        body => Some(block_lines(body)),
    }
}

fn comment_after(mut rest: &[u8]) -> Option<Doc> {
    while let [b' ' | b'\t' | b',' | b';' | b')', more @ ..] = rest {
        rest = more;
    }
    if let Some(open) = rest.strip_prefix(b"/**<") {
        return Some(block_lines(&open[..memmem::find(open, b"*/")?]));
    }
    let lines = rest.split(|&byte| byte == b'\n');
    let doc: Doc = lines
        .map_while(|line| line.trim_ascii().strip_prefix(b"///<"))
        .map(line_of)
        .collect();
    (!doc.is_empty()).then_some(doc)
}

fn block_lines(body: &[u8]) -> Doc {
    let lines = body.split(|&byte| byte == b'\n').map(<[u8]>::trim_ascii);
    lines
        .map(|line| line_of(line.strip_prefix(b"*").unwrap_or(line)))
        .collect()
}

fn line_of(words: &[u8]) -> String {
    String::from_utf8_lossy(words.strip_prefix(b" ").unwrap_or(words)).into_owned()
}

/// Takes Doxygen's `@param name words` out of a kernel's doc, and returns the words.
pub fn take_parameter_doc(kernel_doc: &mut Doc, name: &str) -> Option<Doc> {
    let is_command = |line: &str| line.trim_start().starts_with(['@', '\\']);
    let (start, first_words) = kernel_doc.iter().enumerate().find_map(|(index, line)| {
        let (command, rest) = line.trim().split_once(' ')?;
        let is_param = is_command(command) && command[1..].split('[').next() == Some("param");
        let (named, words) = rest.trim_start().split_once(' ')?;
        (is_param && named == name).then(|| (index, words.to_owned()))
    })?;
    let more = kernel_doc[start + 1..]
        .iter()
        .take_while(|line| !line.trim().is_empty() && !is_command(line))
        .count();
    let mut doc: Doc = kernel_doc.drain(start..=start + more).collect();
    doc[0] = first_words;
    Some(doc)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn doc_of_x(text: &str) -> String {
        let start = text.find("int x").unwrap();
        doc_of(text.as_bytes(), start..start + 5).join("|")
    }

    #[test]
    fn doc_comment_next_to_a_declaration_is_found() {
        assert_eq!(doc_of_x("// no\n/// a\n  /// b\ntypedef int x;"), "a|b");
        assert_eq!(doc_of_x("/** a\n * b */ \nint x;"), "a|b");
        assert_eq!(doc_of_x("f(/** a */ int x)"), "a");
        assert_eq!(doc_of_x("int x; ///< a\n ///< b\nint y; ///< c"), "a|b");
        assert_eq!(doc_of_x("int x, /**< a */"), "a");
    }

    #[test]
    fn other_comments_are_not() {
        for text in [
            "/// a\n\nint x;",
            "/** a */\n\nint x;",
            "/* a */\nint x; // b",
            "/**/\nint x;",
            "/*** a */\nint x;",
            "//// a\nint x;",
            "int w; ///< a\nint x;",
            "int w; /**< a */\nint x;",
            "/// a\nint w; int x;",
        ] {
            assert_eq!(doc_of_x(text), "", "{text}");
        }
    }

    #[test]
    fn parameter_takes_its_lines_from_the_kernel() {
        let lines = ["Moves.", "@param[in] dt one", "two", "\\param n three"];
        let mut doc = lines.map(String::from).to_vec();
        assert_eq!(take_parameter_doc(&mut doc, "d"), None);
        assert_eq!(take_parameter_doc(&mut doc, "dt").unwrap(), ["one", "two"]);
        assert_eq!(take_parameter_doc(&mut doc, "n").unwrap(), ["three"]);
        assert_eq!(doc, ["Moves."]);
    }
}
