//! How a checked-in file tells, while it compiles, that a source has changed.

/// A hash of a file's visible characters, and of where its words and lines end.
///
/// So it does not change with the line endings, a byte order mark or the final newline, which git
/// and editors change unasked. Generated files hold its results, so it never changes either.
#[must_use]
pub const fn digest(mut text: &[u8]) -> u64 {
    if let [0xef, 0xbb, 0xbf, rest @ ..] | [0xff, 0xfe, rest @ ..] | [0xfe, 0xff, rest @ ..] = text
    {
        text = rest;
    }
    // This is FNV-1a. It has no call in its loop, since calls are slow at compile time.
    const PRIME: u128 = 0x0100_0000_01b3;
    let mut hash: u64 = 0xcbf2_9ce4_8422_2325;
    // The white space since the last character that was hashed. It is hashed with the next one.
    let mut gap: u64 = 0;
    while let [byte, rest @ ..] = text {
        match *byte {
            b'!'.. => {
                hash = ((hash ^ gap ^ *byte as u64) as u128 * PRIME) as u64;
                gap = 0;
            }
            b'\n' => gap += 1 << 32,
            b' ' | b'\t' => gap += 1 << 8,
            _ => {}
        }
        text = rest;
    }
    hash
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn result_is_that_in_files_already_generated() {
        assert_eq!(
            digest("\u{feff}int\té = 1;\r\n\n// a".as_bytes()),
            3_368_719_661_810_975_254
        );
    }

    #[test]
    fn only_an_edit_changes_it() {
        let clean = digest(b"// a\nint b;\n");
        assert_eq!(digest(b"\xef\xbb\xbf// a\r\nint b;"), clean);
        assert_eq!(digest(b"\xff\xfe/\0/\0 \0a\0\n\0i\0n\0t\0 \0b\0;\0"), clean);
        for edited in [
            "// a int b;\n",
            "// a\nintb;\n",
            "// a\nint c;\n",
            "// aé\nint b;",
        ] {
            assert_ne!(digest(edited.as_bytes()), clean, "{edited}");
        }
    }
}
