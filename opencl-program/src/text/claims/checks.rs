//! From the claims about one program to OpenCL C that compiles only if they are true.
//!
//! The numbers come first, while the source's macros still stand. Then those that are in the way
//! are undefined, and the types and kernels follow.

use super::declarations::declaration_checks;
use super::lines::Row;
use super::numbers::number_checks;
use crate::text::diagnostics::checks_note;
use crate::text::options::BuildOptions;

/// The whole source of the checks for a program with these `options`. `witness` names the kernel
/// that they add.
pub fn checks_for(rows: &[Row<'_>], witness: &str, remedy: &str, options: &BuildOptions) -> String {
    let mut text = checks_note(remedy);
    for name in ["cl_khr_fp16", "cl_khr_fp64", "cl_khr_3d_image_writes"] {
        text += &format!("#ifdef {name}\n#pragma OPENCL EXTENSION {name} : enable\n#endif\n");
    }
    // With `-Werror`, a warning about a check would fail a good program.
    text += "#pragma clang diagnostic push\n#pragma clang diagnostic ignored \"-Weverything\"\n";
    text += &number_checks(rows, witness, options);
    text + &declaration_checks(rows, 0) + "#pragma clang diagnostic pop\n"
}
