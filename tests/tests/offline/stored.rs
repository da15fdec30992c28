//! What earlier releases stored, with every field and variant in use. `tests/fixtures/README.md`
//! describes each file.

use opencl_program::info::TypeQualifiers;
use opencl_program::{Archive, BuildOptions, Manifest, Origin, ProgramBuilder, arg_info};
use opencl_tests::mock::Mock;
use opencl_tests::{Folder, assert_has, clprog_path, root, run, stdout_of};
use serde::Serialize;
use serde::de::DeserializeOwned;
use std::fmt::Debug;
use std::fs;
use std::process::Command;

const OPTIONS: &str = r#"-cl-mad-enable -D "SQUARE(x)=x * x" -UOLD -I linked"#;

/// The mock's settings that made the first binary of each archive.
const FIRST_DEVICE: [(&str, &str); 2] =
    [("driver", "1.5"), ("extensions", "cl_khr_fp64 cl_khr_fp16")];

fn fixture(name: &str) -> Vec<u8> {
    fs::read(root().join("tests/fixtures").join(name)).unwrap()
}

fn archive(name: &str) -> Archive {
    Archive::from_bytes(&fixture(name)).unwrap()
}

fn file_names(archive: &Archive) -> Vec<&str> {
    archive.files().map(|(name, _)| name).collect()
}

#[test]
fn archives_are_written_back_byte_for_byte_but_for_plain_variables() {
    for name in [
        "version-1.clar",
        "version-1-source.clar",
        "version-1-binaries.clar",
        "version-1-configuration.clar",
        "version-1-macros.clar",
    ] {
        let saved = archive(name).to_bytes().unwrap();
        // The first release stored a variable's value, which is now replaced by its hash.
        let has_plain_value = fixture(name).windows(7).any(|part| part == b"-DEXTRA");
        assert_eq!(saved == fixture(name), !has_plain_value, "{name}");
        let reopened = Archive::from_bytes(&saved).unwrap();
        assert!(reopened.to_bytes().unwrap() == saved, "{name}");
        assert_eq!(reopened.builder(), archive(name).builder());
        assert_eq!(reopened.binaries().len(), archive(name).binaries().len());
    }
}

#[test]
fn archive_with_source_keeps_its_files_and_links() {
    let archive = archive("version-1-source.clar");
    assert_eq!(archive.options().to_string(), OPTIONS);
    assert_eq!(
        file_names(&archive),
        ["k.cl", "second", "include/v.h", "linked/v.h", "memory.h"]
    );
    assert!(
        archive
            .files()
            .next()
            .unwrap()
            .1
            .starts_with(b"// caf\xe9\n")
    );

    let resolved = archive.builder().resolve().unwrap();
    let text = String::from_utf8_lossy(resolved.text());
    assert_has(&text, "#error cannot find `none.h` in `include`, `linked`");
    assert_has(&text, "// in memory");
    assert_has(&text, "kernel void other");
    // `linked/v.h` was a link to `include/v.h`, so the `#pragma once` of the one covers the other.
    assert_eq!(text.matches("#ifdef NEVER").count(), 1);
}

#[test]
fn archive_with_source_keeps_each_binary() {
    let archive = archive("version-1-source.clar");
    let [first, second] = archive.binaries() else {
        panic!("{archive:?}")
    };
    assert_eq!((first.platform(), first.driver_version()), ("Mock", "1.5"));
    assert_eq!(
        (second.platform(), second.driver_version()),
        ("Portable Computing Language", "1")
    );
    for binary in [first, second] {
        assert_eq!(binary.device(), "mock device 0");
        assert_eq!(binary.kernels().collect::<Vec<_>>(), ["k", "other"]);
    }
}

#[test]
fn archived_binaries_run_with_their_logs_and_parameters() {
    for name in ["version-1-source.clar", "version-1-binaries.clar"] {
        let mock = Mock::new(&FIRST_DEVICE);
        let context = mock.context();
        // SAFETY: it is our own file.
        let builder = unsafe { archive(name).builder_with_binaries() };
        let program = builder.build(&context).unwrap();
        assert_eq!(
            (program.origin(), mock.count("compiles")),
            (Origin::Archive, 0)
        );
        assert_eq!(program.name().unwrap(), "k.cl");
        assert_eq!(run(&program), 42);

        let log = program.build_info(context.device(), opencl_program::build_info::Log);
        assert_eq!(log.unwrap().to_string(), "log of device 0");
        let kernel = program.kernel("other").unwrap();
        assert_eq!(kernel.arg_info(0, arg_info::Name).unwrap(), "o");
        assert_eq!(kernel.arg_info(0, arg_info::TypeName).unwrap(), "int*");
        let address = kernel.arg_info(0, arg_info::AddressQualifier).unwrap();
        assert_eq!(address.to_string(), "CL_KERNEL_ARG_ADDRESS_GLOBAL");
        let access = kernel.arg_info(0, arg_info::AccessQualifier).unwrap();
        assert_eq!(access.to_string(), "CL_KERNEL_ARG_ACCESS_NONE");
        let qualifiers = kernel.arg_info(0, arg_info::TypeQualifier).unwrap();
        assert_eq!(qualifiers, TypeQualifiers::CONST | TypeQualifiers::RESTRICT);
    }
}

#[test]
fn archives_without_source_keep_their_configuration() {
    let configuration = ProgramBuilder::new()
        .options(&OPTIONS.parse().unwrap())
        .header("memory.h", "// in memory\n");
    assert_eq!(
        archive("version-1-binaries.clar").builder(),
        configuration.clone().driver_includes(true)
    );

    let with_devices = archive("version-1-configuration.clar");
    assert!(with_devices.binaries().is_empty());
    assert_eq!(with_devices.builder().without_devices(), configuration);
    let saved = serde_json::to_value(with_devices.builder()).unwrap();
    let devices = serde_json::json!([
        { "platform": "Mock", "name": "mock device 0", "ordinal": 0 },
        { "platform": "Portable Computing Language", "name": "mock device 0", "ordinal": 3 },
    ]);
    assert_eq!(saved["config"]["devices"], devices);
}

#[test]
fn archive_keeps_its_table_and_its_links_through_macros() {
    let builder = archive("version-1-macros.clar").builder();
    let configuration = ProgramBuilder::new()
        .include_dir("inc")
        .define("KIND", "quick");
    assert_eq!(
        builder.clone().without_sources(),
        configuration.table("WEIGHTS", &[1_u8, 2])
    );

    let resolved = builder.resolve().unwrap();
    let text = String::from_utf8_lossy(resolved.text());
    assert_has(&text, "constant uchar WEIGHTS[2]");
    assert_has(&text, "// the quick header");
    // `present.h` was there. `site.h` was not, which leaves that question to the driver.
    assert_has(&text, "#if 1\n#line 6 \"k.cl\"\n// present.h was found");
    assert!(resolved.lacks_optional_header());
    assert_stored_as(&builder, "builder-1-macros");
}

#[test]
fn binary_with_hashed_variables_loads_only_under_the_same_ones() {
    let mock = Mock::new(&[]);
    mock.folder
        .write("k.clar", fixture("version-1-macros.clar"));
    for (value, origin) in [("own-secret", "from archive"), ("other", "from source")] {
        let mut build = Command::new(clprog_path());
        mock.prepare(build.args(["build", "k.clar"]), "name=Intel(R) OpenCL");
        assert_has(stdout_of(build.env("CL_CONFIG_A", value)), origin);
    }
}

#[test]
fn manifest_keeps_its_meaning() {
    let folder = Folder::with(&[("a.cl", ""), ("b.cl", "")]);
    let manifest = Manifest::open(folder.write("clprog.toml", fixture("manifest-1.toml"))).unwrap();
    let defaults = |language: &str| {
        let options = format!(r#"{language} -D "A=b c""#).parse().unwrap();
        let builder = ProgramBuilder::new()
            .include_dir(folder.path("inc"))
            .options(&options);
        let defines = [
            ("F(x)", "x"),
            ("FLAG", "1"),
            ("REAL", "0.5"),
            ("TEXT", "float"),
        ];
        builder
            .include_dir(folder.path("more"))
            .undefine("B")
            .defines(defines)
    };
    let one = defaults("")
        .define("WHOLE", -1)
        .include_dir(folder.path("own"));
    let one = one.options(&"-cl-std=CL3.0 -w".parse().unwrap());
    let one = one.file(folder.path("a.cl")).file(folder.path("b.cl"));
    let two = defaults("-cl-std=CL1.2")
        .define("WHOLE", 16)
        .file(folder.path("b.cl"));
    let programs: Vec<_> = manifest.programs().collect();
    assert_eq!(programs, [("one", &one), ("té two", &two)]);
}

/// Checks both directions in three formats: JSON stores the names of fields and variants, RON those
/// of types too, and postcard their order.
fn assert_stored_as<T: Serialize + DeserializeOwned + PartialEq + Debug>(value: &T, stem: &str) {
    let text = |extension| String::from_utf8(fixture(&format!("{stem}.{extension}"))).unwrap();

    assert_eq!(serde_json::from_str::<T>(&text("json")).unwrap(), *value);
    assert_eq!(
        serde_json::to_string(value).unwrap(),
        text("json").trim_end()
    );

    let style = ron::ser::PrettyConfig::new()
        .new_line("\n")
        .struct_names(true)
        .compact_arrays(true);
    assert_eq!(ron::from_str::<T>(&text("ron")).unwrap(), *value);
    assert_eq!(
        ron::ser::to_string_pretty(value, style).unwrap(),
        text("ron").trim_end()
    );

    let bytes = fixture(&format!("{stem}.postcard"));
    assert_eq!(postcard::from_bytes::<T>(&bytes).unwrap(), *value);
    assert_eq!(postcard::to_stdvec(value).unwrap(), bytes);
}

#[test]
fn options_keep_their_serde_shape() {
    assert_stored_as(&OPTIONS.parse::<BuildOptions>().unwrap(), "options-1");
}

#[test]
fn builder_keeps_its_serde_shape() {
    let builder = archive("version-1-source.clar")
        .builder()
        .file("extra file.cl")
        .source("text", b"caf\xe9".to_vec())
        .header("late.h", "x")
        .driver_includes(true);
    assert_stored_as(&builder, "builder-1");
}

#[test]
fn saved_builder_may_lack_fields_or_have_unknown_ones() {
    let read = |json| serde_json::from_str::<ProgramBuilder>(json).unwrap();
    assert_eq!(read("{}"), ProgramBuilder::new());
    assert_eq!(
        read(r#"{"sources": [{"file": "a.cl"}], "comment": 1}"#),
        ProgramBuilder::new().file("a.cl")
    );
    assert_eq!(
        read(r#"{"config": {"headers": [{"name": "h", "text": "typed by hand"}]}}"#),
        ProgramBuilder::new().header("h", "typed by hand")
    );
}
