//! What generated Rust states is true, in random programs that depend on defines and devices.

use crate::typed::{PLAIN, run_under_clippy};
use crate::{Package, scratch};
use opencl_program::{Bindings, Device, ProgramBuilder};
use opencl_tests::{assert_has, libclang, need, quick_or_full, random_families};
use std::{env, fs};

/// `OPENCL_TEST_SEED` gives other programs. The executable stays as `target/tmp/families`, which
/// `cargo xtask test outside` then runs on every driver.
#[test]
fn what_rust_states_is_true_or_the_build_is_refused() {
    need!(Device::preferred());
    need!(libclang());
    let seed: u64 = env::var("OPENCL_TEST_SEED").map_or(0, |seed| seed.parse().unwrap());
    let count = quick_or_full(8, 64);
    let app = Package::new(PLAIN, &[("src/main.rs", "")]);
    let generate = |index| random_families::generate(seed * count + index, 24, index % 4 != 3);
    let programs: Vec<_> = (0..count).map(generate).collect();
    // They stay, so that a failure can be looked into.
    let sources = scratch("family-sources");
    fs::create_dir_all(&sources).unwrap();
    let mut bindings = Bindings::new();
    for (index, program) in programs.iter().enumerate() {
        let file = sources.join(format!("p{index}.cl"));
        fs::write(&file, &program.source).unwrap();
        bindings = bindings.family(
            format!("p{index}"),
            ProgramBuilder::new().file(file),
            random_families::varies(),
        );
    }
    let code = bindings
        .generate(app.folder.path("src/kernels.rs"))
        .unwrap();
    code.save().unwrap();
    for warning in code.warnings() {
        let reasons = ["one way where", "on the devices that have it"];
        assert!(
            reasons
                .iter()
                .any(|reason| warning.message().contains(reason)),
            "{warning}"
        );
    }

    let (mut cases, mut functions) = (String::new(), String::new());
    let modules = code.text().split("pub mod ").skip(1);
    for (index, (program, module)) in programs.iter().zip(modules).enumerate() {
        let scalar = ["f32", "i16", "i16"][index % 3];
        cases += &format!(
            "Case {{ builder: kernels::p{index}::Kernels::<{scalar}>::builder, stated: p{index}::<{scalar}>, slots: {}, is_portable: {} }},\n",
            program.slots(),
            program.is_portable
        );
        functions += &format!(
            "fn p{index}<T: kernels::p{index}::TType>(queue: &Queue, program: Program, has_parameters: bool) -> Stated {{
use kernels::p{index}::*;
let kernels = Kernels::<T>::from_program(program)?;
{}}}\n",
            program.rust(module)
        );
    }
    let start = include_str!("families_main.rs.in");
    app.folder.write(
        "src/main.rs",
        format!("{start}const PROGRAMS: &[Case] = &[{cases}];\n{functions}"),
    );
    assert_has(run_under_clippy(&app, "run -q"), "facts agree");
    fs::copy(scratch("outside").join("debug/app"), scratch("families")).unwrap();
}
