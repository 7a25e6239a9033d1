/// Counts a slot's lives. It is odd during a life, and even before and after one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Generation(u32);

impl Generation {
    /// A slot that has never been live.
    pub(crate) const UNUSED: Self = Self(0);

    /// A slot that has had its last life. Counting stops at 2^31 because slotmap's side tables
    /// misorder versions from there on.
    pub(crate) const WORN_OUT: Self = Self(1 << 31);

    /// `None` above [`WORN_OUT`](Self::WORN_OUT).
    #[inline]
    pub(crate) const fn new(number: u32) -> Option<Self> {
        if number <= Self::WORN_OUT.0 { Some(Self(number)) } else { None }
    }

    #[inline(always)]
    pub(crate) const fn get(self) -> u32 {
        self.0
    }

    #[inline(always)]
    pub(crate) const fn is_live(self) -> bool {
        self.0 & 1 == 1
    }

    #[inline(always)]
    pub(crate) const fn is_worn_out(self) -> bool {
        self.0 >= Self::WORN_OUT.0
    }

    /// Whether a life is in progress and the slot has another after it.
    #[inline(always)]
    pub(crate) const fn is_live_before_its_last(self) -> bool {
        // One test does for both: adding 1 clears the low bit of an odd number, and sets the high
        // bit of the last.
        self.0.wrapping_add(1) & (Self::WORN_OUT.0 | 1) == 0
    }

    /// Whether any of them is worn out, without a branch for each.
    #[inline]
    pub(crate) fn any_worn_out(generations: &[Self]) -> bool {
        Self(generations.iter().fold(0, |all, one| all | one.0)).is_worn_out()
    }

    /// How many whole lives lie between an `earlier` generation and this one.
    #[inline]
    pub(crate) const fn lives_since(self, earlier: Self) -> u32 {
        (self.0 - earlier.0) / 2
    }

    /// The life in progress, or else the next one.
    #[inline(always)]
    pub(crate) const fn life(self) -> Life {
        // The `match` compiles to nothing, and unlike `NonZeroU32::MIN | n` needs no call in a
        // debug build.
        match core::num::NonZeroU32::new(self.0 | 1) {
            Some(odd) => Life(odd),
            None => unreachable!(),
        }
    }

    /// The generation once any life in progress has ended.
    #[inline(always)]
    pub(crate) const fn ended(self) -> Self {
        Self(self.0.wrapping_add(1) & !1)
    }
}

/// One life of a slot: an odd generation.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Life(core::num::NonZeroU32);

impl Life {
    /// The slot's generation before this life.
    #[inline(always)]
    pub(crate) const fn before(self) -> Generation {
        Generation(self.0.get() - 1)
    }

    /// The slot's generation during this life.
    #[inline(always)]
    pub(crate) const fn during(self) -> Generation {
        Generation(self.0.get())
    }

    /// The slot's generation after this life.
    #[inline(always)]
    pub(crate) const fn after(self) -> Generation {
        Generation(self.0.get().wrapping_add(1))
    }

    /// Whether the slot is worn out after this life.
    #[inline(always)]
    pub(crate) const fn is_last(self) -> bool {
        self.after().is_worn_out()
    }
}
