//! Values that count their drops and can be made to panic.

use std::hash::{Hash, Hasher};

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::ledger;

pub trait Value: Clone + Eq + Hash + Serialize + DeserializeOwned + 'static {
    const COUNTED: bool = true;

    fn new(id: u32) -> Self;
    fn id(&self) -> u32;
    fn set(&mut self, id: u32);

    /// What `id` returns after `set(id)`.
    fn shows(id: u32) -> u32 {
        id
    }
}

/// Checks that exactly `held` values of type `V` exist: none leaked, none dropped early.
pub fn assert_holds<V: Value>(held: usize) {
    assert_eq!(ledger::alive(), if V::COUNTED { held } else { 0 }, "values alive");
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

macro_rules! compare_by_id {
    ($($value:ty),*) => {$(
        impl PartialEq for $value {
            fn eq(&self, other: &Self) -> bool {
                self.id() == other.id()
            }
        }

        impl Eq for $value {}

        impl Hash for $value {
            fn hash<H: Hasher>(&self, state: &mut H) {
                self.id().hash(state);
            }
        }
    )*};
}

compare_by_id!(Plain, Heap, ZeroSized, Aligned);
