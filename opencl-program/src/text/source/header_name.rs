//! The names that an in-memory header may have.

/// A longer name crashes PoCL.
const MAX_NAME_BYTES: usize = 255;

/// The plain form of an in-memory header's name, with no `.` or `..`.
///
/// Drivers, and sometimes we, write such headers to a temporary folder. So a name that is absolute
/// or leads out of that folder gives `None`.
pub fn normalize_header_name(name: &str) -> Option<String> {
    let is_absolute_somewhere = name.starts_with('/') || name.contains(['\\', ':']);
    if is_absolute_somewhere || name.contains(char::is_control) || name.len() > MAX_NAME_BYTES {
        return None;
    }
    let mut parts = Vec::new();
    for part in name.split('/') {
        match part {
            "" | "." => {}
            ".." => {
                parts.pop()?;
            }
            part => parts.push(part),
        }
    }
    (!parts.is_empty()).then(|| parts.join("/"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn spellings_of_one_path_give_one_name() {
        for name in ["lib/a.h", "./lib//a.h", "lib/x/../a.h"] {
            assert_eq!(normalize_header_name(name).unwrap(), "lib/a.h");
        }
    }

    #[test]
    fn names_that_could_leave_the_folder_are_refused() {
        for name in [
            "/a.h",
            "../a.h",
            "x/../../a.h",
            r"x\a.h",
            "C:a.h",
            "a\n.h",
            ".",
            &"a".repeat(256),
        ] {
            assert_eq!(normalize_header_name(name), None, "{name:?}");
        }
    }
}
