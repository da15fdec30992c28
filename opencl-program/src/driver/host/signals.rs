//! Keeps the application's signal handlers in place.
//!
//! When LLVM first starts inside a driver, it installs handlers of its own for 15 signals. They
//! swallow `SIGUSR1`, and take the first Ctrl-C from the application. They are there to remove a
//! compiler's temporary files, and no driver needs them.
//!
//! Only LLVM's are taken back. So PoCL keeps its handler for a kernel's division by zero, and one
//! that another thread of the application installs meanwhile stays, unless it is for `SIGUSR1`.

pub use system::SavedHandlers;
#[cfg(unix)]
pub use system::action_of;

#[cfg(unix)]
mod system {
    use libc::*;
    use std::{mem, ptr};

    /// LLVM's one handler for these is known by its flags.
    const ENDING_SIGNALS: [c_int; 14] = [
        SIGHUP, SIGINT, SIGQUIT, SIGILL, SIGTRAP, SIGABRT, SIGBUS, SIGFPE, SIGSEGV, SIGUSR2,
        SIGTERM, SIGXCPU, SIGXFSZ, SIGSYS,
    ];
    const LLVMS_FLAGS: c_int = (SA_NODEFER | SA_RESETHAND | SA_ONSTACK) as c_int;

    /// The handlers from before a driver's call. Dropping it puts back those that LLVM replaced.
    pub struct SavedHandlers {
        ending: [sigaction; ENDING_SIGNALS.len()],
        /// LLVM installs its handler for `SIGUSR1` along with the other.
        user: sigaction,
    }

    impl SavedHandlers {
        pub fn save() -> Self {
            Self {
                ending: ENDING_SIGNALS.map(action_of),
                user: action_of(SIGUSR1),
            }
        }
    }

    impl Drop for SavedHandlers {
        fn drop(&mut self) {
            let mut llvm_has_started = false;
            for (signal, before) in ENDING_SIGNALS.into_iter().zip(&self.ending) {
                let now = action_of(signal);
                let has_llvms_flags = now.sa_flags as c_int & LLVMS_FLAGS == LLVMS_FLAGS;
                if has_llvms_flags && now.sa_sigaction != before.sa_sigaction {
                    put_back(signal, before);
                    llvm_has_started = true;
                }
            }
            if llvm_has_started {
                put_back(SIGUSR1, &self.user);
            }
        }
    }

    pub fn action_of(signal: c_int) -> sigaction {
        // SAFETY: all zeros are a valid action, the default one.
        let mut action = unsafe { mem::zeroed() };
        // SAFETY: with no new action the call only writes to `action`.
        unsafe { sigaction(signal, ptr::null(), &mut action) };
        action
    }

    fn put_back(signal: c_int, action: &sigaction) {
        // SAFETY: the application itself had this action in force for this signal.
        unsafe { sigaction(signal, action, ptr::null_mut()) };
    }
}

#[cfg(not(unix))]
mod system {
    /// Only Unix has signals.
    pub struct SavedHandlers;

    impl SavedHandlers {
        pub fn save() -> Self {
            Self
        }
    }
}
