//! Goes through one file, and finds all that bears on includes and on the cache.

use super::directive::{
    self, Condition, Construct, Directive, DirectiveIndex, DirectiveKind, Names,
};
use crate::text::source::IncludeStyle;
use crate::text::source::lexer::{Cursor, Notable, Spliced, is_blank};
use memchr::{memchr, memchr_iter, memmem};
use std::iter;
use std::ops::Index;

/// The words by which a condition asks whether there is a file.
pub const ASKS_FOR_A_HEADER: [&str; 3] = ["__has_include", "__has_include_next", "__has_embed"];

/// What one file holds.
#[derive(Debug, Default)]
pub struct Scan {
    pub directives: Vec<Directive>,
    pub names: Names,
    /// The first `#pragma once`.
    pub pragma_once: Option<DirectiveIndex>,
    /// Something that compilers read in different ways, so that we may misread the file, in words.
    pub needs_driver: Option<&'static str>,
    /// A macro in the file that gives the time of the build.
    pub clock_macro: Option<&'static str>,
    /// It may use its own name as a value.
    pub uses_file_macro: bool,
    /// It has a `_Pragma` whose operand comes from a macro.
    pub has_computed_pragma: bool,
    /// It has an `#include` through a macro, or `__has_include`.
    pub needs_macros: bool,
    /// It has `__has_include` in the body of a macro.
    pub defines_header_test: bool,
    pub defect: Option<Defect>,
}

/// A fault that would spill into the including file if the text were pasted there.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Defect {
    pub offset: usize,
    pub message: &'static str,
}

/// The words on one line that change what we do with it.
#[derive(Default)]
struct LineWords {
    has_include: bool,
    has_include_next_or_embed: bool,
    line: bool,
    needs_driver: Option<Construct>,
}

impl LineWords {
    /// What a line of this kind comes to with these words in it.
    fn apply_to(&self, mut kind: Option<DirectiveKind>, names: &Names) -> Option<DirectiveKind> {
        let is_elif = matches!(kind, Some(DirectiveKind::Elif { .. }));
        let in_condition = self.needs_driver.or(self
            .has_include_next_or_embed
            .then_some(Construct::HasIncludeNextOrEmbed));
        let anywhere_else = in_condition.or(self.has_include.then_some(Construct::HasInclude));
        let is_question = |name| {
            ASKS_FOR_A_HEADER
                .map(str::as_bytes)
                .contains(&names.get(name))
        };
        match &mut kind {
            // The other kinds of condition only ask whether such a word is defined.
            Some(DirectiveKind::If { condition, .. } | DirectiveKind::Elif { condition, .. }) => {
                if *condition != Condition::Other {
                    return kind;
                }
                if let Some(construct) = in_condition {
                    *condition = Condition::NeedsDriver(construct);
                } else if self.has_include || (is_elif && self.line) {
                    *condition = Condition::Rewritten;
                }
            }
            _ if anywhere_else.is_none() => {}
            Some(
                DirectiveKind::Else { .. } | DirectiveKind::Endif | DirectiveKind::Ambiguous(_),
            ) => {}
            Some(DirectiveKind::Define {
                name,
                asks_for_header,
                ..
            }) if self.needs_driver.is_none() && !is_question(*name) => {
                *asks_for_header = true;
            }
            _ => return anywhere_else.map(DirectiveKind::NeedsDriver),
        }
        kind
    }
}

impl Index<DirectiveIndex> for Scan {
    type Output = Directive;

    fn index(&self, index: DirectiveIndex) -> &Directive {
        &self.directives[index.0 as usize]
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
        scan.pragma_once = scan
            .directives
            .iter()
            .position(is_once)
            .map(|index| DirectiveIndex(index as u32));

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
                DirectiveKind::Include { name, style, .. } => Some((self.names.get(*name), *style)),
                _ => None,
            })
    }

    /// Whether all its directives are inside one `#ifndef`, or it has `#pragma once`.
    pub fn looks_guarded(&self) -> bool {
        let first = self.directives.first().map(|directive| &directive.kind);
        let spans_the_file = matches!(
            first,
            Some(DirectiveKind::If { condition: Condition::NotDefined(_), branch_end })
                if branch_end.0 as usize + 1 == self.directives.len()
        );
        spans_the_file || self.pragma_once.is_some()
    }

    /// Collects the directives, and returns the comment that is never closed, if there is one.
    fn read_lines(&mut self, original: &[u8]) -> Option<Defect> {
        let spliced = Spliced::new(original);
        let mut cursor = Cursor::new(&spliced.text);
        let mut includes_so_far = 0;
        while !cursor.rest().is_empty() {
            cursor.skip_space();
            let start = cursor.offset;
            let kind = directive_at(&mut cursor, includes_so_far, &mut self.names);
            let mut words = LineWords::default();
            cursor.finish_line(|notable| match notable {
                Notable::ReservedWord { word, after } => self.note_word(word, after, &mut words),
                Notable::RawString => self.needs_driver = Some("a raw string literal"),
            });
            let kind = words.apply_to(kind, &self.names);
            match kind {
                Some(DirectiveKind::Include { .. }) => includes_so_far += 1,
                Some(DirectiveKind::ComputedInclude) => self.needs_macros = true,
                Some(DirectiveKind::Define { .. }) => self.defines_header_test |= words.has_include,
                _ => {}
            }
            let newline = cursor.offset;
            let has_newline = cursor.eat(b"\n");
            if let Some(kind) = kind {
                let start = spliced.original_offset(start);
                let end = if has_newline {
                    spliced.original_offset(newline) + 1
                } else {
                    original.len()
                };
                self.directives.push(Directive::new(start, end, kind));
            }
        }
        cursor.open_comment.map(|offset| Defect {
            offset: spliced.original_offset(offset),
            message: "this comment is never closed",
        })
    }

    fn note_word(&mut self, word: &[u8], after: &[u8], words: &mut LineWords) {
        match word {
            b"__DATE__" => self.clock_macro = Some("__DATE__"),
            b"__TIME__" => self.clock_macro = Some("__TIME__"),
            b"__LINE__" => words.line = true,
            b"__has_include" => {
                words.has_include = true;
                self.needs_macros = true;
            }
            b"__has_include_next" | b"__has_embed" => words.has_include_next_or_embed = true,
            b"__TIMESTAMP__" => words.needs_driver = Some(Construct::Timestamp),
            b"__INCLUDE_LEVEL__" => words.needs_driver = Some(Construct::IncludeLevel),
            b"_Pragma" if pragma_affects_includes(after) => {
                words.needs_driver = Some(Construct::Pragma);
            }
            b"_Pragma" => self.has_computed_pragma |= !has_literal_operand(after),
            b"__FILE__" | b"__FILE_NAME__" | b"__builtin_FILE" => self.uses_file_macro = true,
            _ => {}
        }
    }

    fn first_ambiguity(&self) -> Option<&'static str> {
        self.directives
            .iter()
            .find_map(|directive| match directive.kind {
                DirectiveKind::Ambiguous(construct) => Some(construct.in_words()),
                _ => None,
            })
    }
}

/// Whether `text` alone decides its code: it reads no file and no clock.
pub fn is_self_contained(text: &[u8]) -> bool {
    let scan = Scan::of(text);
    let reads_a_file = |directive: &Directive| match &directive.kind {
        DirectiveKind::Include { .. } | DirectiveKind::NeedsDriver(_) => true,
        DirectiveKind::Define {
            asks_for_header, ..
        } => *asks_for_header,
        DirectiveKind::If { condition, .. } | DirectiveKind::Elif { condition, .. } => {
            matches!(condition, Condition::NeedsDriver(_))
        }
        _ => false,
    };
    scan.needs_driver.is_none()
        && !scan.needs_macros
        && scan.clock_macro.is_none()
        && !scan.directives.iter().any(reads_a_file)
}

/// Reads the directive that the line starts with, if any.
fn directive_at(
    cursor: &mut Cursor<'_>,
    includes_so_far: u32,
    names: &mut Names,
) -> Option<DirectiveKind> {
    // `%:` is another spelling of `#`.
    if cursor.eat(b"#") || cursor.eat(b"%:") {
        return directive::parse(cursor, includes_so_far, names);
    }
    starts_with_odd_space(cursor.rest()).then_some(DirectiveKind::Ambiguous(Construct::OddSpace))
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

fn has_literal_operand(after_pragma: &[u8]) -> bool {
    let mut cursor = Cursor::new(after_pragma);
    cursor.token() == b"(" && cursor.token().starts_with(b"\"")
}

/// Whether the word `once` stands where a macro could make a pragma of it: as a macro's argument,
/// or at the end of a `#define`.
pub fn may_pass_once_to_a_macro(text: &[u8]) -> bool {
    if memmem::find(text, b"once").is_none() {
        return false;
    }
    let spliced = Spliced::new(text);
    let mut cursor = Cursor::new(&spliced.text);
    while !cursor.rest().is_empty() {
        let line: Vec<&[u8]> =
            iter::from_fn(|| Some(cursor.token()).filter(|token| !token.is_empty())).collect();
        cursor.eat(b"\n");
        let is_argument = |tokens: &[&[u8]]| match tokens {
            [b"if" | b"while" | b"switch", ..] => false,
            tokens => matches!(tokens, [_, b"(", b"once" | b"\"once\"", b")"]),
        };
        if matches!(line[..], [b"#", b"define", _, .., b"once" | b"\"once\""])
            || line.windows(4).any(is_argument)
        {
            return true;
        }
    }
    false
}

/// Whether the text has `??=` or `??/`, which only some compilers read as `#` and `\`.
fn has_trigraph(text: &[u8]) -> bool {
    memchr_iter(b'?', text).any(|offset| matches!(text[offset..], [_, b'?', b'=' | b'/', ..]))
}

pub fn find_nul(text: &[u8]) -> Option<Defect> {
    let message = if crate::text::spirv::starts_as_spirv(text) {
        "this is a SPIR-V module, and no source: give it to `spirv` or `spirv_file`"
    } else {
        "a NUL byte, at which a driver would stop reading (UTF-16 needs a byte order mark)"
    };
    memchr(0, text).map(|offset| Defect { offset, message })
}

/// Points each branch at the directive that ends it, or finds the directive that has no partner.
fn pair_conditionals(directives: &mut [Directive]) -> Result<(), Defect> {
    struct Unclosed {
        if_offset: u32,
        current_branch: u32,
    }
    let mut unclosed: Vec<Unclosed> = Vec::new();
    for index in 0..directives.len() {
        let offset = directives[index].start();
        match directives[index].kind {
            DirectiveKind::If { .. } => unclosed.push(Unclosed {
                if_offset: offset as u32,
                current_branch: index as u32,
            }),
            DirectiveKind::Elif { .. } | DirectiveKind::Else { .. } | DirectiveKind::Endif => {
                let message = "this directive has no `#if` in its file";
                let conditional = unclosed.pop().ok_or(Defect { offset, message })?;
                if let DirectiveKind::If { branch_end, .. }
                | DirectiveKind::Elif { branch_end, .. }
                | DirectiveKind::Else { branch_end } =
                    &mut directives[conditional.current_branch as usize].kind
                {
                    *branch_end = DirectiveIndex(index as u32);
                }
                if directives[index].kind != DirectiveKind::Endif {
                    unclosed.push(Unclosed {
                        current_branch: index as u32,
                        ..conditional
                    });
                }
            }
            _ => {}
        }
    }
    match unclosed.pop() {
        Some(conditional) => Err(Defect {
            offset: conditional.if_offset as usize,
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
        assert_eq!(scan.needs_driver, Some(Construct::OddSpace.in_words()));
        assert_eq!(scan.defect, None);
    }

    #[test]
    fn once_counts_only_where_a_macro_may_take_it() {
        for text in ["P(once)", "P ( \"once\" )", "#define WHAT once\n"] {
            assert!(may_pass_once_to_a_macro(text.as_bytes()), "{text}");
        }
        for text in [
            "// P(once)",
            "#pragma once",
            "int once; if (once) f(nonce);",
        ] {
            assert!(!may_pass_once_to_a_macro(text.as_bytes()), "{text}");
        }
    }

    #[test]
    fn clock_macro_counts_only_in_code() {
        assert_eq!(scan("#define T __TIME__\n").clock_macro, Some("__TIME__"));
        assert_eq!(scan("\"__TIME__\" // __DATE__\n").clock_macro, None);
    }
}
