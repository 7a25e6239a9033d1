//! Counts the values that exist, and makes user code panic on demand.

use std::cell::Cell;

/// The payload of a panic that the harness caused.
pub struct Injected;

thread_local! {
    static ALIVE: Cell<usize> = const { Cell::new(0) };
    static FUSE: Cell<Option<usize>> = const { Cell::new(None) };
}

pub fn alive() -> usize {
    ALIVE.get()
}

pub fn created() {
    ALIVE.set(alive() + 1);
}

pub fn dropped() {
    ALIVE.set(alive().checked_sub(1).expect("a value was dropped twice"));
    user_code();
}

pub fn assert_empty() {
    assert_eq!(alive(), 0, "values leaked");
}

/// `fuse` is how many pieces of user code run before one panics.
pub fn arm(fuse: Option<usize>) {
    FUSE.set(fuse);
}

/// Unwinds without the panic hook, which under libFuzzer would abort.
pub fn user_code() {
    let is_due = FUSE.replace(FUSE.get().and_then(|left| left.checked_sub(1))) == Some(0);
    // A second panic would abort, and hide the assertion that failed.
    if is_due && !std::thread::panicking() {
        std::panic::resume_unwind(Box::new(Injected));
    }
}
