//! What a builder with a SPIR-V module refuses before it asks a driver.

use opencl_program::{Archive, BuildFlag, ErrorKind, LanguageVersion, ProgramBuilder};
use opencl_tests::mock::Mock;
use opencl_tests::spirv_modules::module;
use opencl_tests::{Folder, assert_has};

fn builder_of(module: impl Into<Vec<u8>>) -> ProgramBuilder {
    // SAFETY: no test here gets as far as the driver.
    unsafe { ProgramBuilder::new().spirv("k.spv", module) }
}

#[test]
fn what_only_a_source_can_use_is_named() {
    let mock = Mock::new(&[]);
    let of = || builder_of(module());
    // SAFETY: as above.
    let two = unsafe { of().spirv_file("other.spv") };
    for (builder, reason) in [
        (of().define("N", 1), "the define `N`"),
        (of().undefine("N"), "undefining `N`"),
        (of().table("T", &[1]), "the table `T`"),
        (of().include_dir("inc"), "the include folder `inc`"),
        (of().header("h.h", ""), "the header `h.h`"),
        (of().file("k.cl"), "the source `k.cl`"),
        (of().overlay("k.spv", ""), "an overlay"),
        (of().driver_includes(true), "`driver_includes`"),
        (of().language(LanguageVersion::Cl3_0), "`-cl-std=CL3.0`"),
        (of().flag(BuildFlag::SinglePrecisionConstant), "`-cl-single"),
        (two, "one SPIR-V module"),
        (
            of().without_sources().specialization_constant(3, 1),
            "needs a SPIR-V module",
        ),
    ] {
        let error = builder.build(&mock.context()).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::InvalidInput, "{error}");
        assert_has(error, reason);
    }
}

#[test]
fn faults_of_the_module_and_its_constants_are_named() {
    let mock = Mock::new(&[]);
    let folder = Folder::with(&[]);
    // SAFETY: as above.
    let file = |path| unsafe { ProgramBuilder::new().spirv_file(path) };
    let large = std::fs::File::create(folder.path("large.spv")).unwrap();
    large.set_len((256 << 20) + 1).unwrap();
    let whole = module();
    for (builder, reason) in [
        (builder_of("kernel void k() {}"), "`k.spv` is not a SPIR-V"),
        (
            builder_of(&whole[..whole.len() - 4]),
            "`k.spv` is cut short",
        ),
        (
            builder_of(module()).specialization_constant(9, 1),
            "no specialization constant 9. It has [3]",
        ),
        (
            builder_of(module()).specialization_constant(3, 1_u64),
            "3 of 4 bytes, and was given 8",
        ),
        (file(folder.path("absent.spv")), "cannot read"),
        (file(folder.path("large.spv")), "limit of 256 MiB"),
        (
            ProgramBuilder::new().source("k.spv", module()),
            "give it to `spirv`",
        ),
    ] {
        let error = builder.build(&mock.context()).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::Source, "{error}");
        assert_has(error, reason);
    }
}

#[test]
fn module_is_never_stored_where_safe_code_could_build_it() {
    let builder = builder_of(module());
    assert_has(
        serde_json::to_string(&builder).unwrap_err(),
        "`k.spv` cannot be saved",
    );
    assert_has(
        Archive::new(&builder).unwrap_err(),
        "`k.spv` cannot be archived",
    );
    assert_has(builder.resolve().unwrap_err(), "where a source is needed");
    let constant = ProgramBuilder::new().specialization_constant(3, 1);
    assert!(serde_json::to_string(&constant).is_err());
}
