//! PoCL's LLVM bitcode, which stands in for its binaries in the cache and from a worker.
//!
//! To give an executable's binary, PoCL compiles every kernel to machine code, which costs several
//! builds. A compiled object's binary costs nothing, but only a link can use it, and PoCL does not
//! cache a link. The bitcode inside the object can be built like any binary, and PoCL caches that.

/// An object is a list of files. Each has its name, its length in 32 bits, and its bytes.
const FILE_NAME: &[u8] = b"/program.bc";
const MAGIC: &[u8] = b"BC\xC0\xDE";

pub fn is_bitcode(binary: &[u8]) -> bool {
    binary.starts_with(MAGIC)
}

/// The bitcode in the binary of a compiled object. `None` if that has another layout than in the
/// releases that we know.
pub fn cut_from(object: &[u8]) -> Option<&[u8]> {
    memchr::memmem::find_iter(object, FILE_NAME).find_map(|at| {
        let (length, rest) = object[at + FILE_NAME.len()..].split_first_chunk()?;
        let file = rest.get(..u32::from_le_bytes(*length) as usize)?;
        // The bitcode is a whole number of words, so a length of another width is noticed.
        (is_bitcode(file) && file.len().is_multiple_of(4)).then_some(file)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_whole_file_of_bitcode_is_cut_out() {
        let object = |length: &[u8], file: &[u8]| [b"pocl", FILE_NAME, length, file].concat();
        let code = b"BC\xC0\xDEcode";
        let followed = [&object(&[8, 0, 0, 0], code)[..], b"/other"].concat();
        assert_eq!(cut_from(&followed), Some(&code[..]));
        for other in [
            object(&[12, 0, 0, 0], code),
            object(&[7, 0, 0, 0], code),
            object(&[8, 0, 0, 0, 0, 0, 0, 0], code),
            object(&[8, 0, 0, 0], b"\x7fELFcode"),
            object(&[8], b""),
        ] {
            assert_eq!(cut_from(&other), None);
        }
    }
}
