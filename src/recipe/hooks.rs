use core::fmt;

use super::Recipe;

/// A recipe plus a closure for the start of each life, from [`Recipe::with_acquire_hook`].
pub type AcquireHook<R, F> = Hooked<R, F, false>;

/// A recipe plus a closure for the end of each life, from [`Recipe::with_release_hook`].
pub type ReleaseHook<R, F> = Hooked<R, F, true>;

/// A recipe plus a closure: an [`AcquireHook`] or a [`ReleaseHook`].
///
/// To name the type, let `F` be `fn(&mut T)`, as [`HookedPrefab`](super::HookedPrefab) does.
pub struct Hooked<R, F, const ON_RELEASE: bool> {
    pub(crate) recipe: R,
    pub(super) hook: F,
}

impl<T, R, F, const ON_RELEASE: bool> Recipe<T> for Hooked<R, F, ON_RELEASE>
where
    R: Recipe<T>,
    F: FnMut(&mut T),
{
    const HAS_RELEASE_HOOK: bool = ON_RELEASE || R::HAS_RELEASE_HOOK;
    const RESET_OVERWRITES: bool = R::RESET_OVERWRITES;

    fn build(&mut self, kind: usize) -> T {
        self.recipe.build(kind)
    }

    #[inline(always)]
    fn reset(&mut self, object: &mut T, kind: usize) {
        self.recipe.reset(object, kind);
    }

    #[inline(always)]
    fn on_acquire(&mut self, object: &mut T) {
        self.recipe.on_acquire(object);
        if !ON_RELEASE {
            (self.hook)(object);
        }
    }

    #[inline(always)]
    fn on_release(&mut self, object: &mut T) {
        self.recipe.on_release(object);
        if ON_RELEASE {
            (self.hook)(object);
        }
    }

    fn weights(&self) -> &[u32] {
        self.recipe.weights()
    }

    fn is_pooled(&self) -> bool {
        self.recipe.is_pooled()
    }
}

impl<T, R: AsRef<[T]>, F, const ON_RELEASE: bool> AsRef<[T]> for Hooked<R, F, ON_RELEASE> {
    fn as_ref(&self) -> &[T] {
        self.recipe.as_ref()
    }
}

impl<T, R: AsMut<[T]>, F, const ON_RELEASE: bool> AsMut<[T]> for Hooked<R, F, ON_RELEASE> {
    fn as_mut(&mut self) -> &mut [T] {
        self.recipe.as_mut()
    }
}

impl<R: Clone, F: Clone, const ON_RELEASE: bool> Clone for Hooked<R, F, ON_RELEASE> {
    fn clone(&self) -> Self {
        Self { recipe: self.recipe.clone(), hook: self.hook.clone() }
    }

    fn clone_from(&mut self, source: &Self) {
        self.recipe.clone_from(&source.recipe);
        self.hook.clone_from(&source.hook);
    }
}

impl<R: fmt::Debug, F, const ON_RELEASE: bool> fmt::Debug for Hooked<R, F, ON_RELEASE> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let name = if ON_RELEASE { "ReleaseHook" } else { "AcquireHook" };
        f.debug_struct(name).field("recipe", &self.recipe).finish_non_exhaustive()
    }
}
