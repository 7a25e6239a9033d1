use alloc::vec;
use alloc::vec::Vec;

use super::{HookedPrefab, Recipe};
use crate::error::PrefabError;

/// The default recipe: objects are clones of one or more originals, one for each kind.
///
/// A reset is `object.clone_from(original)`. **A derived `Clone` does not forward `clone_from`**,
/// so a struct with a `String` or `Vec` in it loses its buffer at each reset. Write `clone_from`
/// by hand, or use [`Pool::from_fn`](crate::Pool::from_fn). Use that also for buffers that start
/// empty: a clone of `Vec::with_capacity(256)` has no capacity.
///
/// ```
/// use spawnpool::{Pool, Prefab};
///
/// let mut enemies = Pool::from_recipe(Prefab::weighted([("bat", 3), ("ogre", 1)])?, 40);
/// enemies.acquire_many(40, |_, _| {})?;
/// assert_eq!(enemies.values().filter(|&&enemy| enemy == "ogre").count(), 10);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug)]
pub struct Prefab<T> {
    pub(crate) originals: Vec<T>,
    pub(crate) weights: Vec<u32>,
    pub(crate) pooled: bool,
}

impl<T> Prefab<T> {
    /// A recipe of one kind, whose objects are clones of `original`. O(1).
    pub fn new(original: T) -> Self {
        Self { originals: vec![original], weights: vec![1], pooled: true }
    }

    /// A *mix*: several kinds, numbered in the order given, that spawn equally often. O(kinds).
    ///
    /// ```
    /// use spawnpool::{Pool, Prefab};
    ///
    /// let mut enemies = Pool::from_recipe(Prefab::mix(["bat", "imp"])?, 10);
    /// enemies.acquire_many(10, |_, _| {})?;
    /// assert_eq!(enemies.values().filter(|&&enemy| enemy == "imp").count(), 5);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// If there are none.
    pub fn mix(originals: impl IntoIterator<Item = T>) -> Result<Self, PrefabError> {
        Self::weighted(originals.into_iter().map(|original| (original, 1)))
    }

    /// A mix in which each kind has a weight: its spawn odds. They hold however few objects are
    /// built. A kind of weight 0 spawns only through [`acquire_kind`](crate::Pool::acquire_kind).
    /// O(kinds).
    ///
    /// ```
    /// use spawnpool::{Pool, Prefab};
    ///
    /// let mut loot = Pool::from_recipe(Prefab::weighted([("coin", 9), ("gem", 1)])?, 2);
    /// let mut gems = 0;
    /// for _ in 0..100 {
    ///     gems += u32::from(*loot.scoped()? == "gem");
    /// }
    /// assert_eq!(gems, 10);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// If there are none, all have weight 0, or there is no memory.
    pub fn weighted(originals: impl IntoIterator<Item = (T, u32)>) -> Result<Self, PrefabError> {
        let mut prefab = Self { originals: Vec::new(), weights: Vec::new(), pooled: true };
        for (original, weight) in originals {
            let reserved = prefab.originals.try_reserve(1).and(prefab.weights.try_reserve(1));
            reserved.map_err(|error| PrefabError::Capacity(error.into()))?;
            prefab.originals.push(original);
            prefab.weights.push(weight);
        }
        match prefab.weights.iter().max() {
            None => Err(PrefabError::Empty),
            Some(0) => Err(PrefabError::NoWeight),
            Some(_) => Ok(prefab),
        }
    }

    /// Makes release destroy the object, for things too rare or too large to keep. The pool builds
    /// an object at each acquire, and gives storage back whenever the top three quarters of it are
    /// empty, so it keeps allocating. O(1).
    ///
    /// ```
    /// use spawnpool::{Pool, Prefab};
    ///
    /// let mut bosses = Pool::from_recipe(Prefab::new("dragon").unpooled(), 0);
    /// let (dragon, _) = bosses.acquire()?;
    /// bosses.release(dragon);
    /// assert_eq!(bosses.capacity(), 0);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    #[must_use]
    pub fn unpooled(self) -> Self {
        Self { pooled: false, ..self }
    }
}

impl<T: Clone> Prefab<T> {
    /// Adds both hooks as plain functions, so that the type has a name, and pools with different
    /// hooks fit in one manager. O(1).
    ///
    /// ```
    /// use spawnpool::{Pool, Prefab, recipe::HookedPrefab};
    ///
    /// #[derive(Clone)]
    /// struct Lamp { lit: bool }
    ///
    /// let recipe = Prefab::new(Lamp { lit: false })
    ///     .with_hooks(|lamp| lamp.lit = true, |lamp| lamp.lit = false);
    /// let mut lamps: Pool<Lamp, HookedPrefab<Lamp>> = Pool::from_recipe(recipe, 4);
    /// assert!(lamps.acquire()?.1.lit);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn with_hooks(self, on_acquire: fn(&mut T), on_release: fn(&mut T)) -> HookedPrefab<T> {
        self.with_acquire_hook(on_acquire).with_release_hook(on_release)
    }
}

impl<T: Clone> Recipe<T> for Prefab<T> {
    const HAS_RELEASE_HOOK: bool = false;
    const RESET_OVERWRITES: bool = true;

    fn build(&mut self, kind: usize) -> T {
        self.originals[kind].clone()
    }

    #[inline(always)]
    fn reset(&mut self, object: &mut T, kind: usize) {
        object.clone_from(&self.originals[kind]);
    }

    fn weights(&self) -> &[u32] {
        &self.weights
    }

    fn is_pooled(&self) -> bool {
        self.pooled
    }
}

/// The originals, by kind.
impl<T> AsRef<[T]> for Prefab<T> {
    fn as_ref(&self) -> &[T] {
        &self.originals
    }
}

/// The originals, by kind.
impl<T> AsMut<[T]> for Prefab<T> {
    fn as_mut(&mut self) -> &mut [T] {
        &mut self.originals
    }
}

impl<T: Clone> Clone for Prefab<T> {
    fn clone(&self) -> Self {
        Self {
            originals: self.originals.clone(),
            weights: self.weights.clone(),
            pooled: self.pooled,
        }
    }

    fn clone_from(&mut self, source: &Self) {
        // Leaves a weight for each original, and some weight, even if a clone or a drop panics.
        let mut this = scopeguard::guard(&mut *self, |this| {
            if this.weights.len() != this.originals.len() {
                this.weights.resize(this.originals.len(), 1);
                this.weights.fill(1);
            }
        });
        this.originals.clone_from(&source.originals);
        this.weights.clone_from(&source.weights);
        this.pooled = source.pooled;
    }
}
