//! The size of a launch, and where it starts.

use crate::error::{Error, ErrorKind, Result};
use crate::objects::info::{Version, device_info, work_group_info};
use crate::objects::{Device, GroupLimits, Kernel};

/// How many work-items a launch has, in one to three dimensions, and optionally the size of a
/// group.
///
/// ```
/// use opencl_program::WorkSize;
///
/// let line = WorkSize::from(1024);
/// let image = WorkSize::covering([1920, 1080], [16, 16]);
/// assert_eq!(image, WorkSize::grouped([1920, 1088], [16, 16]));
/// ```
///
/// It converts from `usize`, `[usize; 2]` and `[usize; 3]`, and from nothing longer:
///
/// ```compile_fail,E0080
/// let _ = opencl_program::WorkSize::from([1, 2, 3, 4]);
/// ```
#[doc(alias = "NDRange")]
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct WorkSize {
    pub(super) dimensions: u32,
    /// Dimensions that are not used have the size 1.
    pub(super) global: [usize; 3],
    pub(super) local: Option<[usize; 3]>,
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

    /// Whole groups of `local`, as many as cover `items`. The kernel must ignore the work-items
    /// that lie beyond `items`.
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

    #[inline]
    pub(super) fn is_empty(&self) -> bool {
        self.global.contains(&0)
    }

    /// This size, with the kernel's required group if it has no group of its own.
    ///
    /// Rusticl runs a kernel in groups that it cannot work with, and gives wrong results, so we
    /// check.
    #[inline]
    pub(super) fn with_checked_group(
        mut self,
        limits: &GroupLimits,
        kernel: &Kernel,
        device: &Device,
    ) -> Result<Self> {
        let kernel_name = kernel.name();
        let is_empty = self.is_empty();
        let has_total = self
            .global
            .into_iter()
            .try_fold(1, usize::checked_mul)
            .is_some();
        let fits = has_total
            && self
                .global
                .iter()
                .all(|&size| size <= limits.max_global_size);
        if !fits && !is_empty {
            return Err(refusal(format!(
                "`{kernel_name}` cannot run on {:?} work-items: that is more than this driver can count",
                self.global
            )));
        }
        self.local = self.local.or(limits.required_size);
        let Some(group) = self.local else {
            return Ok(self);
        };
        let items = group.into_iter().fold(1, usize::saturating_mul);
        let fault = if let Some(required) = limits.required_size
            && required != group
        {
            format!("it requires {required:?}")
        } else if !is_empty
            && group[self.dimensions as usize..]
                .iter()
                .any(|&size| size != 1)
        {
            format!(
                "it requires them, and the launch has only {} of their dimensions",
                self.dimensions
            )
        } else if items == 0 || (items > limits.max_items && !kernel_allows(kernel, device, items))
        {
            format!("a group has 1 to {} work-items", limits.max_items)
        } else {
            return Ok(self);
        };
        Err(refusal(format!(
            "`{kernel_name}` cannot run in groups of {group:?}: {fault}"
        )))
    }

    /// Such as "[64, 64] in groups of [8, 8]".
    pub(super) fn in_words(&self) -> String {
        let used = ..self.dimensions as usize;
        match self.local {
            Some(group) => format!("{:?} in groups of {:?}", &self.global[used], &group[used]),
            None => format!("{:?}", &self.global[used]),
        }
    }
}

fn refusal(summary: String) -> Error {
    Error::new(ErrorKind::WorkSize, summary)
}

/// AMD runs groups past the device's limit, for a kernel that asks for them.
#[cold]
fn kernel_allows(kernel: &Kernel, device: &Device, items: usize) -> bool {
    let limit = kernel.work_group_info(device, work_group_info::WorkGroupSize);
    limit.is_ok_and(|limit| items <= limit)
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

/// The global ID of a launch's first work-item.
#[derive(Debug, Clone, Copy)]
pub struct Offset {
    dimensions: usize,
    /// Dimensions that are not used have the offset 0.
    first_id: [usize; 3],
}

impl Offset {
    pub fn new<const N: usize>(numbers: [usize; N]) -> Self {
        const { assert!(N >= 1 && N <= 3, "a launch has 1, 2 or 3 dimensions") };
        let mut first_id = [0; 3];
        first_id[..N].copy_from_slice(&numbers);
        Self {
            dimensions: N,
            first_id,
        }
    }

    pub fn as_ptr(&self) -> *const usize {
        self.first_id.as_ptr()
    }

    pub fn check(&self, size: &WorkSize, device: &Device) -> Result<()> {
        device
            .version()
            .require("a launch's offset", Version::V1_1)?;
        let offset = &self.first_id[..self.dimensions];
        let global = &size.global[..size.dimensions as usize];
        if offset.len() != global.len() {
            return Err(refusal(format!(
                "the offset {offset:?} and the size {global:?} differ in their dimensions"
            )));
        }
        let quirks = device.platform().driver().quirks();
        let mut limit = quirks.max_global_id;
        if device.info(device_info::AddressBits)? == 32 {
            limit = limit.min(u32::MAX as usize);
        }
        let max_offset = quirks.max_launch_offset;
        let fits = |(&first, &count): (&usize, &usize)| {
            first <= max_offset && first.checked_add(count).is_some_and(|end| end <= limit)
        };
        if !offset.iter().zip(global).all(fits) {
            return Err(refusal(format!(
                "{global:?} work-items from {offset:?} on go further than this driver can count"
            )));
        }
        Ok(())
    }
}
