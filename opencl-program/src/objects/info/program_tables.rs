//! The spec table for programs and kernels.

use super::*;
use opencl_program_derive::InfoTable;

/// What [`Program::info`] can ask.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, InfoTable)]
#[info(module = program_info)]
#[non_exhaustive]
pub enum ProgramInfo {
    /// The driver's count, good only for finding leaks.
    #[info(CL_PROGRAM_REFERENCE_COUNT, u32, "1.0")]
    ReferenceCount,
    /// The program's context.
    #[info(CL_PROGRAM_CONTEXT, Context, "1.0")]
    Context,
    /// How many devices it has.
    #[info(CL_PROGRAM_NUM_DEVICES, u32, "1.0")]
    NumDevices,
    /// Its devices.
    #[info(CL_PROGRAM_DEVICES, Vec<Device>, "1.0")]
    Devices,
    /// Its source; empty if it came from a binary or the cache.
    #[info(CL_PROGRAM_SOURCE, String, "1.0")]
    Source,
    /// The size of each device's binary; 0 where there is none.
    #[info(CL_PROGRAM_BINARY_SIZES, Vec<usize>, "1.0")]
    BinarySizes,
    /// Each device's binary; empty where there is none.
    #[info(CL_PROGRAM_BINARIES, Vec<Vec<u8>>, "1.0")]
    Binaries,
    /// How many kernels it has.
    #[info(CL_PROGRAM_NUM_KERNELS, usize, "1.2")]
    NumKernels,
    /// The names of its kernels, sorted.
    #[info(CL_PROGRAM_KERNEL_NAMES, Vec<String>, "1.2")]
    KernelNames,
    /// The module that it was made from, if any.
    #[info(CL_PROGRAM_IL, Vec<u8>, "2.1")]
    Il,
    /// Whether it has global constructors.
    #[info(CL_PROGRAM_SCOPE_GLOBAL_CTORS_PRESENT, bool, "2.2")]
    ScopeGlobalCtorsPresent,
    /// Whether it has global destructors.
    #[info(CL_PROGRAM_SCOPE_GLOBAL_DTORS_PRESENT, bool, "2.2")]
    ScopeGlobalDtorsPresent,
}

/// What [`Program::build_info`] can ask about one device.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, InfoTable)]
#[info(module = build_info)]
#[non_exhaustive]
pub enum BuildInfo {
    /// How the last build, compile or link went.
    #[info(CL_PROGRAM_BUILD_STATUS, BuildStatus, "1.0")]
    Status,
    /// The options that it was given.
    #[info(CL_PROGRAM_BUILD_OPTIONS, String, "1.0")]
    Options,
    /// What the compiler wrote.
    #[info(CL_PROGRAM_BUILD_LOG, BuildLog, "1.0")]
    Log,
    /// What kind of binary there is.
    #[info(CL_PROGRAM_BINARY_TYPE, BinaryType, "1.2")]
    BinaryType,
    /// The bytes of all program-scope variables.
    #[info(CL_PROGRAM_BUILD_GLOBAL_VARIABLE_TOTAL_SIZE, usize, "2.0")]
    GlobalVariableTotalSize,
}

/// What [`Kernel::info`] can ask.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, InfoTable)]
#[info(module = kernel_info)]
#[non_exhaustive]
pub enum KernelInfo {
    /// The kernel's name.
    #[info(CL_KERNEL_FUNCTION_NAME, String, "1.0")]
    FunctionName,
    /// How many parameters it has.
    #[info(CL_KERNEL_NUM_ARGS, u32, "1.0")]
    NumArgs,
    /// The driver's count, good only for finding leaks.
    #[info(CL_KERNEL_REFERENCE_COUNT, u32, "1.0")]
    ReferenceCount,
    /// Its context.
    #[info(CL_KERNEL_CONTEXT, Context, "1.0")]
    Context,
    /// Its program.
    #[info(CL_KERNEL_PROGRAM, Program, "1.0")]
    Program,
    /// Its `__attribute__`s.
    #[info(CL_KERNEL_ATTRIBUTES, String, "1.2")]
    Attributes,
}

/// What [`Kernel::arg_info`] can ask about one parameter.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, InfoTable)]
#[info(module = arg_info)]
#[non_exhaustive]
pub enum ArgInfo {
    /// Its address space.
    #[info(CL_KERNEL_ARG_ADDRESS_QUALIFIER, AddressQualifier, "1.2")]
    AddressQualifier,
    /// How an image or pipe may be used.
    #[info(CL_KERNEL_ARG_ACCESS_QUALIFIER, AccessQualifier, "1.2")]
    AccessQualifier,
    /// Its type, without qualifiers.
    #[info(CL_KERNEL_ARG_TYPE_NAME, String, "1.2")]
    TypeName,
    /// Its `const`, `restrict`, `volatile` and `pipe`.
    #[info(CL_KERNEL_ARG_TYPE_QUALIFIER, TypeQualifiers, "1.2")]
    TypeQualifier,
    /// Its name.
    #[info(CL_KERNEL_ARG_NAME, String, "1.2")]
    Name,
}

/// What [`Kernel::work_group_info`] can ask about one device.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, InfoTable)]
#[info(module = work_group_info)]
#[non_exhaustive]
pub enum WorkGroupInfo {
    /// The most work-items in a group of this kernel.
    #[info(CL_KERNEL_WORK_GROUP_SIZE, usize, "1.0")]
    WorkGroupSize,
    /// Its `reqd_work_group_size`, or zeros.
    #[info(CL_KERNEL_COMPILE_WORK_GROUP_SIZE, [usize; 3], "1.0")]
    CompileWorkGroupSize,
    /// The bytes of local memory that it uses.
    #[info(CL_KERNEL_LOCAL_MEM_SIZE, u64, "1.0")]
    LocalMemSize,
    /// What a work-group's size is best a multiple of.
    #[info(CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE, usize, "1.1")]
    PreferredWorkGroupSizeMultiple,
    /// The bytes of private memory of each work-item.
    #[info(CL_KERNEL_PRIVATE_MEM_SIZE, u64, "1.1")]
    PrivateMemSize,
    /// The largest launch of a built-in kernel, or on a custom device.
    #[info(CL_KERNEL_GLOBAL_WORK_SIZE, [usize; 3], "1.2")]
    GlobalWorkSize,
}

/// What [`Kernel::sub_group_info`] can ask about one device.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, InfoTable)]
#[info(module = sub_group_info)]
#[non_exhaustive]
pub enum SubGroupInfo {
    /// The largest sub-group. The input is a local size.
    #[info(CL_KERNEL_MAX_SUB_GROUP_SIZE_FOR_NDRANGE, usize, "2.1")]
    MaxSubGroupSizeForNdrange,
    /// The sub-groups in a work-group. The input is a local size.
    #[info(CL_KERNEL_SUB_GROUP_COUNT_FOR_NDRANGE, usize, "2.1")]
    SubGroupCountForNdrange,
    /// A local size with that many sub-groups. The input is one count.
    #[info(CL_KERNEL_LOCAL_SIZE_FOR_SUB_GROUP_COUNT, [usize; 3], "2.1")]
    LocalSizeForSubGroupCount,
    /// The most sub-groups in a work-group.
    #[info(CL_KERNEL_MAX_NUM_SUB_GROUPS, usize, "2.1")]
    MaxNumSubGroups,
    /// The number of sub-groups that the source requires, or 0.
    #[info(CL_KERNEL_COMPILE_NUM_SUB_GROUPS, usize, "2.1")]
    CompileNumSubGroups,
}
