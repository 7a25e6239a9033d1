//! Spawn a wave of objects, write to each, and end them all.

use std::hint::black_box;

use spawnpool::Pool;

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

pub(super) fn rows() -> Vec<Row> {
    let mut rows = Vec::new();
    for size in [SMALL, MEDIUM] {
        rows.push(wave::<Trail>("buffer-owning", size));
        let mut plain = wave::<Value<4>>("plain", size);
        plain
            .contenders
            .push(owned("Box on mimalloc", size, |n| MiBox::new(launched::<Value<4>>(n))));
        rows.push(plain);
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

fn wave<T: Spawned>(name: &str, size: usize) -> Row {
    let single = contender("Pool", move || {
        let mut pool = Pool::from_fn(T::build, T::reset, size);
        move || {
            timed_repeats(size, &mut pool, |pool| {
                for n in 0..size {
                    pool.acquire().unwrap().1.launch(n);
                }
                black_box(pool).recall_all()
            })
        }
    });
    let batch = contender("`acquire_many`", move || {
        let mut pool = Pool::from_fn(T::build, T::reset, size);
        move || {
            timed_repeats(size, &mut pool, |pool| {
                pool.acquire_many(size, |handle, object| object.launch(handle.index())).unwrap();
                black_box(pool).recall_all()
            })
        }
    });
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
        work: label(name, size, size_of::<T>()),
        contenders: vec![single, batch, opool, object_pool, boxed],
    }
}
