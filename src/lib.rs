//! Generational arenas and object pools for games and simulations that create and destroy many
//! short-lived objects.
//!
//! | Type | Use it when |
//! |---|---|
//! | [`Arena`] | values move in and out, as in a slot map |
//! | [`Pool`] | objects stay built between uses, and are reset instead of dropped |
//! | [`PoolManager`] | there are many pools, found by name, behind one handle type |
//! | [`SecondaryMap`] | some of an arena's or pool's objects need extra data, kept beside them |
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
//! docs/guide.md goes through a game in order: spawn, update, despawn, attach data, change stage,
//! save and roll back.
//!
//! # Terms
//!
//! | Term | Meaning |
//! |---|---|
//! | slot | The place for one value. It is *live* while its value is in use, *idle* when it is ready to be handed out, and otherwise *closed* |
//! | life | One use of a slot, from insert or acquire to remove or release. A [`Handle`] names one life, and is *stale* once that has ended |
//! | storage | The slots that a container has memory for |
//! | recipe | How a pool builds and resets its objects. The usual one is a [`Prefab`], which clones an original |
//! | kind, mix | A recipe may make several *kinds* of object. A pool with more than one is a *mix* |
//! | detached | A life in an arena that goes on without a value: see [`Arena::detach`] |
//!
//! # Promises
//!
//! 1. A stale handle never works again in the container that issued it.
//! 2. Acquire, release, lookup and random pick are O(1) at any size and fill.
//! 3. The crate allocates nothing in steady state.
//! 4. The same calls give the same handles on every platform, in a clone and in a loaded save.
//!    Handles depend on the calls alone: not on the value type, nor on whether a batch or single
//!    calls were used. Their order may change between releases, and the changelog says when.
//! 5. After a panic in your code the container is consistent and nothing is dropped twice.
//! 6. Bad input gets `None`, `false` or an error. A method of this crate panics only if its docs
//!    have a *Panics* section, or to pass on a panic from your code.
//!
//! Each method's docs give its cost, including what growth, a mix or a first random pick adds. One
//! that visits every live value is O(live + capacity/64). The time spent in your code is extra.
//!
//! # Features
//!
//! | Feature | Adds |
//! |---|---|
//! | `rand` (default) | `acquire_random` with a rand 0.10 generator |
//! | `serde` | exact saves of handles, arenas, pools, managers, side tables and scene caches: see the `save` module |
//! | `rayon` | `par_iter`, `par_values` and their `_mut` forms; the one feature that needs `std` |
//! | `slotmap` | conversion between handles and slotmap's keys |
//! | `bitvec` | the live slots as a `BitVec`; iteration and recall through a mask |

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
#[cfg(all(doctest, feature = "rand", feature = "serde", feature = "slotmap"))]
#[doc = include_str!("../docs/guide.md")]
#[doc = include_str!("../docs/migration.md")]
struct Guides;

#[cfg(doctest)]
#[doc = include_str!("../README.md")]
#[doc = include_str!("../tests/compile_fail.md")]
struct ReadmeAndCompileFail;
