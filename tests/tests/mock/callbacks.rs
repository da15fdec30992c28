//! Closures for builds, compiles and links, whatever the driver does with its callback.

use opencl_program::info::BuildStatus;
use opencl_program::{BuildOptions, Context, ErrorKind, PendingBuild, Program, Result, build_info};
use opencl_tests::mock::{Mock, source};
use opencl_tests::{eventually, run, uncached};
use std::panic::{self, AssertUnwindSafe};
use std::pin::Pin;
use std::sync::{Arc, mpsc};
use std::task::{self, Poll, Wake};
use std::time::Duration;

fn start(
    step: &str,
    context: &Context,
    good: bool,
    on_done: impl FnOnce(&Result<Program>) + Send + 'static,
) -> PendingBuild {
    let flaw = match (good, step) {
        (true, _) => "",
        (false, "link") => "LINK_ERROR",
        (false, _) => "SYNTAX_ERROR",
    };
    let (program, options) = (
        Program::from_sources(context, &[source(1) + flaw]).unwrap(),
        BuildOptions::new(),
    );
    match step {
        "build" => program.build_async(None, &options, on_done),
        "compile" => program.compile_async(None, &options, &[("a.h", "")], on_done),
        _ => {
            program.compile(None, &options, &[]).unwrap();
            Program::link_async(&[program], None, &options, on_done)
        }
    }
}

#[test]
fn closure_runs_once_with_the_true_outcome() {
    for behaviour in [
        "", "never", "twice", "lying", "thread", "early", "late", "silent", "after",
    ] {
        let mock = Mock::new(&[("callback", behaviour), ("devices", "2")]);
        for (step, good) in ["build", "compile", "link"]
            .into_iter()
            .flat_map(|step| [(step, true), (step, false)])
        {
            let (sender, outcomes) = mpsc::channel();
            let result = start(step, &mock.context(), good, move |result| {
                sender.send(result.is_ok()).unwrap()
            })
            .wait();
            // The iterator ends only if the closure has been dropped.
            assert_eq!(
                outcomes.iter().collect::<Vec<_>>(),
                [good],
                "{step} with `{behaviour}`"
            );
            if let Err(error) = result {
                assert_eq!(
                    (good, error.kind()),
                    (false, ErrorKind::Build),
                    "{step} with `{behaviour}`"
                );
                assert_eq!(error.logs()[1].1.to_string(), "log of device 1");
            }
        }
        assert_eq!(
            mock.count("notified_builds"),
            6,
            "the driver's own callback is used"
        );
    }
}

#[test]
fn call_returns_while_the_driver_still_blocks() {
    let mock = Mock::new(&[("hold", "1")]);
    let program = Program::from_sources(&mock.context(), &[source(8)]).unwrap();
    let pending = program.build_async(None, &BuildOptions::new(), |result| {
        assert_eq!(run(result.as_ref().unwrap()), 8)
    });
    assert!(!pending.wait_timeout(Duration::from_millis(20)));
    assert_eq!(
        program
            .build_info(&program.devices()[0], build_info::Status)
            .unwrap(),
        BuildStatus::IN_PROGRESS
    );
    mock.set("hold", "0");
    assert_eq!(run(&program), 8, "a kernel waits for the build");
    assert!(pending.wait_timeout(Duration::MAX));
    assert_eq!(pending.wait().unwrap(), program);
}

#[test]
fn builds_of_one_program_run_in_the_order_asked() {
    let mock = Mock::new(&[]);
    let program = Program::from_sources(&mock.context(), &[source(1)]).unwrap();
    for _ in 0..20 {
        let pending = [1, 2, 3, 4].map(|value| {
            program.build_async(None, &BuildOptions::new().define("A", value), |_| {})
        });
        pending
            .into_iter()
            .for_each(|build| drop(build.wait().unwrap()));
        assert_eq!(mock.get("options"), "-D A=4");
    }
}

#[test]
fn refusal_reaches_the_closure_too() {
    let mock = Mock::new(&[]);
    let (sender, kinds) = mpsc::channel();
    let program = Program::from_sources(&mock.context(), &[source(1)]).unwrap();
    let on_done =
        move |result: &Result<Program>| sender.send(result.as_ref().unwrap_err().kind()).unwrap();
    drop(program.build_async(Some(&[]), &BuildOptions::new(), on_done));
    drop(program);
    assert_eq!(kinds.iter().collect::<Vec<_>>(), [ErrorKind::InvalidInput]);
}

#[test]
fn panic_in_the_closure_resumes_in_the_waiter() {
    let mock = Mock::new(&[]);
    let pending = start("build", &mock.context(), true, |_| {
        panic::resume_unwind(Box::new(42))
    });
    let payload = panic::catch_unwind(AssertUnwindSafe(|| pending.wait())).unwrap_err();
    assert_eq!(payload.downcast_ref(), Some(&42));
}

#[test]
fn pending_build_is_a_future_for_any_executor() {
    struct Signal(mpsc::Sender<()>);
    impl Wake for Signal {
        fn wake(self: Arc<Self>) {
            self.0.send(()).unwrap();
        }
    }
    let mock = Mock::new(&[("hold", "1")]);
    let mut pending = uncached()
        .source("k.cl", source(5))
        .build_async(&mock.context(), |_| {});
    let (sender, woken) = mpsc::channel();
    let waker = Arc::new(Signal(sender)).into();
    let mut poll = || Pin::new(&mut pending).poll(&mut task::Context::from_waker(&waker));
    eventually(|| mock.count("compiles") == 1);
    assert!(poll().is_pending());
    mock.set("hold", "0");
    woken.recv().unwrap();
    assert!(matches!(poll(), Poll::Ready(Ok(program)) if run(&program) == 5));
    assert!(
        matches!(poll(), Poll::Ready(Err(_))),
        "polling again is no panic"
    );
}
