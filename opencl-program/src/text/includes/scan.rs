//! Finds the preprocessor directives of one file that bear on includes.

use crate::text::source::lexer::{Cursor, Spliced, is_blank};
use memchr::{memchr, memchr_iter, memmem};

pub const NUL: &str =
    "a NUL byte, at which a driver would stop reading (UTF-16 needs a byte order mark)";

const ODD_SPACE: &str =
    "a character beyond ASCII, such as a no-break space, at the start of a directive";
const OPEN_COMMENT: &str = "a `/*` in the text of an `#error` or `#warning`";

/// What one file holds.
#[derive(Debug, Default)]
pub struct Scan {
    pub directives: Vec<Directive>,
    /// The index of the first `#pragma once`.
    pub once: Option<usize>,
    /// Something in the file whose meaning only the driver's preprocessor can tell.
    pub opaque: Option<&'static str>,
    /// A macro in the file that gives the time of the build.
    pub clock: Option<&'static str>,
    /// A fault that would spill into the including file, and its offset.
    pub defect: Option<(usize, &'static str)>,
}

#[derive(Debug)]
pub struct Directive {
    /// The offset of the `#`.
    pub start: usize,
    /// The offset after the newline.
    pub end: usize,
    pub kind: Kind,
}

#[derive(Debug)]
pub enum Kind {
    /// `ordinal` counts the file's includes from 0.
    Include {
        name: Vec<u8>,
        quoted: bool,
        ordinal: usize,
    },
    /// An include that text alone cannot resolve.
    Opaque(&'static str),
    /// `next` is the index of the `#elif`, `#else` or `#endif` that ends this branch.
    If {
        test: Test,
        next: usize,
    },
    /// `#elif` or `#else`.
    Else {
        next: usize,
        last: bool,
    },
    Endif,
    /// A `flag` has no value, or 1, as include guards do.
    Define {
        name: Vec<u8>,
        flag: bool,
    },
    Undef(Vec<u8>),
    Once,
    /// `#line`, with its number and quoted name if they are literal.
    Line(Option<(u32, Option<Vec<u8>>)>),
}

#[derive(Debug)]
pub enum Test {
    Constant(bool),
    Defined(Vec<u8>),
    NotDefined(Vec<u8>),
    Other,
}

/// Scans decoded text.
pub fn scan(original: &[u8]) -> Scan {
    let spliced = Spliced::new(original);
    let mut cursor = Cursor::new(&spliced.text);
    let mut scan = Scan::default();
    let mut includes = 0;
    while !cursor.rest().is_empty() {
        cursor.skip_space();
        let start = cursor.at;
        let mut kind = None;
        if cursor.eat(b"#") || cursor.eat(b"%:") {
            kind = directive(&mut cursor, &mut includes);
        } else if starts_with_odd_space(cursor.rest()) {
            kind = Some(Kind::Opaque(ODD_SPACE));
        }
        let in_elif = matches!(kind, Some(Kind::Else { .. }));
        cursor.finish_line(&mut |word, after| scan.note(word, after, in_elif));
        let newline = cursor.at;
        let end = if cursor.eat(b"\n") {
            spliced.original(newline) + 1
        } else {
            original.len()
        };
        scan.directives.extend(kind.map(|kind| Directive {
            start: spliced.original(start),
            end,
            kind,
        }));
    }
    if memchr_iter(b'?', original).any(|at| matches!(original[at..], [_, b'?', b'=' | b'/', ..])) {
        // Whether these stand for `#` and `\` depends on the compiler.
        scan.opaque = Some("a trigraph");
    }
    scan.once = scan
        .directives
        .iter()
        .position(|directive| matches!(directive.kind, Kind::Once));
    scan.defect = (memchr(0, original).map(|at| (at, NUL)))
        .or(cursor
            .open_comment
            .map(|at| (spliced.original(at), "this comment is never closed")))
        .or_else(|| pair_conditionals(&mut scan.directives));
    // After either of these we may have misread the file, so what looks like a fault may be none.
    let doubt = scan
        .directives
        .iter()
        .find_map(|directive| match directive.kind {
            Kind::Opaque(construct @ (ODD_SPACE | OPEN_COMMENT)) => Some(construct),
            _ => None,
        });
    if doubt.is_some() {
        (scan.opaque, scan.defect) = (doubt, scan.defect.filter(|&(_, defect)| defect == NUL));
    }
    scan
}

impl Scan {
    fn note(&mut self, word: &[u8], after: &[u8], in_elif: bool) {
        match word {
            b"__DATE__" => self.clock = Some("__DATE__"),
            b"__TIME__" => self.clock = Some("__TIME__"),
            b"__TIMESTAMP__" => self.opaque = Some("`__TIMESTAMP__`"),
            b"__has_include" | b"__has_include_next" | b"__has_embed" => {
                self.opaque = Some("`__has_include`")
            }
            b"__INCLUDE_LEVEL__" => self.opaque = Some("`__INCLUDE_LEVEL__`"),
            // No `#line` can come between a skipped branch and the `#elif` after it.
            b"__LINE__" if in_elif => self.opaque = Some("`__LINE__` in an `#elif`"),
            b"R\"" => self.opaque = Some("a raw string literal"),
            b"_Pragma" => {
                let near = &after[..after.len().min(24)];
                if [&b"once"[..], b"pop_macro"]
                    .iter()
                    .any(|name| memmem::find(near, name).is_some())
                {
                    self.opaque = Some("a `_Pragma` that affects includes");
                }
            }
            _ => {}
        }
    }
}

/// Whether a `#` follows characters beyond ASCII. Compilers take some, such as the no-break space, as blanks.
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

/// Reads the head of a directive. The cursor stays before any word that `finish_line` must see.
fn directive(cursor: &mut Cursor<'_>, includes: &mut usize) -> Option<Kind> {
    let keyword = cursor.token();
    if keyword == b"include" {
        let Some((name, quoted)) = cursor.header_name() else {
            return Some(Kind::Opaque("an `#include` through a macro"));
        };
        *includes += 1;
        return Some(Kind::Include {
            name: name.to_vec(),
            quoted,
            ordinal: *includes - 1,
        });
    }
    if matches!(keyword, b"error" | b"warning") {
        // A compiler that obeys one reads plain text to the end of the line. One that skips it sees comments.
        let line = cursor
            .rest()
            .split(|&byte| byte == b'\n')
            .next()
            .unwrap_or_default();
        let mut skipping = Cursor::new(line);
        skipping.finish_line(&mut |_, _| {});
        cursor.at += line.len();
        return skipping.open_comment.map(|_| Kind::Opaque(OPEN_COMMENT));
    }
    let mut ahead = Cursor::new(cursor.rest());
    let mut next = || ahead.token();
    Some(match keyword {
        _ if !keyword.is_ascii() => Kind::Opaque(ODD_SPACE),
        b"include_next" => Kind::Opaque("`#include_next`"),
        b"import" | b"embed" | b"__include_macros" => Kind::Opaque("`#import` or `#embed`"),
        b"ifdef" => Kind::If {
            test: Test::Defined(next().to_vec()),
            next: 0,
        },
        b"ifndef" => Kind::If {
            test: Test::NotDefined(next().to_vec()),
            next: 0,
        },
        b"if" => Kind::If {
            test: test([(); 6].map(|()| next())),
            next: 0,
        },
        b"elif" | b"elifdef" | b"elifndef" => Kind::Else {
            next: 0,
            last: false,
        },
        b"else" => Kind::Else {
            next: 0,
            last: true,
        },
        b"endif" => Kind::Endif,
        b"define" => Kind::Define {
            name: next().to_vec(),
            flag: matches!((next(), next()), (b"" | b"1", b"")),
        },
        b"undef" => Kind::Undef(next().to_vec()),
        b"pragma" => match [(); 3].map(|()| next()) {
            [b"once", ..] => Kind::Once,
            [b"pop_macro", b"(", [b'"', name @ .., b'"']] => Kind::Undef(name.to_vec()),
            _ => return None,
        },
        b"line" => line(next(), next()),
        [b'0'..=b'9', ..] => line(keyword, next()),
        _ => return None,
    })
}

fn test(tokens: [&[u8]; 6]) -> Test {
    match tokens {
        [b"0", b"", ..] => Test::Constant(false),
        [b"1", b"", ..] => Test::Constant(true),
        [b"defined", name, b"", ..] | [b"defined", b"(", name, b")", b"", _] => {
            Test::Defined(name.to_vec())
        }
        [b"!", b"defined", name, b"", ..] | [b"!", b"defined", b"(", name, b")", b""] => {
            Test::NotDefined(name.to_vec())
        }
        _ => Test::Other,
    }
}

fn line(number: &[u8], name: &[u8]) -> Kind {
    let number = str::from_utf8(number)
        .ok()
        .and_then(|digits| digits.parse().ok());
    Kind::Line(match name {
        [] => number.map(|number| (number, None)),
        [b'"', .., b'"'] => number.map(|number| (number, Some(name.to_vec()))),
        _ => None,
    })
}

/// Points each branch at the directive that ends it, or finds the one that has no partner.
fn pair_conditionals(directives: &mut [Directive]) -> Option<(usize, &'static str)> {
    // For each open conditional: the offset of its `#if`, and the index of its current branch.
    let mut open: Vec<(usize, usize)> = Vec::new();
    for index in 0..directives.len() {
        let start = directives[index].start;
        match directives[index].kind {
            Kind::If { .. } => open.push((start, index)),
            Kind::Else { .. } | Kind::Endif => {
                let Some((opening, branch)) = open.pop() else {
                    return Some((start, "this directive has no `#if` in its file"));
                };
                if let Kind::If { next, .. } | Kind::Else { next, .. } =
                    &mut directives[branch].kind
                {
                    *next = index;
                }
                if !matches!(directives[index].kind, Kind::Endif) {
                    open.push((opening, index));
                }
            }
            _ => {}
        }
    }
    open.pop()
        .map(|(opening, _)| (opening, "this conditional has no `#endif` in its file"))
}
