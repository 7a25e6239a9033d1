//! An arena and a pool whose handles a side table is keyed by.

use spawnpool::{Arena, Handle, Pool, Prefab};

use super::super::dice::{Selection, Target};
use super::super::lives::Lives;

/// The two start alike and drift apart, so that a slot often has different lives in each.
pub struct Owners {
    pub arena: Arena<u32, ()>,
    pub pool: Pool<u32, Prefab<u32>, ()>,
    pub in_arena: Lives<Handle<()>>,
    pub in_pool: Lives<Handle<()>>,
}

impl Owners {
    pub fn new(count: usize) -> Self {
        let (arena, pool) = Default::default();
        let mut owners = Self { arena, pool, in_arena: Lives::new(), in_pool: Lives::new() };
        owners.start(count);
        owners
    }

    fn start(&mut self, count: usize) {
        self.arena.insert_many(count, |handle| self.in_arena.begin(handle, 0));
        self.pool.acquire_many(count, |handle, id| *id = self.in_pool.begin(handle, 0)).unwrap();
    }

    pub fn turn_over(&mut self, ending: Selection, starting: usize, detaching: Target) {
        self.arena.retain(|handle, _| !ending.has(handle.index()));
        self.pool.retain(|handle, _| !ending.has(handle.index()));
        for lives in [&mut self.in_arena, &mut self.in_pool] {
            lives.end_where(|handle| ending.has(handle.index()));
        }
        self.start(starting);
        let detached = self.in_arena.pick(detaching);
        assert_eq!(self.arena.detach(detached), self.in_arena.detach(detached));
    }

    pub fn empty(&mut self) {
        self.arena.clear();
        self.pool.recall_all();
        self.in_arena.end_where(|_| true);
        self.in_arena.end_detached_where(|_| true);
        self.in_pool.end_where(|_| true);
    }
}
