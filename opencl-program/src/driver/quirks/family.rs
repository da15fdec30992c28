//! Which driver a platform is, and which release of it.

/// The drivers that we know something of.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Family {
    Amd,
    Apple,
    Clover,
    Clvk,
    IntelCpu,
    IntelGpu,
    Nvidia,
    Oclgrind,
    Pocl,
    Rusticl,
    Unknown,
}

/// Each driver's whole vendor, and the start of its usual platform name. Intel has several drivers,
/// and is not in this table.
const FAMILIES: [(Family, &str, &str); 8] = [
    (
        Family::Amd,
        "Advanced Micro Devices, Inc.",
        "AMD Accelerated Parallel Processing",
    ),
    (Family::Apple, "Apple", "Apple"),
    (Family::Clover, "Mesa", "Clover"),
    (Family::Clvk, "clvk", "clvk"),
    (Family::Nvidia, "NVIDIA Corporation", "NVIDIA CUDA"),
    (Family::Oclgrind, "Oclgrind", "Oclgrind"),
    (
        Family::Pocl,
        "The pocl project",
        "Portable Computing Language",
    ),
    (Family::Rusticl, "Mesa/X.org", "rusticl"),
];

impl Family {
    /// From a platform's answers. The vendor counts before the name, since a variable renames PoCL
    /// or Intel's GPU driver, and PoCL's manual suggests Intel's name for it. An archive does not
    /// keep the vendor, so that may be empty.
    pub fn of(name: &str, vendor: &str, version: &str) -> Self {
        if let Some((family, ..)) = FAMILIES.iter().find(|(_, own, _)| *own == vendor) {
            return *family;
        }
        if version.contains(" PoCL ") {
            return Self::Pocl;
        }
        if let Some((family, ..)) = FAMILIES.iter().find(|(.., own)| name.starts_with(own)) {
            return *family;
        }
        // Intel's other platforms, such as those for FPGAs, have words after the version's number.
        let has_bare_version = version.split_whitespace().count() == 2;
        match name.strip_prefix("Intel(R) OpenCL") {
            Some(rest) if rest.contains("Graphics") => Self::IntelGpu,
            Some(_) => Self::IntelCpu,
            None if vendor == "Intel(R) Corporation" && has_bare_version => Self::IntelGpu,
            None => Self::Unknown,
        }
    }
}

/// The first two numbers of a driver's own version. One that we cannot read may be any release, and
/// so gets every workaround.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Release(Option<(u32, u32)>);

impl Release {
    pub const UNKNOWN: Self = Self(None);

    /// `driver_version` asks a device for `CL_DRIVER_VERSION`. It is called only for a driver that
    /// names its release nowhere else.
    pub fn of(
        family: Family,
        platform_version: &str,
        driver_version: impl FnOnce() -> Option<String>,
    ) -> Self {
        Self(match family {
            // As in `OpenCL 3.0 PoCL 7.1`. A variable can change its devices' answer.
            Family::Pocl => platform_version.split(' ').nth(3).and_then(two_numbers),
            Family::Rusticl => driver_version().as_deref().and_then(two_numbers),
            _ => None,
        })
    }

    pub fn may_be_before(self, major: u32, minor: u32) -> bool {
        self.0.is_none_or(|own| own < (major, minor))
    }

    pub fn may_be_from(self, major: u32, minor: u32) -> bool {
        self.0.is_none_or(|own| own >= (major, minor))
    }
}

fn two_numbers(text: &str) -> Option<(u32, u32)> {
    let mut numbers = text.split(|c: char| !c.is_ascii_digit()).map(str::parse);
    Some((numbers.next()?.ok()?, numbers.next()?.ok()?))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn renamed_driver_is_known_by_its_vendor() {
        let intel = "Intel(R) Corporation";
        let cases = [
            ("Intel(R) OpenCL", "The pocl project", "", Family::Pocl),
            ("Intel(R) OpenCL", "", "OpenCL 3.0 PoCL 7.1", Family::Pocl),
            ("Intel(R) OpenCL", intel, "OpenCL 2.1 ", Family::IntelCpu),
            ("renamed", intel, "OpenCL 3.0 ", Family::IntelGpu),
            ("FPGA", intel, "OpenCL 1.2 FPGA SDK", Family::Unknown),
            ("rusticl", "a distribution", "", Family::Rusticl),
        ];
        for (name, vendor, version, family) in cases {
            assert_eq!(Family::of(name, vendor, version), family, "{name}");
        }
    }

    #[test]
    fn release_that_cannot_be_read_may_be_any() {
        let of_pocl = |version| Release::of(Family::Pocl, version, || None);
        let old = of_pocl("OpenCL 3.0 PoCL 3.1+debian  Linux");
        assert!(old.may_be_before(3, 2) && !old.may_be_before(3, 1) && !old.may_be_from(7, 0));
        let unread = of_pocl("OpenCL 3.0 PoCL main");
        assert!(unread.may_be_before(1, 0) && unread.may_be_from(99, 0));
    }
}
