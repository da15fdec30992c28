//! One `#define`.

use super::tokens::Token;
use std::rc::Rc;

#[derive(Debug)]
pub struct Definition {
    /// `None` for a macro without parentheses.
    pub parameters: Option<Vec<Rc<[u8]>>>,
    /// Its last parameter takes all remaining arguments.
    pub is_variadic: bool,
    pub body: Vec<Token>,
}

impl Definition {
    /// Reads the tokens after the macro's name. `None` if they are malformed, or use something that
    /// we do not expand.
    pub fn parse(tokens: &[Token]) -> Option<Self> {
        let has_digraph = tokens
            .windows(2)
            .any(|pair| pair[0].is("%") && pair[1].is(":"));
        if has_digraph || tokens.iter().any(|token| token.is("__VA_OPT__")) {
            return None;
        }
        match tokens {
            [open, rest @ ..] if open.is("(") && !open.follows_space => {
                let close = rest.iter().position(|token| token.is(")"))?;
                Self::with_parameters(&rest[..close], &rest[close + 1..])
            }
            body => Some(Self {
                parameters: None,
                is_variadic: false,
                body: body.to_vec(),
            }),
        }
    }

    fn with_parameters(list: &[Token], body: &[Token]) -> Option<Self> {
        let mut parameters = Vec::new();
        if !list.is_empty() {
            for parameter in list.split(|token| token.is(",")) {
                parameters.push(match parameter {
                    [dots] if dots.is("...") => Rc::from(&b"__VA_ARGS__"[..]),
                    [name] => name.text.clone(),
                    [name, dots] if dots.is("...") => name.text.clone(),
                    _ => return None,
                });
            }
        }
        Some(Self {
            parameters: Some(parameters),
            is_variadic: list.last().is_some_and(|last| last.is("...")),
            body: body.to_vec(),
        })
    }

    /// Which parameter `token` names, if any.
    pub fn parameter_index(&self, token: &Token) -> Option<usize> {
        let mut parameters = self.parameters.as_ref()?.iter();
        parameters.position(|name| *name == token.text)
    }
}
