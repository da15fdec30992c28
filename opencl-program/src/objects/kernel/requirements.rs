//! What a kernel requires of a launch: the types of its parameters, and the sizes of its groups.

use super::Kernel;
use super::parameter_type::ParameterType;
use crate::error::{Error, Result};
use crate::objects::device::Device;
use crate::objects::info::{device_info, work_group_info};

pub struct Requirements {
    pub parameters: Vec<ParameterType>,
    /// One for each device that the kernel is built for. [`Kernel::device_index`] says which.
    pub groups: Vec<GroupLimits>,
}

impl Kernel {
    /// They are read from the driver once, at the first launch.
    #[inline]
    pub(crate) fn requirements(&self) -> Result<&Requirements> {
        if let Some(requirements) = self.0.requirements.get() {
            return Ok(requirements);
        }
        let requirements = self.read_requirements()?;
        Ok(self.0.requirements.get_or_init(|| requirements))
    }

    /// Call it before any argument is set, since the driver would count those too.
    pub(super) fn local_array_bytes(&self, device: &Device) -> Result<u64> {
        let reported = self.work_group_info(device, work_group_info::LocalMemSize)?;
        let is_doubled = device.platform().driver().quirks().doubles_local_arrays;
        Ok(if is_doubled { reported / 2 } else { reported })
    }

    fn read_requirements(&self) -> Result<Requirements> {
        if let Some((_, reason)) = self.0.refusal.get() {
            return Err(Error::unsupported(reason));
        }
        self.program().check_kernel_name(self.name())?;
        let parameters = match self.parameters()? {
            Some(parameters) => parameters
                .iter()
                .map(|parameter| ParameterType::of(parameter, &self.program().source_map()))
                .collect(),
            None => vec![ParameterType::default(); self.parameter_count()? as usize],
        };
        let groups = self
            .devices()
            .iter()
            .map(|device| GroupLimits::of(self, device))
            .collect::<Result<_>>()?;
        Ok(Requirements { parameters, groups })
    }
}

/// The groups that one kernel can have on one device.
pub struct GroupLimits {
    /// Its `reqd_work_group_size`.
    pub required_size: Option<[usize; 3]>,
    pub max_items: usize,
    /// The most work-items in one dimension of a launch.
    pub max_global_size: usize,
    /// `None` on a driver that checks this itself.
    pub local_memory: Option<LocalMemory>,
}

/// In bytes.
pub struct LocalMemory {
    pub limit: u64,
    /// What the kernel's own arrays take.
    pub in_arrays: u64,
}

impl GroupLimits {
    fn of(kernel: &Kernel, device: &Device) -> Result<Self> {
        let size = kernel.work_group_info(device, work_group_info::CompileWorkGroupSize)?;

        Ok(Self {
            required_size: (!size.contains(&0)).then_some(size),
            // The device's limit, since NVIDIA runs larger groups than it reports for the kernel.
            max_items: device.info(device_info::MaxWorkGroupSize)?,
            max_global_size: device.platform().driver().quirks().max_global_size,
            local_memory: LocalMemory::of(kernel, device)?,
        })
    }
}

impl LocalMemory {
    /// Call it before any argument is set, since the driver would count those too.
    fn of(kernel: &Kernel, device: &Device) -> Result<Option<Self>> {
        let quirks = device.platform().driver().quirks();
        if quirks.checks_local_memory {
            return Ok(None);
        }
        Ok(Some(Self {
            limit: device.info(device_info::LocalMemSize)?,
            in_arrays: kernel.local_array_bytes(device)?,
        }))
    }
}
