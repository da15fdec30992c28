//! The preprocessor directives that bear on includes, and how one is read.

use crate::text::source::IncludeStyle;
use crate::text::source::lexer::Cursor;

/// A position among one file's directives.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct DirectiveIndex(pub u32);

impl DirectiveIndex {
    pub const FIRST: Self = Self(0);

    pub fn next(self) -> Self {
        Self(self.0 + 1)
    }
}

/// A file can have millions, so it is kept small and owns nothing.
#[derive(Debug)]
pub struct Directive {
    start: u32,
    end: u32,
    pub kind: DirectiveKind,
}

impl Directive {
    /// No file is so large that an offset needs more than 32 bits.
    pub fn new(start: usize, end: usize, kind: DirectiveKind) -> Self {
        Self {
            start: start as u32,
            end: end as u32,
            kind,
        }
    }

    /// The offset of the `#`.
    pub fn start(&self) -> usize {
        self.start as usize
    }

    /// The offset after the newline.
    pub fn end(&self) -> usize {
        self.end as usize
    }
}

/// The operands of one file's directives, end to end.
#[derive(Debug, Default)]
pub struct Names(Vec<u8>);

/// Where an operand is in its file's [`Names`].
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Name {
    start: u32,
    end: u32,
}

impl Names {
    fn add(&mut self, name: &[u8]) -> Name {
        let start = self.0.len() as u32;
        self.0.extend_from_slice(name);
        Name {
            start,
            end: self.0.len() as u32,
        }
    }

    pub fn get(&self, name: Name) -> &[u8] {
        &self.0[name.start as usize..name.end as usize]
    }
}

/// In the kinds that begin a branch, `branch_end` is the `#elif`, `#else` or `#endif` that ends it.
/// It is filled in once the whole file has been scanned.
#[derive(Debug, PartialEq, Eq)]
pub enum DirectiveKind {
    Include {
        name: Name,
        style: IncludeStyle,
        /// Which of the file's includes it is, from 0. Its link has the same position.
        ordinal: u32,
    },
    /// An `#include` whose header is named by macros.
    ComputedInclude,
    /// A line, directive or not, whose meaning only a driver that reads the files can tell.
    NeedsDriver(Construct),
    /// A line that compilers read in different ways. We may misread the rest of the file.
    Ambiguous(Construct),
    /// `#if`, `#ifdef` or `#ifndef`.
    If {
        condition: Condition,
        branch_end: DirectiveIndex,
    },
    Elif {
        condition: Condition,
        branch_end: DirectiveIndex,
    },
    Else {
        branch_end: DirectiveIndex,
    },
    Endif,
    Define {
        name: Name,
        /// It has no value, or the value 1, as the macro of an include guard does.
        is_marker: bool,
        /// Its body has `__has_include` or one of its kin.
        asks_for_header: bool,
    },
    /// `#undef`, or a `#pragma pop_macro`, which may undefine too.
    Undef(Name),
    PragmaOnce,
    /// `#pragma GCC system_header`, which silences warnings about the rest of a header.
    SystemHeader,
    /// `#line`. It is `None` where macros compute the number or the name.
    Line(Option<LineOperands>),
}

/// As much of an `#if`'s condition as we follow.
#[derive(Debug, PartialEq, Eq)]
pub enum Condition {
    Constant(bool),
    Defined(Name),
    NotDefined(Name),
    /// It has `__has_include`, or is an `#elif` with `__LINE__`, and so cannot be copied as it is.
    Rewritten,
    NeedsDriver(Construct),
    Other,
}

#[derive(Debug, PartialEq, Eq)]
pub struct LineOperands {
    pub number: u32,
    /// With its quotes.
    pub file_name: Option<Name>,
}

/// Something that sends the includes to the driver, if the compiler reaches it.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Construct {
    IncludeNext,
    HasInclude,
    HasIncludeNextOrEmbed,
    IncludeLevel,
    Timestamp,
    Pragma,
    ComputedPop,
    ImportOrEmbed,
    OddSpace,
    OpenComment,
}

impl Construct {
    pub fn in_words(self) -> &'static str {
        match self {
            Self::HasInclude => "`__has_include` outside a condition",
            Self::HasIncludeNextOrEmbed => "`__has_include_next` or `__has_embed`",
            Self::IncludeLevel => "`__INCLUDE_LEVEL__`",
            Self::Timestamp => "`__TIMESTAMP__`",
            Self::Pragma => "a `_Pragma` that affects includes",
            Self::ComputedPop => "a `#pragma pop_macro` whose name comes from a macro",
            Self::IncludeNext => "`#include_next`",
            Self::ImportOrEmbed => "`#import` or `#embed`",
            Self::OddSpace => {
                "a character beyond ASCII, such as a no-break space, at the start of a directive"
            }
            Self::OpenComment => "a `/*` in the text of an `#error` or `#warning`",
        }
    }
}

/// Reads a directive from just after its `#`. `None` for one that has no bearing on includes.
///
/// The cursor stays before any operand that may hold macros, so that the caller sees those too.
pub fn parse(
    cursor: &mut Cursor<'_>,
    includes_so_far: u32,
    names: &mut Names,
) -> Option<DirectiveKind> {
    match cursor.token() {
        b"include" => Some(parse_include(cursor, includes_so_far, names)),
        b"error" | b"warning" => skip_message(cursor),
        keyword => parse_other(keyword, Cursor::new(cursor.rest()), names),
    }
}

fn parse_include(cursor: &mut Cursor<'_>, ordinal: u32, names: &mut Names) -> DirectiveKind {
    match cursor.header_name() {
        Some((name, style)) => DirectiveKind::Include {
            name: names.add(name),
            style,
            ordinal,
        },
        None => DirectiveKind::ComputedInclude,
    }
}

/// A compiler that obeys an `#error` or `#warning` reads plain text to the end of the line. One
/// that skips it sees comments there. The two disagree if a comment is left open.
fn skip_message(cursor: &mut Cursor<'_>) -> Option<DirectiveKind> {
    let message = cursor
        .rest()
        .split(|&byte| byte == b'\n')
        .next()
        .unwrap_or_default();
    cursor.offset += message.len();
    let mut as_code = Cursor::new(message);
    as_code.finish_line(|_| {});
    as_code
        .open_comment
        .map(|_| DirectiveKind::Ambiguous(Construct::OpenComment))
}

fn parse_other(
    keyword: &[u8],
    mut operands: Cursor<'_>,
    names: &mut Names,
) -> Option<DirectiveKind> {
    let branch_end = DirectiveIndex::FIRST;
    let begin_if = |condition| DirectiveKind::If {
        condition,
        branch_end,
    };
    let begin_elif = |condition| DirectiveKind::Elif {
        condition,
        branch_end,
    };
    Some(match keyword {
        _ if !keyword.is_ascii() => DirectiveKind::Ambiguous(Construct::OddSpace),
        b"include_next" => DirectiveKind::NeedsDriver(Construct::IncludeNext),
        b"import" | b"embed" | b"__include_macros" => {
            DirectiveKind::NeedsDriver(Construct::ImportOrEmbed)
        }
        b"ifdef" => begin_if(Condition::Defined(names.add(operands.token()))),
        b"ifndef" => begin_if(Condition::NotDefined(names.add(operands.token()))),
        b"if" => begin_if(parse_condition(next_tokens(operands), names)),
        b"elifdef" => begin_elif(Condition::Defined(names.add(operands.token()))),
        b"elifndef" => begin_elif(Condition::NotDefined(names.add(operands.token()))),
        b"elif" => begin_elif(parse_condition(next_tokens(operands), names)),
        b"else" => DirectiveKind::Else { branch_end },
        b"endif" => DirectiveKind::Endif,
        b"define" => {
            let [name, value @ ..] = next_tokens::<3>(operands);
            DirectiveKind::Define {
                name: names.add(name),
                is_marker: matches!(value, [b"" | b"1", b""]),
                asks_for_header: false,
            }
        }
        b"undef" => DirectiveKind::Undef(names.add(operands.token())),
        b"pragma" => match next_tokens::<3>(operands) {
            [b"once", ..] => DirectiveKind::PragmaOnce,
            [b"GCC" | b"clang", b"system_header", _] => DirectiveKind::SystemHeader,
            [b"pop_macro", b"(", [b'"', name @ .., b'"']] => DirectiveKind::Undef(names.add(name)),
            [b"pop_macro", ..] => DirectiveKind::NeedsDriver(Construct::ComputedPop),
            _ => return None,
        },
        b"line" => {
            let [number, file_name] = next_tokens(operands);
            DirectiveKind::Line(parse_line(number, file_name, names))
        }
        // `# 12 "name"` is what a preprocessor writes for `#line`.
        [b'0'..=b'9', ..] => DirectiveKind::Line(parse_line(keyword, operands.token(), names)),
        _ => return None,
    })
}

/// Those past the end of the line are empty.
fn next_tokens<const N: usize>(mut cursor: Cursor<'_>) -> [&[u8]; N] {
    std::array::from_fn(|_| cursor.token())
}

fn parse_condition(tokens: [&[u8]; 6], names: &mut Names) -> Condition {
    match tokens {
        [b"0", b"", ..] => Condition::Constant(false),
        [b"1", b"", ..] => Condition::Constant(true),
        [b"defined", name, b"", ..] | [b"defined", b"(", name, b")", b"", _] => {
            Condition::Defined(names.add(name))
        }
        [b"!", b"defined", name, b"", ..] | [b"!", b"defined", b"(", name, b")", b""] => {
            Condition::NotDefined(names.add(name))
        }
        _ => Condition::Other,
    }
}

fn parse_line(number: &[u8], file_name: &[u8], names: &mut Names) -> Option<LineOperands> {
    let number = str::from_utf8(number).ok()?.parse().ok()?;
    let file_name = match file_name {
        [] => None,
        [b'"', .., b'"'] => Some(names.add(file_name)),
        _ => return None,
    };
    Some(LineOperands { number, file_name })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn kind_of(line: &str) -> Option<DirectiveKind> {
        parse(&mut Cursor::new(line.as_bytes()), 0, &mut Names::default())
    }

    /// What a file's first operand is, if it has this text.
    fn first(name: &str) -> Name {
        Names::default().add(name.as_bytes())
    }

    fn condition_of(line: &str) -> Condition {
        match kind_of(line) {
            Some(DirectiveKind::If { condition, .. }) => condition,
            other => panic!("{other:?}"),
        }
    }

    #[test]
    fn every_spelling_of_a_guard_is_one_condition() {
        for line in ["ifndef G", "if !defined G", "if ! defined ( G ) // why"] {
            assert_eq!(condition_of(line), Condition::NotDefined(first("G")));
        }
    }

    #[test]
    fn longer_condition_is_not_taken_for_its_start() {
        for line in ["if !defined(G) && X", "if defined G || X", "if 0 + X"] {
            assert_eq!(condition_of(line), Condition::Other, "{line}");
        }
    }

    #[test]
    fn line_is_known_only_when_literal() {
        let operands = LineOperands {
            number: 7,
            file_name: Some(first("\"a\"")),
        };
        assert_eq!(
            kind_of("7 \"a\""),
            Some(DirectiveKind::Line(Some(operands)))
        );
        assert_eq!(kind_of("line 7 NAME"), Some(DirectiveKind::Line(None)));
    }

    #[test]
    fn message_matters_only_with_an_open_comment() {
        assert_eq!(kind_of("warning a /* b */"), None);
        assert_eq!(
            kind_of("warning see dir/*.h"),
            Some(DirectiveKind::Ambiguous(Construct::OpenComment))
        );
    }
}
