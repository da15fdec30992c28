//! The macros that a text tests, and that one driver may define and another not.

use super::structure::{Outline, WordId, reach};

/// How the names of drivers' macros start.
const PREFIXES: [&str; 4] = ["cl_", "CL_", "__", "FP_FAST_"];

/// These are a driver's even where the text defines them too, as a fallback.
const NEVER_THE_SOURCES: [&str; 4] = ["cl_", "FP_FAST_", "__opencl_c_", "CL_VERSION_"];

/// The starts of names that are the same on every OpenCL device. We tell the driver its language.
const THE_SAME_EVERYWHERE: &str = "__cplusplus __CUDA __NVCC __HIP __METAL __OPENCL_CPP_VERSION__ \
    __OPENCL_C_VERSION__ __ENDIAN_LITTLE__ CL_VERSION_1_ __opencl_program_ __has_include __VA_";

/// The starts of names whose values drivers choose, and which no reading can set.
const CHOSEN_BY_DRIVERS: &str = "CLK_ FP_ILOGB __LINE__ __COUNTER__ __has_ __is_";

const VERSION: &str = "__OPENCL_VERSION__";

fn starts_with_any(name: &str, starts: &str) -> bool {
    starts
        .split_whitespace()
        .any(|start| name.starts_with(start))
}

/// One such macro.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct DeviceMacro(pub String);

impl DeviceMacro {
    /// Whether it tells of a feature in Khronos' specifications, and not of a vendor.
    pub fn is_from_khronos(&self) -> bool {
        let starts = "cl_khr_ cl_ext_ __opencl_c_ CL_VERSION_ __IMAGE_SUPPORT__ __OPENCL_VERSION__";
        starts_with_any(&self.0, starts)
    }

    /// Whether clang has it only because of the target that we give it, or for a vendor.
    pub fn is_a_vendors(&self) -> bool {
        !self.is_from_khronos() && starts_with_any(&self.0, "cl_ __SPIR __spir")
    }

    /// The directives that give it the state that it has on a device with all of Khronos'
    /// extensions and no others.
    pub fn as_usual(&self) -> String {
        let name = &self.0;
        if self.is_a_vendors() {
            self.as_on_the_plainest()
        } else if name.starts_with("cl_") {
            format!("#ifndef {name}\n#define {name} 1\n#endif\n")
        } else {
            String::new()
        }
    }

    /// The same for a device with nothing optional.
    pub fn as_on_the_plainest(&self) -> String {
        match self.0.as_str() {
            VERSION => format!("#undef {VERSION}\n#define {VERSION} 120\n"),
            name => format!("#undef {name}\n"),
        }
    }

    /// The directives that turn it from the one state to the other.
    pub fn flipped(&self) -> String {
        let (name, off) = (&self.0, self.as_on_the_plainest());
        format!("#ifdef {name}\n{off}#else\n#define {name} 1\n#endif\n")
    }
}

impl Outline {
    /// Those that its conditions test, by name, with the vendors' first. `own` are not a driver's.
    pub fn device_macros(&self, own: &[&str]) -> Vec<DeviceMacro> {
        let conditions = || self.branches.iter().flat_map(|branch| &branch.condition);
        let values = conditions().flat_map(|condition| condition.values.iter().copied());
        let mut tested = reach(self.words.len(), values, |name| self.words_in_macro(name));
        for &id in conditions().flat_map(|condition| &condition.tested) {
            tested[id] = true;
        }
        let found = (0..self.words.len()).filter(|&id| tested[id] && self.can_be_set(id));
        let mut found: Vec<_> = found
            .map(|id| DeviceMacro(self.words[id].text.clone()))
            .collect();
        found.retain(|name| !own.contains(&name.0.as_str()));
        found.sort_by_cached_key(|name| (name.is_from_khronos(), name.0.clone()));
        found
    }

    fn can_be_set(&self, id: WordId) -> bool {
        let word = &self.words[id];
        let starts = if word.changes.is_empty() {
            PREFIXES
        } else {
            NEVER_THE_SOURCES
        };
        starts.iter().any(|start| word.text.starts_with(start))
            && !starts_with_any(&word.text, THE_SAME_EVERYWHERE)
            && !starts_with_any(&word.text, CHOSEN_BY_DRIVERS)
    }
}

/// Whether a word's value may differ between drivers, even where no condition tests it.
pub(super) fn is_chosen_by_drivers(word: &str) -> bool {
    word == VERSION
        || starts_with_any(word, CHOSEN_BY_DRIVERS) && !starts_with_any(word, THE_SAME_EVERYWHERE)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_what_a_driver_may_define_is_found() {
        let text = "#ifndef __BODY_H__\n#define __BODY_H__\n#define VERSION __OPENCL_VERSION__\n\
            #define PACKED __attribute__((packed))\n#if defined PACKED && VERSION > 120 // __no\n\
            #elif defined(cl_khr_fp16) || __NV_CL_C_VERSION || defined(CL_SWITCH)\n\
            #elif __has_attribute(__packed__) || defined(__cplusplus)\n#endif\n#endif\n__global";
        let found = Outline::new(text.as_bytes()).device_macros(&["CL_SWITCH"]);
        let names: Vec<_> = found.iter().map(|name| name.0.as_str()).collect();
        assert_eq!(
            names,
            ["__NV_CL_C_VERSION", "__OPENCL_VERSION__", "cl_khr_fp16"]
        );
    }
}
