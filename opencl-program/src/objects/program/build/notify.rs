//! The driver's `pfn_notify`.
//!
//! Drivers call it early, late, twice, on other threads or never. So its `user_data` is only a number
//! to look up, a stale call finds nothing, and the build's status, not the call, says when it has ended.

use crate::Result;
use crate::driver::handle::{Raw, lock};
use crate::objects::Device;
use crate::objects::info::{BuildInfo, BuildStatus};
use crate::objects::program::{BuildLog, query};
use std::cell::Cell;
use std::collections::BTreeMap;
use std::ffi::c_void;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Condvar, Mutex};
use std::time::{Duration, Instant};
use std::{panic, ptr};

/// How often the status is read while no callback comes.
const POLL: Duration = Duration::from_millis(10);
/// How long a driver that has accepted a build may take to show that it has begun.
const START_GRACE: Duration = Duration::from_secs(2);

pub type Callback = Option<unsafe extern "system" fn(Raw, *mut c_void)>;

static LISTENING: Mutex<BTreeMap<usize, Arc<Slot>>> = Mutex::new(BTreeMap::new());
static NEXT_NUMBER: AtomicUsize = AtomicUsize::new(1);

thread_local! {
    /// The number of the listener whose driver call this thread is inside.
    static CALLING: Cell<usize> = const { Cell::new(0) };
}

struct Slot {
    /// The devices whose logs are read inside the callback.
    log_devices: Vec<Device>,
    /// Those logs, once the driver has called.
    called: Mutex<Option<Vec<BuildLog>>>,
    signal: Condvar,
}

/// Receives the callbacks of one call, until it is dropped.
pub struct Listener {
    number: usize,
    slot: Arc<Slot>,
}

impl Listener {
    /// PoCL returns no program from a failed link, so that log can be read only inside the callback.
    pub fn new(log_devices: Vec<Device>) -> Self {
        let number = NEXT_NUMBER.fetch_add(1, Relaxed);
        let slot = Arc::new(Slot {
            log_devices,
            called: Mutex::new(None),
            signal: Condvar::new(),
        });
        lock(&LISTENING).insert(number, Arc::clone(&slot));
        Self { number, slot }
    }

    /// Makes the driver call, giving it `pfn_notify` and `user_data`.
    pub fn during<T>(&self, call: impl FnOnce(Callback, *mut c_void) -> T) -> T {
        CALLING.set(self.number);
        let result = call(Some(notify), ptr::without_provenance_mut(self.number));
        CALLING.set(0);
        result
    }

    /// The logs that were read inside the callback, if any.
    pub fn logs(&self) -> Vec<BuildLog> {
        lock(&self.slot.called).clone().unwrap_or_default()
    }

    /// Waits until `statuses` shows that the build has ended, and returns them.
    pub fn wait(
        &self,
        statuses: impl Fn() -> Result<Vec<BuildStatus>>,
    ) -> Result<Vec<BuildStatus>> {
        let start = Instant::now();
        loop {
            let called = lock(&self.slot.called).is_some();
            let statuses = statuses()?;
            let may_yet_begin =
                !called && statuses.contains(&BuildStatus::NONE) && start.elapsed() < START_GRACE;
            if !may_yet_begin && !statuses.contains(&BuildStatus::IN_PROGRESS) {
                return Ok(statuses);
            }
            drop(self.slot.signal.wait_timeout(lock(&self.slot.called), POLL));
        }
    }
}

impl Drop for Listener {
    fn drop(&mut self) {
        lock(&LISTENING).remove(&self.number);
    }
}

/// No caller's code runs here. Their closure runs later, on our own thread.
unsafe extern "system" fn notify(program: Raw, user_data: *mut c_void) {
    let _ = panic::catch_unwind(|| {
        let Some(slot) = lock(&LISTENING).get(&user_data.addr()).cloned() else {
            return;
        };
        let is_live = !program.is_null() && CALLING.get() == user_data.addr();
        let read_log = |device: &Device| {
            // SAFETY: we are inside the call that made or was given `program`, which keeps it alive.
            unsafe { query::build_info(device.platform(), program, device, BuildInfo::Log) }
                .unwrap_or_default()
        };
        let logs = slot
            .log_devices
            .iter()
            .filter(|_| is_live)
            .map(read_log)
            .collect();
        lock(&slot.called).get_or_insert(logs);
        slot.signal.notify_all();
    });
}
