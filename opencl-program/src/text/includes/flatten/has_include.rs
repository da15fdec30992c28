//! `__has_include`. Where we find the header, it becomes 1. Where we do not, it stays for the
//! driver to answer, which has headers of its own.
//!
//! A condition may also reach it through macros. Such a use is expanded as the operand of an
//! `#include` is, and [guessed](super::guesses) in the same way.

use super::visit::Visit;
use super::{Flattener, Result, UNANSWERED};
use crate::text::includes::directive::Condition;
use crate::text::includes::disk;
use crate::text::includes::macros::{DirectiveLine, HAS_INCLUDE, Token, header_name, spell};
use crate::text::includes::scan::ASKS_FOR_A_HEADER;
use crate::text::source::{Absence, HeaderName, IncludeStyle, Target, count_lines};

const CONSTRUCT: &str = "a `__has_include`";

impl<'a> Flattener<'a> {
    /// Whether an `#if` or `#elif` with this text cannot be copied as it is.
    pub(super) fn must_rewrite(&self, condition: &Condition, directive: &[u8]) -> bool {
        match condition {
            Condition::Rewritten | Condition::NeedsDriver(_) => true,
            Condition::Other if !self.header_tests.is_empty() => DirectiveLine::new(directive)
                .operands()
                .any(|token| self.header_tests.contains(&token.text)),
            _ => false,
        }
    }

    /// Writes an `#if` with the condition of `directive`, and before it whatever that needs.
    pub(super) fn write_rewritten_if(
        &mut self,
        visit: &Visit<'a>,
        condition: &Condition,
        directive: &[u8],
    ) -> Result<()> {
        let tokens = DirectiveLine::new(directive).all_operands();
        let rewritten = match (condition, tokens) {
            (Condition::NeedsDriver(construct), _) => Err(construct.in_words().to_owned()),
            (_, None) => Err(format!("{CONSTRUCT} in a very long condition")),
            (_, Some(tokens))
                if count_lines(directive) > 1
                    && tokens.iter().any(|token| token.is("__LINE__")) =>
            {
                Err("`__LINE__` in a condition of several lines".to_owned())
            }
            (_, Some(tokens)) => {
                let tokens = self.take_out_macro_uses(visit, &tokens)?;
                self.answer(visit, &tokens)
            }
        };
        let condition = match rewritten {
            Ok(tokens) => spell(&tokens),
            Err(construct) => {
                self.leave_to_driver(visit, &construct)?;
                b"0".to_vec()
            }
        };
        self.write_line_marker(visit)?;
        self.output.directive("if", condition.trim_ascii_start());
        Ok(())
    }

    /// Writes a `#define` whose body asks for a header.
    pub(super) fn write_unanswered_define(&mut self, visit: &Visit<'a>, text: &[u8]) -> Result<()> {
        let Some(mut tokens) = DirectiveLine::new(text).all_operands() else {
            return self.leave_to_driver(visit, &format!("{CONSTRUCT} in a very long macro"));
        };
        for index in 0..tokens.len() {
            let asks = ASKS_FOR_A_HEADER.iter().any(|word| tokens[index].is(word));
            if asks && !ends_in_defined(&tokens[..index]) {
                tokens[index] = Token::new(UNANSWERED.as_bytes(), tokens[index].follows_space);
            }
        }
        self.relies_on_driver = true;
        self.output.directive("define", &spell(&tokens));
        Ok(())
    }

    /// Replaces each use that needs expanding by a macro of ours, and writes that macro's
    /// definitions.
    fn take_out_macro_uses(&mut self, visit: &Visit<'a>, tokens: &[Token]) -> Result<Vec<Token>> {
        let mut output = Vec::new();
        let mut rest = tokens;
        while !rest.is_empty() {
            let (term, after) = rest.split_at(term_length(rest));
            rest = after;
            if ends_in_defined(&output) || term[0].is("defined") || !self.needs_expanding(term) {
                output.extend_from_slice(term);
                continue;
            }
            let name = format!("__opencl_program_answer_{}", output.len());
            self.define_answer(visit, &name, term)?;
            output.push(Token::new(name.as_bytes(), true));
        }
        Ok(output)
    }

    fn needs_expanding(&self, term: &[Token]) -> bool {
        (0..term.len()).any(|index| {
            if !term[index].is(HAS_INCLUDE) {
                return self.header_tests.contains(&term[index].text);
            }
            // In a macro's argument, the words of a `<name>` may be macros.
            header_asked_for(&term[index..])
                .is_none_or(|header| index > 0 && header.style == IncludeStyle::Angled)
        })
    }

    /// Defines `name` as what `term` expands to, with our answers in it.
    fn define_answer(&mut self, visit: &Visit<'a>, name: &str, term: &[Token]) -> Result<()> {
        let term: Vec<Token> = term.iter().flat_map(Token::parts).collect();
        let guessed = self.guess(&term, |flattener, tokens| {
            // We expand the operand of `defined`, and a compiler would expand a spent name again.
            if tokens
                .iter()
                .any(|token| token.is("defined") || token.is_spent)
            {
                return None;
            }
            Some(spell(&flattener.answer(visit, &keep_apart(tokens)).ok()?))
        });
        let guesses = match guessed {
            Ok(guesses) if !guesses.is_empty() => guesses,
            Ok(_) => {
                return self.leave_to_driver(visit, &format!("{CONSTRUCT} that we cannot answer"));
            }
            Err(reason) => {
                let construct = format!("{CONSTRUCT}, and {}", reason.in_words());
                return self.leave_to_driver(visit, &construct);
            }
        };
        self.output.directive("undef", name.as_bytes());
        for (position, guess) in guesses.iter().enumerate() {
            let keyword = if position == 0 { "if" } else { "elif" };
            self.output.directive(keyword, &guess.test);
            let operands = [name.as_bytes(), b" ", &guess.outcome].concat();
            self.output.directive("define", &operands);
        }
        self.end_guesses(visit, CONSTRUCT)
    }

    /// `tokens` with our answers in place of the questions. The error says what needs the driver.
    fn answer(
        &mut self,
        visit: &Visit<'a>,
        tokens: &[Token],
    ) -> std::result::Result<Vec<Token>, String> {
        let mut output = Vec::new();
        let mut rest = tokens;
        while let [first, after_first @ ..] = rest {
            if !first.is(HAS_INCLUDE) || ends_in_defined(&output) {
                output.push(first.clone());
                rest = after_first;
                continue;
            }
            let (question, after) = rest.split_at(term_length(rest));
            rest = after;
            let header = header_asked_for(question)
                .ok_or_else(|| format!("{CONSTRUCT} that names no file"))?;
            match self.has_header(visit, &header)? {
                Some(found) => output.push(Token::new(if found { b"1" } else { b"0" }, true)),
                None => output.extend_from_slice(question),
            }
        }
        Ok(output)
    }

    /// `None` if it is for the driver to say.
    fn has_header(
        &mut self,
        visit: &Visit<'a>,
        header: &HeaderName,
    ) -> std::result::Result<Option<bool>, String> {
        match self.target_of(visit, header) {
            // Without a target there is another round, and this one's text is not used.
            Some(Target::File(_)) | None => return Ok(Some(true)),
            Some(Target::Unavailable(absence)) => {
                if let Absence::Unreadable(reason) = &**absence {
                    return Err(format!("{CONSTRUCT} ({reason})"));
                }
            }
        }
        // Most drivers search the working directory. Their answer would then depend on a file that
        // is not in the text.
        let path = disk::path_from_bytes(&header.name);
        if !path.is_file() {
            self.relies_on_driver = true;
            self.optional_headers.insert(path);
            return Ok(None);
        }
        if self.loaded.is_archived {
            return Ok(Some(false));
        }
        Err(format!(
            "{CONSTRUCT} for `{}`, which is only in the working directory",
            path.display()
        ))
    }
}

/// Puts spaces between expanded tokens, so that `2-` and `-1` do not read as `2--1`. The name in a
/// question stays as it is, and so does the quote in `L'a'`.
fn keep_apart(tokens: &[Token]) -> Vec<Token> {
    let mut tokens = tokens.to_vec();
    let mut index = 0;
    while let Some(token) = tokens.get_mut(index) {
        token.follows_space |= !token.text.starts_with(b"'");
        index += if token.is(HAS_INCLUDE) {
            term_length(&tokens[index..])
        } else {
            1
        };
    }
    tokens
}

/// Whether the next token is the operand of `defined`.
fn ends_in_defined(tokens: &[Token]) -> bool {
    match tokens {
        [.., word, open] if open.is("(") => word.is("defined"),
        [.., word] => word.is("defined"),
        [] => false,
    }
}

/// How many tokens at the start are an identifier with any arguments. Any other token counts as 1.
fn term_length(tokens: &[Token]) -> usize {
    if !matches!(tokens, [name, open, ..] if name.is_identifier() && open.is("(")) {
        return 1;
    }
    let mut depth = 0;
    for (index, token) in tokens.iter().enumerate().skip(1) {
        depth += i32::from(token.is("(")) - i32::from(token.is(")"));
        if depth == 0 {
            return index + 1;
        }
    }
    tokens.len()
}

/// The header in the `__has_include(...)` that `tokens` start with, if it is written out.
fn header_asked_for(tokens: &[Token]) -> Option<HeaderName> {
    match &tokens[..term_length(tokens)] {
        [_, _, operand @ .., close] if close.is(")") => header_name(operand),
        _ => None,
    }
}
