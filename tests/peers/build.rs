//! Compiles the C side of the call benchmark.

fn main() {
    println!("cargo::rerun-if-changed=src/linked.c");
    cc::Build::new()
        .file("src/linked.c")
        .opt_level(2)
        .compile("linked");
}
