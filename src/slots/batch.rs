//! Acquire and release a word at a time. Each ends in the state that single calls would leave.

use scopeguard::guard;

use super::Slots;
use super::bits::{Bits, WORD, bit, low_bits};
use crate::handle::{Key, WORN_OUT};

/// Verdicts to a loop step. Unrolling a whole word defeats the processor's prefetcher.
const GROUP: usize = 4;

impl Slots {
    /// Starts up to `count` lives, calling `prepare` just before each. Returns how many: fewer if
    /// the free slots run out or a worn-out one comes up. If `prepare` panics, the key it saw is
    /// stale for good.
    #[inline]
    pub(crate) fn occupy_many(&mut self, count: usize, mut prepare: impl FnMut(Key)) -> usize {
        let mut left = count;
        while left > 0 && (self.hand != 0 || self.refill_hand()) {
            if self.hand == !0 && left >= WORD && !self.hand_has_worn_out_slot() {
                self.occupy_hand(&mut prepare);
                left -= WORD;
                continue;
            }
            while left > 0 && self.hand != 0 {
                let Some(mut vacancy) = self.vacancy_in_hand() else { return count - left };
                vacancy.burn();
                prepare(vacancy.key());
                vacancy.occupy();
                left -= 1;
            }
        }
        count - left
    }

    #[inline]
    fn hand_has_worn_out_slot(&self) -> bool {
        self.generations[self.hand_word()].iter().fold(0, |all, one| all | one) >= WORN_OUT
    }

    #[inline]
    fn occupy_hand(&mut self, prepare: &mut impl FnMut(Key)) {
        let base = self.hand_base as usize;
        let Self { generations, hand, live, .. } = self;
        // Commits from a guard, so that a panic keeps the slots prepared before it.
        let mut state = guard((&mut generations[base / WORD], 0), |(generations, prepared)| {
            generations[..prepared].iter_mut().for_each(|generation| *generation += 1);
            if let Some(exposed) = generations.get_mut(prepared) {
                *exposed += 2;
            }
            *hand = !low_bits(prepared);
            *live += prepared;
        });
        let (generations, prepared) = &mut *state;
        for (offset, &generation) in generations.iter().enumerate() {
            prepare(Key::new(base + offset, generation));
            *prepared = offset + 1;
        }
    }

    /// Releases every live slot that `keep` rejects. Verdicts go into a mask, not through a
    /// branch, and take effect at the end of each word.
    #[inline]
    pub(crate) fn retain(&mut self, mut keep: impl FnMut(Key) -> bool) {
        let mut next = 0;
        while let Some((index, live)) = self.live_words().seek(next) {
            next = index + 1;
            // The mask turns as groups are judged, so that each verdict has a constant shift.
            let mut state = guard((&mut *self, 0u64, 0), |(slots, rejected, turned)| {
                slots.release_word(index, rejected.rotate_left(turned as u32));
            });
            let (slots, rejected, turned) = &mut *state;
            let generations = &slots.generations[index];
            let mut rejects = |offset: usize| {
                u64::from(!keep(Key::new(index * WORD + offset, generations[offset % WORD])))
            };
            let packed = live.trailing_ones() as usize / GROUP * GROUP;
            while *turned < packed {
                for member in 0..GROUP {
                    *rejected |= rejects(*turned + member) << member;
                }
                *rejected = rejected.rotate_right(GROUP as u32);
                *turned += GROUP;
            }
            *rejected = rejected.rotate_left(core::mem::take(turned) as u32);
            for offset in Bits::new(0, live & !low_bits(packed)) {
                *rejected |= rejects(offset) << offset;
            }
        }
    }

    /// Releases the live slots in `mask`.
    fn release_word(&mut self, index: usize, mut mask: u64) {
        if mask == 0 {
            return;
        }
        let generations = &mut self.generations[index];
        let mut rest = mask;
        while rest != 0 {
            // Steps past the last bit add zero, which is cheaper than mispredicting where it is.
            for _ in 0..GROUP {
                let ends = u32::from(rest != 0);
                generations[rest.trailing_zeros() as usize % WORD] += ends;
                self.live -= ends as usize;
                rest &= rest.wrapping_sub(1);
            }
        }
        if self.hand == 0 {
            self.set_hand(index, bit(mask.trailing_zeros() as usize));
            mask &= !self.hand;
        }
        if mask != 0 {
            self.mark_free(index, mask);
        }
    }
}
