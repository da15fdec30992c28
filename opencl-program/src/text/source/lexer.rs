//! As much of C's lexical rules as it takes to tell a directive from a comment or a string.

use memchr::{memchr, memchr_iter};
use std::borrow::Cow;

/// A text with its line splices (backslash, newline) removed.
pub struct Spliced<'a> {
    pub text: Cow<'a, [u8]>,
    /// For each splice: where it was in `text`, and how many bytes are gone up to and with it.
    removed: Vec<(usize, usize)>,
}

impl<'a> Spliced<'a> {
    pub fn new(original: &'a [u8]) -> Self {
        let (mut text, mut removed, mut copied) = (Vec::new(), Vec::new(), 0);
        for backslash in memchr_iter(b'\\', original) {
            // Compilers allow blanks between the two.
            let newline = backslash
                + 1
                + original[backslash + 1..]
                    .iter()
                    .take_while(|&&b| is_blank(b))
                    .count();
            if original.get(newline) == Some(&b'\n') {
                text.extend_from_slice(&original[copied..backslash]);
                copied = newline + 1;
                removed.push((text.len(), copied - text.len()));
            }
        }
        if removed.is_empty() {
            return Self {
                text: Cow::Borrowed(original),
                removed,
            };
        }
        text.extend_from_slice(&original[copied..]);
        Self {
            text: Cow::Owned(text),
            removed,
        }
    }

    /// Where the byte at `offset` stands in the original.
    pub fn original(&self, offset: usize) -> usize {
        let before = self.removed.partition_point(|&(at, _)| at <= offset);
        offset + before.checked_sub(1).map_or(0, |last| self.removed[last].1)
    }
}

pub fn is_blank(byte: u8) -> bool {
    matches!(byte, b' ' | b'\t' | 0x0b | 0x0c)
}

pub fn is_word(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'$' | 0x80..)
}

/// How far it is to the next byte at which [`Cursor::finish_line`] has something to decide.
/// Underscores are common and rarely matter, so only a doubled one, or that of `_Pragma`, counts.
fn distance_to_stop(text: &[u8]) -> usize {
    let is_stop = |byte: u8, next: u8| {
        (byte == b'\n')
            | (byte == b'/')
            | (byte == b'"')
            | (byte == b'\'')
            | ((byte == b'_') & ((next == b'_') | (next == b'P')))
    };
    let mut at = 0;
    // With no branch inside a block, the compiler tests its 16 bytes at once.
    while let Some(block) = text[at..].first_chunk::<17>() {
        let stops: [u8; 16] =
            std::array::from_fn(|index| u8::from(is_stop(block[index], block[index + 1])));
        match u128::from_le_bytes(stops) {
            0 => at += 16,
            found => return at + found.trailing_zeros() as usize / 8,
        }
    }
    (at..text.len())
        .find(|&at| is_stop(text[at], text.get(at + 1).copied().unwrap_or(0)))
        .unwrap_or(text.len())
}

/// A position in spliced text.
pub struct Cursor<'a> {
    text: &'a [u8],
    pub at: usize,
    /// Where a `/*` that never closes began.
    pub open_comment: Option<usize>,
}

impl<'a> Cursor<'a> {
    pub fn new(text: &'a [u8]) -> Self {
        Self {
            text,
            at: 0,
            open_comment: None,
        }
    }

    pub fn rest(&self) -> &'a [u8] {
        &self.text[self.at..]
    }

    fn take(&mut self, length: usize) -> &'a [u8] {
        let taken = &self.rest()[..length];
        self.at += length;
        taken
    }

    pub fn eat(&mut self, prefix: &[u8]) -> bool {
        let found = self.rest().starts_with(prefix);
        if found {
            self.at += prefix.len();
        }
        found
    }

    /// Passes blanks and comments, but not the end of the line.
    pub fn skip_space(&mut self) {
        loop {
            match self.rest() {
                rest @ [byte, ..] if is_blank(*byte) => {
                    self.at += rest.iter().take_while(|&&byte| is_blank(byte)).count()
                }
                [b'/', b'/', rest @ ..] => self.at += 2 + memchr(b'\n', rest).unwrap_or(rest.len()),
                [b'/', b'*', rest @ ..] => match memchr_iter(b'/', rest)
                    .find(|&slash| rest[..slash].ends_with(b"*"))
                {
                    Some(slash) => self.at += slash + 3,
                    None => {
                        self.open_comment = Some(std::mem::replace(&mut self.at, self.text.len()))
                    }
                },
                _ => return,
            }
        }
    }

    /// The next word, quoted literal or single character on this line. Empty at the line's end.
    pub fn token(&mut self) -> &'a [u8] {
        self.skip_space();
        let rest = self.rest();
        self.take(match rest {
            [] | [b'\n', ..] => 0,
            [b'"' | b'\'', ..] => literal_length(rest),
            _ => rest
                .iter()
                .take_while(|&&byte| is_word(byte))
                .count()
                .max(1),
        })
    }

    /// The name in `"name"` or `<name>`, and whether it was quoted. Neither has escapes or comments.
    pub fn header_name(&mut self) -> Option<(&'a [u8], bool)> {
        self.skip_space();
        let (close, rest) = match self.rest() {
            [b'"', rest @ ..] => (b'"', rest),
            [b'<', rest @ ..] => (b'>', rest),
            _ => return None,
        };
        let length =
            memchr::memchr2(close, b'\n', rest).filter(|&end| end > 0 && rest[end] == close)?;
        self.at += length + 2;
        Some((&rest[..length], close == b'"'))
    }

    /// Moves to the newline that ends this line. `notable` sees each word that starts with `__` or `_P`, with
    /// the text after it, and `R"` for a raw string.
    pub fn finish_line(&mut self, notable: &mut impl FnMut(&[u8], &[u8])) {
        loop {
            self.at += distance_to_stop(self.rest());
            let before = self.at.checked_sub(1).map(|index| self.text[index]);
            match self.rest() {
                [] | [b'\n', ..] => return,
                [b'/', b'/' | b'*', ..] => self.skip_space(),
                rest @ [quote @ (b'"' | b'\''), ..] => {
                    if *quote == b'"' && before == Some(b'R') {
                        notable(b"R\"", rest);
                    }
                    self.at += literal_length(rest);
                }
                [b'_', ..] if !before.is_some_and(is_word) => notable(self.token(), self.rest()),
                _ => self.at += 1,
            }
        }
    }
}

/// The length of the literal that `text` starts with. One that is never closed ends with its line.
fn literal_length(text: &[u8]) -> usize {
    let mut at = 1;
    loop {
        match &text[at..] {
            [] | [b'\n', ..] => return at,
            [b'\\', escaped, ..] if *escaped != b'\n' => at += 2,
            [byte, ..] if *byte == text[0] => return at + 1,
            _ => at += 1,
        }
    }
}

/// `text` on one line, with a space for each comment and line break. `None` if a comment never ends.
pub fn single_line(text: &str) -> Option<String> {
    let text = text.replace("\r\n", "\n").replace('\r', "\n");
    let spliced = Spliced::new(text.as_bytes());
    let mut cursor = Cursor::new(&spliced.text);
    let mut line = Vec::new();
    while !cursor.rest().is_empty() {
        let before = cursor.at;
        let token = cursor.token();
        let line_ended = token.is_empty() && cursor.eat(b"\n");
        if line_ended || cursor.at - token.len() > before {
            line.push(b' ');
        }
        line.extend_from_slice(token);
    }
    cursor
        .open_comment
        .is_none()
        .then(|| String::from_utf8_lossy(&line).trim().to_owned())
}
