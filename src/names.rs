use core::hash::{BuildHasher, Hash};

/// The hash behind the name tables. Its seed is fixed, as the crate reads no global or random
/// state; nothing iterates those tables, so no order depends on it.
#[inline]
pub(crate) fn hash_name(name: impl Hash) -> u64 {
    foldhash::fast::FixedState::default().hash_one(name)
}
