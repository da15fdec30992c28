//! What tells one program's code from another's.

use super::includes::ResolvedSource;
use super::options::BuildOptions;

/// A hash of all that decides a program's code, apart from the device: its flags, and its text with
/// every header and define.
///
/// Where the driver resolves the includes, the files that we know of are hashed beside the text. If
/// it may read others, the fingerprint is [partial](Self::is_partial).
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Fingerprint(pub [u8; 32]);

/// What a partial fingerprint ends in, in place of its last bytes.
const PARTIAL: &[u8; 8] = b"\0partial";

impl Fingerprint {
    pub fn of(source: &ResolvedSource, options: &BuildOptions) -> Self {
        let mut hasher = blake3::Hasher::new();
        // The flags hold no NUL, so it parts them from the text.
        hasher.update(format!("{}\0", options.flags_only()).as_bytes());
        hasher.update(source.text());
        if source.is_left_to_driver() {
            for text in source.map.texts() {
                hasher.update(blake3::hash(text).as_bytes());
            }
        }
        let mut bytes: [u8; 32] = hasher.finalize().into();
        if source.may_lack_headers {
            bytes[32 - PARTIAL.len()..].copy_from_slice(PARTIAL);
        }
        Self(bytes)
    }

    /// For a SPIR-V module whose constants are set. No text has a NUL, and so none hashes alike.
    pub fn of_module(module: &[u8], options: &BuildOptions) -> Self {
        let mut hasher = blake3::Hasher::new();
        hasher.update(format!("{}\0\0", options.flags_only()).as_bytes());
        Self(hasher.update(module).finalize().into())
    }

    /// Whether two programs with this fingerprint may yet differ in a header.
    pub fn is_partial(self) -> bool {
        self.0.ends_with(PARTIAL)
    }
}
