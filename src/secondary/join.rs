//! The methods of `Arena` and `Pool` that take a side table.

use core::iter::FusedIterator;

use super::SecondaryMap;
use crate::arena::Arena;
use crate::handle::{Handle, Key};
use crate::pool::Pool;
use crate::recipe::Recipe;

#[inline(always)]
fn with_handle<A, B, Tag>((key, value, entry): (Key, A, B)) -> (Handle<Tag>, A, B) {
    (key.tagged(), value, entry)
}

macro_rules! join_api {
    () => {
        /// The live values that have an entry in `table`, each with that entry, in slot order. It
        /// compares 64 slots at a time, and visits only the slots that both sides use.
        ///
        /// ```
        /// use spawnpool::{Arena, SecondaryMap};
        ///
        /// let (mut enemies, mut bounties) = (Arena::new(), SecondaryMap::new());
        /// enemies.insert("bat");
        /// bounties.insert(enemies.insert("ogre"), 50);
        /// let wanted = enemies.join(&bounties).map(|(_, name, gold)| (*name, *gold));
        /// assert!(wanted.eq([("ogre", 50)]));
        /// ```
        #[inline]
        pub fn join<'a, V>(
            &'a self,
            table: &'a SecondaryMap<Handle<Tag>, V>,
        ) -> impl FusedIterator<Item = (Handle<Tag>, &'a T, &'a V)> {
            self.store.source().join(table.store.source()).map(with_handle)
        }

        /// Like [`join`](Self::join), with mutable values.
        ///
        /// ```
        /// use spawnpool::{Arena, SecondaryMap};
        ///
        /// let (mut health, mut poison) = (Arena::new(), SecondaryMap::new());
        /// let bat = health.insert(10);
        /// poison.insert(bat, 3);
        /// for (_, points, damage) in health.join_mut(&poison) {
        ///     *points -= damage;
        /// }
        /// assert_eq!(health[bat], 7);
        /// ```
        #[inline]
        pub fn join_mut<'a, V>(
            &'a mut self,
            table: &'a SecondaryMap<Handle<Tag>, V>,
        ) -> impl FusedIterator<Item = (Handle<Tag>, &'a mut T, &'a V)> {
            self.store.source_mut().join(table.store.source()).map(with_handle)
        }

        /// Like [`join`](Self::join), with mutable entries.
        ///
        /// ```
        /// use spawnpool::{Arena, SecondaryMap};
        ///
        /// let (mut speeds, mut odometers) = (Arena::new(), SecondaryMap::new());
        /// let cart = speeds.insert(3);
        /// odometers.insert(cart, 100);
        /// for (_, speed, distance) in speeds.join_table_mut(&mut odometers) {
        ///     *distance += speed;
        /// }
        /// assert_eq!(odometers[cart], 103);
        /// ```
        #[inline]
        pub fn join_table_mut<'a, V>(
            &'a self,
            table: &'a mut SecondaryMap<Handle<Tag>, V>,
        ) -> impl FusedIterator<Item = (Handle<Tag>, &'a T, &'a mut V)> {
            self.store.source().join(table.store.source_mut()).map(with_handle)
        }

        /// Like [`join`](Self::join), with mutable values and mutable entries.
        ///
        /// ```
        /// use spawnpool::{Arena, SecondaryMap};
        ///
        /// let (mut health, mut potions) = (Arena::new(), SecondaryMap::new());
        /// let hero = health.insert(10);
        /// potions.insert(hero, 25);
        /// for (_, points, potion) in health.join_both_mut(&mut potions) {
        ///     *points += std::mem::take(potion);
        /// }
        /// assert_eq!((health[hero], potions[hero]), (35, 0));
        /// ```
        #[inline]
        pub fn join_both_mut<'a, V>(
            &'a mut self,
            table: &'a mut SecondaryMap<Handle<Tag>, V>,
        ) -> impl FusedIterator<Item = (Handle<Tag>, &'a mut T, &'a mut V)> {
            self.store.source_mut().join(table.store.source_mut()).map(with_handle)
        }

        /// Drops the entries of `table` whose lives have ended, and returns how many. It visits
        /// every entry. The entries of detached handles stay.
        ///
        /// ```
        /// use spawnpool::{Pool, SecondaryMap};
        ///
        /// let (mut enemies, mut names) = (Pool::from_prefab(10, 4), SecondaryMap::new());
        /// names.insert(enemies.acquire()?.0, "Grim");
        /// enemies.recall_all();
        /// assert_eq!((enemies.prune(&mut names), names.len()), (1, 0));
        /// # Ok::<(), spawnpool::AcquireError>(())
        /// ```
        pub fn prune<V>(&self, table: &mut SecondaryMap<Handle<Tag>, V>) -> usize {
            let before = table.len();
            table.retain(|handle, _| {
                self.contains_key(handle) || self.store.is_detached(handle.key)
            });
            before - table.len()
        }
    };
}

impl<T, Tag> Arena<T, Tag> {
    join_api!();
}

impl<T, R: Recipe<T>, Tag> Pool<T, R, Tag> {
    join_api!();
}
