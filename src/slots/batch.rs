//! Acquire and release a word at a time. Each ends in the state that single calls would leave.

use scopeguard::guard;

use super::bits::{WORD, bit, low_bits};
use super::{Reuse, Slots};
use crate::generation::Generation;
use crate::handle::Key;

impl Slots {
    /// Starts up to `count` lives, calling `prepare` just before each. Returns how many: fewer if
    /// the idle slots run out or a worn-out one comes up. If `prepare` panics, the key it saw is
    /// stale for good.
    #[inline]
    pub(crate) fn start_many(&mut self, count: usize, mut prepare: impl FnMut(Key)) -> usize {
        let mut left = count;
        while left > 0 && (self.hand != 0 || self.refill_hand()) {
            let is_whole_word = self.hand == !0 && left >= WORD;
            if is_whole_word && !Generation::any_worn_out(&self.generations[self.hand_word()]) {
                self.start_whole_hand(&mut prepare);
                left -= WORD;
                continue;
            }
            while left > 0 && self.hand != 0 {
                let Some(mut next) = self.next_life_in_hand() else { return count - left };
                next.spend_key();
                prepare(next.key());
                next.start();
                left -= 1;
            }
        }
        count - left
    }

    #[inline]
    fn start_whole_hand(&mut self, prepare: &mut impl FnMut(Key)) {
        let base = self.hand_base as usize;
        let Self { generations, hand, live, .. } = self;
        // The lives start in a guard, so that a panic keeps the slots prepared before it.
        let mut state = guard((&mut generations[base / WORD], 0), |(generations, prepared)| {
            generations[..prepared].iter_mut().for_each(|stored| *stored = stored.life().during());
            if let Some(spent) = generations.get_mut(prepared) {
                *spent = spent.life().after();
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

    /// Releases these slots, which are live and in order.
    pub(crate) fn release_all(&mut self, slots: &[u32], reuse: Reuse) {
        self.live -= slots.len();
        let generations = self.generations.as_flattened_mut();
        let mut rest = slots;
        if let (Reuse::Hand, 0, [first, others @ ..]) = (reuse, self.hand, slots) {
            let slot = *first as usize;
            generations[slot] = generations[slot].ended();
            (self.hand, self.hand_base, rest) = (bit(slot), (slot / WORD * WORD) as u32, others);
        }
        for &slot in rest {
            let slot = slot as usize;
            generations[slot] = generations[slot].ended();
            self.words[slot / WORD].idle |= bit(slot);
            self.idle_words.insert(slot / WORD);
        }
    }
}
