//! The sweep that judges every live value, shared by arenas, pools and side tables.

use super::{Store, place};
use crate::handle::Key;
use crate::slots::{Bits, Reuse, Slots, WORD};

impl<T, const HOLDS_IDLE: bool> Store<T, HOLDS_IDLE> {
    /// Shows each live value to `keep`, and each that it rejects to `dispose` at once. After each
    /// word, and also after a panic, it releases the rejected slots and shows them to `released`.
    ///
    /// `keep` is called from one place only, so that the compiler inlines a large closure too.
    #[inline(always)]
    pub(super) fn judge(
        &mut self,
        reuse: Reuse,
        mut keep: impl FnMut(Key, &mut T) -> bool,
        mut dispose: impl FnMut(*mut T),
        mut released: impl FnMut(Bits),
    ) {
        let Self { slots, values } = self;
        let mut next = 0;
        while let Some((index, live)) = slots.live_words().seek(next) {
            next = index + 1;
            if live == 0 {
                continue;
            }
            // SAFETY: the word has a live slot, so its first slot has storage.
            let first = unsafe { place(values, index * WORD) };
            let mut verdicts =
                Verdicts { slots, reuse, released: &mut released, index, rejected: 0 };
            // Slots with no gap below them are counted through, which is faster than finding bits.
            let (packed, mut rest) = if live & live.wrapping_add(1) == 0 {
                (live.trailing_ones() as usize, 1)
            } else {
                (0, live)
            };
            let mut offset = live.trailing_zeros() as usize;
            loop {
                // SAFETY: the slot is live, so it holds a value.
                let (key, value) = unsafe {
                    (verdicts.slots.key_unchecked(index * WORD + offset), first.add(offset))
                };
                // SAFETY: nothing else borrows the value, and this borrow ends with the call.
                let is_rejected = !keep(key, unsafe { &mut *value });
                verdicts.rejected |= (is_rejected as u64) << offset;
                if is_rejected {
                    dispose(value);
                }
                offset += 1;
                if offset >= packed {
                    rest &= rest - 1;
                    if rest == 0 {
                        break;
                    }
                    offset = rest.trailing_zeros() as usize;
                }
            }
        }
    }
}

/// The rejected slots of one word, released when this is dropped.
struct Verdicts<'a, F: FnMut(Bits)> {
    slots: &'a mut Slots,
    reuse: Reuse,
    released: &'a mut F,
    index: usize,
    rejected: u64,
}

impl<F: FnMut(Bits)> Drop for Verdicts<'_, F> {
    #[inline(always)]
    fn drop(&mut self) {
        if self.rejected != 0 {
            self.slots.release_word(self.index, self.rejected, self.reuse);
            (self.released)(Bits::new(self.index, self.rejected));
        }
    }
}
