//! The sweep that judges every live value, shared by arenas, pools and side tables.

use super::prefetch::{IS_USEFUL, prefetch};
use super::{Store, place};
use crate::handle::Key;
use crate::slots::WORD;

impl<T, const HOLDS_IDLE: bool> Store<T, HOLDS_IDLE> {
    /// Shows each live value to `keep`, and each that it rejects to `dispose` at once. After each
    /// word, and also after a panic, `release` gets the word's index and its rejected slots.
    ///
    /// `keep` is called from one place only, so that the compiler inlines a large closure too.
    #[inline(always)]
    pub(super) fn judge(
        &mut self,
        mut keep: impl FnMut(Key, &mut T) -> bool,
        mut dispose: impl FnMut(*mut T),
        mut release: impl FnMut(&mut Self, usize, u64),
    ) {
        // Large values outrun the processor's own prefetcher, but fetching empty slots is waste.
        let ahead = if self.slots.live_len() > self.storage() / 2 { WORD } else { 0 };
        let mut next = 0;
        while let Some((index, mut live)) = self.slots.live_words().seek(next) {
            next = index + 1;
            let mut verdicts = Verdicts { store: self, release: &mut release, index, rejected: 0 };
            let Self { slots, values } = &mut *verdicts.store;
            // SAFETY: the word has a usable slot, so its first slot has storage.
            let first = unsafe { place(values, index * WORD) };
            while live != 0 {
                let offset = live.trailing_zeros() as usize;
                let before = live;
                live &= live - 1;
                // SAFETY: the slot is live, so it holds a value. Each slot is visited once.
                let (key, value) =
                    unsafe { (slots.key_unchecked(index * WORD + offset), first.add(offset)) };
                if const { IS_USEFUL && size_of::<T>() >= 32 } {
                    prefetch(value.wrapping_add(ahead));
                }
                // SAFETY: as above, and the borrow ends with the call.
                if !keep(key, unsafe { &mut *value }) {
                    verdicts.rejected |= before ^ live;
                    dispose(value);
                }
            }
        }
    }
}

/// The rejected slots of one word, released when this is dropped.
struct Verdicts<'a, S, F: FnMut(&mut S, usize, u64)> {
    store: &'a mut S,
    release: &'a mut F,
    index: usize,
    rejected: u64,
}

impl<S, F: FnMut(&mut S, usize, u64)> Drop for Verdicts<'_, S, F> {
    #[inline(always)]
    fn drop(&mut self) {
        if self.rejected != 0 {
            (self.release)(self.store, self.index, self.rejected);
        }
    }
}
