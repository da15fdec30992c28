//! Reading a kernel's signature.

#![allow(non_upper_case_globals, reason = "clang-sys names its constants so")]

use super::comments::take_parameter_doc;
use super::parsed::Parsed;
use super::types::{Reason, TypeReader, without_typedefs};
use crate::project::codegen::clang::{ClangType, Cursor};
use crate::project::codegen::model::{Kernel, Parameter, ParameterKind, Presence, Type};
use clang_sys::*;

/// Each image type, with its kind in `image_kind`.
const IMAGES: [(&str, &str); 8] = [
    ("image1d_t", "D1"),
    ("image1d_array_t", "D1Array"),
    ("image1d_buffer_t", "D1Buffer"),
    ("image2d_t", "D2"),
    ("image2d_depth_t", "D2"),
    ("image2d_array_t", "D2Array"),
    ("image2d_array_depth_t", "D2Array"),
    ("image3d_t", "D3"),
];

/// Whether `cursor` is a kernel with its body. libclang shows the keyword only in print.
pub fn is_kernel(cursor: Cursor<'_>) -> bool {
    cursor.kind() == CXCursor_FunctionDecl
        && cursor.is_definition()
        && cursor.declared_type().result().canonical().kind() == CXType_Void
        && has_kernel_keyword(&cursor.printed())
}

/// An attribute's message may have the word too.
fn has_kernel_keyword(printed: &str) -> bool {
    let without_escapes = printed.replace("\\\\", "").replace("\\\"", "");
    let outside_strings = without_escapes.split('"').step_by(2);
    let mut words = outside_strings.flat_map(str::split_whitespace);
    words.any(|word| matches!(word, "kernel" | "__kernel"))
}

/// The three expressions of a kernel's `reqd_work_group_size`, if it has one.
pub fn group_size_expressions(kernel: Cursor<'_>) -> Option<[String; 3]> {
    // The attribute may be on an earlier declaration, and then only that one prints it.
    let printed = kernel.printed() + &kernel.first_declaration().printed();
    let (_, rest) = printed.split_once("reqd_work_group_size(")?;
    let mut expressions = vec![String::new()];
    let mut depth = 0;
    for character in rest.chars() {
        match character {
            ')' if depth == 0 => break,
            ',' if depth == 0 => {
                expressions.push(String::new());
                continue;
            }
            '(' => depth += 1,
            ')' => depth -= 1,
            _ => {}
        }
        expressions.last_mut()?.push(character);
    }
    expressions.try_into().ok()
}

/// The kernel, so far without its group size.
pub fn read_kernel<'a>(
    cursor: Cursor<'a>,
    parsed: Parsed<'a>,
    reader: &mut TypeReader<'a>,
) -> Result<Kernel, Reason> {
    let mut doc = parsed.doc_of(cursor);
    let mut parameters = Vec::new();
    let canonical_types = cursor.declared_type().canonical().parameters();
    for (index, canonical) in canonical_types.into_iter().enumerate() {
        let parameter = cursor.parameter(index);
        let name = parameter.name();
        let (c_type, kind) = read_parameter(parameter.declared_type(), canonical, reader)
            .map_err(|reason| format!("in its parameter `{name}`, {reason}"))?;
        parameters.push(Parameter {
            doc: take_parameter_doc(&mut doc, &name)
                .unwrap_or_else(|| parsed.doc_of_member(parameter, cursor)),
            name,
            c_type,
            is_restrict: parameter.declared_type().canonical().is_restrict(),
            kind,
        });
    }
    Ok(Kernel {
        name: cursor.name(),
        doc,
        place: parsed.place_of(cursor),
        parameters,
        group_size: None,
        presence: Presence::default(),
        only: String::new(),
    })
}

/// The parameter's type in OpenCL C, and what it takes.
fn read_parameter<'a>(
    written: ClangType<'a>,
    canonical: ClangType<'a>,
    reader: &mut TypeReader<'a>,
) -> Result<(String, ParameterKind), Reason> {
    match canonical.kind() {
        CXType_Pointer => read_pointer(written, canonical.pointee(), reader),
        CXType_OCLSampler => Ok(("sampler_t".to_owned(), ParameterKind::Sampler)),
        _ => {
            if let Some(image) = read_image(canonical) {
                return Ok(image);
            }
            let (c_name, value) = read_named(written, reader)?;
            Ok((c_name, ParameterKind::Value(value)))
        }
    }
}

fn read_image(canonical: ClangType<'_>) -> Option<(String, ParameterKind)> {
    let spelling = canonical.spelling();
    let (name, kind) = IMAGES.iter().find(|(name, _)| has_word(&spelling, name))?;
    let mut accesses = ["read_only", "write_only", "read_write"].into_iter();
    let access = accesses.find(|access| has_word(&spelling, &format!("__{access}")))?;
    Some((format!("{access} {name}"), ParameterKind::Image(kind)))
}

/// `target` is what the pointer leads to, without `typedef`s.
fn read_pointer<'a>(
    written: ClangType<'a>,
    target: ClangType<'a>,
    reader: &mut TypeReader<'a>,
) -> Result<(String, ParameterKind), Reason> {
    let spelling = target.spelling();
    let mut spaces = ["global", "constant", "local"].into_iter();
    let space = spaces
        .find(|space| has_word(&spelling, &format!("__{space}")))
        .ok_or("it points into no memory that the host can give")?;
    let qualifiers = match (target.is_const(), target.is_volatile()) {
        (false, false) => "",
        (true, false) => " const",
        (false, true) => " volatile",
        (true, true) => " const volatile",
    };

    let mut c_type = format!("{space}{qualifiers} void *");
    let mut element = None;
    if target.kind() != CXType_Void {
        let plain = without_typedefs(written)?;
        let written_target = match plain.kind() {
            CXType_Pointer => plain.pointee(),
            CXType_ConstantArray | CXType_IncompleteArray => plain.element(),
            _ => target,
        };
        let (c_name, read) = read_named(written_target, reader)?;
        c_type = match read.dimensions().as_str() {
            "" => format!("{space}{qualifiers} {c_name} *"),
            dimensions => format!("{space}{qualifiers} {c_name} (*){dimensions}"),
        };
        element = Some(read);
    }
    let kind = match space {
        "local" => ParameterKind::Local(element),
        _ => ParameterKind::Buffer(element),
    };
    Ok((c_type, kind))
}

/// A type with its name in OpenCL C, which the driver needs in order to confirm it.
fn read_named<'a>(
    written: ClangType<'a>,
    reader: &mut TypeReader<'a>,
) -> Result<(String, Type), Reason> {
    let read = reader.read(written, "Unnamed")?;
    let c_name = reader.types.c_name(&read).ok_or("its type has no name")?;
    Ok((c_name, read))
}

fn has_word(spelling: &str, word: &str) -> bool {
    spelling.split([' ', '*', '[']).any(|own| own == word)
}
