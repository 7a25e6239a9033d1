//! Generational arenas and object pools for games and simulations that create and destroy many
//! short-lived objects.
//!
//! | Type | Use it when |
//! |---|---|
//! | [`Arena`] | values move in and out, as in a slot map |
//! | [`Pool`] | objects stay built between uses, and are reset instead of dropped |
//! | [`PoolManager`] | there are many pools, found by name, behind one handle type |
//! | [`SceneCache`] | whole scenes should be as they were left when the player comes back |
//!
//! ```
//! use spawnpool::Pool;
//!
//! #[derive(Clone, Default)]
//! struct Bullet { ttl: u32 }
//!
//! let mut bullets = Pool::from_prefab(Bullet::default(), 64);
//! let (shot, bullet) = bullets.acquire()?;
//! bullet.ttl = 90;
//!
//! bullets.retain(|_, bullet| { bullet.ttl -= 1; bullet.ttl > 0 });
//! assert_eq!(bullets.recall_all(), 1);
//! assert!(bullets.get(shot).is_none());
//! # Ok::<(), spawnpool::AcquireError>(())
//! ```
//!
//! # Promises
//!
//! 1. A stale handle never works again in the container that issued it.
//! 2. Acquire, release, lookup and random pick are O(1) at any size and fill.
//! 3. The crate allocates nothing in steady state.
//! 4. The same calls give the same handles on every platform, in a clone and in a loaded save.
//! 5. After a panic in your code the container is consistent and nothing is dropped twice.
//! 6. Bad input gets `None`, `false` or an error. A method of this crate panics only if its docs
//!    have a *Panics* section, or to pass on a panic from your code.
//!
//! In costs, a *sweep* is O(live + capacity/64), and the time spent in your code is extra.
//!
//! # Features
//!
//! | Feature | Adds |
//! |---|---|
//! | `rand` (default) | `acquire_random` with a rand 0.10 generator |
//! | `serde` | exact saves of handles, arenas, pools and managers: see the `save` module |
//! | `rayon` | `par_iter` and its kin; the one feature that needs `std` |
//! | `slotmap` | conversion between handles and slotmap keys, for side tables |
//! | `bitvec` | the live set as a `BitVec`; iteration and recall through a mask |

#![no_std]
#![warn(missing_docs, missing_debug_implementations)]
#![warn(clippy::missing_errors_doc)]

extern crate alloc;

mod arena;
mod error;
mod generation;
mod handle;
mod interop;
pub mod iter;
mod manager;
mod named;
mod pool;
pub mod recipe;
#[cfg(feature = "serde")]
mod record;
#[cfg(feature = "serde")]
pub mod save;
mod scene;
pub mod secondary;
mod shared_api;
mod slots;
mod store;
mod unwind;

pub use arena::{Arena, InsertAtCause, InsertAtError};
pub use error::{AcquireError, CapacityError, LookupError, PrefabError, UpdateError};
pub use handle::{Handle, MAX_SLOTS};
pub use iter::Cursor;
pub use manager::{
    InstantiateError, ManagerError, PoolHandle, PoolId, PoolKey, PoolManager, StatsTable,
};
pub use pool::{FnPool, Pool, Scoped, Stats};
pub use recipe::{Prefab, Recipe};
pub use scene::{PreloadError, Scene, SceneCache, SceneKey, SceneName, Superseded, SwitchTicket};
pub use secondary::SecondaryMap;

// The code in these pages runs as doctests.
#[cfg(all(doctest, feature = "serde", feature = "slotmap"))]
#[doc = include_str!("../docs/guide.md")]
#[doc = include_str!("../docs/migration.md")]
struct Guides;

#[cfg(doctest)]
#[doc = include_str!("../README.md")]
#[doc = include_str!("../tests/compile_fail.md")]
struct ReadmeAndCompileFail;
