//! Says on standard error which kernel was running, if the process crashes.
//!
//! On a CPU device a kernel runs in this process, so a write far outside its buffers ends it.

use std::sync::atomic::Ordering::SeqCst;
use std::sync::atomic::{AtomicU8, AtomicUsize};

const MAX_BYTES: usize = 2048;

/// A handler may run on any thread and at any time, so this is never freed or locked.
static TEXT: [AtomicU8; MAX_BYTES] = [const { AtomicU8::new(0) }; MAX_BYTES];
static LENGTH: AtomicUsize = AtomicUsize::new(0);

/// While it lives, a crash prints its text first. There must be only one at a time.
pub struct LastWords {
    _handlers: system::Handlers,
}

impl LastWords {
    pub fn new(text: &str) -> Self {
        let line = text.bytes().take(MAX_BYTES - 1).chain([b'\n']);
        let stored = TEXT
            .iter()
            .zip(line)
            .map(|(place, byte)| place.store(byte, SeqCst));
        LENGTH.store(stored.count(), SeqCst);
        Self {
            _handlers: system::Handlers::install(),
        }
    }
}

impl Drop for LastWords {
    fn drop(&mut self) {
        LENGTH.store(0, SeqCst);
    }
}

/// Prints the text once, however many threads crash. It is safe in a signal handler.
fn say_last_words() {
    let text: [u8; MAX_BYTES] = std::array::from_fn(|index| TEXT[index].load(SeqCst));
    static IS_PRINTING: AtomicUsize = AtomicUsize::new(0);
    IS_PRINTING.fetch_add(1, SeqCst);
    let length = LENGTH.swap(0, SeqCst);
    // SAFETY: `text` has that many bytes.
    unsafe { libc::write(2, text.as_ptr().cast(), length as _) };
    IS_PRINTING.fetch_sub(1, SeqCst);
    // A second thread must not end the process before the first has printed.
    for _ in 0..100_000_000 {
        if IS_PRINTING.load(SeqCst) == 0 {
            break;
        }
        std::hint::spin_loop();
    }
}

#[cfg(unix)]
mod system {
    use crate::driver::host::signals::action_of;
    use libc::*;
    use std::sync::atomic::{AtomicPtr, Ordering::SeqCst};
    use std::{mem, ptr};

    /// Not `SIGFPE`, which PoCL handles itself for a division by zero.
    const SIGNALS: [c_int; 5] = [SIGSEGV, SIGBUS, SIGILL, SIGTRAP, SIGABRT];

    /// The action that each signal had before ours. One is never freed, since a handler may be
    /// reading it.
    static EARLIER: [AtomicPtr<sigaction>; SIGNALS.len()] =
        [const { AtomicPtr::new(ptr::null_mut()) }; SIGNALS.len()];

    pub struct Handlers;

    impl Handlers {
        pub fn install() -> Self {
            for (signal, earlier) in SIGNALS.into_iter().zip(&EARLIER) {
                let now = action_of(signal);
                if is_ours(&now) {
                    continue;
                }
                // SAFETY: it is null, or an action that is never changed or freed.
                let kept = unsafe { earlier.load(SeqCst).as_ref() };
                let key = |action: &sigaction| (action.sa_sigaction, action.sa_flags);
                if kept.map(key) != Some(key(&now)) {
                    earlier.store(Box::leak(Box::new(now)), SeqCst);
                }
                // SAFETY: all zeros are a valid action.
                let mut ours: sigaction = unsafe { mem::zeroed() };
                ours.sa_sigaction = on_signal as *const () as usize;
                ours.sa_flags = (SA_SIGINFO | SA_ONSTACK) as _;
                // SAFETY: `on_signal` takes what those flags give it, and makes only calls that a
                // handler may.
                unsafe { sigaction(signal, &ours, ptr::null_mut()) };
            }
            Self
        }
    }

    impl Drop for Handlers {
        fn drop(&mut self) {
            // A handler that somebody has installed meanwhile stays.
            (SIGNALS
                .into_iter()
                .filter(|&signal| is_ours(&action_of(signal))))
            .for_each(put_back);
        }
    }

    /// Then the signal goes where it would have gone without us.
    extern "C" fn on_signal(signal: c_int, info: *mut siginfo_t, _: *mut c_void) {
        super::say_last_words();
        put_back(signal);
        // SAFETY: the system passes a valid pointer.
        let was_sent = unsafe { (*info).si_code } <= 0;
        // A fault happens again when we return. These do not.
        if was_sent || signal == SIGTRAP {
            // SAFETY: a handler may make this call.
            unsafe { raise(signal) };
        }
    }

    fn put_back(signal: c_int) {
        for (_, earlier) in SIGNALS
            .iter()
            .zip(&EARLIER)
            .filter(|(own, _)| **own == signal)
        {
            // SAFETY: the process had this action in force for this signal.
            unsafe { sigaction(signal, earlier.load(SeqCst), ptr::null_mut()) };
        }
    }

    fn is_ours(action: &sigaction) -> bool {
        action.sa_sigaction == on_signal as *const () as usize
    }
}

#[cfg(windows)]
mod system {
    use std::ffi::c_void;
    use windows_sys::Win32::System::Diagnostics::Debug::*;

    const ACCESS_VIOLATION: u32 = 0xC000_0005;

    pub struct Handlers(*mut c_void);

    impl Handlers {
        pub fn install() -> Self {
            unsafe extern "system" fn on_exception(exception: *mut EXCEPTION_POINTERS) -> i32 {
                // SAFETY: the system passes valid pointers.
                let record = unsafe { (*exception).ExceptionRecord };
                // SAFETY: as above.
                let code = unsafe { (*record).ExceptionCode };
                if code.cast_unsigned() == ACCESS_VIOLATION {
                    super::say_last_words();
                }
                EXCEPTION_CONTINUE_SEARCH
            }
            // SAFETY: the handler never unwinds, and leaves the exception to the next one.
            Self(unsafe { AddVectoredExceptionHandler(0, Some(on_exception)) })
        }
    }

    impl Drop for Handlers {
        fn drop(&mut self) {
            // SAFETY: it is our handler, or null, which the call refuses.
            unsafe { RemoveVectoredExceptionHandler(self.0) };
        }
    }
}
