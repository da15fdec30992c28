//! The C API's own calls, with nothing of the safe layer between.

use super::{KernelFacts, Observed, Outcome, RESULT_LENGTH};
use crate::amd_code;
use opencl_program::{Context, Device};
use opencl_sys::*;
use std::ffi::{CStr, CString};
use std::ptr::{self, null, null_mut};

/// Makes one call, and asserts that its status is success.
macro_rules! succeeds {
    ($call:expr) => {{
        // SAFETY: every handle in this file is live, and every pointer has the stated room.
        let status = unsafe { $call };
        assert_eq!(status, CL_SUCCESS, "{}", stringify!($call));
    }};
}

/// Makes one call that creates an object, and asserts that it did.
macro_rules! created {
    ($call:expr) => {{
        // SAFETY: as for `succeeds`.
        let object = unsafe { $call };
        assert!(!object.is_null(), "{}", stringify!($call));
        object
    }};
}

pub fn build_and_observe(context: &Context, text: &[u8], options: &str, runs: bool) -> Outcome {
    let api = context.platform().library().api();
    let text = CString::new(text).unwrap();
    let options = CString::new(options).unwrap();
    let program = created!(api.clCreateProgramWithSource(
        context.as_raw(),
        1,
        &mut text.as_ptr(),
        null(),
        null_mut()
    ));
    // SAFETY: the program is live, and the options are ones that every driver parses.
    let status =
        unsafe { api.clBuildProgram(program, 0, null(), options.as_ptr(), None, null_mut()) };
    // SAFETY: the program is built, and the case vouches for its kernel `k`.
    let outcome = (status == CL_SUCCESS).then(|| unsafe { observe(context, program, runs) });
    succeeds!(api.clReleaseProgram(program));
    outcome
}

/// # Safety
/// `program` is built for all the context's devices. If `runs`, one work-item of its kernel `k`
/// writes at most [`RESULT_LENGTH`] `long`s through its one parameter.
pub unsafe fn observe(context: &Context, program: cl_program, runs: bool) -> Observed {
    let api = context.platform().library().api();
    let mut count = 0;
    succeeds!(api.clCreateKernelsInProgram(program, 0, null_mut(), &mut count));
    let mut handles = vec![null_mut(); count as usize];
    if count > 0 {
        succeeds!(api.clCreateKernelsInProgram(program, count, handles.as_mut_ptr(), null_mut()));
    }
    let mut observed = Observed {
        kernels: Vec::new(),
        results: Vec::new(),
        code: Vec::new(),
    };
    let has_queues = crate::has_queues(context);
    if !has_queues {
        observed.code = Vec::from_iter(
            binaries(context, program)
                .iter()
                .map(|binary| amd_code::hash(binary)),
        );
        // Drivers list a program's devices in their own order.
        observed.code.sort();
    }
    for kernel in handles {
        for device in context.devices() {
            let facts = facts_of(device, kernel);
            if runs && has_queues && facts.name == "k" {
                observed
                    .results
                    .extend([(); 2].map(|()| launch(context, device, kernel)));
            }
            observed.kernels.push(facts);
        }
        succeeds!(api.clReleaseKernel(kernel));
    }
    observed.kernels.sort();
    observed
}

fn binaries(context: &Context, program: cl_program) -> Vec<Vec<u8>> {
    let api = context.platform().library().api();
    let mut sizes = vec![0_usize; context.devices().len()];
    let room = size_of_val(&sizes[..]);
    succeeds!(api.clGetProgramInfo(
        program,
        CL_PROGRAM_BINARY_SIZES,
        room,
        sizes.as_mut_ptr().cast(),
        null_mut()
    ));
    let mut binaries: Vec<Vec<u8>> = sizes.iter().map(|&size| vec![0; size]).collect();
    let mut starts: Vec<*mut u8> = binaries.iter_mut().map(Vec::as_mut_ptr).collect();
    succeeds!(api.clGetProgramInfo(
        program,
        CL_PROGRAM_BINARIES,
        room,
        starts.as_mut_ptr().cast(),
        null_mut()
    ));
    binaries
}

fn facts_of(device: &Device, kernel: cl_kernel) -> KernelFacts {
    let api = device.platform().library().api();
    let device = device.as_raw();
    let mut name = [0_u8; 1024];
    let mut parameters = 0_u32;
    let mut required_group = [0_usize; 3];
    succeeds!(api.clGetKernelInfo(
        kernel,
        CL_KERNEL_FUNCTION_NAME,
        name.len() - 1,
        name.as_mut_ptr().cast(),
        null_mut()
    ));
    succeeds!(api.clGetKernelInfo(
        kernel,
        CL_KERNEL_NUM_ARGS,
        size_of::<u32>(),
        ptr::from_mut(&mut parameters).cast(),
        null_mut()
    ));
    succeeds!(api.clGetKernelWorkGroupInfo(
        kernel,
        device,
        CL_KERNEL_COMPILE_WORK_GROUP_SIZE,
        size_of::<[usize; 3]>(),
        required_group.as_mut_ptr().cast(),
        null_mut()
    ));
    let name = CStr::from_bytes_until_nul(&name)
        .unwrap()
        .to_string_lossy()
        .into_owned();
    KernelFacts {
        name,
        parameters,
        required_group,
    }
}

fn launch(context: &Context, device: &Device, kernel: cl_kernel) -> [i64; RESULT_LENGTH] {
    let api = context.platform().library().api();
    let mut values = [0_i64; RESULT_LENGTH];
    let bytes = size_of_val(&values);
    let host = values.as_mut_ptr().cast();
    let queue =
        created!(api.clCreateCommandQueue(context.as_raw(), device.as_raw(), 0, null_mut()));
    let buffer = created!(api.clCreateBuffer(
        context.as_raw(),
        CL_MEM_COPY_HOST_PTR,
        bytes,
        host,
        null_mut()
    ));
    succeeds!(api.clSetKernelArg(
        kernel,
        0,
        size_of::<cl_mem>(),
        ptr::from_ref(&buffer).cast()
    ));
    succeeds!(api.clEnqueueNDRangeKernel(queue, kernel, 1, null(), &1, &1, 0, null(), null_mut()));
    succeeds!(api.clEnqueueReadBuffer(
        queue,
        buffer,
        CL_TRUE,
        0,
        bytes,
        host,
        0,
        null(),
        null_mut()
    ));
    succeeds!(api.clReleaseMemObject(buffer));
    succeeds!(api.clReleaseCommandQueue(queue));
    values
}
