//! Whether a launch's arguments, taken together, would crash the driver.

use super::argument::{Argument, KernelArg};
use crate::driver::LocalAlignment;
use crate::error::{Error, Result};
use crate::objects::info::MemObjectType;
use crate::objects::{Device, GroupLimits, Kernel};

/// The alignment of `long16`, which is the most that a driver pads a local argument to.
const MAX_ALIGNMENT: u64 = 128;

/// What is counted while the arguments are set. It only tells whether a closer look is needed.
#[derive(Default)]
pub struct Usage {
    /// The local arguments' bytes, each with the most padding that it can have.
    most_local_bytes: u64,
    has_buffer_image: bool,
}

impl Usage {
    #[inline]
    pub fn add(&mut self, argument: &Argument<'_>) {
        match argument {
            Argument::Local { bytes } => self.most_local_bytes += *bytes as u64 + MAX_ALIGNMENT,
            Argument::Image { layout, .. } => {
                self.has_buffer_image |= layout.kind == MemObjectType::IMAGE1D_BUFFER;
            }
            _ => {}
        }
    }

    /// The kernel's arguments are set and locked.
    #[inline]
    pub fn check(
        &self,
        kernel: &Kernel,
        arguments: &[&dyn KernelArg],
        limits: &GroupLimits,
        device: &Device,
    ) -> Result<()> {
        if let Some(local) = &limits.local_memory
            && local.in_arrays.saturating_add(self.most_local_bytes) > local.limit
        {
            let needed = needed_local_bytes(kernel, arguments, local.in_arrays, device)?;
            if needed > local.limit {
                return Err(Error::invalid(format!(
                    "`{}` needs more local memory than the device has: {needed} bytes with its \
                     arrays, its arguments and their padding, and there are {}",
                    kernel.name(),
                    local.limit
                )));
            }
        }
        if self.has_buffer_image {
            check_lone_image(kernel, arguments, device)?;
        }
        Ok(())
    }
}

#[cold]
fn needed_local_bytes(
    kernel: &Kernel,
    arguments: &[&dyn KernelArg],
    in_arrays: u64,
    device: &Device,
) -> Result<u64> {
    let rule = device.platform().driver().quirks().local_alignment;
    let mut needed = in_arrays;
    for (argument, parameter) in arguments.iter().zip(&kernel.requirements()?.parameters) {
        let Argument::Local { bytes } = argument.argument() else {
            continue;
        };
        let bytes = bytes as u64;
        let alignment = match (rule, parameter.pointee_bytes()) {
            (LocalAlignment::NeedsNoRoom, _) => 1,
            (LocalAlignment::ByType, Some(pointee)) => pointee as u64,
            // A type that we do not know is no larger than the argument.
            _ => bytes.min(MAX_ALIGNMENT),
        };
        needed = needed.next_multiple_of(alignment.next_power_of_two()) + bytes;
    }
    Ok(needed)
}

#[cold]
fn check_lone_image(kernel: &Kernel, arguments: &[&dyn KernelArg], device: &Device) -> Result<()> {
    let may_be_memory = |argument: &&&dyn KernelArg| {
        matches!(
            argument.argument(),
            Argument::Buffer { .. } | Argument::Image { .. } | Argument::Raw(_)
        )
    };
    let is_alone = arguments.iter().filter(may_be_memory).count() == 1;
    if is_alone
        && device
            .platform()
            .driver()
            .quirks()
            .lone_buffer_image_crashes
    {
        return Err(Error::unsupported(format!(
            "this driver crashes if an `Image1dBuffer` is a kernel's only buffer or image: give `{}` \
             one more, which it need not use",
            kernel.name()
        )));
    }
    Ok(())
}
