//! The public API, case by case. `tests/model` covers the combinations.

mod arena;
mod detached;
mod equality;
mod faults;
#[cfg(feature = "rand")]
mod first_programs;
#[cfg(feature = "serde")]
mod formats;
#[cfg(feature = "serde")]
mod game;
#[cfg(feature = "serde")]
mod game_saves;
mod handle;
#[cfg(feature = "serde")]
mod handle_saves;
mod hooks;
mod interop;
mod joins;
mod manager;
mod odds;
#[cfg(feature = "serde")]
mod old_saves;
mod pool;
mod random;
#[cfg(feature = "serde")]
mod save_contents;
#[cfg(feature = "serde")]
mod saves;
#[cfg(feature = "serde")]
mod scene_saves;
mod scenes;
mod shrinking;
mod side_tables;
#[cfg(feature = "serde")]
mod versions;

use std::panic::{AssertUnwindSafe, catch_unwind};

use spawnpool::Handle;

fn forge<Tag>(index: u32, generation: u32) -> Handle<Tag> {
    Handle::from_bits(u64::from(generation) << 32 | u64::from(index)).unwrap()
}

/// The message that `work` panics with.
fn panic_message<R>(work: impl FnOnce() -> R) -> String {
    let payload = catch_unwind(AssertUnwindSafe(work)).err().expect("it should panic");
    let literal = payload.downcast_ref::<&str>().map(|text| text.to_string());
    literal.unwrap_or_else(|| *payload.downcast().unwrap())
}
