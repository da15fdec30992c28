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

    fn read_requirements(&self) -> Result<Requirements> {
        if let Some((_, reason)) = self.0.refusal.get() {
            return Err(Error::unsupported(reason));
        }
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
    /// The local memory that is left for arguments, on a driver that does not check that itself. It
    /// is negative if the kernel's own arrays do not fit.
    pub free_local_bytes: Option<i128>,
}

impl GroupLimits {
    fn of(kernel: &Kernel, device: &Device) -> Result<Self> {
        let size = kernel.work_group_info(device, work_group_info::CompileWorkGroupSize)?;

        Ok(Self {
            required_size: (!size.contains(&0)).then_some(size),
            // The device's limit, since NVIDIA runs larger groups than it reports for the kernel.
            max_items: device.info(device_info::MaxWorkGroupSize)?,
            max_global_size: max_global_size(device)?,
            free_local_bytes: free_local_bytes(kernel, device),
        })
    }
}

fn max_global_size(device: &Device) -> Result<usize> {
    let since = device.platform().driver().quirks().large_launches_since;
    if since == 0 {
        return Ok(usize::MAX);
    }
    let version = device.info(device_info::DriverVersion)?;
    let major = version
        .split('.')
        .next()
        .and_then(|major| major.parse::<u32>().ok());
    Ok(if major.is_some_and(|major| major < since) {
        u32::MAX as usize
    } else {
        usize::MAX
    })
}

/// Call it before any argument is set, since the driver would count those too.
fn free_local_bytes(kernel: &Kernel, device: &Device) -> Option<i128> {
    if !device
        .platform()
        .driver()
        .quirks()
        .local_memory_is_unchecked
    {
        return None;
    }
    let all = device.info(device_info::LocalMemSize).ok()?;
    let used = kernel
        .work_group_info(device, work_group_info::LocalMemSize)
        .ok()?;
    Some(i128::from(all) - i128::from(used))
}
