//! Builders and options as values.

use opencl_program::{
    BuildFlag, BuildOptions, Cache, ErrorKind, LanguageVersion, MacroValue, ProgramBuilder,
};
use opencl_tests::assert_has;
use std::collections::{HashMap, HashSet};

fn full() -> ProgramBuilder {
    ProgramBuilder::new()
        .file("a.cl")
        .source("b", "x")
        .flag(BuildFlag::MadEnable)
        .define("N", 2)
        .include_dir("in c")
        .header("h.h", "y")
}

#[test]
fn later_options_replace_a_builders_language() {
    let later: BuildOptions = "-cl-std=CL3.0".parse().unwrap();
    let first = ProgramBuilder::new().language(LanguageVersion::Cl1_2);
    assert_eq!(
        first.clone().options(&later),
        ProgramBuilder::new().options(&later)
    );
    assert_eq!(first.clone().options(&BuildOptions::new()), first);
}

#[test]
fn builder_is_a_value_that_prints_and_resets() {
    assert_eq!(
        full().to_string(),
        "a.cl b -cl-mad-enable -D N=2 -I \"in c\" [header h.h]"
    );
    assert_eq!(
        full().without_sources().without_flags().to_string(),
        "-D N=2 -I \"in c\" [header h.h]"
    );
    assert_eq!(
        full().without_defines().without_includes().to_string(),
        "a.cl b -cl-mad-enable"
    );
    assert_eq!(full().devices(&[]).without_devices(), full());
    assert_eq!(
        full().without_configuration().without_sources(),
        ProgramBuilder::new()
    );
    assert_eq!(
        HashSet::from([full(), full(), full().define("N", 3)]).len(),
        2
    );
    let map: HashMap<String, i32> = (0..20).map(|n| (format!("M{n}"), n)).collect();
    assert_eq!(
        full().defines(map.clone()),
        full().defines(map.into_iter().collect::<HashMap<_, _>>())
    );
}

#[test]
fn configuration_round_trips_through_serde_without_what_is_local() {
    let json = serde_json::to_string(&full().cache(Cache::at("secret"))).unwrap();
    assert_eq!(
        serde_json::from_str::<ProgramBuilder>(&json).unwrap(),
        full()
    );
    let written = r#"[{"flag":"-w"},{"define":{"name":"A","value":"1"}},{"undefine":"B"},{"include_dir":"c"}]"#;
    assert_eq!(
        serde_json::to_string(&"-w -DA -UB -Ic".parse::<BuildOptions>().unwrap()).unwrap(),
        written
    );
    // SAFETY: no driver gets it.
    assert!(serde_json::to_string(&unsafe { BuildOptions::new().unchecked("word") }).is_err());
    assert!(serde_json::from_str::<BuildOptions>(r#"[{"unchecked":"word"}]"#).is_err());
}

#[test]
fn option_strings_parse_to_the_typed_options() {
    let parsed: BuildOptions =
        r#"-cl-std=CL1.2 -D A={0,1} -DB -D "C=a b" -DS=\"s\" -I C:\dir -I"a b""#
            .parse()
            .unwrap();
    let typed = BuildOptions::new()
        .language(LanguageVersion::Cl2_0)
        .language(LanguageVersion::Cl1_2);
    let typed = typed
        .define("A", "{0,1}")
        .define("B", true)
        .define("C", "a b")
        .define("S", "\"s\"");
    assert_eq!(parsed, typed.include_dir(r"C:\dir").include_dir("a b"));
}

#[test]
fn options_that_would_crash_a_driver_are_refused_by_name() {
    let cases = [
        ("-w word", "`word` is not an option"),
        ("-DX=3 + 4", "`+` is not an option"),
        ("-w -D", "`-D` has nothing after it"),
        ("-I -w", "`-I` has nothing after it"),
        ("-D \"X=a", "never closed"),
        ("-w\0", "a NUL"),
        ("-D 1X", "not a macro name"),
        ("-include", "BuildOptions::unchecked"),
    ];
    for (text, message) in cases {
        let error = text.parse::<BuildOptions>().unwrap_err();
        assert_eq!(error.kind(), ErrorKind::InvalidInput);
        assert_has(error, message);
    }
    for (name, value) in [("A\n#error", "1"), ("A", "/*"), ("A", "\0")] {
        assert_eq!(
            ProgramBuilder::new()
                .source("k", "")
                .define(name, value)
                .resolve()
                .unwrap_err()
                .kind(),
            ErrorKind::InvalidInput
        );
    }
}

#[test]
fn numbers_keep_their_kind() {
    let values: [&dyn MacroValue; 6] = [
        &2.0_f32,
        &2.0_f64,
        &1e-30_f32,
        &f32::NEG_INFINITY,
        &-3,
        &false,
    ];
    assert_eq!(
        values.map(MacroValue::to_code),
        ["2.0f", "2.0", "1e-30f", "-INFINITY", "-3", "0"]
    );
}
