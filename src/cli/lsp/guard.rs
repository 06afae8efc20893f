//! Outlives a panic, although a release build aborts where another would unwind.
//!
//! The abort comes only when the panic hook returns. On a guarded thread it never does: it reports the
//! panic and sleeps for good, keeping whatever memory the thread held.

use std::cell::OnceCell;
use std::sync::{Once, mpsc};
use std::{io, panic, thread};

use vox::compile::STACK_BYTES;

type Report = Box<dyn Fn(String)>;

thread_local! {
    static REPORT: OnceCell<Report> = const { OnceCell::new() };
}

/// Does `work` on a thread with the compiler's stack, and gives its result or the message of its panic.
pub fn run<T: Send + 'static>(
    work: impl FnOnce() -> T + Send + 'static,
) -> io::Result<Result<T, String>> {
    static HOOK: Once = Once::new();
    HOOK.call_once(|| {
        let usual = panic::take_hook();
        panic::set_hook(Box::new(move |panic| {
            usual(panic);
            if REPORT.with(|it| it.get().map(|report| report(panic.to_string())).is_some()) {
                loop {
                    thread::park();
                }
            }
        }));
    });
    let (sender, outcome) = mpsc::channel();
    thread::Builder::new()
        .stack_size(STACK_BYTES)
        .spawn(move || {
            let reporter = sender.clone();
            let report: Report = Box::new(move |message| drop(reporter.send(Err(message))));
            REPORT.with(|it| drop(it.set(report)));
            drop(sender.send(Ok(work())));
        })?;
    outcome.recv().map_err(io::Error::other)
}

#[cfg(test)]
mod tests {
    use std::{env, process};

    use super::*;

    struct Unwound;

    impl Drop for Unwound {
        fn drop(&mut self) {
            process::abort();
        }
    }

    /// A sleeping thread holds the lock on the panic hook, which the test harness takes as it ends.
    /// So the test runs again in a process that exits before then.
    #[test]
    fn each_panic_is_reported_and_nothing_unwinds() {
        const IN_CHILD: &str = "VOX_GUARD_TEST";
        const PASSED: i32 = 7;
        if env::var_os(IN_CHILD).is_none() {
            let mut child = process::Command::new(env::current_exe().unwrap());
            child.args(["--exact", thread::current().name().unwrap()]);
            let ran = child.env(IN_CHILD, "").output().unwrap();
            return assert_eq!(ran.status.code(), Some(PASSED), "{ran:?}");
        }
        let is_reported = |round: u32| {
            let outcome = run(move || {
                let _held = Unwound;
                panic!("round {round}");
            });
            matches!(outcome, Ok(Err(message)) if message.ends_with(&format!("round {round}")))
        };
        process::exit(match (is_reported(1), is_reported(2), run(|| PASSED)) {
            (true, true, Ok(Ok(status))) => status,
            _ => 1,
        });
    }
}
