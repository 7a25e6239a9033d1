//! Ending lives.

use super::Pool;
use super::objects::take_released;
use super::parts::{Parts, Route};
use crate::handle::{Handle, Key};
use crate::recipe::Recipe;
use crate::slots::Reuse;
use crate::store::{PoolStore, Rejected};
use crate::unwind::finish_despite_panic;

impl<T, R: Recipe<T>, Tag> Pool<T, R, Tag> {
    /// Makes a live object idle and its handle stale. False if `handle` is not live, so a double
    /// release does no harm. O(1), amortised in an unpooled pool.
    ///
    /// ```
    /// let mut bullets = spawnpool::Pool::from_prefab("bullet", 8);
    /// let (shot, _) = bullets.acquire()?;
    /// assert!(bullets.release(shot) && !bullets.release(shot));
    /// # Ok::<(), spawnpool::AcquireError>(())
    /// ```
    #[inline(always)]
    pub fn release(&mut self, handle: Handle<Tag>) -> bool {
        let (key, route) = (handle.key, self.parts.release_route());
        let object = if self.parts.releases_to_hand() {
            self.store.release(key, Reuse::Hand)
        } else if matches!(route, Route::Listed) {
            let Some(object) = self.store.release(key, Reuse::List) else { return false };
            self.parts.list_idle(key.slot());
            Some(object)
        } else if matches!(route, Route::BypassHand) {
            self.store.release(key, Reuse::Masks)
        } else {
            return self.release_with_parts(key);
        };
        let Some(object) = object else { return false };
        self.recipe.on_release(object);
        true
    }

    #[inline(never)]
    fn release_with_parts(&mut self, key: Key) -> bool {
        let Some(object) = end_life(&mut self.store, &mut self.parts, key) else { return false };
        if self.parts.pooled {
            self.recipe.on_release(object);
        } else {
            self.release_unpooled(key.slot());
        }
        true
    }

    /// Kept apart so that the stack has room for an object only when one is destroyed.
    #[inline(never)]
    fn release_unpooled(&mut self, slot: usize) {
        self.recipe.on_release(&mut take_released(&mut self.store, &mut self.parts, slot));
    }

    /// Releases each live handle, and returns how many there were. O(1) each.
    ///
    /// ```
    /// let mut bullets = spawnpool::Pool::from_prefab("bullet", 8);
    /// let hits = [bullets.acquire()?.0, bullets.acquire()?.0];
    /// assert_eq!(bullets.release_many(hits), 2);
    /// # Ok::<(), spawnpool::AcquireError>(())
    /// ```
    #[inline]
    pub fn release_many(&mut self, handles: impl IntoIterator<Item = Handle<Tag>>) -> usize {
        handles.into_iter().filter(|&handle| self.release(handle)).count()
    }

    /// Visits every live object, in slot order, and releases those that `keep` rejects.
    ///
    /// ```
    /// let mut fuses = spawnpool::Pool::from_prefab(2, 8);
    /// fuses.acquire()?;
    /// *fuses.acquire()?.1 = 1;
    /// fuses.retain(|_, ticks| { *ticks -= 1; *ticks > 0 });
    /// assert_eq!(fuses.len(), 1);
    /// # Ok::<(), spawnpool::AcquireError>(())
    /// ```
    #[inline]
    pub fn retain(&mut self, mut keep: impl FnMut(Handle<Tag>, &mut T) -> bool) {
        let Self { store, recipe, parts, .. } = self;
        store.retain(
            |key, object| keep(key.tagged(), object),
            |object| recipe.on_release(object),
            |rejected| end_lives(parts, rejected),
        );
    }

    /// Releases every live object, and returns how many there were. O(1), or O(kinds) in a mix. If
    /// the pool has a release hook or is unpooled, it visits every live object.
    ///
    /// Idle objects keep what they hold until their next acquire. To let go of it at once, use
    /// [`recall_with`](Self::recall_with) or a release hook.
    ///
    /// ```
    /// let mut bullets = spawnpool::Pool::from_prefab("bullet", 8);
    /// let (shot, _) = bullets.acquire()?;
    /// assert_eq!((bullets.recall_all(), bullets.get(shot)), (1, None));
    /// # Ok::<(), spawnpool::AcquireError>(())
    /// ```
    #[inline]
    pub fn recall_all(&mut self) -> usize {
        let recalled = self.len();
        if recalled > 0 && (R::HAS_RELEASE_HOOK || !self.parts.pooled) {
            self.retain(|_, _| false);
        }
        self.store.recall();
        self.parts.edit().recalled();
        recalled
    }

    /// Like [`recall_all`](Self::recall_all), but visits every live object, and shows it to `tidy`
    /// before any release hook.
    ///
    /// ```
    /// let (mut bodies, mut freed) = (spawnpool::Pool::from_prefab(0, 8), Vec::new());
    /// *bodies.acquire()?.1 = 17;
    /// bodies.recall_with(|_, body| freed.push(*body));
    /// assert_eq!(freed, [17]);
    /// # Ok::<(), spawnpool::AcquireError>(())
    /// ```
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

/// Ends a life and tells the parts. The release hook is left to the caller.
#[inline(always)]
pub(super) fn end_life<'a, T>(
    store: &'a mut PoolStore<T>,
    parts: &mut Parts,
    key: Key,
) -> Option<&'a mut T> {
    let object = store.release(key, parts.reuse())?;
    parts.life_ended(key.slot());
    Some(object)
}

/// Ends the lives that `retain` rejected, whose release hooks have run.
#[inline(never)]
fn end_lives<T>(parts: &mut Parts, rejected: Rejected<'_, PoolStore<T>>) {
    if !parts.pooled {
        return destroy_each(parts, rejected);
    }
    let slots = rejected.release(parts.reuse());
    if parts.release_route() >= Route::Listed {
        slots.iter().for_each(|&slot| parts.life_ended(slot as usize));
    }
}

/// One at a time, because each may shrink the storage.
#[inline(never)]
fn destroy_each<T>(parts: &mut Parts, rejected: Rejected<'_, PoolStore<T>>) {
    let (store, slots) = rejected.into_parts();
    finish_despite_panic((store, parts, slots.iter()), |(store, parts, slots)| {
        for &slot in slots {
            let key = store.slots().live_key(slot as usize).expect("a rejected slot is live");
            end_life(store, parts, key);
            drop(take_released(store, parts, key.slot()));
        }
    });
}
