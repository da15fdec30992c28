//! The spec table for devices.

use super::*;
use opencl_program_derive::InfoTable;

/// What [`Device::info`] can ask.
///
/// OpenCL 3.1's queries come from extensions, and an older device that has the extension answers
/// too.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, InfoTable)]
#[info(module = device_info)]
#[non_exhaustive]
pub enum DeviceInfo {
    /// GPU, CPU or another kind.
    #[info(CL_DEVICE_TYPE, DeviceType, "1.0")]
    Type,
    /// The vendor's PCI or Khronos number.
    #[info(CL_DEVICE_VENDOR_ID, u32, "1.0")]
    VendorId,
    /// How many work-groups can run at once.
    #[info(CL_DEVICE_MAX_COMPUTE_UNITS, u32, "1.0")]
    MaxComputeUnits,
    /// The most dimensions of a launch.
    #[info(CL_DEVICE_MAX_WORK_ITEM_DIMENSIONS, u32, "1.0")]
    MaxWorkItemDimensions,
    /// The most work-items in a group.
    #[info(CL_DEVICE_MAX_WORK_GROUP_SIZE, usize, "1.0")]
    MaxWorkGroupSize,
    /// The largest local size in each dimension.
    #[doc(alias = "CL_DEVICE_MAX_WORK_GROUP_SIZES")]
    #[info(CL_DEVICE_MAX_WORK_ITEM_SIZES, Vec<usize>, "1.0")]
    MaxWorkItemSizes,
    /// The best number of `char`s in a vector.
    #[info(CL_DEVICE_PREFERRED_VECTOR_WIDTH_CHAR, u32, "1.0")]
    PreferredVectorWidthChar,
    /// The best number of `short`s in a vector.
    #[info(CL_DEVICE_PREFERRED_VECTOR_WIDTH_SHORT, u32, "1.0")]
    PreferredVectorWidthShort,
    /// The best number of `int`s in a vector.
    #[info(CL_DEVICE_PREFERRED_VECTOR_WIDTH_INT, u32, "1.0")]
    PreferredVectorWidthInt,
    /// The best number of `long`s in a vector.
    #[info(CL_DEVICE_PREFERRED_VECTOR_WIDTH_LONG, u32, "1.0")]
    PreferredVectorWidthLong,
    /// The best number of `float`s in a vector.
    #[info(CL_DEVICE_PREFERRED_VECTOR_WIDTH_FLOAT, u32, "1.0")]
    PreferredVectorWidthFloat,
    /// The best number of `double`s in a vector.
    #[info(CL_DEVICE_PREFERRED_VECTOR_WIDTH_DOUBLE, u32, "1.0")]
    PreferredVectorWidthDouble,
    /// The top clock rate in MHz.
    #[info(CL_DEVICE_MAX_CLOCK_FREQUENCY, u32, "1.0")]
    MaxClockFrequency,
    /// The width of a global pointer.
    #[info(CL_DEVICE_ADDRESS_BITS, u32, "1.0")]
    AddressBits,
    /// The most `read_only` images of a kernel.
    #[info(CL_DEVICE_MAX_READ_IMAGE_ARGS, u32, "1.0")]
    MaxReadImageArgs,
    /// The most `write_only` images of a kernel.
    #[info(CL_DEVICE_MAX_WRITE_IMAGE_ARGS, u32, "1.0")]
    MaxWriteImageArgs,
    /// The largest buffer in bytes.
    #[info(CL_DEVICE_MAX_MEM_ALLOC_SIZE, u64, "1.0")]
    MaxMemAllocSize,
    /// The widest 2D image.
    #[info(CL_DEVICE_IMAGE2D_MAX_WIDTH, usize, "1.0")]
    Image2dMaxWidth,
    /// The tallest 2D image.
    #[info(CL_DEVICE_IMAGE2D_MAX_HEIGHT, usize, "1.0")]
    Image2dMaxHeight,
    /// The widest 3D image.
    #[info(CL_DEVICE_IMAGE3D_MAX_WIDTH, usize, "1.0")]
    Image3dMaxWidth,
    /// The tallest 3D image.
    #[info(CL_DEVICE_IMAGE3D_MAX_HEIGHT, usize, "1.0")]
    Image3dMaxHeight,
    /// The deepest 3D image.
    #[info(CL_DEVICE_IMAGE3D_MAX_DEPTH, usize, "1.0")]
    Image3dMaxDepth,
    /// Whether it has images.
    #[info(CL_DEVICE_IMAGE_SUPPORT, bool, "1.0")]
    ImageSupport,
    /// The most bytes of a kernel's arguments together.
    #[info(CL_DEVICE_MAX_PARAMETER_SIZE, usize, "1.0")]
    MaxParameterSize,
    /// The most samplers of a kernel.
    #[info(CL_DEVICE_MAX_SAMPLERS, u32, "1.0")]
    MaxSamplers,
    /// The alignment of a sub-buffer's offset, in bits.
    #[info(CL_DEVICE_MEM_BASE_ADDR_ALIGN, u32, "1.0")]
    MemBaseAddrAlign,
    /// An alignment in bytes that suits every built-in type.
    #[info(CL_DEVICE_MIN_DATA_TYPE_ALIGN_SIZE, u32, "1.0")]
    MinDataTypeAlignSize,
    /// What `float` arithmetic can do.
    #[info(CL_DEVICE_SINGLE_FP_CONFIG, FpConfig, "1.0")]
    SingleFpConfig,
    /// How global memory is cached.
    #[info(CL_DEVICE_GLOBAL_MEM_CACHE_TYPE, MemCacheType, "1.0")]
    GlobalMemCacheType,
    /// The cache line in bytes.
    #[info(CL_DEVICE_GLOBAL_MEM_CACHELINE_SIZE, u32, "1.0")]
    GlobalMemCachelineSize,
    /// The cache in bytes.
    #[info(CL_DEVICE_GLOBAL_MEM_CACHE_SIZE, u64, "1.0")]
    GlobalMemCacheSize,
    /// Global memory in bytes.
    #[info(CL_DEVICE_GLOBAL_MEM_SIZE, u64, "1.0")]
    GlobalMemSize,
    /// The largest `constant` buffer in bytes.
    #[info(CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE, u64, "1.0")]
    MaxConstantBufferSize,
    /// The most `constant` arguments of a kernel.
    #[info(CL_DEVICE_MAX_CONSTANT_ARGS, u32, "1.0")]
    MaxConstantArgs,
    /// Whether local memory is hardware of its own.
    #[info(CL_DEVICE_LOCAL_MEM_TYPE, LocalMemType, "1.0")]
    LocalMemType,
    /// Local memory in bytes.
    #[info(CL_DEVICE_LOCAL_MEM_SIZE, u64, "1.0")]
    LocalMemSize,
    /// Whether its memory corrects errors.
    #[info(CL_DEVICE_ERROR_CORRECTION_SUPPORT, bool, "1.0")]
    ErrorCorrectionSupport,
    /// The device timer's tick in nanoseconds.
    #[info(CL_DEVICE_PROFILING_TIMER_RESOLUTION, usize, "1.0")]
    ProfilingTimerResolution,
    /// Whether it is little-endian.
    #[info(CL_DEVICE_ENDIAN_LITTLE, bool, "1.0")]
    EndianLittle,
    /// Whether it takes commands now.
    #[info(CL_DEVICE_AVAILABLE, bool, "1.0")]
    Available,
    /// Whether it can build from source.
    #[info(CL_DEVICE_COMPILER_AVAILABLE, bool, "1.0")]
    CompilerAvailable,
    /// Which kinds of kernel it runs.
    #[info(CL_DEVICE_EXECUTION_CAPABILITIES, ExecCapabilities, "1.0")]
    ExecutionCapabilities,
    /// What a host queue can do, by the older name.
    #[info(CL_DEVICE_QUEUE_PROPERTIES, QueueProperties, "1.0")]
    QueueProperties,
    /// The device's name.
    #[info(CL_DEVICE_NAME, String, "1.0")]
    Name,
    /// Who makes it.
    #[info(CL_DEVICE_VENDOR, String, "1.0")]
    Vendor,
    /// The driver's own version.
    #[info(CL_DRIVER_VERSION, String, "1.0")]
    DriverVersion,
    /// `FULL_PROFILE` or `EMBEDDED_PROFILE`.
    #[info(CL_DEVICE_PROFILE, String, "1.0")]
    Profile,
    /// The OpenCL version, then the vendor's own words.
    #[info(CL_DEVICE_VERSION, String, "1.0")]
    Version,
    /// Its extensions.
    #[info(CL_DEVICE_EXTENSIONS, Vec<String>, "1.0")]
    Extensions,
    /// Its platform.
    #[info(CL_DEVICE_PLATFORM, Platform, "1.0")]
    Platform,
    /// The best number of `half`s in a vector.
    #[info(CL_DEVICE_PREFERRED_VECTOR_WIDTH_HALF, u32, "1.1")]
    PreferredVectorWidthHalf,
    /// Whether it shares memory with the host.
    #[info(CL_DEVICE_HOST_UNIFIED_MEMORY, bool, "1.1")]
    HostUnifiedMemory,
    /// The hardware's number of `char`s in a vector.
    #[info(CL_DEVICE_NATIVE_VECTOR_WIDTH_CHAR, u32, "1.1")]
    NativeVectorWidthChar,
    /// The hardware's number of `short`s in a vector.
    #[info(CL_DEVICE_NATIVE_VECTOR_WIDTH_SHORT, u32, "1.1")]
    NativeVectorWidthShort,
    /// The hardware's number of `int`s in a vector.
    #[info(CL_DEVICE_NATIVE_VECTOR_WIDTH_INT, u32, "1.1")]
    NativeVectorWidthInt,
    /// The hardware's number of `long`s in a vector.
    #[info(CL_DEVICE_NATIVE_VECTOR_WIDTH_LONG, u32, "1.1")]
    NativeVectorWidthLong,
    /// The hardware's number of `float`s in a vector.
    #[info(CL_DEVICE_NATIVE_VECTOR_WIDTH_FLOAT, u32, "1.1")]
    NativeVectorWidthFloat,
    /// The hardware's number of `double`s in a vector.
    #[info(CL_DEVICE_NATIVE_VECTOR_WIDTH_DOUBLE, u32, "1.1")]
    NativeVectorWidthDouble,
    /// The hardware's number of `half`s in a vector.
    #[info(CL_DEVICE_NATIVE_VECTOR_WIDTH_HALF, u32, "1.1")]
    NativeVectorWidthHalf,
    /// The newest OpenCL C that it supports in full.
    #[info(CL_DEVICE_OPENCL_C_VERSION, String, "1.1")]
    OpenclCVersion,
    /// What `double` arithmetic can do; empty without it.
    #[info(CL_DEVICE_DOUBLE_FP_CONFIG, FpConfig, "1.2")]
    DoubleFpConfig,
    /// Whether it can link.
    #[info(CL_DEVICE_LINKER_AVAILABLE, bool, "1.2")]
    LinkerAvailable,
    /// The names of its built-in kernels.
    #[info(CL_DEVICE_BUILT_IN_KERNELS, Vec<String>, "1.2")]
    BuiltInKernels,
    /// The most pixels of an image made from a buffer.
    #[info(CL_DEVICE_IMAGE_MAX_BUFFER_SIZE, usize, "1.2")]
    ImageMaxBufferSize,
    /// The most images in an array.
    #[info(CL_DEVICE_IMAGE_MAX_ARRAY_SIZE, usize, "1.2")]
    ImageMaxArraySize,
    /// The device that this one was split from.
    #[info(CL_DEVICE_PARENT_DEVICE, Option<Device>, "1.2")]
    ParentDevice,
    /// The most parts it can be split into.
    #[info(CL_DEVICE_PARTITION_MAX_SUB_DEVICES, u32, "1.2")]
    PartitionMaxSubDevices,
    /// The ways it can be split.
    #[info(CL_DEVICE_PARTITION_PROPERTIES, Vec<isize>, "1.2")]
    PartitionProperties,
    /// The caches and nodes it can be split along.
    #[info(CL_DEVICE_PARTITION_AFFINITY_DOMAIN, AffinityDomains, "1.2")]
    PartitionAffinityDomain,
    /// How this sub-device was split off.
    #[info(CL_DEVICE_PARTITION_TYPE, Vec<isize>, "1.2")]
    PartitionType,
    /// The driver's count; 1 for a whole device.
    #[info(CL_DEVICE_REFERENCE_COUNT, u32, "1.2")]
    ReferenceCount,
    /// Whether the caller should synchronise shared objects.
    #[info(CL_DEVICE_PREFERRED_INTEROP_USER_SYNC, bool, "1.2")]
    PreferredInteropUserSync,
    /// The room for `printf` output in bytes.
    #[info(CL_DEVICE_PRINTF_BUFFER_SIZE, usize, "1.2")]
    PrintfBufferSize,
    /// What a host queue can do.
    #[info(CL_DEVICE_QUEUE_ON_HOST_PROPERTIES, QueueProperties, "2.0")]
    QueueOnHostProperties,
    /// The row alignment in pixels of an image made from a buffer.
    #[info(CL_DEVICE_IMAGE_PITCH_ALIGNMENT, u32, "2.0")]
    ImagePitchAlignment,
    /// The start alignment in pixels of such an image.
    #[info(CL_DEVICE_IMAGE_BASE_ADDRESS_ALIGNMENT, u32, "2.0")]
    ImageBaseAddressAlignment,
    /// The most writable images of a kernel.
    #[info(CL_DEVICE_MAX_READ_WRITE_IMAGE_ARGS, u32, "2.0")]
    MaxReadWriteImageArgs,
    /// The largest program-scope variable in bytes.
    #[info(CL_DEVICE_MAX_GLOBAL_VARIABLE_SIZE, usize, "2.0")]
    MaxGlobalVariableSize,
    /// What a device queue can do.
    #[info(CL_DEVICE_QUEUE_ON_DEVICE_PROPERTIES, QueueProperties, "2.0")]
    QueueOnDeviceProperties,
    /// The best size of a device queue in bytes.
    #[info(CL_DEVICE_QUEUE_ON_DEVICE_PREFERRED_SIZE, u32, "2.0")]
    QueueOnDevicePreferredSize,
    /// The largest device queue in bytes.
    #[info(CL_DEVICE_QUEUE_ON_DEVICE_MAX_SIZE, u32, "2.0")]
    QueueOnDeviceMaxSize,
    /// The most device queues of a context.
    #[info(CL_DEVICE_MAX_ON_DEVICE_QUEUES, u32, "2.0")]
    MaxOnDeviceQueues,
    /// The most events of a device queue.
    #[info(CL_DEVICE_MAX_ON_DEVICE_EVENTS, u32, "2.0")]
    MaxOnDeviceEvents,
    /// Its kinds of shared virtual memory.
    #[info(CL_DEVICE_SVM_CAPABILITIES, SvmCapabilities, "2.0")]
    SvmCapabilities,
    /// The bytes of program-scope variables that stay fast.
    #[info(CL_DEVICE_GLOBAL_VARIABLE_PREFERRED_TOTAL_SIZE, usize, "2.0")]
    GlobalVariablePreferredTotalSize,
    /// The most pipes of a kernel.
    #[info(CL_DEVICE_MAX_PIPE_ARGS, u32, "2.0")]
    MaxPipeArgs,
    /// The most reservations on a pipe for each work-item.
    #[info(CL_DEVICE_PIPE_MAX_ACTIVE_RESERVATIONS, u32, "2.0")]
    PipeMaxActiveReservations,
    /// The largest pipe packet in bytes.
    #[info(CL_DEVICE_PIPE_MAX_PACKET_SIZE, u32, "2.0")]
    PipeMaxPacketSize,
    /// The best alignment of shared atomics; 0 is natural.
    #[info(CL_DEVICE_PREFERRED_PLATFORM_ATOMIC_ALIGNMENT, u32, "2.0")]
    PreferredPlatformAtomicAlignment,
    /// The best alignment of global atomics; 0 is natural.
    #[info(CL_DEVICE_PREFERRED_GLOBAL_ATOMIC_ALIGNMENT, u32, "2.0")]
    PreferredGlobalAtomicAlignment,
    /// The best alignment of local atomics; 0 is natural.
    #[info(CL_DEVICE_PREFERRED_LOCAL_ATOMIC_ALIGNMENT, u32, "2.0")]
    PreferredLocalAtomicAlignment,
    /// The intermediate languages it takes, such as `SPIR-V_1.2`.
    #[info(CL_DEVICE_IL_VERSION, Vec<String>, "2.1")]
    IlVersion,
    /// The most sub-groups in a work-group; 0 without them.
    #[info(CL_DEVICE_MAX_NUM_SUB_GROUPS, u32, "2.1")]
    MaxNumSubGroups,
    /// Whether sub-groups progress independently.
    #[info(CL_DEVICE_SUB_GROUP_INDEPENDENT_FORWARD_PROGRESS, bool, "2.1")]
    SubGroupIndependentForwardProgress,
    /// The OpenCL version.
    #[info(CL_DEVICE_NUMERIC_VERSION, Version, "3.0")]
    NumericVersion,
    /// Its extensions and their versions.
    #[info(CL_DEVICE_EXTENSIONS_WITH_VERSION, Vec<NameVersion>, "3.0")]
    ExtensionsWithVersion,
    /// Its intermediate languages and their versions.
    #[info(CL_DEVICE_ILS_WITH_VERSION, Vec<NameVersion>, "3.0")]
    IlsWithVersion,
    /// Its built-in kernels and their versions.
    #[info(CL_DEVICE_BUILT_IN_KERNELS_WITH_VERSION, Vec<NameVersion>, "3.0")]
    BuiltInKernelsWithVersion,
    /// The orders and scopes of its atomic operations.
    #[info(CL_DEVICE_ATOMIC_MEMORY_CAPABILITIES, AtomicCapabilities, "3.0")]
    AtomicMemoryCapabilities,
    /// The orders and scopes of its fences.
    #[info(CL_DEVICE_ATOMIC_FENCE_CAPABILITIES, AtomicCapabilities, "3.0")]
    AtomicFenceCapabilities,
    /// Whether a local size need not divide the global size.
    #[info(CL_DEVICE_NON_UNIFORM_WORK_GROUP_SUPPORT, bool, "3.0")]
    NonUniformWorkGroupSupport,
    /// Every OpenCL C version it compiles.
    #[info(CL_DEVICE_OPENCL_C_ALL_VERSIONS, Vec<NameVersion>, "3.0")]
    OpenclCAllVersions,
    /// What a work-group's size is best a multiple of.
    #[info(CL_DEVICE_PREFERRED_WORK_GROUP_SIZE_MULTIPLE, usize, "3.0")]
    PreferredWorkGroupSizeMultiple,
    /// Whether it has work-group reductions and scans.
    #[info(CL_DEVICE_WORK_GROUP_COLLECTIVE_FUNCTIONS_SUPPORT, bool, "3.0")]
    WorkGroupCollectiveFunctionsSupport,
    /// Whether it has the generic address space.
    #[info(CL_DEVICE_GENERIC_ADDRESS_SPACE_SUPPORT, bool, "3.0")]
    GenericAddressSpaceSupport,
    /// Its optional OpenCL C features.
    #[info(CL_DEVICE_OPENCL_C_FEATURES, Vec<NameVersion>, "3.0")]
    OpenclCFeatures,
    /// Whether kernels can launch kernels.
    #[info(
        CL_DEVICE_DEVICE_ENQUEUE_CAPABILITIES,
        DeviceEnqueueCapabilities,
        "3.0"
    )]
    DeviceEnqueueCapabilities,
    /// Whether it has pipes.
    #[info(CL_DEVICE_PIPE_SUPPORT, bool, "3.0")]
    PipeSupport,
    /// The newest conformance suite it has passed.
    #[info(CL_DEVICE_LATEST_CONFORMANCE_VERSION_PASSED, String, "3.0")]
    LatestConformanceVersionPassed,
    /// What names this device in every process, and in Vulkan and CUDA.
    #[doc(alias = "CL_DEVICE_UUID_KHR")]
    #[info(CL_DEVICE_UUID, Uuid, "3.1")]
    Uuid,
    /// The same for its driver.
    #[info(CL_DRIVER_UUID, Uuid, "3.1")]
    DriverUuid,
    /// Whether it has a LUID, as a GPU on Windows does.
    #[info(CL_DEVICE_LUID_VALID, bool, "3.1")]
    LuidValid,
    /// What names it in Direct3D, if that is valid.
    #[info(CL_DEVICE_LUID, [u8; 8], "3.1")]
    Luid,
    /// Its node in Direct3D 12, as one bit, if its LUID is valid.
    #[info(CL_DEVICE_NODE_MASK, u32, "3.1")]
    NodeMask,
    /// The vectors that its integer dot products take.
    #[info(
        CL_DEVICE_INTEGER_DOT_PRODUCT_CAPABILITIES,
        DotProductCapabilities,
        "3.1"
    )]
    IntegerDotProductCapabilities,
    /// Which dot products of 8-bit vectors are fast.
    #[info(
        CL_DEVICE_INTEGER_DOT_PRODUCT_ACCELERATION_PROPERTIES_8BIT,
        DotProductAcceleration,
        "3.1"
    )]
    IntegerDotProductAcceleration8Bit,
    /// The same for four bytes that are packed in a `uint`.
    #[info(
        CL_DEVICE_INTEGER_DOT_PRODUCT_ACCELERATION_PROPERTIES_4x8BIT_PACKED,
        DotProductAcceleration,
        "3.1"
    )]
    IntegerDotProductAcceleration4x8BitPacked,
    /// The extended instruction sets that a SPIR-V module may import, such as `OpenCL.std`.
    #[info(CL_DEVICE_SPIRV_EXTENDED_INSTRUCTION_SETS, Vec<String>, "3.1")]
    SpirvExtendedInstructionSets,
    /// The extensions that a SPIR-V module may use.
    #[info(CL_DEVICE_SPIRV_EXTENSIONS, Vec<String>, "3.1")]
    SpirvExtensions,
    /// The capabilities that a SPIR-V module may declare, by SPIR-V's numbers for them.
    #[info(CL_DEVICE_SPIRV_CAPABILITIES, Vec<u32>, "3.1")]
    SpirvCapabilities,
}
