//! The options that the OpenCL specification names.

use std::fmt;

/// An enum whose variants each print as one option. A row is `Variant = "option", "meaning";`.
macro_rules! option_enum {
    ($(#[$meta:meta])* $name:ident { $($variant:ident = $text:literal, $doc:literal;)* }) => {
        $(#[$meta])*
        #[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        pub enum $name {
            $(#[doc = concat!("`", $text, "`: ", $doc)] #[doc(alias = $text)] $variant,)*
        }

        /// The option as a driver gets it.
        impl fmt::Display for $name {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.pad(match self { $(Self::$variant => $text,)* })
            }
        }
    };
}

option_enum! {
    /// A compiler or linker option from the OpenCL specification.
    BuildFlag {
        SinglePrecisionConstant = "-cl-single-precision-constant", "`1.0` is a `float`.";
        DenormsAreZero = "-cl-denorms-are-zero", "denormal numbers may be flushed to zero.";
        Fp32CorrectlyRoundedDivideSqrt = "-cl-fp32-correctly-rounded-divide-sqrt",
            "exact `float` division and root.";
        OptDisable = "-cl-opt-disable", "no optimisation.";
        StrictAliasing = "-cl-strict-aliasing", "assume the strictest aliasing rules (OpenCL 1.0).";
        UniformWorkGroupSize = "-cl-uniform-work-group-size",
            "the global size is a multiple of the local size.";
        NoSubgroupIfp = "-cl-no-subgroup-ifp", "sub-groups need not progress independently.";
        MadEnable = "-cl-mad-enable", "`a * b + c` may lose accuracy.";
        NoSignedZeros = "-cl-no-signed-zeros", "the sign of zero does not matter.";
        UnsafeMathOptimizations = "-cl-unsafe-math-optimizations",
            "arithmetic may depart from IEEE 754.";
        FiniteMathOnly = "-cl-finite-math-only", "assume no NaN and no infinity.";
        FastRelaxedMath = "-cl-fast-relaxed-math",
            "finite math only, with the unsafe optimisations.";
        NoWarnings = "-w", "report no warnings.";
        WarningsAsErrors = "-Werror", "a warning fails the build.";
        KernelArgInfo = "-cl-kernel-arg-info", "keep the names and types of kernel arguments.";
        Debug = "-g", "more checks and debug information.";
        CreateLibrary = "-create-library", "link to a library and not an executable.";
        EnableLinkOptions = "-enable-link-options",
            "a later link's math options may change this library.";
    }
}

option_enum! {
    /// The kernel language. Drivers differ in their default, so portable code names one.
    LanguageVersion {
        Cl1_1 = "-cl-std=CL1.1", "OpenCL C 1.1.";
        Cl1_2 = "-cl-std=CL1.2", "OpenCL C 1.2.";
        Cl2_0 = "-cl-std=CL2.0", "OpenCL C 2.0.";
        Cl3_0 = "-cl-std=CL3.0", "OpenCL C 3.0.";
        Cpp = "-cl-std=CLC++", "C++ for OpenCL 1.0, with `cl_ext_cxx_for_opencl`.";
        Cpp2021 = "-cl-std=CLC++2021", "C++ for OpenCL 2021, with `cl_ext_cxx_for_opencl`.";
        Cl3_1 = "-cl-std=CL3.1", "OpenCL C 3.1.";
    }
}
