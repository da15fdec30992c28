//! Goes through one file, and finds all that bears on includes and on the cache.

use super::directive::{self, Directive, DirectiveIndex, DirectiveKind, ODD_SPACE};
use crate::text::source::IncludeStyle;
use crate::text::source::lexer::{Cursor, Notable, Spliced, is_blank};
use memchr::{memchr, memchr_iter, memmem};
use std::ops::Index;

/// What one file holds.
#[derive(Debug, Default)]
pub struct Scan {
    pub directives: Vec<Directive>,
    /// The first `#pragma once`.
    pub pragma_once: Option<DirectiveIndex>,
    /// Something in the file whose meaning only the driver's preprocessor can tell, in words.
    pub needs_driver: Option<&'static str>,
    /// A macro in the file that gives the time of the build.
    pub clock_macro: Option<&'static str>,
    pub defect: Option<Defect>,
}

/// A fault that would spill into the including file if the text were pasted there.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Defect {
    pub offset: usize,
    pub message: &'static str,
}

impl Index<DirectiveIndex> for Scan {
    type Output = Directive;

    fn index(&self, index: DirectiveIndex) -> &Directive {
        &self.directives[index.0]
    }
}

impl Scan {
    /// Scans decoded text.
    pub fn of(text: &[u8]) -> Self {
        let mut scan = Self::default();
        let open_comment = scan.read_lines(text);
        if has_trigraph(text) {
            scan.needs_driver = Some("a trigraph");
        }
        let is_once = |directive: &Directive| directive.kind == DirectiveKind::PragmaOnce;
        scan.pragma_once = scan.directives.iter().position(is_once).map(DirectiveIndex);

        scan.defect = find_nul(text);
        if let Some(construct) = scan.first_ambiguity() {
            // We may have misread the file, so an unclosed comment or `#if` may be no fault.
            scan.needs_driver = Some(construct);
        } else if scan.defect.is_none() {
            scan.defect = open_comment.or_else(|| pair_conditionals(&mut scan.directives).err());
        }
        scan
    }

    /// The name and style of each `#include`, in order.
    pub fn includes(&self) -> impl Iterator<Item = (&[u8], IncludeStyle)> {
        self.directives
            .iter()
            .filter_map(|directive| match &directive.kind {
                DirectiveKind::Include { name, style, .. } => Some((name.as_slice(), *style)),
                _ => None,
            })
    }

    /// Collects the directives, and returns the comment that is never closed, if there is one.
    fn read_lines(&mut self, original: &[u8]) -> Option<Defect> {
        let spliced = Spliced::new(original);
        let mut cursor = Cursor::new(&spliced.text);
        let mut includes_so_far = 0;
        while !cursor.rest().is_empty() {
            cursor.skip_space();
            let start = cursor.offset;
            let kind = directive_at(&mut cursor, includes_so_far);
            if let Some(DirectiveKind::Include { .. }) = kind {
                includes_so_far += 1;
            }
            let in_elif = matches!(
                kind,
                Some(DirectiveKind::Elif { .. } | DirectiveKind::Else { .. })
            );
            cursor.finish_line(|notable| match notable {
                // No `#line` can come between a skipped branch and the `#elif` after it.
                Notable::ReservedWord {
                    word: b"__LINE__", ..
                } if in_elif => {
                    self.needs_driver = Some("`__LINE__` in an `#elif`");
                }
                Notable::ReservedWord { word, after } => self.note_word(word, after),
                Notable::RawString => self.needs_driver = Some("a raw string literal"),
            });
            let newline = cursor.offset;
            let has_newline = cursor.eat(b"\n");
            if let Some(kind) = kind {
                let start = spliced.original_offset(start);
                let end = if has_newline {
                    spliced.original_offset(newline) + 1
                } else {
                    original.len()
                };
                self.directives.push(Directive { start, end, kind });
            }
        }
        cursor.open_comment.map(|offset| Defect {
            offset: spliced.original_offset(offset),
            message: "this comment is never closed",
        })
    }

    fn note_word(&mut self, word: &[u8], after: &[u8]) {
        match word {
            b"__DATE__" => self.clock_macro = Some("__DATE__"),
            b"__TIME__" => self.clock_macro = Some("__TIME__"),
            b"__TIMESTAMP__" => self.needs_driver = Some("`__TIMESTAMP__`"),
            b"__has_include" | b"__has_include_next" | b"__has_embed" => {
                self.needs_driver = Some("`__has_include`")
            }
            b"__INCLUDE_LEVEL__" => self.needs_driver = Some("`__INCLUDE_LEVEL__`"),
            b"_Pragma" if pragma_affects_includes(after) => {
                self.needs_driver = Some("a `_Pragma` that affects includes");
            }
            _ => {}
        }
    }

    fn first_ambiguity(&self) -> Option<&'static str> {
        self.directives
            .iter()
            .find_map(|directive| match directive.kind {
                DirectiveKind::Ambiguous(construct) => Some(construct),
                _ => None,
            })
    }
}

/// Reads the directive that the line starts with, if any.
fn directive_at(cursor: &mut Cursor<'_>, includes_so_far: usize) -> Option<DirectiveKind> {
    // `%:` is another spelling of `#`.
    if cursor.eat(b"#") || cursor.eat(b"%:") {
        return directive::parse(cursor, includes_so_far);
    }
    starts_with_odd_space(cursor.rest()).then_some(DirectiveKind::Ambiguous(ODD_SPACE))
}

/// Whether a `#` may follow characters beyond ASCII. Compilers take some of those, such as the
/// no-break space, as blanks.
fn starts_with_odd_space(line: &[u8]) -> bool {
    let lead = line
        .iter()
        .take_while(|&&byte| !byte.is_ascii() || is_blank(byte))
        .count();
    lead > 0
        && matches!(
            line[lead..],
            [b'#', ..] | [b'%', b':', ..] | [b'/', b'*', ..]
        )
}

/// `after` is the text after `_Pragma`, of which the first few bytes name the pragma.
fn pragma_affects_includes(after: &[u8]) -> bool {
    let near = &after[..after.len().min(24)];
    memmem::find(near, b"once").is_some() || memmem::find(near, b"pop_macro").is_some()
}

/// Whether the text has `??=` or `??/`, which only some compilers read as `#` and `\`.
fn has_trigraph(text: &[u8]) -> bool {
    memchr_iter(b'?', text).any(|offset| matches!(text[offset..], [_, b'?', b'=' | b'/', ..]))
}

pub fn find_nul(text: &[u8]) -> Option<Defect> {
    let message =
        "a NUL byte, at which a driver would stop reading (UTF-16 needs a byte order mark)";
    memchr(0, text).map(|offset| Defect { offset, message })
}

/// Points each branch at the directive that ends it, or finds the directive that has no partner.
fn pair_conditionals(directives: &mut [Directive]) -> Result<(), Defect> {
    struct Unclosed {
        if_offset: usize,
        current_branch: usize,
    }
    let mut unclosed: Vec<Unclosed> = Vec::new();
    for index in 0..directives.len() {
        let offset = directives[index].start;
        match directives[index].kind {
            DirectiveKind::If { .. } => unclosed.push(Unclosed {
                if_offset: offset,
                current_branch: index,
            }),
            DirectiveKind::Elif { .. } | DirectiveKind::Else { .. } | DirectiveKind::Endif => {
                let message = "this directive has no `#if` in its file";
                let conditional = unclosed.pop().ok_or(Defect { offset, message })?;
                if let DirectiveKind::If { branch_end, .. }
                | DirectiveKind::Elif { branch_end }
                | DirectiveKind::Else { branch_end } =
                    &mut directives[conditional.current_branch].kind
                {
                    *branch_end = DirectiveIndex(index);
                }
                if directives[index].kind != DirectiveKind::Endif {
                    unclosed.push(Unclosed {
                        current_branch: index,
                        ..conditional
                    });
                }
            }
            _ => {}
        }
    }
    match unclosed.pop() {
        Some(conditional) => Err(Defect {
            offset: conditional.if_offset,
            message: "this conditional has no `#endif` in its file",
        }),
        None => Ok(()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn scan(text: &str) -> Scan {
        Scan::of(text.as_bytes())
    }

    #[test]
    fn includes_are_found_only_where_a_compiler_finds_them() {
        let scan = scan(concat!(
            "/*\n#include <comment>\n*/\n",
            "x #include <mid_line>\n",
            "// \\\n#include <spliced_comment>\n",
            " /**/ %: inc\\\nlude \"real\"\n",
        ));
        assert_eq!(
            scan.includes().collect::<Vec<_>>(),
            [(&b"real"[..], IncludeStyle::Quoted)]
        );
    }

    #[test]
    fn each_branch_knows_its_end() {
        let scan = scan("#if A\n#if B\n#endif\n#else\n#endif\n");
        let kind = |index| &scan[DirectiveIndex(index)].kind;
        assert!(matches!(
            kind(0),
            DirectiveKind::If {
                branch_end: DirectiveIndex(3),
                ..
            }
        ));
        assert!(matches!(
            kind(1),
            DirectiveKind::If {
                branch_end: DirectiveIndex(2),
                ..
            }
        ));
        assert!(matches!(
            kind(3),
            DirectiveKind::Else {
                branch_end: DirectiveIndex(4)
            }
        ));
    }

    #[test]
    fn defect_points_at_what_is_left_open() {
        for text in [
            "ab\n#if A\n#else\n",
            "ab\n#endif\n",
            "a\\\n/* \n",
            "ab\n\0\n",
        ] {
            assert_eq!(scan(text).defect.unwrap().offset, 3, "{text:?}");
        }
    }

    #[test]
    fn file_that_we_may_misread_goes_to_the_driver_and_has_no_defect() {
        let scan = scan("\u{a0}#if A\n#endif\n");
        assert_eq!(scan.needs_driver, Some(ODD_SPACE));
        assert_eq!(scan.defect, None);
    }

    #[test]
    fn clock_macro_counts_only_in_code() {
        assert_eq!(scan("#define T __TIME__\n").clock_macro, Some("__TIME__"));
        assert_eq!(scan("\"__TIME__\" // __DATE__\n").clock_macro, None);
    }
}
