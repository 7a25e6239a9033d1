use core::fmt;

use super::Recipe;

/// Defines a recipe that forwards to another, except for the items given.
macro_rules! hook {
    ($(#[$doc:meta])* $name:ident { $($own_items:tt)* }) => {
        $(#[$doc])*
        ///
        /// To name the type, let `F` be `fn(&mut T)`, as
        /// [`HookedPrefab`](super::HookedPrefab) does.
        pub struct $name<R, F> {
            pub(crate) recipe: R,
            pub(super) hook: F,
        }

        impl<T, R: Recipe<T>, F: FnMut(&mut T)> Recipe<T> for $name<R, F> {
            $($own_items)*

            fn build(&mut self, kind: usize) -> T {
                self.recipe.build(kind)
            }

            #[inline]
            fn reset(&mut self, object: &mut T, kind: usize) {
                self.recipe.reset(object, kind);
            }

            fn weights(&self) -> &[u32] {
                self.recipe.weights()
            }

            fn is_pooled(&self) -> bool {
                self.recipe.is_pooled()
            }
        }

        impl<T, R: AsRef<[T]>, F> AsRef<[T]> for $name<R, F> {
            fn as_ref(&self) -> &[T] {
                self.recipe.as_ref()
            }
        }

        impl<R: Clone, F: Clone> Clone for $name<R, F> {
            fn clone(&self) -> Self {
                Self { recipe: self.recipe.clone(), hook: self.hook.clone() }
            }

            fn clone_from(&mut self, source: &Self) {
                self.recipe.clone_from(&source.recipe);
                self.hook.clone_from(&source.hook);
            }
        }

        impl<R: fmt::Debug, F> fmt::Debug for $name<R, F> {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.debug_struct(stringify!($name))
                    .field("recipe", &self.recipe)
                    .finish_non_exhaustive()
            }
        }
    };
}

hook! {
    /// A recipe plus a closure, from [`Recipe::with_acquire_hook`].
    AcquireHook {
        const HAS_RELEASE_HOOK: bool = R::HAS_RELEASE_HOOK;

        #[inline]
        fn on_acquire(&mut self, object: &mut T) {
            self.recipe.on_acquire(object);
            (self.hook)(object);
        }

        #[inline]
        fn on_release(&mut self, object: &mut T) {
            self.recipe.on_release(object);
        }
    }
}

hook! {
    /// A recipe plus a closure, from [`Recipe::with_release_hook`].
    ReleaseHook {
        #[inline]
        fn on_acquire(&mut self, object: &mut T) {
            self.recipe.on_acquire(object);
        }

        #[inline]
        fn on_release(&mut self, object: &mut T) {
            self.recipe.on_release(object);
            (self.hook)(object);
        }
    }
}
