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
    use super::*;

    #[test]
    fn each_panic_is_reported_and_nothing_unwinds() {
        struct Unwound;
        impl Drop for Unwound {
            fn drop(&mut self) {
                std::process::abort();
            }
        }
        for round in 0..2 {
            let outcome = run(move || {
                let _held = Unwound;
                panic!("round {round}");
            });
            assert!(
                outcome
                    .unwrap()
                    .unwrap_err()
                    .ends_with(&format!("round {round}"))
            );
        }
        assert_eq!(run(|| 7).unwrap(), Ok(7));
    }
}
