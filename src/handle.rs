use core::cmp::Ordering;
use core::fmt;
use core::hash::{Hash, Hasher};
use core::marker::PhantomData;

use crate::generation::{Generation, Life};

/// The most slots one container holds: 2^30, on every platform.
pub const MAX_SLOTS: usize = 1 << 30;

/// A handle without its tag.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Key {
    index: u32,
    pub(crate) life: Life,
}

impl Key {
    pub(crate) const NULL: Self = Self { index: u32::MAX, life: Generation::UNUSED.life() };

    /// Names the current life of a live slot, or the next life of an idle one.
    #[inline(always)]
    pub(crate) const fn new(slot: usize, generation: Generation) -> Self {
        Self { index: slot as u32, life: generation.life() }
    }

    #[inline(always)]
    pub(crate) const fn slot(self) -> usize {
        self.index as usize
    }

    #[inline(always)]
    pub(crate) const fn tagged<Tag>(self) -> Handle<Tag> {
        Handle { key: self, tag: PhantomData }
    }
}

/// Names one *life* of one slot: the time from an insert or acquire to the matching remove or
/// release. Once that life ends the handle is *stale*, and never works again.
///
/// | Task | Methods |
/// |---|---|
/// | Name nothing | [`null`](Self::null), [`is_null`](Self::is_null) |
/// | Read its parts | [`index`](Self::index), [`generation`](Self::generation) |
/// | Pass it as a number | [`to_bits`](Self::to_bits), [`from_bits`](Self::from_bits) |
/// | Convert to and from slotmap's keys (`slotmap` feature) | `to_key`, `from_key` |
///
/// A handle is 8 bytes, also inside an `Option`, and is `Copy`, `Eq`, `Ord`, `Hash`, `Send` and
/// `Sync` whatever `Tag` is. Handles order by index, then by generation. Every method is O(1).
///
/// `Tag` is the container's value type unless you choose another. A handle from a different
/// container is memory-safe but may name an unrelated object; a tag makes that a compile error:
///
/// ```compile_fail,E0308
/// # use spawnpool::Arena;
/// struct Friend;
/// struct Foe;
/// let mut friends: Arena<u32, Friend> = Arena::with_key();
/// let foes: Arena<u32, Foe> = Arena::with_key();
/// foes.get(friends.insert(1));
/// ```
pub struct Handle<Tag> {
    pub(crate) key: Key,
    tag: PhantomData<fn() -> Tag>,
}

impl<Tag> Handle<Tag> {
    /// The handle that names nothing in any container. It is also the `Default`.
    ///
    /// ```
    /// use spawnpool::{Arena, Handle};
    ///
    /// struct Missile { target: Handle<u32> }
    ///
    /// let missile = Missile { target: Handle::null() };
    /// assert!(missile.target.is_null());
    /// assert_eq!(Arena::<u32>::new().get(missile.target), None);
    /// ```
    #[inline]
    pub const fn null() -> Self {
        Key::NULL.tagged()
    }

    /// Whether this is the [`null`](Self::null) handle.
    #[inline]
    pub const fn is_null(self) -> bool {
        self.key.index == Key::NULL.index
    }

    /// The slot's index, for use in an array of your own. Later lives of the slot have the same
    /// index; a [`SecondaryMap`](crate::SecondaryMap) tells them apart.
    ///
    /// ```
    /// let mut enemies = spawnpool::Arena::with_capacity(8);
    /// let mut visible = vec![false; enemies.capacity()];
    /// let bat = enemies.insert("bat");
    /// visible[bat.index()] = true;
    /// ```
    #[inline]
    pub const fn index(self) -> usize {
        self.key.slot()
    }

    /// Which life of the slot this is: 1, 3, 5 and so on, below 2^31.
    ///
    /// ```
    /// let mut enemies = spawnpool::Arena::with_capacity(1);
    /// let bat = enemies.insert("bat");
    /// enemies.remove(bat);
    /// let imp = enemies.insert("imp");
    /// assert_eq!((bat.generation(), imp.generation()), (1, 3));
    /// ```
    #[inline]
    pub const fn generation(self) -> u32 {
        self.key.life.during().get()
    }

    /// The handle as one number, for a script, a packet or a physics body's user data. The
    /// generation is in the high 32 bits and the index in the low 32. It is never zero, and may be
    /// too large for an `f64` to hold exactly.
    ///
    /// ```
    /// let bat = spawnpool::Arena::new().insert("bat");
    /// assert_eq!(bat.to_bits(), 1 << 32); // generation 1, index 0
    /// ```
    #[inline]
    pub const fn to_bits(self) -> u64 {
        (self.generation() as u64) << 32 | self.key.index as u64
    }

    /// Undoes [`to_bits`](Self::to_bits). Gives `None` for bits that no handle has: the generation
    /// is even or at least 2^31, or the index is the null handle's and the generation is not 1.
    ///
    /// ```
    /// # use spawnpool::{Arena, Handle};
    /// let handle = Arena::new().insert('a');
    /// assert_eq!(Handle::from_bits(handle.to_bits()), Some(handle));
    /// assert_eq!(Handle::<char>::from_bits(0), None);
    /// ```
    #[inline]
    pub const fn from_bits(bits: u64) -> Option<Self> {
        let (index, number) = (bits as u32, (bits >> 32) as u32);
        let is_possible = index != Key::NULL.index || bits == Self::null().to_bits();
        match Generation::new(number) {
            Some(generation) if generation.is_live() && is_possible => {
                Some(Key::new(index as usize, generation).tagged())
            }
            _ => None,
        }
    }
}

// Written out because the derives would put bounds on `Tag`.

impl<Tag> Clone for Handle<Tag> {
    #[inline]
    fn clone(&self) -> Self {
        *self
    }
}

impl<Tag> Copy for Handle<Tag> {}

impl<Tag> Default for Handle<Tag> {
    fn default() -> Self {
        Self::null()
    }
}

impl<Tag> PartialEq for Handle<Tag> {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        self.key == other.key
    }
}

impl<Tag> Eq for Handle<Tag> {}

impl<Tag> PartialOrd for Handle<Tag> {
    #[inline]
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl<Tag> Ord for Handle<Tag> {
    #[inline]
    fn cmp(&self, other: &Self) -> Ordering {
        self.key.cmp(&other.key)
    }
}

impl<Tag> Hash for Handle<Tag> {
    #[inline]
    fn hash<H: Hasher>(&self, state: &mut H) {
        state.write_u64(self.to_bits());
    }
}

/// Prints as `3v1`: index, then generation.
impl<Tag> fmt::Debug for Handle<Tag> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.is_null() {
            f.write_str("null")
        } else {
            write!(f, "{}v{}", self.index(), self.generation())
        }
    }
}
