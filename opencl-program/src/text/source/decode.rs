//! Turns a file as it was saved into the bytes that a compiler expects.

use crate::error::Error;
use encoding_rs_io::DecodeReaderBytesBuilder;
use std::fs::{self, File, Metadata};
use std::io::{self, BufReader, Read};
use std::path::{Path, PathBuf};

/// The most text that one program may have, with its includes.
pub const MAX_TEXT_BYTES: usize = 64 << 20;

const LARGEST_READ_BUFFER: u64 = 1 << 20;

/// The error for the file that takes a program past [`MAX_TEXT_BYTES`].
pub fn too_large(name: &str) -> Error {
    Error::in_source(format!(
        "`{name}` takes the program past the limit of 64 MiB of text, includes counted"
    ))
}

/// `fs::metadata` for a path that a user has named.
pub fn metadata_of(path: &Path) -> io::Result<Metadata> {
    fs::metadata(path).or_else(|cause| {
        refuse_device_name(path)?;
        Err(cause)
    })
}

/// Windows takes `NUL` or `aux.h` for a device, in any folder.
pub fn is_device_name(path: &Path) -> bool {
    let is_device = |absolute: PathBuf| absolute.to_string_lossy().starts_with(r"\\.\");
    cfg!(windows) && std::path::absolute(path).is_ok_and(is_device)
}

/// Windows itself says only "Invalid parameter".
pub fn refuse_device_name(path: &Path) -> io::Result<()> {
    if is_device_name(path) {
        return Err(io::Error::other(
            "it is a device's name on Windows, not a regular file",
        ));
    }
    Ok(())
}

/// Reads the source file that `metadata` describes.
///
/// Reading stops one byte past [`MAX_TEXT_BYTES`], so the caller can tell that the file is too
/// large.
pub fn read_file(path: &Path, metadata: &Metadata) -> io::Result<Vec<u8>> {
    // Opening a FIFO blocks, and a device may never end.
    if !metadata.is_file() {
        let kind = if metadata.is_dir() {
            "a folder"
        } else {
            "a FIFO, device or socket"
        };
        return Err(io::Error::other(format!(
            "it is {kind}, not a regular file"
        )));
    }
    // With room for all of it, a file takes one read and not one for each step of the decoder.
    let capacity = metadata.len().min(LARGEST_READ_BUFFER) as usize + 1;
    let reader = BufReader::with_capacity(capacity, File::open(path)?);
    decode(reader, metadata.len())
}

/// Like [`read_file`], for text that the caller holds.
pub fn read_bytes(bytes: &[u8]) -> io::Result<Vec<u8>> {
    decode(bytes, bytes.len() as u64)
}

/// Turns UTF-16 with a byte order mark into UTF-8, drops the mark, and leaves other bytes alone.
fn decode(reader: impl Read, expected_length: u64) -> io::Result<Vec<u8>> {
    let limit = MAX_TEXT_BYTES as u64 + 1;
    let mut text = Vec::with_capacity(expected_length.min(limit) as usize + 1);
    let decoder = DecodeReaderBytesBuilder::new()
        .utf8_passthru(true)
        .strip_bom(true)
        .build(reader);
    decoder.take(limit).read_to_end(&mut text)?;
    if text.len() > MAX_TEXT_BYTES {
        // Dropping carriage returns could bring a text that was cut short back under the limit.
        return Ok(text);
    }
    Ok(normalize_line_endings(text))
}

/// Makes every line end in `\n`, the last one too. All later steps rely on that.
pub fn normalize_line_endings(mut text: Vec<u8>) -> Vec<u8> {
    if memchr::memchr(b'\r', &text).is_some() {
        let mut after_return = false;
        text.retain_mut(|byte| {
            let ends_crlf = after_return && *byte == b'\n';
            after_return = *byte == b'\r';
            if after_return {
                *byte = b'\n';
            }
            !ends_crlf
        });
    }
    if text.last() != Some(&b'\n') {
        text.push(b'\n');
    }
    text
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_line_ends_in_one_newline() {
        assert_eq!(read_bytes(b"a\r\nb\rc\n\r\nd").unwrap(), b"a\nb\nc\n\nd\n");
        assert_eq!(read_bytes(b"").unwrap(), b"\n");
    }

    #[test]
    fn byte_order_mark_chooses_the_encoding_and_is_dropped() {
        let utf8 = b"\xef\xbb\xbfa\xc3\xa9".as_slice();
        for saved in [utf8, b"\xff\xfea\0\xe9\0", b"\xfe\xff\0a\0\xe9"] {
            assert_eq!(read_bytes(saved).unwrap(), "aé\n".as_bytes());
        }
    }

    #[test]
    fn latin_1_is_left_alone() {
        assert_eq!(read_bytes(b"// caf\xe9\n").unwrap(), b"// caf\xe9\n");
    }
}
