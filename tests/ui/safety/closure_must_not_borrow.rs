use opencl_program::{BuildOptions, Program};

fn start(program: &Program) {
    let local = String::new();
    drop(program.build_async(None, &BuildOptions::new(), |_| println!("{local}")));
}

fn main() {
    let _ = start;
}
