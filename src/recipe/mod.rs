//! How a [`Pool`](crate::Pool) builds and resets its objects, and the hooks that it runs.

mod hooks;
mod prefab;

use core::fmt;

pub use hooks::{AcquireHook, Hooked, ReleaseHook};
pub use prefab::Prefab;

/// How a [`Pool`](crate::Pool) builds and resets its objects, and the hooks that it runs.
///
/// A recipe may make several *kinds* of object, numbered from 0; most make one and ignore `kind`.
///
/// ```
/// use spawnpool::{Pool, Recipe};
///
/// struct Voices { playing: u32 }
///
/// impl Recipe<Vec<f32>> for Voices {
///     fn build(&mut self, _kind: usize) -> Vec<f32> { Vec::with_capacity(512) }
///     fn reset(&mut self, samples: &mut Vec<f32>, _kind: usize) { samples.clear() }
///     fn on_acquire(&mut self, _: &mut Vec<f32>) { self.playing += 1 }
///     fn on_release(&mut self, _: &mut Vec<f32>) { self.playing -= 1 }
/// }
///
/// let mut voices = Pool::from_recipe(Voices { playing: 0 }, 8);
/// voices.acquire()?;
/// assert_eq!(voices.recipe().playing, 1);
/// voices.recall_all();
/// assert_eq!(voices.recipe().playing, 0);
/// # Ok::<(), spawnpool::AcquireError>(())
/// ```
pub trait Recipe<T> {
    /// Set this to `false` if you leave [`on_release`](Self::on_release) empty.
    /// [`recall_all`](crate::Pool::recall_all) then need not visit the live objects.
    const HAS_RELEASE_HOOK: bool = true;

    /// Set this to `true` if [`reset`](Self::reset) overwrites the whole object, whatever kind it
    /// was. The pool then changes an object's kind by a reset instead of building a new object,
    /// and leaves idle objects out of a save.
    const RESET_OVERWRITES: bool = false;

    /// Makes a new object.
    fn build(&mut self, kind: usize) -> T;

    /// Prepares an object for a new life, by undoing what the last one did. Runs at every acquire,
    /// the first included. `kind` is the one that the object was built as, unless
    /// [`RESET_OVERWRITES`](Self::RESET_OVERWRITES) is set.
    fn reset(&mut self, object: &mut T, kind: usize);

    /// Runs once at the start of each life, after the reset.
    #[inline]
    fn on_acquire(&mut self, _object: &mut T) {}

    /// Runs once at the end of each life, however it ends: release, retain, recall, timer, a
    /// dropped scratch guard, recycling, clear or rebuild. Cloning, `clone_from`, loading and
    /// dropping a pool end no life, and do not run it.
    #[inline]
    fn on_release(&mut self, _object: &mut T) {}

    /// Each kind's spawn odds, read when the pool is made and after
    /// [`recipe_mut`](crate::Pool::recipe_mut). A kind of weight 0 spawns only through
    /// [`acquire_kind`](crate::Pool::acquire_kind). If every weight is 0, only kind 0 spawns.
    ///
    /// ```
    /// use spawnpool::{Pool, Recipe};
    ///
    /// struct Buffers;
    ///
    /// impl Recipe<Vec<u8>> for Buffers {
    ///     fn build(&mut self, kind: usize) -> Vec<u8> { Vec::with_capacity([64, 4096][kind]) }
    ///     fn reset(&mut self, bytes: &mut Vec<u8>, _kind: usize) { bytes.clear() }
    ///     fn weights(&self) -> &[u32] { &[9, 1] }
    /// }
    ///
    /// let mut buffers = Pool::from_recipe(Buffers, 10);
    /// buffers.acquire_many(10, |_, _| {})?;
    /// assert_eq!(buffers.values().filter(|bytes| bytes.capacity() >= 4096).count(), 1);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    fn weights(&self) -> &[u32] {
        &[1]
    }

    /// Whether released objects are kept for reuse. If not, release destroys the object and nothing
    /// is prewarmed. The pool reads this whenever it reads the [`weights`](Self::weights).
    fn is_pooled(&self) -> bool {
        true
    }

    /// Adds a closure to [`on_acquire`](Self::on_acquire). O(1).
    ///
    /// ```
    /// use spawnpool::{Pool, Prefab, Recipe};
    ///
    /// let mut serial = 0;
    /// let recipe = Prefab::new(0).with_acquire_hook(move |id: &mut u32| {
    ///     serial += 1;
    ///     *id = serial;
    /// });
    /// let mut ids = Pool::from_recipe(recipe, 4);
    /// assert_eq!([*ids.acquire()?.1, *ids.acquire()?.1], [1, 2]);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    fn with_acquire_hook<F: FnMut(&mut T)>(self, hook: F) -> AcquireHook<Self, F>
    where
        Self: Sized,
    {
        Hooked { recipe: self, hook }
    }

    /// Adds a closure to [`on_release`](Self::on_release). O(1).
    ///
    /// ```
    /// use spawnpool::{Pool, Prefab, Recipe};
    /// use std::rc::Rc;
    ///
    /// // Without the hook, an idle object would hold its texture until it is next acquired.
    /// let recipe = Prefab::new(None).with_release_hook(|held: &mut Option<Rc<u8>>| *held = None);
    /// let mut sprites = Pool::from_recipe(recipe, 4);
    /// let texture = Rc::new(7);
    /// *sprites.acquire()?.1 = Some(texture.clone());
    /// sprites.recall_all();
    /// assert_eq!(Rc::strong_count(&texture), 1);
    /// # Ok::<(), spawnpool::AcquireError>(())
    /// ```
    fn with_release_hook<F: FnMut(&mut T)>(self, hook: F) -> ReleaseHook<Self, F>
    where
        Self: Sized,
    {
        Hooked { recipe: self, hook }
    }
}

/// A recipe of plain functions, under a name that fits a struct field. `FnRecipe::new` takes
/// closures that capture nothing.
pub type FnRecipe<T> = FromFn<fn() -> T, fn(&mut T)>;

/// A prefab with both hooks, under a name that fits a struct field: see [`Prefab::with_hooks`].
pub type HookedPrefab<T> = ReleaseHook<AcquireHook<Prefab<T>, fn(&mut T)>, fn(&mut T)>;

/// A recipe made of two closures: see [`Pool::from_fn`](crate::Pool::from_fn).
#[derive(Clone, Copy)]
pub struct FromFn<Build, Reset> {
    build: Build,
    reset: Reset,
}

impl<Build, Reset> FromFn<Build, Reset> {
    /// A recipe in which `build` makes an object, and `reset` prepares it for each life. O(1).
    ///
    /// ```
    /// use spawnpool::{FnPool, recipe::FnRecipe};
    ///
    /// let recipe = FnRecipe::new(|| String::with_capacity(80), String::clear);
    /// let mut lines = FnPool::from_recipe(recipe, 4);
    /// assert!(lines.acquire()?.1.capacity() >= 80);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub const fn new<T>(build: Build, reset: Reset) -> Self
    where
        Build: FnMut() -> T,
        Reset: FnMut(&mut T),
    {
        Self { build, reset }
    }
}

impl<T, Build: FnMut() -> T, Reset: FnMut(&mut T)> Recipe<T> for FromFn<Build, Reset> {
    const HAS_RELEASE_HOOK: bool = false;

    fn build(&mut self, _kind: usize) -> T {
        (self.build)()
    }

    #[inline]
    fn reset(&mut self, object: &mut T, _kind: usize) {
        (self.reset)(object);
    }
}

impl<Build, Reset> fmt::Debug for FromFn<Build, Reset> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("FromFn").finish_non_exhaustive()
    }
}
