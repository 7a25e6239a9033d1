use scopeguard::{ScopeGuard, guard};

use super::books::Books;
use crate::store::PoolStore;
use crate::unwind::finish_despite_panic;
use crate::{CapacityError, Recipe};

/// A pool without its tag. It is a type of its own because it runs hooks when dropped, and the
/// tag could not change if `Pool` did that.
pub(super) struct Engine<T, R: Recipe<T>> {
    pub(super) store: PoolStore<T>,
    pub(super) recipe: R,
    pub(super) books: Books,
}

impl<T, R: Recipe<T>> Engine<T, R> {
    pub(super) fn new(recipe: R) -> Self {
        let books = Books::new(recipe.weights(), recipe.is_pooled());
        Self { store: PoolStore::new(), recipe, books }
    }

    pub(super) fn try_extend_to(&mut self, storage: usize) -> Result<(), CapacityError> {
        self.store.try_allocate(storage)?;
        self.books.try_reserve(storage)?;
        self.store.try_extend_to(storage)
    }
}

impl<T, R: Recipe<T>> Drop for Engine<T, R> {
    fn drop(&mut self) {
        if R::HAS_RELEASE_HOOK {
            finish_despite_panic(self, |this| this.retain(|_, _| false));
        }
    }
}

impl<T: Clone, R: Recipe<T> + Clone> Clone for Engine<T, R> {
    fn clone(&self) -> Self {
        let mut books = Books::new(&[], true);
        books.copy_from(&self.books, self.store.storage());
        Self { store: self.store.clone(), recipe: self.recipe.clone(), books }
    }

    fn clone_from(&mut self, source: &Self) {
        // Half-copied objects match neither side's books, so a panic destroys them.
        let mut this = guard(self, |this| {
            this.books = Books::new(this.recipe.weights(), this.recipe.is_pooled())
                .with_settings_of(&this.books);
            this.store.destroy_all();
        });
        this.recipe.clone_from(&source.recipe);
        this.store.clone_from(&source.store);
        this.books.copy_from(&source.books, source.store.storage());
        ScopeGuard::into_inner(this);
    }
}
