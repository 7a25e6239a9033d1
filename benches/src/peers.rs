//! Every container behind one small trait, each through its own fastest idiom.

use slotmap::{DefaultKey, DenseSlotMap, SlotMap};
use spawnpool::{Arena, Handle, Pool, PoolHandle, PoolId, PoolManager};

/// `8 * WORDS` bytes.
pub type Value<const WORDS: usize> = [u64; WORDS];

pub trait Container<T: 'static>: 'static {
    const NAME: &'static str;
    type Key: Copy;

    fn with_capacity(capacity: usize) -> Self;
    fn insert(&mut self, value: T) -> Self::Key;
    fn remove(&mut self, key: Self::Key) -> bool;
    fn get(&self, key: Self::Key) -> Option<&T>;
    fn values_mut(&mut self) -> impl Iterator<Item = &mut T>;
    fn retain(&mut self, keep: impl FnMut(&mut T) -> bool);
    fn count(&self) -> usize;
    fn clear(&mut self);
}

/// For the arenas, whose methods nearly agree.
macro_rules! arena {
    ($name:literal, $type:ty, $key:ty, remove: $remove:ident, |$this:ident| $values_mut:expr) => {
        impl<T: 'static> Container<T> for $type {
            const NAME: &'static str = $name;
            type Key = $key;

            fn with_capacity(capacity: usize) -> Self {
                <$type>::with_capacity(capacity)
            }
            #[inline(always)]
            fn insert(&mut self, value: T) -> $key {
                self.insert(value)
            }
            #[inline(always)]
            fn remove(&mut self, key: $key) -> bool {
                self.$remove(key).is_some()
            }
            #[inline(always)]
            fn get(&self, key: $key) -> Option<&T> {
                self.get(key)
            }
            #[inline(always)]
            fn values_mut(&mut self) -> impl Iterator<Item = &mut T> {
                let $this = self;
                $values_mut
            }
            #[inline(always)]
            fn retain(&mut self, mut keep: impl FnMut(&mut T) -> bool) {
                self.retain(|_, value| keep(value));
            }
            fn count(&self) -> usize {
                self.len()
            }
            fn clear(&mut self) {
                self.clear();
            }
        }
    };
}

arena!("Arena", Arena<T>, Handle<T>, remove: remove, |arena| arena.values_mut());
arena!("SlotMap", SlotMap<DefaultKey, T>, DefaultKey, remove: remove, |map| map.values_mut());
arena!("DenseSlotMap", DenseSlotMap<DefaultKey, T>, DefaultKey, remove: remove,
    |map| map.values_mut());
arena!("bitarena", bitarena::Arena<T>, bitarena::Index, remove: remove, |arena| arena.values_mut());
arena!("thunderdome", thunderdome::Arena<T>, thunderdome::Index, remove: remove,
    |arena| arena.iter_mut().map(|(_, value)| value));
arena!("generational-arena", generational_arena::Arena<T>, generational_arena::Index,
    remove: remove, |arena| arena.iter_mut().map(|(_, value)| value));
arena!("slab", slab::Slab<T>, usize, remove: try_remove,
    |slab| slab.iter_mut().map(|(_, value)| value));

impl<const WORDS: usize> Container<Value<WORDS>> for Pool<Value<WORDS>> {
    const NAME: &'static str = "Pool";
    type Key = Handle<Value<WORDS>>;

    fn with_capacity(capacity: usize) -> Self {
        Pool::from_prefab([0; WORDS], capacity)
    }
    #[inline(always)]
    fn insert(&mut self, value: Value<WORDS>) -> Self::Key {
        let (handle, object) = self.acquire().unwrap();
        *object = value;
        handle
    }
    #[inline(always)]
    fn remove(&mut self, key: Self::Key) -> bool {
        self.release(key)
    }
    #[inline(always)]
    fn get(&self, key: Self::Key) -> Option<&Value<WORDS>> {
        self.get(key)
    }
    #[inline(always)]
    fn values_mut(&mut self) -> impl Iterator<Item = &mut Value<WORDS>> {
        self.values_mut()
    }
    #[inline(always)]
    fn retain(&mut self, mut keep: impl FnMut(&mut Value<WORDS>) -> bool) {
        self.retain(|_, object| keep(object));
    }
    fn count(&self) -> usize {
        self.len()
    }
    fn clear(&mut self) {
        self.recall_all();
    }
}

/// One pool, reached through a manager by id.
pub struct Managed<T: Clone>(PoolManager<T>, PoolId);

impl<const WORDS: usize> Container<Value<WORDS>> for Managed<Value<WORDS>> {
    const NAME: &'static str = "manager";
    type Key = PoolHandle<Value<WORDS>>;

    fn with_capacity(capacity: usize) -> Self {
        let mut pools = PoolManager::new();
        let id = pools.register_pool("only", Container::with_capacity(capacity)).unwrap();
        Self(pools, id)
    }
    #[inline(always)]
    fn insert(&mut self, value: Value<WORDS>) -> Self::Key {
        let (handle, object) = self.0.acquire(self.1).unwrap();
        *object = value;
        handle
    }
    #[inline(always)]
    fn remove(&mut self, key: Self::Key) -> bool {
        self.0.release(key)
    }
    #[inline(always)]
    fn get(&self, key: Self::Key) -> Option<&Value<WORDS>> {
        self.0.get(key)
    }
    #[inline(always)]
    fn values_mut(&mut self) -> impl Iterator<Item = &mut Value<WORDS>> {
        self.0.iter_mut().map(|(_, object)| object)
    }
    #[inline(always)]
    fn retain(&mut self, mut keep: impl FnMut(&mut Value<WORDS>) -> bool) {
        self.0.retain(|_, object| keep(object));
    }
    fn count(&self) -> usize {
        self.0.len()
    }
    fn clear(&mut self) {
        self.0.recall_all();
    }
}

/// An array of `$function::<C, ..>($arguments)` for `Arena` and then each peer arena `C`.
#[macro_export]
macro_rules! for_each_arena {
    ($function:ident::<_, $words:tt> $arguments:tt) => {
        [
            $function::<spawnpool::Arena<_>, $words> $arguments,
            $function::<slotmap::SlotMap<slotmap::DefaultKey, _>, $words> $arguments,
            $function::<slotmap::DenseSlotMap<slotmap::DefaultKey, _>, $words> $arguments,
            $function::<bitarena::Arena<_>, $words> $arguments,
            $function::<thunderdome::Arena<_>, $words> $arguments,
            $function::<generational_arena::Arena<_>, $words> $arguments,
            $function::<slab::Slab<_>, $words> $arguments,
        ]
    };
}
