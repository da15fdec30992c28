//! `clprog kernels` on a real driver.

use crate::is;
use opencl_tests::{Folder, assert_has, clprog_path, context, need, stdout_of};
use serde_json::{Value, json};
use std::process::Command;

/// `crowded` keeps 400 values alive across a loop, which no GPU has the registers for.
const SOURCE: &str = r#"
__attribute__((reqd_work_group_size(8, 2, 1)))
kernel void small(global const float *in, global float *out, local int *scratch, uint n) {
    local float tile[16];
    tile[get_local_id(0) + 8 * get_local_id(1)] = in[get_global_id(0)];
    barrier(CLK_LOCAL_MEM_FENCE);
    out[get_global_id(0)] = tile[n];
}

#ifdef CROWDED
#define TEN(f, i) f(i##0) f(i##1) f(i##2) f(i##3) f(i##4) f(i##5) f(i##6) f(i##7) f(i##8) f(i##9)
#define FIFTY(f, i) TEN(f, i##0) TEN(f, i##1) TEN(f, i##2) TEN(f, i##3) TEN(f, i##4)
#define ALL(f) FIFTY(f, 1) FIFTY(f, 2) FIFTY(f, 3) FIFTY(f, 4) FIFTY(f, 5) FIFTY(f, 6) FIFTY(f, 7) FIFTY(f, 8)
#define LOAD(i) float v##i = own[i];
#define STEP(i) last = v##i = v##i * last + 1;
#define STORE(i) own[i] = v##i;
kernel void crowded(global float *values, uint n) {
    global float *own = values + 1000 * get_global_id(0);
    float last = own[0];
    ALL(LOAD)
    for (uint i = 0; i < n; i++) { ALL(STEP) }
    ALL(STORE)
}
#endif
"#;

#[test]
fn each_kernels_needs_are_listed_and_what_the_driver_hides_is_unknown() {
    let context = need!(context());
    let folder = Folder::with(&[("k.cl", SOURCE)]);
    let has_registers = is(&context, "NVIDIA") || is(&context, "AMD");
    let has_spills = has_registers
        || is(&context, "Intel(R) OpenCL HD")
        || is(&context, "Intel(R) OpenCL Graphics");
    let clprog = |arguments: &str| {
        let mut command = Command::new(clprog_path());
        command
            .current_dir(folder.path(""))
            .args(arguments.split(' '));
        stdout_of(command.args(has_spills.then_some("-DCROWDED")))
    };
    let line: Value = serde_json::from_str(&clprog("kernels k.cl --json")).unwrap();
    let kernels = line["kernels"].as_array().unwrap();
    let small = kernels.last().unwrap();
    println!("{small}");
    // Clover has OpenCL 1.1, which does not describe parameters.
    let types = ["global const float*", "global float*", "local int*", "uint"];
    let described = ["in", "out", "scratch", "n"].into_iter().zip(types);
    let described = described.map(|(name, type_name)| match is(&context, "Clover") {
        true => json!({"name": null, "type": null}),
        false => json!({"name": name, "type": type_name}),
    });
    assert_eq!(small["parameters"], Value::from_iter(described));
    assert_eq!(small["required_group"], json!([8, 2, 1]));
    assert!(small["largest_group"].as_u64().unwrap() >= 16);
    match small["local_bytes"].as_u64() {
        // A driver may add a few bytes of its own.
        Some(bytes) => assert!((64..=128).contains(&bytes), "{small}"),
        None => assert!(is(&context, "Clover")),
    }
    let hides_private = ["Portable", "Clover", "Oclgrind"].map(|name| is(&context, name));
    assert_eq!(
        small["private_bytes"].is_null(),
        hides_private.contains(&true)
    );
    assert_eq!(small["registers"].is_null(), !has_registers);
    assert_eq!(small["spill_bytes"].as_u64(), has_spills.then_some(0));
    if has_spills {
        let crowded = &kernels[0];
        println!("{crowded}");
        assert!(crowded["spill_bytes"].as_u64().unwrap() > 100);
        assert!(!has_registers || crowded["registers"].as_u64() > small["registers"].as_u64());
    }
    if !has_registers {
        assert_has(clprog("kernels k.cl"), "registers       unknown");
    }
}
