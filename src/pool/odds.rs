//! Turning weights into kinds: by a random draw, or dealt out evenly.

use alloc::vec::Vec;

use crate::error::CapacityError;

/// A round of at most this many deals is worked out ahead, which covers weights in thousandths.
const LONGEST_TABLE: usize = 1024;

/// 2^64 divided by the golden ratio, which spreads nearby counts far apart.
const SCRAMBLE: u64 = 0x9E37_79B9_7F4A_7C15;

/// The weights, in lowest terms, are *shares*. A *round* deals each kind once for each of its
/// shares.
#[derive(Default)]
pub(super) struct Odds {
    weights: Vec<u32>,
    /// The weights come from `set_weights`, not from the recipe.
    pub(super) overridden: bool,
    /// For each kind, its shares plus those of the kinds before it.
    share_ends: Vec<u32>,
    total: usize,
    /// Every kind has one share.
    is_even: bool,
    /// The kinds of one round in order, or empty if they are not worked out.
    table: Vec<u32>,
    /// The count of deals at the start of this round.
    round_start: u64,
    /// The next deal of this round.
    next: usize,
}

impl Odds {
    /// Makes room, so that setting the weights of `kinds` kinds allocates nothing.
    pub(super) fn try_reserve(&mut self, kinds: usize) -> Result<(), CapacityError> {
        let rooms = [
            (&mut self.weights, kinds),
            (&mut self.share_ends, kinds),
            (&mut self.table, LONGEST_TABLE),
        ];
        for (list, room) in rooms {
            list.try_reserve_exact(room.saturating_sub(list.len()))?;
        }
        Ok(())
    }

    pub(super) fn weights(&self) -> &[u32] {
        &self.weights
    }

    /// `weights` is not empty.
    pub(super) fn set(&mut self, weights: &[u32]) {
        if self.weights == weights {
            return;
        }
        let dealt = self.dealt_under(weights);
        self.weights.clear();
        self.weights.extend(weights);
        self.share_ends.clear();
        self.share_ends.extend(shares(weights).scan(0, |end, share| {
            *end += share;
            Some(*end)
        }));
        self.total = self.share_ends[weights.len() - 1] as usize;
        self.is_even = shares(weights).all(|share| share == 1);
        self.table.clear();
        self.set_dealt(dealt);
    }

    /// Works out a round ahead, unless that is done or the round is too long.
    pub(super) fn fill_table(&mut self) {
        if self.table.is_empty() && self.total <= LONGEST_TABLE {
            for deal in 0..self.total {
                self.table.push(self.work_out_deal(deal) as u32);
            }
        }
    }

    /// The count of deals that dealing by `weights` goes on from.
    ///
    /// New weights start at a scrambled count. If they kept it, short waves that take turns would
    /// each deal the same part of their round every time, and a rare kind might never come up.
    pub(super) fn dealt_under(&self, weights: &[u32]) -> u64 {
        let dealt = self.round_start.wrapping_add(self.next as u64);
        // 48 bits, which every save format holds exactly.
        if self.weights == weights { dealt } else { dealt.wrapping_mul(SCRAMBLE) >> 16 }
    }

    /// Goes on with the deal of the pool that this one replaces.
    pub(super) fn continue_from(&mut self, old: &Self) {
        self.set_dealt(old.dealt_under(&self.weights));
    }

    pub(super) fn set_dealt(&mut self, dealt: u64) {
        self.next = (dealt % self.total as u64) as usize;
        self.round_start = dealt - self.next as u64;
    }

    /// The sum of the shares. It fits a `u32`.
    #[inline(always)]
    pub(super) fn total(&self) -> usize {
        self.total
    }

    /// The kind that owns this share, of `0..total`.
    #[inline(always)]
    pub(super) fn kind_drawn(&self, share: usize) -> usize {
        self.share_ends.partition_point(|&end| end as usize <= share)
    }

    #[inline(always)]
    pub(super) fn next_kind(&self) -> usize {
        self.kind_dealt(self.next)
    }

    #[inline(always)]
    pub(super) fn next_kind_in_table(&self) -> Option<usize> {
        self.table.get(self.next).map(|&kind| kind as usize)
    }

    /// Moves on from `next_kind`. New weights get their table only when a round ends, so that
    /// changing them on every frame stays cheap.
    #[inline(always)]
    pub(super) fn advance(&mut self) {
        self.advance_in_table();
        if self.next == 0 {
            self.fill_table();
        }
    }

    /// Moves on from `next_kind_in_table`.
    #[inline(always)]
    pub(super) fn advance_in_table(&mut self) {
        self.next += 1;
        if self.next == self.total {
            self.next = 0;
            self.round_start = self.round_start.wrapping_add(self.total as u64);
        }
    }

    /// The kind of this deal, of `0..total`.
    #[inline(always)]
    pub(super) fn kind_dealt(&self, deal: usize) -> usize {
        match self.table.get(deal) {
            Some(&kind) => kind as usize,
            None => self.work_out_deal(deal),
        }
    }

    /// Halves the kinds until one is left. At each step, the lower half has had its part of the
    /// deals so far, rounded to the nearest; this deal goes there if it raises that number.
    #[inline(never)]
    fn work_out_deal(&self, deal: usize) -> usize {
        let shares_before =
            |kind: usize| kind.checked_sub(1).map_or(0, |last| self.share_ends[last]);
        // An even mix is dealt in the order of its kinds.
        if self.is_even {
            return deal;
        }
        let (mut low, mut high, mut deal) = (0, self.share_ends.len(), deal as u64);
        while high - low > 1 {
            let middle = low + (high - low) / 2;
            let [lower, both] =
                [middle, high].map(|end| u64::from(shares_before(end) - shares_before(low)));
            let scaled = deal * lower + both / 2;
            let (before, remainder) = (scaled / both, scaled % both);
            if remainder + lower >= both {
                (high, deal) = (middle, before);
            } else {
                (low, deal) = (middle, deal - before);
            }
        }
        low
    }

    pub(super) fn copy_from(&mut self, source: &Self) {
        self.weights.clone_from(&source.weights);
        self.share_ends.clone_from(&source.share_ends);
        self.table.clone_from(&source.table);
        (self.overridden, self.total) = (source.overridden, source.total);
        (self.round_start, self.next) = (source.round_start, source.next);
        self.is_even = source.is_even;
    }
}

/// The weights in lowest terms. A sum that would not fit the `u32` of a random draw is scaled down,
/// and no kind with weight loses all of it.
fn shares(weights: &[u32]) -> impl Iterator<Item = u32> {
    let common = weights.iter().fold(0, |common, &weight| gcd(common, weight));
    let sum: u64 = weights.iter().map(|&weight| u64::from(weight / common.max(1))).sum();
    let scale = if sum <= u32::MAX.into() { 1 } else { sum.div_ceil(1 << 31) };
    weights.iter().enumerate().map(move |(kind, &weight)| match common {
        0 => u32::from(kind == 0),
        _ => u64::from(weight / common).div_ceil(scale) as u32,
    })
}

fn gcd(a: u32, b: u32) -> u32 {
    if b == 0 { a } else { gcd(b, a % b) }
}
