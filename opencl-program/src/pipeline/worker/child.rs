//! The worker's side.

use crate::driver::on_large_stack;
use crate::format::frame;
use crate::objects::{DeviceBinary, DeviceChoice};
use crate::pipeline::job;
use crate::pipeline::worker::protocol::{
    DONE, READY, REPLY_FILE, Reply, Request, STARTED, VARIABLE, signal_prefix,
};
use crate::{BuildOptions, Context, Error, ErrorKind, Library, Result};
use serde_bytes::ByteBuf;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::mpsc;
use std::{env, fs, thread};

pub fn serve_if_asked() {
    let Some(folder) = env::var_os(VARIABLE).map(PathBuf::from) else {
        return;
    };
    let (sender, requests) = mpsc::channel();
    // This thread is never inside the driver, so it sees the parent go even if the compiler hangs.
    let watcher = thread::Builder::new().spawn({
        let folder = folder.clone();
        move || {
            while frame::read_next(&mut io::stdin()).is_ok_and(|frame| sender.send(frame).is_ok()) {
            }
            leave(&folder)
        }
    });
    if watcher.is_ok() {
        signal(&folder, READY);
        let mut context = None;
        for frame in requests {
            let built = on_large_stack(|| compile(&folder, &mut context, frame::decode(&frame)?));
            let reply = frame::encode(&built.map_or_else(failure, |built| {
                Reply::Built(built.into_iter().map(Into::into).collect())
            }));
            if let Err(error) = reply
                .map_err(io::Error::other)
                .and_then(|bytes| fs::write(folder.join(REPLY_FILE), bytes))
            {
                eprintln!("cannot write the reply: {error}");
            }
            signal(&folder, DONE);
        }
    }
    leave(&folder)
}

fn compile(
    folder: &Path,
    cached: &mut Option<Context>,
    request: Request,
) -> Result<Vec<DeviceBinary>> {
    // SAFETY: the parent has this very library open, and it alone writes our input.
    let library = unsafe { Library::open(&request.library) }?;
    let platforms = library.platforms()?;
    let devices = request
        .devices
        .into_iter()
        .map(DeviceChoice::from)
        .map(|choice| {
            let own = platforms
                .iter()
                .filter(|platform| platform.name() == choice.platform);
            let found = own
                .filter_map(|platform| choice.find_in(&platform.devices().ok()?))
                .next();
            found.ok_or_else(|| {
                Error::new(
                    ErrorKind::NoDevice,
                    format!("it sees no device `{}`", choice.name),
                )
            })
        });
    let devices = devices.collect::<Result<Vec<_>>>()?;
    let context = match cached.take().filter(|context| context.devices() == devices) {
        Some(context) => cached.insert(context),
        None => cached.insert(Context::new(&devices)?),
    };
    signal(folder, STARTED);
    // The parent's caller has vouched for the unchecked text.
    let options = request
        .unchecked
        .into_iter()
        .fold(request.options, BuildOptions::with_unchecked);
    let program = job::compile_here(context, &devices, &request.text, &options)?;
    program.create_kernels_ahead();
    DeviceBinary::all_of(
        &program,
        if request.with_code {
            crate::objects::WithCode::Yes
        } else {
            crate::objects::WithCode::No
        },
    )
}

fn failure(error: Error) -> Reply {
    match error.code().zip(error.options()) {
        Some((code, options)) => {
            let logs = error
                .logs()
                .iter()
                .map(|(_, log)| ByteBuf::from(log.as_bytes()))
                .collect();
            Reply::Rejected {
                code: code.to_raw(),
                options: options.to_owned(),
                logs,
            }
        }
        None => Reply::Failed(error.to_string()),
    }
}

/// One short write, which a pipe keeps whole, and on a line of its own whatever a driver has printed.
fn signal(folder: &Path, signal: &str) {
    if io::stdout()
        .write_all(format!("\n{}{signal}\n", signal_prefix(folder)).as_bytes())
        .is_err()
    {
        leave(folder);
    }
}

/// Ends the process without running exit handlers, which would wait for a compiler that may hang.
fn leave(folder: &Path) -> ! {
    // Only what a worker's folder holds, since the variable might name any folder.
    let _ = fs::remove_file(folder.join(REPLY_FILE));
    let _ = fs::remove_dir(folder);
    // SAFETY: the call takes any status, and does not return.
    unsafe { libc::_exit(0) }
}
