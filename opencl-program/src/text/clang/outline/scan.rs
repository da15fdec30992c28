//! From a text to its outline.

use super::structure::{
    Branch, BranchId, Change, Condition, Outline, Piece, Token, WHOLE_TEXT, Word, WordId,
};
use crate::text::source::lexer::{Cursor, Spliced, is_word, to_single_line};

impl Outline {
    /// A directive that is out of place is ignored, since the compiler will report it.
    pub fn new(text: &[u8]) -> Self {
        let spliced = Spliced::new(text);
        let mut scanner = Scanner {
            outline: Self::default(),
            cursor: Cursor::new(&spliced.text),
            spliced: &spliced,
            branch: WHOLE_TEXT,
        };
        scanner.outline.branches.push(Branch::default());
        loop {
            scanner.line();
            if !scanner.cursor.eat(b"\n") {
                return scanner.outline;
            }
        }
    }

    fn piece(&mut self, token: &[u8]) -> Piece {
        match token {
            [b'0'..=b'9' | b'"' | b'\'', ..] => Piece::Literal,
            [mark] if !is_word(*mark) => Piece::Mark(*mark),
            word => Piece::Word(self.intern(word)),
        }
    }

    fn intern(&mut self, word: &[u8]) -> WordId {
        if let Some(&id) = self.ids.get(word) {
            return id;
        }
        self.ids.insert(word.to_vec(), self.words.len());
        self.words.push(Word {
            text: String::from_utf8_lossy(word).into_owned(),
            changes: Vec::new(),
            in_code: Vec::new(),
        });
        self.words.len() - 1
    }
}

struct Scanner<'a> {
    outline: Outline,
    spliced: &'a Spliced<'a>,
    cursor: Cursor<'a>,
    branch: BranchId,
}

impl<'a> Scanner<'a> {
    fn line(&mut self) {
        let mut token = self.cursor.token();
        if token == b"#" {
            self.directive();
            return self.cursor.finish_line(|_| {});
        }
        while !token.is_empty() {
            let code = Token {
                offset: self
                    .spliced
                    .original_offset(self.cursor.offset - token.len()),
                branch: self.branch,
                piece: self.outline.piece(token),
            };
            if let Piece::Word(id) = code.piece {
                self.outline.words[id].in_code.push(self.outline.code.len());
            }
            self.outline.code.push(code);
            token = self.cursor.token();
        }
    }

    fn rest_of_line(&mut self) -> Vec<&'a [u8]> {
        let tokens = std::iter::repeat_with(|| self.cursor.token());
        tokens.take_while(|token| !token.is_empty()).collect()
    }

    fn directive(&mut self) {
        let current = self.branch;
        let parent = self.outline.branches[current].parent;
        match self.cursor.token() {
            name @ (b"define" | b"undef") => self.change(name == b"undef"),
            b"error" => self.outline.branches[current].is_error = true,
            name @ (b"if" | b"ifdef" | b"ifndef") => self.open(current, None, name),
            name @ (b"elif" | b"elifdef" | b"elifndef" | b"else") if current != WHOLE_TEXT => {
                self.open(parent, Some(current), name);
            }
            b"endif" => self.branch = parent,
            _ => {}
        }
    }

    fn change(&mut self, is_undef: bool) {
        let offset = self.spliced.original_offset(self.cursor.offset);
        let name = self.outline.intern(self.cursor.token());
        let has_parameters = self.cursor.rest().starts_with(b"(");
        let tokens = self.rest_of_line();
        let closing = tokens.iter().position(|token| *token == b")");
        let (parameters, body) = match closing {
            Some(closing) if has_parameters => (&tokens[1..closing], &tokens[closing + 1..]),
            _ => (&[][..], &tokens[..]),
        };
        let piece = |token: &&[u8]| match is_word(token[0]) && parameters.contains(token) {
            true => Piece::Literal,
            false => self.outline.piece(token),
        };
        let change = Change {
            offset,
            branch: self.branch,
            is_undef,
            body: body.iter().map(piece).collect(),
        };
        self.outline.words[name].changes.push(change);
    }

    fn open(&mut self, parent: BranchId, previous: Option<BranchId>, directive: &[u8]) {
        let condition = (directive != b"else").then(|| self.condition(directive));
        self.branch = self.outline.branches.len();
        if let Some(previous) = previous {
            self.outline.branches[previous].next = Some(self.branch);
        }
        self.outline.branches.push(Branch {
            parent,
            previous,
            condition,
            ..Branch::default()
        });
    }

    fn condition(&mut self, directive: &[u8]) -> Condition {
        let (start, rest) = (self.cursor.offset, self.cursor.rest());
        let mut tokens = self.rest_of_line();
        let written = String::from_utf8_lossy(&rest[..self.cursor.offset - start]);
        let mut text = to_single_line(&written)
            .unwrap_or_default()
            .trim()
            .to_owned();
        if directive.ends_with(b"def") {
            tokens.truncate(1);
            tokens.insert(0, b"defined");
            text = format!("defined({})", text.split(' ').next().unwrap_or_default());
        }
        if directive.ends_with(b"ndef") {
            tokens.insert(0, b"!");
            text.insert(0, '!');
        }
        tokens.retain(|token| !matches!(*token, b"(" | b")"));

        let (mut values, mut tested) = (Vec::new(), Vec::new());
        let mut before: &[u8] = b"";
        for &token in &tokens {
            match self.outline.piece(token) {
                // What `__has_attribute` and its kin ask about is no macro.
                _ if token == b"defined" || before.starts_with(b"__has_") => {}
                // Every device defines it.
                _ if before == b"defined" && token == b"__OPENCL_VERSION__" => {}
                Piece::Word(id) if before == b"defined" => tested.push(id),
                Piece::Word(id) => values.push(id),
                Piece::Literal | Piece::Mark(_) => {}
            }
            before = token;
        }
        let is_ifndef = matches!(tokens[..], [b"!", b"defined", _]);
        Condition {
            offset: self.spliced.original_offset(start),
            missing: tested.first().copied().filter(|_| is_ifndef),
            text,
            values,
            tested,
        }
    }
}
