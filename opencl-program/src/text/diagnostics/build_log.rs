//! A compiler's log.

use crate::objects::Device;
use crate::text::{Diagnostic, SourceMap};
use std::collections::HashSet;
use std::fmt;

/// What a compiler wrote for one device.
///
/// Drivers put NULs and text in any encoding there. `Display` gives it as text, with a line break for
/// each inner NUL.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub struct BuildLog(Vec<u8>);

impl BuildLog {
    pub(crate) fn new(bytes: Vec<u8>) -> Self {
        Self(bytes)
    }

    /// The bytes as the driver gave them, final NUL included.
    #[must_use]
    pub fn as_bytes(&self) -> &[u8] {
        &self.0
    }

    /// The records of all logs. Devices of one driver say the same things, and PoCL says some twice, so
    /// a located record is kept once.
    pub(crate) fn diagnostics(logs: &[(Device, Self)], map: &SourceMap) -> Vec<Diagnostic> {
        let mut seen = HashSet::new();
        let all = logs
            .iter()
            .flat_map(|(_, log)| map.diagnostics(&log.to_string()));
        all.filter(|diagnostic| diagnostic.location().is_none() || seen.insert(diagnostic.clone()))
            .collect()
    }

    /// The log with every `from` changed to `to`.
    pub(crate) fn replace(self, from: &str, to: &str) -> Self {
        let (mut bytes, mut copied) = (Vec::new(), 0);
        for at in memchr::memmem::find_iter(&self.0, from) {
            bytes.extend([&self.0[copied..at], to.as_bytes()].concat());
            copied = at + from.len();
        }
        bytes.extend_from_slice(&self.0[copied..]);
        Self(bytes)
    }
}

impl fmt::Display for BuildLog {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(
            &String::from_utf8_lossy(&self.0)
                .trim_end_matches('\0')
                .replace('\0', "\n"),
        )
    }
}

impl fmt::Debug for BuildLog {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("BuildLog").field(&self.to_string()).finish()
    }
}
