//! The least that can await a future, so that no test leans on one executor's habits.

use std::pin::pin;
use std::sync::Arc;
use std::sync::mpsc::{self, Sender};
use std::task::{Context, Poll, Wake, Waker};
use std::time::Duration;

struct Signal(Sender<()>);

impl Wake for Signal {
    fn wake(self: Arc<Self>) {
        let _ = self.0.send(());
    }
}

/// A waker, and what blocks until it is woken. The limit only keeps a broken test from hanging.
pub fn waker() -> (Waker, impl Fn()) {
    let (sender, receiver) = mpsc::channel();
    let wait = move || {
        let woken = receiver.recv_timeout(Duration::from_secs(60));
        woken.expect("the future was never woken");
    };
    (Arc::new(Signal(sender)).into(), wait)
}

/// Polls `future` only when it has been woken.
pub fn block_on<F: IntoFuture>(future: F) -> F::Output {
    let (waker, wait_until_woken) = waker();
    let mut future = pin!(future.into_future());
    loop {
        match future.as_mut().poll(&mut Context::from_waker(&waker)) {
            Poll::Ready(output) => return output,
            Poll::Pending => wait_until_woken(),
        }
    }
}
