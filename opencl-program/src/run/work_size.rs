//! The size of a launch.

use crate::objects::info::{device_info, work_group_info};
use crate::objects::{Device, Kernel};
use crate::{Error, Result};

/// How many work-items a launch has, in one to three dimensions, and optionally the size of a group.
///
/// It converts from `usize`, `[usize; 2]` and `[usize; 3]`, and from nothing longer:
///
/// ```compile_fail,E0080
/// let _ = opencl_program::WorkSize::from([1, 2, 3, 4]);
/// ```
#[doc(alias = "NDRange")]
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct WorkSize {
    pub(crate) dimensions: u32,
    pub(crate) global: [usize; 3],
    local: Option<[usize; 3]>,
}

impl WorkSize {
    /// `global` work-items in groups of `local`. `N` is 1, 2 or 3.
    #[must_use]
    #[inline]
    pub fn grouped<const N: usize>(global: [usize; N], local: [usize; N]) -> Self {
        Self {
            local: Some(Self::from(local).global),
            ..global.into()
        }
    }

    /// Whole groups of `local`, as many as cover `items`. The kernel must ignore the work-items that
    /// lie beyond `items`.
    #[must_use]
    #[inline]
    pub fn covering<const N: usize>(items: [usize; N], local: [usize; N]) -> Self {
        let round_up = |axis: usize| {
            items[axis]
                .checked_next_multiple_of(local[axis])
                .unwrap_or(items[axis])
        };
        Self::grouped(std::array::from_fn(round_up), local)
    }

    /// The group size to pass. Rusticl runs a kernel in groups that it cannot work with, and gives
    /// wrong results, so we check.
    #[inline]
    pub(crate) fn group(&self, limits: &GroupLimits, kernel: &str) -> Result<Option<[usize; 3]>> {
        let Some(group) = self.local.or(limits.required) else {
            return Ok(None);
        };
        let items = group
            .iter()
            .fold(1_usize, |items, &side| items.saturating_mul(side));
        let fault = match limits.required {
            Some(required) if required != group => format!("it requires {required:?}"),
            _ if items == 0 || items > limits.largest => {
                format!("a group has 1 to {} work-items", limits.largest)
            }
            _ => return Ok(Some(group)),
        };
        Err(Error::invalid(format!(
            "`{kernel}` cannot run in groups of {group:?}: {fault}"
        )))
    }
}

impl<const N: usize> From<[usize; N]> for WorkSize {
    #[inline]
    fn from(sizes: [usize; N]) -> Self {
        const { assert!(N >= 1 && N <= 3, "a launch has 1, 2 or 3 dimensions") };
        let mut global = [1; 3];
        global[..N].copy_from_slice(&sizes);
        Self {
            dimensions: N as u32,
            global,
            local: None,
        }
    }
}

impl From<usize> for WorkSize {
    #[inline]
    fn from(size: usize) -> Self {
        [size].into()
    }
}

/// The groups that one kernel can have on one device.
pub(crate) struct GroupLimits {
    required: Option<[usize; 3]>,
    largest: usize,
}

impl GroupLimits {
    pub fn of(kernel: &Kernel, device: &Device) -> Result<Self> {
        let required = kernel.work_group_info(device, work_group_info::CompileWorkGroupSize)?;
        // The device's limit, since NVIDIA runs larger groups than it reports for the kernel.
        let largest = device.info(device_info::MaxWorkGroupSize)?;
        Ok(Self {
            required: Some(required).filter(|sides| !sides.contains(&0)),
            largest,
        })
    }
}
