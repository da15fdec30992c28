//! Expands macros by C's rules. Where those leave a choice, as with spaces, it follows clang.

use super::definition::Definition;
use super::tokens::{HAS_INCLUDE, Token, spell};
use crate::text::source::lexer::Cursor;
use std::mem;
use std::rc::Rc;

/// The most macros that may be in the middle of their expansion at once.
const MAX_NESTING: usize = 100;

/// Why an expansion has no result.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Stop {
    /// It is an error, or something that we leave to a compiler.
    NotUnderstood,
    TooLarge,
}

/// Where an expansion gets its macros.
pub trait Macros {
    /// `None` if `name` is no macro.
    fn definition(&mut self, name: &Rc<[u8]>) -> Result<Option<Definition>, Stop>;

    /// Counts work, and fails when there has been too much.
    fn spend(&mut self, steps: usize) -> Result<(), Stop>;
}

pub fn expand(tokens: &[Token], macros: &mut impl Macros) -> Result<Vec<Token>, Stop> {
    let mut expander = Expander {
        macros,
        in_progress: Vec::new(),
        nesting: 0,
    };
    expander.expand(tokens)
}

struct Expander<'a, M> {
    macros: &'a mut M,
    /// The macros whose replacements are being read. They are not expanded again meanwhile.
    in_progress: Vec<Rc<[u8]>>,
    /// How many arguments are being expanded, one inside the other.
    nesting: usize,
}

/// What is still to be read. The next item is the last.
type Unread = Vec<Item>;

enum Item {
    Token(Token),
    /// The newest replacement ends here.
    EndOfReplacement,
    /// The space before a macro or parameter that has left no token to carry it.
    Space,
}

impl<M: Macros> Expander<'_, M> {
    fn expand(&mut self, tokens: &[Token]) -> Result<Vec<Token>, Stop> {
        let mut unread: Unread = tokens.iter().rev().cloned().map(Item::Token).collect();
        let mut output = Vec::new();
        let mut is_in_written_name = false;
        while let Some(token) = self.read(&mut unread)? {
            is_in_written_name |= self.opens_written_name(&output, &token);
            if is_in_written_name {
                is_in_written_name = !token.is(">");
                output.push(token);
                continue;
            }
            let Some(replacement) = self.replacement_of(&token, &mut unread)? else {
                output.push(token);
                continue;
            };
            if self.in_progress.len() + self.nesting >= MAX_NESTING {
                return Err(Stop::TooLarge);
            }
            self.in_progress.push(token.text);
            unread.push(Item::EndOfReplacement);
            unread.extend(replacement.into_iter().rev());
            unread.extend(token.follows_space.then_some(Item::Space));
        }
        Ok(output)
    }

    /// Nothing is a macro in a `<name>` that `__has_include` reads straight from the file. In one
    /// that comes from a macro's body or argument, macros are expanded.
    fn opens_written_name(&self, before: &[Token], token: &Token) -> bool {
        let is_from_file = self.in_progress.is_empty() && self.nesting == 0;
        is_from_file
            && token.is("<")
            && matches!(before, [.., word, open] if word.is(HAS_INCLUDE) && open.is("("))
    }

    fn read(&mut self, unread: &mut Unread) -> Result<Option<Token>, Stop> {
        self.macros.spend(1)?;
        let mut follows_space = false;
        while let Some(item) = unread.pop() {
            match item {
                Item::EndOfReplacement => drop(self.in_progress.pop()),
                Item::Space => follows_space = true,
                Item::Token(mut token) => {
                    token.follows_space |= follows_space;
                    token.is_spent |= self.in_progress.contains(&token.text);
                    return Ok(Some(token));
                }
            }
        }
        Ok(None)
    }

    /// What `name` and its arguments are replaced with. `None` if it stays as it is.
    fn replacement_of(
        &mut self,
        name: &Token,
        unread: &mut Unread,
    ) -> Result<Option<Vec<Item>>, Stop> {
        if !name.is_identifier() || name.is_spent || name.is(HAS_INCLUDE) {
            return Ok(None);
        }
        let Some(definition) = self.macros.definition(&name.text)? else {
            return Ok(None);
        };
        let arguments = match &definition.parameters {
            None => Vec::new(),
            Some(_) if !starts_with_parenthesis(unread) => return Ok(None),
            Some(parameters) => {
                self.read_arguments(parameters.len(), definition.is_variadic, unread)?
            }
        };
        self.substitute(&definition, &arguments).map(Some)
    }

    /// Reads from a `(` to its `)`, which must hold `count` arguments.
    fn read_arguments(
        &mut self,
        count: usize,
        is_variadic: bool,
        unread: &mut Unread,
    ) -> Result<Vec<Vec<Token>>, Stop> {
        self.read(unread)?;
        let mut arguments = Vec::new();
        let mut current = Vec::new();
        let mut depth = 0;
        loop {
            let token = self.read(unread)?.ok_or(Stop::NotUnderstood)?;
            let takes_commas = is_variadic && arguments.len() + 1 == count;
            match &*token.text {
                b")" if depth == 0 => break,
                b"," if depth == 0 && !takes_commas => {
                    arguments.push(mem::take(&mut current));
                    continue;
                }
                b"(" => depth += 1,
                b")" => depth -= 1,
                _ => {}
            }
            current.push(token);
        }
        if count > 0 || !current.is_empty() {
            arguments.push(current);
        }
        if is_variadic && arguments.len() + 1 == count {
            arguments.push(Vec::new());
        }
        if arguments.len() != count {
            return Err(Stop::NotUnderstood);
        }
        Ok(arguments)
    }

    /// The body with its parameters replaced, and its `#` and `##` carried out.
    fn substitute(
        &mut self,
        definition: &Definition,
        arguments: &[Vec<Token>],
    ) -> Result<Vec<Item>, Stop> {
        let mut output = Vec::new();
        let mut rest = definition.body.as_slice();
        while let [first, ..] = rest {
            // A space at the start of the body is no part of it.
            if first.follows_space && rest.len() < definition.body.len() {
                output.push(Item::Space);
            }
            let mut piece = self.take_operand(definition, arguments, &mut rest, false)?;
            while let [operator, after @ ..] = rest
                && operator.is("##")
            {
                rest = after;
                let right = self.take_operand(definition, arguments, &mut rest, true)?;
                paste(&mut piece, right)?;
                self.macros
                    .spend(piece.last().map_or(0, |last| last.text.len()))?;
            }
            if let Some(first) = piece.first_mut() {
                first.follows_space = false;
            }
            output.extend(piece.into_iter().map(Item::Token));
        }
        // The first token has the space of the macro's name, even after an empty parameter.
        let first_token = output
            .iter()
            .position(|item| matches!(item, Item::Token(_)));
        output.drain(..first_token.unwrap_or(0));
        Ok(output)
    }

    /// Takes one token from `rest`, or a `#` with its parameter, and gives what it stands for.
    fn take_operand(
        &mut self,
        definition: &Definition,
        arguments: &[Vec<Token>],
        rest: &mut &[Token],
        follows_paste: bool,
    ) -> Result<Vec<Token>, Stop> {
        let argument_for = |token| Some(arguments[definition.parameter_index(token)?].as_slice());
        let token = rest.split_off_first().ok_or(Stop::NotUnderstood)?;
        let is_pasted = follows_paste || rest.first().is_some_and(|next| next.is("##"));
        let tokens = match argument_for(token) {
            None if token.is("##") => return Err(Stop::NotUnderstood),
            None if token.is("#") && definition.parameters.is_some() => {
                let argument = rest.split_off_first().and_then(argument_for);
                vec![stringize(argument.ok_or(Stop::NotUnderstood)?)]
            }
            None => vec![token.clone()],
            Some(argument) if is_pasted => argument.to_vec(),
            Some(argument) => {
                self.nesting += 1;
                if self.nesting > MAX_NESTING {
                    return Err(Stop::TooLarge);
                }
                let expanded = self.expand(argument)?;
                self.nesting -= 1;
                expanded
            }
        };
        let bytes: usize = tokens.iter().map(|token| token.text.len()).sum();
        self.macros.spend(1 + arguments.len() + bytes)?;
        Ok(tokens)
    }
}

fn starts_with_parenthesis(unread: &Unread) -> bool {
    let next = unread.iter().rev().find_map(|item| match item {
        Item::Token(token) => Some(token),
        Item::EndOfReplacement | Item::Space => None,
    });
    next.is_some_and(|token| token.is("("))
}

/// Joins the last token of `left` and the first of `right`. They must make one word or number.
fn paste(left: &mut Vec<Token>, right: Vec<Token>) -> Result<(), Stop> {
    let mut right = right.into_iter();
    match (left.last_mut(), right.next()) {
        (Some(last), Some(first)) => {
            let joined = [&*last.text, &*first.text].concat();
            let token = Token::read(&mut Cursor::new(&joined));
            if !token.is_some_and(|token| token.is(&joined)) {
                return Err(Stop::NotUnderstood);
            }
            *last = Token::new(&joined, last.follows_space);
        }
        // `, ## __VA_ARGS__` has rules of its own.
        (Some(last), None) if last.is(",") => return Err(Stop::NotUnderstood),
        (_, first) => left.extend(first),
    }
    left.extend(right);
    Ok(())
}

fn stringize(argument: &[Token]) -> Token {
    let escape = |token: &Token| {
        let is_literal = matches!(token.text[0], b'"' | b'\'');
        let mut text = Vec::new();
        for &byte in token.text.iter() {
            if is_literal && matches!(byte, b'"' | b'\\') {
                text.push(b'\\');
            }
            text.push(byte);
        }
        Token::new(&text, token.follows_space)
    };
    let text = spell(&argument.iter().map(escape).collect::<Vec<_>>());
    Token::new(&[b"\"", text.trim_ascii_start(), b"\""].concat(), false)
}

#[cfg(test)]
mod tests {
    use super::super::tokens::tests::tokens;
    use super::*;

    struct Fixed {
        steps: usize,
    }

    const DEFINES: [&str; 10] = [
        "S(x) #x",
        "X(x) S(x)",
        "CAT(a, b) a ## b",
        "ALL(first, ...) <__VA_ARGS__ first>",
        "TWICE(x) x x",
        "DIR  in/c",
        "AB pasted",
        "EMPTY",
        "SELF SELF.h",
        "CALL X",
    ];

    impl Macros for Fixed {
        fn definition(&mut self, name: &Rc<[u8]>) -> Result<Option<Definition>, Stop> {
            let mut defines = DEFINES.into_iter().map(tokens);
            let found = defines.find(|define| define[0].is(name));
            Ok(found.map(|define| Definition::parse(&define[1..]).unwrap()))
        }

        fn spend(&mut self, steps: usize) -> Result<(), Stop> {
            self.steps = self.steps.checked_sub(steps).ok_or(Stop::TooLarge)?;
            Ok(())
        }
    }

    fn expanded(text: &str) -> Result<String, Stop> {
        let tokens = expand(&tokens(text), &mut Fixed { steps: 10_000 })?;
        Ok(String::from_utf8_lossy(&spell(&tokens)).trim().to_owned())
    }

    #[test]
    fn expansion_follows_the_rules_of_c() {
        for (text, expected) in [
            ("S(DIR/a.h)", r#""DIR/a.h""#),
            ("X( DIR/a  b.h )", r#""in/c/a b.h""#),
            ("X(a EMPTY/b)", r#""a /b""#),
            ("CAT(A, B) CAT(, DIR) CAT(DIR, 2)", "pasted in/c DIR2"),
            ("ALL(a, b,c)", "<b,c a>"),
            ("X(SELF)", r#""SELF.h""#),
            ("CALL (DIR) CALL", r#""in/c" X"#),
            (r#"S("a\n")"#, r#""\"a\\n\"""#),
        ] {
            assert_eq!(expanded(text).unwrap(), expected);
        }
    }

    #[test]
    fn what_a_compiler_refuses_has_no_result() {
        for text in ["S(a, b)", "S(a", "CAT(a, .)"] {
            assert_eq!(expanded(text), Err(Stop::NotUnderstood), "{text}");
        }
    }

    #[test]
    fn growth_and_depth_are_stopped() {
        for (name, depth) in [("TWICE(", 40), ("X(", 2000)] {
            let text = name.repeat(depth) + "a" + &")".repeat(depth);
            assert_eq!(expanded(&text), Err(Stop::TooLarge));
        }
    }
}
