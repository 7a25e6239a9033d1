use bitvec::field::BitField;
use bitvec::order::Lsb0;
use bitvec::slice::BitSlice;
use bitvec::store::BitStore;
use bitvec::vec::BitVec;

use crate::arena::Arena;
use crate::handle::{Handle, Key};
use crate::iter::with_handle;
use crate::pool::Pool;
use crate::recipe::Recipe;
use crate::slots::{Bits, Slots, WORD};

#[inline]
fn words<S: BitStore>(mask: &BitSlice<S, Lsb0>) -> impl Iterator<Item = u64> {
    mask.chunks(WORD).map(BitField::load_le)
}

/// Shows `end` each live key in `mask`, with the container that `slots` looks into.
fn for_each_in<C, S: BitStore>(
    container: &mut C,
    slots: impl Fn(&C) -> &Slots,
    mask: &BitSlice<S, Lsb0>,
    mut end: impl FnMut(&mut C, Key),
) -> usize {
    let before = slots(container).live_len();
    for (index, wanted) in words(mask).enumerate().take(slots(container).live_words().len()) {
        for slot in Bits::new(index, slots(container).live_words().get(index) & wanted) {
            if let Some(key) = slots(container).live_key(slot) {
                end(container, key);
            }
        }
    }
    before - slots(container).live_len()
}

macro_rules! mask_api {
    () => {
        /// One bit for each slot, set where the slot is live. O(capacity/64), and it allocates.
        ///
        /// ```
        /// use bitvec::prelude::*;
        ///
        /// let mut numbers: spawnpool::Arena<u32> = (0..3).collect();
        /// numbers.retain(|_, number| *number != 1);
        /// assert_eq!(numbers.live_bits()[..3], bits![1, 0, 1]);
        /// ```
        ///
        /// # Panics
        /// Past bitvec's own limit, which on a 32-bit target is 2^29 - 1 slots.
        pub fn live_bits(&self) -> BitVec {
            let live = self.store.slots().live_words();
            let mut bits = BitVec::repeat(false, self.store.storage());
            for (index, chunk) in bits.chunks_mut(WORD).enumerate() {
                chunk.store_le(live.get(index));
            }
            bits
        }

        /// The live values whose [`index`](Handle::index) is set in `mask`. Slots past the end of
        /// the mask are left out. O(selected + capacity/64).
        ///
        /// ```
        /// use bitvec::prelude::*;
        ///
        /// let enemies: spawnpool::Arena<&str> = ["bat", "imp", "ogre"].into_iter().collect();
        /// let visible = bits![0, 1];
        /// assert!(enemies.iter_masked(visible).map(|(_, name)| *name).eq(["imp"]));
        /// ```
        #[inline]
        pub fn iter_masked<S: BitStore>(
            &self,
            mask: &BitSlice<S, Lsb0>,
        ) -> impl Iterator<Item = (Handle<Tag>, &T)> {
            self.store.masked(words(mask)).map(with_handle)
        }

        /// Like [`iter_masked`](Self::iter_masked), with mutable values.
        /// O(selected + capacity/64).
        ///
        /// ```
        /// use bitvec::prelude::*;
        ///
        /// let mut health: spawnpool::Arena<u32> = [10, 10].into_iter().collect();
        /// let in_blast = bits![0, 1];
        /// health.iter_masked_mut(in_blast).for_each(|(_, points)| *points -= 4);
        /// assert!(health.values().eq(&[10, 6]));
        /// ```
        #[inline]
        pub fn iter_masked_mut<S: BitStore>(
            &mut self,
            mask: &BitSlice<S, Lsb0>,
        ) -> impl Iterator<Item = (Handle<Tag>, &mut T)> {
            self.store.masked_mut(words(mask)).map(with_handle)
        }
    };
}

impl<T, Tag> Arena<T, Tag> {
    mask_api!();

    /// Drops the live values whose index is set in `mask`, and returns how many.
    /// O(selected + capacity/64).
    ///
    /// ```
    /// use bitvec::prelude::*;
    ///
    /// let mut sparks: spawnpool::Arena<u32> = (0..3).collect();
    /// let off_screen = bits![1, 0, 1];
    /// assert_eq!(sparks.remove_masked(off_screen), 2);
    /// ```
    pub fn remove_masked<S: BitStore>(&mut self, mask: &BitSlice<S, Lsb0>) -> usize {
        for_each_in(
            self,
            |arena| arena.store.slots(),
            mask,
            |arena, key| drop(arena.remove(key.tagged())),
        )
    }
}

impl<T, R: Recipe<T>, Tag> Pool<T, R, Tag> {
    mask_api!();

    /// Releases the live objects whose index is set in `mask`, and returns how many.
    /// O(selected + capacity/64).
    ///
    /// ```
    /// use bitvec::prelude::*;
    ///
    /// let mut sparks = spawnpool::Pool::from_prefab((), 3);
    /// sparks.acquire_many(3, |_, _| {})?;
    /// let off_screen = bits![1, 0, 1];
    /// assert_eq!(sparks.recall_masked(off_screen), 2);
    /// assert_eq!(sparks.live_bits(), bits![0, 1, 0]);
    /// # Ok::<(), spawnpool::AcquireError>(())
    /// ```
    pub fn recall_masked<S: BitStore>(&mut self, mask: &BitSlice<S, Lsb0>) -> usize {
        for_each_in(
            self,
            |pool| pool.store.slots(),
            mask,
            |pool, key| {
                pool.release(key.tagged());
            },
        )
    }
}
