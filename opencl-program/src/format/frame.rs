//! The frame around archives, cache entries and worker messages. `docs/archive-format.md` describes it.

use crate::{Error, ErrorKind, Result};
use serde::Serialize;
use serde::de::DeserializeOwned;
use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

const MAGIC: [u8; 8] = *b"\x89CLPROG\n";
const VERSION: u32 = 1;
/// The magic, the version and the payload's length.
const HEADER: usize = 20;
const CHECKSUM: usize = blake3::OUT_LEN;

pub fn encode(payload: &impl Serialize) -> Result<Vec<u8>> {
    let start = [&MAGIC[..], &VERSION.to_le_bytes(), &[0; 8]].concat();
    // The codec drops the reason. Callers rule out the only other one, unchecked options.
    let mut bytes = postcard::to_extend(payload, start)
        .map_err(|_| Error::invalid("a path that is not UTF-8 cannot be saved"))?;
    let length = (bytes.len() - HEADER) as u64;
    bytes[HEADER - 8..HEADER].copy_from_slice(&length.to_le_bytes());
    let checksum = blake3::hash(&bytes);
    bytes.extend_from_slice(checksum.as_bytes());
    Ok(bytes)
}

/// Checks the frame, and only then looks at the payload.
pub fn decode<T: DeserializeOwned>(bytes: &[u8]) -> Result<T> {
    check_size(bytes, bytes.len() as u64)?;
    let (covered, checksum) = bytes.split_at(bytes.len() - CHECKSUM);
    if blake3::hash(covered) != *checksum {
        return Err(refused("it is damaged: its checksum does not match"));
    }
    match postcard::take_from_bytes(&covered[HEADER..]) {
        Ok((payload, [])) => Ok(payload),
        _ => Err(refused("its contents are malformed")),
    }
}

/// Reads a file that holds one frame. Its size is checked against its header before the rest is read.
pub fn read_file<T: DeserializeOwned>(mut file: &File, size: u64, path: &Path) -> Result<T> {
    let unreadable = |cause| Error::io("read", path, cause);
    let mut header = vec![0; HEADER.min(size.try_into().unwrap_or(HEADER))];
    file.read_exact(&mut header).map_err(unreadable)?;
    check_size(&header, size)?;
    let bytes = bytemuck::try_zeroed_vec(size.try_into().unwrap_or(usize::MAX));
    let mut bytes = bytes.map_err(|()| unreadable(io::ErrorKind::OutOfMemory.into()))?;
    bytes[..HEADER].copy_from_slice(&header);
    file.read_exact(&mut bytes[HEADER..]).map_err(unreadable)?;
    decode(&bytes)
}

/// Reads the next frame of a stream, unchecked.
pub fn read_frame(stream: &mut impl Read) -> io::Result<Vec<u8>> {
    let mut bytes = vec![0; HEADER];
    stream.read_exact(&mut bytes)?;
    let rest = claimed_size(&bytes).map_err(io::Error::other)? - HEADER as u64;
    stream.take(rest).read_to_end(&mut bytes)?;
    Ok(bytes)
}

fn check_size(start: &[u8], size: u64) -> Result<()> {
    match claimed_size(start)? {
        claimed if claimed == size => Ok(()),
        claimed => Err(refused(format!(
            "it is cut short or damaged: it claims {claimed} bytes and has {size}"
        ))),
    }
}

/// The size of the whole frame, by its header.
fn claimed_size(start: &[u8]) -> Result<u64> {
    let rest = start
        .strip_prefix(&MAGIC)
        .ok_or_else(|| refused("it is not an archive, or it is cut short"))?;
    let fields = rest
        .split_first_chunk()
        .and_then(|(version, rest)| Some((*version, *rest.first_chunk()?)));
    let (version, length) = fields.ok_or_else(|| refused("it is cut short"))?;
    match u32::from_le_bytes(version) {
        VERSION => Ok(u64::from_le_bytes(length).saturating_add((HEADER + CHECKSUM) as u64)),
        other => Err(refused(format!(
            "it has format version {other}, and this release reads {VERSION}: upgrade"
        ))),
    }
}

fn refused(reason: impl std::fmt::Display) -> Error {
    Error::new(
        ErrorKind::Archive,
        format!("cannot use the archive: {reason}"),
    )
}
