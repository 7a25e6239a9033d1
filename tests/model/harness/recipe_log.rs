//! What pools have asked of their recipes. It is kept outside them, so that copies share it.

use std::cell::RefCell;

#[derive(Debug, Default)]
pub struct RecipeLog {
    pub built_kinds: Vec<usize>,
    pub reset_kinds: Vec<usize>,
    pub acquire_hooks: usize,
    /// The id of each object that the release hook saw.
    pub released: Vec<u32>,
}

impl RecipeLog {
    pub fn has_no_hook(&self) -> bool {
        self.reset_kinds.is_empty() && self.acquire_hooks == 0 && self.released.is_empty()
    }
}

thread_local! {
    static LOG: RefCell<RecipeLog> = RefCell::default();
}

pub fn write(entry: impl FnOnce(&mut RecipeLog)) {
    LOG.with_borrow_mut(entry);
}

pub fn take() -> RecipeLog {
    LOG.take()
}
