//! Writing a text that differs between combinations once, by the axes that it follows.

use super::declarations::Row;
use crate::project::codegen::merge::Space;
use crate::text::Claim;

/// The positions of the axes that it follows, and a text for each combination of those.
pub type Table = (Vec<usize>, Vec<String>);

pub struct Tables<'a> {
    space: &'a Space<'a>,
    list: Vec<Table>,
}

impl<'a> Tables<'a> {
    pub fn new(space: &'a Space<'a>) -> Self {
        Self {
            space,
            list: Vec::new(),
        }
    }

    pub fn into_list(self) -> Vec<Table> {
        self.list
    }

    /// One declaration's rows for all combinations, from its rows in those that have it. These
    /// differ only in their texts.
    pub fn overlay(&mut self, instances: &[(usize, Vec<Row>)]) -> Vec<Row> {
        let first_rows = instances.iter().take(1).flat_map(|(_, rows)| rows);
        let overlay_row = |(position, first): (usize, &Row)| {
            let texts: Vec<_> = (instances.iter())
                .map(|(own, rows)| (*own, texts_of(&rows[position])))
                .collect();
            let mut field = 0;
            first.map(|_| {
                let column = texts.iter().map(|(own, texts)| (*own, texts[field]));
                // The last text of a declaration's first row is its `when`.
                let is_when = position == 0 && field + 1 == texts[0].1.len();
                let cell = if is_when {
                    self.when(column)
                } else {
                    self.cell(&column.collect::<Vec<_>>())
                };
                field += 1;
                cell
            })
        };
        let mut rows: Vec<Row> = first_rows.enumerate().map(overlay_row).collect();
        rows.retain(
            |row| !matches!(row, Claim::NoOtherField { initializers } if initializers.is_empty()),
        );
        rows
    }

    /// The cell for a `when`, which is `0` in each combination that is not given.
    pub fn when<'t>(&mut self, given: impl Iterator<Item = (usize, &'t str)>) -> String {
        let mut all: Vec<_> = (0..self.space.combinations.len())
            .map(|own| (own, "0"))
            .collect();
        for (own, when) in given {
            all[own].1 = when;
        }
        self.cell(&all)
    }

    /// The text itself if it is always the same, and otherwise the name of a table. Any text will
    /// do for a combination that is not given.
    fn cell(&mut self, given: &[(usize, &str)]) -> String {
        if given.iter().all(|(_, text)| *text == given[0].1) {
            return given[0].1.to_owned();
        }
        let (followed, texts) = self
            .space
            .tabulate_briefly(given, 0..self.space.axes.len())
            .unwrap_or_default();
        let texts = texts
            .into_iter()
            .map(|text| text.unwrap_or_default().to_owned());
        let table = (followed, texts.collect());
        let position = self.list.iter().position(|other| *other == table);
        let position = position.unwrap_or_else(|| {
            self.list.push(table);
            self.list.len() - 1
        });
        format!("@{position}")
    }
}

fn texts_of(row: &Row) -> Vec<&str> {
    let mut texts = Vec::new();
    row.map(|text| texts.push(text.as_str()));
    texts
}
