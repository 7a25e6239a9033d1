//! The walk that judges every live value, shared by arenas, pools and side tables.

use core::mem::MaybeUninit;
use core::slice;

use super::Store;
use super::prefetch::{IS_USEFUL, prefetch};
use crate::handle::Key;
use crate::slots::{Reuse, Stretch, WORD};

/// The most slots that are judged in one go. Rejected slots are passed on once this many wait.
const BATCH: usize = 4 * WORD;

impl<T, const HOLDS_IDLE: bool> Store<T, HOLDS_IDLE> {
    /// Shows each live value to `keep`, and each that it rejects to `dispose` at once. The rejected
    /// slots go to `release` in batches, also after a panic.
    ///
    /// `keep` is called from one place only, so that the compiler inlines a large closure too.
    #[inline(always)]
    pub(super) fn judge(
        &mut self,
        mut keep: impl FnMut(Key, &mut T) -> bool,
        mut dispose: impl FnMut(*mut T),
        release: impl FnMut(Rejected<'_, Self>),
    ) {
        // Large values outrun the processor's own prefetcher, but fetching empty slots is waste.
        let ahead = if self.slots.live_len() > self.storage() / 8 { WORD } else { 0 };
        let mut room = MaybeUninit::<[u32; 2 * BATCH]>::uninit();
        let mut waiting = Waiting { store: self, release, list: room.as_mut_ptr().cast(), len: 0 };
        let mut next_word = 0;
        while let Some(stretch) =
            waiting.store.slots.live_words().next_stretch(&mut next_word, BATCH)
        {
            let Stretch { base, packed_last, mask: mut rest } = stretch;
            let Self { slots, values } = &mut *waiting.store;
            let (values, mut slot) =
                (values.as_mut_ptr() as *mut T, base + rest.trailing_zeros() as usize);
            rest &= rest - 1;
            loop {
                // SAFETY: a stretch has only live slots, and those hold values.
                let (key, value) = unsafe { (slots.key_unchecked(slot), values.add(slot)) };
                if const { IS_USEFUL && size_of::<T>() >= 32 } {
                    prefetch(value.wrapping_add(ahead));
                }
                // SAFETY: nothing else borrows the value, and this borrow ends with the call.
                let is_rejected = !keep(key, unsafe { &mut *value });
                // Writing every slot and counting only the rejected ones takes no branch.
                // SAFETY: fewer than `BATCH` slots waited before this stretch of at most `BATCH`.
                unsafe { *waiting.list.add(waiting.len) = slot as u32 };
                waiting.len += is_rejected as usize;
                if is_rejected {
                    dispose(value);
                }
                if slot < packed_last {
                    slot += 1;
                } else if rest != 0 {
                    slot = base + rest.trailing_zeros() as usize;
                    rest &= rest - 1;
                } else {
                    break;
                }
            }
            if waiting.len >= BATCH {
                waiting.pass_on();
            }
        }
    }
}

/// A store, and some of its live slots in order.
pub(crate) struct Rejected<'a, S> {
    store: &'a mut S,
    slots: &'a [u32],
}

impl<'a, T, const HOLDS_IDLE: bool> Rejected<'a, Store<T, HOLDS_IDLE>> {
    /// Releases the slots, and returns them.
    #[inline(always)]
    pub(crate) fn release(self, reuse: Reuse) -> &'a [u32] {
        self.store.slots.release_all(self.slots, reuse);
        self.slots
    }

    /// For a caller that releases the slots itself.
    pub(crate) fn into_parts(self) -> (&'a mut Store<T, HOLDS_IDLE>, &'a [u32]) {
        (self.store, self.slots)
    }
}

/// Rejected slots that have not been passed on. Dropping this passes them on.
struct Waiting<'a, S, F: FnMut(Rejected<'_, S>)> {
    store: &'a mut S,
    release: F,
    /// Room for `2 * BATCH` slots, of which the first `len` are written.
    list: *mut u32,
    len: usize,
}

impl<S, F: FnMut(Rejected<'_, S>)> Waiting<'_, S, F> {
    #[inline(always)]
    fn pass_on(&mut self) {
        // SAFETY: the first `len` entries are written, and the room outlives this struct.
        let slots = unsafe { slice::from_raw_parts(self.list, self.len) };
        self.len = 0;
        (self.release)(Rejected { store: self.store, slots });
    }
}

impl<S, F: FnMut(Rejected<'_, S>)> Drop for Waiting<'_, S, F> {
    #[inline(always)]
    fn drop(&mut self) {
        if self.len > 0 {
            self.pass_on();
        }
    }
}
