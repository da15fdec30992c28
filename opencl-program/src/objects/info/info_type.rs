//! The Rust types that a query can have: how each is read from a driver, and how it is printed.

use super::call::{GetInfo, InfoCall};
use super::value::{InfoValue, NameVersion, Version};
use crate::driver::Library;
use crate::error::{Error, ErrorKind, Result};
use crate::objects::context::Context;
use crate::objects::device::Device;
use crate::objects::platform::Platform;
use crate::objects::program::Program;
use crate::text::BuildLog;
use opencl_sys as sys;
use std::any::{Any, type_name};
use std::ffi::{CStr, c_void};
use std::ptr;

/// A type that the spec table may name as a query's answer.
pub trait InfoType: Any + Sized {
    /// Reads it from the driver. Some types are never read this way and keep this default: a
    /// context, a program, a queue's device and a list of binaries always come from
    /// [`known`](Self::known).
    fn read(_: &InfoCall<impl GetInfo>) -> Result<Self> {
        Err(wrongly_typed::<Self>())
    }

    /// The form for printing.
    fn into_value(self) -> InfoValue;

    /// Answers with a value that we hold ourselves, or know better than the driver.
    ///
    /// `InfoSource::answer` returns a generic `T`, but each arm of its `match` has a value of one
    /// type: `ProgramInfo::Context => T::known(self.context().clone())`. This is a checked downcast
    /// from that type to `T`. It fails only if the query's row names another type.
    #[inline]
    fn known(value: impl Any) -> Result<Self> {
        let mut slot = Some(value);
        let same_slot = <dyn Any>::downcast_mut::<Option<Self>>(&mut slot);
        same_slot
            .and_then(Option::take)
            .ok_or_else(wrongly_typed::<Self>)
    }
}

#[cold]
fn wrongly_typed<T>() -> Error {
    let name = type_name::<T>();
    Error::new(
        ErrorKind::Driver,
        format!("bug in opencl-program: a row is wrongly typed `{name}`"),
    )
}

fn list_of<T: InfoType>(items: impl IntoIterator<Item = T>) -> InfoValue {
    InfoValue::List(items.into_iter().map(T::into_value).collect())
}

fn text_of(value: impl ToString) -> InfoValue {
    InfoValue::Text(value.to_string())
}

fn list_of_texts(items: impl IntoIterator<Item: ToString>) -> InfoValue {
    InfoValue::List(items.into_iter().map(text_of).collect())
}

/// The text up to the first NUL. Some drivers write none, or bytes that are not UTF-8.
fn c_string_lossy(bytes: &[u8]) -> String {
    let end = memchr::memchr(0, bytes).unwrap_or(bytes.len());
    String::from_utf8_lossy(&bytes[..end]).into_owned()
}

// Numbers.

/// A `cl_bool` has 32 bits.
impl InfoType for bool {
    #[inline]
    fn read(call: &InfoCall<impl GetInfo>) -> Result<Self> {
        Ok(call.read_scalar::<u32>()? != 0)
    }

    fn into_value(self) -> InfoValue {
        InfoValue::Bool(self)
    }
}

macro_rules! impl_for_numbers {
    ($($number:ty),*) => {$(
        impl InfoType for $number {
            #[inline]
            fn read(call: &InfoCall<impl GetInfo>) -> Result<Self> {
                call.read_scalar()
            }

            fn into_value(self) -> InfoValue {
                InfoValue::Number(self as u64)
            }
        }

        impl InfoType for Vec<$number> {
            fn read(call: &InfoCall<impl GetInfo>) -> Result<Self> {
                call.read_array()
            }

            fn into_value(self) -> InfoValue {
                list_of(self)
            }
        }
    )*};
}
impl_for_numbers!(u32, u64, usize);

impl InfoType for [usize; 3] {
    #[inline]
    fn read(call: &InfoCall<impl GetInfo>) -> Result<Self> {
        call.read_scalar()
    }

    fn into_value(self) -> InfoValue {
        list_of(self)
    }
}

/// A list of properties.
impl InfoType for Vec<isize> {
    fn read(call: &InfoCall<impl GetInfo>) -> Result<Self> {
        call.read_array()
    }

    fn into_value(self) -> InfoValue {
        list_of(self.into_iter().map(|property| property as u64))
    }
}

impl InfoType for Version {
    #[inline]
    fn read(call: &InfoCall<impl GetInfo>) -> Result<Self> {
        call.read_scalar().map(Self::from_raw)
    }

    fn into_value(self) -> InfoValue {
        text_of(self)
    }
}

// Bytes and text.

impl InfoType for Vec<u8> {
    fn read(call: &InfoCall<impl GetInfo>) -> Result<Self> {
        call.read_array()
    }

    fn into_value(self) -> InfoValue {
        InfoValue::Bytes(self)
    }
}

/// A LUID.
impl InfoType for [u8; 8] {
    fn read(call: &InfoCall<impl GetInfo>) -> Result<Self> {
        call.read_scalar()
    }

    fn into_value(self) -> InfoValue {
        InfoValue::Bytes(self.into())
    }
}

/// A program's binaries, which `Program` reads in its own way.
impl InfoType for Vec<Vec<u8>> {
    fn into_value(self) -> InfoValue {
        list_of(self)
    }
}

impl InfoType for String {
    fn read(call: &InfoCall<impl GetInfo>) -> Result<Self> {
        Ok(c_string_lossy(&call.read_array()?))
    }

    fn into_value(self) -> InfoValue {
        InfoValue::Text(self)
    }
}

/// Extensions are separated by spaces, and kernel names by semicolons. SPIR-V's names come as
/// pointers.
impl InfoType for Vec<String> {
    fn read(call: &InfoCall<impl GetInfo>) -> Result<Self> {
        if let sys::CL_DEVICE_SPIRV_EXTENDED_INSTRUCTION_SETS | sys::CL_DEVICE_SPIRV_EXTENSIONS =
            call.constant()
        {
            let addresses = call.read_array::<usize>()?.into_iter();
            let copy = |address| {
                // SAFETY: these two queries give strings that end in a NUL, which the driver keeps.
                let name = unsafe { CStr::from_ptr(ptr::with_exposed_provenance(address)) };
                name.to_string_lossy().into_owned()
            };
            return Ok(addresses
                .filter(|&address| address != 0)
                .map(copy)
                .collect());
        }
        let joined = String::read(call)?;
        let names = joined.split([' ', ';']).filter(|name| !name.is_empty());
        Ok(names.map(str::to_owned).collect())
    }

    fn into_value(self) -> InfoValue {
        list_of(self)
    }
}

impl InfoType for BuildLog {
    fn read(call: &InfoCall<impl GetInfo>) -> Result<Self> {
        call.read_array().map(Self::new)
    }

    fn into_value(self) -> InfoValue {
        text_of(self)
    }
}

impl InfoType for Vec<NameVersion> {
    fn read(call: &InfoCall<impl GetInfo>) -> Result<Self> {
        // A `cl_name_version` is 17 words: a version, and 64 bytes of name.
        let entries: Vec<[u32; 17]> = call.read_array()?;
        let convert = |[version, name @ ..]: [u32; 17]| {
            NameVersion::new(c_string_lossy(bytemuck::cast_slice(&name)), version)
        };
        Ok(entries.into_iter().map(convert).collect())
    }

    fn into_value(self) -> InfoValue {
        list_of_texts(self)
    }
}

// Objects. A handle is read as an address.

/// A host address, or the handle of an object that `run` defines.
impl InfoType for *mut c_void {
    fn read(call: &InfoCall<impl GetInfo>) -> Result<Self> {
        call.read_scalar().map(ptr::with_exposed_provenance_mut)
    }

    fn into_value(self) -> InfoValue {
        text_of(format_args!("{self:p}"))
    }
}

impl InfoType for Platform {
    fn read(call: &InfoCall<impl GetInfo>) -> Result<Self> {
        // It is only compared with the known platforms, and never passed to the driver.
        let raw = ptr::without_provenance_mut(call.read_scalar()?);
        Self::from_raw(call.library(), raw)
    }

    fn into_value(self) -> InfoValue {
        text_of(self)
    }
}

impl InfoType for Option<Device> {
    fn read(call: &InfoCall<impl GetInfo>) -> Result<Self> {
        // SAFETY: the driver has just given this handle. A queue keeps its device alive, and so do
        // we a sub-device's parent, unless the caller of `retain_raw` has promised to.
        unsafe { device_at(call.library(), call.read_scalar()?) }
    }

    fn into_value(self) -> InfoValue {
        list_of_texts(self)
    }
}

impl InfoType for Vec<Device> {
    fn read(call: &InfoCall<impl GetInfo>) -> Result<Self> {
        let mut devices = Self::new();
        for address in call.read_array()? {
            // SAFETY: the driver has just given this handle, as part of an object that keeps it
            // alive.
            devices.extend(unsafe { device_at(call.library(), address) }?);
        }
        Ok(devices)
    }

    fn into_value(self) -> InfoValue {
        list_of_texts(self)
    }
}

/// # Safety
/// `address` is 0, or that of a live device of `library`.
unsafe fn device_at(library: Library, address: usize) -> Result<Option<Device>> {
    if address == 0 {
        return Ok(None);
    }
    // SAFETY: the caller vouches for the handle.
    unsafe { Device::wrap(library, ptr::with_exposed_provenance_mut(address)) }.map(Some)
}

impl InfoType for Device {
    fn into_value(self) -> InfoValue {
        text_of(self)
    }
}

impl InfoType for Context {
    fn into_value(self) -> InfoValue {
        text_of(self)
    }
}

impl InfoType for Program {
    fn into_value(self) -> InfoValue {
        text_of(self)
    }
}
