//! What the cache holds of the searches of one program on one device.

use super::budget::Budget;
use super::report::{Outcome, Row, Skipped};
use super::runner::Kernels;
use crate::error::{Error, ErrorKind};
use crate::objects::Program;
use crate::pipeline::ProgramBuilder;
use crate::text::decode;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

/// It goes into the key, so that a change to these types needs only a new number here. An old record
/// is then never read, which costs one search.
pub const RECORD_VERSION: u32 = 2;

/// The oldest go when there are more.
const MAX_SEARCHES: usize = 256;
const MAX_CALLERS: usize = 16;
const MAX_ENDINGS: usize = 16;

#[derive(Default, Serialize, Deserialize)]
pub struct Record {
    pub files: FileHashes,
    /// The oldest first. Their closures use different kernels, or reject each other's winners.
    pub searches: Vec<StoredSearch>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct StoredSearch {
    pub id: u64,
    /// The places in the host's code whose closures it has suited. They only say which search to
    /// try first, so moving a line costs no search.
    pub callers: Vec<u64>,
    /// Every variant that it has tried, in this space or another.
    pub rows: Vec<StoredRow>,
    pub endings: Vec<Ending>,
}

/// How a search has ended in one space.
#[derive(Clone, Serialize, Deserialize)]
pub struct Ending {
    pub space: [u8; 32],
    pub winner: Vec<String>,
    /// `None` if it has tried every variant, and compared the best.
    pub cut_short_by: Option<Budget>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct StoredRow {
    pub values: Vec<String>,
    pub evidence: Evidence,
    pub runs: usize,
    pub result: Result<Duration, Failure>,
}

/// What a later run must find again, before it believes a variant's time.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Evidence {
    /// Of its text. It shows an edit between the hashing and the build, and an upgrade that gives
    /// the driver another text.
    pub fingerprint: [u8; 32],
    /// Those of its first trial.
    pub kernels: Kernels,
}

pub fn fingerprint_of(program: &Program) -> [u8; 32] {
    let known = program.provenance().map(|known| known.fingerprint);
    known.unwrap_or_default().0
}

/// Why a variant was skipped, with its reason in one line.
#[derive(Clone, Serialize, Deserialize)]
pub enum Failure {
    Build(String),
    CompilerCrash(String),
    CompilerTimeout(String),
    Trial(String),
    WrongResult(String),
}

impl Failure {
    pub fn of(row: &Row) -> Option<Self> {
        let reason = row.reason()?;
        Some(match row.outcome() {
            Outcome::Timed => return None,
            Outcome::BuildFailed => Self::Build(reason),
            Outcome::CompilerCrashed => Self::CompilerCrash(reason),
            Outcome::CompilerTimedOut => Self::CompilerTimeout(reason),
            Outcome::TrialFailed => Self::Trial(reason),
            Outcome::WrongResult => Self::WrongResult(reason),
        })
    }

    pub fn into_skipped(self) -> Skipped {
        let error = |kind, reason: String| Arc::new(Error::new(kind, reason));
        match self {
            Self::Build(reason) => Skipped::InBuild(error(ErrorKind::Build, reason)),
            Self::CompilerCrash(reason) => Skipped::InBuild(error(ErrorKind::Crashed, reason)),
            Self::CompilerTimeout(reason) => Skipped::InBuild(error(ErrorKind::TimedOut, reason)),
            Self::Trial(reason) => Skipped::InTrial(error(ErrorKind::InvalidInput, reason)),
            Self::WrongResult(reason) => Skipped::InTrial(error(ErrorKind::WrongResult, reason)),
        }
    }
}

impl Record {
    pub fn add_caller(&mut self, id: u64, caller: u64) {
        if let Some(search) = self.searches.iter_mut().find(|own| own.id == id) {
            search.add_caller(caller);
        }
    }

    /// Adds a search, or replaces its earlier state.
    pub fn put(&mut self, search: StoredSearch) {
        match self.searches.iter_mut().find(|own| own.id == search.id) {
            Some(earlier) => *earlier = search,
            None => push_within(MAX_SEARCHES, &mut self.searches, search),
        }
    }
}

impl StoredSearch {
    pub fn add_caller(&mut self, caller: u64) {
        self.callers.retain(|own| *own != caller);
        push_within(MAX_CALLERS, &mut self.callers, caller);
    }

    pub fn add_ending(&mut self, ending: Ending) {
        self.endings.retain(|own| own.space != ending.space);
        push_within(MAX_ENDINGS, &mut self.endings, ending);
    }
}

fn push_within<T>(limit: usize, list: &mut Vec<T>, item: T) {
    list.push(item);
    list.drain(..list.len().saturating_sub(limit));
}

/// `None` for a file that is absent, or cannot be read.
#[derive(Default, Clone, Serialize, Deserialize)]
pub struct FileHashes(BTreeMap<PathBuf, Option<[u8; 32]>>);

impl FileHashes {
    /// Adds the files that these read or look for. One that is known keeps its first hash.
    pub fn add_those_of(&mut self, builders: &[ProgramBuilder]) {
        for builder in builders {
            // Where the includes are left to the driver, a missing header does not stop the
            // reading.
            let by_driver = |_| builder.clone().driver_includes(true).resolve();
            let Ok(source) = builder.resolve().or_else(by_driver) else {
                continue;
            };
            for path in source.files().iter().chain(&source.absent_files) {
                (self.0.entry(path.clone())).or_insert_with(|| hash_of_file(path));
            }
        }
    }

    pub fn overwrite_with(&mut self, other: &Self) {
        self.0.extend(other.0.clone());
    }

    pub fn are_current(&self) -> bool {
        let mut files = self.0.iter();
        files.all(|(path, hash)| hash_of_file(path) == *hash)
    }
}

pub fn hash_of_file(path: &Path) -> Option<[u8; 32]> {
    let text = decode::read_file(path, &fs::metadata(path).ok()?).ok()?;
    Some(blake3::hash(&text).into())
}
