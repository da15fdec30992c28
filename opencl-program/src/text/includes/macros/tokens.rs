//! The tokens of a directive, as a preprocessor sees them.

use crate::text::source::lexer::{Cursor, Spliced, is_word};
use crate::text::source::{HeaderName, IncludeStyle};
use std::rc::Rc;
use std::{iter, mem};

pub const HAS_INCLUDE: &[u8] = b"__has_include";

/// Tokens take many times the room of their text, so a longer directive is not held as tokens.
const MAX_DIRECTIVE_BYTES: usize = 16 << 10;

/// The punctuators of several characters that mean something in a directive.
const LONG_PUNCTUATORS: [&str; 11] = [
    "...", "##", "&&", "||", "<<", ">>", "<=", ">=", "==", "!=", "::",
];

/// A word, a number, a literal, one of [`LONG_PUNCTUATORS`], or one character of any other.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Token {
    pub text: Rc<[u8]>,
    pub follows_space: bool,
    /// It names a macro that was being expanded where it was met, so it is never expanded.
    pub is_spent: bool,
}

impl Token {
    pub fn new(text: &[u8], follows_space: bool) -> Self {
        Self {
            text: text.into(),
            follows_space,
            is_spent: false,
        }
    }

    pub fn is(&self, text: impl AsRef<[u8]>) -> bool {
        *self.text == *text.as_ref()
    }

    pub fn is_identifier(&self) -> bool {
        self.text
            .first()
            .is_some_and(|&first| is_word(first) && !first.is_ascii_digit())
    }

    /// The tokens that it is made of. There are several in a whole `<name>`.
    pub fn parts(&self) -> impl Iterator<Item = Self> {
        let mut cursor = Cursor::new(&self.text);
        let mut has_space = self.follows_space;
        iter::from_fn(move || {
            let mut part = Self::read(&mut cursor)?;
            part.follows_space |= mem::take(&mut has_space);
            Some(part)
        })
    }

    /// The next token on the cursor's line.
    pub fn read(cursor: &mut Cursor<'_>) -> Option<Self> {
        let before_space = cursor.offset;
        cursor.skip_space();
        let follows_space = cursor.offset > before_space;
        let rest = cursor.rest();
        let length = match rest {
            [b'0'..=b'9', ..] | [b'.', b'0'..=b'9', ..] => number_length(rest),
            _ => LONG_PUNCTUATORS
                .iter()
                .find(|punctuator| rest.starts_with(punctuator.as_bytes()))
                .map_or_else(|| Cursor::new(rest).token().len(), |found| found.len()),
        };
        cursor.offset += length;
        (length > 0).then(|| Self::new(&rest[..length], follows_space))
    }
}

/// To a preprocessor, `2d.h` and `1e+x` are each one number.
fn number_length(text: &[u8]) -> usize {
    let continues = |pair: &&[u8]| match pair {
        [b'e' | b'E' | b'p' | b'P', b'+' | b'-'] => true,
        _ => is_word(pair[1]) || pair[1] == b'.',
    };
    1 + text.windows(2).take_while(continues).count()
}

/// The text of one directive, from its `#`.
pub struct DirectiveLine<'a>(Spliced<'a>);

impl<'a> DirectiveLine<'a> {
    pub fn new(text: &'a [u8]) -> Self {
        Self(Spliced::new(text))
    }

    fn after_keyword(&self) -> Cursor<'_> {
        let mut cursor = Cursor::new(&self.0.text);
        let _ = cursor.eat(b"#") || cursor.eat(b"%:");
        cursor.token();
        cursor
    }

    /// The tokens after its keyword.
    pub fn operands(&self) -> impl Iterator<Item = Token> {
        let mut cursor = self.after_keyword();
        iter::from_fn(move || Token::read(&mut cursor))
    }

    /// The same, but the name in `__has_include(<name>)` is one token, in which nothing is a macro
    /// or a comment. `None` for a very long line.
    pub fn all_operands(&self) -> Option<Vec<Token>> {
        if self.0.text.len() > MAX_DIRECTIVE_BYTES {
            return None;
        }
        let mut cursor = self.after_keyword();
        let mut tokens: Vec<Token> = Vec::new();
        while let Some(token) = Token::read(&mut cursor) {
            let opens_question =
                token.is("(") && tokens.last().is_some_and(|last| last.is(HAS_INCLUDE));
            tokens.push(token);
            if opens_question {
                cursor.skip_space();
                let rest = cursor.rest();
                if let Some((name, _)) = cursor.header_name() {
                    tokens.push(Token::new(&rest[..name.len() + 2], false));
                }
            }
        }
        Some(tokens)
    }
}

/// The tokens as text, with one space wherever there was any.
pub fn spell(tokens: &[Token]) -> Vec<u8> {
    let mut text = Vec::new();
    for token in tokens {
        if token.follows_space {
            text.push(b' ');
        }
        text.extend_from_slice(&token.text);
    }
    text
}

/// The header that exactly these tokens name.
pub fn header_name(tokens: &[Token]) -> Option<HeaderName> {
    let text = spell(tokens);
    let (name, style) = match (text.trim_ascii_start(), tokens.len()) {
        ([b'"', name @ .., b'"'], 1) => (name, IncludeStyle::Quoted),
        ([b'<', name @ .., b'>'], _) if !name.contains(&b'>') => (name, IncludeStyle::Angled),
        _ => return None,
    };
    (!name.is_empty()).then(|| HeaderName {
        name: name.to_vec(),
        style,
    })
}

#[cfg(test)]
pub mod tests {
    use super::*;

    pub fn tokens(text: &str) -> Vec<Token> {
        DirectiveLine::new(format!("#x {text}").as_bytes())
            .operands()
            .collect()
    }

    #[test]
    fn number_takes_in_the_words_after_it() {
        let texts: Vec<_> = tokens("v1.2/3d.h 1e+x##a.b")
            .iter()
            .map(|token| String::from_utf8_lossy(&token.text).into_owned())
            .collect();
        assert_eq!(
            texts,
            ["v1", ".2", "/", "3d.h", "1e+x", "##", "a", ".", "b"]
        );
    }

    #[test]
    fn header_name_is_one_string_or_all_between_angles() {
        let name = |text| header_name(&tokens(text)).map(|header| header.name);
        assert_eq!(name("\"a.h\"").unwrap(), b"a.h");
        assert_eq!(name("<a /**/ b.h>").unwrap(), b"a b.h");
        for text in ["\"a\" \"b\"", "<a> >", "<>", "\"", "a", ""] {
            assert_eq!(name(text), None, "{text}");
        }
    }
}
