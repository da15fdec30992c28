//! OpenCL's status codes.

use super::kind::ErrorKind;
use crate::open_enum::open_enum;

open_enum! {
    /// A status from a driver.
    ErrorCode(i32) {
        SUCCESS = CL_SUCCESS,
        DEVICE_NOT_FOUND = CL_DEVICE_NOT_FOUND,
        DEVICE_NOT_AVAILABLE = CL_DEVICE_NOT_AVAILABLE,
        COMPILER_NOT_AVAILABLE = CL_COMPILER_NOT_AVAILABLE,
        MEM_OBJECT_ALLOCATION_FAILURE = CL_MEM_OBJECT_ALLOCATION_FAILURE,
        OUT_OF_RESOURCES = CL_OUT_OF_RESOURCES,
        OUT_OF_HOST_MEMORY = CL_OUT_OF_HOST_MEMORY,
        PROFILING_INFO_NOT_AVAILABLE = CL_PROFILING_INFO_NOT_AVAILABLE,
        MEM_COPY_OVERLAP = CL_MEM_COPY_OVERLAP,
        IMAGE_FORMAT_MISMATCH = CL_IMAGE_FORMAT_MISMATCH,
        IMAGE_FORMAT_NOT_SUPPORTED = CL_IMAGE_FORMAT_NOT_SUPPORTED,
        BUILD_PROGRAM_FAILURE = CL_BUILD_PROGRAM_FAILURE,
        MAP_FAILURE = CL_MAP_FAILURE,
        MISALIGNED_SUB_BUFFER_OFFSET = CL_MISALIGNED_SUB_BUFFER_OFFSET,
        EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST = CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST,
        COMPILE_PROGRAM_FAILURE = CL_COMPILE_PROGRAM_FAILURE,
        LINKER_NOT_AVAILABLE = CL_LINKER_NOT_AVAILABLE,
        LINK_PROGRAM_FAILURE = CL_LINK_PROGRAM_FAILURE,
        DEVICE_PARTITION_FAILED = CL_DEVICE_PARTITION_FAILED,
        KERNEL_ARG_INFO_NOT_AVAILABLE = CL_KERNEL_ARG_INFO_NOT_AVAILABLE,
        INVALID_VALUE = CL_INVALID_VALUE,
        INVALID_DEVICE_TYPE = CL_INVALID_DEVICE_TYPE,
        INVALID_PLATFORM = CL_INVALID_PLATFORM,
        INVALID_DEVICE = CL_INVALID_DEVICE,
        INVALID_CONTEXT = CL_INVALID_CONTEXT,
        INVALID_QUEUE_PROPERTIES = CL_INVALID_QUEUE_PROPERTIES,
        INVALID_COMMAND_QUEUE = CL_INVALID_COMMAND_QUEUE,
        INVALID_HOST_PTR = CL_INVALID_HOST_PTR,
        INVALID_MEM_OBJECT = CL_INVALID_MEM_OBJECT,
        INVALID_IMAGE_FORMAT_DESCRIPTOR = CL_INVALID_IMAGE_FORMAT_DESCRIPTOR,
        INVALID_IMAGE_SIZE = CL_INVALID_IMAGE_SIZE,
        INVALID_SAMPLER = CL_INVALID_SAMPLER,
        INVALID_BINARY = CL_INVALID_BINARY,
        INVALID_BUILD_OPTIONS = CL_INVALID_BUILD_OPTIONS,
        INVALID_PROGRAM = CL_INVALID_PROGRAM,
        INVALID_PROGRAM_EXECUTABLE = CL_INVALID_PROGRAM_EXECUTABLE,
        INVALID_KERNEL_NAME = CL_INVALID_KERNEL_NAME,
        INVALID_KERNEL_DEFINITION = CL_INVALID_KERNEL_DEFINITION,
        INVALID_KERNEL = CL_INVALID_KERNEL,
        INVALID_ARG_INDEX = CL_INVALID_ARG_INDEX,
        INVALID_ARG_VALUE = CL_INVALID_ARG_VALUE,
        INVALID_ARG_SIZE = CL_INVALID_ARG_SIZE,
        INVALID_KERNEL_ARGS = CL_INVALID_KERNEL_ARGS,
        INVALID_WORK_DIMENSION = CL_INVALID_WORK_DIMENSION,
        INVALID_WORK_GROUP_SIZE = CL_INVALID_WORK_GROUP_SIZE,
        INVALID_WORK_ITEM_SIZE = CL_INVALID_WORK_ITEM_SIZE,
        INVALID_GLOBAL_OFFSET = CL_INVALID_GLOBAL_OFFSET,
        INVALID_EVENT_WAIT_LIST = CL_INVALID_EVENT_WAIT_LIST,
        INVALID_EVENT = CL_INVALID_EVENT,
        INVALID_OPERATION = CL_INVALID_OPERATION,
        INVALID_GL_OBJECT = CL_INVALID_GL_OBJECT,
        INVALID_BUFFER_SIZE = CL_INVALID_BUFFER_SIZE,
        INVALID_MIP_LEVEL = CL_INVALID_MIP_LEVEL,
        INVALID_GLOBAL_WORK_SIZE = CL_INVALID_GLOBAL_WORK_SIZE,
        INVALID_PROPERTY = CL_INVALID_PROPERTY,
        INVALID_IMAGE_DESCRIPTOR = CL_INVALID_IMAGE_DESCRIPTOR,
        INVALID_COMPILER_OPTIONS = CL_INVALID_COMPILER_OPTIONS,
        INVALID_LINKER_OPTIONS = CL_INVALID_LINKER_OPTIONS,
        INVALID_DEVICE_PARTITION_COUNT = CL_INVALID_DEVICE_PARTITION_COUNT,
        INVALID_PIPE_SIZE = CL_INVALID_PIPE_SIZE,
        INVALID_DEVICE_QUEUE = CL_INVALID_DEVICE_QUEUE,
        INVALID_SPEC_ID = CL_INVALID_SPEC_ID,
        MAX_SIZE_RESTRICTION_EXCEEDED = CL_MAX_SIZE_RESTRICTION_EXCEEDED,
        PLATFORM_NOT_FOUND_KHR = CL_PLATFORM_NOT_FOUND_KHR,
    }
}

/// NVIDIA's status for every error of the GPU itself.
const NVIDIA_GPU_ERROR: ErrorCode = ErrorCode::from_raw(-9999);

/// It is ready to follow a code's name.
pub const KERNEL_FAULT: &str = ": a kernel has faulted, most often by reaching outside its buffers. \
    The context is lost with all its buffers, and the process may have to start again to get another";

impl ErrorCode {
    /// The kind of the error for a call that returns it.
    pub(crate) fn kind(self) -> ErrorKind {
        match self {
            Self::MEM_OBJECT_ALLOCATION_FAILURE => ErrorKind::OutOfDeviceMemory,
            NVIDIA_GPU_ERROR => ErrorKind::KernelFault,
            Self::INVALID_ARG_INDEX
            | Self::INVALID_ARG_VALUE
            | Self::INVALID_ARG_SIZE
            | Self::INVALID_KERNEL_ARGS => ErrorKind::KernelArgument,
            Self::INVALID_WORK_DIMENSION
            | Self::INVALID_WORK_GROUP_SIZE
            | Self::INVALID_WORK_ITEM_SIZE
            | Self::INVALID_GLOBAL_WORK_SIZE
            | Self::INVALID_GLOBAL_OFFSET => ErrorKind::WorkSize,
            _ => ErrorKind::Driver,
        }
    }

    /// What most often lies behind the code, ready to follow its name.
    pub(crate) fn likely_cause(self) -> &'static str {
        match self {
            NVIDIA_GPU_ERROR => KERNEL_FAULT,
            Self::OUT_OF_HOST_MEMORY => ": the process is out of memory",
            Self::OUT_OF_RESOURCES => {
                ": the device ran out of memory or registers, or an earlier kernel faulted"
            }
            Self::MEM_OBJECT_ALLOCATION_FAILURE => ": the device is out of memory",
            Self::DEVICE_NOT_AVAILABLE => ": the device is in exclusive use, or was lost",
            Self::COMPILER_NOT_AVAILABLE | Self::LINKER_NOT_AVAILABLE => {
                ": the device takes only binaries"
            }
            Self::KERNEL_ARG_INFO_NOT_AVAILABLE => {
                ": build from source with `BuildFlag::KernelArgInfo`"
            }
            Self::INVALID_BINARY => {
                ": the binary is for another device or driver version, or is damaged"
            }
            Self::INVALID_BUILD_OPTIONS
            | Self::INVALID_COMPILER_OPTIONS
            | Self::INVALID_LINKER_OPTIONS => ": the driver does not know one of the options",
            Self::INVALID_PROGRAM_EXECUTABLE => ": the program is not built for the device",
            Self::INVALID_KERNEL_NAME => {
                ": there is no such kernel, or it calls a function that is not defined"
            }
            Self::INVALID_KERNEL_DEFINITION => ": the kernel's parameters differ between devices",
            Self::INVALID_KERNEL_ARGS => {
                ": on NVIDIA, a parameter that has had shared virtual memory takes no buffer \
                 again, so get a new `Kernel`"
            }
            Self::INVALID_ARG_SIZE => ": the value's size is not the parameter's",
            Self::INVALID_ARG_VALUE | Self::INVALID_MEM_OBJECT => {
                ": the parameter takes another kind of argument"
            }
            Self::INVALID_WORK_GROUP_SIZE | Self::INVALID_WORK_ITEM_SIZE => {
                ": the local size must divide the global size, fit the device and \
                 match `reqd_work_group_size`. `WorkSize::covering` rounds up to whole groups"
            }
            Self::INVALID_GLOBAL_WORK_SIZE => ": the global size is too large for the device",
            Self::INVALID_BUFFER_SIZE => ": the size is above the device's largest allocation",
            Self::INVALID_SPEC_ID => ": the module has no specialization constant with that number",
            Self::INVALID_OPERATION => ": the driver or the object's state does not allow the call",
            Self::INVALID_VALUE => {
                ": the driver does not accept an argument, or does not know the query"
            }
            _ => "",
        }
    }
}
