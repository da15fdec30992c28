//! For `clprog kernels`: the memory that a kernel takes, where its driver really tells.

use super::Kernel;
use crate::objects::device::Device;
use crate::objects::info::{InfoParam, Version, work_group_info};

/// In bytes. `None` where the driver gives no figure, or the same for every kernel.
#[derive(Debug, Clone, Copy)]
pub struct MemoryUse {
    /// Of each work-group, without the `local` arguments.
    pub local: Option<u64>,
    /// Of each work-item.
    pub private: Option<u64>,
    /// What did not fit the registers. Only Intel's GPU driver has a query for it.
    pub spilled: Option<u64>,
}

impl MemoryUse {
    /// Call it before `kernel` has been given any argument.
    #[must_use]
    pub fn of(kernel: &Kernel, device: &Device) -> Self {
        let quirks = device.platform().driver().quirks();
        let spill_query = InfoParam {
            constant: opencl_sys::CL_KERNEL_SPILL_MEM_SIZE_INTEL,
            name: "CL_KERNEL_SPILL_MEM_SIZE_INTEL",
            since: Version::V1_0,
        };
        let tells_spills =
            device.has_extension("cl_intel_required_subgroup_size") && !device.is_cpu();
        let private = || {
            kernel
                .work_group_info(device, work_group_info::PrivateMemSize)
                .ok()
        };
        let local = || kernel.local_array_bytes(device).ok();
        Self {
            local: (!quirks.hides_local_arrays).then(local).flatten(),
            private: (!quirks.hides_private_memory).then(private).flatten(),
            spilled: tells_spills
                .then(|| kernel.read_group_info(device, spill_query).ok())
                .flatten(),
        }
    }
}
