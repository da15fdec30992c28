use opencl_program::*;

fn calls(context: &Context, queue: &Queue, kernel: &Kernel, archive: &Archive) {
    let _ = Library::open("any.so");
    let _ = Program::from_binaries::<&[u8]>(context, &[]);
    let _ = Program::from_il(context, &[]);
    let _ = Program::from_raw(context, std::ptr::null_mut());
    let _ = Kernel::retain_raw(kernel.program(), std::ptr::null_mut());
    let _ = BuildOptions::new().unchecked("word");
    let _ = archive.builder_with_binaries();
    let _ = queue.launch(kernel, 1, &[]);
    let _ = queue.launch_builder(kernel, 1).launch();
    let _ = queue.launch_builder(kernel, 1).launch_with_event();
    let _ = queue.launch_builder(kernel, 1).time(1);
    let _ = RawArg::value(&0);
    let _ = RawArg::svm(&0);
    let _ = ProgramBuilder::new().spirv("k.spv", []);
    let _ = ProgramBuilder::new().spirv_file("k.spv");
}

fn main() {
    let _ = calls;
}
