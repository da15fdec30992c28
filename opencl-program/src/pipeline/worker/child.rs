//! The worker's side.

use super::protocol::{
    DONE, FOLDER_VARIABLE, READY, REPLY_FILE, Reply, Request, STARTED, signal_prefix,
};
use crate::driver::{Library, limits, on_large_stack};
use crate::error::{Error, ErrorKind, Result};
use crate::format::frame;
use crate::objects::{Compilation, Context, Device, DeviceBinary, DeviceChoice, Platform};
use serde_bytes::ByteBuf;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver};
use std::{env, fs, thread};

/// If this process was started as a worker, serves its parent and never returns.
pub fn serve_if_worker() {
    let Some(folder) = env::var_os(FOLDER_VARIABLE).map(PathBuf::from) else {
        return;
    };
    #[cfg(windows)]
    crash_without_a_dialog();
    if let Ok(requests) = read_requests(folder.clone()) {
        let mut server = Server {
            folder: &folder,
            context: None,
        };
        server.signal(READY);
        for request in requests {
            server.answer(&request);
        }
    }
    exit(&folder)
}

/// Otherwise a crashed worker waits for the user to close a dialog, and looks to us as if it hung.
#[cfg(windows)]
fn crash_without_a_dialog() {
    use windows_sys::Win32::System::Diagnostics::Debug::*;
    extern "system" fn end_the_process(_: *const EXCEPTION_POINTERS) -> i32 {
        EXCEPTION_EXECUTE_HANDLER
    }
    // SAFETY: the call takes any flags.
    unsafe { SetErrorMode(SEM_FAILCRITICALERRORS | SEM_NOGPFAULTERRORBOX) };
    // Wine 8 starts its debugger whatever the mode.
    // SAFETY: the filter ignores its argument, and never unwinds.
    unsafe { SetUnhandledExceptionFilter(Some(end_the_process)) };
}

/// Reads standard input on a thread of its own, and ends the process when that closes. The thread
/// is never inside the driver, so it sees the parent go even if the compiler hangs.
fn read_requests(folder: PathBuf) -> io::Result<Receiver<Vec<u8>>> {
    let (sender, requests) = mpsc::channel();
    thread::Builder::new().spawn(move || {
        while let Ok(request) = frame::read_next(&mut io::stdin()) {
            if sender.send(request).is_err() {
                break;
            }
        }
        exit(&folder)
    })?;
    Ok(requests)
}

struct Server<'a> {
    folder: &'a Path,
    /// That of the last request. Making one is slow, and the next is likely for the same devices.
    context: Option<Context>,
}

impl Server<'_> {
    fn answer(&mut self, request: &[u8]) {
        let reply = match on_large_stack(|| self.compile(frame::decode(request)?)) {
            Ok(binaries) => Reply::Built(binaries.into_iter().map(Into::into).collect()),
            Err(error) => reply_for(&error),
        };
        if let Err(error) = self.write_reply(&reply) {
            eprintln!("cannot write the reply: {error}");
        }
        self.signal(DONE);
    }

    fn compile(&mut self, request: Request) -> Result<Vec<DeviceBinary>> {
        let options = request.options();
        // SAFETY: the parent has this very library open, and it alone writes our input.
        let platforms = unsafe { Library::open(&request.library) }?.platforms()?;
        let mut devices = Vec::new();
        for stored in request.devices {
            devices.push(find_device(&platforms, &stored.into())?);
        }
        let context = self.context_for(&devices)?;
        if request.code.is_empty() {
            return Ok(Vec::new());
        }

        self.signal(STARTED);
        let code = (request.kind, request.code.into_vec().into());
        // SAFETY: the parent's caller has vouched for a module.
        let compilation = unsafe { Compilation::new(&context, &devices, code, &options) };
        let mut compiled = compilation.build_for_saving()?;
        // On some drivers this is more compiling, which should crash or hang here if anywhere.
        compiled.program.create_kernels_ahead();
        compiled.take_binaries()
    }

    fn context_for(&mut self, devices: &[Device]) -> Result<Context> {
        let reusable = self
            .context
            .take()
            .filter(|context| context.devices() == devices);
        let context = match reusable {
            Some(context) => context,
            None => Context::new(devices)?,
        };
        self.context = Some(context.clone());
        Ok(context)
    }

    fn write_reply(&self, reply: &Reply) -> io::Result<()> {
        let bytes = frame::encode(reply).map_err(io::Error::other)?;
        limits::check_file_size(bytes.len() as u64)?;
        fs::write(self.folder.join(REPLY_FILE), bytes)
    }

    /// It is one short write, which a pipe keeps whole. It starts a new line, whatever a driver has
    /// printed before.
    fn signal(&self, signal: &str) {
        let line = format!("\n{}{signal}\n", signal_prefix(self.folder));
        if io::stdout().write_all(line.as_bytes()).is_err() {
            exit(self.folder);
        }
    }
}

fn find_device(platforms: &[Platform], choice: &DeviceChoice) -> Result<Device> {
    // Only this platform is asked for its devices, since asking starts a driver.
    platforms
        .iter()
        .filter(|platform| platform.name() == choice.platform)
        .find_map(|platform| choice.find_in(&platform.devices().ok()?))
        .ok_or_else(|| {
            Error::new(
                ErrorKind::NoDevice,
                format!("it sees no device `{}`", choice.name),
            )
        })
}

fn reply_for(error: &Error) -> Reply {
    let Some(failure) = error.build_failure() else {
        return Reply::Failed(error.to_string());
    };
    Reply::Rejected {
        code: failure.code.to_raw(),
        options: failure.options.clone(),
        logs: failure
            .logs
            .iter()
            .map(|(_, log)| ByteBuf::from(log.as_bytes()))
            .collect(),
    }
}

/// Ends the process without running exit handlers, which would wait for a compiler that may hang.
fn exit(folder: &Path) -> ! {
    // The variable might name any folder, so only what a worker puts there is removed.
    let _ = fs::remove_file(folder.join(REPLY_FILE));
    let _ = fs::remove_dir(folder);
    // On Windows even `_exit` runs each DLL's handlers.
    #[cfg(windows)]
    {
        use windows_sys::Win32::System::Threading::{GetCurrentProcess, TerminateProcess};
        // SAFETY: the call takes nothing and cannot fail.
        let this_process = unsafe { GetCurrentProcess() };
        // SAFETY: that handle is always valid.
        unsafe { TerminateProcess(this_process, 0) };
    }
    // SAFETY: the call takes any status, and does not return.
    unsafe { libc::_exit(0) }
}
