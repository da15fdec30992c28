//! Builds a kernel with nothing but the C API.

use opencl_sys::*;
use std::error::Error;
use std::ptr::{null, null_mut};

fn check(call: &str, status: cl_int) -> Result<(), String> {
    if status == CL_SUCCESS {
        Ok(())
    } else {
        Err(format!("{call} failed with {status}"))
    }
}

fn first_device() -> Result<cl_device_id, String> {
    let (mut platforms, mut count) = ([null_mut(); 16], 0);
    // SAFETY: there is room for the 16 platforms that are asked for.
    check("clGetPlatformIDs", unsafe {
        clGetPlatformIDs(16, platforms.as_mut_ptr(), &mut count)
    })?;
    let device = platforms.iter().take(count as usize).find_map(|&platform| {
        let mut device = null_mut();
        // SAFETY: the platform is valid, and there is room for one device.
        let status =
            unsafe { clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &mut device, null_mut()) };
        (status == CL_SUCCESS).then_some(device)
    });
    device.ok_or_else(|| "no platform has a device".to_owned())
}

fn main() -> Result<(), Box<dyn Error>> {
    let api = load()?;
    println!("library {:?}, bindings {BINDINGS_SOURCE:?}", api.path());
    let device = first_device()?;
    let mut status = CL_SUCCESS;

    // SAFETY: one valid device, no properties and no callback.
    let context = unsafe { clCreateContext(null(), 1, &device, None, null_mut(), &mut status) };
    check("clCreateContext", status)?;

    let mut source = c"kernel void twice(global int *v) { v[get_global_id(0)] *= 2; }".as_ptr();
    // SAFETY: one string that ends in a NUL.
    let program =
        unsafe { clCreateProgramWithSource(context, 1, &raw mut source, null(), &mut status) };
    check("clCreateProgramWithSource", status)?;
    // SAFETY: the program is valid, and the options end in a NUL.
    check("clBuildProgram", unsafe {
        clBuildProgram(program, 0, null(), c"-w".as_ptr(), None, null_mut())
    })?;

    // SAFETY: the program is built, and the name ends in a NUL.
    let kernel = unsafe { clCreateKernel(program, c"twice".as_ptr(), &mut status) };
    check("clCreateKernel", status)?;
    let mut arguments: cl_uint = 0;
    let (size, value) = (size_of_val(&arguments), (&raw mut arguments).cast());
    // SAFETY: `value` points at `size` writable bytes.
    check("clGetKernelInfo", unsafe {
        clGetKernelInfo(kernel, CL_KERNEL_NUM_ARGS, size, value, null_mut())
    })?;
    println!("built kernel `twice` with {arguments} argument");

    // SAFETY: we own one reference to the kernel.
    check("clReleaseKernel", unsafe { clReleaseKernel(kernel) })?;
    // SAFETY: we own one reference to the program.
    check("clReleaseProgram", unsafe { clReleaseProgram(program) })?;
    // SAFETY: we own one reference to the context.
    check("clReleaseContext", unsafe { clReleaseContext(context) })?;
    Ok(())
}
