//! tmp
#[path = "../../opencl-sys/generator/mod.rs"]
#[allow(dead_code)]
mod generator;
fn main() {
    let b = generator::generate("target/deps/headers/include".as_ref(), "target/regen".as_ref()).unwrap();
    std::fs::write("opencl-sys/src/bindings/core.rs", b.core.print()).unwrap();
    std::fs::write("opencl-sys/src/bindings/extensions.rs", b.extensions.print()).unwrap();
}
