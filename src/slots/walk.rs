//! Traversal of the live slots. It reads around the hand, so it changes no later handle.

use core::mem;
use core::num::NonZeroU64;
use core::ops::Range;

use super::bits::{Bits, WORD, bits_from, low_bits};
use super::{Slots, Word, rarely};

/// How many words a walk skips at a time where all are empty.
const LEAP: usize = 16;

impl Slots {
    #[inline]
    pub(crate) fn live_words(&self) -> LiveWords<'_> {
        let words = &self.words[..self.watermark / WORD];
        LiveWords { words, hand: self.hand, hand_word: self.hand_word() }
    }

    #[inline]
    pub(crate) fn live_slots(&self) -> LiveSlots<'_> {
        let live = self.live_words();
        let mut slots = LiveSlots::new(live, 0, self.live);
        if live.is_packed(self.live) {
            (slots.run, slots.next_word, slots.only_run) = (0..self.live, live.len(), true);
        }
        slots
    }

    /// The first live slot from `start` on that `wanted` accepts.
    #[inline]
    pub(crate) fn find_live(
        &self,
        start: usize,
        mut wanted: impl FnMut(usize) -> bool,
    ) -> Option<usize> {
        let live = self.live_words();
        let mut index = start / WORD;
        let mut mask = live.get(index) & bits_from(start);
        loop {
            if let Some(slot) = Bits::new(index, mask).find(|&slot| wanted(slot)) {
                return Some(slot);
            }
            (index, mask) = live.seek(index + 1)?;
        }
    }

    /// The last live slot before `end`.
    pub(crate) fn last_live_before(&self, end: usize) -> Option<usize> {
        let live = self.live_words();
        (0..end.div_ceil(WORD).min(live.len())).rev().find_map(|index| {
            Bits::new(index, live.get(index) & low_bits(end - index * WORD)).next_back()
        })
    }
}

/// The live mask of each word below the watermark.
#[derive(Clone, Copy)]
pub(crate) struct LiveWords<'a> {
    words: &'a [Word],
    hand: u64,
    hand_word: usize,
}

impl LiveWords<'_> {
    #[inline]
    pub(crate) fn len(&self) -> usize {
        self.words.len()
    }

    /// Zero past the end.
    #[inline]
    pub(crate) fn get(&self, index: usize) -> u64 {
        let in_hand = if index == self.hand_word { self.hand } else { 0 };
        self.words.get(index).map_or(0, |word| !(word.idle | word.closed | in_hand))
    }

    /// The first word from `index` on that may have a live slot, and its mask.
    #[inline(always)]
    pub(crate) fn seek(&self, mut index: usize) -> Option<(usize, u64)> {
        while self.words.get(index)?.has_no_live() {
            index += 1;
            // Only now and then, so that scattered empty words cost little extra.
            if index % LEAP == 0 {
                index += lifeless_lead(&self.words[index..]);
            }
        }
        Some((index, self.get(index)))
    }

    /// The next live slots from word `next` on, at most `most` of them, which is a multiple of 64.
    /// It moves `next` past them.
    #[inline(always)]
    pub(crate) fn next_stretch(&self, next: &mut usize, most: usize) -> Option<Stretch> {
        loop {
            let (index, mask) = self.seek(*next)?;
            *next = index + 1;
            let base = index * WORD;
            if !is_gapless(mask) {
                return Some(Stretch { base, packed_last: 0, mask });
            }
            let mut end = base + mask.trailing_ones() as usize;
            while end == *next * WORD && end - base < most {
                let more = self.get(*next);
                if !is_gapless(more) {
                    break;
                }
                end += more.trailing_ones() as usize;
                *next += 1;
            }
            if end > base {
                return Some(Stretch { base, packed_last: end - 1, mask: 1 });
            }
        }
    }

    /// Whether the `count` live slots are known to be the first `count`. O(1): if the last word
    /// has just its share of them, counting shows that the others are full.
    #[inline]
    pub(super) fn is_packed(&self, count: usize) -> bool {
        let last = self.len().saturating_sub(1);
        count.checked_sub(last * WORD).is_some_and(|share| self.get(last) == low_bits(share))
    }
}

/// Whether the set bits are the lowest ones.
#[inline(always)]
fn is_gapless(mask: u64) -> bool {
    mask & mask.wrapping_add(1) == 0
}

/// Some live slots: either all from `base` to `packed_last`, or those of one word's `mask`. One
/// loop walks both forms, by counting up to `packed_last` and then moving to the mask's next bit.
pub(crate) struct Stretch {
    pub(crate) base: usize,
    /// 0 unless the slots are packed.
    pub(crate) packed_last: usize,
    /// 1 if the slots are packed.
    pub(crate) mask: u64,
}

/// How many of the first words have no live slot, in whole leaps.
#[cold]
#[inline(never)]
pub(super) fn lifeless_lead(words: &[Word]) -> usize {
    let has_no_live = |leap: &&[Word]| leap.iter().fold(true, |all, word| all & word.has_no_live());
    LEAP * words.chunks_exact(LEAP).take_while(has_no_live).count()
}

/// Yields each live slot once, in order.
///
/// What is left is `front` or `run`, then the words from `next_word` to the end of `live`, then
/// `back`.
#[derive(Clone)]
pub(crate) struct LiveSlots<'a> {
    front: Bits,
    /// A full word goes here, because counting is faster than finding bits.
    run: Range<usize>,
    /// `run` is the whole walk. This never changes, so the compiler can give a `for` loop a second,
    /// counted version, and vectorise it.
    only_run: bool,
    next_word: usize,
    live: LiveWords<'a>,
    /// The rest of the word just past the end of `live`.
    back: u64,
    remaining: usize,
}

impl<'a> LiveSlots<'a> {
    #[inline]
    fn new(live: LiveWords<'a>, next_word: usize, remaining: usize) -> Self {
        Self {
            front: Bits::new(0, 0),
            run: 0..0,
            only_run: false,
            next_word,
            live,
            back: 0,
            remaining,
        }
    }

    /// The next word after `front` and `run` that may have a live slot.
    #[inline(always)]
    fn take_word(&mut self) -> Option<Bits> {
        let (index, mask) = match self.live.seek(self.next_word) {
            Some(found) => found,
            None => {
                self.next_word = self.live.len();
                (self.live.len(), NonZeroU64::new(mem::take(&mut self.back))?.get())
            }
        };
        self.next_word = index + 1;
        Some(Bits::new(index, mask))
    }

    /// Loads the next word into `front` or `run`, which are both empty.
    #[inline(always)]
    fn advance(&mut self) -> Option<()> {
        match self.take_word()? {
            Bits { base, mask: u64::MAX } => self.run = base..base + WORD,
            word => self.front = word,
        }
        Some(())
    }

    /// The part of `run` that lies in its first word.
    #[inline(always)]
    fn take_word_of_run(&mut self) -> Bits {
        let mut word = Bits::starting_at(self.run.start);
        word.mask &= low_bits(self.run.end - word.base);
        self.run.start = word.base + WORD;
        word
    }

    /// Each longest stretch of neighbouring live slots, for a walk that has not started.
    #[inline]
    pub(crate) fn runs(self) -> impl Iterator<Item = Range<usize>> + use<'a> {
        let (live, mut index) = (self.live, 0);
        let mut mask = live.get(index);
        core::iter::from_fn(move || {
            while mask == 0 {
                (index, mask) = live.seek(index + 1)?;
            }
            let start = index * WORD + mask.trailing_zeros() as usize;
            // With the gap below it filled, the run is the word's trailing ones.
            mask |= mask - 1;
            while mask == !0 {
                index += 1;
                mask = live.get(index);
            }
            let end = index * WORD + mask.trailing_ones() as usize;
            mask &= mask + 1;
            Some(start..end)
        })
    }

    /// The live slots whose bits `select` sets, for a walk that has not started.
    #[cfg(feature = "bitvec")]
    #[inline]
    pub(crate) fn masked<I: Iterator<Item = u64>>(
        self,
        select: I,
    ) -> impl Iterator<Item = usize> + use<'a, I> {
        let live = self.live;
        (0..live.len())
            .zip(select)
            .flat_map(move |(index, mask)| Bits::new(index, live.get(index) & mask))
    }

    /// Gives away about half of the live slots, in whole words, for a walk that has not started.
    #[cfg(feature = "rayon")]
    pub(crate) fn split_off(&mut self) -> Option<Self> {
        let (live, first) = (self.live, if self.only_run { 0 } else { self.next_word });
        let (mut middle, mut lower) = (first, 0);
        while let Some((index, mask)) = live.seek(middle) {
            let with_word = lower + mask.count_ones() as usize;
            if lower > 0 && lower + with_word > self.remaining {
                break;
            }
            (middle, lower) = (index + 1, with_word);
        }
        let upper = self.remaining - lower;
        (upper > 0).then(|| {
            *self = Self::new(LiveWords { words: &live.words[..middle], ..live }, first, lower);
            Self::new(live, middle, upper)
        })
    }
}

impl Iterator for LiveSlots<'_> {
    type Item = usize;

    #[inline(always)]
    fn next(&mut self) -> Option<usize> {
        let slot = if self.only_run {
            self.run.next()?
        } else if let Some(slot) = self.front.next() {
            slot
        } else if self.run.start < self.run.end {
            // `Range::next` compiles to a conditional move here, which halves the speed.
            self.run.start += 1;
            self.run.start - 1
        } else {
            rarely();
            loop {
                self.advance()?;
                if let Some(slot) = self.front.next().or_else(|| self.run.next()) {
                    break slot;
                }
            }
        };
        self.remaining -= 1;
        Some(slot)
    }

    #[inline]
    fn size_hint(&self) -> (usize, Option<usize>) {
        (self.remaining, Some(self.remaining))
    }

    /// Runs each full word through a loop of exactly 64 steps, which the compiler can vectorise.
    #[inline]
    fn fold<B, F: FnMut(B, usize) -> B>(mut self, mut folded: B, mut f: F) -> B {
        let mut word = self.front;
        loop {
            folded = match word.mask {
                u64::MAX => (0..WORD).fold(folded, |folded, offset| f(folded, word.base + offset)),
                _ => word.fold(folded, &mut f),
            };
            word = if !self.run.is_empty() {
                self.take_word_of_run()
            } else if let Some(next) = self.take_word() {
                next
            } else {
                return folded;
            };
        }
    }
}

impl DoubleEndedIterator for LiveSlots<'_> {
    #[inline]
    fn next_back(&mut self) -> Option<usize> {
        self.remaining = self.remaining.checked_sub(1)?;
        while self.back == 0 && self.next_word < self.live.len() {
            let last = self.live.len() - 1;
            self.back = self.live.get(last);
            self.live.words = &self.live.words[..last];
        }
        let mut back = Bits::new(self.live.len(), self.back);
        let slot = back.next_back();
        self.back = back.mask;
        slot.or_else(|| self.run.next_back()).or_else(|| self.front.next_back())
    }
}
