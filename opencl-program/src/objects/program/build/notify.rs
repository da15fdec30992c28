//! The driver's callback, `pfn_notify`.
//!
//! Drivers call it early, late, twice, on other threads or never. So its `user_data` is only a
//! number to look up, and a stale call finds nothing. The build's status, and not the call, says
//! when the build has ended.

use crate::driver::RawHandle;
use crate::driver::locks::{Lock, LockRank};
use crate::error::Result;
use crate::objects::device::Device;
use crate::objects::info::{BuildInfo, BuildStatus};
use crate::objects::program::query::read_build_info;
use crate::text::BuildLog;
use std::cell::Cell;
use std::collections::BTreeMap;
use std::ffi::c_void;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Condvar};
use std::time::{Duration, Instant};
use std::{panic, ptr};

/// How often the status is read while no callback comes.
const POLL_INTERVAL: Duration = Duration::from_millis(10);
/// How long a driver that has accepted a build may take to show that it has begun.
const START_LIMIT: Duration = Duration::from_secs(2);

/// What a driver is given as `user_data`. It is never 0, and never used again.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct ListenerId(usize);

static MAILBOXES: Lock<BTreeMap<ListenerId, Arc<Mailbox>>> =
    Lock::new(LockRank::Callbacks, BTreeMap::new());

thread_local! {
    /// The listener whose driver call this thread is inside.
    static INSIDE_CALL_OF: Cell<Option<ListenerId>> = const { Cell::new(None) };
}

/// The `pfn_notify` and `user_data` arguments of a call.
#[derive(Clone, Copy)]
pub struct Notify {
    pub function: Option<unsafe extern "system" fn(RawHandle, *mut c_void)>,
    pub user_data: *mut c_void,
}

impl Notify {
    /// With this, the call blocks.
    pub const NONE: Self = Self {
        function: None,
        user_data: ptr::null_mut(),
    };
}

/// Where the callback leaves word for one listener.
struct Mailbox {
    /// The devices whose logs are read inside the callback.
    log_devices: Vec<Device>,
    /// Those logs. It is `None` until the driver has called.
    logs: Lock<Option<Vec<BuildLog>>>,
    called: Condvar,
}

/// Receives the callbacks of one build, compile or link, until it is dropped.
pub struct Listener {
    id: ListenerId,
    mailbox: Arc<Mailbox>,
}

impl Listener {
    pub fn new() -> Self {
        Self::reading_logs(Vec::new())
    }

    /// PoCL returns no program from a failed link, so that log can be read only inside the
    /// callback.
    pub fn reading_logs(log_devices: Vec<Device>) -> Self {
        static NEXT_ID: AtomicUsize = AtomicUsize::new(1);
        let id = ListenerId(NEXT_ID.fetch_add(1, Relaxed));
        let mailbox = Arc::new(Mailbox {
            log_devices,
            logs: Lock::new(LockRank::Callbacks, None),
            called: Condvar::new(),
        });
        MAILBOXES.lock().insert(id, Arc::clone(&mailbox));
        Self { id, mailbox }
    }

    /// Runs `call`, which makes the driver call with the arguments that it is given.
    pub fn during<T>(&self, call: impl FnOnce(Notify) -> T) -> T {
        INSIDE_CALL_OF.set(Some(self.id));
        let result = call(Notify {
            function: Some(on_notify),
            user_data: ptr::without_provenance_mut(self.id.0),
        });
        INSIDE_CALL_OF.set(None);
        result
    }

    /// The logs that were read inside the callback, if any.
    pub fn logs(&self) -> Vec<BuildLog> {
        self.mailbox.logs.lock().clone().unwrap_or_default()
    }

    /// Waits until the statuses show that the build has ended, and returns them.
    pub fn wait_for_end(
        &self,
        read_statuses: impl Fn() -> Result<Vec<BuildStatus>>,
    ) -> Result<Vec<BuildStatus>> {
        let start = Instant::now();
        loop {
            let was_called = self.mailbox.logs.lock().is_some();
            let statuses = read_statuses()?;
            let may_yet_begin = !was_called
                && statuses.contains(&BuildStatus::NONE)
                && start.elapsed() < START_LIMIT;
            if !may_yet_begin && !statuses.contains(&BuildStatus::IN_PROGRESS) {
                return Ok(statuses);
            }
            let logs = self.mailbox.logs.lock();
            logs.wait_timeout(&self.mailbox.called, POLL_INTERVAL);
        }
    }
}

impl Drop for Listener {
    fn drop(&mut self) {
        MAILBOXES.lock().remove(&self.id);
    }
}

/// None of the caller's code runs here. Their closure runs later, on our own thread.
unsafe extern "system" fn on_notify(program: RawHandle, user_data: *mut c_void) {
    // A panic must not cross into C.
    let _ = panic::catch_unwind(|| {
        let id = ListenerId(user_data.addr());
        let Some(mailbox) = MAILBOXES.lock().get(&id).cloned() else {
            return;
        };
        let mut logs = Vec::new();
        // After the driver call, or on another thread, the program may be gone.
        if !program.is_null() && INSIDE_CALL_OF.get() == Some(id) {
            for device in &mailbox.log_devices {
                // SAFETY: we are inside the call that made or was given `program`, which keeps it
                // alive.
                let log = unsafe { read_build_info(program, device, BuildInfo::Log) };
                logs.push(log.unwrap_or_default());
            }
        }
        mailbox.logs.lock().get_or_insert(logs);
        mailbox.called.notify_all();
    });
}
