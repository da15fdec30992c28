//! One reference to a driver's object.

use super::access::Driver;
use super::host::exit::InDriver;
use crate::error::{Error, ErrorKind, Result, check_status};
use opencl_sys::{Api, CL_OUT_OF_HOST_MEMORY, CL_OUT_OF_RESOURCES, CL_SUCCESS};
use std::ffi::c_void;
use std::mem::ManuallyDrop;
use std::ptr;

/// A `cl_context`, a `cl_program`, or any other of OpenCL's handles.
pub type RawHandle = *mut c_void;

/// Decides which functions retain and release a handle.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum ObjectKind {
    /// Its references are not counted, and OpenCL 1.1 has no call to retain it.
    RootDevice,
    SubDevice,
    Context,
    Program,
    Kernel,
    Queue,
    /// A buffer or an image.
    Memory,
    Sampler,
    Event,
}

/// A `clRetain...` or `clRelease...` function.
type CountingFunction = unsafe fn(&Api, RawHandle) -> i32;

impl ObjectKind {
    fn retain_function(self) -> Option<(&'static str, CountingFunction)> {
        Some(match self {
            Self::RootDevice => return None,
            Self::SubDevice => ("clRetainDevice", Api::clRetainDevice),
            Self::Context => ("clRetainContext", Api::clRetainContext),
            Self::Program => ("clRetainProgram", Api::clRetainProgram),
            Self::Kernel => ("clRetainKernel", Api::clRetainKernel),
            Self::Queue => ("clRetainCommandQueue", Api::clRetainCommandQueue),
            Self::Memory => ("clRetainMemObject", Api::clRetainMemObject),
            Self::Sampler => ("clRetainSampler", Api::clRetainSampler),
            Self::Event => ("clRetainEvent", Api::clRetainEvent),
        })
    }

    fn release_function(self) -> Option<CountingFunction> {
        Some(match self {
            Self::RootDevice => return None,
            Self::SubDevice => Api::clReleaseDevice,
            Self::Context => Api::clReleaseContext,
            Self::Program => Api::clReleaseProgram,
            Self::Kernel => Api::clReleaseKernel,
            Self::Queue => Api::clReleaseCommandQueue,
            Self::Memory => Api::clReleaseMemObject,
            Self::Sampler => Api::clReleaseSampler,
            Self::Event => Api::clReleaseEvent,
        })
    }
}

/// Owns one reference, and releases it when dropped.
pub struct Handle {
    raw: RawHandle,
    kind: ObjectKind,
    driver: Driver,
}

// SAFETY: OpenCL objects belong to no thread.
unsafe impl Send for Handle {}
// SAFETY: the specification makes every call thread-safe but setting kernel arguments, which
// `Kernel` locks. Where drivers fall short of that, `Program` locks, or `Driver::call` does.
unsafe impl Sync for Handle {}

impl Handle {
    /// Runs `create`, which calls the driver's `function` with the status that it is given, and
    /// takes the new object.
    ///
    /// # Safety
    /// If `create` reports success, it returns null or a new reference to an object of this kind.
    pub unsafe fn create(
        driver: Driver,
        kind: ObjectKind,
        function: &str,
        create: impl FnOnce(&Api, &mut i32) -> RawHandle,
    ) -> Result<Self> {
        let _in_driver = InDriver::enter()?;
        let mut status = CL_SUCCESS;
        let raw = driver.call(|api| create(api, &mut status));
        if kind == ObjectKind::Memory
            && matches!(status, CL_OUT_OF_RESOURCES | CL_OUT_OF_HOST_MEMORY)
        {
            // Elsewhere the first may mean registers, or a kernel's fault. The second is a CPU
            // device's way to say it.
            let error = Error::failed_call(function, status);
            return Err(error.with_kind(ErrorKind::OutOfDeviceMemory));
        }
        check_status(function, status)?;
        // SAFETY: the caller vouches for what `create` returns.
        unsafe { Self::adopt_new(driver, kind, function, raw) }
    }

    /// Takes the object that the driver's `function` has just reported making.
    ///
    /// # Safety
    /// `raw` is null, or the rules of [`adopt`](Self::adopt) hold.
    #[inline]
    pub unsafe fn adopt_new(
        driver: Driver,
        kind: ObjectKind,
        function: &str,
        raw: RawHandle,
    ) -> Result<Self> {
        if raw.is_null() {
            let message = format!("{function} reported success but returned no object");
            return Err(Error::new(ErrorKind::Driver, message));
        }
        Ok(Self { raw, kind, driver })
    }

    /// Takes over the caller's reference.
    ///
    /// # Safety
    /// The caller owns a reference to `raw`, an object of this kind and driver, and gives it up.
    pub unsafe fn adopt(driver: Driver, kind: ObjectKind, raw: RawHandle) -> Self {
        Self { raw, kind, driver }
    }

    /// Takes a new reference.
    ///
    /// # Safety
    /// `raw` is a live object of this kind and driver.
    pub unsafe fn retain(driver: Driver, kind: ObjectKind, raw: RawHandle) -> Result<Self> {
        if let Some((name, retain)) = kind.retain_function() {
            // SAFETY: the caller vouches for the handle, and the function is the one for its kind.
            let status = driver.call(|api| unsafe { retain(api, raw) });
            check_status(name, status)?;
        }
        Ok(Self { raw, kind, driver })
    }

    #[inline]
    pub fn raw(&self) -> RawHandle {
        self.raw
    }

    #[inline]
    pub fn driver(&self) -> Driver {
        self.driver
    }

    /// A new reference that nothing here will release.
    pub fn leak_reference(&self) -> Result<RawHandle> {
        // SAFETY: `self` keeps the object alive.
        let reference = unsafe { Self::retain(self.driver, self.kind, self.raw) }?;
        Ok(ManuallyDrop::new(reference).raw)
    }

    /// Releases a reference other than this one.
    ///
    /// # Safety
    /// The caller owns another reference to the object, and gives it up.
    pub unsafe fn release_another(&self) {
        // SAFETY: the caller gives up that reference.
        drop(unsafe { Self::adopt(self.driver, self.kind, self.raw) });
    }
}

impl Drop for Handle {
    fn drop(&mut self) {
        // Events come and go with every launch, and have no state to share.
        if self.kind != ObjectKind::Event {
            self.driver.registry().forget_if_dead(self.raw);
        }
        let Some(release) = self.kind.release_function() else {
            return;
        };
        let Some(_in_driver) = InDriver::try_enter() else {
            return;
        };
        // SAFETY: we own one reference, and the function is the one for its kind.
        let status = self.driver.call(|api| unsafe { release(api, self.raw) });
        if status != CL_SUCCESS {
            tracing::warn!(kind = ?self.kind, status, "the driver failed to release an object");
        }
    }
}

/// Asks a function such as `clGetDeviceIDs` for a count, and then for that many handles.
///
/// `list` makes the call. It gets the room, an array with that room or null, and a place for the
/// count or null. `not_found` is the status, if any, by which the function says that there are
/// none.
pub fn list_handles(
    function: &str,
    not_found: Option<i32>,
    list: impl Fn(u32, *mut RawHandle, *mut u32) -> i32,
) -> Result<Vec<RawHandle>> {
    /// A driver that reports more has not filled in the count.
    const MAX_HANDLES: u32 = 1 << 16;

    let _in_driver = InDriver::enter()?;
    let mut count = 0;
    let status = list(0, ptr::null_mut(), &mut count);
    if Some(status) == not_found {
        return Ok(Vec::new());
    }
    check_status(function, status)?;
    if count == 0 {
        return Ok(Vec::new());
    }
    let room = count.min(MAX_HANDLES);
    let mut handles = vec![ptr::null_mut(); room as usize];
    check_status(function, list(room, handles.as_mut_ptr(), ptr::null_mut()))?;
    handles.retain(|raw| !raw.is_null());
    Ok(handles)
}

/// Gives a wrapper `as_raw`, `into_raw`, `retain_raw` and `from_raw`, and equality and hashing by
/// its handle.
///
/// The wrapper's field `0` leads to a `handle`. It supplies `unsafe fn wrap(parent, raw)`, which
/// takes a reference of its own. `safety` adds to the documented rules for wrapping a handle.
macro_rules! raw_handle_methods {
    (
        $name:ident $(<$($param:ident: $bound:path),+>)? wraps $raw:ident,
        belongs to $parent:ident: $parent_type:ty
        $(, safety: $rules:literal)?
    ) => {
        impl$(<$($param: $bound),+>)? $name$(<$($param),+>)? {
            /// The handle, valid while this value or a clone of it lives.
            #[must_use]
            #[inline]
            pub fn as_raw(&self) -> opencl_sys::$raw {
                self.0.handle.raw()
            }

            /// The handle, with a reference that the caller must release.
            ///
            /// # Errors
            /// If the driver cannot retain the object.
            pub fn into_raw(self) -> crate::error::Result<opencl_sys::$raw> {
                self.0.handle.leak_reference()
            }

            /// Wraps a handle and takes a new reference to it. The caller keeps its own.
            ///
            /// # Safety
            #[doc = concat!(
                "- `raw` is null, or a live `", stringify!($raw), "` that belongs to `",
                stringify!($parent), "`."
            )]
            $(#[doc = $rules])?
            ///
            /// # Errors
            /// If `raw` is null, or the driver cannot describe the object.
            pub unsafe fn retain_raw(
                $parent: $parent_type,
                raw: opencl_sys::$raw,
            ) -> crate::error::Result<Self> {
                if raw.is_null() {
                    let message = concat!("the ", stringify!($raw), " is null");
                    return Err(crate::error::Error::invalid(message));
                }
                // SAFETY: the caller vouches for the handle.
                unsafe { Self::wrap($parent, raw) }
            }

            /// Wraps a handle and takes over the caller's reference to it.
            ///
            /// # Safety
            /// - The rules of [`retain_raw`](Self::retain_raw) hold.
            /// - The caller owns a reference, and gives it up unless this fails.
            ///
            /// # Errors
            /// As for [`retain_raw`](Self::retain_raw).
            pub unsafe fn from_raw(
                $parent: $parent_type,
                raw: opencl_sys::$raw,
            ) -> crate::error::Result<Self> {
                // SAFETY: the caller vouches for the handle.
                let wrapped = unsafe { Self::retain_raw($parent, raw) }?;
                // SAFETY: the caller gives up its reference.
                unsafe { wrapped.0.handle.release_another() };
                Ok(wrapped)
            }
        }

        impl$(<$($param: $bound),+>)? PartialEq for $name$(<$($param),+>)? {
            #[inline]
            fn eq(&self, other: &Self) -> bool {
                self.as_raw() == other.as_raw()
            }
        }

        impl$(<$($param: $bound),+>)? Eq for $name$(<$($param),+>)? {}

        impl$(<$($param: $bound),+>)? std::hash::Hash for $name$(<$($param),+>)? {
            fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
                self.as_raw().hash(state);
            }
        }
    };
}
pub(crate) use raw_handle_methods;
