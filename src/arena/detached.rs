//! Handles without a value: undo, reserved handles and mirrors.

use core::error::Error;
use core::fmt;

use super::Arena;
use crate::error::CapacityError;
use crate::handle::{Handle, MAX_SLOTS};

/// How far past the capacity [`Arena::insert_at`] grows the arena.
const FARTHEST_GROWTH: usize = 1 << 20;

impl<T, Tag> Arena<T, Tag> {
    /// Takes out a live value, but lets its life go on, so that [`reattach`](Self::reattach) makes
    /// `handle` and all its copies work again. O(1).
    ///
    /// Until then lookups fail, [`len`](Self::len) does not count it, and no other value gets the
    /// slot. [`remove`](Self::remove), [`clear`](Self::clear) and [`drain`](Self::drain) end a
    /// detached life.
    ///
    /// ```
    /// let mut shapes = spawnpool::Arena::new();
    /// let circle = shapes.insert("circle");
    /// let deleted = shapes.detach(circle).unwrap();
    /// assert_eq!(shapes.get(circle), None);
    /// shapes.reattach(circle, deleted); // undo
    /// assert_eq!(shapes[circle], "circle");
    /// ```
    pub fn detach(&mut self, handle: Handle<Tag>) -> Option<T> {
        self.store.detach(handle.key)
    }

    /// Gives a value to a handle from [`detach`](Self::detach) or
    /// [`reserve_key`](Self::reserve_key), which makes it live. O(1).
    ///
    /// ```
    /// let mut textures = spawnpool::Arena::new();
    /// let grass = textures.reserve_key(); // hand this out while the file loads
    /// textures.reattach(grass, "grass.png");
    /// assert_eq!(textures[grass], "grass.png");
    /// ```
    ///
    /// # Panics
    /// If `handle` is not detached. [`insert_at`](Self::insert_at) never panics for a bad handle.
    #[track_caller]
    pub fn reattach(&mut self, handle: Handle<Tag>, value: T) {
        assert!(self.is_detached(handle), "cannot reattach {handle:?}: it is not detached");
        self.store.fill(handle.key, value);
    }

    /// Whether `handle` is *detached*: its life goes on, without a value. Such handles come from
    /// [`detach`](Self::detach) and [`reserve_key`](Self::reserve_key). O(1).
    ///
    /// ```
    /// let mut shapes = spawnpool::Arena::new();
    /// let circle = shapes.insert("circle");
    /// shapes.detach(circle);
    /// assert!(shapes.is_detached(circle) && !shapes.contains_key(circle));
    /// shapes.remove(circle); // it can no longer be undone
    /// assert!(!shapes.is_detached(circle));
    /// ```
    pub fn is_detached(&self, handle: Handle<Tag>) -> bool {
        self.store.is_detached(handle.key)
    }

    /// Issues the handle that an insert would, already [detached](Self::detach). O(1), amortised
    /// when the arena grows.
    ///
    /// ```
    /// use spawnpool::{Arena, Handle};
    ///
    /// struct Door { leads_to: Handle<Door> }
    ///
    /// let mut doors = Arena::new();
    /// let back = doors.reserve_key();
    /// let front = doors.insert(Door { leads_to: back });
    /// doors.reattach(back, Door { leads_to: front });
    /// assert_eq!(doors[doors[front].leads_to].leads_to, front);
    /// ```
    ///
    /// # Panics
    /// As [`insert`](Self::insert).
    #[track_caller]
    pub fn reserve_key(&mut self) -> Handle<Tag> {
        self.make_room(1);
        self.store.reserve_key().tagged()
    }

    /// Puts a value at a handle of your choosing. The handle may be live, detached, or one that
    /// this arena has not issued yet, such as another arena's. If the slot holds an earlier life,
    /// that life ends. Returns the value that the slot held, if any. O(1), plus any growth.
    ///
    /// Once it has taken a handle that it did not issue, the arena remembers every slot's exact
    /// generation, so `shrink_to_fit` may keep up to 8 bytes for each slot that it gives back.
    ///
    /// ```
    /// use spawnpool::Arena;
    ///
    /// let (mut server, mut client) = (Arena::new(), Arena::new());
    /// let imp = server.insert("imp");
    /// assert_eq!(client.insert_at(imp, "imp")?, None);
    ///
    /// client.remove(imp);
    /// let late_packet = client.insert_at(imp, "imp").unwrap_err();
    /// assert_eq!(late_packet.value, "imp");
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// Hands the value back and changes nothing if `handle` is null, its life has ended, its index
    /// is more than 2^20 past the capacity, or there is no memory.
    pub fn insert_at(
        &mut self,
        handle: Handle<Tag>,
        value: T,
    ) -> Result<Option<T>, InsertAtError<T>> {
        if let Err(cause) = self.make_room_at(handle) {
            return Err(InsertAtError { value, cause });
        }
        if !self.contains_key(handle) && !self.is_detached(handle) {
            self.store.mark_as_mirror();
        }
        Ok(self.store.fill(handle.key, value).0)
    }

    fn make_room_at(&mut self, handle: Handle<Tag>) -> Result<(), InsertAtCause> {
        let (index, storage) = (handle.index(), self.store.storage());
        if handle.is_null() {
            return Err(InsertAtCause::Null);
        }
        if self.store.slots().generation(index) > handle.key.life.during() {
            return Err(InsertAtCause::Ended);
        }
        if index >= MAX_SLOTS {
            return Err(InsertAtCause::Capacity(CapacityError::TooManySlots));
        }
        if index > storage + FARTHEST_GROWTH {
            return Err(InsertAtCause::TooFar { index, capacity: self.capacity() });
        }
        if index >= storage {
            // Plain doubling would let a dozen forged handles take the arena to 2^30 slots.
            let roomy = (storage + storage.min(FARTHEST_GROWTH)).min(MAX_SLOTS);
            self.store.grow_to(roomy.max(index + 1)).map_err(InsertAtCause::Capacity)?;
        }
        Ok(())
    }
}

/// [`Arena::insert_at`] refused a handle.
#[non_exhaustive]
pub struct InsertAtError<T> {
    /// The value that was not inserted.
    pub value: T,
    /// Why not.
    pub cause: InsertAtCause,
}

/// Why [`Arena::insert_at`] refused a handle.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum InsertAtCause {
    /// It is the null handle.
    Null,
    /// Its life has ended, or a later life of its slot has begun.
    Ended,
    /// Its index is more than 2^20 past the capacity.
    TooFar {
        /// The handle's index.
        index: usize,
        /// The arena's capacity.
        capacity: usize,
    },
    /// The arena could not grow.
    Capacity(CapacityError),
}

impl<T> fmt::Debug for InsertAtError<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("InsertAtError").field("cause", &self.cause).finish_non_exhaustive()
    }
}

impl<T> fmt::Display for InsertAtError<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.cause {
            InsertAtCause::Null => f.write_str("the handle is null"),
            InsertAtCause::Ended => f.write_str("the handle is stale: its life has ended"),
            InsertAtCause::TooFar { index, capacity } => write!(
                f,
                "index {index} is more than {FARTHEST_GROWTH} past the capacity of {capacity}: \
                 call `reserve` first"
            ),
            InsertAtCause::Capacity(error) => fmt::Display::fmt(&error, f),
        }
    }
}

impl<T> Error for InsertAtError<T> {}
