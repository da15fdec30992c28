//! The one error type, which every folder but `text` returns.

mod code;
mod diagnosed;
mod kind;

pub use code::ErrorCode;
pub use kind::ErrorKind;

use crate::text::{Diagnostic, TextError, printable};
use std::any::Any;
use std::path::{Path, PathBuf};
use std::{fmt, io, slice};

/// The result of a call in this crate.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Any failure, with its cause in words.
///
/// `Debug` prints what `Display` does, so the error reads well when `main` returns it. The
/// alternate form of `Display`, `{:#}`, draws diagnostics in colour. Where the operating system
/// refused something, `source` is its [`io::Error`].
///
/// ```no_run
/// use opencl_program::{Context, ErrorKind, ProgramBuilder};
///
/// let context = Context::for_default_device()?;
/// match ProgramBuilder::new().file("blur.cl").build(&context) {
///     Ok(program) => println!("built {program}"),
///     Err(error) if error.kind() == ErrorKind::Build => {
///         for diagnostic in error.diagnostics() {
///             println!("{:?}: {}", diagnostic.location(), diagnostic.message());
///         }
///     }
///     Err(error) => return Err(error),
/// }
/// # Ok::<(), opencl_program::Error>(())
/// ```
#[derive(thiserror::Error)]
#[error(transparent)]
pub struct Error(Box<Cause>);

#[derive(Debug, thiserror::Error)]
enum Cause {
    #[error("{}", printable(message))]
    Message {
        kind: ErrorKind,
        message: String,
        source: Option<Box<dyn std::error::Error + Send + Sync>>,
    },
    #[error(transparent)]
    Call(FailedCall),
    #[error(transparent)]
    Text(TextError),
    #[error("cannot {action} `{}`: {cause}", printable(&path.to_string_lossy()))]
    Io {
        action: &'static str,
        path: PathBuf,
        #[source]
        cause: io::Error,
    },
    #[error(fmt = fmt::Display::fmt)]
    Devices(Box<dyn DeviceFailure>),
    #[error(transparent)]
    Diagnosed(diagnosed::Diagnosed),
    #[error("there is no axis `{}`. There are {axes:?}", printable(name))]
    NoSuchAxis { name: String, axes: Vec<String> },
}

/// A driver call that returned an error status.
#[derive(Debug, thiserror::Error)]
#[error("{} failed with {code}{}", printable(function), code.likely_cause())]
pub(crate) struct FailedCall {
    pub function: String,
    pub code: ErrorCode,
}

/// A failure with something to say of each device, such as a build's logs.
///
/// Devices are defined in `objects`, which uses this folder. So such failures are defined there, in
/// `program/failure.rs`, with the methods of [`Error`] that read them.
pub(crate) trait DeviceFailure: Any + std::error::Error + Send + Sync {
    fn kind(&self) -> ErrorKind;
    fn code(&self) -> ErrorCode;
    fn diagnostics(&self) -> &[Diagnostic];
    fn diagnostics_mut(&mut self) -> &mut [Diagnostic];
}

impl Error {
    /// What sort of thing went wrong.
    #[must_use]
    pub fn kind(&self) -> ErrorKind {
        match &*self.0 {
            Cause::Message { kind, .. } => *kind,
            Cause::Call(_) => ErrorKind::Driver,
            Cause::Text(TextError::Source(..)) => ErrorKind::Source,
            Cause::Text(TextError::Options(_)) | Cause::NoSuchAxis { .. } => {
                ErrorKind::InvalidInput
            }
            Cause::Io { .. } => ErrorKind::Io,
            Cause::Devices(failure) => failure.kind(),
            Cause::Diagnosed(diagnosed) => diagnosed.kind,
        }
    }

    /// The status from the driver, if a driver call failed.
    #[must_use]
    pub fn code(&self) -> Option<ErrorCode> {
        match &*self.0 {
            Cause::Call(call) => Some(call.code),
            Cause::Devices(failure) => Some(failure.code()),
            _ => None,
        }
    }

    /// What is wrong with the source, in the user's own files.
    #[must_use]
    pub fn diagnostics(&self) -> &[Diagnostic] {
        match &*self.0 {
            Cause::Text(TextError::Source(diagnostic, _)) => slice::from_ref(diagnostic),
            Cause::Devices(failure) => failure.diagnostics(),
            Cause::Diagnosed(diagnosed) => &diagnosed.diagnostics,
            _ => &[],
        }
    }

    pub(crate) fn diagnostics_mut(&mut self) -> &mut [Diagnostic] {
        match &mut *self.0 {
            Cause::Text(TextError::Source(diagnostic, _)) => slice::from_mut(diagnostic),
            Cause::Devices(failure) => failure.diagnostics_mut(),
            Cause::Diagnosed(diagnosed) => &mut diagnosed.diagnostics,
            _ => &mut [],
        }
    }

    pub(crate) fn no_such_axis(name: &str, axes: Vec<String>) -> Self {
        let name = name.to_owned();
        Self(Box::new(Cause::NoSuchAxis { name, axes }))
    }

    /// Whether a tuner's trial that returns it ends the search, and does not just skip its variant.
    pub(crate) fn ends_search(&self) -> bool {
        self.kind() == ErrorKind::Aborted || matches!(*self.0, Cause::NoSuchAxis { .. })
    }

    /// Whether the same call might work once other threads have let go of what they hold.
    pub(crate) fn may_be_lack_of_resources(&self) -> bool {
        let driver_ran_out = matches!(
            self.code(),
            Some(ErrorCode::OUT_OF_HOST_MEMORY | ErrorCode::OUT_OF_RESOURCES)
        );
        driver_ran_out || matches!(self.kind(), ErrorKind::Io | ErrorKind::Worker)
    }

    #[cold]
    pub(crate) fn new(kind: ErrorKind, message: impl Into<String>) -> Self {
        let message = message.into();
        Self(Box::new(Cause::Message {
            kind,
            message,
            source: None,
        }))
    }

    /// An error whose message tells of `cause`, which is its `source` too.
    #[cold]
    pub(crate) fn caused_by(
        kind: ErrorKind,
        message: String,
        cause: impl std::error::Error + Send + Sync + 'static,
    ) -> Self {
        let source = Some(cause.into());
        Self(Box::new(Cause::Message {
            kind,
            message,
            source,
        }))
    }

    pub(crate) fn invalid(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::InvalidInput, message)
    }

    pub(crate) fn unsupported(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::Unsupported, message)
    }

    /// The driver's `function` returned `status`.
    #[cold]
    pub(crate) fn failed_call(function: impl fmt::Display, status: i32) -> Self {
        Self(Box::new(Cause::Call(FailedCall {
            function: function.to_string(),
            code: ErrorCode::from_raw(status),
        })))
    }

    /// It reads "cannot `action` `path`: `cause`".
    pub(crate) fn io(action: &'static str, path: &Path, cause: io::Error) -> Self {
        let path = path.to_owned();
        Self(Box::new(Cause::Io {
            action,
            path,
            cause,
        }))
    }

    pub(crate) fn from_text(error: TextError) -> Self {
        Self(Box::new(Cause::Text(error)))
    }

    pub(crate) fn from_devices(failure: impl DeviceFailure) -> Self {
        Self(Box::new(Cause::Devices(Box::new(failure))))
    }

    /// It reads `headline`, and then draws the diagnostics.
    pub(crate) fn diagnosed(
        kind: ErrorKind,
        headline: String,
        diagnostics: Vec<Diagnostic>,
    ) -> Self {
        Self(Box::new(Cause::Diagnosed(diagnosed::Diagnosed {
            kind,
            headline,
            diagnostics,
        })))
    }

    /// What [`from_devices`](Self::from_devices) was given, if that was a `T`.
    pub(crate) fn device_failure<T: DeviceFailure>(&self) -> Option<&T> {
        let Cause::Devices(failure) = &*self.0 else {
            return None;
        };
        <dyn Any>::downcast_ref(failure.as_ref())
    }

    pub(crate) fn device_failure_mut<T: DeviceFailure>(&mut self) -> Option<&mut T> {
        let Cause::Devices(failure) = &mut *self.0 else {
            return None;
        };
        <dyn Any>::downcast_mut(failure.as_mut())
    }
}

impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{self}")
    }
}

/// Turns the status that a driver's `function` returned into a result.
#[inline]
pub(crate) fn check_status(function: impl fmt::Display, status: i32) -> Result<()> {
    if status == opencl_sys::CL_SUCCESS {
        return Ok(());
    }
    Err(Error::failed_call(function, status))
}
