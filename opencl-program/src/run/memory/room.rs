//! Whether there is room for a new buffer or image, where a driver would not say.

use crate::driver::LackOfMemory;
use crate::error::{Error, ErrorKind, Result};
use crate::objects::info::{DeviceType, MemFlags, device_info};
use crate::objects::{Context, Device};
use std::hint::black_box;

/// Below this, asking the host costs more than it is worth. A process that cannot have so little
/// fails in the driver's own next allocation.
const SMALL_BYTES: usize = 1 << 20;

/// The first of `devices` that can hold `len` values of `size` bytes in one object, and their
/// bytes.
pub fn device_with_room<'a>(
    devices: impl IntoIterator<Item = &'a Device>,
    len: usize,
    size: usize,
) -> Result<(&'a Device, usize)> {
    let mut largest = 0;
    for device in devices {
        let limit = device.info(device_info::MaxMemAllocSize)?;
        match len.checked_mul(size) {
            Some(bytes) if bytes as u64 <= limit => return Ok((device, bytes)),
            _ => largest = largest.max(limit),
        }
    }
    let summary =
        format!("{len} values pass the largest buffer or image, which has {largest} bytes");
    Err(Error::new(ErrorKind::OutOfDeviceMemory, summary))
}

/// Call it before making a buffer or image of `bytes`. It gives the flags to add, with which a lack
/// of memory is an error and not a crash.
pub fn prepare_allocation(context: &Context, bytes: usize) -> Result<MemFlags> {
    let quirks = context.driver().quirks();
    if quirks.memory_stays_on_one_device && context.devices().len() > 1 {
        return Err(Error::unsupported(
            "this driver cannot share a buffer or image between devices: give each device a context \
             of its own",
        ));
    }
    match quirks.lack_of_memory {
        // On PoCL's other devices this flag would move the memory off the device.
        LackOfMemory::CrashesAtFirstUse if has_only_cpus(context)? => Ok(MemFlags::ALLOC_HOST_PTR),
        LackOfMemory::Aborts if bytes >= SMALL_BYTES && !host_has_room(bytes) => {
            let summary = format!("the process has no room for another {bytes} bytes");
            Err(Error::new(ErrorKind::OutOfDeviceMemory, summary))
        }
        _ => Ok(MemFlags::empty()),
    }
}

fn has_only_cpus(context: &Context) -> Result<bool> {
    for device in context.devices() {
        if !device.info(device_info::Type)?.contains(DeviceType::CPU) {
            return Ok(false);
        }
    }
    Ok(true)
}

/// It asks for the bytes and a margin for the driver's own needs, and touches none of them.
fn host_has_room(bytes: usize) -> bool {
    let mut trial = Vec::<u8>::new();
    let has_room = trial
        .try_reserve_exact(bytes.saturating_add(4 * SMALL_BYTES))
        .is_ok();
    // Otherwise the compiler may leave the allocation out.
    black_box(&trial);
    has_room
}
