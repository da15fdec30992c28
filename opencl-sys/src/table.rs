//! Turns the generated list of functions into a table of pointers, methods and free functions.

use crate::cl_int;
use core::ffi::c_void;

/// What a function returns when it could not be called.
pub(crate) trait Unavailable {
    fn with_status(status: cl_int) -> Self;
}

impl Unavailable for cl_int {
    fn with_status(status: cl_int) -> Self {
        status
    }
}

impl Unavailable for *mut c_void {
    fn with_status(_: cl_int) -> Self {
        core::ptr::null_mut()
    }
}

impl Unavailable for () {
    fn with_status(_: cl_int) {}
}

/// Reports `status` as a failed OpenCL call would.
///
/// # Safety
/// `errcode_ret` is null or valid for a write.
#[cold]
pub(crate) unsafe fn unavailable<T: Unavailable>(
    status: cl_int,
    errcode_ret: Option<*mut cl_int>,
) -> T {
    if let Some(target) = errcode_ret.filter(|target| !target.is_null()) {
        // SAFETY: the caller promises that a non-null pointer is writable.
        unsafe { target.write(status) };
    }
    T::with_status(status)
}

/// Expects in scope: `Owner`, the public type that holds the `Table` in its field `table`, and
/// `system()`, which gives the `Owner` that the free functions use.
macro_rules! functions {
    ($($(#[status($errcode:ident)])? pub fn $name:ident($($arg:ident: $ty:ty),* $(,)?) $(-> $ret:ty)?;)*) => {
        #[derive(Clone)]
        pub(crate) struct Table {
            $($name: Option<unsafe extern "system" fn($($ty),*) $(-> $ret)?>,)*
        }

        impl Table {
            /// # Safety
            /// `resolve` gives null or the function of that name, which stays callable for good.
            pub(crate) unsafe fn resolve(resolve: &mut dyn FnMut(&CStr) -> *const c_void) -> Self {
                let mut address = |name: &str| {
                    CStr::from_bytes_with_nul(name.as_bytes()).map_or(core::ptr::null(), &mut *resolve)
                };
                Self {$(
                    $name: {
                        type Pointer = Option<unsafe extern "system" fn($($ty),*) $(-> $ret)?>;
                        let address = address(concat!(stringify!($name), "\0"));
                        // SAFETY: null becomes `None`; the caller vouches for any other address.
                        unsafe { core::mem::transmute::<*const c_void, Pointer>(address) }
                    },
                )*}
            }
        }

        impl Owner {
            /// Whether the function with this C name was found.
            #[must_use]
            pub fn has(&self, name: &str) -> bool {
                match name {
                    $(stringify!($name) => self.table.$name.is_some(),)*
                    _ => false,
                }
            }

            $(
                #[doc = concat!("Calls `", stringify!($name), "` from this table.")]
                ///
                /// # Safety
                /// The arguments meet the OpenCL specification's rules for this function.
                #[inline]
                pub unsafe fn $name(&self, $($arg: $ty),*) $(-> $ret)? {
                    match self.table.$name {
                        // SAFETY: the table holds the real function, and the caller keeps its
                        // rules.
                        Some(function) => unsafe { function($($arg),*) },
                        // SAFETY: those rules make `errcode_ret` null or writable.
                        None => unsafe { unavailable(crate::CL_INVALID_OPERATION, None $(.or(Some($errcode)))?) },
                    }
                }
            )*
        }

        $(
            #[doc = concat!("Calls `", stringify!($name), "` in the system's loader.")]
            ///
            /// # Safety
            /// The arguments meet the OpenCL specification's rules for this function.
            #[inline]
            pub unsafe fn $name($($arg: $ty),*) $(-> $ret)? {
                match system() {
                    // SAFETY: the method has the same contract.
                    Some(owner) => unsafe { owner.$name($($arg),*) },
                    // SAFETY: the specification's rules make `errcode_ret` null or writable.
                    None => unsafe { unavailable(crate::CL_PLATFORM_NOT_FOUND_KHR, None $(.or(Some($errcode)))?) },
                }
            }
        )*
    };
}
