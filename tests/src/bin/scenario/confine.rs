//! The limits that Unix can put on a process.

/// Puts this process under a limit, in a way that binds root too.
#[cfg(unix)]
pub fn confine(how: &str) {
    let set_limit = |resource, value| {
        let limit = libc::rlimit {
            rlim_cur: value,
            rlim_max: value,
        };
        // SAFETY: the limit outlives the call.
        assert_eq!(unsafe { libc::setrlimit(resource, &limit) }, 0);
    };
    // SAFETY: the call has no preconditions. It fails unless we are root, and then is not needed.
    let become_another_user = || unsafe { libc::setuid(65534) };
    match how {
        "full" => {
            // SAFETY: ignoring a signal has no preconditions.
            unsafe { libc::signal(libc::SIGXFSZ, libc::SIG_IGN) };
            set_limit(libc::RLIMIT_FSIZE, 16);
        }
        "file-size" => set_limit(libc::RLIMIT_FSIZE, 4096),
        "memory" => set_limit(libc::RLIMIT_AS, 2_000_000 << 10),
        "little-more-memory" => {
            let sizes = std::fs::read_to_string("/proc/self/statm").unwrap();
            let pages: libc::rlim_t = sizes.split(' ').next().unwrap().parse().unwrap();
            set_limit(libc::RLIMIT_AS, pages * 4096 + (450 << 20));
        }
        "threads" => {
            become_another_user();
            set_limit(libc::RLIMIT_NPROC, 1);
        }
        _ => {
            become_another_user();
        }
    }
}

#[cfg(not(unix))]
pub fn confine(_: &str) {
    panic!("only Unix has these limits")
}
