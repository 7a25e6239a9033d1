//! The ways to start and end a life: a pool's, and their hand-written equals.
//!
//! Every one copies a prefab from memory into the new object, as a pool's reset does.

use std::collections::VecDeque;

use rand::RngExt;
use rand::rngs::Xoshiro256PlusPlus;
use slotmap::DefaultKey;
use spawnpool::{Handle, Pool, PoolHandle, PoolId, PoolManager};

use super::{MIX, Object, PREFAB, SERIAL, plain_pool};
use crate::peers::SlotMap;
use crate::seeded;

pub trait Spawner: 'static {
    const NAME: &'static str;
    type Key: Copy + 'static;

    /// Starts a life, and writes `serial` into its object.
    fn spawn(&mut self, serial: u64) -> Self::Key;
    fn release(&mut self, key: Self::Key) -> bool;
    fn get(&self, key: Self::Key) -> Option<&Object>;
}

#[inline(always)]
fn numbered(mut object: Object, serial: u64) -> Object {
    object[SERIAL] = serial;
    object
}

/// For the types that hold a pool or a manager as `.0`.
macro_rules! pool_spawner {
    ($type:ty, $key:ty, |$this:ident| $acquire:expr) => {
        impl Spawner for $type {
            const NAME: &'static str = "Pool";
            type Key = $key;

            #[inline(always)]
            fn spawn(&mut self, serial: u64) -> $key {
                let $this = self;
                let (handle, object) = $acquire.unwrap();
                object[SERIAL] = serial;
                handle
            }
            #[inline(always)]
            fn release(&mut self, key: $key) -> bool {
                self.0.release(key)
            }
            fn get(&self, key: $key) -> Option<&Object> {
                self.0.get(key)
            }
        }
    };
}

pub struct Packed(pub Pool<Object>);
pub struct RoundRobin(pub Pool<Object>);
pub struct RandomPick(pub Pool<Object>, pub Xoshiro256PlusPlus);
pub struct ByKind(pub Pool<Object>, pub Drawn);
pub struct ById(PoolManager<Object>, PoolId);

pool_spawner!(Packed, Handle<Object>, |this| this.0.acquire());
pool_spawner!(RoundRobin, Handle<Object>, |this| this.0.acquire_next());
pool_spawner!(RandomPick, Handle<Object>, |this| this.0.acquire_random(&mut this.1));
pool_spawner!(ByKind, Handle<Object>, |this| this.0.acquire_kind(this.1.kind()));
pool_spawner!(ById, PoolHandle<Object>, |this| this.0.acquire(this.1));

impl ById {
    pub fn new(slots: usize) -> Self {
        let mut pools = PoolManager::new();
        let id = pools.register_pool("objects", plain_pool(slots)).unwrap();
        Self(pools, id)
    }
}

/// Chooses the prefab for each new life of a hand-written pool.
pub trait Prefabs: 'static {
    fn next(&mut self) -> Object;
}

impl Prefabs for Object {
    #[inline(always)]
    fn next(&mut self) -> Object {
        *self
    }
}

/// The mix, with each prefab's kind listed as often as its weight.
struct Deck {
    prefabs: Vec<Object>,
    kinds: Vec<u8>,
}

impl Deck {
    fn new() -> Self {
        let kinds = (0..).zip(MIX).flat_map(|(kind, (_, weight))| (0..weight).map(move |_| kind));
        Self { prefabs: MIX.map(|(prefab, _)| prefab).into(), kinds: kinds.collect() }
    }

    #[inline(always)]
    fn prefab(&self, card: usize) -> Object {
        self.prefabs[usize::from(self.kinds[card])]
    }
}

/// Goes through the deck again and again.
pub struct Dealt(Deck, usize);

impl Dealt {
    pub fn new() -> Self {
        Self(Deck::new(), 0)
    }
}

impl Prefabs for Dealt {
    #[inline(always)]
    fn next(&mut self) -> Object {
        let Self(deck, card) = self;
        *card = if *card + 1 < deck.kinds.len() { *card + 1 } else { 0 };
        deck.prefab(*card)
    }
}

/// Draws from the deck at random.
pub struct Drawn(Deck, Xoshiro256PlusPlus);

impl Drawn {
    pub fn new() -> Self {
        Self(Deck::new(), seeded())
    }

    #[inline(always)]
    fn kind(&mut self) -> usize {
        let Self(deck, rng) = self;
        deck.kinds[rng.random_range(0..deck.kinds.len() as u32) as usize].into()
    }
}

impl Prefabs for Drawn {
    #[inline(always)]
    fn next(&mut self) -> Object {
        let kind = self.kind();
        self.0.prefabs[kind]
    }
}

pub struct PrefabMap<P>(SlotMap<Object>, P);

impl<P> PrefabMap<P> {
    pub fn new(slots: usize, prefabs: P) -> Self {
        Self(SlotMap::with_capacity(slots), prefabs)
    }
}

impl<P: Prefabs> Spawner for PrefabMap<P> {
    const NAME: &'static str = "SlotMap";
    type Key = DefaultKey;

    #[inline(always)]
    fn spawn(&mut self, serial: u64) -> DefaultKey {
        self.0.insert(numbered(self.1.next(), serial))
    }
    #[inline(always)]
    fn release(&mut self, key: DefaultKey) -> bool {
        self.0.remove(key).is_some()
    }
    fn get(&self, key: DefaultKey) -> Option<&Object> {
        self.0.get(key)
    }
}

/// The least that gives a uniform pick and stale handles. It cannot list its live objects.
pub struct IdleList<P> {
    objects: Vec<Object>,
    generations: Vec<u32>,
    idle: Vec<u32>,
    prefabs: P,
    rng: Xoshiro256PlusPlus,
}

impl<P> IdleList<P> {
    pub fn new(slots: usize, prefabs: P) -> Self {
        let (objects, generations) = (vec![PREFAB; slots], vec![0; slots]);
        Self { objects, generations, idle: (0..slots as u32).collect(), prefabs, rng: seeded() }
    }
}

impl<P: Prefabs> Spawner for IdleList<P> {
    const NAME: &'static str = "a list of idle slots";
    /// The slot and its generation.
    type Key = (u32, u32);

    #[inline(always)]
    fn spawn(&mut self, serial: u64) -> Self::Key {
        let pick = self.rng.random_range(0..self.idle.len() as u32);
        let slot = self.idle.swap_remove(pick as usize);
        self.objects[slot as usize] = numbered(self.prefabs.next(), serial);
        (slot, self.generations[slot as usize])
    }
    #[inline(always)]
    fn release(&mut self, (slot, generation): Self::Key) -> bool {
        match self.generations.get_mut(slot as usize) {
            Some(current) if *current == generation => {
                *current = generation.wrapping_add(1);
                self.idle.push(slot);
                true
            }
            _ => false,
        }
    }
    fn get(&self, (slot, generation): Self::Key) -> Option<&Object> {
        (self.generations[slot as usize] == generation).then(|| &self.objects[slot as usize])
    }
}

/// Ends the oldest life when it is full. A released key stays in the queue until it is passed.
pub struct AgeQueue {
    map: PrefabMap<Object>,
    oldest_first: VecDeque<DefaultKey>,
    limit: usize,
}

impl AgeQueue {
    pub fn new(limit: usize) -> Self {
        let oldest_first = VecDeque::with_capacity(limit);
        Self { map: PrefabMap::new(limit, PREFAB), oldest_first, limit }
    }
}

impl Spawner for AgeQueue {
    const NAME: &'static str = "SlotMap and a VecDeque";
    type Key = DefaultKey;

    #[inline(always)]
    fn spawn(&mut self, serial: u64) -> DefaultKey {
        while self.map.0.len() == self.limit {
            self.map.release(self.oldest_first.pop_front().unwrap());
        }
        let key = self.map.spawn(serial);
        self.oldest_first.push_back(key);
        key
    }
    #[inline(always)]
    fn release(&mut self, key: DefaultKey) -> bool {
        self.map.release(key)
    }
    fn get(&self, key: DefaultKey) -> Option<&Object> {
        self.map.get(key)
    }
}
