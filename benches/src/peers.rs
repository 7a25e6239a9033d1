//! Every container behind one small trait, each through its own fastest idiom.

use slotmap::DefaultKey;
use spawnpool::{Arena, Handle, Pool, PoolHandle, PoolId, PoolManager};

pub type SlotMap<T> = slotmap::SlotMap<DefaultKey, T>;
pub type DenseSlotMap<T> = slotmap::DenseSlotMap<DefaultKey, T>;

/// `8 * WORDS` bytes.
pub type Value<const WORDS: usize> = [u64; WORDS];

/// The generational arenas that spawnpool competes with. slab and a bare `Vec` cannot tell a stale
/// key, so they are floors and not peers.
pub const PEERS: [&str; 5] =
    ["SlotMap", "DenseSlotMap", "bitarena", "thunderdome", "generational-arena"];

/// A value that any container can hold. A pool uses the default as its prefab.
pub trait Plain: Copy + Default + 'static {}

impl<T: Copy + Default + 'static> Plain for T {}

pub trait Container<T: 'static>: Sized + 'static {
    const NAME: &'static str;
    type Key: Copy + 'static;
    /// The same sort of container, for a program that has several types of object.
    type Holding<U: Plain>: Container<U>;

    fn new() -> Self {
        Self::with_capacity(0)
    }
    fn with_capacity(capacity: usize) -> Self;
    fn insert(&mut self, value: T) -> Self::Key;
    fn remove(&mut self, key: Self::Key) -> Option<T>;
    fn get(&self, key: Self::Key) -> Option<&T>;
    fn get_mut(&mut self, key: Self::Key) -> Option<&mut T>;
    fn values_mut(&mut self) -> impl Iterator<Item = &mut T>;
    fn retain(&mut self, keep: impl FnMut(Self::Key, &mut T) -> bool);
    fn count(&self) -> usize;
    fn clear(&mut self);
}

/// For the arenas, whose methods nearly agree.
macro_rules! arena {
    ($name:literal, $($type:ident)::+, $key:ty, $remove:ident, |$this:ident| $values_mut:expr) => {
        impl<T: 'static> Container<T> for $($type)::+<T> {
            const NAME: &'static str = $name;
            type Key = $key;
            type Holding<U: Plain> = $($type)::+<U>;

            #[inline(always)]
            fn new() -> Self {
                Self::new()
            }
            fn with_capacity(capacity: usize) -> Self {
                Self::with_capacity(capacity)
            }
            #[inline(always)]
            fn insert(&mut self, value: T) -> $key {
                self.insert(value)
            }
            #[inline(always)]
            fn remove(&mut self, key: $key) -> Option<T> {
                self.$remove(key)
            }
            #[inline(always)]
            fn get(&self, key: $key) -> Option<&T> {
                self.get(key)
            }
            #[inline(always)]
            fn get_mut(&mut self, key: $key) -> Option<&mut T> {
                self.get_mut(key)
            }
            #[inline(always)]
            fn values_mut(&mut self) -> impl Iterator<Item = &mut T> {
                let $this = self;
                $values_mut
            }
            #[inline(always)]
            fn retain(&mut self, keep: impl FnMut($key, &mut T) -> bool) {
                self.retain(keep);
            }
            #[inline(always)]
            fn count(&self) -> usize {
                self.len()
            }
            fn clear(&mut self) {
                self.clear();
            }
        }
    };
}

arena!("Arena", Arena, Handle<T>, remove, |arena| arena.values_mut());
arena!("SlotMap", SlotMap, DefaultKey, remove, |map| map.values_mut());
arena!("DenseSlotMap", DenseSlotMap, DefaultKey, remove, |map| map.values_mut());
arena!("bitarena", bitarena::Arena, bitarena::Index, remove, |arena| arena.values_mut());
arena!("thunderdome", thunderdome::Arena, thunderdome::Index, remove, |arena| arena
    .iter_mut()
    .map(|(_, value)| value));
arena!(
    "generational-arena",
    generational_arena::Arena,
    generational_arena::Index,
    remove,
    |arena| arena.iter_mut().map(|(_, value)| value)
);
arena!("slab", slab::Slab, usize, try_remove, |slab| slab.iter_mut().map(|(_, value)| value));

impl<T: Plain> Container<T> for Pool<T> {
    const NAME: &'static str = "Pool";
    type Key = Handle<T>;
    type Holding<U: Plain> = Pool<U>;

    fn with_capacity(capacity: usize) -> Self {
        Pool::from_prefab(T::default(), capacity)
    }
    #[inline(always)]
    fn insert(&mut self, value: T) -> Self::Key {
        let (handle, object) = self.acquire().unwrap();
        *object = value;
        handle
    }
    #[inline(always)]
    fn remove(&mut self, key: Self::Key) -> Option<T> {
        let value = *self.get(key)?;
        self.release(key);
        Some(value)
    }
    #[inline(always)]
    fn get(&self, key: Self::Key) -> Option<&T> {
        self.get(key)
    }
    #[inline(always)]
    fn get_mut(&mut self, key: Self::Key) -> Option<&mut T> {
        self.get_mut(key)
    }
    #[inline(always)]
    fn values_mut(&mut self) -> impl Iterator<Item = &mut T> {
        self.values_mut()
    }
    #[inline(always)]
    fn retain(&mut self, keep: impl FnMut(Self::Key, &mut T) -> bool) {
        self.retain(keep);
    }
    #[inline(always)]
    fn count(&self) -> usize {
        self.len()
    }
    fn clear(&mut self) {
        self.recall_all();
    }
}

/// One pool, reached through a manager by id.
pub struct Managed<T: Clone>(PoolManager<T>, PoolId);

impl<T: Plain> Container<T> for Managed<T> {
    const NAME: &'static str = "manager";
    type Key = PoolHandle<T>;
    type Holding<U: Plain> = Managed<U>;

    fn with_capacity(capacity: usize) -> Self {
        let mut pools = PoolManager::new();
        let id = pools.register_pool("only", Container::with_capacity(capacity)).unwrap();
        Self(pools, id)
    }
    #[inline(always)]
    fn insert(&mut self, value: T) -> Self::Key {
        let (handle, object) = self.0.acquire(self.1).unwrap();
        *object = value;
        handle
    }
    #[inline(always)]
    fn remove(&mut self, key: Self::Key) -> Option<T> {
        let value = *self.0.get(key)?;
        self.0.release(key);
        Some(value)
    }
    #[inline(always)]
    fn get(&self, key: Self::Key) -> Option<&T> {
        self.0.get(key)
    }
    #[inline(always)]
    fn get_mut(&mut self, key: Self::Key) -> Option<&mut T> {
        self.0.get_mut(key)
    }
    #[inline(always)]
    fn values_mut(&mut self) -> impl Iterator<Item = &mut T> {
        self.0.iter_mut().map(|(_, object)| object)
    }
    #[inline(always)]
    fn retain(&mut self, keep: impl FnMut(Self::Key, &mut T) -> bool) {
        self.0.retain(keep);
    }
    #[inline(always)]
    fn count(&self) -> usize {
        self.0.len()
    }
    fn clear(&mut self) {
        self.0.recall_all();
    }
}

/// The floor for programs that keep no keys. A key is a position, which any removal may change.
pub struct BareVec<T>(Vec<T>);

impl<T: 'static> Container<T> for BareVec<T> {
    const NAME: &'static str = "bare Vec";
    type Key = usize;
    type Holding<U: Plain> = BareVec<U>;

    fn with_capacity(capacity: usize) -> Self {
        Self(Vec::with_capacity(capacity))
    }
    #[inline(always)]
    fn insert(&mut self, value: T) -> usize {
        self.0.push(value);
        self.0.len() - 1
    }
    #[inline(always)]
    fn remove(&mut self, key: usize) -> Option<T> {
        (key < self.0.len()).then(|| self.0.swap_remove(key))
    }
    #[inline(always)]
    fn get(&self, key: usize) -> Option<&T> {
        self.0.get(key)
    }
    #[inline(always)]
    fn get_mut(&mut self, key: usize) -> Option<&mut T> {
        self.0.get_mut(key)
    }
    #[inline(always)]
    fn values_mut(&mut self) -> impl Iterator<Item = &mut T> {
        self.0.iter_mut()
    }
    /// `Vec::retain_mut` would keep the order, and move nearly every value to do so.
    #[inline(always)]
    fn retain(&mut self, mut keep: impl FnMut(usize, &mut T) -> bool) {
        let mut position = 0;
        while let Some(value) = self.0.get_mut(position) {
            if keep(position, value) {
                position += 1;
            } else {
                self.0.swap_remove(position);
            }
        }
    }
    #[inline(always)]
    fn count(&self) -> usize {
        self.0.len()
    }
    fn clear(&mut self) {
        self.0.clear();
    }
}

/// An array of `$function::<C, ..>($arguments)` for each of the [`PEERS`] `C`.
#[macro_export]
macro_rules! for_each_peer {
    ($function:ident::<_ $(, $words:tt)?> $arguments:tt) => {
        [
            $function::<$crate::peers::SlotMap<_> $(, $words)?> $arguments,
            $function::<$crate::peers::DenseSlotMap<_> $(, $words)?> $arguments,
            $function::<bitarena::Arena<_> $(, $words)?> $arguments,
            $function::<thunderdome::Arena<_> $(, $words)?> $arguments,
            $function::<generational_arena::Arena<_> $(, $words)?> $arguments,
        ]
    };
}

/// A `Vec` of `$function::<C, ..>($arguments)` for `Arena`, then each peer, then slab.
#[macro_export]
macro_rules! for_each_arena {
    ($function:ident::<_, $words:tt> $arguments:tt) => {{
        let mut results = vec![$function::<spawnpool::Arena<_>, $words> $arguments];
        results.extend($crate::for_each_peer!($function::<_, $words> $arguments));
        results.push($function::<slab::Slab<_>, $words> $arguments);
        results
    }};
}
