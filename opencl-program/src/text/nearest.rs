//! Finds the name that a misspelt one was meant to be.

/// No file's name is longer, and the time for a comparison grows with the square of this.
const MAX_NAME_BYTES: usize = 255;

/// The candidate that the fewest slips lead to, unless that is more than one in three letters. A
/// slip adds, drops or changes a letter, or swaps two neighbours.
pub fn nearest_name<T: AsRef<str>>(
    written: &str,
    candidates: impl IntoIterator<Item = T>,
) -> Option<T> {
    if written.len() > MAX_NAME_BYTES {
        return None;
    }
    let written = written.to_lowercase();
    let allowed = (written.chars().count() / 3).max(1);
    let near = candidates.into_iter().filter_map(|candidate| {
        // One that is far longer cannot be near.
        let name = Some(candidate.as_ref()).filter(|name| name.len() <= 8 * MAX_NAME_BYTES)?;
        let slips = slips_between(&written, &name.to_lowercase());
        (slips <= allowed).then_some((slips, candidate))
    });
    // A tie goes by the name, since a folder's files come in any order.
    let best = near.min_by_key(|(slips, candidate)| (*slips, candidate.as_ref().to_owned()));
    best.map(|(_, candidate)| candidate)
}

/// The optimal string alignment distance. A crate for it would be one more for every user to build.
fn slips_between(one: &str, other: &str) -> usize {
    let [one, other] = [one, other].map(|name| name.chars().collect::<Vec<_>>());
    // `table[i][j]` is the distance between the first `i` letters of one and `j` of the other.
    let mut table: Vec<Vec<usize>> = vec![(0..=other.len()).collect()];
    for (i, letter) in one.iter().enumerate() {
        let mut row = vec![i + 1];
        for (j, other_letter) in other.iter().enumerate() {
            let changed = table[i][j] + usize::from(letter != other_letter);
            let mut slips = changed.min(table[i][j + 1] + 1).min(row[j] + 1);
            if i > 0 && j > 0 && *letter == other[j - 1] && one[i - 1] == *other_letter {
                slips = slips.min(table[i - 1][j - 1] + 1);
            }
            row.push(slips);
        }
        table.push(row);
    }
    table[one.len()][other.len()]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn slips_are_forgiven_and_other_names_are_not() {
        let nearest = |written| nearest_name(written, ["blur", "nbody", "nbody_double"]);
        for written in ["nbdy", "nboody", "nbode", "nbdoy", "NBody"] {
            assert_eq!(nearest(written), Some("nbody"), "{written}");
        }
        assert_eq!(nearest("nbody-dbl"), None);
        assert_eq!(nearest("nbody_dbl"), Some("nbody_double"));
        assert_eq!([nearest("edges"), nearest("")], [None, None]);
    }
}
