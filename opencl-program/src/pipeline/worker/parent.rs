//! Starting a worker, and watching it compile.

use crate::driver::original_driver_list as driver_list;
use crate::format::frame;
use crate::objects::BuildFailure;
use crate::objects::DeviceBinary;
use crate::pipeline::worker::Worker;
use crate::pipeline::worker::protocol::{
    DONE, READY, REPLY_FILE, Reply, Request, STARTED, VARIABLE, signal_prefix,
};
use crate::text::SourceMap;
use crate::{BuildLog, Device, Error, ErrorCode, ErrorKind, Result};
use std::collections::VecDeque;
use std::io::{self, BufRead, BufReader, PipeReader, Read, Write};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, SyncSender};
use std::time::{Duration, Instant};
use std::{env, fs, thread};
use tempfile::TempDir;

/// How long a worker may take to start, and then to load its driver.
const START_LIMIT: Duration = Duration::from_secs(60);
/// How much of the end of a worker's output is kept for an error.
const KEPT_OUTPUT: usize = 16 << 10;

/// A place for one worker process, which serves program after program until it fails.
#[derive(Default)]
pub struct Lane(Option<Process>);

impl Lane {
    pub(crate) fn compile(
        &mut self,
        worker: &Worker,
        name: &str,
        request: &Request,
        devices: &[Device],
    ) -> Result<Vec<DeviceBinary>> {
        let reusable = self
            .0
            .take()
            .filter(|process| process.worker.executable == worker.executable);
        let mut process = reusable.map_or_else(|| Process::start(worker), Ok)?;
        let reply = process.ask(name, request, worker.timeout)?;
        self.0 = Some(process);
        match reply {
            Reply::Built(compiled) => Ok(compiled.into_iter().map(Into::into).collect()),
            Reply::Rejected {
                code,
                options,
                logs,
            } => {
                let logs = devices
                    .iter()
                    .cloned()
                    .zip(logs.into_iter().map(|log| BuildLog::new(log.into_vec())));
                Err(BuildFailure {
                    function: "clBuildProgram",
                    code: ErrorCode::from_raw(code),
                    options,
                    logs: logs.collect(),
                }
                .into_error(None, &SourceMap::default()))
            }
            Reply::Failed(reason) => Err(failed(format!(
                "the worker could not build `{name}`: {reason}"
            ))),
        }
    }
}

fn failed(message: String) -> Error {
    Error::new(ErrorKind::Worker, message)
}

struct Process {
    worker: Worker,
    child: Running,
    lines: Receiver<Vec<u8>>,
    printed: VecDeque<u8>,
    folder: TempDir,
}

/// Why a signal did not come.
enum Silence {
    Ended(String),
    TimedOut(Duration),
}

impl Process {
    fn start(worker: &Worker) -> Result<Self> {
        if env::var_os(VARIABLE).is_some() {
            return Err(failed(
                "this process was started as a worker: call `Worker::init` first in `main`"
                    .to_owned(),
            ));
        }
        let executable = worker.executable.clone().map_or_else(env::current_exe, Ok);
        let executable =
            executable.map_err(|cause| failed(format!("cannot find this executable: {cause}")))?;
        let cannot = |reason: String| {
            failed(format!(
                "cannot use `{}` as a worker: {reason}",
                executable.display()
            ))
        };
        let mut process =
            Self::spawn(worker, &executable).map_err(|cause| cannot(cause.to_string()))?;
        tracing::debug!(pid = process.child.id(), executable = %executable.display(), "started a worker");
        match process.next_signal(Some(START_LIMIT)) {
            Ok(signal) if signal == READY => Ok(process),
            Ok(signal) => Err(cannot(format!(
                "it is of another version: it says `{signal}`, and we need `{READY}`"
            ))),
            Err(silence) => {
                let what = match silence {
                    Silence::Ended(status) => format!("it ended with no answer ({status})"),
                    Silence::TimedOut(limit) => format!("it did not answer in {limit:?}"),
                };
                Err(cannot(format!(
                    "{what}. Does it call `Worker::init`?{}",
                    process.output()
                )))
            }
        }
    }

    fn spawn(worker: &Worker, executable: &Path) -> io::Result<Self> {
        let mut builder = tempfile::Builder::new();
        #[cfg(unix)]
        builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o700));
        let folder = builder.prefix("opencl-worker-").rand_bytes(16).tempdir()?;
        let (output, input) = io::pipe()?;
        let (sender, lines) = mpsc::sync_channel(64);
        thread::Builder::new()
            .name("opencl-worker".to_owned())
            .spawn(move || forward_lines(output, &sender))?;
        let mut command = Command::new(executable);
        command
            .envs(driver_list())
            .env(VARIABLE, folder.path())
            .stdin(Stdio::piped())
            .stdout(input.try_clone()?)
            .stderr(input);
        Ok(Self {
            worker: worker.clone(),
            child: Running(Some(command.spawn()?)),
            lines,
            printed: VecDeque::new(),
            folder,
        })
    }

    fn ask(&mut self, name: &str, request: &Request, timeout: Option<Duration>) -> Result<Reply> {
        self.printed.clear();
        let frame = frame::encode(request)
            .map_err(|error| failed(format!("cannot send `{name}` to a worker: {error}")))?;
        // If the worker has died, waiting for it tells how.
        let _ = self
            .child
            .0
            .as_mut()
            .and_then(|child| child.stdin.as_mut())
            .map(|input| input.write_all(&frame));
        let mut signal = self.next_signal(Some(START_LIMIT));
        if signal.as_deref().is_ok_and(|signal| signal == STARTED) {
            signal = self.next_signal(timeout);
        }
        let (kind, what) = match signal {
            Ok(signal) if signal == DONE => match self.take_reply() {
                Ok(reply) => return Ok(reply),
                Err(error) => (ErrorKind::Worker, format!("gave no reply ({error})")),
            },
            Ok(signal) => (ErrorKind::Worker, format!("said `{signal}` out of turn")),
            Err(Silence::Ended(status)) => (ErrorKind::Crashed, format!("crashed ({status})")),
            Err(Silence::TimedOut(limit)) => {
                (ErrorKind::TimedOut, format!("was stopped after {limit:?}"))
            }
        };
        tracing::warn!(pid = self.child.id(), program = name, "the worker {what}");
        Err(Error::new(
            kind,
            format!(
                "the compiler {what} while building `{name}`{}",
                self.output()
            ),
        ))
    }

    fn take_reply(&self) -> Result<Reply> {
        let path = self.folder.path().join(REPLY_FILE);
        let bytes = fs::read(&path).and_then(|bytes| fs::remove_file(&path).map(|()| bytes));
        frame::decode(&bytes.map_err(|cause| Error::io("read", &path, cause))?)
    }

    fn next_signal(&mut self, limit: Option<Duration>) -> Result<String, Silence> {
        let (start, prefix) = (Instant::now(), signal_prefix(self.folder.path()));
        loop {
            if let Some(limit) = limit.filter(|&limit| start.elapsed() >= limit) {
                return Err(Silence::TimedOut(limit));
            }
            // The pipe's end is not enough: a linker that the driver started may keep it open.
            let quiet = match self.lines.recv_timeout(Duration::from_millis(50)) {
                Ok(line) => {
                    if let Some(signal) = line.strip_prefix(prefix.as_bytes()) {
                        return Ok(String::from_utf8_lossy(signal).trim_end().to_owned());
                    }
                    self.printed.extend(line);
                    self.printed
                        .drain(..self.printed.len().saturating_sub(KEPT_OUTPUT));
                    continue;
                }
                Err(quiet) => quiet,
            };
            match self.child.0.as_mut().map_or(Ok(None), Child::try_wait) {
                Ok(Some(status)) => return Err(Silence::Ended(status.to_string())),
                Err(cause) => return Err(Silence::Ended(cause.to_string())),
                Ok(None) if quiet == RecvTimeoutError::Disconnected => {
                    thread::sleep(Duration::from_millis(2))
                }
                Ok(None) => {}
            }
        }
    }

    /// What it has printed, ready to end a message.
    fn output(&mut self) -> String {
        self.printed
            .extend(self.lines.try_iter().take(64).flatten());
        match String::from_utf8_lossy(self.printed.make_contiguous()).trim() {
            "" => String::new(),
            printed => format!("\nit printed:\n{printed}"),
        }
    }
}

fn forward_lines(output: PipeReader, sender: &SyncSender<Vec<u8>>) {
    let mut output = BufReader::new(output);
    loop {
        let mut line = Vec::new();
        let read = output.by_ref().take(4096).read_until(b'\n', &mut line);
        if !read.is_ok_and(|length| length > 0) || sender.send(line).is_err() {
            return;
        }
    }
}

/// A child that is killed when dropped. It is `None` only then.
struct Running(Option<Child>);

impl Running {
    fn id(&self) -> Option<u32> {
        self.0.as_ref().map(Child::id)
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        let Some(mut child) = self.0.take() else {
            return;
        };
        let _ = child.kill();
        // NVIDIA takes a tenth of a second to clear up after each, one after the other.
        let _ = thread::Builder::new().spawn(move || child.wait());
    }
}
