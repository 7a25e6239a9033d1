//! Spawn a wave of objects, write to each, and end them all.

use std::hint::black_box;

use spawnpool::{Handle, Pool, Recipe};

use super::{MEDIUM, SMALL, label};
use crate::mimalloc_box::MiBox;
use crate::peers::Value;
use crate::{Contender, Row, contender, timed_repeats};

trait Spawned: Send + 'static {
    fn build() -> Self;
    fn reset(&mut self);
    fn launch(&mut self, n: usize);
}

impl Spawned for Value<4> {
    #[inline]
    fn build() -> Self {
        [0; 4]
    }
    #[inline]
    fn reset(&mut self) {
        *self = Self::build();
    }
    #[inline]
    fn launch(&mut self, n: usize) {
        self[0] = n as u64;
    }
}

/// Owns a 256-byte buffer.
struct Trail {
    owner: usize,
    points: Vec<f32>,
}

impl Spawned for Trail {
    #[inline]
    fn build() -> Self {
        Self { owner: 0, points: Vec::with_capacity(64) }
    }
    #[inline]
    fn reset(&mut self) {
        self.owner = 0;
        self.points.clear();
    }
    #[inline]
    fn launch(&mut self, n: usize) {
        self.owner = n;
        self.points.push(1.0);
    }
}

/// What a pool's caller does with the handles. The peers' callers must always keep their owners.
#[derive(Clone, Copy)]
enum Handles {
    Dropped,
    /// Stored, until `recall_all` ends the wave.
    Kept,
    /// Stored, and then given back one at a time.
    Released,
}

impl Handles {
    fn name(self) -> &'static str {
        match self {
            Self::Dropped => "handles dropped",
            Self::Kept => "handles kept",
            Self::Released => "handles kept and each released",
        }
    }
}

pub(super) fn rows() -> Vec<Row> {
    let mut rows = Vec::new();
    for handles in [Handles::Kept, Handles::Released, Handles::Dropped] {
        for size in [SMALL, MEDIUM] {
            rows.push(wave::<Trail>("buffer-owning", handles, size));
            let mut plain = wave::<Value<4>>("plain", handles, size);
            let on_mimalloc = |n| MiBox::new(launched::<Value<4>>(n));
            plain.contenders.push(owned("Box on mimalloc", size, on_mimalloc));
            rows.push(plain);
        }
    }
    rows
}

#[inline]
fn launched<T: Spawned>(n: usize) -> T {
    let mut object = T::build();
    object.launch(n);
    object
}

struct Allocator;

impl<T: Spawned> opool::PoolAllocator<T> for Allocator {
    #[inline]
    fn allocate(&self) -> T {
        T::build()
    }
    #[inline]
    fn reset(&self, object: &mut T) {
        object.reset();
    }
}

/// Peers hand out owners, which the caller has to keep somewhere until the wave ends.
#[inline(always)]
fn hold_and_drop<O>(owners: &mut Vec<O>, size: usize, spawn: impl FnMut(usize) -> O) {
    owners.extend((0..size).map(spawn));
    black_box(&mut *owners).clear();
}

fn owned<O: 'static>(
    name: &'static str,
    size: usize,
    spawn: impl Fn(usize) -> O + Copy + 'static,
) -> Contender {
    contender(name, move || {
        let mut owners = Vec::with_capacity(size);
        move || timed_repeats(size, &mut owners, |owners| hold_and_drop(owners, size, spawn))
    })
}

fn end_wave<T, R: Recipe<T>>(pool: &mut Pool<T, R>, kept: &[Handle<T>], handles: Handles) -> usize {
    let (pool, kept) = black_box((pool, kept));
    match handles {
        Handles::Dropped | Handles::Kept => pool.recall_all(),
        Handles::Released => kept.iter().filter(|&&handle| pool.release(handle)).count(),
    }
}

fn one_at_a_time<T: Spawned>(handles: Handles, size: usize) -> Contender {
    contender("Pool", move || {
        let mut pool = Pool::from_fn(T::build, T::reset, size);
        let mut kept = vec![Handle::null(); size];
        move || match handles {
            Handles::Dropped => timed_repeats(size, &mut pool, |pool| {
                for n in 0..size {
                    pool.acquire().unwrap().1.launch(n);
                }
                end_wave(pool, &[], handles)
            }),
            Handles::Kept | Handles::Released => timed_repeats(size, &mut pool, |pool| {
                for (n, place) in kept.iter_mut().enumerate() {
                    let (handle, object) = pool.acquire().unwrap();
                    object.launch(n);
                    *place = handle;
                }
                end_wave(pool, &kept, handles)
            }),
        }
    })
}

fn in_a_batch<T: Spawned>(handles: Handles, size: usize) -> Contender {
    contender("`acquire_many`", move || {
        let mut pool = Pool::from_fn(T::build, T::reset, size);
        let mut kept = vec![Handle::null(); size];
        move || match handles {
            Handles::Dropped => timed_repeats(size, &mut pool, |pool| {
                pool.acquire_many(size, |handle, object| object.launch(handle.index())).unwrap();
                end_wave(pool, &[], handles)
            }),
            Handles::Kept | Handles::Released => timed_repeats(size, &mut pool, |pool| {
                let mut places = kept.iter_mut();
                let launch = |handle: Handle<T>, object: &mut T| {
                    object.launch(handle.index());
                    *places.next().unwrap() = handle;
                };
                pool.acquire_many(size, launch).unwrap();
                end_wave(pool, &kept, handles)
            }),
        }
    })
}

fn wave<T: Spawned>(name: &str, handles: Handles, size: usize) -> Row {
    let (single, batch) = (one_at_a_time::<T>(handles, size), in_a_batch::<T>(handles, size));
    // The pools are leaked so that their guards, the fastest kind, can outlive one run.
    let opool = contender("opool", move || {
        let pool = &*Box::leak(Box::new(opool::LocalPool::<_, T>::new_prefilled(size, Allocator)));
        let mut guards = Vec::with_capacity(size);
        move || {
            timed_repeats(size, &mut guards, |guards| {
                hold_and_drop(guards, size, |n| {
                    let mut object = pool.get();
                    object.launch(n);
                    object
                });
            })
        }
    });
    let object_pool = contender("object-pool", move || {
        let pool = &*Box::leak(Box::new(object_pool::Pool::new(size, T::build)));
        let mut guards = Vec::with_capacity(size);
        move || {
            timed_repeats(size, &mut guards, |guards| {
                hold_and_drop(guards, size, |n| {
                    let mut object = pool.pull(T::build);
                    object.reset();
                    object.launch(n);
                    object
                });
            })
        }
    });
    let boxed = owned("Box", size, |n| Box::new(launched::<T>(n)));
    Row {
        group: "Waves",
        work: label(&format!("{name}, {}", handles.name()), size, size_of::<T>()),
        contenders: vec![single, batch, opool, object_pool, boxed],
    }
}
