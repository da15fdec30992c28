//! Splitting a device into sub-devices.

use super::Device;
use crate::driver::{Handle, ObjectKind, list_handles};
use crate::error::{Error, Result};
use crate::objects::info::{AffinityDomains, Version, device_info};
use opencl_sys as sys;

/// How [`Device::partition`] shares out a device's compute units.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Partition<'a> {
    /// As many sub-devices as there is room for, each with this many units.
    Equally(u32),
    /// A sub-device for each number, with that many units.
    ByCounts(&'a [u32]),
    /// A sub-device for each NUMA node, or for each cache of one level.
    ByAffinity(AffinityDomains),
}

impl Device {
    /// Splits it into sub-devices, which work wherever a device does. Most CPUs can be split, and
    /// few GPUs.
    ///
    /// ```no_run
    /// use opencl_program::{Context, Device, Partition};
    ///
    /// // Leave the other cores to the rest of the application.
    /// let two_cores = Device::select("cpu")?.partition(Partition::ByCounts(&[2]))?;
    /// let context = Context::new(&two_cores)?;
    /// # Ok::<(), opencl_program::Error>(())
    /// ```
    ///
    /// # Errors
    /// If the device cannot be split in this way or has too few units, or the driver fails.
    #[doc(alias = "clCreateSubDevices")]
    pub fn partition(&self, partition: Partition<'_>) -> Result<Vec<Self>> {
        let function = "clCreateSubDevices";
        let platform = self.platform();
        platform.require_function(function, self.version(), Version::V1_2)?;
        let properties = partition.properties();
        let schemes = self.info(device_info::PartitionProperties)?;
        if !schemes.contains(&properties[0]) {
            return Err(self.cannot_be_split(partition));
        }
        self.check_partition(partition)?;

        let driver = platform.driver();
        let raw_handles = list_handles(function, None, |room, devices, count| {
            // SAFETY: the properties end in 0, and `list_handles` vouches for the array.
            driver.call(|api| unsafe {
                api.clCreateSubDevices(self.as_raw(), properties.as_ptr(), room, devices, count)
            })
        })?;
        // All get an owner first, so that a failure below leaks none.
        let handles: Vec<Handle> = raw_handles
            .into_iter()
            // SAFETY: the driver has just made the sub-device, with one reference.
            .map(|raw| unsafe { Handle::adopt(driver, ObjectKind::SubDevice, raw) })
            .collect();
        let mut parts = Vec::new();
        for handle in &handles {
            // SAFETY: `handle` keeps the sub-device alive, and its platform is its parent's.
            let part = unsafe { Self::describe(platform, handle.raw(), ObjectKind::SubDevice) }?;
            part.0.parent.get_or_init(|| self.clone());
            parts.push(part);
        }
        Ok(parts)
    }

    fn check_partition(&self, partition: Partition<'_>) -> Result<()> {
        let counts = match &partition {
            Partition::Equally(count) => std::slice::from_ref(count),
            Partition::ByCounts(counts) => counts,
            Partition::ByAffinity(domain) => return self.check_domain(*domain),
        };
        let units = self.info(device_info::MaxComputeUnits)?;
        let most_parts = self.info(device_info::PartitionMaxSubDevices)?;
        let total: u64 = counts.iter().copied().map(u64::from).sum();
        let fault = if counts.is_empty() || counts.contains(&0) {
            "a sub-device needs a compute unit".to_owned()
        } else if total > u64::from(units) {
            format!("it has {units} compute units")
        } else if counts.len() > most_parts as usize {
            format!("it has at most {most_parts} sub-devices")
        } else {
            return Ok(());
        };
        Err(Error::invalid(format!(
            "`{self}` cannot be split as {partition:?}: {fault}"
        )))
    }

    fn check_domain(&self, domain: AffinityDomains) -> Result<()> {
        if domain.bits().count_ones() != 1 {
            return Err(Error::invalid(format!(
                "a device is split along one domain, not {domain:?}"
            )));
        }
        let domains = self.info(device_info::PartitionAffinityDomain)?;
        if !domains.contains(domain) {
            return Err(self.cannot_be_split(Partition::ByAffinity(domain)));
        }
        Ok(())
    }

    fn cannot_be_split(&self, partition: Partition<'_>) -> Error {
        Error::unsupported(format!(
            "the driver has no way to split `{self}` as {partition:?}"
        ))
    }
}

impl Partition<'_> {
    /// The list for the driver. It starts with the scheme, and ends in 0.
    fn properties(self) -> Vec<sys::cl_device_partition_property> {
        match self {
            Self::Equally(count) => vec![sys::CL_DEVICE_PARTITION_EQUALLY, count as isize, 0],
            Self::ByCounts(counts) => {
                let mut list = vec![sys::CL_DEVICE_PARTITION_BY_COUNTS];
                list.extend(counts.iter().map(|&count| count as isize));
                list.extend([sys::CL_DEVICE_PARTITION_BY_COUNTS_LIST_END, 0]);
                list
            }
            Self::ByAffinity(domain) => vec![
                sys::CL_DEVICE_PARTITION_BY_AFFINITY_DOMAIN,
                domain.bits() as isize,
                0,
            ],
        }
    }
}
