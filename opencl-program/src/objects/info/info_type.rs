//! From a driver's bytes to the Rust type of each row.

use crate::objects::info::call::{Out, Reply};
use crate::objects::info::{InfoValue, NameVersion, Version};
use crate::objects::{BuildLog, Context, Device, Platform, Program};
use crate::{Error, ErrorKind, Result};
use std::any::{Any, type_name};
use std::ptr;

/// The type of a row.
pub trait Answer: Any + Sized {
    /// Reads it from the driver. Types that are always [`known`](Self::known) keep this default.
    fn fetch(_: Reply<impl Fn(Out) -> i32>) -> Result<Self> {
        Err(mismatch::<Self>())
    }

    /// The printable form.
    fn into_value(self) -> InfoValue;

    /// An answer that we hold ourselves, or know better than the driver. Its type is the row's.
    #[inline]
    fn known(value: impl Any) -> Result<Self> {
        let slot: &mut dyn Any = &mut Some(value);
        slot.downcast_mut::<Option<Self>>()
            .and_then(Option::take)
            .ok_or_else(mismatch::<Self>)
    }
}

#[cold]
fn mismatch<T>() -> Error {
    Error::new(
        ErrorKind::Driver,
        format!(
            "bug in opencl-program: a row is wrongly typed `{}`",
            type_name::<T>()
        ),
    )
}

fn list<T: Answer>(items: impl IntoIterator<Item = T>) -> InfoValue {
    InfoValue::List(items.into_iter().map(T::into_value).collect())
}

fn text(value: impl ToString) -> InfoValue {
    InfoValue::Text(value.to_string())
}

/// Up to the first NUL, if there is one.
fn string(bytes: &[u8]) -> String {
    String::from_utf8_lossy(&bytes[..memchr::memchr(0, bytes).unwrap_or(bytes.len())]).into_owned()
}

macro_rules! answers {
    ($($ty:ty: $(|$reply:ident| $fetch:expr,)? => $value:expr;)*) => {$(
        impl Answer for $ty {
            $(
                #[inline]
                fn fetch($reply: Reply<impl Fn(Out) -> i32>) -> Result<Self> {
                    $fetch
                }
            )?

            fn into_value(self) -> InfoValue {
                let convert: fn(Self) -> InfoValue = $value;
                convert(self)
            }
        }
    )*};
}

answers! {
    bool: |reply| Ok(reply.scalar::<u32>()? != 0), => InfoValue::Bool;
    u32: |reply| reply.scalar(), => |number| InfoValue::Number(number.into());
    u64: |reply| reply.scalar(), => InfoValue::Number;
    usize: |reply| reply.scalar(), => |number| InfoValue::Number(number as u64);
    [usize; 3]: |reply| reply.scalar(), => list;
    Vec<usize>: |reply| reply.array(), => list;
    Vec<isize>: |reply| reply.array(), => |numbers| list(numbers.into_iter().map(|number| number as u64));
    Vec<u8>: |reply| reply.array(), => InfoValue::Bytes;
    String: |reply| Ok(string(&reply.array()?)), => InfoValue::Text;
    // Extensions are separated by spaces, and kernel names by semicolons.
    Vec<String>: |reply| {
        let names = string(&reply.array()?);
        Ok(names.split([' ', ';']).filter(|name| !name.is_empty()).map(str::to_owned).collect())
    }, => list;
    BuildLog: |reply| reply.array().map(BuildLog::new), => text;
    Version: |reply| reply.scalar().map(Version::from_raw), => text;
    // A `cl_name_version` is a version and 64 bytes of name.
    Vec<NameVersion>: |reply| {
        let entry = |[version, name @ ..]: [u32; 17]| NameVersion::new(string(bytemuck::cast_slice(&name)), version);
        Ok(reply.array()?.into_iter().map(entry).collect())
    }, => |entries| list(entries.iter().map(ToString::to_string));
    Platform: |reply| Platform::from_raw(reply.library, ptr::without_provenance_mut(reply.scalar()?)), => text;
    Option<Device>: |reply| device(&reply, reply.scalar()?).transpose(), => |device| list(device.map(|d| d.to_string()));
    Vec<Device>: |reply| {
        reply.array()?.into_iter().filter_map(|address| device(&reply, address)).collect()
    }, => |devices| list(devices.iter().map(ToString::to_string));
    Context: => text;
    Program: => text;
    Vec<Vec<u8>>: => list;
}

fn device<F>(reply: &Reply<F>, address: usize) -> Option<Result<Device>> {
    // SAFETY: the driver gave this handle as part of an object that keeps the device alive.
    (address != 0)
        .then(|| unsafe { Device::wrap(reply.library, ptr::with_exposed_provenance_mut(address)) })
}
