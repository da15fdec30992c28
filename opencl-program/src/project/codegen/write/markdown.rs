//! Making a C comment safe as a Rust doc comment.
//!
//! rustdoc would run any block of code in it as a test, and rustc refuses some characters.

use crate::project::codegen::model::Doc;
use crate::text::reorders_text;

const FENCES: [&str; 4] = ["```", "~~~", "@code", "\\code"];
const DOXYGEN_ENDS: [&str; 2] = ["@endcode", "\\endcode"];

pub fn from_comment(doc: &Doc) -> Vec<String> {
    let mut lines = Vec::new();
    let mut in_code = false;
    for line in doc {
        let trimmed = line.trim();
        let mut marks = FENCES.iter().chain(&DOXYGEN_ENDS);
        if marks.any(|mark| trimmed.starts_with(mark)) && !trimmed.contains(' ') {
            // Without an empty line, a fence can be a part of the paragraph before it.
            if !in_code && lines.last().is_some_and(|line: &String| !line.is_empty()) {
                lines.push(String::new());
            }
            lines.push(if in_code { "```" } else { "```text" }.to_owned());
            in_code = !in_code;
        } else if in_code {
            lines.push(harmless(line));
        } else {
            lines.push(prose(trimmed));
        }
    }
    if in_code {
        lines.push("```".to_owned());
    }
    while lines.last().is_some_and(String::is_empty) {
        lines.pop();
    }
    lines.into_iter().skip_while(String::is_empty).collect()
}

/// Four spaces start a block of code, even after a list's marker. So each run becomes one.
fn prose(line: &str) -> String {
    let line = harmless(line);
    let words = line.split_whitespace();
    let words = words.skip_while(|word| matches!(*word, "@brief" | "\\brief"));
    let line = words.collect::<Vec<_>>().join(" ");
    // A tag at the start of a line would make HTML of all that follows.
    match line.strip_prefix('<') {
        Some(rest) => format!("\\<{rest}"),
        None => line,
    }
}

/// `text` with no fence, no control character, and nothing that turns its direction.
pub fn harmless(text: &str) -> String {
    let is_unwanted = |character: char| character.is_control() || reorders_text(character);
    let mut text = text.replace(is_unwanted, " ");
    while text.contains("```") || text.contains("~~~") {
        text = text.replace("```", "`").replace("~~~", "~");
    }
    text
}

#[cfg(test)]
mod tests {
    use super::*;

    fn converted(comment: &str) -> String {
        from_comment(&comment.split('|').map(str::to_owned).collect()).join("|")
    }

    #[test]
    fn no_comment_becomes_a_doctest() {
        assert_eq!(converted("|@brief a||    b();|"), "a||b();");
        assert_eq!(converted("-      b();|> ```"), "- b();|> `");
        assert_eq!(converted("~~~c|  b();|~~~"), "```text|  b();|```");
        assert_eq!(converted("<p>a|@code|b"), "\\<p>a||```text|b|```");
        assert_eq!(converted("@code b(); @endcode|c"), "@code b(); @endcode|c");
        assert_eq!(converted("@code|b();"), "```text|b();|```");
    }
}
