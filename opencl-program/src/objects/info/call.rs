//! "Ask the size, then fill": the one way that we read from a `clGet...Info` call.

use crate::objects::Library;
use crate::objects::info::{Answer, Version};
use crate::{Error, ErrorKind, Result};
use bytemuck::Pod;
use std::ffi::c_void;
use std::ptr;

/// No answer is this large. A driver that says so has not filled in the size.
const LARGEST_ANSWER: usize = 1 << 30;

/// A row of a spec table.
pub trait Row: Copy {
    /// The constant's value and name, and the first version that has it.
    fn columns(self) -> (u32, &'static str, Version);

    /// Refuses the query if `have` is too old for it.
    #[inline]
    fn require(self, have: Version) -> Result<()> {
        let (_, name, since) = self.columns();
        if since == Version::V1_0 {
            Ok(())
        } else {
            have.require(name, since)
        }
    }
}

/// Something that answers the queries of the table `T`.
pub trait Source<T> {
    /// `A` is the row's type.
    fn read<A: Answer>(&self, row: T) -> Result<A>;
}

/// The last three arguments of a `clGet...Info` call. `value` is null or has `room` writable bytes,
/// aligned for the answer's type, and `size` is writable.
#[derive(Debug)]
pub struct Out {
    pub room: usize,
    pub value: *mut c_void,
    pub size: *mut usize,
}

/// Reads the answer to `row` through `get`, which makes the call with the constant that it is given.
#[inline]
pub fn ask<A: Answer>(
    library: Library,
    call: &'static str,
    row: impl Row,
    get: impl Fn(u32, Out) -> i32,
) -> Result<A> {
    let (constant, name, _) = row.columns();
    A::fetch(Reply {
        library,
        call,
        name,
        get: |out| get(constant, out),
    })
}

/// One query, ready to be put to the driver.
#[derive(Debug)]
pub struct Reply<F> {
    pub library: Library,
    call: &'static str,
    name: &'static str,
    get: F,
}

impl<F: Fn(Out) -> i32> Reply<F> {
    /// Returns the size that the driver reports.
    #[inline]
    fn fill(&self, room: usize, value: *mut c_void, mut size: usize) -> Result<usize> {
        match (self.get)(Out {
            room,
            value,
            size: &mut size,
        }) {
            opencl_sys::CL_SUCCESS => Ok(size),
            status => Err(failed(self.call, self.name, status)),
        }
    }

    #[inline]
    pub fn scalar<T: Pod>(&self) -> Result<T> {
        let mut value = T::zeroed();
        match self.fill(size_of::<T>(), (&raw mut value).cast(), size_of::<T>())? {
            size if size == size_of::<T>() => Ok(value),
            // PoCL gives some 64-bit masks as 32 bits. The other half is still zero.
            4 if size_of::<T>() == 8 && cfg!(target_endian = "little") => Ok(value),
            size => Err(wrong_size(self.call, self.name, size)),
        }
    }

    /// The buffer starts zeroed, since some drivers report a size and write nothing.
    pub fn array<T: Pod>(&self) -> Result<Vec<T>> {
        let size = self.fill(0, ptr::null_mut(), 0)?;
        let plausible = size <= LARGEST_ANSWER && size % size_of::<T>() == 0;
        let values = plausible
            .then(|| bytemuck::try_zeroed_vec(size / size_of::<T>()).ok())
            .flatten();
        let mut values: Vec<T> = values.ok_or_else(|| wrong_size(self.call, self.name, size))?;
        if size > 0 {
            let filled = self.fill(size, values.as_mut_ptr().cast(), size)?;
            values.truncate(filled / size_of::<T>());
        }
        Ok(values)
    }
}

#[cold]
fn failed(call: &str, name: &str, status: i32) -> Error {
    Error::failed_call(format_args!("{call}({name})"), status)
}

#[cold]
fn wrong_size(call: &str, name: &str, size: usize) -> Error {
    Error::new(
        ErrorKind::Driver,
        format!("{call}({name}) reported {size} bytes, which cannot be that answer"),
    )
}
