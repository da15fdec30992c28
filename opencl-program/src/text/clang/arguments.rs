//! What clang is told, so that it reads a program as a driver would.

use crate::text::options::OptionItem;

/// The target has 64-bit pointers and every extension, and is the same on every host. The macros
/// are those that a driver defines, with the values of most devices.
pub const LIKE_A_DRIVER: [&str; 4] = [
    "--target=spir64-unknown-unknown",
    "-ferror-limit=0",
    "-D__IMAGE_SUPPORT__=1",
    "-D__OPENCL_VERSION__=300",
];

/// The flags that change what a declaration means, or define a macro.
const FLAGS_THAT_MATTER: [&str; 3] = [
    "-cl-single-precision-constant",
    "-cl-fast-relaxed-math",
    "-cl-finite-math-only",
];

/// The language that the options choose, such as `CL1.2`.
pub fn language_of(options: &[OptionItem]) -> &str {
    // The specification makes 1.2 the default on every device that has it.
    let chosen = options.iter().rev().find_map(OptionItem::language);
    chosen.unwrap_or("CL1.2")
}

/// The language, and the flags that matter to a parser. clang would refuse a vendor's own.
pub fn flags_for_clang(options: &[OptionItem]) -> Vec<String> {
    let language = match language_of(options) {
        // Few releases of clang know 3.1. It adds no syntax, and our target has what it requires.
        "CL3.1" => "CL3.0",
        language => language,
    };
    let mut flags = vec![format!("-cl-std={language}")];
    for option in options {
        if let OptionItem::Flag(flag) = option
            && FLAGS_THAT_MATTER.contains(&flag.as_str())
        {
            flags.push(flag.clone());
        }
    }
    flags
}
