//! Program-scope variables, which PoCL 7 spoils when it is asked for a binary.

use crate::{applies, is, runs_alone};
use opencl_program::{Archive, BuildOptions, Context, Program, program_info};
use opencl_tests::{Folder, context, kernel_writing, need, run, unsupported};

#[test]
fn taking_a_binary_leaves_program_scope_variables_whole() {
    let context = need!(context());
    let source = format!("global int n = 5;\n{}", kernel_writing("++n"));
    let options: BuildOptions = "-cl-std=CL3.0".parse().unwrap();
    let thin = Program::from_sources(&context, &[&source]).unwrap();
    if thin.build(None, &options).is_err() {
        return unsupported("program-scope variables");
    }
    thin.info(program_info::BinarySizes).unwrap();
    assert_eq!(run(&thin), 6);

    let folder = Folder::with(&[("k.cl", &source)]);
    let builder = folder.builder("k.cl").options(&options);
    let archived = builder
        .clone()
        .cache(opencl_program::Cache::off())
        .build(&context)
        .unwrap();
    Archive::new(&builder)
        .unwrap()
        .add_binaries(&archived)
        .unwrap();
    let [saved, loaded] = [(); 2].map(|()| builder.build(&context).unwrap());
    assert_eq!(
        [archived, saved, loaded].map(|program| run(&program)),
        [6; 3]
    );
}

#[test]
fn binary_is_of_the_headers_that_were_built() {
    let context = need!(context());
    let options: BuildOptions = "-cl-std=CL3.0".parse().unwrap();
    let source = format!(
        "#include \"v.h\"\n#include <w.h>\nglobal int n = V + W;\n{}",
        kernel_writing("++n")
    );
    let folder = Folder::with(&[("k.cl", &source), ("v.h", "#define V 5")]);
    let builder = folder
        .builder("k.cl")
        .header("w.h", "#define W 10")
        .options(&options)
        .driver_includes(true);
    let Ok(program) = builder.build(&context) else {
        return unsupported("program-scope variables");
    };
    folder.write("v.h", "#define V 7");
    // SAFETY: the driver has just given them out.
    let loaded = unsafe { Program::from_binaries(&context, &program.binaries().unwrap()) }.unwrap();
    loaded.build(None, &options).unwrap();
    assert_eq!([run(&program), run(&loaded)], [16; 2]);
}

/// Links a program with a variable, asks for its binary, and runs it.
fn check_linked_program(context: &Context) {
    let source = format!("global int n = 5;\n{}", kernel_writing("++n"));
    let object = Program::from_sources(context, &[&source]).unwrap();
    if object
        .compile(None, &"-cl-std=CL3.0".parse().unwrap(), &[])
        .is_err()
    {
        return unsupported("program-scope variables");
    }
    let linked = Program::link(&[object], None, &BuildOptions::new()).unwrap();
    assert!(!linked.binaries().unwrap()[0].1.is_empty());
    assert_eq!(run(&linked), 6);
}

#[test]
fn binary_of_a_linked_program_leaves_its_variables_whole() {
    check_linked_program(&need!(context()));
}

#[test]
fn renamed_pocl_keeps_its_guards() {
    let context = need!(context());
    let is_pocl = context
        .platform()
        .info(opencl_program::platform_info::Vendor)
        .unwrap()
        == "The pocl project";
    // PoCL's manual suggests this name. PoCL 3.1 cannot be renamed.
    let renamed = [("POCL_PLATFORM_NAME_OVERRIDE", "Intel(R) OpenCL")];
    if applies(is_pocl && crate::release(&context) > 5) && runs_alone(&renamed) {
        assert!(is(&context, "Intel"));
        check_linked_program(&context);
    }
}
