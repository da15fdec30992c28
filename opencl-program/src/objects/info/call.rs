//! The one way that we read from a `clGet...Info` function.

use super::info_type::InfoType;
use super::value::Version;
use crate::driver::{Driver, Library};
use crate::error::{Error, ErrorKind, Result};
use bytemuck::Pod;
use opencl_sys::{Api, CL_SUCCESS};
use std::ffi::c_void;
use std::ptr;

/// No answer is this large. A driver that says so has not filled in the size.
const MAX_ANSWER_BYTES: usize = 1 << 30;

/// What to ask for: the `param_name` of the specification, with its row of the spec table.
#[derive(Debug, Clone, Copy)]
pub struct InfoParam {
    pub constant: u32,
    pub name: &'static str,
    /// The first version of OpenCL that has it.
    pub since: Version,
}

impl InfoParam {
    /// Refuses the query if an object of this version is too old for it.
    #[inline]
    pub(crate) fn require_support(self, version: Version) -> Result<()> {
        if self.since == Version::V1_0 {
            return Ok(());
        }
        version.require(self.name, self.since)
    }
}

/// The last three arguments of a `clGet...Info` function.
#[derive(Debug)]
pub struct InfoBuffer {
    /// `param_value_size`.
    pub room: usize,
    /// `param_value`. It is null, or has `room` writable bytes that are aligned for the answer.
    pub value: *mut c_void,
    /// `param_value_size_ret`. It is writable.
    pub size: *mut usize,
}

/// Makes the call of a `clGet...Info` function with this `param_name` and buffer.
pub trait GetInfo: Fn(&Api, u32, InfoBuffer) -> i32 {}

impl<F: Fn(&Api, u32, InfoBuffer) -> i32> GetInfo for F {}

/// Asks the driver for `param`, as a `T`. `get` calls the driver's `function`, once or twice.
#[inline]
pub fn read_info<T: InfoType>(
    driver: Driver,
    function: &'static str,
    param: InfoParam,
    get: impl Fn(&Api, u32, InfoBuffer) -> i32,
) -> Result<T> {
    T::read(&InfoCall {
        driver,
        function,
        param,
        get,
    })
}

/// One query, ready to be put to the driver. The answer's type chooses how it is read.
#[derive(Debug)]
pub struct InfoCall<F> {
    driver: Driver,
    function: &'static str,
    param: InfoParam,
    get: F,
}

impl<F: GetInfo> InfoCall<F> {
    pub(super) fn library(&self) -> Library {
        self.driver.library()
    }

    pub(super) fn constant(&self) -> u32 {
        self.param.constant
    }

    /// Reads an answer of a fixed size, with one call.
    #[inline]
    pub(super) fn read_scalar<T: Pod>(&self) -> Result<T> {
        let mut value = T::zeroed();
        let room = size_of::<T>();
        let size = self
            .driver
            .call(|api| self.fill(api, room, (&raw mut value).cast()))?;
        // PoCL gives some 64-bit masks as 32 bits. The other half is still zero.
        let is_half_a_mask = size == 4 && room == 8 && cfg!(target_endian = "little");
        if size == room || is_half_a_mask {
            Ok(value)
        } else {
            Err(wrong_size(self.function, self.param.name, size))
        }
    }

    /// Asks for the size, and then for the answer.
    pub(super) fn read_array<T: Pod>(&self) -> Result<Vec<T>> {
        self.driver.call(|api| {
            let size = self.fill(api, 0, ptr::null_mut())?;
            let implausible = || wrong_size(self.function, self.param.name, size);
            if size > MAX_ANSWER_BYTES || size % size_of::<T>() != 0 {
                return Err(implausible());
            }
            // It starts zeroed, since some drivers report a size and write nothing.
            let mut values: Vec<T> =
                bytemuck::try_zeroed_vec(size / size_of::<T>()).map_err(|()| implausible())?;
            if size > 0 {
                let filled = self.fill(api, size, values.as_mut_ptr().cast())?;
                values.truncate(filled / size_of::<T>());
            }
            Ok(values)
        })
    }

    /// Makes one call, and returns the size that the driver reports. If it reports none, that is
    /// `room`.
    #[inline]
    fn fill(&self, api: &Api, room: usize, value: *mut c_void) -> Result<usize> {
        let mut size = room;
        let buffer = InfoBuffer {
            room,
            value,
            size: &mut size,
        };
        match (self.get)(api, self.param.constant, buffer) {
            CL_SUCCESS => Ok(size),
            status => Err(failed(self.function, self.param.name, status)),
        }
    }
}

#[cold]
fn failed(function: &str, name: &str, status: i32) -> Error {
    Error::failed_call(format_args!("{function}({name})"), status)
}

#[cold]
fn wrong_size(function: &str, name: &str, size: usize) -> Error {
    Error::new(
        ErrorKind::Driver,
        format!("{function}({name}) reported {size} bytes, which cannot be that answer"),
    )
}
