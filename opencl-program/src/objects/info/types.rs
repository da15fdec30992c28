//! C's enums and bit masks. A value that we do not know is kept, and is no error.

use super::call::{GetInfo, InfoCall};
use super::info_type::InfoType;
use super::value::InfoValue;
use crate::error::Result;
use crate::open_enum::open_enum;
use opencl_sys as sys;

/// Makes a type that wraps one number the answer of a query.
macro_rules! impl_info_type {
    ($name:ident, $from_raw:ident, $print:expr) => {
        impl InfoType for $name {
            #[inline]
            fn read(call: &InfoCall<impl GetInfo>) -> Result<Self> {
                call.read_scalar().map(Self::$from_raw)
            }

            fn into_value(self) -> InfoValue {
                InfoValue::Text($print(&self))
            }
        }
    };
}
pub(super) use impl_info_type;

macro_rules! enums {
    ($($(#[$meta:meta])* $name:ident($raw:ty) $rows:tt)*) => {$(
        open_enum! { $(#[$meta])* $name($raw) $rows }
        impl_info_type!($name, from_raw, ToString::to_string);
    )*};
}
pub(super) use enums;

macro_rules! masks {
    ($($(#[$meta:meta])* $name:ident { $($flag:ident = $constant:ident,)* })*) => {$(
        bitflags::bitflags! {
            $(#[$meta])*
            #[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
            pub struct $name: u64 {$(
                #[doc = concat!("`", stringify!($constant), "`.")]
                const $flag = sys::$constant;
            )*}
        }
        impl_info_type!($name, from_bits_retain, |mask: &Self| mask.0.to_string());
    )*};
}
pub(super) use masks;

enums! {
    /// How a program's last build went on one device.
    BuildStatus(i32) {
        SUCCESS = CL_BUILD_SUCCESS,
        NONE = CL_BUILD_NONE,
        ERROR = CL_BUILD_ERROR,
        IN_PROGRESS = CL_BUILD_IN_PROGRESS,
    }
    /// What a program holds for one device.
    BinaryType(u32) {
        NONE = CL_PROGRAM_BINARY_TYPE_NONE,
        COMPILED_OBJECT = CL_PROGRAM_BINARY_TYPE_COMPILED_OBJECT,
        LIBRARY = CL_PROGRAM_BINARY_TYPE_LIBRARY,
        EXECUTABLE = CL_PROGRAM_BINARY_TYPE_EXECUTABLE,
    }
    /// The address space of a kernel's parameter.
    AddressQualifier(u32) {
        GLOBAL = CL_KERNEL_ARG_ADDRESS_GLOBAL,
        LOCAL = CL_KERNEL_ARG_ADDRESS_LOCAL,
        CONSTANT = CL_KERNEL_ARG_ADDRESS_CONSTANT,
        PRIVATE = CL_KERNEL_ARG_ADDRESS_PRIVATE,
    }
    /// How a kernel may use an image or pipe.
    AccessQualifier(u32) {
        READ_ONLY = CL_KERNEL_ARG_ACCESS_READ_ONLY,
        WRITE_ONLY = CL_KERNEL_ARG_ACCESS_WRITE_ONLY,
        READ_WRITE = CL_KERNEL_ARG_ACCESS_READ_WRITE,
        NONE = CL_KERNEL_ARG_ACCESS_NONE,
    }
    /// How a device caches global memory.
    MemCacheType(u32) {
        NONE = CL_NONE,
        READ_ONLY = CL_READ_ONLY_CACHE,
        READ_WRITE = CL_READ_WRITE_CACHE,
    }
    /// Where a device keeps local memory.
    LocalMemType(u32) {
        NONE = CL_NONE,
        LOCAL = CL_LOCAL,
        GLOBAL = CL_GLOBAL,
    }
}

masks! {
    /// The kind of a device.
    DeviceType {
        DEFAULT = CL_DEVICE_TYPE_DEFAULT,
        CPU = CL_DEVICE_TYPE_CPU,
        GPU = CL_DEVICE_TYPE_GPU,
        ACCELERATOR = CL_DEVICE_TYPE_ACCELERATOR,
        CUSTOM = CL_DEVICE_TYPE_CUSTOM,
    }
    /// What a device's floating-point arithmetic can do.
    FpConfig {
        DENORM = CL_FP_DENORM,
        INF_NAN = CL_FP_INF_NAN,
        ROUND_TO_NEAREST = CL_FP_ROUND_TO_NEAREST,
        ROUND_TO_ZERO = CL_FP_ROUND_TO_ZERO,
        ROUND_TO_INF = CL_FP_ROUND_TO_INF,
        FMA = CL_FP_FMA,
        SOFT_FLOAT = CL_FP_SOFT_FLOAT,
        CORRECTLY_ROUNDED_DIVIDE_SQRT = CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT,
    }
    /// The kinds of kernel that a device runs.
    ExecCapabilities {
        KERNEL = CL_EXEC_KERNEL,
        NATIVE_KERNEL = CL_EXEC_NATIVE_KERNEL,
    }
    /// What a queue can do.
    QueueProperties {
        OUT_OF_ORDER_EXEC_MODE_ENABLE = CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE,
        PROFILING_ENABLE = CL_QUEUE_PROFILING_ENABLE,
        ON_DEVICE = CL_QUEUE_ON_DEVICE,
        ON_DEVICE_DEFAULT = CL_QUEUE_ON_DEVICE_DEFAULT,
    }
    /// The caches and nodes along which a device can be split.
    AffinityDomains {
        NUMA = CL_DEVICE_AFFINITY_DOMAIN_NUMA,
        L4_CACHE = CL_DEVICE_AFFINITY_DOMAIN_L4_CACHE,
        L3_CACHE = CL_DEVICE_AFFINITY_DOMAIN_L3_CACHE,
        L2_CACHE = CL_DEVICE_AFFINITY_DOMAIN_L2_CACHE,
        L1_CACHE = CL_DEVICE_AFFINITY_DOMAIN_L1_CACHE,
        NEXT_PARTITIONABLE = CL_DEVICE_AFFINITY_DOMAIN_NEXT_PARTITIONABLE,
    }
    /// A device's kinds of shared virtual memory.
    SvmCapabilities {
        COARSE_GRAIN_BUFFER = CL_DEVICE_SVM_COARSE_GRAIN_BUFFER,
        FINE_GRAIN_BUFFER = CL_DEVICE_SVM_FINE_GRAIN_BUFFER,
        FINE_GRAIN_SYSTEM = CL_DEVICE_SVM_FINE_GRAIN_SYSTEM,
        ATOMICS = CL_DEVICE_SVM_ATOMICS,
    }
    /// The memory orders and scopes of a device's atomics or fences.
    AtomicCapabilities {
        ORDER_RELAXED = CL_DEVICE_ATOMIC_ORDER_RELAXED,
        ORDER_ACQ_REL = CL_DEVICE_ATOMIC_ORDER_ACQ_REL,
        ORDER_SEQ_CST = CL_DEVICE_ATOMIC_ORDER_SEQ_CST,
        SCOPE_WORK_ITEM = CL_DEVICE_ATOMIC_SCOPE_WORK_ITEM,
        SCOPE_WORK_GROUP = CL_DEVICE_ATOMIC_SCOPE_WORK_GROUP,
        SCOPE_DEVICE = CL_DEVICE_ATOMIC_SCOPE_DEVICE,
        SCOPE_ALL_DEVICES = CL_DEVICE_ATOMIC_SCOPE_ALL_DEVICES,
    }
    /// Whether a device's kernels can launch kernels.
    DeviceEnqueueCapabilities {
        SUPPORTED = CL_DEVICE_QUEUE_SUPPORTED,
        REPLACEABLE_DEFAULT = CL_DEVICE_QUEUE_REPLACEABLE_DEFAULT,
    }
    /// The vectors that a device's integer dot products take.
    DotProductCapabilities {
        INPUT_4X8BIT_PACKED = CL_DEVICE_INTEGER_DOT_PRODUCT_INPUT_4x8BIT_PACKED,
        INPUT_4X8BIT = CL_DEVICE_INTEGER_DOT_PRODUCT_INPUT_4x8BIT,
    }
    /// The qualifiers on a kernel parameter's type.
    TypeQualifiers {
        CONST = CL_KERNEL_ARG_TYPE_CONST,
        RESTRICT = CL_KERNEL_ARG_TYPE_RESTRICT,
        VOLATILE = CL_KERNEL_ARG_TYPE_VOLATILE,
        PIPE = CL_KERNEL_ARG_TYPE_PIPE,
    }
}
