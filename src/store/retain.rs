//! The sweep that judges every live value, shared by arenas, pools and side tables.

use core::mem::MaybeUninit;
use core::slice;

use super::Store;
use super::prefetch::{IS_USEFUL, prefetch};
use crate::handle::Key;
use crate::slots::{Reuse, Slots, Stretch, WORD};

/// The most slots that are judged in one go. Rejected slots are released once this many wait.
const BATCH: usize = 4 * WORD;

impl<T, const HOLDS_IDLE: bool> Store<T, HOLDS_IDLE> {
    /// Shows each live value to `keep`, and each that it rejects to `dispose` at once. The rejected
    /// slots are released in batches, also after a panic, and then shown to `released`.
    ///
    /// `keep` is called from one place only, so that the compiler inlines a large closure too.
    #[inline(always)]
    pub(super) fn judge(
        &mut self,
        reuse: Reuse,
        mut keep: impl FnMut(Key, &mut T) -> bool,
        mut dispose: impl FnMut(*mut T),
        released: impl FnMut(&[u32]),
    ) {
        // Large values outrun the processor's own prefetcher, but fetching empty slots is waste.
        let ahead = if self.slots.live_len() > self.storage() / 8 { WORD } else { 0 };
        let Self { slots, values } = self;
        let mut room = MaybeUninit::<[u32; 2 * BATCH]>::uninit();
        let mut rejected =
            Rejected { slots, reuse, released, list: room.as_mut_ptr().cast(), len: 0 };
        let values = values.as_mut_ptr() as *mut T;
        let mut next_word = 0;
        while let Some(stretch) = rejected.slots.live_words().next_stretch(&mut next_word, BATCH) {
            let Stretch { base, packed_end, mask: mut rest } = stretch;
            let mut slot = base + rest.trailing_zeros() as usize;
            loop {
                // SAFETY: a stretch has only live slots, and those hold values.
                let (key, value) =
                    unsafe { (rejected.slots.key_unchecked(slot), values.add(slot)) };
                if const { IS_USEFUL && size_of::<T>() >= 32 } {
                    prefetch(value.wrapping_add(ahead));
                }
                // SAFETY: nothing else borrows the value, and this borrow ends with the call.
                let is_rejected = !keep(key, unsafe { &mut *value });
                // Writing every slot and counting only the rejected ones takes no branch.
                // SAFETY: fewer than `BATCH` slots waited before this stretch of at most `BATCH`.
                unsafe { *rejected.list.add(rejected.len) = slot as u32 };
                rejected.len += is_rejected as usize;
                if is_rejected {
                    dispose(value);
                }
                slot += 1;
                if slot >= packed_end {
                    rest &= rest - 1;
                    if rest == 0 {
                        break;
                    }
                    slot = base + rest.trailing_zeros() as usize;
                }
            }
            if rejected.len >= BATCH {
                rejected.release();
            }
        }
    }
}

/// Slots that wait to be released. Dropping this releases them.
struct Rejected<'a, F: FnMut(&[u32])> {
    slots: &'a mut Slots,
    reuse: Reuse,
    released: F,
    /// Room for `2 * BATCH` slots, of which the first `len` are written.
    list: *mut u32,
    len: usize,
}

impl<F: FnMut(&[u32])> Rejected<'_, F> {
    #[inline(always)]
    fn release(&mut self) {
        // SAFETY: the first `len` entries are written, and the room outlives this struct.
        let list = unsafe { slice::from_raw_parts(self.list, self.len) };
        self.len = 0;
        self.slots.release_all(list, self.reuse);
        (self.released)(list);
    }
}

impl<F: FnMut(&[u32])> Drop for Rejected<'_, F> {
    #[inline(always)]
    fn drop(&mut self) {
        if self.len > 0 {
            self.release();
        }
    }
}
