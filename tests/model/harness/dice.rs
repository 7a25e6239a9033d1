//! The one place where a script's bytes become choices.

/// How many objects a batch may have in most scripts: a few words of 64.
pub const SMALL_BATCH: usize = 200;

/// Enough to pass 4,096 slots, where the crate's sets of words gain a level.
pub const LARGE_BATCH: usize = 6_000;

/// A stream of choices, seeded by a few bytes of a script.
#[derive(Clone, Copy, Debug)]
pub struct Dice {
    state: u64,
    largest_batch: usize,
}

impl Dice {
    pub fn new(seed: &[u8], largest_batch: usize) -> Self {
        let state = seed.iter().fold(0, |state: u64, &byte| state.rotate_left(8) ^ u64::from(byte));
        Self { state, largest_batch }
    }

    pub fn number(&mut self) -> u32 {
        self.state = self.state.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.state ^ self.state >> 31).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        ((mixed ^ mixed >> 29).wrapping_mul(0x94d0_49bb_1331_11eb) >> 32) as u32
    }

    pub fn below(&mut self, end: usize) -> usize {
        self.number() as usize % end
    }

    pub fn one_in(&mut self, chances: usize) -> bool {
        self.below(chances) == 0
    }

    /// List a choice more than once to make it likelier.
    pub fn choose<T: Clone>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len())].clone()
    }

    /// The size of a batch: often a handful, sometimes up to the script's largest.
    pub fn count(&mut self) -> usize {
        let end = self.choose(&[9, 9, self.largest_batch]);
        self.below(end)
    }

    pub fn target(&mut self) -> Target {
        let (position, slot) = (self.number() as usize, self.below(300) as u32);
        let index = if self.one_in(16) { 4_000_000_000 } else { slot };
        let forged = Target::Forged { index, generation: 2 * self.below(16) as u32 + 1 };
        let (live, issued) = (Target::Live(position), Target::Issued(position));
        self.choose(&[live, live, live, live, live, issued, issued, forged])
    }

    pub fn targets(&mut self) -> Targets {
        Targets { count: self.count(), dice: Self { state: self.number().into(), ..*self } }
    }

    pub fn selection(&mut self) -> Selection {
        Selection { salt: self.number(), eighths: self.below(9) as u32 }
    }

    pub fn mask(&mut self) -> Mask {
        Mask { selection: self.selection(), len: self.below(self.largest_batch + 56) }
    }
}

/// Which handle an action gets. Positions wrap round.
#[derive(Clone, Copy, Debug)]
pub enum Target {
    /// By position among the live handles.
    Live(usize),
    /// By position among all handles ever issued, and the null one.
    Issued(usize),
    Forged {
        index: u32,
        generation: u32,
    },
}

/// Several targets, which may repeat.
#[derive(Clone, Copy, Debug)]
pub struct Targets {
    count: usize,
    dice: Dice,
}

impl Targets {
    pub fn iter(mut self) -> impl Iterator<Item = Target> {
        (0..self.count).map(move |_| self.dice.target())
    }
}

/// From none to all of the slots, scattered.
#[derive(Clone, Copy, Debug)]
pub struct Selection {
    salt: u32,
    eighths: u32,
}

impl Selection {
    pub fn has(self, slot: usize) -> bool {
        (slot as u32 ^ self.salt).wrapping_mul(0x9e37_79b9) >> 29 < self.eighths
    }
}

/// A selection of the first `len` slots.
#[derive(Clone, Copy, Debug)]
pub struct Mask {
    selection: Selection,
    len: usize,
}

impl Mask {
    pub fn has(self, slot: usize) -> bool {
        slot < self.len && self.selection.has(slot)
    }

    /// Starts inside a byte, so that its words do not line up with the container's.
    pub fn bits(self) -> bitvec::boxed::BitBox<u8> {
        const OFFSET: usize = 3;
        let padded: bitvec::vec::BitVec<u8> =
            (0..OFFSET + self.len).map(|bit| self.has(bit.wrapping_sub(OFFSET))).collect();
        bitvec::boxed::BitBox::from_bitslice(&padded[OFFSET..])
    }
}
