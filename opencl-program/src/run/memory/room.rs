//! Getting memory, so that a lack of it is an error even where a driver would not say.

use crate::driver::{Handle, LackOfMemory, ObjectKind};
use crate::error::{Error, ErrorKind, Result};
use crate::objects::info::{MemFlags, device_info};
use crate::objects::{Context, Device};
use bytemuck::Pod;
use opencl_sys::Api;
use std::any::type_name;
use std::hint::black_box;
use std::ptr;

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
    context.collect_recordings();
    let quirks = context.driver().quirks();
    if quirks.memory_stays_on_one_device && context.devices().len() > 1 {
        return Err(Error::unsupported(
            "this driver cannot share a buffer or image between devices: give each device a context \
             of its own",
        ));
    }
    match quirks.lack_of_memory {
        // On PoCL's other devices this flag would move the memory off the device.
        LackOfMemory::CrashesAtFirstUse if context.devices().iter().all(Device::is_cpu) => {
            Ok(MemFlags::ALLOC_HOST_PTR)
        }
        LackOfMemory::Aborts if bytes >= SMALL_BYTES && !host_has_room(bytes) => {
            let summary = format!("the process has no room for another {bytes} bytes");
            Err(Error::new(ErrorKind::OutOfDeviceMemory, summary))
        }
        _ => Ok(MemFlags::empty()),
    }
}

/// A new buffer of the driver's. `bytes` is not 0, and is the length of `contents` if there are
/// any.
pub fn new_buffer(
    context: &Context,
    mut flags: MemFlags,
    bytes: usize,
    contents: Option<&[u8]>,
) -> Result<Handle> {
    let bytes = contents.map_or(bytes, <[u8]>::len);
    flags |= prepare_allocation(context, bytes)?;
    flags.set(MemFlags::COPY_HOST_PTR, contents.is_some());
    let host = contents
        .map_or(ptr::null(), <[u8]>::as_ptr)
        .cast_mut()
        .cast();
    // SAFETY: `host` is null or has that many bytes, which the driver only reads, and only during
    // the call. Clover reads them again for a slice, and none is made of such a buffer.
    let create = |api: &Api, status: &mut i32| unsafe {
        api.clCreateBuffer(context.as_raw(), flags.bits(), bytes, host, status)
    };
    // SAFETY: `create` makes a buffer.
    unsafe {
        Handle::create(
            context.driver(),
            ObjectKind::Memory,
            "clCreateBuffer",
            create,
        )
    }
}

/// It refuses any number of bytes for a `T` that has none.
pub fn require_whole_values<T>(bytes: usize) -> Result<()> {
    if bytes.checked_rem(size_of::<T>()) == Some(0) {
        return Ok(());
    }
    Err(Error::invalid(format!(
        "{bytes} bytes are no whole number of `{}`",
        type_name::<T>()
    )))
}

/// Running out of memory is an error here, and does not abort.
pub fn zeroed_vec<T: Pod>(len: usize) -> Result<Vec<T>> {
    bytemuck::try_zeroed_vec(len)
        .map_err(|()| Error::new(ErrorKind::Io, format!("no host memory for {len} values")))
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
