//! Hands a job to a worker process, and turns its reply into a result.

use super::process::WorkerProcess;
use super::protocol::{Reply, Request};
use super::settings::Worker;
use crate::error::{BuildFailure, Error, ErrorCode, ErrorKind, Result};
use crate::objects::{Device, DeviceBinary};
use crate::text::{BuildLog, SourceMap};

/// A place for one worker process, which serves program after program.
///
/// It starts empty. A process that crashes or hangs is dropped, and the next program starts a new
/// one. Dropping the slot ends its process.
#[derive(Default)]
pub struct WorkerSlot(Option<WorkerProcess>);

impl WorkerSlot {
    pub fn has_process(&self) -> bool {
        self.0.is_some()
    }

    /// Starts `worker` and has it make its context for `devices`. It gives up, with an error, as
    /// soon as `is_wanted` says no.
    pub fn warm_up(
        &mut self,
        worker: &Worker,
        devices: &[Device],
        is_wanted: &dyn Fn() -> bool,
    ) -> Result<()> {
        let mut process = WorkerProcess::start(worker, devices, is_wanted)?;
        process.make_context(devices, is_wanted)?;
        self.0 = Some(process);
        Ok(())
    }

    /// Has `worker` compile the program `name` for `devices`, and returns their binaries.
    pub fn compile(
        &mut self,
        worker: &Worker,
        name: &str,
        request: &Request,
        devices: &[Device],
    ) -> Result<Vec<DeviceBinary>> {
        let reusable = self
            .0
            .take()
            .filter(|process| process.runs_executable_of(worker));
        let mut process = match reusable {
            Some(process) => process,
            None => WorkerProcess::start(worker, devices, &|| true)?,
        };
        let reply = process.exchange(name, request, worker.timeout)?;
        self.0 = Some(process);

        match reply {
            Reply::Built(binaries) => Ok(binaries.into_iter().map(Into::into).collect()),
            Reply::Rejected {
                code,
                options,
                logs,
            } => {
                let logs = logs.into_iter().map(|log| BuildLog::new(log.into_vec()));
                let failure = BuildFailure {
                    function: "clBuildProgram",
                    code: ErrorCode::from_raw(code),
                    options,
                    logs: devices.iter().cloned().zip(logs).collect(),
                };
                // The job has the name and the source map, and adds them.
                Err(failure.into_error(None, &SourceMap::default()))
            }
            Reply::Failed(reason) => {
                let message = format!("the worker could not build `{name}`: {reason}");
                Err(Error::new(ErrorKind::Worker, message))
            }
        }
    }
}
