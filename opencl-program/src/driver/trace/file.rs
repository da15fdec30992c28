//! The timeline's file, in Chrome's trace event format.
//!
//! Each flush ends the JSON, and the next one writes over that ending. So the file opens whenever
//! and however the process ends.

use crate::driver::host::limits;
use crate::text::printable_line;
use std::fmt::{self, Write as _};
use std::fs::{self, File, TryLockError};
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::process;
use std::time::{Duration, Instant};

const START: &str = r#"{"traceEvents":["#;
const END: &str = "\n]}\n";
const FLUSH_BYTES: usize = 64 << 10;
const FLUSH_INTERVAL: Duration = Duration::from_secs(1);
/// Perfetto's page cannot open much more. It is about five million events.
const MAX_FILE_BYTES: u64 = 1 << 30;

pub struct TraceFile {
    path: PathBuf,
    /// `None` once it has failed.
    file: Option<File>,
    /// How much of the file comes before [`END`].
    written: u64,
    unwritten: String,
    flushed_at: Instant,
    process_id: u32,
}

impl TraceFile {
    /// If another process is writing to `path`, the name gets this one's ID.
    pub fn create(path: &Path) -> Self {
        let process_id = process::id();
        let mut this = Self {
            path: path.to_owned(),
            file: None,
            written: 0,
            unwritten: format!(
                r#"{START}{}{{"pid":{process_id},"ph":"M","name":"process_name","args":{{"name":"OpenCL"}}}}"#,
                '\n'
            ),
            flushed_at: Instant::now(),
            process_id,
        };
        let mut opened = open(path);
        if opened
            .as_ref()
            .is_err_and(|error| error.kind() == io::ErrorKind::WouldBlock)
        {
            this.path.set_extension(format!("{process_id}.json"));
            opened = open(&this.path);
        }
        match opened {
            Ok(file) => this.file = Some(file),
            Err(cause) => this.give_up(&cause),
        }
        this.flush();
        this
    }

    /// `fields` are all of an event's but its process.
    pub fn add(&mut self, fields: fmt::Arguments<'_>) {
        if self.file.is_none() {
            return;
        }
        let _ = write!(
            self.unwritten,
            ",\n{{\"pid\":{},{fields}}}",
            self.process_id
        );
        if self.unwritten.len() >= FLUSH_BYTES || self.flushed_at.elapsed() >= FLUSH_INTERVAL {
            self.flush();
        }
    }

    pub fn flush(&mut self) {
        let Some(file) = &mut self.file else {
            return;
        };
        let new_bytes = self.unwritten.len() as u64;
        self.unwritten += END;
        match write_at(file, self.written, &self.unwritten) {
            Ok(()) => self.written += new_bytes,
            Err(cause) => {
                // What was there before stays whole.
                let _ = file.set_len(self.written);
                if self.written > 0 {
                    let _ = write_at(file, self.written, END);
                }
                self.give_up(&cause);
            }
        }
        self.unwritten.clear();
        self.flushed_at = Instant::now();
    }

    /// A line that says where the timeline is, if any of it was written.
    pub fn whereabouts(&self) -> Option<String> {
        let path = printable_line(&self.path.to_string_lossy());
        (self.written > 0).then(|| format!("The timeline is in `{path}`. Perfetto opens it.\n"))
    }

    fn give_up(&mut self, cause: &io::Error) {
        self.file = None;
        let what = if self.written > 0 {
            "the rest of the timeline"
        } else {
            "the timeline"
        };
        let path = self.path.display();
        let line = printable_line(&format!(
            "opencl-program: cannot write {what} to `{path}`: {cause}"
        ));
        let _ = writeln!(io::stderr(), "{line}");
    }
}

/// The file, locked and empty.
fn open(path: &Path) -> io::Result<File> {
    // Opening a FIFO would block.
    if fs::metadata(path).is_ok_and(|existing| !existing.is_file()) {
        return Err(io::Error::other("it is not a regular file"));
    }
    let mut options = File::options();
    let file = options
        .read(true)
        .write(true)
        .create(true)
        .truncate(false)
        .open(path)?;
    // A file system that has no locks is written without one.
    if let Err(TryLockError::WouldBlock) = file.try_lock() {
        return Err(io::ErrorKind::WouldBlock.into());
    }
    let mut start = Vec::new();
    (&file).take(START.len() as u64).read_to_end(&mut start)?;
    if !START.as_bytes().starts_with(&start) {
        return Err(io::Error::other(
            "it holds something else, which would be lost",
        ));
    }
    file.set_len(0)?;
    Ok(file)
}

fn write_at(file: &mut File, position: u64, text: &str) -> io::Result<()> {
    let end = position + text.len() as u64;
    if end > MAX_FILE_BYTES {
        return Err(io::Error::other("it has reached its limit of 1 GiB"));
    }
    limits::check_file_size(end)?;
    file.seek(SeekFrom::Start(position))?;
    file.write_all(text.as_bytes())
}

/// Prints as a JSON string.
pub struct Json<'a>(pub &'a str);

impl fmt::Display for Json<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_char('"')?;
        for c in self.0.chars() {
            match c {
                '"' | '\\' | '\0'..'\x20' => write!(f, "\\u{:04x}", u32::from(c))?,
                _ => f.write_char(c)?,
            }
        }
        f.write_char('"')
    }
}

/// Nanoseconds, which print in the format's unit.
pub struct Microseconds(pub u64);

impl fmt::Display for Microseconds {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}.{:03}", self.0 / 1000, self.0 % 1000)
    }
}
