//! What some tokens expand to under each combination of the definitions that may be in force.

use super::definition::Definition;
use super::expand::{Macros, Stop, expand};
use super::live::{LiveDefinitions, State};
use super::tokens::{DirectiveLine, Token};
use std::collections::HashSet;
use std::rc::Rc;

/// The most combinations for one place in the text.
const MAX_COMBINATIONS: usize = 64;
/// The most identifiers that one expansion may depend on.
const MAX_NAMES: usize = 256;
/// A step is about one token read or one byte written. A typical include takes a few hundred.
const STEPS_FOR_ONE_PLACE: usize = 100_000;
const STEPS_FOR_A_PROGRAM: usize = 50_000_000;

/// One possible expansion, and when it is the right one.
pub struct Candidate<'a> {
    pub assumptions: Vec<Assumption<'a>>,
    pub tokens: Vec<Token>,
}

/// That an identifier has a certain definition, or none.
pub struct Assumption<'a> {
    pub name: Rc<[u8]>,
    pub state: State<'a>,
}

/// Why not all candidates were found.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum NoCandidates {
    TooMany,
    TooLarge,
    UnseenChanges,
}

impl NoCandidates {
    pub fn in_words(self) -> String {
        match self {
            Self::TooMany => {
                format!("its macros can be defined in more than {MAX_COMBINATIONS} ways")
            }
            Self::UnseenChanges => "a macro may make a `#pragma pop_macro`".to_owned(),
            Self::TooLarge => "its macros expand to too much".to_owned(),
        }
    }
}

/// The steps that are left for expanding one program's macros.
pub struct Budget(usize);

impl Default for Budget {
    fn default() -> Self {
        Self(STEPS_FOR_A_PROGRAM)
    }
}

/// Goes through the combinations as an odometer does. Which macros matter depends on the
/// definitions chosen for earlier ones, so each is added when an expansion first asks for it.
pub struct Candidates<'live, 'a> {
    live: &'live LiveDefinitions<'a>,
    choices: Vec<Choice<'a>>,
    steps_left: usize,
}

struct Choice<'a> {
    name: Rc<[u8]>,
    /// Those that are still to be tried. The last is the one being tried.
    states: Vec<State<'a>>,
}

impl<'live, 'a> Candidates<'live, 'a> {
    /// Leaves out the combinations under which the expansion is an error.
    pub fn of(
        tokens: &[Token],
        live: &'live LiveDefinitions<'a>,
        budget: &mut Budget,
    ) -> Result<Vec<Candidate<'a>>, NoCandidates> {
        let allowed = budget.0.min(STEPS_FOR_ONE_PLACE);
        let mut search = Self {
            live,
            choices: Vec::new(),
            steps_left: allowed,
        };
        let found = search.try_all(tokens);
        budget.0 -= allowed - search.steps_left;
        found
    }

    fn try_all(&mut self, tokens: &[Token]) -> Result<Vec<Candidate<'a>>, NoCandidates> {
        let mut found = Vec::new();
        for _ in 0..MAX_COMBINATIONS {
            match expand(tokens, self) {
                Ok(tokens) => found.push(Candidate {
                    assumptions: self.choices.iter().map(Choice::assumption).collect(),
                    tokens,
                }),
                Err(Stop::NotUnderstood) => {}
                Err(Stop::TooLarge) => return Err(NoCandidates::TooLarge),
            }
            if !self.advance() {
                return Ok(found);
            }
        }
        Err(NoCandidates::TooMany)
    }

    /// Moves to the next combination, if there is one.
    fn advance(&mut self) -> bool {
        while let Some(last) = self.choices.last_mut() {
            last.states.pop();
            if !last.states.is_empty() {
                return true;
            }
            self.choices.pop();
        }
        false
    }

    fn state_of(&mut self, name: &Rc<[u8]>) -> Result<State<'a>, Stop> {
        if let Some(choice) = self.choices.iter().find(|choice| choice.name == *name) {
            return Ok(choice.assumption().state);
        }
        if self.choices.len() == MAX_NAMES {
            return Err(Stop::TooLarge);
        }
        let (mut states, mut steps) = self.live.states_of(name);
        steps += states
            .iter()
            .flatten()
            .map(|text| text.len())
            .sum::<usize>();
        self.spend(steps)?;
        let mut seen = HashSet::new();
        states.retain(|state| seen.insert(*state));
        let choice = Choice {
            name: name.clone(),
            states,
        };
        let state = choice.assumption().state;
        self.choices.push(choice);
        Ok(state)
    }
}

impl<'a> Choice<'a> {
    fn assumption(&self) -> Assumption<'a> {
        Assumption {
            name: self.name.clone(),
            state: self.states.last().copied().flatten(),
        }
    }
}

impl Macros for Candidates<'_, '_> {
    fn definition(&mut self, name: &Rc<[u8]>) -> Result<Option<Definition>, Stop> {
        let Some(text) = self.state_of(name)? else {
            return Ok(None);
        };
        self.spend(text.len())?;
        let after_name: Vec<Token> = DirectiveLine::new(text).operands().skip(1).collect();
        let definition = Definition::parse(&after_name).ok_or(Stop::NotUnderstood)?;
        Ok(Some(definition))
    }

    fn spend(&mut self, steps: usize) -> Result<(), Stop> {
        let is_affordable = steps <= self.steps_left;
        self.steps_left = self.steps_left.saturating_sub(steps);
        is_affordable.then_some(()).ok_or(Stop::TooLarge)
    }
}
