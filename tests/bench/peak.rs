//! The process's highest resident size.

use std::fs;

/// It is 0 where the system does not say.
pub fn resident_kib() -> u64 {
    let status = fs::read_to_string("/proc/self/status").unwrap();
    let peak = status
        .lines()
        .find_map(|line| line.strip_prefix("VmHWM:")?.split_whitespace().next());
    peak.map_or(0, |kib| kib.parse().unwrap())
}
