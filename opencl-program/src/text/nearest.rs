//! Finds the name that a misspelt one was meant to be.

/// No file's name is longer, and the time for a comparison grows with the square of this.
const MAX_NAME_BYTES: usize = 255;

/// The candidate that the fewest slips lead to, unless that is more than one in three letters.
pub fn nearest_name<T: AsRef<str>>(
    written: &str,
    candidates: impl IntoIterator<Item = T>,
) -> Option<T> {
    if written.len() > MAX_NAME_BYTES {
        return None;
    }
    let letters = |name: &str| name.to_lowercase().chars().collect::<Vec<_>>();
    let written = letters(written);
    let allowed = (written.len() / 3).max(1);
    let near = candidates.into_iter().filter_map(|candidate| {
        let slips = count_slips(&written, &letters(candidate.as_ref()));
        (slips <= allowed).then_some((slips, candidate))
    });
    // A tie goes by the name, since a folder's files come in any order.
    let best = near.min_by_key(|(slips, candidate)| (*slips, candidate.as_ref().to_owned()));
    best.map(|(_, candidate)| candidate)
}

/// How many letters must be added, dropped, changed or swapped with a neighbour.
fn count_slips(from: &[char], to: &[char]) -> usize {
    // `slips[i][j]` is the answer for the first `i` letters of `from` and the first `j` of `to`.
    let mut slips: Vec<Vec<usize>> = vec![(0..=to.len()).collect()];
    for i in 1..=from.len() {
        let mut row = vec![i];
        for j in 1..=to.len() {
            let changed = slips[i - 1][j - 1] + usize::from(from[i - 1] != to[j - 1]);
            let mut fewest = changed.min(slips[i - 1][j] + 1).min(row[j - 1] + 1);
            if i > 1 && j > 1 && from[i - 1] == to[j - 2] && from[i - 2] == to[j - 1] {
                fewest = fewest.min(slips[i - 2][j - 2] + 1);
            }
            row.push(fewest);
        }
        slips.push(row);
    }
    slips[from.len()][to.len()]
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
