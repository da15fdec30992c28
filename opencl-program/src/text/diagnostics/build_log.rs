//! A compiler's log.

use std::fmt;

/// What a compiler wrote for one device.
///
/// Drivers put NULs and text in any encoding there. `Display` gives it as text, with a line break
/// for each inner NUL.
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

    /// The log with every `from` changed to `to`.
    pub(crate) fn replace(&self, from: &str, to: &str) -> Self {
        let mut bytes = Vec::new();
        let mut copied_up_to = 0;
        for start in memchr::memmem::find_iter(&self.0, from) {
            bytes.extend_from_slice(&self.0[copied_up_to..start]);
            bytes.extend_from_slice(to.as_bytes());
            copied_up_to = start + from.len();
        }
        bytes.extend_from_slice(&self.0[copied_up_to..]);
        Self(bytes)
    }
}

impl fmt::Display for BuildLog {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let text = String::from_utf8_lossy(&self.0);
        f.write_str(&text.trim_end_matches('\0').replace('\0', "\n"))
    }
}

impl fmt::Debug for BuildLog {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("BuildLog").field(&self.to_string()).finish()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn inner_nul_is_a_line_break() {
        assert_eq!(BuildLog::new(b"a\0b\0\0".to_vec()).to_string(), "a\nb");
    }

    #[test]
    fn replacing_keeps_bytes_that_are_not_utf_8() {
        let log = BuildLog::new(b"0/a \xe9 0/b".to_vec());
        assert_eq!(log.replace("0/", "dir/").as_bytes(), b"dir/a \xe9 dir/b");
    }
}
