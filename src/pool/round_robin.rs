//! Acquiring in round-robin order.

use super::Pool;
use super::acquire::{Acquired, Order, begin_life};
use crate::error::AcquireError;
use crate::handle::Handle;
use crate::recipe::Recipe;
use crate::slots::Bits;
use crate::store::Choice;

impl<T, R: Recipe<T>, Tag> Pool<T, R, Tag> {
    /// Like [`acquire`](Self::acquire), in round-robin order, so that a released object rests
    /// before it is used again. It takes the next idle slot after the one it last took, and starts
    /// again from slot 0 after a recall. In a mix, or from a random pick to the next recall, idle
    /// objects take turns in no particular slot order. The same cost, but O(kinds), amortised, in a
    /// mix that is new or just recalled.
    ///
    /// ```
    /// let mut voices = spawnpool::Pool::from_prefab("hum", 4);
    /// let (first, _) = voices.acquire_next()?;
    /// voices.release(first);
    /// assert_eq!(voices.acquire_next()?.0.index(), 1);
    /// # Ok::<(), spawnpool::AcquireError>(())
    /// ```
    ///
    /// # Errors
    /// As [`acquire`](Self::acquire).
    #[inline(always)]
    pub fn acquire_next(&mut self) -> Result<(Handle<Tag>, &mut T), AcquireError> {
        if self.parts.is_plain_round_robin_at(self.len())
            && self.store.is_ready(Choice::FirstOf(self.parts.robin))
        {
            return Ok(self.start_first_of(self.parts.robin));
        }
        self.acquire_next_slowly()
    }

    /// Most calls have only reached the end of a word, and find an idle slot in the next one.
    #[inline(never)]
    fn acquire_next_slowly(&mut self) -> Acquired<'_, T, Tag> {
        let (live, robin) = (self.len(), self.parts.robin);
        if self.parts.is_plain_round_robin_at(live) {
            if let Some(next_word) = self.store.slots().word_after_used_up(robin) {
                if self.store.is_ready(Choice::FirstOf(next_word)) {
                    return Ok(self.start_first_of(next_word));
                }
            }
        }
        self.acquire_in_any_state(None, Order::RoundRobin)
    }

    /// Starts a life in the first idle slot of `wanted`, which is ready, and moves on from it.
    #[inline(always)]
    fn start_first_of(&mut self, wanted: Bits) -> (Handle<Tag>, &mut T) {
        let (live, Self { store, recipe, parts, .. }) = (self.len(), self);
        let choice = Choice::FirstOf(wanted);
        let (key, object) = store.acquire_chosen(choice, |object| begin_life(recipe, object, 0));
        parts.move_robin(wanted.after(key.slot()));
        parts.note_peak(live + 1);
        (key.tagged(), object)
    }
}
