//! Gives each `#define` its OpenCL type.
//!
//! A macro has no type, but the headers name one in the comment above each group. We declare a C
//! constant of that type for each macro, which clang evaluates and bindgen translates.

use std::collections::HashSet;

/// Starts the name of each declared constant, since the bare name is taken by the macro.
pub const PREFIX: &str = "TYPED_";

/// Types for constants whose group comment is missing or misleads. The first match wins; a
/// trailing `*` matches any ending. `None` leaves the constant to `src/macros.rs`.
const OVERRIDES: &[(&str, Option<&str>)] = &[
    ("CL_ICD2_TAG_KHR", None),
    ("CL_HAS_*", None),
    ("CL_CHAR_BIT", Some("cl_uint")),
    ("CL_CHAR_*", Some("cl_char")),
    ("CL_SCHAR_*", Some("cl_char")),
    ("CL_UCHAR_*", Some("cl_uchar")),
    ("CL_SHRT_*", Some("cl_short")),
    ("CL_USHRT_*", Some("cl_ushort")),
    ("CL_INT_*", Some("cl_int")),
    ("CL_LONG_*", Some("cl_long")),
    ("CL_ULONG_*", Some("cl_ulong")),
    ("CL_FLT_MAX", Some("cl_float")),
    ("CL_FLT_MIN", Some("cl_float")),
    ("CL_FLT_EPSILON", Some("cl_float")),
    ("CL_FLT_*", Some("cl_int")),
    ("CL_DBL_MAX", Some("cl_double")),
    ("CL_DBL_MIN", Some("cl_double")),
    ("CL_DBL_EPSILON", Some("cl_double")),
    ("CL_DBL_*", Some("cl_int")),
    ("CL_HALF_MAX", Some("cl_float")),
    ("CL_HALF_MIN", Some("cl_float")),
    ("CL_HALF_EPSILON", Some("cl_float")),
    ("CL_HALF_*", Some("cl_int")),
    ("CL_HUGE_VAL", Some("cl_double")),
    ("CL_HUGE_VALF", Some("cl_float")),
    ("CL_NAN", Some("cl_float")),
    ("CL_MAXFLOAT", Some("cl_float")),
    ("CL_INFINITY", Some("cl_float")),
    ("CL_SUCCESS", Some("cl_int")),
    ("CL_COMPLETE", Some("cl_int")),
    ("CL_RUNNING", Some("cl_int")),
    ("CL_SUBMITTED", Some("cl_int")),
    ("CL_QUEUED", Some("cl_int")),
    ("CL_NAME_VERSION_MAX_NAME_SIZE*", Some("size_t")),
    ("CL_QUEUE_FAMILY_MAX_NAME_SIZE_INTEL", Some("size_t")),
    ("CL_UUID_SIZE*", Some("size_t")),
    ("CL_LUID_SIZE*", Some("size_t")),
    (
        "CL_SEMAPHORE_TYPE_BINARY_KHR",
        Some("cl_semaphore_type_khr"),
    ),
    ("CL_GRALLOC_RESOURCE_NOT_ACQUIRED_IMG", Some("cl_int")),
    ("CL_INVALID_GRALLOC_OBJECT_IMG", Some("cl_int")),
    ("CL_MEM_PROTECTED_ALLOC_ARM", Some("cl_mem_flags")),
    (
        "CL_DEVICE_PARTITION_BY_NAMES_INTEL",
        Some("cl_device_partition_property"),
    ),
    (
        "CL_PARTITION_BY_NAMES_LIST_END_INTEL",
        Some("cl_device_partition_property"),
    ),
    (
        "CL_UNIFIED_SHARED_MEMORY_*",
        Some("cl_device_unified_shared_memory_capabilities_intel"),
    ),
];

/// C declarations for the numeric macros in `headers`.
pub fn declarations(headers: &str) -> String {
    let headers = headers.replace("\r\n", "\n").replace("\\\n", " ");
    let types = type_names(&headers);
    let mut seen = HashSet::new();
    let mut group = None;
    let mut after_blank = false;
    let mut out = String::new();
    for line in headers.lines().map(str::trim) {
        if let Some(comment) = line.strip_prefix("/*") {
            let named = words(comment).find(|word| types.contains(word));
            // A remark in the middle of a group, such as "reserved", does not end it.
            if named.is_some() || after_blank {
                group = named;
            }
        }
        after_blank = line.is_empty();
        let Some((name, value)) = definition(line) else {
            continue;
        };
        let numeric = value.starts_with(|c: char| c.is_ascii_digit() || "(+-".contains(c))
            || value.starts_with("CL_MAKE_VERSION")
            || words(value).next().is_some_and(|word| seen.contains(word));
        if numeric
            && seen.insert(name)
            && let Some(c_type) = type_of(name, value, group)
        {
            out +=
                &format!("#ifdef {name}\nstatic const {c_type} {PREFIX}{name} = {name};\n#endif\n");
        }
    }
    out
}

fn type_of<'a>(name: &str, value: &str, group: Option<&'a str>) -> Option<&'a str> {
    let matches = |pattern: &str| {
        pattern
            .strip_suffix('*')
            .map_or(pattern == name, |p| name.starts_with(p))
    };
    if let Some((_, c_type)) = OVERRIDES.iter().find(|(pattern, _)| matches(pattern)) {
        *c_type
    } else if name.starts_with("CL_M_") {
        Some(if name.ends_with("_F") {
            "cl_float"
        } else {
            "cl_double"
        })
    } else if name.ends_with("_EXTENSION_VERSION") {
        Some("cl_version")
    } else {
        let untyped = if value.starts_with('-') {
            "cl_int"
        } else if value.contains("<<") && name.starts_with("CL_MEM_") {
            "cl_bitfield"
        } else {
            "cl_uint"
        };
        Some(group.unwrap_or(untyped))
    }
}

/// The name and value of an object-like `#define CL_...`.
fn definition(line: &str) -> Option<(&str, &str)> {
    let rest = line
        .strip_prefix('#')?
        .trim_start()
        .strip_prefix("define")?
        .trim_start();
    let (name, value) = rest.split_once(char::is_whitespace)?;
    (name.starts_with("CL_") && !name.contains('(')).then_some((name, value.trim_start()))
}

/// The names that one-line, non-pointer `typedef`s declare.
fn type_names(headers: &str) -> HashSet<&str> {
    let lines = headers
        .lines()
        .filter_map(|line| line.trim_start().strip_prefix("typedef"));
    let declarations = lines.filter_map(|line| Some(line.split_once(';')?.0));
    declarations
        .filter(|d| !d.contains('*'))
        .filter_map(|d| words(d).last())
        .collect()
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_ascii_alphanumeric() && c != '_')
        .filter(|word| !word.is_empty())
}
