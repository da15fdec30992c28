//! The limits that `ulimit` sets. What we add to a build must fit inside those that C would fit.

use std::io;

#[cfg(unix)]
macro_rules! soft_limit {
    ($resource:ident) => {{
        let mut limit = libc::rlimit {
            rlim_cur: libc::RLIM_INFINITY,
            rlim_max: libc::RLIM_INFINITY,
        };
        // SAFETY: `limit` outlives the call. If that fails, it still says "no limit".
        unsafe { libc::getrlimit(libc::$resource, &mut limit) };
        usize::try_from(limit.rlim_cur)
            .ok()
            .filter(|_| limit.rlim_cur != libc::RLIM_INFINITY)
    }};
}

#[cfg(not(unix))]
macro_rules! soft_limit {
    ($resource:ident) => {
        None::<usize>
    };
}

/// How many bytes the process may map, if that is limited. A stack counts in full, even where it
/// has never been touched.
pub fn address_space() -> Option<usize> {
    let limits = [soft_limit!(RLIMIT_AS), soft_limit!(RLIMIT_DATA)];
    limits.into_iter().flatten().min()
}

/// Call it before a file grows to `bytes`. The write itself would end the process with `SIGXFSZ`.
pub fn check_file_size(bytes: u64) -> io::Result<()> {
    match soft_limit!(RLIMIT_FSIZE) {
        Some(limit) if bytes > limit as u64 => Err(io::Error::new(
            io::ErrorKind::FileTooLarge,
            format!("its {bytes} bytes pass this process's limit of {limit} (`ulimit -f`)"),
        )),
        _ => Ok(()),
    }
}
