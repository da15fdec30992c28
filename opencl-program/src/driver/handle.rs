//! One reference to a driver's object, and the registry that gives each handle one shared state.

use crate::driver::exit;
use crate::objects::Platform;
use crate::{Error, ErrorKind, Result};
use std::any::Any;
use std::collections::HashMap;
use std::ffi::c_void;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};

pub(crate) type Raw = *mut c_void;

/// Locks past poisoning: our state is consistent wherever a caller's code can panic.
pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

pub(crate) use crate::error::check_status;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Kind {
    /// Not counted, and OpenCL 1.1 has no call to retain it.
    RootDevice,
    SubDevice,
    Context,
    Program,
    Kernel,
    Queue,
    Buffer,
}

/// Owns one reference, and releases it when dropped.
pub(crate) struct Handle {
    raw: Raw,
    kind: Kind,
    pub platform: Platform,
}

// SAFETY: OpenCL objects belong to no thread.
unsafe impl Send for Handle {}
// SAFETY: the specification makes every call thread-safe but setting kernel arguments, which `Kernel`
// locks. Where drivers fall short of that, `Program` locks, or `Platform::call` does.
unsafe impl Sync for Handle {}

impl Handle {
    /// Takes the result of a `clCreate...` call.
    ///
    /// # Safety
    /// If `create` reports success, it returns null or a new reference to an object of this kind.
    pub unsafe fn create(
        platform: Platform,
        kind: Kind,
        call: &str,
        create: impl FnOnce(&opencl_sys::Api, &mut i32) -> Raw,
    ) -> Result<Self> {
        let mut status = opencl_sys::CL_SUCCESS;
        let raw = platform.call(|api| create(api, &mut status));
        check_status(call, status)?;
        if raw.is_null() {
            return Err(Error::new(
                ErrorKind::Driver,
                format!("{call} reported success but returned no object"),
            ));
        }
        Ok(Self {
            raw,
            kind,
            platform,
        })
    }

    /// # Safety
    /// The caller owns a reference to `raw`, an object of this kind and platform, and gives it up.
    pub unsafe fn adopt(platform: Platform, kind: Kind, raw: Raw) -> Self {
        Self {
            raw,
            kind,
            platform,
        }
    }

    /// # Safety
    /// `raw` is a live object of this kind and platform.
    pub unsafe fn retain(platform: Platform, kind: Kind, raw: Raw) -> Result<Self> {
        use opencl_sys::Api;
        let (call, retain): (_, unsafe fn(&Api, Raw) -> i32) = match kind {
            Kind::RootDevice => {
                return Ok(Self {
                    raw,
                    kind,
                    platform,
                });
            }
            Kind::SubDevice => ("clRetainDevice", Api::clRetainDevice),
            Kind::Context => ("clRetainContext", Api::clRetainContext),
            Kind::Program => ("clRetainProgram", Api::clRetainProgram),
            Kind::Kernel => ("clRetainKernel", Api::clRetainKernel),
            Kind::Queue => ("clRetainCommandQueue", Api::clRetainCommandQueue),
            Kind::Buffer => ("clRetainMemObject", Api::clRetainMemObject),
        };
        // SAFETY: the caller vouches for the handle, and the function is the one for its kind.
        check_status(call, platform.call(|api| unsafe { retain(api, raw) }))?;
        Ok(Self {
            raw,
            kind,
            platform,
        })
    }

    #[inline]
    pub fn raw(&self) -> Raw {
        self.raw
    }

    /// A new reference that nothing here will release.
    pub fn leak_reference(&self) -> Result<Raw> {
        // SAFETY: `self` keeps the object alive.
        let reference = unsafe { Self::retain(self.platform, self.kind, self.raw) }?;
        Ok(std::mem::ManuallyDrop::new(reference).raw)
    }

    /// Releases a reference other than this one.
    ///
    /// # Safety
    /// The caller owns another reference to the object, and gives it up.
    pub unsafe fn release_another(&self) {
        drop(Self { ..*self });
    }
}

impl Drop for Handle {
    fn drop(&mut self) {
        use opencl_sys::Api;
        self.platform.library().registry().forget_if_dead(self.raw);
        let release: unsafe fn(&Api, Raw) -> i32 = match self.kind {
            Kind::RootDevice => return,
            Kind::SubDevice => Api::clReleaseDevice,
            Kind::Context => Api::clReleaseContext,
            Kind::Program => Api::clReleaseProgram,
            Kind::Kernel => Api::clReleaseKernel,
            Kind::Queue => Api::clReleaseCommandQueue,
            Kind::Buffer => Api::clReleaseMemObject,
        };
        let Some(_in_driver) = exit::InDriver::enter() else {
            return;
        };
        // SAFETY: we own one reference, and the function is the one for its kind.
        let status = self.platform.call(|api| unsafe { release(api, self.raw) });
        if status != opencl_sys::CL_SUCCESS {
            tracing::warn!(kind = ?self.kind, status, "the driver failed to release an object");
        }
    }
}

/// The live wrappers of one library, by handle.
#[derive(Default)]
pub(crate) struct Registry(Mutex<HashMap<usize, Weak<dyn Any + Send + Sync>>>);

impl Registry {
    pub fn find<T: Any + Send + Sync>(&self, raw: Raw) -> Option<Arc<T>> {
        let found = lock(&self.0).get(&raw.addr())?.upgrade();
        found?.downcast().ok()
    }

    pub fn all<T: Any + Send + Sync>(&self) -> Vec<Arc<T>> {
        let live: Vec<_> = lock(&self.0).values().filter_map(Weak::upgrade).collect();
        live.into_iter()
            .filter_map(|object| object.downcast().ok())
            .collect()
    }

    /// Registers `state`, unless another thread has just wrapped the same handle.
    pub fn share<T: Any + Send + Sync>(&self, raw: Raw, state: T) -> Arc<T> {
        let state = Arc::new(state);
        let mut map = lock(&self.0);
        let earlier = map.get(&raw.addr()).and_then(Weak::upgrade);
        if earlier.is_none() {
            map.insert(raw.addr(), Arc::downgrade(&state) as _);
        }
        // Dropping a state locks the map again.
        drop(map);
        earlier
            .and_then(|earlier| earlier.downcast().ok())
            .unwrap_or(state)
    }

    fn forget_if_dead(&self, raw: Raw) {
        let mut map = lock(&self.0);
        if map
            .get(&raw.addr())
            .is_some_and(|state| state.strong_count() == 0)
        {
            map.remove(&raw.addr());
        }
    }
}

/// The raw-handle methods, equality and hashing of a type whose field `0` leads to a `handle`.
/// The type supplies `unsafe fn wrap(parent, raw)`, which takes a reference of its own.
macro_rules! owner {
    ($name:ident $(<$param:ident: $bound:path>)?, $raw:ident, $parent:ident: $parent_type:ty, $rules:literal) => {
        impl$(<$param: $bound>)? $name$(<$param>)? {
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
            pub fn into_raw(self) -> crate::Result<opencl_sys::$raw> {
                self.0.handle.leak_reference()
            }

            /// Wraps a handle and takes a new reference to it. The caller keeps its own.
            ///
            /// # Safety
            #[doc = concat!("- `raw` is null, or a live `", stringify!($raw), "` that belongs to `", stringify!($parent), "`.")]
            #[doc = $rules]
            ///
            /// # Errors
            /// If `raw` is null, or the driver cannot describe the object.
            pub unsafe fn retain_raw($parent: $parent_type, raw: opencl_sys::$raw) -> crate::Result<Self> {
                if raw.is_null() {
                    return Err(crate::Error::invalid(concat!("the ", stringify!($raw), " is null")));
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
            pub unsafe fn from_raw($parent: $parent_type, raw: opencl_sys::$raw) -> crate::Result<Self> {
                // SAFETY: the caller vouches for the handle.
                let wrapped = unsafe { Self::retain_raw($parent, raw) }?;
                // SAFETY: the caller gives up its reference.
                unsafe { wrapped.0.handle.release_another() };
                Ok(wrapped)
            }
        }

        impl$(<$param: $bound>)? PartialEq for $name$(<$param>)? {
            #[inline]
            fn eq(&self, other: &Self) -> bool {
                self.as_raw() == other.as_raw()
            }
        }

        impl$(<$param: $bound>)? Eq for $name$(<$param>)? {}

        impl$(<$param: $bound>)? std::hash::Hash for $name$(<$param>)? {
            fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
                self.as_raw().hash(state);
            }
        }
    };
}
