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
    /// One kind. O(1).
    pub fn new(original: T) -> Self {
        Self { originals: vec![original], weights: vec![1], pooled: true }
    }

    /// Several kinds that spawn equally often. O(kinds).
    ///
    /// # Errors
    /// If there are none.
    pub fn mix(originals: impl IntoIterator<Item = T>) -> Result<Self, PrefabError> {
        Self::weighted(originals.into_iter().map(|original| (original, 1)))
    }

    /// Several kinds, each with its spawn odds. O(kinds).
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

    /// Makes release destroy the object, for things too rare or too large to keep. The pool gives
    /// its storage back whenever the top three quarters of it are empty, so it allocates as it goes.
    /// O(1).
    #[must_use]
    pub fn unpooled(self) -> Self {
        Self { pooled: false, ..self }
    }
}

impl<T: Clone> Prefab<T> {
    /// Adds both hooks as plain functions, so that the type has a name, and pools with different
    /// hooks fit in one manager. O(1).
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
