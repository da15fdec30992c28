// Bindings with one mistake in each item. The ABI check must catch them all.
pub const CL_INVALID_VALUE: u32 = 4294967266;
pub const CL_PROGRAM_SOURCE: u32 = 0x1165;
pub const CL_ULONG_MAX: i64 = -1;
pub const CL_FLT_MAX: f64 = 3.4e38;
pub type cl_bool = u8;
pub type cl_build_status = u32;
pub type cl_map_flags = *mut c_void;
#[repr(C)]
pub struct cl_float4 {
    pub s: [f32; 4],
}
#[repr(C)]
pub struct _cl_buffer_region {
    pub size: usize,
    pub origin: usize,
}
functions! {
    pub fn clUnloadCompiler(extra: u32) -> i32;
    pub fn clGetExtensionFunctionAddress(name: *mut c_char) -> *mut c_void;
}
