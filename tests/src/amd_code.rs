//! Reads the machine code in AMD's binaries, for a machine that has no GPU to run it.

/// The `sh_flags` of the one section that is both loaded and run.
const LOADED_AND_RUN: usize = 6;

/// That section of a binary, which is a 64-bit ELF file.
fn instructions(binary: &[u8]) -> Vec<u32> {
    assert!(binary.starts_with(b"\x7fELF"));
    let number = |at: usize, bytes: usize| {
        let digits = binary[at..at + bytes].iter().rev();
        digits.fold(0, |sum, &byte| sum << 8 | usize::from(byte))
    };
    let (first_header, header_bytes, count) = (number(0x28, 8), number(0x3a, 2), number(0x3c, 2));
    let mut headers = (0..count).map(|index| first_header + index * header_bytes);
    let header = headers.find(|header| number(header + 8, 8) == LOADED_AND_RUN);
    let header = header.expect("the binary has no code");
    let (start, bytes) = (number(header + 0x18, 8), number(header + 0x20, 8));
    Vec::from_iter(
        (start..start + bytes)
            .step_by(4)
            .map(|at| number(at, 4) as u32),
    )
}

/// A hash of the instructions, without the addresses in them. Those move with the length of the
/// binary's notes, which can name a temporary file.
pub fn hash(binary: &[u8]) -> String {
    let mut words = instructions(binary);
    for at in 0..words.len().saturating_sub(4) {
        // `s_getpc_b64` on gfx10 and gfx11. Two additions follow, each with half of an address.
        if matches!(words[at] & 0xff80_ffff, 0xbe80_1f00 | 0xbe80_4700) {
            (words[at + 2], words[at + 4]) = (0, 0);
        }
    }
    blake3::hash(opencl_program::bytemuck::cast_slice(&words)).to_string()
}

/// What a kernel writes that only stores a constant. It is the one constant but zero that the code
/// moves into a register, since the address's offset is zero.
pub fn constant_written(binary: &[u8]) -> i32 {
    let words = instructions(binary);
    let mut constants = Vec::new();
    for window in words.windows(3) {
        let &[first, second, third] = window else {
            unreachable!()
        };
        if first & 0xfe01_fe00 == 0x7e00_0200 {
            // `v_mov_b32`
            constants.push(operand(first, second));
        } else if first & 0xffff_0000 == 0xca10_0000 {
            // gfx11's two `v_dual_mov_b32` in one.
            constants.extend([operand(first, third), operand(second, third)]);
        }
    }
    assert!(!constants.is_empty(), "the code has no constant");
    constants.retain(|&constant| constant != 0);
    assert!(
        constants.len() < 2,
        "the code has the constants {constants:?}"
    );
    constants.pop().unwrap_or(0)
}

/// The source operand in the low bits of `word`. `literal` is the word after its instruction.
fn operand(word: u32, literal: u32) -> i32 {
    match (word & 0x1ff) as i32 {
        code @ 128..=192 => code - 128,
        code @ 193..=208 => 192 - code,
        255 => literal as i32,
        _ => panic!("the kernel computes its value, which takes a GPU"),
    }
}
