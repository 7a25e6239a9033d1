//! Building and destroying objects.

use core::mem;

use super::Pool;
use super::engine::Engine;
use crate::slots::grown_storage;
use crate::{CapacityError, Recipe};

impl<T, R: Recipe<T>, Tag> Pool<T, R, Tag> {
    /// Builds up to `count` more idle objects, stopping at the limit, and returns how many.
    /// O(count), amortised. Call it with a small count each frame to spread the cost:
    ///
    /// ```
    /// let mut bullets = spawnpool::Pool::from_prefab([0u8; 64], 0).with_limit(250);
    /// let mut frames = 0;
    /// while bullets.prewarm(100)? > 0 {
    ///     frames += 1;
    /// }
    /// assert_eq!((frames, bullets.idle_len()), (3, 250));
    /// # Ok::<(), spawnpool::CapacityError>(())
    /// ```
    ///
    /// An unpooled pool builds nothing.
    ///
    /// # Errors
    /// If that takes more than [`MAX_SLOTS`](crate::MAX_SLOTS) slots, or memory that is not there.
    pub fn prewarm(&mut self, count: usize) -> Result<usize, CapacityError> {
        let count = match self.limit() {
            _ if !self.engine.books.pooled => 0,
            crate::MAX_SLOTS => count,
            limit => count.min(limit.saturating_sub(self.capacity())),
        };
        self.engine.reserve_objects(count)?;
        (0..count).try_for_each(|_| self.engine.build_one())?;
        Ok(count)
    }

    /// Destroys idle objects until `keep_idle` are left, frees the storage past the last object,
    /// and returns how many it destroyed. Old handles stay stale. O(capacity).
    pub fn trim(&mut self, keep_idle: usize) -> usize {
        let surplus = self.idle_len().saturating_sub(keep_idle);
        self.engine.trim(keep_idle);
        surplus
    }

    /// Releases and destroys every object. The pool stays usable, and old handles stay stale.
    /// O(capacity).
    pub fn clear(&mut self) {
        self.recall_all();
        self.trim(0);
    }

    /// Becomes `next`, with its objects, recipe, limit and statistics. Live objects of both pools
    /// are released first, and the handles of both stay stale. O(capacity).
    ///
    /// Assigning with `=` instead would let an old handle name a new object.
    ///
    /// ```
    /// # use spawnpool::Pool;
    /// let mut enemies = Pool::from_prefabs(["bat"], 10)?;
    /// let (veteran, _) = enemies.acquire()?;
    /// enemies.rebuild(Pool::from_prefabs(["bat", "ogre"], 30)?);
    /// enemies.acquire()?;
    /// assert!(enemies.get(veteran).is_none());
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn rebuild<AnyTag>(&mut self, mut next: Pool<T, R, AnyTag>) {
        next.recall_all();
        self.clear();
        next.engine.store.inherit(&mut self.engine.store);
        mem::swap(&mut self.engine, &mut next.engine);
    }
}

impl<T, R: Recipe<T>> Engine<T, R> {
    /// Makes storage for `count` more objects.
    pub(super) fn reserve_objects(&mut self, count: usize) -> Result<(), CapacityError> {
        let storage = self.store.storage();
        match count.saturating_sub(storage - self.store.slots().usable_len()) {
            0 => Ok(()),
            missing => self.grow_storage(missing),
        }
    }

    fn grow_storage(&mut self, missing: usize) -> Result<(), CapacityError> {
        let storage = self.store.storage();
        let grown = grown_storage(storage, missing)?;
        // Only retired slots take the storage past the limit, and they come slowly.
        let needed = storage + missing;
        let most =
            if needed <= self.books.limit { self.books.limit } else { needed + storage / 16 };
        self.try_extend_to(grown.min(most))
    }

    /// A closed slot that has storage and generations left.
    fn spare_slot(&mut self) -> Result<usize, CapacityError> {
        let slot = self.store.first_closed();
        if let Some(beyond) = slot.checked_sub(self.store.storage()) {
            self.grow_storage(beyond + 1)?;
        }
        Ok(slot)
    }

    pub(super) fn build_one(&mut self) -> Result<(), CapacityError> {
        let (slot, kind) = (self.spare_slot()?, self.books.mix.next_kind());
        let object = self.recipe.build(kind);
        self.books.mix.count_built();
        self.put_idle(slot, object, kind);
        Ok(())
    }

    fn put_idle(&mut self, slot: usize, object: T, kind: usize) {
        self.store.put(slot, object);
        self.books.mix.set_kind(slot, kind);
        self.books.idle.push(slot);
    }

    pub(super) fn take_idle(&mut self, slot: usize) -> T {
        self.books.idle.remove(slot, self.store.storage());
        self.store.take(slot)
    }

    fn move_idle(&mut self, from: usize, to: usize) {
        let object = self.take_idle(from);
        self.put_idle(to, object, self.books.mix.kind_in(from));
    }

    /// Retires the slot at the front of the hand, and offers its object from a fresh one. The
    /// limit counts objects, so the pool keeps its size.
    #[cold]
    pub(super) fn leave_worn_out_slot(&mut self) -> Result<(), CapacityError> {
        let worn_out = self.store.next_idle().expect("an idle object was offered");
        let fresh = self.spare_slot()?;
        self.move_idle(worn_out, fresh);
        self.store.offer(fresh);
        Ok(())
    }

    /// Works down from the highest idle slot: destroys the surplus, then moves what is left into
    /// the gaps, so that the storage can shrink.
    fn trim(&mut self, keep_idle: usize) {
        let mut end = self.store.storage();
        loop {
            let Some(slot) = self.store.slots().idle_slots(end).next_back() else { break };
            end = slot;
            if self.store.slots().idle_len() > keep_idle {
                drop(self.take_idle(slot));
                continue;
            }
            match self.store.first_closed() {
                gap if gap < slot => self.move_idle(slot, gap),
                _ => break,
            }
        }
        self.store.shrink_storage();
        self.books.shrink_to(self.store.storage());
        self.books.mix.recount(self.store.slots().usable_slots());
        self.books.review(self.store.slots().usable_len());
    }
}
