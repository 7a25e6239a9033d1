//! The containers, and the steps that the script takes with them.

use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};
use spawnpool::{Arena, Handle, Pool, PoolHandle, PoolId, PoolManager, Prefab, SecondaryMap};

use crate::hasher::portable_hash;

pub struct World {
    rng: Xoshiro256PlusPlus,
    arena: Arena<u32>,
    table: SecondaryMap<Handle<u32>, u32>,
    pools: PoolManager<u32>,
    plain: PoolId,
    mixes: [PoolId; 2],
    detached: Vec<Handle<u32>>,
    transcript: Vec<u8>,
}

fn mix(count: usize) -> Pool<u32> {
    Pool::from_recipe(Prefab::weighted([(1, 3), (2, 1), (3, 0)]).unwrap(), count)
}

impl World {
    pub fn new() -> Self {
        let mut pools = PoolManager::new();
        let plain = pools.register("plain", 0).unwrap();
        let mixes = [
            pools.register_pool("mixed", mix(100)).unwrap(),
            pools.register_pool("recycled", mix(10).with_recycling(70)).unwrap(),
        ];
        let (arena, table, detached, transcript) = Default::default();
        let rng = Xoshiro256PlusPlus::seed_from_u64(2027);
        Self { rng, arena, table, pools, plain, mixes, detached, transcript }
    }

    /// Draws are `u32`, because a `usize` would differ between targets.
    pub fn choose<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.rng.random_range(0..choices.len() as u32) as usize]
    }

    fn number(&mut self) -> u32 {
        self.rng.random_range(2..200)
    }

    fn any_pool(&mut self) -> PoolId {
        self.choose(&[self.plain, self.mixes[0], self.mixes[1]])
    }

    fn any_mix(&mut self) -> PoolId {
        let mixes = self.mixes;
        self.choose(&mixes)
    }

    fn write(&mut self, number: u64) {
        self.transcript.extend(number.to_le_bytes());
    }

    fn begin_life(&mut self, handle: PoolHandle<u32>) {
        let brief = self.number();
        let ticks = self.choose(&[brief, brief, brief, u32::MAX - brief]);
        self.write(handle.handle().to_bits());
        self.write(self.pools[handle].into());
        self.pools[handle] += brief;
        self.pools.release_after(handle, ticks);
    }

    pub fn acquire_packed(&mut self) {
        let pool = self.any_pool();
        let (handle, _) = self.pools.acquire(pool).unwrap();
        self.begin_life(handle);
    }

    pub fn acquire_in_turn(&mut self) {
        let pool = self.any_pool();
        let (handle, _) = self.pools.acquire_next(pool).unwrap();
        self.begin_life(handle);
    }

    pub fn acquire_at_random(&mut self) {
        let pool = self.any_pool();
        let (handle, _) = self.pools.acquire_random(pool, &mut self.rng).unwrap();
        self.begin_life(handle);
    }

    pub fn acquire_one_kind(&mut self) {
        let (pool, kind) = (self.any_mix(), self.choose(&[0, 1, 2]));
        let (handle, _) = self.pools.acquire_kind(pool, kind).unwrap();
        self.begin_life(handle);
    }

    /// The largest weights overflow a 32-bit sum.
    pub fn set_weights(&mut self) {
        let (pool, last) = (self.any_mix(), self.number());
        let weights =
            self.choose(&[[1, 1, 1], [70, 25, 5], [999, 0, last], [u32::MAX, 1 << 31, last]]);
        self.pools.pool_mut(pool).unwrap().set_weights(&weights).unwrap();
    }

    /// Now and then the clock passes 2^32.
    pub fn tick(&mut self) {
        let ticks = if self.number() == 2 { u32::MAX - 100 } else { self.choose(&[1, 1, 3]) };
        self.pools.tick_with(ticks, |handle, _| {
            self.transcript.extend(handle.handle().to_bits().to_le_bytes())
        });
    }

    pub fn insert(&mut self) {
        let value = self.number();
        let handle = self.arena.insert(value);
        self.table.insert(handle, value);
        self.write(handle.to_bits());
    }

    pub fn detach_or_reserve(&mut self) {
        let slot = self.number() as usize;
        let live = self.arena.get_by_index(slot).map(|(handle, _)| handle);
        let handle = live.unwrap_or_else(|| self.arena.reserve_key());
        self.arena.detach(handle);
        self.detached.push(handle);
        self.write(handle.to_bits());
    }

    /// It is refused if the arena has been cleared since.
    pub fn reattach(&mut self) {
        if let Some(handle) = self.detached.pop() {
            let is_accepted = self.arena.insert_at(handle, 1).is_ok();
            self.write(is_accepted.into());
        }
    }

    pub fn join(&mut self) {
        for (handle, value, entry) in self.arena.join_mut(&self.table) {
            *value += entry;
            self.transcript.extend(handle.to_bits().to_le_bytes());
        }
        let pruned = self.arena.prune(&mut self.table);
        self.write(pruned as u64);
    }

    pub fn turn_over(&mut self) {
        let number = self.number();
        self.arena.retain(|_, value| *value % number % 3 != 0);
        self.arena.insert_many(number as usize, |handle| handle.index() as u32);
        self.pools.retain(|_, value| *value % number % 3 != 0);
    }

    pub fn hash(&mut self) {
        let plain = self.pools.pool(self.plain).unwrap();
        self.write(portable_hash(&(&self.arena, &self.table, &self.pools, plain)));
    }

    pub fn rebuild(&mut self) {
        let next = mix(self.number() as usize);
        self.arena.clear();
        self.pools.rebuild(self.mixes[0], next).unwrap();
    }

    pub fn shrink_and_reload(&mut self) {
        let (pool, keep_idle) = (self.any_pool(), self.number() as usize);
        self.arena.shrink_to_fit();
        self.pools.pool_mut(pool).unwrap().trim(keep_idle);
        let save = postcard::to_allocvec(&(&self.arena, &self.table, &self.pools)).unwrap();
        (self.arena, self.table, self.pools) = postcard::from_bytes(&save).unwrap();
        self.transcript.extend(save);
    }

    pub fn finish(mut self) -> Vec<u8> {
        let save = serde_json::to_vec(&(&self.arena, &self.table, &self.pools)).unwrap();
        self.transcript.extend(save);
        self.transcript
    }
}
