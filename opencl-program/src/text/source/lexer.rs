//! As much of C's lexical rules as it takes to tell a directive from a comment or a string.

use super::tree::IncludeStyle;
use memchr::{memchr, memchr_iter, memchr2};
use std::borrow::Cow;

/// White space that does not end a line.
pub fn is_blank(byte: u8) -> bool {
    matches!(byte, b' ' | b'\t' | 0x0b | 0x0c)
}

/// A byte of an identifier or a number.
pub fn is_word(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'$' | 0x80..)
}

/// How many lines end in `bytes`.
pub fn count_lines(bytes: &[u8]) -> u32 {
    memchr_iter(b'\n', bytes).count() as u32
}

/// How many bytes at the start of `text` pass `test`.
fn count_leading(text: &[u8], test: impl Fn(u8) -> bool) -> usize {
    text.iter().take_while(|&&byte| test(byte)).count()
}

/// A text without its line splices. A splice is a backslash at the end of a line, which joins the
/// next line to it.
pub struct Spliced<'a> {
    pub text: Cow<'a, [u8]>,
    splices: Vec<Splice>,
}

struct Splice {
    /// Where it was, as an offset in the spliced text.
    offset: usize,
    /// How many bytes it and all earlier splices had.
    removed_so_far: usize,
}

impl<'a> Spliced<'a> {
    pub fn new(original: &'a [u8]) -> Self {
        let mut text = Vec::new();
        let mut splices = Vec::new();
        let mut copied_up_to = 0;
        for backslash in memchr_iter(b'\\', original) {
            // Compilers allow blanks between the backslash and the newline.
            let newline = backslash + 1 + count_leading(&original[backslash + 1..], is_blank);
            if original.get(newline) == Some(&b'\n') {
                text.extend_from_slice(&original[copied_up_to..backslash]);
                copied_up_to = newline + 1;
                splices.push(Splice {
                    offset: text.len(),
                    removed_so_far: copied_up_to - text.len(),
                });
            }
        }
        if splices.is_empty() {
            return Self {
                text: Cow::Borrowed(original),
                splices,
            };
        }
        text.extend_from_slice(&original[copied_up_to..]);
        Self {
            text: Cow::Owned(text),
            splices,
        }
    }

    /// Where the byte at `offset` of the spliced text stands in the original.
    pub fn original_offset(&self, offset: usize) -> usize {
        let earlier = self
            .splices
            .partition_point(|splice| splice.offset <= offset);
        let removed = self.splices[..earlier]
            .last()
            .map_or(0, |splice| splice.removed_so_far);
        offset + removed
    }
}

/// Something on a line that may change what an include means.
pub enum Notable<'a> {
    /// A word that starts with `__` or `_P`, and all the text after it.
    ReservedWord { word: &'a [u8], after: &'a [u8] },
    /// `R"`, which starts a raw string in C++.
    RawString,
}

/// A position in spliced text.
pub struct Cursor<'a> {
    text: &'a [u8],
    pub offset: usize,
    /// Where a `/*` that never closes began.
    pub open_comment: Option<usize>,
}

impl<'a> Cursor<'a> {
    pub fn new(text: &'a [u8]) -> Self {
        Self {
            text,
            offset: 0,
            open_comment: None,
        }
    }

    pub fn rest(&self) -> &'a [u8] {
        &self.text[self.offset..]
    }

    /// Passes `prefix` if it comes next, and returns whether it did.
    pub fn eat(&mut self, prefix: &[u8]) -> bool {
        let found = self.rest().starts_with(prefix);
        if found {
            self.offset += prefix.len();
        }
        found
    }

    /// Passes blanks and comments, but not the end of the line.
    pub fn skip_space(&mut self) {
        loop {
            match self.rest() {
                rest @ [byte, ..] if is_blank(*byte) => {
                    self.offset += count_leading(rest, is_blank)
                }
                rest @ [b'/', b'/', ..] => self.offset += memchr(b'\n', rest).unwrap_or(rest.len()),
                [b'/', b'*', body @ ..] => self.skip_block_comment(body),
                _ => return,
            }
        }
    }

    /// `body` is all the text after the `/*`.
    fn skip_block_comment(&mut self, body: &[u8]) {
        match memchr_iter(b'/', body).find(|&slash| body[..slash].ends_with(b"*")) {
            Some(slash) => self.offset += "/*".len() + slash + 1,
            None => {
                self.open_comment = Some(self.offset);
                self.offset = self.text.len();
            }
        }
    }

    /// The next word, quoted literal or single character on this line. Empty at the line's end.
    pub fn token(&mut self) -> &'a [u8] {
        self.skip_space();
        let rest = self.rest();
        let length = match rest {
            [] | [b'\n', ..] => 0,
            [b'"' | b'\'', ..] => literal_length(rest),
            _ => count_leading(rest, is_word).max(1),
        };
        self.offset += length;
        &rest[..length]
    }

    /// The name in `"name"` or `<name>`. Neither form has escapes or comments.
    pub fn header_name(&mut self) -> Option<(&'a [u8], IncludeStyle)> {
        self.skip_space();
        let (opening, rest) = self.rest().split_first()?;
        let (style, closing) = match opening {
            b'"' => (IncludeStyle::Quoted, b'"'),
            b'<' => (IncludeStyle::Angled, b'>'),
            _ => return None,
        };
        let length = memchr2(closing, b'\n', rest)?;
        if length == 0 || rest[length] != closing {
            return None;
        }
        self.offset += length + 2;
        Some((&rest[..length], style))
    }

    /// Moves to the newline that ends this line, and tells `report` what is notable on the way.
    pub fn finish_line(&mut self, mut report: impl FnMut(Notable<'a>)) {
        loop {
            self.offset += distance_to_stop(self.rest());
            let previous = self.text[..self.offset].last().copied();
            match self.rest() {
                [] | [b'\n', ..] => return,
                [b'/', b'/' | b'*', ..] => self.skip_space(),
                rest @ [quote @ (b'"' | b'\''), ..] => {
                    if *quote == b'"' && previous == Some(b'R') {
                        report(Notable::RawString);
                    }
                    self.offset += literal_length(rest);
                }
                [b'_', ..] if !previous.is_some_and(is_word) => {
                    let word = self.token();
                    report(Notable::ReservedWord {
                        word,
                        after: self.rest(),
                    });
                }
                _ => self.offset += 1,
            }
        }
    }
}

/// Whether [`Cursor::finish_line`] has something to decide at `byte`.
///
/// Underscores are common and rarely matter, so only a doubled one, or that of `_Pragma`, counts.
/// `|` and `&` stand for `||` and `&&` so that there is no branch.
#[inline]
fn is_stop(byte: u8, next: u8) -> bool {
    let starts_reserved_word = (byte == b'_') & ((next == b'_') | (next == b'P'));
    (byte == b'\n') | (byte == b'/') | (byte == b'"') | (byte == b'\'') | starts_reserved_word
}

/// How far it is to the next [stop](is_stop). Most of a cache hit's scanning time is spent here.
fn distance_to_stop(text: &[u8]) -> usize {
    const BLOCK: usize = 16;
    let mut offset = 0;
    // With no branch inside a block, the compiler tests all its bytes at once. With
    // `array::from_fn` in place of the loop, it then gathers the results one by one.
    while let Some(block) = text[offset..].first_chunk::<{ BLOCK + 1 }>() {
        let mut stops = [0; BLOCK];
        for (index, stop) in stops.iter_mut().enumerate() {
            *stop = u8::from(is_stop(block[index], block[index + 1]));
        }
        match u128::from_le_bytes(stops) {
            0 => offset += BLOCK,
            found => return offset + found.trailing_zeros() as usize / 8,
        }
    }
    let next = |index: usize| text.get(index + 1).copied().unwrap_or(0);
    (offset..text.len())
        .find(|&index| is_stop(text[index], next(index)))
        .unwrap_or(text.len())
}

/// The length of the literal that `text` starts with. One that is never closed ends with its line.
fn literal_length(text: &[u8]) -> usize {
    let quote = text[0];
    let mut length = 1;
    loop {
        match &text[length..] {
            [] | [b'\n', ..] => return length,
            [b'\\', escaped, ..] if *escaped != b'\n' => length += 2,
            [byte, ..] if *byte == quote => return length + 1,
            _ => length += 1,
        }
    }
}

/// `text` on one line, with a space for each comment and line break. `None` if a comment never
/// ends.
pub fn to_single_line(text: &str) -> Option<String> {
    let text = text.replace("\r\n", "\n").replace('\r', "\n");
    let spliced = Spliced::new(text.as_bytes());
    let mut cursor = Cursor::new(&spliced.text);
    let mut line = Vec::new();
    while !cursor.rest().is_empty() {
        let start = cursor.offset;
        let token = cursor.token();
        let passed_newline = token.is_empty() && cursor.eat(b"\n");
        let passed_space = cursor.offset - token.len() > start;
        if passed_newline || passed_space {
            line.push(b' ');
        }
        line.extend_from_slice(token);
    }
    if cursor.open_comment.is_some() {
        return None;
    }
    Some(String::from_utf8_lossy(&line).trim().to_owned())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn notable_in(line: &str) -> Vec<&[u8]> {
        let mut found = Vec::new();
        Cursor::new(line.as_bytes()).finish_line(|notable| match notable {
            Notable::ReservedWord { word, .. } => found.push(word),
            Notable::RawString => found.push(b"raw"),
        });
        found
    }

    #[test]
    fn offsets_lead_back_across_splices() {
        let spliced = Spliced::new(b"a\\\nb\\ \t\nc\\d");
        assert_eq!(*spliced.text, *b"abc\\d");
        assert_eq!(
            [0, 1, 2].map(|offset| spliced.original_offset(offset)),
            [0, 3, 8]
        );
    }

    #[test]
    fn tokens_pass_comments_and_stop_at_the_line_end() {
        let mut cursor = Cursor::new(b"ab /* \n */ \"x\\\"//\"+ // c\nnext");
        let tokens = [(); 4].map(|()| cursor.token());
        assert_eq!(tokens, [&b"ab"[..], b"\"x\\\"//\"", b"+", b""]);
        assert_eq!(cursor.rest(), b"\nnext");
    }

    #[test]
    fn header_name_has_no_escapes_or_comments() {
        let name = |text| Cursor::new(text).header_name();
        assert_eq!(
            name(b" <a//b.h>"),
            Some((&b"a//b.h"[..], IncludeStyle::Angled))
        );
        assert_eq!(
            name(b"\"a\\\" x"),
            Some((&b"a\\"[..], IncludeStyle::Quoted))
        );
        assert_eq!([name(b"NAME"), name(b"<a\n>"), name(b"\"\"")], [None; 3]);
    }

    #[test]
    fn reserved_words_are_found_at_every_position_of_a_block() {
        for indent in 0..40 {
            let line = format!("{}__TIME__ and more text after it", " ".repeat(indent));
            assert_eq!(notable_in(&line), [b"__TIME__"], "{indent}");
        }
    }

    #[test]
    fn comments_strings_and_longer_words_hide_reserved_words() {
        assert_eq!(
            notable_in("a__b \"__c\" /* __d */ _Pragma R\"(\" // __e"),
            [&b"_Pragma"[..], b"raw"]
        );
    }

    #[test]
    fn value_is_put_on_one_line() {
        assert_eq!(
            to_single_line(" a/* x */b // y\r\nc\\\nd ").unwrap(),
            "a b cd"
        );
        assert_eq!(to_single_line("a /* b"), None);
    }
}
