//! Small SPIR-V modules, written out word by word.

/// `kernel void k(global int *o) { *o = C; }`, where C is specialization constant 3, by default 11.
pub fn module() -> Vec<u8> {
    module_with_default(11)
}

/// The same with another default.
pub fn module_with_default(default: u32) -> Vec<u8> {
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
    let instructions: [(u32, &[u32]); 12] = [
        (71, &[constant, 1, 3]),             // Decorate SpecId 3
        (19, &[void]),                       // TypeVoid
        (21, &[int, 32, 0]),                 // TypeInt
        (32, &[pointer, 5, int]),            // TypePointer CrossWorkgroup
        (33, &[signature, void, pointer]),   // TypeFunction
        (50, &[int, constant, default]),     // SpecConstant
        (54, &[void, kernel, 0, signature]), // Function
        (55, &[pointer, parameter]),         // FunctionParameter
        (248, &[label]),                     // Label
        (62, &[parameter, constant]),        // Store
        (253, &[]),                          // Return
        (56, &[]),                           // FunctionEnd
    ];
    assemble(kernel, bound, &instructions)
}

/// `global int n = C; kernel void k(global int *o, uint x) { *o = n += x; }`, with C as above. It
/// names no parameter.
pub fn module_with_a_variable() -> Vec<u8> {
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
    let instructions: [(u32, &[u32]); 18] = [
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
    assemble(kernel, bound, &instructions)
}

/// A module of these instructions, whose function `kernel` is the kernel `k`.
fn assemble(kernel: u32, bound: u32, instructions: &[(u32, &[u32])]) -> Vec<u8> {
    let start: [(u32, &[u32]); 4] = [
        (17, &[4]),                          // Capability Addresses
        (17, &[6]),                          // Capability Kernel
        (14, &[2, 2]),                       // MemoryModel Physical64 OpenCL
        (15, &[6, kernel, u32::from(b'k')]), // EntryPoint Kernel "k"
    ];
    let mut words = vec![0x0723_0203, 0x0001_0000, 0, bound, 0];
    for &(opcode, operands) in start.iter().chain(instructions) {
        words.push((operands.len() as u32 + 1) << 16 | opcode);
        words.extend(operands);
    }
    words.into_iter().flat_map(u32::to_le_bytes).collect()
}
