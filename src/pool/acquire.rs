//! Starting lives.

use super::Pool;
use super::engine::Engine;
use crate::handle::Key;
use crate::iter::with_handle;
use crate::{AcquireError, Handle, Recipe};

impl<T, R: Recipe<T>, Tag> Pool<T, R, Tag> {
    /// Resets an idle object and hands it out, building one if none is idle. O(1), amortised when
    /// the pool grows. The fastest of the three orders, and it keeps live objects packed.
    ///
    /// # Errors
    /// If the pool is at its limit and does not recycle, or cannot grow.
    #[inline(always)]
    pub fn acquire(&mut self) -> Result<(Handle<Tag>, &mut T), AcquireError> {
        self.engine.acquire().map(with_handle)
    }

    /// Like [`acquire`](Self::acquire), in round-robin order: the next idle slot after the one it
    /// last took, so each object rests as long as it can. It skips 4,096 live slots a step, and
    /// starts again from slot 0 after a recall.
    ///
    /// # Errors
    /// As [`acquire`](Self::acquire).
    #[inline]
    pub fn acquire_next(&mut self) -> Result<(Handle<Tag>, &mut T), AcquireError> {
        let engine = &mut self.engine;
        engine.make_room()?;
        let slot = engine.store.next_idle_from(engine.books.robin).expect("room was made");
        engine.books.robin = slot + 1;
        engine.store.offer(slot);
        engine.acquire_offered(None).map(with_handle)
    }

    /// Like [`acquire`](Self::acquire), with every idle object equally likely. O(1) at any fill,
    /// after a first call that lists the idle objects in O(capacity). From then on recall is a
    /// sweep.
    ///
    /// ```
    /// let mut enemies = spawnpool::Pool::from_prefabs(["bat", "imp"], 10)?;
    /// let (_, enemy) = enemies.acquire_random(&mut rand::rng())?;
    /// assert!(matches!(*enemy, "bat" | "imp"));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// As [`acquire`](Self::acquire).
    #[cfg(feature = "rand")]
    #[inline]
    pub fn acquire_random<G: rand::Rng + ?Sized>(
        &mut self,
        rng: &mut G,
    ) -> Result<(Handle<Tag>, &mut T), AcquireError> {
        // A `u32` draw gives the same pick on 32-bit and 64-bit targets.
        self.acquire_random_with(|idle| rand::RngExt::random_range(rng, 0..idle))
    }

    /// `acquire_random` for any generator: `pick(n)` answers with a number in `0..n`, and each
    /// number stands for exactly one idle object. The same cost.
    ///
    /// # Errors
    /// As [`acquire`](Self::acquire), or if the answer is out of range.
    #[inline]
    pub fn acquire_random_with(
        &mut self,
        pick: impl FnOnce(u32) -> u32,
    ) -> Result<(Handle<Tag>, &mut T), AcquireError> {
        let engine = &mut self.engine;
        let ready = engine.has_room() && engine.books.idle.in_use();
        let idle = if ready {
            engine.store.slots().idle_len()
        } else {
            engine.idle_once_room_is_made()?
        };
        // The pick comes first, so that a bad one recycles and builds nothing.
        let (pick, idle) = (pick(idle as u32), idle as u32);
        if pick >= idle {
            return Err(AcquireError::BadPick { pick, idle });
        }
        if !ready {
            engine.list_idle();
            engine.make_room()?;
        }
        engine.store.offer(engine.books.idle.slots()[pick as usize] as usize);
        engine.acquire_offered(Some(pick as usize)).map(with_handle)
    }

    /// Acquires `count` objects and passes each to `init`, 64 at a time where it can. O(count),
    /// amortised when the pool grows. If `init` panics, the objects before that one stay live.
    ///
    /// # Errors
    /// As [`acquire`](Self::acquire). If `count` would pass the limit, or memory to grow by that
    /// much is refused, nothing is acquired.
    #[inline]
    pub fn acquire_many(
        &mut self,
        count: usize,
        mut init: impl FnMut(Handle<Tag>, &mut T),
    ) -> Result<(), AcquireError> {
        self.engine.reserve_lives(count)?;
        let mut left = count;
        loop {
            // In a batch, a panic in `init` would leave a life begun that no release hook ends.
            if self.engine.books.plain && !R::HAS_RELEASE_HOOK {
                left -= self.engine.acquire_idle(left, |key, object| init(key.tagged(), object));
            }
            if left == 0 {
                return Ok(());
            }
            let (key, object) = self.engine.acquire()?;
            init(key.tagged(), object);
            left -= 1;
        }
    }
}

impl<T, R: Recipe<T>> Engine<T, R> {
    #[inline(always)]
    fn acquire(&mut self) -> Result<(Key, &mut T), AcquireError> {
        if self.books.plain && self.store.ready_hand() {
            let Self { store, recipe, books } = self;
            let live = store.slots().live_len() + 1;
            let entry = store.acquire(|object| begin_life(recipe, object, 0));
            books.saw_live(live);
            return Ok(entry);
        }
        self.acquire_with_books()
    }

    #[inline(never)]
    fn acquire_with_books(&mut self) -> Result<(Key, &mut T), AcquireError> {
        self.make_room()?;
        self.acquire_offered(None)
    }

    /// Hands out the idle object at the front of the hand. `pick` is its place in the random index,
    /// if known.
    #[inline(always)]
    fn acquire_offered(&mut self, pick: Option<usize>) -> Result<(Key, &mut T), AcquireError> {
        if self.store.ready_hand() { Ok(self.begin_offered(pick)) } else { self.acquire_worn_out() }
    }

    #[cold]
    fn acquire_worn_out(&mut self) -> Result<(Key, &mut T), AcquireError> {
        self.leave_worn_out_slot()?;
        Ok(self.begin_offered(None))
    }

    #[inline(always)]
    fn begin_offered(&mut self, pick: Option<usize>) -> (Key, &mut T) {
        let storage = self.store.storage();
        let Self { store, recipe, books } = self;
        let live = store.slots().live_len() + 1;
        let kind = store.next_idle().map_or(0, |slot| books.mix.kind_in(slot));
        let (key, object) = store.acquire(|object| begin_life(recipe, object, kind));
        books.saw_live(live);
        books.acquired(key.slot(), pick, storage);
        (key, object)
    }

    /// Acquires up to `count` idle objects of a plain pool, and returns how many.
    #[inline]
    fn acquire_idle(&mut self, count: usize, mut init: impl FnMut(Key, &mut T)) -> usize {
        let mut this = scopeguard::guard(self, |this| {
            this.books.saw_live(this.store.slots().live_len());
        });
        let Self { store, recipe, .. } = &mut **this;
        store.acquire_many(count, |key, object| {
            begin_life(recipe, object, 0);
            init(key, object);
        })
    }

    /// Whether an acquire can take an idle object as things stand.
    #[inline]
    fn has_room(&self) -> bool {
        let slots = self.store.slots();
        slots.idle_len() > 0 && slots.live_len() < self.books.limit
    }

    #[inline]
    fn make_room(&mut self) -> Result<(), AcquireError> {
        if self.has_room() { Ok(()) } else { self.recycle_or_grow() }
    }

    fn recycle_or_grow(&mut self) -> Result<(), AcquireError> {
        if let Some(oldest) = self.victim()? {
            self.release(oldest);
        }
        if self.store.slots().idle_len() == 0 {
            self.build_one()?;
            self.books.grown = self.books.grown.saturating_add(1);
        }
        Ok(())
    }

    /// The life that must end before another can start, if the pool is at its limit.
    fn victim(&self) -> Result<Option<Key>, AcquireError> {
        let slots = self.store.slots();
        if slots.live_len() < self.books.limit {
            return Ok(None);
        }
        let oldest = self.books.ages.as_ref().and_then(|ages| ages.iter().next());
        oldest.map(|slot| slots.live_key(slot)).ok_or(self.full())
    }

    #[cold]
    fn idle_once_room_is_made(&self) -> Result<usize, AcquireError> {
        let idle = self.store.slots().idle_len();
        if self.has_room() {
            return Ok(idle);
        }
        let recycled = self.victim()?.is_some() && self.books.pooled;
        Ok((idle + usize::from(recycled)).max(1))
    }

    pub(super) fn full(&self) -> AcquireError {
        AcquireError::Full { limit: self.books.limit as u32 }
    }

    /// Checks that `count` more lives can start, and makes storage for them.
    #[inline]
    pub(super) fn reserve_lives(&mut self, count: usize) -> Result<(), AcquireError> {
        let slots = self.store.slots();
        let room = self.books.limit.saturating_sub(slots.live_len());
        let recycles = self.books.ages.is_some() && self.books.limit > 0;
        if count > room && !recycles {
            return Err(self.full());
        }
        match count.min(room).saturating_sub(slots.idle_len()) {
            0 => Ok(()),
            missing => Ok(self.reserve_objects(missing)?),
        }
    }

    #[cold]
    fn list_idle(&mut self) {
        if !self.books.idle.in_use() {
            let storage = self.store.storage();
            self.books.idle.start(self.store.slots().idle_slots(storage));
            self.books.review(self.store.slots().usable_len());
        }
    }
}

#[inline]
fn begin_life<T>(recipe: &mut impl Recipe<T>, object: &mut T, kind: usize) {
    recipe.reset(object, kind);
    recipe.on_acquire(object);
}
