//! Hears Oclgrind's reports, so that a checked launch can fail on them.
//!
//! Oclgrind has no call that gives them. It writes them to the file that `OCLGRIND_LOG` names, and
//! looks for races only if another variable says so. Setting a variable is sound only while the
//! process has one thread. So it is done before `main`, and only on Linux, where the log can be a
//! pipe of ours.

use std::io::{self, BufRead, BufReader, PipeReader, PipeWriter, Write};
use std::sync::OnceLock;
use std::sync::mpsc::{self, Receiver, Sender};
use std::thread;

/// We write these lines into the pipe around a launch. No report has them.
const BEGIN: &[u8] = b"\0begin\n";
const END: &[u8] = b"\0end\n";
const MAX_LINES_KEPT: usize = 40;

static PIPE: OnceLock<(PipeReader, PipeWriter)> = OnceLock::new();
/// Where the thread that reads the pipe gets the place for a launch's reports.
static READER: OnceLock<Option<Sender<Sender<Reports>>>> = OnceLock::new();

/// What Oclgrind has said during one launch.
#[derive(Default)]
pub struct Reports {
    /// The lines of the first.
    pub first: Vec<String>,
    pub count: usize,
    /// Whether the lines that are coming in belong to the first.
    is_in_first: bool,
}

#[cfg(target_os = "linux")]
#[used]
// SAFETY: the section holds functions that take nothing, and this one needs nothing of `main`.
#[unsafe(link_section = ".init_array")]
static BEFORE_MAIN: extern "C" fn() = redirect_reports;

#[cfg(target_os = "linux")]
extern "C" fn redirect_reports() {
    use std::os::fd::AsRawFd;
    // In a library that is opened later, other threads may be reading the environment.
    let is_alone = || std::fs::read_dir("/proc/self/task").is_ok_and(|tasks| tasks.count() == 1);
    // A log in `/proc` is one that a parent process has set in this way.
    let has_own_log = || {
        std::env::var_os("OCLGRIND_LOG")
            .is_some_and(|log| !log.as_encoded_bytes().starts_with(b"/proc/"))
    };
    if !crate::driver::switches::check_is_set() || has_own_log() || !is_alone() {
        return;
    }
    let Ok(pipe) = io::pipe() else {
        return;
    };
    let (_, writer) = PIPE.get_or_init(|| pipe);
    let log = format!("/proc/{}/fd/{}", std::process::id(), writer.as_raw_fd());
    for (name, value) in [
        ("OCLGRIND_LOG", log.as_str()),
        ("OCLGRIND_DATA_RACES", "1"),
        // By default it falls silent after 1,000 reports.
        ("OCLGRIND_MAX_ERRORS", "2147483647"),
    ] {
        // SAFETY: the process has no other thread.
        unsafe { std::env::set_var(name, value) };
    }
}

/// Starts reading the reports, if they come to us. Call it before Oclgrind can make any. Those
/// outside a checked launch go to standard error.
pub fn start_hearing() -> bool {
    let Some((pipe, _)) = PIPE.get() else {
        return false;
    };
    let start = || {
        let (sender, places) = mpsc::channel();
        let thread = thread::Builder::new().name("oclgrind's reports".to_owned());
        let started = thread.spawn(move || read_reports(pipe, &places));
        started.ok().map(|_| sender)
    };
    READER.get_or_init(start).is_some()
}

/// Runs `launch`, which waits for its kernel. There must be only one at a time.
pub fn reports_during<T>(launch: impl FnOnce() -> T) -> (T, Reports) {
    let (Some((_, pipe)), Some(Some(reader))) = (PIPE.get(), READER.get()) else {
        return (launch(), Reports::default());
    };
    let mark = |line| { pipe }.write_all(line).is_ok();
    let (place, reports) = mpsc::channel();
    mark(BEGIN);
    let outcome = launch();
    let is_coming = reader.send(place).is_ok() && mark(END);
    let reports = is_coming.then(|| reports.recv().ok()).flatten();
    (outcome, reports.unwrap_or_default())
}

fn read_reports(pipe: &PipeReader, places: &Receiver<Sender<Reports>>) {
    let mut pipe = BufReader::new(pipe);
    let mut of_launch: Option<Reports> = None;
    let mut line = Vec::new();
    while pipe
        .read_until(b'\n', &mut line)
        .is_ok_and(|length| length > 0)
    {
        match (line.as_slice(), &mut of_launch) {
            (BEGIN, _) => of_launch = Some(Reports::default()),
            (END, _) => {
                if let Ok(place) = places.recv() {
                    let _ = place.send(of_launch.take().unwrap_or_default());
                }
            }
            (line, Some(reports)) => reports.add(&String::from_utf8_lossy(line)),
            (line, None) => drop(io::stderr().write_all(line)),
        }
        line.clear();
    }
}

impl Reports {
    /// Only a report's first line is not indented.
    fn add(&mut self, line: &str) {
        if !line.starts_with(char::is_whitespace) {
            // It takes every mapping to begin at its buffer's start, and so reports correct kernels.
            // A launch refuses mapped bytes before the driver sees it.
            let is_of_mapping = line.contains(" mapped ");
            self.count += usize::from(!is_of_mapping);
            self.is_in_first = !is_of_mapping && self.count == 1;
        }
        if self.is_in_first && self.first.len() < MAX_LINES_KEPT && !line.trim().is_empty() {
            self.first.push(line.trim_end().to_owned());
        }
    }
}
