//! The frame around archives, cache entries and worker messages: a header, a payload in postcard's
//! encoding, and a checksum of both.

use crate::error::{Error, ErrorKind, Result};
use serde::Serialize;
use serde::de::DeserializeOwned;
use std::fmt::Display;
use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

const MAGIC: [u8; 8] = *b"\x89CLPROG\n";
const VERSION: u32 = 1;

/// The header is the magic, the version, and the payload's length.
const LENGTH_OFFSET: usize = MAGIC.len() + size_of::<u32>();
const HEADER_BYTES: usize = LENGTH_OFFSET + size_of::<u64>();
const CHECKSUM_BYTES: usize = blake3::OUT_LEN;

/// The newline is left out, so that an archive whose line endings were converted counts as damaged.
pub fn has_magic(start: &[u8]) -> bool {
    start.starts_with(MAGIC.trim_ascii_end())
}

pub fn encode(payload: &impl Serialize) -> Result<Vec<u8>> {
    let mut header = MAGIC.to_vec();
    header.extend(VERSION.to_le_bytes());
    header.resize(HEADER_BYTES, 0);
    // Postcard does not say why it failed, but in our payloads only a path that is not UTF-8 can
    // fail.
    let mut frame = postcard::to_extend(payload, header)
        .map_err(|_| Error::invalid("a path that is not UTF-8 cannot be saved"))?;

    let payload_length = (frame.len() - HEADER_BYTES) as u64;
    frame[LENGTH_OFFSET..HEADER_BYTES].copy_from_slice(&payload_length.to_le_bytes());
    let checksum = blake3::hash(&frame);
    frame.extend_from_slice(checksum.as_bytes());
    Ok(frame)
}

/// Checks the frame, and only then looks at the payload.
pub fn decode<T: DeserializeOwned>(frame: &[u8]) -> Result<T> {
    check_size(frame, frame.len() as u64)?;
    let (covered, checksum) = frame.split_at(frame.len() - CHECKSUM_BYTES);
    if blake3::hash(covered) != *checksum {
        return Err(refusal("it is damaged: its checksum does not match"));
    }
    match postcard::take_from_bytes(&covered[HEADER_BYTES..]) {
        Ok((payload, [])) => Ok(payload),
        _ => Err(refusal("its contents are malformed")),
    }
}

/// Reads a file that holds one frame, for [`decode`]. `size` is checked against the header first,
/// so a large file that is no archive is not read.
pub fn read_file(mut file: &File, size: u64, path: &Path) -> Result<Vec<u8>> {
    let unreadable = |cause| Error::io("read", path, cause);
    let length = usize::try_from(size).unwrap_or(usize::MAX);
    let mut header = vec![0; length.min(HEADER_BYTES)];
    file.read_exact(&mut header).map_err(unreadable)?;
    check_size(&header, size)?;

    let mut frame = bytemuck::try_zeroed_vec(length)
        .map_err(|()| unreadable(io::ErrorKind::OutOfMemory.into()))?;
    frame[..HEADER_BYTES].copy_from_slice(&header);
    file.read_exact(&mut frame[HEADER_BYTES..])
        .map_err(unreadable)?;
    Ok(frame)
}

/// Reads the next frame of a stream, for [`decode`].
pub fn read_next(stream: &mut impl Read) -> io::Result<Vec<u8>> {
    let mut frame = vec![0; HEADER_BYTES];
    stream.read_exact(&mut frame)?;
    let size = claimed_size(&frame).map_err(io::Error::other)?;
    stream
        .take(size - HEADER_BYTES as u64)
        .read_to_end(&mut frame)?;
    Ok(frame)
}

fn check_size(header: &[u8], size: u64) -> Result<()> {
    let claimed = claimed_size(header)?;
    if claimed != size {
        return Err(refusal(format!(
            "it is cut short or damaged: it claims {claimed} bytes and has {size}"
        )));
    }
    Ok(())
}

/// The size of the whole frame, by its header.
fn claimed_size(header: &[u8]) -> Result<u64> {
    let rest = header
        .strip_prefix(&MAGIC)
        .ok_or_else(|| refusal("it is not an archive, or it is cut short"))?;
    let cut_short = || refusal("it is cut short");
    let (version, rest) = rest.split_first_chunk().ok_or_else(cut_short)?;
    let payload_length = rest.first_chunk().ok_or_else(cut_short)?;

    let version = u32::from_le_bytes(*version);
    if version != VERSION {
        return Err(refusal(format!(
            "it has format version {version}, and this release reads {VERSION}: upgrade"
        )));
    }
    let overhead = (HEADER_BYTES + CHECKSUM_BYTES) as u64;
    Ok(u64::from_le_bytes(*payload_length).saturating_add(overhead))
}

fn refusal(reason: impl Display) -> Error {
    Error::new(
        ErrorKind::Archive,
        format!("cannot use the archive: {reason}"),
    )
}
