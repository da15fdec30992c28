//! The one error type.

pub(crate) mod code;

use crate::objects::{BuildLog, Device, ErrorCode};
use crate::text::{BuildOptions, Diagnostic, SourceMap, TextError, printable, write_diagnostics};

use std::path::{Path, PathBuf};
use std::{fmt, io};

/// The result of a call in this crate.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// What sort of thing went wrong.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ErrorKind {
    /// No OpenCL library could be opened.
    NoLibrary,
    /// The library found no driver.
    NoPlatform,
    /// There is no device, or none that matches.
    NoDevice,
    /// A driver call failed, or gave an answer that cannot be right.
    Driver,
    /// The platform or device lacks the feature. The call did not reach the driver.
    Unsupported,
    /// An argument or the object's state rules the call out. It did not reach the driver.
    InvalidInput,
    /// A source or header is missing, unreadable, malformed or too large.
    Source,
    /// The compiler or linker rejected the program.
    Build,
    /// An archive is damaged, too new, or has nothing for the device.
    Archive,
    /// The operating system refused something, such as writing a file.
    Io,
    /// A worker process could not be started or understood.
    Worker,
    /// The compiler ended its worker process.
    Crashed,
    /// The compiler passed its worker's time limit.
    TimedOut,
}

/// Any failure, with its cause in words.
///
/// `Debug` prints what `Display` does, so the error reads well when `main` returns it. The
/// alternate form of `Display`, `{:#}`, draws diagnostics in colour.
#[derive(thiserror::Error)]
#[error(transparent)]
pub struct Error(Box<Repr>);

#[derive(Debug, thiserror::Error)]
enum Repr {
    #[error("{}", printable(.1))]
    Message(ErrorKind, String),
    #[error("{} failed with {code}{}", printable(call), code.likely_cause())]
    Call {
        call: String,
        code: ErrorCode,
        statuses: Vec<(Device, ErrorCode)>,
    },
    #[error(transparent)]
    Text(TextError),
    #[error(transparent)]
    Build(BuildFailure),
    #[error("cannot {action} `{}`: {cause}", printable(&path.to_string_lossy()))]
    Io {
        action: &'static str,
        path: PathBuf,
        cause: io::Error,
    },
}

/// A build, compile or link that the driver turned down.
#[derive(Debug, thiserror::Error)]
pub(crate) struct BuildFailure {
    pub call: &'static str,
    pub code: ErrorCode,
    pub program: Option<String>,
    pub options: String,
    /// The options as the caller gave them, where a builder moved some into the text.
    pub given_options: Option<String>,
    pub logs: Vec<(Device, BuildLog)>,
    pub diagnostics: Vec<Diagnostic>,
}

impl fmt::Display for BuildFailure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self {
            call,
            code,
            program,
            options,
            given_options,
            logs,
            diagnostics,
        } = self;
        let options = given_options.as_ref().unwrap_or(options);
        let program = program
            .as_ref()
            .map_or_else(|| "the program".to_owned(), |name| format!("`{name}`"));
        let devices: Vec<&str> = logs.iter().map(|(device, _)| device.name()).collect();
        let headline = format!("{program} did not build for {}", devices.join(" and "));
        write!(
            f,
            "{} ({call} failed with {code}{})",
            printable(&headline),
            code.likely_cause()
        )?;
        if !options.is_empty() {
            write!(f, "\noptions: {}", printable(options))?;
        }
        if diagnostics.is_empty() {
            write!(f, "\nthe driver's log is empty")?;
        }
        write_diagnostics(f, diagnostics)
    }
}

impl Error {
    /// What sort of thing went wrong.
    #[must_use]
    pub fn kind(&self) -> ErrorKind {
        match &*self.0 {
            Repr::Message(kind, _) => *kind,
            Repr::Call { .. } => ErrorKind::Driver,
            Repr::Text(TextError::Source(_)) => ErrorKind::Source,
            Repr::Text(TextError::Options(_)) => ErrorKind::InvalidInput,
            Repr::Build(_) => ErrorKind::Build,
            Repr::Io { .. } => ErrorKind::Io,
        }
    }

    /// The status from the driver, if a driver call failed.
    #[must_use]
    pub fn code(&self) -> Option<ErrorCode> {
        match &*self.0 {
            Repr::Call { code, .. } | Repr::Build(BuildFailure { code, .. }) => Some(*code),
            _ => None,
        }
    }

    /// What is wrong with the source, in the user's own files.
    #[must_use]
    pub fn diagnostics(&self) -> &[Diagnostic] {
        match &*self.0 {
            Repr::Text(TextError::Source(diagnostic)) => std::slice::from_ref(diagnostic),
            Repr::Build(failure) => &failure.diagnostics,
            _ => &[],
        }
    }

    /// For a failed build: each device's log, as the driver wrote it.
    #[must_use]
    pub fn logs(&self) -> &[(Device, BuildLog)] {
        if let Repr::Build(failure) = &*self.0 {
            &failure.logs
        } else {
            &[]
        }
    }

    /// For a failed build: the options that the driver was given.
    #[must_use]
    pub fn options(&self) -> Option<&str> {
        if let Repr::Build(failure) = &*self.0 {
            Some(&failure.options)
        } else {
            None
        }
    }

    /// For binaries that a driver refused: what it said of each device's.
    #[must_use]
    pub fn binary_statuses(&self) -> &[(Device, ErrorCode)] {
        if let Repr::Call { statuses, .. } = &*self.0 {
            statuses
        } else {
            &[]
        }
    }

    #[cold]
    pub(crate) fn new(kind: ErrorKind, message: impl Into<String>) -> Self {
        Self(Box::new(Repr::Message(kind, message.into())))
    }

    pub(crate) fn invalid(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::InvalidInput, message)
    }

    pub(crate) fn unsupported(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::Unsupported, message)
    }

    pub(crate) fn call(call: impl fmt::Display, status: i32) -> Self {
        Self::binaries_refused(call, status, Vec::new())
    }

    #[cold]
    pub(crate) fn binaries_refused(
        call: impl fmt::Display,
        status: i32,
        statuses: Vec<(Device, ErrorCode)>,
    ) -> Self {
        Self(Box::new(Repr::Call {
            call: call.to_string(),
            code: ErrorCode::from_raw(status),
            statuses,
        }))
    }

    pub(crate) fn io(action: &'static str, path: &Path, cause: io::Error) -> Self {
        Self(Box::new(Repr::Io {
            action,
            path: path.to_owned(),
            cause,
        }))
    }

    pub(crate) fn text(error: TextError) -> Self {
        Self(Box::new(Repr::Text(error)))
    }

    /// A build error as a builder's caller should see it: in their files, with their options.
    pub(crate) fn for_builder(
        mut self,
        name: &str,
        options: &BuildOptions,
        map: &SourceMap,
    ) -> Self {
        if let Repr::Build(failure) = &mut *self.0 {
            failure.diagnostics = map.merged_diagnostics(failure.logs.iter().map(|(_, log)| log));
            (failure.program, failure.given_options) =
                (Some(name.to_owned()), Some(options.to_string()));
        }
        self
    }

    pub(crate) fn build(failure: BuildFailure) -> Self {
        Self(Box::new(Repr::Build(failure)))
    }
}

impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{self}")
    }
}
