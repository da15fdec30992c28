//! Turns a file as it was saved into the bytes that a compiler expects.

use crate::text::{MAX_TEXT, TextError};
use encoding_rs_io::DecodeReaderBytesBuilder;
use std::fs::{File, Metadata};
use std::io::{self, BufReader, Read};
use std::path::Path;

/// Reads the source file that `metadata` describes. A result longer than [`MAX_TEXT`] is cut short.
pub fn read(path: &Path, metadata: &Metadata) -> io::Result<Vec<u8>> {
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
    decode(
        BufReader::with_capacity(metadata.len().min(1 << 20) as usize + 1, File::open(path)?),
        metadata.len(),
    )
}

/// The same for text that the caller holds.
pub fn in_memory(name: &str, bytes: &[u8]) -> Result<Vec<u8>, TextError> {
    decode(bytes, bytes.len() as u64)
        .map_err(|error| TextError::source(format!("cannot read `{name}`: {error}")))
}

/// Transcodes by BOM, leaves all other bytes alone, and makes every line end in `\n`.
fn decode(bytes: impl Read, expected: u64) -> io::Result<Vec<u8>> {
    let limit = MAX_TEXT as u64 + 1;
    let mut text = Vec::with_capacity(expected.min(limit) as usize + 1);
    let decoder = DecodeReaderBytesBuilder::new()
        .utf8_passthru(true)
        .strip_bom(true)
        .build(bytes);
    decoder.take(limit).read_to_end(&mut text)?;
    Ok(if text.len() > MAX_TEXT {
        text
    } else {
        end_lines(text)
    })
}

/// Makes every line end in `\n`, which the scanner relies on.
pub fn end_lines(mut text: Vec<u8>) -> Vec<u8> {
    if memchr::memchr(b'\r', &text).is_some() {
        let mut after_return = false;
        text.retain_mut(|byte| {
            let keep = !(after_return && *byte == b'\n');
            after_return = *byte == b'\r';
            if after_return {
                *byte = b'\n';
            }
            keep
        });
    }
    if text.last() != Some(&b'\n') {
        text.push(b'\n');
    }
    text
}
