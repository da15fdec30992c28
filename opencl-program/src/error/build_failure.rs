//! From a driver's verdict on a build to an error in the user's terms.

use super::{Error, ErrorCode, ErrorKind};
use crate::objects::Device;
use crate::objects::info::Version;
use crate::text::{BuildLog, BuildOptions, Diagnostic, Severity, SourceMap};

/// A build, compile or link that the driver turned down.
pub struct BuildFailure {
    pub function: &'static str,
    pub code: ErrorCode,
    /// The string that the driver was given.
    pub options: String,
    pub logs: Vec<(Device, BuildLog)>,
}

impl BuildFailure {
    /// `map` leads from the logs to the user's sources.
    pub fn into_error(self, program_name: Option<&str>, map: &SourceMap) -> Error {
        let options = self.options.clone();
        self.explained(program_name, &options, map)
    }

    fn explained(self, program_name: Option<&str>, options: &str, map: &SourceMap) -> Error {
        let Self { function, code, .. } = self;
        let diagnostics = map.merged_diagnostics(self.logs.iter().map(|(_, log)| log));
        // Intel's GPU driver says `CL_INVALID_BINARY` of a call to an undefined function.
        let has_error = (diagnostics.iter()).any(|found| found.severity() == Severity::Error);
        let cause = match code {
            ErrorCode::INVALID_BINARY if has_error => "",
            _ => code.likely_cause(),
        };
        let devices: Vec<&str> = self.logs.iter().map(|(device, _)| device.name()).collect();
        let devices = devices.join(" and ");
        let summary = format!("did not build for {devices} ({function} failed with {code}{cause})");

        let mut error = Error::new(ErrorKind::Build, summary)
            .with_details((!options.is_empty()).then(|| format!("options: {options}")))
            .with_details((diagnostics.is_empty()).then(|| "the driver's log is empty".to_owned()))
            .with_details(self.missing_language())
            .with_diagnostics(diagnostics);
        let subject = program_name.map_or("the program".to_owned(), |name| format!("`{name}`"));
        error.0.subject = Some(subject);
        error.0.code = Some(code);
        error.0.ends_search = error.diagnostics().iter().any(Diagnostic::is_false_claim);
        error.0.build_failure = Some(self);
        error
    }

    /// Clover gives no reason when it is asked for a later language than its own.
    fn missing_language(&self) -> Option<String> {
        let language = self
            .options
            .split(' ')
            .find_map(|word| word.strip_prefix("-cl-std="))?;
        let mut devices = self.logs.iter().map(|(device, _)| device);
        let old = devices.find(|device| device.version() < Version::V1_2)?;
        let is_later = !matches!(language, "CL1.0" | "CL1.1");
        is_later.then(|| {
            format!(
                "`{old}` has OpenCL {}, which is too old for `-cl-std={language}`",
                old.version()
            )
        })
    }
}

impl Error {
    /// Turns a failed compile into the failed build that C would have seen.
    pub(crate) fn into_build_failure(mut self) -> Self {
        let Some(failure) = self.0.build_failure.take() else {
            return self;
        };
        let failure = BuildFailure {
            function: "clBuildProgram",
            code: ErrorCode::BUILD_PROGRAM_FAILURE,
            ..failure
        };
        failure.into_error(None, &SourceMap::default())
    }

    /// Makes a build error speak of a builder's files and options, and not of the one text that the
    /// driver got. Any other error stays as it is.
    pub(crate) fn for_builder(
        mut self,
        name: &str,
        options: &BuildOptions,
        map: &SourceMap,
    ) -> Self {
        match self.0.build_failure.take() {
            Some(failure) => failure.explained(Some(name), &options.to_string(), map),
            None => self,
        }
    }
}
