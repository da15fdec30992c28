//! Programs from SPIR-V.

use crate::{built, is};
use opencl_program::{BuildOptions, ErrorCode, ErrorKind, Program, device_info};
use opencl_tests::{context, kernel_writing, need, run, unsupported};

/// `kernel void k(global int *o) { *o = C; }`, where C is specialization constant 3, by default 11.
fn module() -> Vec<u8> {
    let [
        kernel,
        void,
        int,
        pointer,
        signature,
        constant,
        parameter,
        label,
        bound,
    ] = [1, 2, 3, 4, 5, 6, 7, 8, 9];
    let instructions: [(u32, &[u32]); 16] = [
        (17, &[4]),                          // Capability Addresses
        (17, &[6]),                          // Capability Kernel
        (14, &[2, 2]),                       // MemoryModel Physical64 OpenCL
        (15, &[6, kernel, u32::from(b'k')]), // EntryPoint Kernel "k"
        (71, &[constant, 1, 3]),             // Decorate SpecId 3
        (19, &[void]),                       // TypeVoid
        (21, &[int, 32, 0]),                 // TypeInt
        (32, &[pointer, 5, int]),            // TypePointer CrossWorkgroup
        (33, &[signature, void, pointer]),   // TypeFunction
        (50, &[int, constant, 11]),          // SpecConstant
        (54, &[void, kernel, 0, signature]), // Function
        (55, &[pointer, parameter]),         // FunctionParameter
        (248, &[label]),                     // Label
        (62, &[parameter, constant]),        // Store
        (253, &[]),                          // Return
        (56, &[]),                           // FunctionEnd
    ];
    assemble(bound, &instructions)
}

/// `global int n = C; kernel void k(global int *o, uint x) { *o = n += x; }`, with C as above. It
/// names no parameter.
fn module_with_a_variable() -> Vec<u8> {
    let [
        kernel,
        void,
        int,
        pointer,
        signature,
        constant,
        n,
        o,
        x,
        label,
        old,
        sum,
        bound,
    ] = std::array::from_fn(|index| index as u32 + 1);
    let instructions: [(u32, &[u32]); 22] = [
        (17, &[4]),                             // Capability Addresses
        (17, &[6]),                             // Capability Kernel
        (14, &[2, 2]),                          // MemoryModel Physical64 OpenCL
        (15, &[6, kernel, u32::from(b'k')]),    // EntryPoint Kernel "k"
        (5, &[n, u32::from(b'n')]),             // Name "n"
        (71, &[constant, 1, 3]),                // Decorate SpecId 3
        (19, &[void]),                          // TypeVoid
        (21, &[int, 32, 0]),                    // TypeInt
        (32, &[pointer, 5, int]),               // TypePointer CrossWorkgroup
        (33, &[signature, void, pointer, int]), // TypeFunction
        (50, &[int, constant, 11]),             // SpecConstant
        (59, &[pointer, n, 5, constant]),       // Variable CrossWorkgroup
        (54, &[void, kernel, 0, signature]),    // Function
        (55, &[pointer, o]),                    // FunctionParameter
        (55, &[int, x]),                        // FunctionParameter
        (248, &[label]),                        // Label
        (61, &[int, old, n]),                   // Load
        (128, &[int, sum, old, x]),             // IAdd
        (62, &[n, sum]),                        // Store
        (62, &[o, sum]),                        // Store
        (253, &[]),                             // Return
        (56, &[]),                              // FunctionEnd
    ];
    assemble(bound, &instructions)
}

fn assemble(bound: u32, instructions: &[(u32, &[u32])]) -> Vec<u8> {
    let mut words = vec![0x0723_0203, 0x0001_0000, 0, bound, 0];
    for &(opcode, operands) in instructions {
        words.push((operands.len() as u32 + 1) << 16 | opcode);
        words.extend(operands);
    }
    words.into_iter().flat_map(u32::to_le_bytes).collect()
}

#[test]
fn module_builds_with_its_constants() {
    let (context, options) = (need!(context()), BuildOptions::new());
    // SAFETY: the module is well-formed.
    let new_program = || unsafe { Program::from_il(&context, &module()) };
    if context.devices()[0]
        .info(device_info::IlVersion)
        .unwrap_or_default()
        .is_empty()
    {
        assert_eq!(new_program().unwrap_err().kind(), ErrorKind::Unsupported);
        return unsupported("SPIR-V");
    }
    let default = new_program().unwrap();
    default.build(None, &options).unwrap();
    assert_eq!(run(&default), 11);

    let program = new_program().unwrap();
    let unknown = program.set_specialization_constant(9, 1).unwrap_err();
    let code = if is(&context, "rusticl") {
        ErrorCode::INVALID_VALUE
    } else {
        ErrorCode::INVALID_SPEC_ID
    };
    assert_eq!(unknown.code(), Some(code));
    assert!(
        program.set_specialization_constant(3, 1_u64).is_err()
            && program.set_specialization_constant(3, ()).is_err()
    );
    program.set_specialization_constant(3, 42).unwrap();
    program.build(None, &options).unwrap();
    assert_eq!(run(&program), 42);
    match program
        .set_specialization_constant(3, 43)
        .and_then(|()| program.build(None, &options))
    {
        Ok(()) => assert_eq!(run(&program), 43),
        Err(error) => assert!(
            is(&context, "Intel") && error.kind() == ErrorKind::Unsupported,
            "{error}"
        ),
    }
}

#[test]
fn constant_on_a_source_program_never_reaches_the_driver() {
    let error = built(&need!(context()), &kernel_writing(1), "")
        .set_specialization_constant(1, 1)
        .unwrap_err();
    assert!(
        matches!(
            error.kind(),
            ErrorKind::InvalidInput | ErrorKind::Unsupported
        ),
        "{error}"
    );
}

#[test]
fn module_keeps_its_variables_and_has_its_arguments_checked() {
    let queue = need!(crate::queue());
    let context = queue.context();
    if !crate::applies(is(context, "Portable") && crate::release(context) >= 7) {
        return;
    }
    // SAFETY: the module is well-formed.
    let program = unsafe { Program::from_il(context, &module_with_a_variable()) }.unwrap();
    program.set_specialization_constant(3, 40).unwrap();
    program
        .build(None, &"-cl-kernel-arg-info".parse().unwrap())
        .unwrap();
    // It does not count until the next build.
    program.set_specialization_constant(3, 50).unwrap();
    program.binaries().unwrap();

    let kernel = program.kernel("k").unwrap();
    let out = opencl_program::Buffer::from_slice(context, &[0]).unwrap();
    // SAFETY: one work-item writes one element.
    let launch = |x| unsafe { queue.launch(&kernel, 1, &[&out, x]) };
    launch(&2_u32).unwrap();
    assert_eq!(queue.read(&out).unwrap(), [42]);
    opencl_tests::assert_wrong_argument(launch(&3_f32), 1);
}
