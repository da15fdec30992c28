//! The parent's side: starting a worker process, and watching it compile.

use super::protocol::{
    DONE, FOLDER_VARIABLE, READY, REPLY_FILE, Reply, Request, STARTED, signal_prefix,
};
use super::settings::Worker;
use crate::driver::original_driver_list;
use crate::driver::switches;
use crate::error::{Error, ErrorKind, Result};
use crate::format::frame;
use crate::objects::Device;
use std::collections::VecDeque;
use std::io::{self, BufRead, BufReader, PipeReader, Read, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::{Duration, Instant};
use std::{env, fs, thread};
use tempfile::TempDir;

/// How long a worker may take to start, and then to load its driver.
const START_LIMIT: Duration = Duration::from_secs(60);
/// How often we look whether a silent worker has ended, or is no longer wanted.
const POLL_INTERVAL: Duration = Duration::from_millis(10);
/// How long we wait for more output from a worker that has ended, if its pipe stays open.
const LAST_LINES_LIMIT: Duration = Duration::from_millis(200);
/// How much of the end of a worker's output is kept for an error.
const KEPT_OUTPUT_BYTES: usize = 16 << 10;
/// These two bound the memory that a worker's output can take before we have looked at it.
const MAX_QUEUED_LINES: usize = 64;
const MAX_LINE_BYTES: u64 = 4096;

pub struct WorkerProcess {
    /// As the [`Worker`] named it.
    executable: Option<PathBuf>,
    child: KillOnDrop,
    /// Its standard output and standard error, as one stream.
    lines: Receiver<Vec<u8>>,
    /// What it has printed for this request, apart from signals.
    printed: VecDeque<u8>,
    /// Fields drop in order, so the folder goes after the process.
    folder: TempDir,
}

/// Why a signal did not come.
enum NoSignal {
    /// The process ended, with this status in words.
    Ended(String),
    TimedOut(Duration),
}

impl WorkerProcess {
    /// Starts the process, and waits until it is ready or no longer wanted.
    pub fn start(
        worker: &Worker,
        devices: &[Device],
        is_wanted: &dyn Fn() -> bool,
    ) -> Result<Self> {
        if env::var_os(FOLDER_VARIABLE).is_some() {
            // Otherwise each worker would run `main` and start workers of its own, without end.
            return Err(worker_error(
                "this process was started as a worker: call `Worker::init` first in `main`",
            ));
        }
        let executable = match &worker.executable {
            Some(path) => path.clone(),
            None => own_executable()
                .map_err(|cause| worker_error(format!("cannot find this executable: {cause}")))?,
        };
        let refusal = format!("cannot use `{}` as a worker", executable.display());
        let unusable = |reason: String| worker_error(format!("{refusal}: {reason}"));
        let mut process = Self::spawn(worker, &executable, devices)
            .map_err(|cause| unusable(cause.to_string()).caused_by(cause))?;
        let pid = process.child.id();
        tracing::debug!(pid, executable = %executable.display(), "started a worker");

        let silence = match process.next_signal(Some(START_LIMIT), is_wanted) {
            Ok(signal) if signal == READY => return Ok(process),
            Ok(signal) => {
                return Err(unusable(format!(
                    "it is of another version: it says `{signal}`, and we need `{READY}`"
                )));
            }
            Err(NoSignal::Ended(status)) => format!("it ended with no answer ({status})"),
            Err(NoSignal::TimedOut(limit)) => format!("it did not answer in {limit:?}"),
        };
        let error = unusable(format!("{silence}. Does it call `Worker::init`?"));
        Err(error.with_details(process.printed_output()))
    }

    fn spawn(worker: &Worker, executable: &Path, devices: &[Device]) -> io::Result<Self> {
        let folder = create_private_folder()?;
        let (reader, writer) = io::pipe()?;
        let lines = read_lines(reader)?;
        let mut command = Command::new(executable);
        shield_from_terminal(&mut command);
        if let Some(device) = devices.first() {
            let quirks = device.platform().driver().quirks();
            command.envs(quirks.worker_variables.iter().copied());
        }
        let child = command
            .args(&worker.arguments)
            .envs(original_driver_list())
            .env_remove(switches::PROFILE_VARIABLE)
            .env(FOLDER_VARIABLE, folder.path())
            .stdin(Stdio::piped())
            .stdout(writer.try_clone()?)
            .stderr(writer)
            .spawn()?;
        Ok(Self {
            executable: worker.executable.clone(),
            child: KillOnDrop(Some(child)),
            lines,
            printed: VecDeque::new(),
            folder,
        })
    }

    /// Whether it runs the executable that `worker` names.
    pub fn runs_executable_of(&self, worker: &Worker) -> bool {
        self.executable == worker.executable
    }

    /// Has it make its context ahead of the first program.
    pub fn make_context(&mut self, devices: &[Device], is_wanted: &dyn Fn() -> bool) -> Result<()> {
        self.send("a request", &Request::for_context(devices))?;
        if let Err(silence) = self.next_signal(Some(START_LIMIT), is_wanted) {
            return Err(self.no_driver_error(&silence));
        }
        match self.take_reply()? {
            Reply::Failed(reason) => Err(worker_error(format!(
                "the worker could not load the driver: {reason}"
            ))),
            Reply::Built(_) | Reply::Rejected { .. } => Ok(()),
        }
    }

    fn send(&mut self, what: &str, request: &Request) -> Result<()> {
        self.printed.clear();
        let request = frame::encode(request)
            .map_err(|error| worker_error(format!("cannot send {what} to a worker: {error}")))?;
        self.child.send(&request);
        Ok(())
    }

    /// Sends the request for the program `name`, and waits for the reply. After an error the
    /// process is of no more use.
    pub fn exchange(
        &mut self,
        name: &str,
        request: &Request,
        timeout: Option<Duration>,
    ) -> Result<Reply> {
        self.send(&format!("`{name}`"), request)?;

        // A worker that cannot make its context replies without having started.
        let signal = match self.next_signal(Some(START_LIMIT), &|| true) {
            Ok(signal) if signal == STARTED => self.next_signal(timeout, &|| true),
            // The compiler has not seen the program, so this is the worker's own fault.
            Err(silence) => return Err(self.no_driver_error(&silence)),
            other => other,
        };
        let (kind, what_happened) = match signal {
            Ok(signal) if signal == DONE => match self.take_reply() {
                Ok(reply) => return Ok(reply),
                Err(error) => (ErrorKind::Worker, format!("gave no reply ({error})")),
            },
            Ok(signal) => (ErrorKind::Worker, format!("said `{signal}` out of turn")),
            Err(NoSignal::Ended(status)) => (ErrorKind::Crashed, format!("crashed ({status})")),
            Err(NoSignal::TimedOut(limit)) => {
                (ErrorKind::TimedOut, format!("was stopped after {limit:?}"))
            }
        };
        tracing::warn!(
            pid = self.child.id(),
            program = name,
            "the worker {what_happened}"
        );
        let summary = format!("the compiler {what_happened} while building `{name}`");
        Err(Error::new(kind, summary).with_details(self.printed_output()))
    }

    fn no_driver_error(&mut self, silence: &NoSignal) -> Error {
        let what_happened = match silence {
            NoSignal::Ended(status) => format!("crashed ({status})"),
            NoSignal::TimedOut(limit) => format!("was stopped after {limit:?}"),
        };
        let summary = format!("the worker {what_happened} while loading the driver");
        worker_error(summary).with_details(self.printed_output())
    }

    /// Removes the file too, so that it cannot pass for the reply to the next request.
    fn take_reply(&self) -> Result<Reply> {
        let path = self.folder.path().join(REPLY_FILE);
        let unreadable = |cause| Error::io("read", &path, cause);
        let bytes = fs::read(&path).map_err(unreadable)?;
        fs::remove_file(&path).map_err(unreadable)?;
        frame::decode(&bytes).map_err(|_| worker_error("what it wrote is damaged"))
    }

    /// Reads the worker's output up to its next signal. The time is up at once if `is_wanted` says
    /// no.
    fn next_signal(
        &mut self,
        limit: Option<Duration>,
        is_wanted: &dyn Fn() -> bool,
    ) -> Result<String, NoSignal> {
        let start = Instant::now();
        let prefix = signal_prefix(self.folder.path());
        let mut has_ended = false;
        loop {
            if let Some(limit) = limit
                && start.elapsed() >= limit
            {
                return Err(NoSignal::TimedOut(limit));
            }
            if !is_wanted() {
                return Err(NoSignal::TimedOut(start.elapsed()));
            }
            let patience = if has_ended {
                LAST_LINES_LIMIT
            } else {
                POLL_INTERVAL
            };
            match self.lines.recv_timeout(patience) {
                Ok(line) => match line.strip_prefix(prefix.as_bytes()) {
                    Some(signal) => {
                        return Ok(String::from_utf8_lossy(signal).trim_end().to_owned());
                    }
                    None => self.keep_output(&line),
                },
                // We cannot wait for the pipe to close: a linker that the driver started may hold
                // it. But a signal that was written just before the end may still be on its way.
                Err(RecvTimeoutError::Timeout) if has_ended => self.child.check_alive()?,
                Err(RecvTimeoutError::Timeout) => has_ended = self.child.check_alive().is_err(),
                Err(RecvTimeoutError::Disconnected) => {
                    self.child.check_alive()?;
                    thread::sleep(Duration::from_millis(2));
                }
            }
        }
    }

    fn keep_output(&mut self, line: &[u8]) {
        self.printed.extend(line);
        let excess = self.printed.len().saturating_sub(KEPT_OUTPUT_BYTES);
        self.printed.drain(..excess);
    }

    /// What it has printed, as an error's details.
    fn printed_output(&mut self) -> Option<String> {
        let unread = self.lines.try_iter().take(MAX_QUEUED_LINES);
        self.printed.extend(unread.flatten());
        match String::from_utf8_lossy(self.printed.make_contiguous()).trim() {
            "" => None,
            printed => Some(format!("it printed:\n{printed}")),
        }
    }
}

/// After an upgrade has replaced the file, Linux still has the one that is running.
fn own_executable() -> io::Result<PathBuf> {
    let path = env::current_exe()?;
    if cfg!(target_os = "linux") && !path.exists() {
        return Ok("/proc/self/exe".into());
    }
    Ok(path)
}

/// Keeps Ctrl-C from killing the worker. If it ends the parent, the worker sees that and removes
/// its folder. If the parent handles it, the build goes on.
#[cfg(unix)]
fn shield_from_terminal(command: &mut Command) {
    std::os::unix::process::CommandExt::process_group(command, 0);
}

#[cfg(windows)]
fn shield_from_terminal(command: &mut Command) {
    const CREATE_NEW_PROCESS_GROUP: u32 = 0x200;
    std::os::windows::process::CommandExt::creation_flags(command, CREATE_NEW_PROCESS_GROUP);
}

fn worker_error(message: impl Into<String>) -> Error {
    Error::new(ErrorKind::Worker, message)
}

fn create_private_folder() -> io::Result<TempDir> {
    let mut builder = tempfile::Builder::new();
    #[cfg(unix)]
    builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o700));
    builder.prefix("opencl-worker-").rand_bytes(16).tempdir()
}

/// Reads the pipe on a thread of its own, since a read cannot have a time limit.
fn read_lines(pipe: PipeReader) -> io::Result<Receiver<Vec<u8>>> {
    let (sender, lines) = mpsc::sync_channel(MAX_QUEUED_LINES);
    let mut pipe = BufReader::new(pipe);
    let forward = move || {
        loop {
            let mut line = Vec::new();
            let read = pipe
                .by_ref()
                .take(MAX_LINE_BYTES)
                .read_until(b'\n', &mut line);
            if read.is_err() || line.is_empty() || sender.send(line).is_err() {
                return;
            }
        }
    };
    thread::Builder::new()
        .name("opencl-worker".to_owned())
        .spawn(forward)?;
    Ok(lines)
}

/// A child that is killed when this is dropped. It is `None` only then.
struct KillOnDrop(Option<Child>);

impl KillOnDrop {
    fn id(&self) -> Option<u32> {
        self.0.as_ref().map(Child::id)
    }

    fn send(&mut self, bytes: &[u8]) {
        if let Some(Child {
            stdin: Some(input), ..
        }) = &mut self.0
        {
            // If the worker has died, waiting for its signal tells how.
            let _ = input.write_all(bytes);
        }
    }

    fn check_alive(&mut self) -> Result<(), NoSignal> {
        match self.0.as_mut().map_or(Ok(None), Child::try_wait) {
            Ok(None) => Ok(()),
            Ok(Some(status)) => Err(NoSignal::Ended(status.to_string())),
            Err(cause) => Err(NoSignal::Ended(cause.to_string())),
        }
    }
}

impl Drop for KillOnDrop {
    fn drop(&mut self) {
        let Some(mut child) = self.0.take() else {
            return;
        };
        let _ = child.kill();
        // Another thread waits, since NVIDIA clears up after workers one at a time, and takes a
        // tenth of a second for each.
        let _ = thread::Builder::new().spawn(move || child.wait());
    }
}
