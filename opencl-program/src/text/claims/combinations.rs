//! The claims about a family of programs, and how options choose one member.

use super::checks::checks_for;
use super::claim::Claim;
use super::remedy::{Allowance, remedy_for};
use crate::error::{Error, Result};
use crate::text::options::BuildOptions;

/// A macro that may vary, with the values that it may have. A switch has none.
type Axis<'a> = (&'a str, &'a [&'a str]);

/// All that a generated module states about its program.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Claims<'a> {
    /// The program's name in the manifest.
    pub program: &'a str,
    /// It tells this code from all other generated code.
    pub id: u64,
    /// The axes whose values are listed. The types come first.
    pub axes: &'a [Axis<'a>],
    /// The macros that may have any value.
    pub free: &'a [&'a str],
    /// Texts that differ between combinations. Each has the positions of the axes that it follows,
    /// and then a text for each combination of those, in which the last changes fastest.
    pub tables: &'a [(&'a [usize], &'a [&'a str])],
    /// A text such as `@3` in these stands for that table.
    pub rows: &'a [Claim<&'a str>],
}

/// For each axis, the position of its value. A switch is 0 when it is off, and 1 when it is on.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Combination(pub Vec<usize>);

impl Combination {
    /// How many values there are for an axis that lists so many.
    pub fn choices(listed: usize) -> usize {
        if listed == 0 { 2 } else { listed }
    }

    /// Its place in a table that follows the axes at these positions. `choices` counts an axis'
    /// values.
    pub fn place_among(&self, followed: &[usize], choices: impl Fn(usize) -> usize) -> usize {
        followed
            .iter()
            .fold(0, |place, &axis| place * choices(axis) + self.0[axis])
    }
}

impl<'a> Claims<'a> {
    /// The one that these options build.
    pub(crate) fn combination_of(&self, options: &BuildOptions) -> Result<Combination> {
        let choose = |&(name, values): &Axis<'_>| {
            let given = options.value_of(name).map(str::trim);
            if values.is_empty() {
                return Ok(usize::from(given.is_some()));
            }
            let position = values.iter().position(|value| Some(*value) == given);
            position.ok_or_else(|| {
                let (program, listed) = (self.program, values.join(", "));
                let given = given.map_or("not defined".to_owned(), |value| format!("`{value}`"));
                let summary = format!(
                    "`{name}` is {given}, and the Rust code is only for {listed}. Add any other \
                     value to `{name}` under `[programs.{program}.varies]`"
                );
                Error::invalid(summary).ending_search()
            })
        };
        let positions: Result<_> = self.axes.iter().map(choose).collect();
        positions.map(Combination)
    }

    fn place_of(&self, combination: &Combination, followed: &[usize]) -> usize {
        combination.place_among(followed, |axis| {
            Combination::choices(self.axes[axis].1.len())
        })
    }

    /// The rows as they read for one combination.
    pub(crate) fn rows_for(&self, combination: &Combination) -> Vec<Claim<&'a str>> {
        let look_up = |text: &str| {
            let number: usize = text.strip_prefix('@')?.parse().ok()?;
            let (followed, texts) = self.tables.get(number)?;
            texts.get(self.place_of(combination, followed))
        };
        let choose = |text: &&'a str| *look_up(text).unwrap_or(text);
        self.rows.iter().map(|row| row.map(choose)).collect()
    }

    /// The kernel that the checks add. Only a program that has passed them has it, so it tells that
    /// of a binary too.
    pub(crate) fn witness(&self, combination: &Combination) -> String {
        let all: Vec<usize> = (0..self.axes.len()).collect();
        let number = self.place_of(combination, &all);
        format!("rust_code_{:016x}_{number}", self.id)
    }

    /// The source that follows a program with these `options`. `generated` are those that the Rust
    /// code was generated with.
    pub(crate) fn checks(
        &self,
        options: &BuildOptions,
        generated: &BuildOptions,
    ) -> Result<String> {
        let combination = self.combination_of(options)?;
        let remedy = remedy_for(
            self.program,
            |name| self.allowance(name),
            options,
            generated,
        );
        let rows = self.rows_for(&combination);
        Ok(checks_for(
            &rows,
            &self.witness(&combination),
            &remedy,
            options,
        ))
    }

    fn allowance(&self, name: &str) -> Allowance {
        match self.axes.iter().find(|axis| axis.0 == name) {
            Some((_, [])) => Allowance::Switch,
            Some(_) => Allowance::Listed,
            None if self.free.contains(&name) => Allowance::Any,
            None => Allowance::None,
        }
    }
}
