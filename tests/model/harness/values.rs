//! Values that count their drops and can be made to panic.

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

/// The payload of a panic that the harness caused.
pub struct Injected;

pub mod ledger {
    use std::cell::{Cell, RefCell};

    thread_local! {
        static ALIVE: Cell<usize> = const { Cell::new(0) };
        static FUSE: Cell<Option<u32>> = const { Cell::new(None) };
        static HOOKED: RefCell<Vec<u32>> = const { RefCell::new(Vec::new()) };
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
        take_hooked();
    }

    /// `fuse` is how many pieces of user code run before one panics.
    pub fn arm(fuse: Option<u32>) {
        FUSE.set(fuse);
    }

    /// Unwinds without the panic hook, which under libFuzzer would abort.
    pub fn user_code() {
        if FUSE.replace(FUSE.get().and_then(|left| left.checked_sub(1))) == Some(0) {
            std::panic::resume_unwind(Box::new(super::Injected));
        }
    }

    pub fn hook_ran(id: u32) {
        HOOKED.with_borrow_mut(|hooked| hooked.push(id));
    }

    pub fn take_hooked() -> Vec<u32> {
        HOOKED.take()
    }
}

pub trait Value: Clone + Serialize + DeserializeOwned + 'static {
    const COUNTED: bool = true;

    fn new(id: u32) -> Self;
    fn id(&self) -> u32;
    fn set(&mut self, id: u32);

    /// What `id` returns after `set(id)`.
    fn shows(id: u32) -> u32 {
        id
    }
}

/// Counts itself, and is user code when made, cloned or dropped.
#[derive(Serialize, Deserialize)]
#[serde(from = "()")]
struct Counted;

impl From<()> for Counted {
    fn from((): ()) -> Self {
        ledger::user_code();
        ledger::created();
        Self
    }
}

impl Clone for Counted {
    fn clone(&self) -> Self {
        ().into()
    }
}

impl Drop for Counted {
    fn drop(&mut self) {
        ledger::dropped();
    }
}

/// Needs no drop, so it takes the word-at-a-time paths.
#[derive(Serialize, Deserialize)]
pub struct Plain(u32);

impl Clone for Plain {
    fn clone(&self) -> Self {
        Self::new(self.0)
    }
}

impl Value for Plain {
    const COUNTED: bool = false;

    fn new(id: u32) -> Self {
        ledger::user_code();
        Self(id)
    }
    fn id(&self) -> u32 {
        self.0
    }
    fn set(&mut self, id: u32) {
        self.0 = id;
    }
}

#[derive(Serialize, Deserialize)]
pub struct Heap(Box<u32>, Counted);

/// By hand, so that a panic in `clone_from` leaves both sides whole.
impl Clone for Heap {
    fn clone(&self) -> Self {
        Self::new(self.id())
    }

    fn clone_from(&mut self, source: &Self) {
        ledger::user_code();
        self.set(source.id());
    }
}

impl Value for Heap {
    fn new(id: u32) -> Self {
        Self(Box::new(id), ().into())
    }
    fn id(&self) -> u32 {
        *self.0
    }
    fn set(&mut self, id: u32) {
        *self.0 = id;
    }
}

#[derive(Clone, Serialize, Deserialize)]
pub struct ZeroSized(Counted);

impl Value for ZeroSized {
    fn new(_: u32) -> Self {
        Self(().into())
    }
    fn id(&self) -> u32 {
        0
    }
    fn set(&mut self, _: u32) {}
    fn shows(_: u32) -> u32 {
        0
    }
}

#[derive(Clone, Serialize, Deserialize)]
#[repr(align(128))]
pub struct Aligned(u32, Counted);

impl Value for Aligned {
    fn new(id: u32) -> Self {
        Self(id, ().into())
    }
    fn id(&self) -> u32 {
        assert!(std::hint::black_box(std::ptr::from_ref(self)).is_aligned());
        self.0
    }
    fn set(&mut self, id: u32) {
        self.0 = id;
    }
}
