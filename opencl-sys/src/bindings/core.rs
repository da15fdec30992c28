// @generated from the Khronos OpenCL headers by `cargo xtask regen`. Do not edit.
pub type cl_char = i8;
pub type cl_uchar = u8;
pub type cl_short = i16;
pub type cl_ushort = u16;
pub type cl_int = i32;
pub type cl_uint = u32;
pub type cl_long = i64;
pub type cl_ulong = u64;
pub type cl_half = u16;
pub type cl_float = f32;
pub type cl_double = f64;
#[repr(C)]
#[repr(align(2))]
#[derive(Debug, Copy, Clone, Default, PartialEq)]
pub struct cl_char2 {
    pub s: [cl_char; 2usize],
}
#[repr(C)]
#[repr(align(4))]
#[derive(Debug, Copy, Clone, Default, PartialEq)]
pub struct cl_char4 {
    pub s: [cl_char; 4usize],
}
pub type cl_char3 = cl_char4;
#[repr(C)]
#[repr(align(8))]
#[derive(Debug, Copy, Clone, Default, PartialEq)]
pub struct cl_char8 {
    pub s: [cl_char; 8usize],
}
#[repr(C)]
#[repr(align(16))]
#[derive(Debug, Copy, Clone, Default, PartialEq)]
pub struct cl_char16 {
    pub s: [cl_char; 16usize],
}
#[repr(C)]
#[repr(align(2))]
#[derive(Debug, Copy, Clone, Default, PartialEq)]
pub struct cl_uchar2 {
    pub s: [cl_uchar; 2usize],
}
#[repr(C)]
#[repr(align(4))]
#[derive(Debug, Copy, Clone, Default, PartialEq)]
pub struct cl_uchar4 {
    pub s: [cl_uchar; 4usize],
}
pub type cl_uchar3 = cl_uchar4;
#[repr(C)]
#[repr(align(8))]
#[derive(Debug, Copy, Clone, Default, PartialEq)]
pub struct cl_uchar8 {
    pub s: [cl_uchar; 8usize],
}
#[repr(C)]
#[repr(align(16))]
#[derive(Debug, Copy, Clone, Default, PartialEq)]
pub struct cl_uchar16 {
    pub s: [cl_uchar; 16usize],
}
#[repr(C)]
#[repr(align(4))]
#[derive(Debug, Copy, Clone, Default, PartialEq)]
pub struct cl_short2 {
    pub s: [cl_short; 2usize],
}
#[repr(C)]
#[repr(align(8))]
#[derive(Debug, Copy, Clone, Default, PartialEq)]
pub struct cl_short4 {
    pub s: [cl_short; 4usize],
}
pub type cl_short3 = cl_short4;
#[repr(C)]
#[repr(align(16))]
#[derive(Debug, Copy, Clone, Default, PartialEq)]
pub struct cl_short8 {
    pub s: [cl_short; 8usize],
}
#[repr(C)]
#[repr(align(32))]
#[derive(Debug, Copy, Clone, Default, PartialEq)]
pub struct cl_short16 {
    pub s: [cl_short; 16usize],
}
#[repr(C)]
#[repr(align(4))]
#[derive(Debug, Copy, Clone, Default, PartialEq)]
pub struct cl_ushort2 {
    pub s: [cl_ushort; 2usize],
}
#[repr(C)]
#[repr(align(8))]
#[derive(Debug, Copy, Clone, Default, PartialEq)]
pub struct cl_ushort4 {
    pub s: [cl_ushort; 4usize],
}
pub type cl_ushort3 = cl_ushort4;
#[repr(C)]
#[repr(align(16))]
#[derive(Debug, Copy, Clone, Default, PartialEq)]
pub struct cl_ushort8 {
    pub s: [cl_ushort; 8usize],
}
#[repr(C)]
#[repr(align(32))]
#[derive(Debug, Copy, Clone, Default, PartialEq)]
pub struct cl_ushort16 {
    pub s: [cl_ushort; 16usize],
}
#[repr(C)]
#[repr(align(4))]
#[derive(Debug, Copy, Clone, Default, PartialEq)]
pub struct cl_half2 {
    pub s: [cl_half; 2usize],
}
#[repr(C)]
#[repr(align(8))]
#[derive(Debug, Copy, Clone, Default, PartialEq)]
pub struct cl_half4 {
    pub s: [cl_half; 4usize],
}
pub type cl_half3 = cl_half4;
#[repr(C)]
#[repr(align(16))]
#[derive(Debug, Copy, Clone, Default, PartialEq)]
pub struct cl_half8 {
    pub s: [cl_half; 8usize],
}
#[repr(C)]
#[repr(align(32))]
#[derive(Debug, Copy, Clone, Default, PartialEq)]
pub struct cl_half16 {
    pub s: [cl_half; 16usize],
}
#[repr(C)]
#[repr(align(8))]
#[derive(Debug, Copy, Clone, Default, PartialEq)]
pub struct cl_int2 {
    pub s: [cl_int; 2usize],
}
#[repr(C)]
#[repr(align(16))]
#[derive(Debug, Copy, Clone, Default, PartialEq)]
pub struct cl_int4 {
    pub s: [cl_int; 4usize],
}
pub type cl_int3 = cl_int4;
#[repr(C)]
#[repr(align(32))]
#[derive(Debug, Copy, Clone, Default, PartialEq)]
pub struct cl_int8 {
    pub s: [cl_int; 8usize],
}
#[repr(C)]
#[repr(align(64))]
#[derive(Debug, Copy, Clone, Default, PartialEq)]
pub struct cl_int16 {
    pub s: [cl_int; 16usize],
}
#[repr(C)]
#[repr(align(8))]
#[derive(Debug, Copy, Clone, Default, PartialEq)]
pub struct cl_uint2 {
    pub s: [cl_uint; 2usize],
}
#[repr(C)]
#[repr(align(16))]
#[derive(Debug, Copy, Clone, Default, PartialEq)]
pub struct cl_uint4 {
    pub s: [cl_uint; 4usize],
}
pub type cl_uint3 = cl_uint4;
#[repr(C)]
#[repr(align(32))]
#[derive(Debug, Copy, Clone, Default, PartialEq)]
pub struct cl_uint8 {
    pub s: [cl_uint; 8usize],
}
#[repr(C)]
#[repr(align(64))]
#[derive(Debug, Copy, Clone, Default, PartialEq)]
pub struct cl_uint16 {
    pub s: [cl_uint; 16usize],
}
#[repr(C)]
#[repr(align(16))]
#[derive(Debug, Copy, Clone, Default, PartialEq)]
pub struct cl_long2 {
    pub s: [cl_long; 2usize],
}
#[repr(C)]
#[repr(align(32))]
#[derive(Debug, Copy, Clone, Default, PartialEq)]
pub struct cl_long4 {
    pub s: [cl_long; 4usize],
}
pub type cl_long3 = cl_long4;
#[repr(C)]
#[repr(align(64))]
#[derive(Debug, Copy, Clone, Default, PartialEq)]
pub struct cl_long8 {
    pub s: [cl_long; 8usize],
}
#[repr(C)]
#[repr(align(128))]
#[derive(Debug, Copy, Clone, Default, PartialEq)]
pub struct cl_long16 {
    pub s: [cl_long; 16usize],
}
#[repr(C)]
#[repr(align(16))]
#[derive(Debug, Copy, Clone, Default, PartialEq)]
pub struct cl_ulong2 {
    pub s: [cl_ulong; 2usize],
}
#[repr(C)]
#[repr(align(32))]
#[derive(Debug, Copy, Clone, Default, PartialEq)]
pub struct cl_ulong4 {
    pub s: [cl_ulong; 4usize],
}
pub type cl_ulong3 = cl_ulong4;
#[repr(C)]
#[repr(align(64))]
#[derive(Debug, Copy, Clone, Default, PartialEq)]
pub struct cl_ulong8 {
    pub s: [cl_ulong; 8usize],
}
#[repr(C)]
#[repr(align(128))]
#[derive(Debug, Copy, Clone, Default, PartialEq)]
pub struct cl_ulong16 {
    pub s: [cl_ulong; 16usize],
}
#[repr(C)]
#[repr(align(8))]
#[derive(Debug, Copy, Clone, Default, PartialEq)]
pub struct cl_float2 {
    pub s: [cl_float; 2usize],
}
#[repr(C)]
#[repr(align(16))]
#[derive(Debug, Copy, Clone, Default, PartialEq)]
pub struct cl_float4 {
    pub s: [cl_float; 4usize],
}
pub type cl_float3 = cl_float4;
#[repr(C)]
#[repr(align(32))]
#[derive(Debug, Copy, Clone, Default, PartialEq)]
pub struct cl_float8 {
    pub s: [cl_float; 8usize],
}
#[repr(C)]
#[repr(align(64))]
#[derive(Debug, Copy, Clone, Default, PartialEq)]
pub struct cl_float16 {
    pub s: [cl_float; 16usize],
}
#[repr(C)]
#[repr(align(16))]
#[derive(Debug, Copy, Clone, Default, PartialEq)]
pub struct cl_double2 {
    pub s: [cl_double; 2usize],
}
#[repr(C)]
#[repr(align(32))]
#[derive(Debug, Copy, Clone, Default, PartialEq)]
pub struct cl_double4 {
    pub s: [cl_double; 4usize],
}
pub type cl_double3 = cl_double4;
#[repr(C)]
#[repr(align(64))]
#[derive(Debug, Copy, Clone, Default, PartialEq)]
pub struct cl_double8 {
    pub s: [cl_double; 8usize],
}
#[repr(C)]
#[repr(align(128))]
#[derive(Debug, Copy, Clone, Default, PartialEq)]
pub struct cl_double16 {
    pub s: [cl_double; 16usize],
}
pub type cl_platform_id = *mut c_void;
pub type cl_device_id = *mut c_void;
pub type cl_context = *mut c_void;
pub type cl_command_queue = *mut c_void;
pub type cl_mem = *mut c_void;
pub type cl_program = *mut c_void;
pub type cl_kernel = *mut c_void;
pub type cl_event = *mut c_void;
pub type cl_sampler = *mut c_void;
pub type cl_bool = cl_uint;
pub type cl_bitfield = cl_ulong;
pub type cl_properties = cl_ulong;
pub type cl_device_type = cl_bitfield;
pub type cl_platform_info = cl_uint;
pub type cl_device_info = cl_uint;
pub type cl_device_fp_config = cl_bitfield;
pub type cl_device_mem_cache_type = cl_uint;
pub type cl_device_local_mem_type = cl_uint;
pub type cl_device_exec_capabilities = cl_bitfield;
pub type cl_device_svm_capabilities = cl_bitfield;
pub type cl_command_queue_properties = cl_bitfield;
pub type cl_device_partition_property = isize;
pub type cl_device_affinity_domain = cl_bitfield;
pub type cl_context_properties = isize;
pub type cl_context_info = cl_uint;
pub type cl_queue_properties = cl_properties;
pub type cl_command_queue_info = cl_uint;
pub type cl_channel_order = cl_uint;
pub type cl_channel_type = cl_uint;
pub type cl_mem_flags = cl_bitfield;
pub type cl_svm_mem_flags = cl_bitfield;
pub type cl_mem_object_type = cl_uint;
pub type cl_mem_info = cl_uint;
pub type cl_mem_migration_flags = cl_bitfield;
pub type cl_image_info = cl_uint;
pub type cl_buffer_create_type = cl_uint;
pub type cl_addressing_mode = cl_uint;
pub type cl_filter_mode = cl_uint;
pub type cl_sampler_info = cl_uint;
pub type cl_map_flags = cl_bitfield;
pub type cl_pipe_properties = isize;
pub type cl_pipe_info = cl_uint;
pub type cl_program_info = cl_uint;
pub type cl_program_build_info = cl_uint;
pub type cl_program_binary_type = cl_uint;
pub type cl_build_status = cl_int;
pub type cl_kernel_info = cl_uint;
pub type cl_kernel_arg_info = cl_uint;
pub type cl_kernel_arg_address_qualifier = cl_uint;
pub type cl_kernel_arg_access_qualifier = cl_uint;
pub type cl_kernel_arg_type_qualifier = cl_bitfield;
pub type cl_kernel_work_group_info = cl_uint;
pub type cl_kernel_sub_group_info = cl_uint;
pub type cl_event_info = cl_uint;
pub type cl_command_type = cl_uint;
pub type cl_profiling_info = cl_uint;
pub type cl_sampler_properties = cl_properties;
pub type cl_kernel_exec_info = cl_uint;
pub type cl_device_atomic_capabilities = cl_bitfield;
pub type cl_device_device_enqueue_capabilities = cl_bitfield;
pub type cl_khronos_vendor_id = cl_uint;
pub type cl_mem_properties = cl_properties;
pub type cl_version = cl_uint;
pub type cl_device_integer_dot_product_capabilities = cl_bitfield;
#[repr(C)]
#[derive(Debug, Copy, Clone)]
pub struct _cl_image_format {
    pub image_channel_order: cl_channel_order,
    pub image_channel_data_type: cl_channel_type,
}
pub type cl_image_format = _cl_image_format;
#[repr(C)]
#[derive(Debug, Copy, Clone)]
pub struct _cl_image_desc {
    pub image_type: cl_mem_object_type,
    pub image_width: usize,
    pub image_height: usize,
    pub image_depth: usize,
    pub image_array_size: usize,
    pub image_row_pitch: usize,
    pub image_slice_pitch: usize,
    pub num_mip_levels: cl_uint,
    pub num_samples: cl_uint,
    pub buffer: cl_mem,
}
pub type cl_image_desc = _cl_image_desc;
#[repr(C)]
#[derive(Debug, Copy, Clone)]
pub struct _cl_buffer_region {
    pub origin: usize,
    pub size: usize,
}
pub type cl_buffer_region = _cl_buffer_region;
#[repr(C)]
#[derive(Debug, Copy, Clone)]
pub struct _cl_name_version {
    pub version: cl_version,
    pub name: [c_char; 64usize],
}
pub type cl_name_version = _cl_name_version;
#[repr(C)]
#[derive(Debug, Copy, Clone)]
pub struct _cl_device_integer_dot_product_acceleration_properties {
    pub signed_accelerated: cl_bool,
    pub unsigned_accelerated: cl_bool,
    pub mixed_signedness_accelerated: cl_bool,
    pub accumulating_saturating_signed_accelerated: cl_bool,
    pub accumulating_saturating_unsigned_accelerated: cl_bool,
    pub accumulating_saturating_mixed_signedness_accelerated: cl_bool,
}
pub type cl_device_integer_dot_product_acceleration_properties = _cl_device_integer_dot_product_acceleration_properties;
pub const CL_CHAR_BIT: cl_uint = 8;
pub const CL_SCHAR_MAX: cl_char = 127;
pub const CL_SCHAR_MIN: cl_char = -128;
pub const CL_CHAR_MAX: cl_char = 127;
pub const CL_CHAR_MIN: cl_char = -128;
pub const CL_UCHAR_MAX: cl_uchar = 255;
pub const CL_SHRT_MAX: cl_short = 32767;
pub const CL_SHRT_MIN: cl_short = -32768;
pub const CL_USHRT_MAX: cl_ushort = 65535;
pub const CL_INT_MAX: cl_int = 2147483647;
pub const CL_INT_MIN: cl_int = -2147483648;
pub const CL_UINT_MAX: cl_uint = 4294967295;
pub const CL_LONG_MAX: cl_long = 9223372036854775807;
pub const CL_LONG_MIN: cl_long = -9223372036854775808;
pub const CL_ULONG_MAX: cl_ulong = 18446744073709551615;
pub const CL_FLT_DIG: cl_int = 6;
pub const CL_FLT_MANT_DIG: cl_int = 24;
pub const CL_FLT_MAX_10_EXP: cl_int = 38;
pub const CL_FLT_MAX_EXP: cl_int = 128;
pub const CL_FLT_MIN_10_EXP: cl_int = -37;
pub const CL_FLT_MIN_EXP: cl_int = -125;
pub const CL_FLT_RADIX: cl_int = 2;
pub const CL_FLT_MAX: cl_float = 340282346638528860000000000000000000000.0;
pub const CL_FLT_MIN: cl_float = 0.000000000000000000000000000000000000011754943508222875;
pub const CL_FLT_EPSILON: cl_float = 0.00000011920928955078125;
pub const CL_HALF_DIG: cl_int = 3;
pub const CL_HALF_MANT_DIG: cl_int = 11;
pub const CL_HALF_MAX_10_EXP: cl_int = 4;
pub const CL_HALF_MAX_EXP: cl_int = 16;
pub const CL_HALF_MIN_10_EXP: cl_int = -4;
pub const CL_HALF_MIN_EXP: cl_int = -13;
pub const CL_HALF_RADIX: cl_int = 2;
pub const CL_HALF_MAX: cl_float = 65504.0;
pub const CL_HALF_MIN: cl_float = 0.00006103515625;
pub const CL_HALF_EPSILON: cl_float = 0.0009765625;
pub const CL_DBL_DIG: cl_int = 15;
pub const CL_DBL_MANT_DIG: cl_int = 53;
pub const CL_DBL_MAX_10_EXP: cl_int = 308;
pub const CL_DBL_MAX_EXP: cl_int = 1024;
pub const CL_DBL_MIN_10_EXP: cl_int = -307;
pub const CL_DBL_MIN_EXP: cl_int = -1021;
pub const CL_DBL_RADIX: cl_int = 2;
pub const CL_DBL_MAX: cl_double = 179769313486231570000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000.0;
pub const CL_DBL_MIN: cl_double = 0.000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000022250738585072014;
pub const CL_DBL_EPSILON: cl_double = 0.0000000000000002220446049250313;
pub const CL_M_E: cl_double = 2.718281828459045;
pub const CL_M_LOG2E: cl_double = 1.4426950408889634;
pub const CL_M_LOG10E: cl_double = 0.4342944819032518;
pub const CL_M_LN2: cl_double = 0.6931471805599453;
pub const CL_M_LN10: cl_double = 2.302585092994046;
pub const CL_M_PI: cl_double = 3.141592653589793;
pub const CL_M_PI_2: cl_double = 1.5707963267948966;
pub const CL_M_PI_4: cl_double = 0.7853981633974483;
pub const CL_M_1_PI: cl_double = 0.3183098861837907;
pub const CL_M_2_PI: cl_double = 0.6366197723675814;
pub const CL_M_2_SQRTPI: cl_double = 1.1283791670955126;
pub const CL_M_SQRT2: cl_double = 1.4142135623730951;
pub const CL_M_SQRT1_2: cl_double = 0.7071067811865476;
pub const CL_M_E_F: cl_float = 2.7182817459106445;
pub const CL_M_LOG2E_F: cl_float = 1.4426950216293335;
pub const CL_M_LOG10E_F: cl_float = 0.4342944920063019;
pub const CL_M_LN2_F: cl_float = 0.6931471824645996;
pub const CL_M_LN10_F: cl_float = 2.3025851249694824;
pub const CL_M_PI_F: cl_float = 3.1415927410125732;
pub const CL_M_PI_2_F: cl_float = 1.5707963705062866;
pub const CL_M_PI_4_F: cl_float = 0.7853981852531433;
pub const CL_M_1_PI_F: cl_float = 0.31830987334251404;
pub const CL_M_2_PI_F: cl_float = 0.6366197466850281;
pub const CL_M_2_SQRTPI_F: cl_float = 1.128379225730896;
pub const CL_M_SQRT2_F: cl_float = 1.4142135381698608;
pub const CL_M_SQRT1_2_F: cl_float = 0.7071067690849304;
pub const CL_NAN: cl_float = f64::NAN as _;
pub const CL_HUGE_VALF: cl_float = f64::INFINITY as _;
pub const CL_HUGE_VAL: cl_double = f64::INFINITY as _;
pub const CL_MAXFLOAT: cl_float = 340282346638528860000000000000000000000.0;
pub const CL_INFINITY: cl_float = f64::INFINITY as _;
pub const CL_NAME_VERSION_MAX_NAME_SIZE: usize = 64;
pub const CL_SUCCESS: cl_int = 0;
pub const CL_DEVICE_NOT_FOUND: cl_int = -1;
pub const CL_DEVICE_NOT_AVAILABLE: cl_int = -2;
pub const CL_COMPILER_NOT_AVAILABLE: cl_int = -3;
pub const CL_MEM_OBJECT_ALLOCATION_FAILURE: cl_int = -4;
pub const CL_OUT_OF_RESOURCES: cl_int = -5;
pub const CL_OUT_OF_HOST_MEMORY: cl_int = -6;
pub const CL_PROFILING_INFO_NOT_AVAILABLE: cl_int = -7;
pub const CL_MEM_COPY_OVERLAP: cl_int = -8;
pub const CL_IMAGE_FORMAT_MISMATCH: cl_int = -9;
pub const CL_IMAGE_FORMAT_NOT_SUPPORTED: cl_int = -10;
pub const CL_BUILD_PROGRAM_FAILURE: cl_int = -11;
pub const CL_MAP_FAILURE: cl_int = -12;
pub const CL_MISALIGNED_SUB_BUFFER_OFFSET: cl_int = -13;
pub const CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST: cl_int = -14;
pub const CL_COMPILE_PROGRAM_FAILURE: cl_int = -15;
pub const CL_LINKER_NOT_AVAILABLE: cl_int = -16;
pub const CL_LINK_PROGRAM_FAILURE: cl_int = -17;
pub const CL_DEVICE_PARTITION_FAILED: cl_int = -18;
pub const CL_KERNEL_ARG_INFO_NOT_AVAILABLE: cl_int = -19;
pub const CL_INVALID_VALUE: cl_int = -30;
pub const CL_INVALID_DEVICE_TYPE: cl_int = -31;
pub const CL_INVALID_PLATFORM: cl_int = -32;
pub const CL_INVALID_DEVICE: cl_int = -33;
pub const CL_INVALID_CONTEXT: cl_int = -34;
pub const CL_INVALID_QUEUE_PROPERTIES: cl_int = -35;
pub const CL_INVALID_COMMAND_QUEUE: cl_int = -36;
pub const CL_INVALID_HOST_PTR: cl_int = -37;
pub const CL_INVALID_MEM_OBJECT: cl_int = -38;
pub const CL_INVALID_IMAGE_FORMAT_DESCRIPTOR: cl_int = -39;
pub const CL_INVALID_IMAGE_SIZE: cl_int = -40;
pub const CL_INVALID_SAMPLER: cl_int = -41;
pub const CL_INVALID_BINARY: cl_int = -42;
pub const CL_INVALID_BUILD_OPTIONS: cl_int = -43;
pub const CL_INVALID_PROGRAM: cl_int = -44;
pub const CL_INVALID_PROGRAM_EXECUTABLE: cl_int = -45;
pub const CL_INVALID_KERNEL_NAME: cl_int = -46;
pub const CL_INVALID_KERNEL_DEFINITION: cl_int = -47;
pub const CL_INVALID_KERNEL: cl_int = -48;
pub const CL_INVALID_ARG_INDEX: cl_int = -49;
pub const CL_INVALID_ARG_VALUE: cl_int = -50;
pub const CL_INVALID_ARG_SIZE: cl_int = -51;
pub const CL_INVALID_KERNEL_ARGS: cl_int = -52;
pub const CL_INVALID_WORK_DIMENSION: cl_int = -53;
pub const CL_INVALID_WORK_GROUP_SIZE: cl_int = -54;
pub const CL_INVALID_WORK_ITEM_SIZE: cl_int = -55;
pub const CL_INVALID_GLOBAL_OFFSET: cl_int = -56;
pub const CL_INVALID_EVENT_WAIT_LIST: cl_int = -57;
pub const CL_INVALID_EVENT: cl_int = -58;
pub const CL_INVALID_OPERATION: cl_int = -59;
pub const CL_INVALID_GL_OBJECT: cl_int = -60;
pub const CL_INVALID_BUFFER_SIZE: cl_int = -61;
pub const CL_INVALID_MIP_LEVEL: cl_int = -62;
pub const CL_INVALID_GLOBAL_WORK_SIZE: cl_int = -63;
pub const CL_INVALID_PROPERTY: cl_int = -64;
pub const CL_INVALID_IMAGE_DESCRIPTOR: cl_int = -65;
pub const CL_INVALID_COMPILER_OPTIONS: cl_int = -66;
pub const CL_INVALID_LINKER_OPTIONS: cl_int = -67;
pub const CL_INVALID_DEVICE_PARTITION_COUNT: cl_int = -68;
pub const CL_INVALID_PIPE_SIZE: cl_int = -69;
pub const CL_INVALID_DEVICE_QUEUE: cl_int = -70;
pub const CL_INVALID_SPEC_ID: cl_int = -71;
pub const CL_MAX_SIZE_RESTRICTION_EXCEEDED: cl_int = -72;
pub const CL_FALSE: cl_bool = 0;
pub const CL_TRUE: cl_bool = 1;
pub const CL_BLOCKING: cl_bool = 1;
pub const CL_NON_BLOCKING: cl_bool = 0;
pub const CL_PLATFORM_PROFILE: cl_platform_info = 2304;
pub const CL_PLATFORM_VERSION: cl_platform_info = 2305;
pub const CL_PLATFORM_NAME: cl_platform_info = 2306;
pub const CL_PLATFORM_VENDOR: cl_platform_info = 2307;
pub const CL_PLATFORM_EXTENSIONS: cl_platform_info = 2308;
pub const CL_PLATFORM_HOST_TIMER_RESOLUTION: cl_platform_info = 2309;
pub const CL_PLATFORM_NUMERIC_VERSION: cl_platform_info = 2310;
pub const CL_PLATFORM_EXTENSIONS_WITH_VERSION: cl_platform_info = 2311;
pub const CL_DEVICE_TYPE_DEFAULT: cl_device_type = 1;
pub const CL_DEVICE_TYPE_CPU: cl_device_type = 2;
pub const CL_DEVICE_TYPE_GPU: cl_device_type = 4;
pub const CL_DEVICE_TYPE_ACCELERATOR: cl_device_type = 8;
pub const CL_DEVICE_TYPE_CUSTOM: cl_device_type = 16;
pub const CL_DEVICE_TYPE_ALL: cl_device_type = 4294967295;
pub const CL_DEVICE_TYPE: cl_device_info = 4096;
pub const CL_DEVICE_VENDOR_ID: cl_device_info = 4097;
pub const CL_DEVICE_MAX_COMPUTE_UNITS: cl_device_info = 4098;
pub const CL_DEVICE_MAX_WORK_ITEM_DIMENSIONS: cl_device_info = 4099;
pub const CL_DEVICE_MAX_WORK_GROUP_SIZE: cl_device_info = 4100;
pub const CL_DEVICE_MAX_WORK_ITEM_SIZES: cl_device_info = 4101;
pub const CL_DEVICE_MAX_WORK_GROUP_SIZES: cl_device_info = 4101;
pub const CL_DEVICE_PREFERRED_VECTOR_WIDTH_CHAR: cl_device_info = 4102;
pub const CL_DEVICE_PREFERRED_VECTOR_WIDTH_SHORT: cl_device_info = 4103;
pub const CL_DEVICE_PREFERRED_VECTOR_WIDTH_INT: cl_device_info = 4104;
pub const CL_DEVICE_PREFERRED_VECTOR_WIDTH_LONG: cl_device_info = 4105;
pub const CL_DEVICE_PREFERRED_VECTOR_WIDTH_FLOAT: cl_device_info = 4106;
pub const CL_DEVICE_PREFERRED_VECTOR_WIDTH_DOUBLE: cl_device_info = 4107;
pub const CL_DEVICE_MAX_CLOCK_FREQUENCY: cl_device_info = 4108;
pub const CL_DEVICE_ADDRESS_BITS: cl_device_info = 4109;
pub const CL_DEVICE_MAX_READ_IMAGE_ARGS: cl_device_info = 4110;
pub const CL_DEVICE_MAX_WRITE_IMAGE_ARGS: cl_device_info = 4111;
pub const CL_DEVICE_MAX_MEM_ALLOC_SIZE: cl_device_info = 4112;
pub const CL_DEVICE_IMAGE2D_MAX_WIDTH: cl_device_info = 4113;
pub const CL_DEVICE_IMAGE2D_MAX_HEIGHT: cl_device_info = 4114;
pub const CL_DEVICE_IMAGE3D_MAX_WIDTH: cl_device_info = 4115;
pub const CL_DEVICE_IMAGE3D_MAX_HEIGHT: cl_device_info = 4116;
pub const CL_DEVICE_IMAGE3D_MAX_DEPTH: cl_device_info = 4117;
pub const CL_DEVICE_IMAGE_SUPPORT: cl_device_info = 4118;
pub const CL_DEVICE_MAX_PARAMETER_SIZE: cl_device_info = 4119;
pub const CL_DEVICE_MAX_SAMPLERS: cl_device_info = 4120;
pub const CL_DEVICE_MEM_BASE_ADDR_ALIGN: cl_device_info = 4121;
pub const CL_DEVICE_MIN_DATA_TYPE_ALIGN_SIZE: cl_device_info = 4122;
pub const CL_DEVICE_SINGLE_FP_CONFIG: cl_device_info = 4123;
pub const CL_DEVICE_GLOBAL_MEM_CACHE_TYPE: cl_device_info = 4124;
pub const CL_DEVICE_GLOBAL_MEM_CACHELINE_SIZE: cl_device_info = 4125;
pub const CL_DEVICE_GLOBAL_MEM_CACHE_SIZE: cl_device_info = 4126;
pub const CL_DEVICE_GLOBAL_MEM_SIZE: cl_device_info = 4127;
pub const CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE: cl_device_info = 4128;
pub const CL_DEVICE_MAX_CONSTANT_ARGS: cl_device_info = 4129;
pub const CL_DEVICE_LOCAL_MEM_TYPE: cl_device_info = 4130;
pub const CL_DEVICE_LOCAL_MEM_SIZE: cl_device_info = 4131;
pub const CL_DEVICE_ERROR_CORRECTION_SUPPORT: cl_device_info = 4132;
pub const CL_DEVICE_PROFILING_TIMER_RESOLUTION: cl_device_info = 4133;
pub const CL_DEVICE_ENDIAN_LITTLE: cl_device_info = 4134;
pub const CL_DEVICE_AVAILABLE: cl_device_info = 4135;
pub const CL_DEVICE_COMPILER_AVAILABLE: cl_device_info = 4136;
pub const CL_DEVICE_EXECUTION_CAPABILITIES: cl_device_info = 4137;
pub const CL_DEVICE_QUEUE_PROPERTIES: cl_device_info = 4138;
pub const CL_DEVICE_QUEUE_ON_HOST_PROPERTIES: cl_device_info = 4138;
pub const CL_DEVICE_NAME: cl_device_info = 4139;
pub const CL_DEVICE_VENDOR: cl_device_info = 4140;
pub const CL_DRIVER_VERSION: cl_device_info = 4141;
pub const CL_DEVICE_PROFILE: cl_device_info = 4142;
pub const CL_DEVICE_VERSION: cl_device_info = 4143;
pub const CL_DEVICE_EXTENSIONS: cl_device_info = 4144;
pub const CL_DEVICE_PLATFORM: cl_device_info = 4145;
pub const CL_DEVICE_DOUBLE_FP_CONFIG: cl_device_info = 4146;
pub const CL_DEVICE_PREFERRED_VECTOR_WIDTH_HALF: cl_device_info = 4148;
pub const CL_DEVICE_HOST_UNIFIED_MEMORY: cl_device_info = 4149;
pub const CL_DEVICE_NATIVE_VECTOR_WIDTH_CHAR: cl_device_info = 4150;
pub const CL_DEVICE_NATIVE_VECTOR_WIDTH_SHORT: cl_device_info = 4151;
pub const CL_DEVICE_NATIVE_VECTOR_WIDTH_INT: cl_device_info = 4152;
pub const CL_DEVICE_NATIVE_VECTOR_WIDTH_LONG: cl_device_info = 4153;
pub const CL_DEVICE_NATIVE_VECTOR_WIDTH_FLOAT: cl_device_info = 4154;
pub const CL_DEVICE_NATIVE_VECTOR_WIDTH_DOUBLE: cl_device_info = 4155;
pub const CL_DEVICE_NATIVE_VECTOR_WIDTH_HALF: cl_device_info = 4156;
pub const CL_DEVICE_OPENCL_C_VERSION: cl_device_info = 4157;
pub const CL_DEVICE_LINKER_AVAILABLE: cl_device_info = 4158;
pub const CL_DEVICE_BUILT_IN_KERNELS: cl_device_info = 4159;
pub const CL_DEVICE_IMAGE_MAX_BUFFER_SIZE: cl_device_info = 4160;
pub const CL_DEVICE_IMAGE_MAX_ARRAY_SIZE: cl_device_info = 4161;
pub const CL_DEVICE_PARENT_DEVICE: cl_device_info = 4162;
pub const CL_DEVICE_PARTITION_MAX_SUB_DEVICES: cl_device_info = 4163;
pub const CL_DEVICE_PARTITION_PROPERTIES: cl_device_info = 4164;
pub const CL_DEVICE_PARTITION_AFFINITY_DOMAIN: cl_device_info = 4165;
pub const CL_DEVICE_PARTITION_TYPE: cl_device_info = 4166;
pub const CL_DEVICE_REFERENCE_COUNT: cl_device_info = 4167;
pub const CL_DEVICE_PREFERRED_INTEROP_USER_SYNC: cl_device_info = 4168;
pub const CL_DEVICE_PRINTF_BUFFER_SIZE: cl_device_info = 4169;
pub const CL_DEVICE_IMAGE_PITCH_ALIGNMENT: cl_device_info = 4170;
pub const CL_DEVICE_IMAGE_BASE_ADDRESS_ALIGNMENT: cl_device_info = 4171;
pub const CL_DEVICE_MAX_READ_WRITE_IMAGE_ARGS: cl_device_info = 4172;
pub const CL_DEVICE_MAX_GLOBAL_VARIABLE_SIZE: cl_device_info = 4173;
pub const CL_DEVICE_QUEUE_ON_DEVICE_PROPERTIES: cl_device_info = 4174;
pub const CL_DEVICE_QUEUE_ON_DEVICE_PREFERRED_SIZE: cl_device_info = 4175;
pub const CL_DEVICE_QUEUE_ON_DEVICE_MAX_SIZE: cl_device_info = 4176;
pub const CL_DEVICE_MAX_ON_DEVICE_QUEUES: cl_device_info = 4177;
pub const CL_DEVICE_MAX_ON_DEVICE_EVENTS: cl_device_info = 4178;
pub const CL_DEVICE_SVM_CAPABILITIES: cl_device_info = 4179;
pub const CL_DEVICE_GLOBAL_VARIABLE_PREFERRED_TOTAL_SIZE: cl_device_info = 4180;
pub const CL_DEVICE_MAX_PIPE_ARGS: cl_device_info = 4181;
pub const CL_DEVICE_PIPE_MAX_ACTIVE_RESERVATIONS: cl_device_info = 4182;
pub const CL_DEVICE_PIPE_MAX_PACKET_SIZE: cl_device_info = 4183;
pub const CL_DEVICE_PREFERRED_PLATFORM_ATOMIC_ALIGNMENT: cl_device_info = 4184;
pub const CL_DEVICE_PREFERRED_GLOBAL_ATOMIC_ALIGNMENT: cl_device_info = 4185;
pub const CL_DEVICE_PREFERRED_LOCAL_ATOMIC_ALIGNMENT: cl_device_info = 4186;
pub const CL_DEVICE_IL_VERSION: cl_device_info = 4187;
pub const CL_DEVICE_MAX_NUM_SUB_GROUPS: cl_device_info = 4188;
pub const CL_DEVICE_SUB_GROUP_INDEPENDENT_FORWARD_PROGRESS: cl_device_info = 4189;
pub const CL_DEVICE_NUMERIC_VERSION: cl_device_info = 4190;
pub const CL_DEVICE_EXTENSIONS_WITH_VERSION: cl_device_info = 4192;
pub const CL_DEVICE_ILS_WITH_VERSION: cl_device_info = 4193;
pub const CL_DEVICE_BUILT_IN_KERNELS_WITH_VERSION: cl_device_info = 4194;
pub const CL_DEVICE_ATOMIC_MEMORY_CAPABILITIES: cl_device_info = 4195;
pub const CL_DEVICE_ATOMIC_FENCE_CAPABILITIES: cl_device_info = 4196;
pub const CL_DEVICE_NON_UNIFORM_WORK_GROUP_SUPPORT: cl_device_info = 4197;
pub const CL_DEVICE_OPENCL_C_ALL_VERSIONS: cl_device_info = 4198;
pub const CL_DEVICE_PREFERRED_WORK_GROUP_SIZE_MULTIPLE: cl_device_info = 4199;
pub const CL_DEVICE_WORK_GROUP_COLLECTIVE_FUNCTIONS_SUPPORT: cl_device_info = 4200;
pub const CL_DEVICE_GENERIC_ADDRESS_SPACE_SUPPORT: cl_device_info = 4201;
pub const CL_DEVICE_UUID: cl_device_info = 4202;
pub const CL_DRIVER_UUID: cl_device_info = 4203;
pub const CL_DEVICE_LUID_VALID: cl_device_info = 4204;
pub const CL_DEVICE_LUID: cl_device_info = 4205;
pub const CL_DEVICE_NODE_MASK: cl_device_info = 4206;
pub const CL_DEVICE_OPENCL_C_FEATURES: cl_device_info = 4207;
pub const CL_DEVICE_DEVICE_ENQUEUE_CAPABILITIES: cl_device_info = 4208;
pub const CL_DEVICE_PIPE_SUPPORT: cl_device_info = 4209;
pub const CL_DEVICE_LATEST_CONFORMANCE_VERSION_PASSED: cl_device_info = 4210;
pub const CL_DEVICE_INTEGER_DOT_PRODUCT_CAPABILITIES: cl_device_info = 4211;
pub const CL_DEVICE_INTEGER_DOT_PRODUCT_ACCELERATION_PROPERTIES_8BIT: cl_device_info = 4212;
pub const CL_DEVICE_INTEGER_DOT_PRODUCT_ACCELERATION_PROPERTIES_4x8BIT_PACKED: cl_device_info = 4213;
pub const CL_DEVICE_SPIRV_EXTENDED_INSTRUCTION_SETS: cl_device_info = 4793;
pub const CL_DEVICE_SPIRV_EXTENSIONS: cl_device_info = 4794;
pub const CL_DEVICE_SPIRV_CAPABILITIES: cl_device_info = 4795;
pub const CL_FP_DENORM: cl_device_fp_config = 1;
pub const CL_FP_INF_NAN: cl_device_fp_config = 2;
pub const CL_FP_ROUND_TO_NEAREST: cl_device_fp_config = 4;
pub const CL_FP_ROUND_TO_ZERO: cl_device_fp_config = 8;
pub const CL_FP_ROUND_TO_INF: cl_device_fp_config = 16;
pub const CL_FP_FMA: cl_device_fp_config = 32;
pub const CL_FP_SOFT_FLOAT: cl_device_fp_config = 64;
pub const CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT: cl_device_fp_config = 128;
pub const CL_NONE: cl_device_mem_cache_type = 0;
pub const CL_READ_ONLY_CACHE: cl_device_mem_cache_type = 1;
pub const CL_READ_WRITE_CACHE: cl_device_mem_cache_type = 2;
pub const CL_LOCAL: cl_device_local_mem_type = 1;
pub const CL_GLOBAL: cl_device_local_mem_type = 2;
pub const CL_EXEC_KERNEL: cl_device_exec_capabilities = 1;
pub const CL_EXEC_NATIVE_KERNEL: cl_device_exec_capabilities = 2;
pub const CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE: cl_command_queue_properties = 1;
pub const CL_QUEUE_PROFILING_ENABLE: cl_command_queue_properties = 2;
pub const CL_QUEUE_ON_DEVICE: cl_command_queue_properties = 4;
pub const CL_QUEUE_ON_DEVICE_DEFAULT: cl_command_queue_properties = 8;
pub const CL_CONTEXT_REFERENCE_COUNT: cl_context_info = 4224;
pub const CL_CONTEXT_DEVICES: cl_context_info = 4225;
pub const CL_CONTEXT_PROPERTIES: cl_context_info = 4226;
pub const CL_CONTEXT_NUM_DEVICES: cl_context_info = 4227;
pub const CL_CONTEXT_PLATFORM: cl_context_properties = 4228;
pub const CL_CONTEXT_INTEROP_USER_SYNC: cl_context_properties = 4229;
pub const CL_DEVICE_PARTITION_EQUALLY: cl_device_partition_property = 4230;
pub const CL_DEVICE_PARTITION_BY_COUNTS: cl_device_partition_property = 4231;
pub const CL_DEVICE_PARTITION_BY_COUNTS_LIST_END: cl_device_partition_property = 0;
pub const CL_DEVICE_PARTITION_BY_AFFINITY_DOMAIN: cl_device_partition_property = 4232;
pub const CL_DEVICE_AFFINITY_DOMAIN_NUMA: cl_device_affinity_domain = 1;
pub const CL_DEVICE_AFFINITY_DOMAIN_L4_CACHE: cl_device_affinity_domain = 2;
pub const CL_DEVICE_AFFINITY_DOMAIN_L3_CACHE: cl_device_affinity_domain = 4;
pub const CL_DEVICE_AFFINITY_DOMAIN_L2_CACHE: cl_device_affinity_domain = 8;
pub const CL_DEVICE_AFFINITY_DOMAIN_L1_CACHE: cl_device_affinity_domain = 16;
pub const CL_DEVICE_AFFINITY_DOMAIN_NEXT_PARTITIONABLE: cl_device_affinity_domain = 32;
pub const CL_DEVICE_SVM_COARSE_GRAIN_BUFFER: cl_device_svm_capabilities = 1;
pub const CL_DEVICE_SVM_FINE_GRAIN_BUFFER: cl_device_svm_capabilities = 2;
pub const CL_DEVICE_SVM_FINE_GRAIN_SYSTEM: cl_device_svm_capabilities = 4;
pub const CL_DEVICE_SVM_ATOMICS: cl_device_svm_capabilities = 8;
pub const CL_QUEUE_CONTEXT: cl_command_queue_info = 4240;
pub const CL_QUEUE_DEVICE: cl_command_queue_info = 4241;
pub const CL_QUEUE_REFERENCE_COUNT: cl_command_queue_info = 4242;
pub const CL_QUEUE_PROPERTIES: cl_command_queue_info = 4243;
pub const CL_QUEUE_SIZE: cl_command_queue_info = 4244;
pub const CL_QUEUE_DEVICE_DEFAULT: cl_command_queue_info = 4245;
pub const CL_QUEUE_PROPERTIES_ARRAY: cl_command_queue_info = 4248;
pub const CL_MEM_READ_WRITE: cl_mem_flags = 1;
pub const CL_MEM_WRITE_ONLY: cl_mem_flags = 2;
pub const CL_MEM_READ_ONLY: cl_mem_flags = 4;
pub const CL_MEM_USE_HOST_PTR: cl_mem_flags = 8;
pub const CL_MEM_ALLOC_HOST_PTR: cl_mem_flags = 16;
pub const CL_MEM_COPY_HOST_PTR: cl_mem_flags = 32;
pub const CL_MEM_HOST_WRITE_ONLY: cl_mem_flags = 128;
pub const CL_MEM_HOST_READ_ONLY: cl_mem_flags = 256;
pub const CL_MEM_HOST_NO_ACCESS: cl_mem_flags = 512;
pub const CL_MEM_SVM_FINE_GRAIN_BUFFER: cl_mem_flags = 1024;
pub const CL_MEM_SVM_ATOMICS: cl_mem_flags = 2048;
pub const CL_MEM_KERNEL_READ_AND_WRITE: cl_mem_flags = 4096;
pub const CL_MIGRATE_MEM_OBJECT_HOST: cl_mem_migration_flags = 1;
pub const CL_MIGRATE_MEM_OBJECT_CONTENT_UNDEFINED: cl_mem_migration_flags = 2;
pub const CL_R: cl_channel_order = 4272;
pub const CL_A: cl_channel_order = 4273;
pub const CL_RG: cl_channel_order = 4274;
pub const CL_RA: cl_channel_order = 4275;
pub const CL_RGB: cl_channel_order = 4276;
pub const CL_RGBA: cl_channel_order = 4277;
pub const CL_BGRA: cl_channel_order = 4278;
pub const CL_ARGB: cl_channel_order = 4279;
pub const CL_INTENSITY: cl_channel_order = 4280;
pub const CL_LUMINANCE: cl_channel_order = 4281;
pub const CL_Rx: cl_channel_order = 4282;
pub const CL_RGx: cl_channel_order = 4283;
pub const CL_RGBx: cl_channel_order = 4284;
pub const CL_DEPTH: cl_channel_order = 4285;
pub const CL_sRGB: cl_channel_order = 4287;
pub const CL_sRGBx: cl_channel_order = 4288;
pub const CL_sRGBA: cl_channel_order = 4289;
pub const CL_sBGRA: cl_channel_order = 4290;
pub const CL_ABGR: cl_channel_order = 4291;
pub const CL_SNORM_INT8: cl_channel_type = 4304;
pub const CL_SNORM_INT16: cl_channel_type = 4305;
pub const CL_UNORM_INT8: cl_channel_type = 4306;
pub const CL_UNORM_INT16: cl_channel_type = 4307;
pub const CL_UNORM_SHORT_565: cl_channel_type = 4308;
pub const CL_UNORM_SHORT_555: cl_channel_type = 4309;
pub const CL_UNORM_INT_101010: cl_channel_type = 4310;
pub const CL_SIGNED_INT8: cl_channel_type = 4311;
pub const CL_SIGNED_INT16: cl_channel_type = 4312;
pub const CL_SIGNED_INT32: cl_channel_type = 4313;
pub const CL_UNSIGNED_INT8: cl_channel_type = 4314;
pub const CL_UNSIGNED_INT16: cl_channel_type = 4315;
pub const CL_UNSIGNED_INT32: cl_channel_type = 4316;
pub const CL_HALF_FLOAT: cl_int = 4317;
pub const CL_FLOAT: cl_channel_type = 4318;
pub const CL_UNORM_INT_101010_2: cl_channel_type = 4320;
pub const CL_MEM_OBJECT_BUFFER: cl_mem_object_type = 4336;
pub const CL_MEM_OBJECT_IMAGE2D: cl_mem_object_type = 4337;
pub const CL_MEM_OBJECT_IMAGE3D: cl_mem_object_type = 4338;
pub const CL_MEM_OBJECT_IMAGE2D_ARRAY: cl_mem_object_type = 4339;
pub const CL_MEM_OBJECT_IMAGE1D: cl_mem_object_type = 4340;
pub const CL_MEM_OBJECT_IMAGE1D_ARRAY: cl_mem_object_type = 4341;
pub const CL_MEM_OBJECT_IMAGE1D_BUFFER: cl_mem_object_type = 4342;
pub const CL_MEM_OBJECT_PIPE: cl_mem_object_type = 4343;
pub const CL_MEM_TYPE: cl_mem_info = 4352;
pub const CL_MEM_FLAGS: cl_mem_info = 4353;
pub const CL_MEM_SIZE: cl_mem_info = 4354;
pub const CL_MEM_HOST_PTR: cl_mem_info = 4355;
pub const CL_MEM_MAP_COUNT: cl_mem_info = 4356;
pub const CL_MEM_REFERENCE_COUNT: cl_mem_info = 4357;
pub const CL_MEM_CONTEXT: cl_mem_info = 4358;
pub const CL_MEM_ASSOCIATED_MEMOBJECT: cl_mem_info = 4359;
pub const CL_MEM_OFFSET: cl_mem_info = 4360;
pub const CL_MEM_USES_SVM_POINTER: cl_mem_info = 4361;
pub const CL_MEM_PROPERTIES: cl_mem_info = 4362;
pub const CL_IMAGE_FORMAT: cl_image_info = 4368;
pub const CL_IMAGE_ELEMENT_SIZE: cl_image_info = 4369;
pub const CL_IMAGE_ROW_PITCH: cl_image_info = 4370;
pub const CL_IMAGE_SLICE_PITCH: cl_image_info = 4371;
pub const CL_IMAGE_WIDTH: cl_image_info = 4372;
pub const CL_IMAGE_HEIGHT: cl_image_info = 4373;
pub const CL_IMAGE_DEPTH: cl_image_info = 4374;
pub const CL_IMAGE_ARRAY_SIZE: cl_image_info = 4375;
pub const CL_IMAGE_BUFFER: cl_image_info = 4376;
pub const CL_IMAGE_NUM_MIP_LEVELS: cl_image_info = 4377;
pub const CL_IMAGE_NUM_SAMPLES: cl_image_info = 4378;
pub const CL_PIPE_PACKET_SIZE: cl_pipe_info = 4384;
pub const CL_PIPE_MAX_PACKETS: cl_pipe_info = 4385;
pub const CL_PIPE_PROPERTIES: cl_pipe_info = 4386;
pub const CL_ADDRESS_NONE: cl_addressing_mode = 4400;
pub const CL_ADDRESS_CLAMP_TO_EDGE: cl_addressing_mode = 4401;
pub const CL_ADDRESS_CLAMP: cl_addressing_mode = 4402;
pub const CL_ADDRESS_REPEAT: cl_addressing_mode = 4403;
pub const CL_ADDRESS_MIRRORED_REPEAT: cl_addressing_mode = 4404;
pub const CL_FILTER_NEAREST: cl_filter_mode = 4416;
pub const CL_FILTER_LINEAR: cl_filter_mode = 4417;
pub const CL_SAMPLER_REFERENCE_COUNT: cl_sampler_info = 4432;
pub const CL_SAMPLER_CONTEXT: cl_sampler_info = 4433;
pub const CL_SAMPLER_NORMALIZED_COORDS: cl_sampler_info = 4434;
pub const CL_SAMPLER_ADDRESSING_MODE: cl_sampler_info = 4435;
pub const CL_SAMPLER_FILTER_MODE: cl_sampler_info = 4436;
pub const CL_SAMPLER_MIP_FILTER_MODE: cl_sampler_info = 4437;
pub const CL_SAMPLER_LOD_MIN: cl_sampler_info = 4438;
pub const CL_SAMPLER_LOD_MAX: cl_sampler_info = 4439;
pub const CL_SAMPLER_PROPERTIES: cl_sampler_info = 4440;
pub const CL_MAP_READ: cl_map_flags = 1;
pub const CL_MAP_WRITE: cl_map_flags = 2;
pub const CL_MAP_WRITE_INVALIDATE_REGION: cl_map_flags = 4;
pub const CL_PROGRAM_REFERENCE_COUNT: cl_program_info = 4448;
pub const CL_PROGRAM_CONTEXT: cl_program_info = 4449;
pub const CL_PROGRAM_NUM_DEVICES: cl_program_info = 4450;
pub const CL_PROGRAM_DEVICES: cl_program_info = 4451;
pub const CL_PROGRAM_SOURCE: cl_program_info = 4452;
pub const CL_PROGRAM_BINARY_SIZES: cl_program_info = 4453;
pub const CL_PROGRAM_BINARIES: cl_program_info = 4454;
pub const CL_PROGRAM_NUM_KERNELS: cl_program_info = 4455;
pub const CL_PROGRAM_KERNEL_NAMES: cl_program_info = 4456;
pub const CL_PROGRAM_IL: cl_program_info = 4457;
pub const CL_PROGRAM_SCOPE_GLOBAL_CTORS_PRESENT: cl_program_info = 4458;
pub const CL_PROGRAM_SCOPE_GLOBAL_DTORS_PRESENT: cl_program_info = 4459;
pub const CL_PROGRAM_BUILD_STATUS: cl_program_build_info = 4481;
pub const CL_PROGRAM_BUILD_OPTIONS: cl_program_build_info = 4482;
pub const CL_PROGRAM_BUILD_LOG: cl_program_build_info = 4483;
pub const CL_PROGRAM_BINARY_TYPE: cl_program_build_info = 4484;
pub const CL_PROGRAM_BUILD_GLOBAL_VARIABLE_TOTAL_SIZE: cl_program_build_info = 4485;
pub const CL_PROGRAM_BINARY_TYPE_NONE: cl_program_binary_type = 0;
pub const CL_PROGRAM_BINARY_TYPE_COMPILED_OBJECT: cl_program_binary_type = 1;
pub const CL_PROGRAM_BINARY_TYPE_LIBRARY: cl_program_binary_type = 2;
pub const CL_PROGRAM_BINARY_TYPE_EXECUTABLE: cl_program_binary_type = 4;
pub const CL_BUILD_SUCCESS: cl_build_status = 0;
pub const CL_BUILD_NONE: cl_build_status = -1;
pub const CL_BUILD_ERROR: cl_build_status = -2;
pub const CL_BUILD_IN_PROGRESS: cl_build_status = -3;
pub const CL_KERNEL_FUNCTION_NAME: cl_kernel_info = 4496;
pub const CL_KERNEL_NUM_ARGS: cl_kernel_info = 4497;
pub const CL_KERNEL_REFERENCE_COUNT: cl_kernel_info = 4498;
pub const CL_KERNEL_CONTEXT: cl_kernel_info = 4499;
pub const CL_KERNEL_PROGRAM: cl_kernel_info = 4500;
pub const CL_KERNEL_ATTRIBUTES: cl_kernel_info = 4501;
pub const CL_KERNEL_ARG_ADDRESS_QUALIFIER: cl_kernel_arg_info = 4502;
pub const CL_KERNEL_ARG_ACCESS_QUALIFIER: cl_kernel_arg_info = 4503;
pub const CL_KERNEL_ARG_TYPE_NAME: cl_kernel_arg_info = 4504;
pub const CL_KERNEL_ARG_TYPE_QUALIFIER: cl_kernel_arg_info = 4505;
pub const CL_KERNEL_ARG_NAME: cl_kernel_arg_info = 4506;
pub const CL_KERNEL_ARG_ADDRESS_GLOBAL: cl_kernel_arg_address_qualifier = 4507;
pub const CL_KERNEL_ARG_ADDRESS_LOCAL: cl_kernel_arg_address_qualifier = 4508;
pub const CL_KERNEL_ARG_ADDRESS_CONSTANT: cl_kernel_arg_address_qualifier = 4509;
pub const CL_KERNEL_ARG_ADDRESS_PRIVATE: cl_kernel_arg_address_qualifier = 4510;
pub const CL_KERNEL_ARG_ACCESS_READ_ONLY: cl_kernel_arg_access_qualifier = 4512;
pub const CL_KERNEL_ARG_ACCESS_WRITE_ONLY: cl_kernel_arg_access_qualifier = 4513;
pub const CL_KERNEL_ARG_ACCESS_READ_WRITE: cl_kernel_arg_access_qualifier = 4514;
pub const CL_KERNEL_ARG_ACCESS_NONE: cl_kernel_arg_access_qualifier = 4515;
pub const CL_KERNEL_ARG_TYPE_NONE: cl_kernel_arg_type_qualifier = 0;
pub const CL_KERNEL_ARG_TYPE_CONST: cl_kernel_arg_type_qualifier = 1;
pub const CL_KERNEL_ARG_TYPE_RESTRICT: cl_kernel_arg_type_qualifier = 2;
pub const CL_KERNEL_ARG_TYPE_VOLATILE: cl_kernel_arg_type_qualifier = 4;
pub const CL_KERNEL_ARG_TYPE_PIPE: cl_kernel_arg_type_qualifier = 8;
pub const CL_KERNEL_WORK_GROUP_SIZE: cl_kernel_work_group_info = 4528;
pub const CL_KERNEL_COMPILE_WORK_GROUP_SIZE: cl_kernel_work_group_info = 4529;
pub const CL_KERNEL_LOCAL_MEM_SIZE: cl_kernel_work_group_info = 4530;
pub const CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE: cl_kernel_work_group_info = 4531;
pub const CL_KERNEL_PRIVATE_MEM_SIZE: cl_kernel_work_group_info = 4532;
pub const CL_KERNEL_GLOBAL_WORK_SIZE: cl_kernel_work_group_info = 4533;
pub const CL_KERNEL_MAX_SUB_GROUP_SIZE_FOR_NDRANGE: cl_kernel_sub_group_info = 8243;
pub const CL_KERNEL_SUB_GROUP_COUNT_FOR_NDRANGE: cl_kernel_sub_group_info = 8244;
pub const CL_KERNEL_LOCAL_SIZE_FOR_SUB_GROUP_COUNT: cl_kernel_sub_group_info = 4536;
pub const CL_KERNEL_MAX_NUM_SUB_GROUPS: cl_kernel_sub_group_info = 4537;
pub const CL_KERNEL_COMPILE_NUM_SUB_GROUPS: cl_kernel_sub_group_info = 4538;
pub const CL_KERNEL_EXEC_INFO_SVM_PTRS: cl_kernel_exec_info = 4534;
pub const CL_KERNEL_EXEC_INFO_SVM_FINE_GRAIN_SYSTEM: cl_kernel_exec_info = 4535;
pub const CL_EVENT_COMMAND_QUEUE: cl_event_info = 4560;
pub const CL_EVENT_COMMAND_TYPE: cl_event_info = 4561;
pub const CL_EVENT_REFERENCE_COUNT: cl_event_info = 4562;
pub const CL_EVENT_COMMAND_EXECUTION_STATUS: cl_event_info = 4563;
pub const CL_EVENT_CONTEXT: cl_event_info = 4564;
pub const CL_COMMAND_NDRANGE_KERNEL: cl_command_type = 4592;
pub const CL_COMMAND_TASK: cl_command_type = 4593;
pub const CL_COMMAND_NATIVE_KERNEL: cl_command_type = 4594;
pub const CL_COMMAND_READ_BUFFER: cl_command_type = 4595;
pub const CL_COMMAND_WRITE_BUFFER: cl_command_type = 4596;
pub const CL_COMMAND_COPY_BUFFER: cl_command_type = 4597;
pub const CL_COMMAND_READ_IMAGE: cl_command_type = 4598;
pub const CL_COMMAND_WRITE_IMAGE: cl_command_type = 4599;
pub const CL_COMMAND_COPY_IMAGE: cl_command_type = 4600;
pub const CL_COMMAND_COPY_IMAGE_TO_BUFFER: cl_command_type = 4601;
pub const CL_COMMAND_COPY_BUFFER_TO_IMAGE: cl_command_type = 4602;
pub const CL_COMMAND_MAP_BUFFER: cl_command_type = 4603;
pub const CL_COMMAND_MAP_IMAGE: cl_command_type = 4604;
pub const CL_COMMAND_UNMAP_MEM_OBJECT: cl_command_type = 4605;
pub const CL_COMMAND_MARKER: cl_command_type = 4606;
pub const CL_COMMAND_ACQUIRE_GL_OBJECTS: cl_command_type = 4607;
pub const CL_COMMAND_RELEASE_GL_OBJECTS: cl_command_type = 4608;
pub const CL_COMMAND_READ_BUFFER_RECT: cl_command_type = 4609;
pub const CL_COMMAND_WRITE_BUFFER_RECT: cl_command_type = 4610;
pub const CL_COMMAND_COPY_BUFFER_RECT: cl_command_type = 4611;
pub const CL_COMMAND_USER: cl_command_type = 4612;
pub const CL_COMMAND_BARRIER: cl_command_type = 4613;
pub const CL_COMMAND_MIGRATE_MEM_OBJECTS: cl_command_type = 4614;
pub const CL_COMMAND_FILL_BUFFER: cl_command_type = 4615;
pub const CL_COMMAND_FILL_IMAGE: cl_command_type = 4616;
pub const CL_COMMAND_SVM_FREE: cl_command_type = 4617;
pub const CL_COMMAND_SVM_MEMCPY: cl_command_type = 4618;
pub const CL_COMMAND_SVM_MEMFILL: cl_command_type = 4619;
pub const CL_COMMAND_SVM_MAP: cl_command_type = 4620;
pub const CL_COMMAND_SVM_UNMAP: cl_command_type = 4621;
pub const CL_COMMAND_SVM_MIGRATE_MEM: cl_command_type = 4622;
pub const CL_COMPLETE: cl_int = 0;
pub const CL_RUNNING: cl_int = 1;
pub const CL_SUBMITTED: cl_int = 2;
pub const CL_QUEUED: cl_int = 3;
pub const CL_BUFFER_CREATE_TYPE_REGION: cl_buffer_create_type = 4640;
pub const CL_PROFILING_COMMAND_QUEUED: cl_profiling_info = 4736;
pub const CL_PROFILING_COMMAND_SUBMIT: cl_profiling_info = 4737;
pub const CL_PROFILING_COMMAND_START: cl_profiling_info = 4738;
pub const CL_PROFILING_COMMAND_END: cl_profiling_info = 4739;
pub const CL_PROFILING_COMMAND_COMPLETE: cl_profiling_info = 4740;
pub const CL_DEVICE_ATOMIC_ORDER_RELAXED: cl_device_atomic_capabilities = 1;
pub const CL_DEVICE_ATOMIC_ORDER_ACQ_REL: cl_device_atomic_capabilities = 2;
pub const CL_DEVICE_ATOMIC_ORDER_SEQ_CST: cl_device_atomic_capabilities = 4;
pub const CL_DEVICE_ATOMIC_SCOPE_WORK_ITEM: cl_device_atomic_capabilities = 8;
pub const CL_DEVICE_ATOMIC_SCOPE_WORK_GROUP: cl_device_atomic_capabilities = 16;
pub const CL_DEVICE_ATOMIC_SCOPE_DEVICE: cl_device_atomic_capabilities = 32;
pub const CL_DEVICE_ATOMIC_SCOPE_ALL_DEVICES: cl_device_atomic_capabilities = 64;
pub const CL_DEVICE_QUEUE_SUPPORTED: cl_device_device_enqueue_capabilities = 1;
pub const CL_DEVICE_QUEUE_REPLACEABLE_DEFAULT: cl_device_device_enqueue_capabilities = 2;
pub const CL_KHRONOS_VENDOR_ID_CODEPLAY: cl_khronos_vendor_id = 65540;
pub const CL_VERSION_MAJOR_BITS: cl_version = 10;
pub const CL_VERSION_MINOR_BITS: cl_version = 10;
pub const CL_VERSION_PATCH_BITS: cl_version = 12;
pub const CL_VERSION_MAJOR_MASK: cl_version = 1023;
pub const CL_VERSION_MINOR_MASK: cl_version = 1023;
pub const CL_VERSION_PATCH_MASK: cl_version = 4095;
pub const CL_UUID_SIZE: usize = 16;
pub const CL_LUID_SIZE: usize = 8;
pub const CL_DEVICE_INTEGER_DOT_PRODUCT_INPUT_4x8BIT_PACKED: cl_device_integer_dot_product_capabilities = 1;
pub const CL_DEVICE_INTEGER_DOT_PRODUCT_INPUT_4x8BIT: cl_device_integer_dot_product_capabilities = 2;
functions! {
    pub fn clGetPlatformIDs(
        num_entries: cl_uint,
        platforms: *mut cl_platform_id,
        num_platforms: *mut cl_uint,
    ) -> cl_int;
    pub fn clGetPlatformInfo(
        platform: cl_platform_id,
        param_name: cl_platform_info,
        param_value_size: usize,
        param_value: *mut c_void,
        param_value_size_ret: *mut usize,
    ) -> cl_int;
    pub fn clGetDeviceIDs(
        platform: cl_platform_id,
        device_type: cl_device_type,
        num_entries: cl_uint,
        devices: *mut cl_device_id,
        num_devices: *mut cl_uint,
    ) -> cl_int;
    pub fn clGetDeviceInfo(
        device: cl_device_id,
        param_name: cl_device_info,
        param_value_size: usize,
        param_value: *mut c_void,
        param_value_size_ret: *mut usize,
    ) -> cl_int;
    pub fn clCreateSubDevices(
        in_device: cl_device_id,
        properties: *const cl_device_partition_property,
        num_devices: cl_uint,
        out_devices: *mut cl_device_id,
        num_devices_ret: *mut cl_uint,
    ) -> cl_int;
    pub fn clRetainDevice(device: cl_device_id) -> cl_int;
    pub fn clReleaseDevice(device: cl_device_id) -> cl_int;
    pub fn clSetDefaultDeviceCommandQueue(
        context: cl_context,
        device: cl_device_id,
        command_queue: cl_command_queue,
    ) -> cl_int;
    pub fn clGetDeviceAndHostTimer(
        device: cl_device_id,
        device_timestamp: *mut cl_ulong,
        host_timestamp: *mut cl_ulong,
    ) -> cl_int;
    pub fn clGetHostTimer(device: cl_device_id, host_timestamp: *mut cl_ulong) -> cl_int;
    #[status(errcode_ret)]
    pub fn clCreateContext(
        properties: *const cl_context_properties,
        num_devices: cl_uint,
        devices: *const cl_device_id,
        pfn_notify: Option<
            unsafe extern "system" fn(
                errinfo: *const c_char,
                private_info: *const c_void,
                cb: usize,
                user_data: *mut c_void,
            ),
        >,
        user_data: *mut c_void,
        errcode_ret: *mut cl_int,
    ) -> cl_context;
    #[status(errcode_ret)]
    pub fn clCreateContextFromType(
        properties: *const cl_context_properties,
        device_type: cl_device_type,
        pfn_notify: Option<
            unsafe extern "system" fn(
                errinfo: *const c_char,
                private_info: *const c_void,
                cb: usize,
                user_data: *mut c_void,
            ),
        >,
        user_data: *mut c_void,
        errcode_ret: *mut cl_int,
    ) -> cl_context;
    pub fn clRetainContext(context: cl_context) -> cl_int;
    pub fn clReleaseContext(context: cl_context) -> cl_int;
    pub fn clGetContextInfo(
        context: cl_context,
        param_name: cl_context_info,
        param_value_size: usize,
        param_value: *mut c_void,
        param_value_size_ret: *mut usize,
    ) -> cl_int;
    pub fn clSetContextDestructorCallback(
        context: cl_context,
        pfn_notify: Option<
            unsafe extern "system" fn(context: cl_context, user_data: *mut c_void),
        >,
        user_data: *mut c_void,
    ) -> cl_int;
    #[status(errcode_ret)]
    pub fn clCreateCommandQueueWithProperties(
        context: cl_context,
        device: cl_device_id,
        properties: *const cl_queue_properties,
        errcode_ret: *mut cl_int,
    ) -> cl_command_queue;
    pub fn clRetainCommandQueue(command_queue: cl_command_queue) -> cl_int;
    pub fn clReleaseCommandQueue(command_queue: cl_command_queue) -> cl_int;
    pub fn clGetCommandQueueInfo(
        command_queue: cl_command_queue,
        param_name: cl_command_queue_info,
        param_value_size: usize,
        param_value: *mut c_void,
        param_value_size_ret: *mut usize,
    ) -> cl_int;
    #[status(errcode_ret)]
    pub fn clCreateBuffer(
        context: cl_context,
        flags: cl_mem_flags,
        size: usize,
        host_ptr: *mut c_void,
        errcode_ret: *mut cl_int,
    ) -> cl_mem;
    #[status(errcode_ret)]
    pub fn clCreateSubBuffer(
        buffer: cl_mem,
        flags: cl_mem_flags,
        buffer_create_type: cl_buffer_create_type,
        buffer_create_info: *const c_void,
        errcode_ret: *mut cl_int,
    ) -> cl_mem;
    #[status(errcode_ret)]
    pub fn clCreateImage(
        context: cl_context,
        flags: cl_mem_flags,
        image_format: *const cl_image_format,
        image_desc: *const cl_image_desc,
        host_ptr: *mut c_void,
        errcode_ret: *mut cl_int,
    ) -> cl_mem;
    #[status(errcode_ret)]
    pub fn clCreatePipe(
        context: cl_context,
        flags: cl_mem_flags,
        pipe_packet_size: cl_uint,
        pipe_max_packets: cl_uint,
        properties: *const cl_pipe_properties,
        errcode_ret: *mut cl_int,
    ) -> cl_mem;
    #[status(errcode_ret)]
    pub fn clCreateBufferWithProperties(
        context: cl_context,
        properties: *const cl_mem_properties,
        flags: cl_mem_flags,
        size: usize,
        host_ptr: *mut c_void,
        errcode_ret: *mut cl_int,
    ) -> cl_mem;
    #[status(errcode_ret)]
    pub fn clCreateImageWithProperties(
        context: cl_context,
        properties: *const cl_mem_properties,
        flags: cl_mem_flags,
        image_format: *const cl_image_format,
        image_desc: *const cl_image_desc,
        host_ptr: *mut c_void,
        errcode_ret: *mut cl_int,
    ) -> cl_mem;
    pub fn clRetainMemObject(memobj: cl_mem) -> cl_int;
    pub fn clReleaseMemObject(memobj: cl_mem) -> cl_int;
    pub fn clGetSupportedImageFormats(
        context: cl_context,
        flags: cl_mem_flags,
        image_type: cl_mem_object_type,
        num_entries: cl_uint,
        image_formats: *mut cl_image_format,
        num_image_formats: *mut cl_uint,
    ) -> cl_int;
    pub fn clGetMemObjectInfo(
        memobj: cl_mem,
        param_name: cl_mem_info,
        param_value_size: usize,
        param_value: *mut c_void,
        param_value_size_ret: *mut usize,
    ) -> cl_int;
    pub fn clGetImageInfo(
        image: cl_mem,
        param_name: cl_image_info,
        param_value_size: usize,
        param_value: *mut c_void,
        param_value_size_ret: *mut usize,
    ) -> cl_int;
    pub fn clGetPipeInfo(
        pipe: cl_mem,
        param_name: cl_pipe_info,
        param_value_size: usize,
        param_value: *mut c_void,
        param_value_size_ret: *mut usize,
    ) -> cl_int;
    pub fn clSetMemObjectDestructorCallback(
        memobj: cl_mem,
        pfn_notify: Option<
            unsafe extern "system" fn(memobj: cl_mem, user_data: *mut c_void),
        >,
        user_data: *mut c_void,
    ) -> cl_int;
    pub fn clSVMAlloc(
        context: cl_context,
        flags: cl_svm_mem_flags,
        size: usize,
        alignment: cl_uint,
    ) -> *mut c_void;
    pub fn clSVMFree(context: cl_context, svm_pointer: *mut c_void);
    #[status(errcode_ret)]
    pub fn clCreateSamplerWithProperties(
        context: cl_context,
        sampler_properties: *const cl_sampler_properties,
        errcode_ret: *mut cl_int,
    ) -> cl_sampler;
    pub fn clRetainSampler(sampler: cl_sampler) -> cl_int;
    pub fn clReleaseSampler(sampler: cl_sampler) -> cl_int;
    pub fn clGetSamplerInfo(
        sampler: cl_sampler,
        param_name: cl_sampler_info,
        param_value_size: usize,
        param_value: *mut c_void,
        param_value_size_ret: *mut usize,
    ) -> cl_int;
    #[status(errcode_ret)]
    pub fn clCreateProgramWithSource(
        context: cl_context,
        count: cl_uint,
        strings: *mut *const c_char,
        lengths: *const usize,
        errcode_ret: *mut cl_int,
    ) -> cl_program;
    #[status(errcode_ret)]
    pub fn clCreateProgramWithBinary(
        context: cl_context,
        num_devices: cl_uint,
        device_list: *const cl_device_id,
        lengths: *const usize,
        binaries: *mut *const c_uchar,
        binary_status: *mut cl_int,
        errcode_ret: *mut cl_int,
    ) -> cl_program;
    #[status(errcode_ret)]
    pub fn clCreateProgramWithBuiltInKernels(
        context: cl_context,
        num_devices: cl_uint,
        device_list: *const cl_device_id,
        kernel_names: *const c_char,
        errcode_ret: *mut cl_int,
    ) -> cl_program;
    #[status(errcode_ret)]
    pub fn clCreateProgramWithIL(
        context: cl_context,
        il: *const c_void,
        length: usize,
        errcode_ret: *mut cl_int,
    ) -> cl_program;
    pub fn clRetainProgram(program: cl_program) -> cl_int;
    pub fn clReleaseProgram(program: cl_program) -> cl_int;
    pub fn clBuildProgram(
        program: cl_program,
        num_devices: cl_uint,
        device_list: *const cl_device_id,
        options: *const c_char,
        pfn_notify: Option<
            unsafe extern "system" fn(program: cl_program, user_data: *mut c_void),
        >,
        user_data: *mut c_void,
    ) -> cl_int;
    pub fn clCompileProgram(
        program: cl_program,
        num_devices: cl_uint,
        device_list: *const cl_device_id,
        options: *const c_char,
        num_input_headers: cl_uint,
        input_headers: *const cl_program,
        header_include_names: *mut *const c_char,
        pfn_notify: Option<
            unsafe extern "system" fn(program: cl_program, user_data: *mut c_void),
        >,
        user_data: *mut c_void,
    ) -> cl_int;
    #[status(errcode_ret)]
    pub fn clLinkProgram(
        context: cl_context,
        num_devices: cl_uint,
        device_list: *const cl_device_id,
        options: *const c_char,
        num_input_programs: cl_uint,
        input_programs: *const cl_program,
        pfn_notify: Option<
            unsafe extern "system" fn(program: cl_program, user_data: *mut c_void),
        >,
        user_data: *mut c_void,
        errcode_ret: *mut cl_int,
    ) -> cl_program;
    pub fn clSetProgramReleaseCallback(
        program: cl_program,
        pfn_notify: Option<
            unsafe extern "system" fn(program: cl_program, user_data: *mut c_void),
        >,
        user_data: *mut c_void,
    ) -> cl_int;
    pub fn clSetProgramSpecializationConstant(
        program: cl_program,
        spec_id: cl_uint,
        spec_size: usize,
        spec_value: *const c_void,
    ) -> cl_int;
    pub fn clUnloadPlatformCompiler(platform: cl_platform_id) -> cl_int;
    pub fn clGetProgramInfo(
        program: cl_program,
        param_name: cl_program_info,
        param_value_size: usize,
        param_value: *mut c_void,
        param_value_size_ret: *mut usize,
    ) -> cl_int;
    pub fn clGetProgramBuildInfo(
        program: cl_program,
        device: cl_device_id,
        param_name: cl_program_build_info,
        param_value_size: usize,
        param_value: *mut c_void,
        param_value_size_ret: *mut usize,
    ) -> cl_int;
    #[status(errcode_ret)]
    pub fn clCreateKernel(
        program: cl_program,
        kernel_name: *const c_char,
        errcode_ret: *mut cl_int,
    ) -> cl_kernel;
    pub fn clCreateKernelsInProgram(
        program: cl_program,
        num_kernels: cl_uint,
        kernels: *mut cl_kernel,
        num_kernels_ret: *mut cl_uint,
    ) -> cl_int;
    #[status(errcode_ret)]
    pub fn clCloneKernel(
        source_kernel: cl_kernel,
        errcode_ret: *mut cl_int,
    ) -> cl_kernel;
    pub fn clRetainKernel(kernel: cl_kernel) -> cl_int;
    pub fn clReleaseKernel(kernel: cl_kernel) -> cl_int;
    pub fn clSetKernelArg(
        kernel: cl_kernel,
        arg_index: cl_uint,
        arg_size: usize,
        arg_value: *const c_void,
    ) -> cl_int;
    pub fn clSetKernelArgSVMPointer(
        kernel: cl_kernel,
        arg_index: cl_uint,
        arg_value: *const c_void,
    ) -> cl_int;
    pub fn clSetKernelExecInfo(
        kernel: cl_kernel,
        param_name: cl_kernel_exec_info,
        param_value_size: usize,
        param_value: *const c_void,
    ) -> cl_int;
    pub fn clGetKernelInfo(
        kernel: cl_kernel,
        param_name: cl_kernel_info,
        param_value_size: usize,
        param_value: *mut c_void,
        param_value_size_ret: *mut usize,
    ) -> cl_int;
    pub fn clGetKernelArgInfo(
        kernel: cl_kernel,
        arg_indx: cl_uint,
        param_name: cl_kernel_arg_info,
        param_value_size: usize,
        param_value: *mut c_void,
        param_value_size_ret: *mut usize,
    ) -> cl_int;
    pub fn clGetKernelWorkGroupInfo(
        kernel: cl_kernel,
        device: cl_device_id,
        param_name: cl_kernel_work_group_info,
        param_value_size: usize,
        param_value: *mut c_void,
        param_value_size_ret: *mut usize,
    ) -> cl_int;
    pub fn clGetKernelSubGroupInfo(
        kernel: cl_kernel,
        device: cl_device_id,
        param_name: cl_kernel_sub_group_info,
        input_value_size: usize,
        input_value: *const c_void,
        param_value_size: usize,
        param_value: *mut c_void,
        param_value_size_ret: *mut usize,
    ) -> cl_int;
    pub fn clWaitForEvents(num_events: cl_uint, event_list: *const cl_event) -> cl_int;
    pub fn clGetEventInfo(
        event: cl_event,
        param_name: cl_event_info,
        param_value_size: usize,
        param_value: *mut c_void,
        param_value_size_ret: *mut usize,
    ) -> cl_int;
    #[status(errcode_ret)]
    pub fn clCreateUserEvent(context: cl_context, errcode_ret: *mut cl_int) -> cl_event;
    pub fn clRetainEvent(event: cl_event) -> cl_int;
    pub fn clReleaseEvent(event: cl_event) -> cl_int;
    pub fn clSetUserEventStatus(event: cl_event, execution_status: cl_int) -> cl_int;
    pub fn clSetEventCallback(
        event: cl_event,
        command_exec_callback_type: cl_int,
        pfn_notify: Option<
            unsafe extern "system" fn(
                event: cl_event,
                event_command_status: cl_int,
                user_data: *mut c_void,
            ),
        >,
        user_data: *mut c_void,
    ) -> cl_int;
    pub fn clGetEventProfilingInfo(
        event: cl_event,
        param_name: cl_profiling_info,
        param_value_size: usize,
        param_value: *mut c_void,
        param_value_size_ret: *mut usize,
    ) -> cl_int;
    pub fn clFlush(command_queue: cl_command_queue) -> cl_int;
    pub fn clFinish(command_queue: cl_command_queue) -> cl_int;
    pub fn clEnqueueReadBuffer(
        command_queue: cl_command_queue,
        buffer: cl_mem,
        blocking_read: cl_bool,
        offset: usize,
        size: usize,
        ptr: *mut c_void,
        num_events_in_wait_list: cl_uint,
        event_wait_list: *const cl_event,
        event: *mut cl_event,
    ) -> cl_int;
    pub fn clEnqueueReadBufferRect(
        command_queue: cl_command_queue,
        buffer: cl_mem,
        blocking_read: cl_bool,
        buffer_origin: *const usize,
        host_origin: *const usize,
        region: *const usize,
        buffer_row_pitch: usize,
        buffer_slice_pitch: usize,
        host_row_pitch: usize,
        host_slice_pitch: usize,
        ptr: *mut c_void,
        num_events_in_wait_list: cl_uint,
        event_wait_list: *const cl_event,
        event: *mut cl_event,
    ) -> cl_int;
    pub fn clEnqueueWriteBuffer(
        command_queue: cl_command_queue,
        buffer: cl_mem,
        blocking_write: cl_bool,
        offset: usize,
        size: usize,
        ptr: *const c_void,
        num_events_in_wait_list: cl_uint,
        event_wait_list: *const cl_event,
        event: *mut cl_event,
    ) -> cl_int;
    pub fn clEnqueueWriteBufferRect(
        command_queue: cl_command_queue,
        buffer: cl_mem,
        blocking_write: cl_bool,
        buffer_origin: *const usize,
        host_origin: *const usize,
        region: *const usize,
        buffer_row_pitch: usize,
        buffer_slice_pitch: usize,
        host_row_pitch: usize,
        host_slice_pitch: usize,
        ptr: *const c_void,
        num_events_in_wait_list: cl_uint,
        event_wait_list: *const cl_event,
        event: *mut cl_event,
    ) -> cl_int;
    pub fn clEnqueueFillBuffer(
        command_queue: cl_command_queue,
        buffer: cl_mem,
        pattern: *const c_void,
        pattern_size: usize,
        offset: usize,
        size: usize,
        num_events_in_wait_list: cl_uint,
        event_wait_list: *const cl_event,
        event: *mut cl_event,
    ) -> cl_int;
    pub fn clEnqueueCopyBuffer(
        command_queue: cl_command_queue,
        src_buffer: cl_mem,
        dst_buffer: cl_mem,
        src_offset: usize,
        dst_offset: usize,
        size: usize,
        num_events_in_wait_list: cl_uint,
        event_wait_list: *const cl_event,
        event: *mut cl_event,
    ) -> cl_int;
    pub fn clEnqueueCopyBufferRect(
        command_queue: cl_command_queue,
        src_buffer: cl_mem,
        dst_buffer: cl_mem,
        src_origin: *const usize,
        dst_origin: *const usize,
        region: *const usize,
        src_row_pitch: usize,
        src_slice_pitch: usize,
        dst_row_pitch: usize,
        dst_slice_pitch: usize,
        num_events_in_wait_list: cl_uint,
        event_wait_list: *const cl_event,
        event: *mut cl_event,
    ) -> cl_int;
    pub fn clEnqueueReadImage(
        command_queue: cl_command_queue,
        image: cl_mem,
        blocking_read: cl_bool,
        origin: *const usize,
        region: *const usize,
        row_pitch: usize,
        slice_pitch: usize,
        ptr: *mut c_void,
        num_events_in_wait_list: cl_uint,
        event_wait_list: *const cl_event,
        event: *mut cl_event,
    ) -> cl_int;
    pub fn clEnqueueWriteImage(
        command_queue: cl_command_queue,
        image: cl_mem,
        blocking_write: cl_bool,
        origin: *const usize,
        region: *const usize,
        input_row_pitch: usize,
        input_slice_pitch: usize,
        ptr: *const c_void,
        num_events_in_wait_list: cl_uint,
        event_wait_list: *const cl_event,
        event: *mut cl_event,
    ) -> cl_int;
    pub fn clEnqueueFillImage(
        command_queue: cl_command_queue,
        image: cl_mem,
        fill_color: *const c_void,
        origin: *const usize,
        region: *const usize,
        num_events_in_wait_list: cl_uint,
        event_wait_list: *const cl_event,
        event: *mut cl_event,
    ) -> cl_int;
    pub fn clEnqueueCopyImage(
        command_queue: cl_command_queue,
        src_image: cl_mem,
        dst_image: cl_mem,
        src_origin: *const usize,
        dst_origin: *const usize,
        region: *const usize,
        num_events_in_wait_list: cl_uint,
        event_wait_list: *const cl_event,
        event: *mut cl_event,
    ) -> cl_int;
    pub fn clEnqueueCopyImageToBuffer(
        command_queue: cl_command_queue,
        src_image: cl_mem,
        dst_buffer: cl_mem,
        src_origin: *const usize,
        region: *const usize,
        dst_offset: usize,
        num_events_in_wait_list: cl_uint,
        event_wait_list: *const cl_event,
        event: *mut cl_event,
    ) -> cl_int;
    pub fn clEnqueueCopyBufferToImage(
        command_queue: cl_command_queue,
        src_buffer: cl_mem,
        dst_image: cl_mem,
        src_offset: usize,
        dst_origin: *const usize,
        region: *const usize,
        num_events_in_wait_list: cl_uint,
        event_wait_list: *const cl_event,
        event: *mut cl_event,
    ) -> cl_int;
    #[status(errcode_ret)]
    pub fn clEnqueueMapBuffer(
        command_queue: cl_command_queue,
        buffer: cl_mem,
        blocking_map: cl_bool,
        map_flags: cl_map_flags,
        offset: usize,
        size: usize,
        num_events_in_wait_list: cl_uint,
        event_wait_list: *const cl_event,
        event: *mut cl_event,
        errcode_ret: *mut cl_int,
    ) -> *mut c_void;
    #[status(errcode_ret)]
    pub fn clEnqueueMapImage(
        command_queue: cl_command_queue,
        image: cl_mem,
        blocking_map: cl_bool,
        map_flags: cl_map_flags,
        origin: *const usize,
        region: *const usize,
        image_row_pitch: *mut usize,
        image_slice_pitch: *mut usize,
        num_events_in_wait_list: cl_uint,
        event_wait_list: *const cl_event,
        event: *mut cl_event,
        errcode_ret: *mut cl_int,
    ) -> *mut c_void;
    pub fn clEnqueueUnmapMemObject(
        command_queue: cl_command_queue,
        memobj: cl_mem,
        mapped_ptr: *mut c_void,
        num_events_in_wait_list: cl_uint,
        event_wait_list: *const cl_event,
        event: *mut cl_event,
    ) -> cl_int;
    pub fn clEnqueueMigrateMemObjects(
        command_queue: cl_command_queue,
        num_mem_objects: cl_uint,
        mem_objects: *const cl_mem,
        flags: cl_mem_migration_flags,
        num_events_in_wait_list: cl_uint,
        event_wait_list: *const cl_event,
        event: *mut cl_event,
    ) -> cl_int;
    pub fn clEnqueueNDRangeKernel(
        command_queue: cl_command_queue,
        kernel: cl_kernel,
        work_dim: cl_uint,
        global_work_offset: *const usize,
        global_work_size: *const usize,
        local_work_size: *const usize,
        num_events_in_wait_list: cl_uint,
        event_wait_list: *const cl_event,
        event: *mut cl_event,
    ) -> cl_int;
    pub fn clEnqueueNativeKernel(
        command_queue: cl_command_queue,
        user_func: Option<unsafe extern "system" fn(arg1: *mut c_void)>,
        args: *mut c_void,
        cb_args: usize,
        num_mem_objects: cl_uint,
        mem_list: *const cl_mem,
        args_mem_loc: *mut *const c_void,
        num_events_in_wait_list: cl_uint,
        event_wait_list: *const cl_event,
        event: *mut cl_event,
    ) -> cl_int;
    pub fn clEnqueueMarkerWithWaitList(
        command_queue: cl_command_queue,
        num_events_in_wait_list: cl_uint,
        event_wait_list: *const cl_event,
        event: *mut cl_event,
    ) -> cl_int;
    pub fn clEnqueueBarrierWithWaitList(
        command_queue: cl_command_queue,
        num_events_in_wait_list: cl_uint,
        event_wait_list: *const cl_event,
        event: *mut cl_event,
    ) -> cl_int;
    pub fn clEnqueueSVMFree(
        command_queue: cl_command_queue,
        num_svm_pointers: cl_uint,
        svm_pointers: *mut *mut c_void,
        pfn_free_func: Option<
            unsafe extern "system" fn(
                queue: cl_command_queue,
                num_svm_pointers: cl_uint,
                svm_pointers: *mut *mut c_void,
                user_data: *mut c_void,
            ),
        >,
        user_data: *mut c_void,
        num_events_in_wait_list: cl_uint,
        event_wait_list: *const cl_event,
        event: *mut cl_event,
    ) -> cl_int;
    pub fn clEnqueueSVMMemcpy(
        command_queue: cl_command_queue,
        blocking_copy: cl_bool,
        dst_ptr: *mut c_void,
        src_ptr: *const c_void,
        size: usize,
        num_events_in_wait_list: cl_uint,
        event_wait_list: *const cl_event,
        event: *mut cl_event,
    ) -> cl_int;
    pub fn clEnqueueSVMMemFill(
        command_queue: cl_command_queue,
        svm_ptr: *mut c_void,
        pattern: *const c_void,
        pattern_size: usize,
        size: usize,
        num_events_in_wait_list: cl_uint,
        event_wait_list: *const cl_event,
        event: *mut cl_event,
    ) -> cl_int;
    pub fn clEnqueueSVMMap(
        command_queue: cl_command_queue,
        blocking_map: cl_bool,
        flags: cl_map_flags,
        svm_ptr: *mut c_void,
        size: usize,
        num_events_in_wait_list: cl_uint,
        event_wait_list: *const cl_event,
        event: *mut cl_event,
    ) -> cl_int;
    pub fn clEnqueueSVMUnmap(
        command_queue: cl_command_queue,
        svm_ptr: *mut c_void,
        num_events_in_wait_list: cl_uint,
        event_wait_list: *const cl_event,
        event: *mut cl_event,
    ) -> cl_int;
    pub fn clEnqueueSVMMigrateMem(
        command_queue: cl_command_queue,
        num_svm_pointers: cl_uint,
        svm_pointers: *mut *const c_void,
        sizes: *const usize,
        flags: cl_mem_migration_flags,
        num_events_in_wait_list: cl_uint,
        event_wait_list: *const cl_event,
        event: *mut cl_event,
    ) -> cl_int;
    pub fn clGetKernelSuggestedLocalWorkSize(
        command_queue: cl_command_queue,
        kernel: cl_kernel,
        work_dim: cl_uint,
        global_work_offset: *const usize,
        global_work_size: *const usize,
        suggested_local_work_size: *mut usize,
    ) -> cl_int;
    pub fn clGetExtensionFunctionAddressForPlatform(
        platform: cl_platform_id,
        func_name: *const c_char,
    ) -> *mut c_void;
    pub fn clSetCommandQueueProperty(
        command_queue: cl_command_queue,
        properties: cl_command_queue_properties,
        enable: cl_bool,
        old_properties: *mut cl_command_queue_properties,
    ) -> cl_int;
    #[status(errcode_ret)]
    pub fn clCreateImage2D(
        context: cl_context,
        flags: cl_mem_flags,
        image_format: *const cl_image_format,
        image_width: usize,
        image_height: usize,
        image_row_pitch: usize,
        host_ptr: *mut c_void,
        errcode_ret: *mut cl_int,
    ) -> cl_mem;
    #[status(errcode_ret)]
    pub fn clCreateImage3D(
        context: cl_context,
        flags: cl_mem_flags,
        image_format: *const cl_image_format,
        image_width: usize,
        image_height: usize,
        image_depth: usize,
        image_row_pitch: usize,
        image_slice_pitch: usize,
        host_ptr: *mut c_void,
        errcode_ret: *mut cl_int,
    ) -> cl_mem;
    pub fn clEnqueueMarker(
        command_queue: cl_command_queue,
        event: *mut cl_event,
    ) -> cl_int;
    pub fn clEnqueueWaitForEvents(
        command_queue: cl_command_queue,
        num_events: cl_uint,
        event_list: *const cl_event,
    ) -> cl_int;
    pub fn clEnqueueBarrier(command_queue: cl_command_queue) -> cl_int;
    pub fn clUnloadCompiler() -> cl_int;
    pub fn clGetExtensionFunctionAddress(func_name: *const c_char) -> *mut c_void;
    #[status(errcode_ret)]
    pub fn clCreateCommandQueue(
        context: cl_context,
        device: cl_device_id,
        properties: cl_command_queue_properties,
        errcode_ret: *mut cl_int,
    ) -> cl_command_queue;
    #[status(errcode_ret)]
    pub fn clCreateSampler(
        context: cl_context,
        normalized_coords: cl_bool,
        addressing_mode: cl_addressing_mode,
        filter_mode: cl_filter_mode,
        errcode_ret: *mut cl_int,
    ) -> cl_sampler;
    pub fn clEnqueueTask(
        command_queue: cl_command_queue,
        kernel: cl_kernel,
        num_events_in_wait_list: cl_uint,
        event_wait_list: *const cl_event,
        event: *mut cl_event,
    ) -> cl_int;
}
