//! The errors that say something of each device: a failed build, and refused binaries.

use crate::error::{DeviceFailure, Error, ErrorCode, ErrorKind, FailedCall};
use crate::objects::device::Device;
use crate::text::{
    BuildLog, BuildOptions, Diagnostic, Severity, SourceMap, printable, write_diagnostics,
};
use std::fmt;

/// A build, compile or link that the driver turned down.
#[derive(Debug)]
pub struct BuildFailure {
    pub function: &'static str,
    pub code: ErrorCode,
    /// The string that the driver was given.
    pub options: String,
    pub logs: Vec<(Device, BuildLog)>,
}

impl BuildFailure {
    /// `map` leads from the logs to the user's sources.
    pub fn into_error(self, program_name: Option<String>, map: &SourceMap) -> Error {
        Error::from_devices(ExplainedFailure {
            program_name,
            shown_options: self.options.clone(),
            diagnostics: self.diagnostics(map),
            failure: self,
        })
    }

    fn diagnostics(&self, map: &SourceMap) -> Vec<Diagnostic> {
        map.merged_diagnostics(self.logs.iter().map(|(_, log)| log))
    }
}

/// A [`BuildFailure`] in the user's terms.
#[derive(Debug, thiserror::Error)]
struct ExplainedFailure {
    failure: BuildFailure,
    program_name: Option<String>,
    /// The options as the caller gave them. A builder moves some of those into the text.
    shown_options: String,
    diagnostics: Vec<Diagnostic>,
}

impl DeviceFailure for ExplainedFailure {
    fn kind(&self) -> ErrorKind {
        ErrorKind::Build
    }

    fn code(&self) -> ErrorCode {
        self.failure.code
    }

    fn diagnostics(&self) -> &[Diagnostic] {
        &self.diagnostics
    }

    fn diagnostics_mut(&mut self) -> &mut [Diagnostic] {
        &mut self.diagnostics
    }
}

impl fmt::Display for ExplainedFailure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let BuildFailure {
            function,
            code,
            logs,
            ..
        } = &self.failure;
        let program = match &self.program_name {
            Some(name) => format!("`{name}`"),
            None => "the program".to_owned(),
        };
        let devices: Vec<&str> = logs.iter().map(|(device, _)| device.name()).collect();
        let headline = printable(&format!(
            "{program} did not build for {}",
            devices.join(" and ")
        ));
        // Intel's GPU driver says `CL_INVALID_BINARY` of a call to an undefined function.
        let log_has_an_error = self
            .diagnostics
            .iter()
            .any(|diagnostic| diagnostic.severity() == Severity::Error);
        let cause = if *code == ErrorCode::INVALID_BINARY && log_has_an_error {
            ""
        } else {
            code.likely_cause()
        };
        write!(f, "{headline} ({function} failed with {code}{cause})")?;
        if !self.shown_options.is_empty() {
            write!(f, "\noptions: {}", printable(&self.shown_options))?;
        }
        if self.diagnostics.is_empty() {
            write!(f, "\nthe driver's log is empty")?;
        }
        write_diagnostics(f, &self.diagnostics)
    }
}

/// Binaries that a driver would not make a program of.
#[derive(Debug, thiserror::Error)]
#[error("{call}")]
pub(super) struct RefusedBinaries {
    pub call: FailedCall,
    pub statuses: Vec<(Device, ErrorCode)>,
}

impl DeviceFailure for RefusedBinaries {
    fn kind(&self) -> ErrorKind {
        ErrorKind::Driver
    }

    fn code(&self) -> ErrorCode {
        self.call.code
    }

    fn diagnostics(&self) -> &[Diagnostic] {
        &[]
    }

    fn diagnostics_mut(&mut self) -> &mut [Diagnostic] {
        &mut []
    }
}

impl Error {
    /// For a failed build: each device's log, as the driver wrote it.
    #[must_use]
    pub fn logs(&self) -> &[(Device, BuildLog)] {
        self.build_failure().map_or(&[], |failure| &failure.logs)
    }

    /// For a failed build: the options that the driver was given.
    #[must_use]
    pub fn options(&self) -> Option<&str> {
        Some(&self.build_failure()?.options)
    }

    /// For binaries that a driver refused: what it said of each device's.
    #[must_use]
    pub fn binary_statuses(&self) -> &[(Device, ErrorCode)] {
        self.device_failure::<RefusedBinaries>()
            .map_or(&[], |refused| &refused.statuses)
    }

    pub(crate) fn build_failure(&self) -> Option<&BuildFailure> {
        Some(&self.device_failure::<ExplainedFailure>()?.failure)
    }

    /// Makes a build error speak of a builder's files and options, and not of the one text that the
    /// driver got. Any other error stays as it is.
    pub(crate) fn for_builder(
        mut self,
        name: &str,
        options: &BuildOptions,
        map: &SourceMap,
    ) -> Self {
        if let Some(explained) = self.device_failure_mut::<ExplainedFailure>() {
            explained.program_name = Some(name.to_owned());
            explained.shown_options = options.to_string();
            explained.diagnostics = explained.failure.diagnostics(map);
        }
        self
    }
}
