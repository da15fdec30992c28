//! hashcat's kernels, which name every header through a macro.

use std::fs;
use std::path::{Path, PathBuf};

/// What hashcat defines for a mask attack on MD5, apart from the folder.
const DEFINES: &str = "KERNEL_STATIC=1 XM2S(x)=#x M2S(x)=XM2S(x) LOCAL_MEM_TYPE=2 VENDOR_ID=8 \
    CUDA_ARCH=0 VECT_SIZE=1 DEVICE_TYPE=2 DGST_R0=0 DGST_R1=3 DGST_R2=2 DGST_R3=1 DGST_ELEM=4 \
    KERN_TYPE=0 ATTACK_EXEC=11 ATTACK_KERN=3 ATTACK_MODE=3";

/// The options for the programs in `folder`.
pub fn options(folder: &Path) -> Vec<String> {
    let path = format!("INCLUDE_PATH={}", folder.display());
    let defines = DEFINES.split(' ').chain([path.as_str()]);
    let defines = defines.map(|define| format!("-D{define}"));
    defines.chain(["-w".to_owned()]).collect()
}

/// The programs in `folder`, sorted. The other files there are headers.
pub fn programs(folder: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder).unwrap().map(Result::unwrap);
    let mut programs: Vec<_> = entries
        .filter(|entry| !entry.file_name().to_string_lossy().starts_with("inc_"))
        .map(|entry| entry.path())
        .filter(|path| path.extension().is_some_and(|extension| extension == "cl"))
        .collect();
    programs.sort();
    programs
}
