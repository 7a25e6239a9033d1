//! Ending lives.

use super::Pool;
use super::engine::Engine;
use crate::handle::Key;
use crate::{Handle, Recipe};

impl<T, R: Recipe<T>, Tag> Pool<T, R, Tag> {
    /// Makes a live object idle and its handle stale. False if `handle` is not live, so a double
    /// release does no harm. O(1).
    #[inline(always)]
    pub fn release(&mut self, handle: Handle<Tag>) -> bool {
        self.engine.release(handle.key)
    }

    /// Releases each live handle, and returns how many there were. O(1) each.
    #[inline]
    pub fn release_many(&mut self, handles: impl IntoIterator<Item = Handle<Tag>>) -> usize {
        handles.into_iter().filter(|&handle| self.release(handle)).count()
    }

    /// Releases the objects that `keep` rejects. A sweep.
    #[inline]
    pub fn retain(&mut self, mut keep: impl FnMut(Handle<Tag>, &mut T) -> bool) {
        self.engine.retain(|key, object| keep(key.tagged(), object));
    }

    /// Releases every live object, and returns how many there were. O(1), or a sweep if the pool
    /// has a release hook, is unpooled, or has made a random pick.
    ///
    /// Idle objects keep what they hold until their next acquire. To let go of it at once, use
    /// [`recall_with`](Self::recall_with) or a release hook.
    #[inline]
    pub fn recall_all(&mut self) -> usize {
        let recalled = self.len();
        let engine = &mut self.engine;
        if R::HAS_RELEASE_HOOK || engine.books.idle.in_use() || !engine.books.pooled {
            engine.retain(|_, _| false);
            engine.store.empty_hand();
        } else {
            engine.store.recall();
            if let Some(ages) = &mut engine.books.ages {
                ages.clear();
            }
        }
        engine.books.robin = 0;
        recalled
    }

    /// Like [`recall_all`](Self::recall_all), showing each object to `tidy` first. A sweep.
    pub fn recall_with(&mut self, mut tidy: impl FnMut(Handle<Tag>, &mut T)) -> usize {
        let recalled = self.len();
        self.retain(|handle, object| {
            tidy(handle, object);
            false
        });
        self.recall_all();
        recalled
    }
}

impl<T, R: Recipe<T>> Engine<T, R> {
    #[inline(always)]
    pub(super) fn release(&mut self, key: Key) -> bool {
        if !self.books.plain {
            return self.release_with_books(key);
        }
        self.store.release(key).map(|object| self.recipe.on_release(object)).is_some()
    }

    #[inline(never)]
    fn release_with_books(&mut self, key: Key) -> bool {
        let picks_at_random = self.books.idle.in_use();
        let object = if picks_at_random {
            self.store.release_past_hand(key)
        } else {
            self.store.release(key)
        };
        let Some(object) = object else { return false };
        self.books.released(key.slot());
        if self.books.pooled {
            self.recipe.on_release(object);
        } else {
            self.destroy_released(key.slot());
        }
        true
    }

    #[inline(never)]
    fn destroy_released(&mut self, slot: usize) {
        let mut object = self.take_idle(slot);
        self.recipe.on_release(&mut object);
    }

    #[inline]
    pub(super) fn retain(&mut self, mut keep: impl FnMut(Key, &mut T) -> bool) {
        if R::HAS_RELEASE_HOOK || self.books.hears_releases() {
            let mut next = 0;
            while let Some(key) = self.store.find(next, |key, object| !keep(key, object)) {
                next = key.slot() + 1;
                self.release(key);
            }
        } else {
            self.store.retain(keep, |_| {}, |store, index, mask| store.release_word(index, mask));
        }
    }
}
