//! The ways to get a program's kernels.

use super::Kernel;
use super::query::read_kernel_info;
use crate::driver::{Handle, ObjectKind, RawHandle, list_handles, on_large_stack};
use crate::error::{Error, ErrorCode, Result};
use crate::objects::info::{KernelInfo, program_info};
use crate::objects::program::{Attachment, KernelUse, Program};
use opencl_sys::{self as sys, Api};
use std::ffi::CString;

impl Program {
    /// Creates the kernel with this name. Each call makes a new object.
    ///
    /// # Errors
    /// If the program is not built or has no such kernel. The error lists the kernels that it has.
    #[doc(alias = "clCreateKernel")]
    pub fn kernel(&self, name: &str) -> Result<Kernel> {
        self.note_use(name, KernelUse::AskedFor);
        let created = self.attach(|attachment| {
            let spare = self.spare_kernels().remove(name);
            let handle = match spare {
                Some(handle) => handle,
                None => create_handle(&attachment, name)?,
            };
            Ok(Kernel::register(handle, attachment, name.to_owned()))
        });
        created.map_err(|error| self.explain_missing_kernel(name, error))
    }

    /// Some drivers give the same status for a kernel that calls an undefined function, so we look.
    fn explain_missing_kernel(&self, name: &str, error: Error) -> Error {
        if error.code() == Some(ErrorCode::INVALID_KERNEL_NAME)
            && let Ok(names) = self.info(program_info::KernelNames)
            && !names.iter().any(|own| own == name)
        {
            return Error::invalid(format!("{self} has no kernel `{name}`. It has {names:?}"));
        }
        error
    }

    /// Creates every kernel of the program, sorted by name.
    ///
    /// # Errors
    /// If the program is not built, or the driver fails.
    #[doc(alias = "clCreateKernelsInProgram")]
    pub fn kernels(&self) -> Result<Vec<Kernel>> {
        // Oclgrind's call for all hands out broken kernels as good ones. So we go by name.
        let names = self.info(program_info::KernelNames)?;
        names.iter().map(|name| self.kernel(name)).collect()
    }

    /// Refuses a kernel whose name would end the process at its launch, or in its binary.
    pub(in crate::objects) fn check_kernel_name(&self, name: &str) -> Result<()> {
        let limit = self.driver().quirks().max_kernel_name_bytes;
        if name.len() > limit {
            return Err(Error::unsupported(format!(
                "this driver crashes on a kernel's name of more than {limit} bytes, such as `{name}`"
            )));
        }
        Ok(())
    }

    /// The live [`Kernel`] of this program that has this handle, if any. A null handle has none.
    #[must_use]
    pub fn find_kernel(&self, raw: sys::cl_kernel) -> Option<Kernel> {
        let kernel = Kernel(self.driver().registry().find(raw)?);
        (kernel.program() == self).then_some(kernel)
    }

    /// On a driver that compiles when a kernel is created, does that work now and on this thread.
    ///
    /// The first call of [`kernel`](Self::kernel) for each name gets the result. A failure is
    /// dropped here, since that call will meet it again.
    pub(crate) fn create_kernels_ahead(&self) {
        if !self.driver().quirks().compiles_at_kernel_creation {
            return;
        }
        for name in self.info(program_info::KernelNames).unwrap_or_default() {
            let _ = self.attach(|attachment| {
                let handle = create_handle(&attachment, &name)?;
                self.spare_kernels().insert(name, handle);
                Ok(())
            });
        }
    }
}

/// Call it inside [`Program::attach`], which holds the program's lock.
fn create_handle(attachment: &Attachment, name: &str) -> Result<Handle> {
    let program = attachment.program();
    let driver = program.driver();
    let name =
        CString::new(name).map_err(|_| Error::invalid("a kernel's name cannot hold a NUL"))?;
    // SAFETY: the attachment shows that the program is built and stays so. The name ends in a NUL.
    let call = |api: &Api, status: &mut i32| unsafe {
        api.clCreateKernel(program.as_raw(), name.as_ptr(), status)
    };
    // SAFETY: `call` makes a kernel.
    let create = || unsafe { Handle::create(driver, ObjectKind::Kernel, "clCreateKernel", call) };
    if driver.quirks().compiles_at_kernel_creation {
        on_large_stack(create)
    } else {
        create()
    }
}

/// For OpenCL 1.1 and older, which tell the names only of kernel objects.
///
/// # Safety
/// The program is built, and stays so during the call.
pub unsafe fn names_of_all_kernels(program: &Program) -> Result<Vec<String>> {
    let driver = program.driver();
    let created = list_handles("clCreateKernelsInProgram", None, |room, kernels, count| {
        // SAFETY: the caller vouches for the program, and `list_handles` passes room for `room`
        // handles.
        driver.call(|api| unsafe {
            api.clCreateKernelsInProgram(program.as_raw(), room, kernels, count)
        })
    })?;
    // SAFETY: the driver has given us a reference to each.
    let adopt = |raw| unsafe { Handle::adopt(driver, ObjectKind::Kernel, raw) };
    let kernels: Vec<Handle> = created.into_iter().map(adopt).collect();
    let name_of = |kernel| read_kernel_info(kernel, KernelInfo::FunctionName);
    kernels.iter().map(name_of).collect()
}

impl Kernel {
    /// # Safety
    /// `raw` is a live kernel of `program`.
    pub(super) unsafe fn wrap(program: &Program, raw: RawHandle) -> Result<Self> {
        if let Some(kernel) = program.find_kernel(raw) {
            return Ok(kernel);
        }
        // SAFETY: the caller vouches for the handle.
        let handle = unsafe { Handle::retain(program.driver(), ObjectKind::Kernel, raw) }?;
        let name = read_kernel_info(&handle, KernelInfo::FunctionName)?;
        program.attach(|attachment| Ok(Self::register(handle, attachment, name)))
    }
}
