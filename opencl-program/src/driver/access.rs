//! One vendor's driver, as something to call.

use super::host::exit;
use super::library::Library;
use super::quirks::{self, Quirks};
use super::registry::Registry;
use super::single_thread::SingleThreadGuard;
use opencl_sys::Api;

/// A library's functions, with the quirks of the platform that they will reach.
#[derive(Debug, Clone, Copy)]
pub struct Driver {
    library: Library,
    quirks: &'static Quirks,
}

impl Driver {
    pub(crate) fn new(library: Library, quirks: &'static Quirks) -> Self {
        Self { library, quirks }
    }

    /// For the queries that find out which platform a raw handle belongs to.
    pub(crate) fn unidentified(library: Library) -> Self {
        Self::new(library, &quirks::UNKNOWN)
    }

    #[inline]
    pub(crate) fn library(self) -> Library {
        self.library
    }

    #[inline]
    pub(crate) fn quirks(self) -> &'static Quirks {
        self.quirks
    }

    pub(crate) fn registry(self) -> &'static Registry {
        self.library.registry()
    }

    /// The way into the driver. It admits one thread at a time where the driver needs that, and
    /// no other than the exiting one once the process exits.
    ///
    /// A scalar query takes some 14 ns, and 2 more unless this is inlined.
    #[inline(always)]
    pub(crate) fn call<T>(self, call: impl FnOnce(&'static Api) -> T) -> T {
        exit::hold_back_if_exiting();
        let _alone = SingleThreadGuard::enter_if(self.quirks.single_threaded);
        call(self.library.api())
    }
}
