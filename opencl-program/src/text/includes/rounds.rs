//! Loads and flattens by turns, until the text is whole.
//!
//! Which header a macro names comes out only while flattening, and that header may define the macro
//! for the next. A program without such includes, and without `__has_include`, takes one round.

use super::flatten::{Defines, Findings, FlattenError, Flattened, flatten};
use super::load::Loader;
use crate::error::Error;
use crate::text::source::MAX_TEXT_BYTES;
use std::mem;

const MAX_ROUNDS: usize = 32;
/// No round begins after this much text has been written in all.
const MAX_BYTES_WRITTEN: usize = 4 * MAX_TEXT_BYTES;

/// The outer error is a fault in loading, after which `loader` is of no more use.
pub fn flatten_in_rounds(
    loader: &mut Loader<'_>,
    defines: Defines,
) -> Result<Result<Flattened, FlattenError>, Error> {
    let mut findings = Findings::default();
    for _ in 0..MAX_ROUNDS {
        let flattened = flatten(loader.loaded(), defines, &mut findings);
        if !findings.end_round() {
            return Ok(flattened);
        }
        for (includer, headers) in mem::take(&mut findings.wanted) {
            loader.add_computed_links(includer, headers)?;
        }
        if findings.bytes_written > MAX_BYTES_WRITTEN {
            break;
        }
    }
    Ok(Err(FlattenError::NeedsDriver(
        "too many includes through macros depend on each other".to_owned(),
    )))
}
