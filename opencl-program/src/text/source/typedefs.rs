//! What a `typedef` stands for, as far as the text alone makes that certain.

use super::lexer::{Cursor, Spliced};
use super::tree::SourceTree;
use memchr::memmem;
use std::collections::HashSet;

/// What stands for the end of a line among tokens.
const LINE_END: &[u8] = b"";

impl SourceTree {
    /// The `TYPE` of each `typedef TYPE name;`, where it is one word. Conditions are not followed,
    /// so there may be several, and the compiler has taken one.
    ///
    /// `None` unless that is certain: `name` may also be declared in another way, or by a macro.
    pub fn typedef_meanings(&self, name: &str) -> Option<Vec<String>> {
        let name = name.as_bytes();
        // This spares `struct` and `enum` types the rest.
        let declaration = [name, b";"].concat();
        self.files
            .iter()
            .find(|file| memmem::find(&file.content.text, &declaration).is_some())?;
        let texts: Vec<_> = self
            .files
            .iter()
            .map(|file| Spliced::new(&file.content.text))
            .collect();
        let mut meanings: Vec<&[u8]> = Vec::new();
        let mut macros = HashSet::new();
        for text in &texts {
            let mut tokens = tokens_of(&text.text);
            for line in tokens.split(|token| *token == LINE_END) {
                if let [b"#", b"define", defined, body @ ..] = line {
                    macros.insert(*defined);
                    if body.contains(&&b"typedef"[..]) || body == [name] {
                        return None;
                    }
                }
            }
            tokens.retain(|token| *token != LINE_END);
            for index in (0..tokens.len()).filter(|&index| tokens[index] == name) {
                match (&tokens[..index], &tokens[index + 1..]) {
                    ([.., b"typedef", meaning], [b";", ..]) => meanings.push(meaning),
                    (_, [b";" | b"," | b"[" | b"__attribute__", ..]) => return None,
                    // Here the type is used, and not declared.
                    _ => {}
                }
            }
        }
        if meanings.is_empty() || meanings.iter().any(|meaning| macros.contains(meaning)) {
            return None;
        }
        meanings.sort_unstable();
        meanings.dedup();
        Some(
            meanings
                .iter()
                .map(|meaning| String::from_utf8_lossy(meaning).into_owned())
                .collect(),
        )
    }
}

fn tokens_of(text: &[u8]) -> Vec<&[u8]> {
    let mut cursor = Cursor::new(text);
    let mut tokens = Vec::new();
    while !cursor.rest().is_empty() {
        let token = cursor.token();
        if token == LINE_END {
            cursor.eat(b"\n");
        }
        tokens.push(token);
    }
    tokens
}

#[cfg(test)]
mod tests {
    use super::super::tree::NamedText;
    use super::*;

    fn meanings(text: &str) -> Option<Vec<String>> {
        let mut tree = SourceTree::default();
        tree.push(NamedText {
            name: String::new(),
            text: text.into(),
        });
        tree.typedef_meanings("real")
    }

    #[test]
    fn every_branch_gives_a_meaning() {
        let text =
            "#if D\ntypedef double real;\n#else\ntypedef float\nreal;\n#endif\nreal f(real x);";
        assert_eq!(meanings(text).unwrap(), ["double", "float"]);
    }

    #[test]
    fn any_other_way_to_declare_it_makes_it_uncertain() {
        for other in [
            "typedef struct { int a; } real;",
            "typedef int real __attribute__((ext_vector_type(2)));",
            "typedef unsigned int real;",
            "#define DECLARE(name) typedef int name",
            "#define NAME real",
            "#define float int",
        ] {
            assert_eq!(
                meanings(&format!("typedef float real;\n{other}\n")),
                None,
                "{other}"
            );
        }
    }
}
