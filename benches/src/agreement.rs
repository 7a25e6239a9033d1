//! The check that a row's contenders do the same work.

use std::cell::OnceCell;
use std::rc::Rc;

/// Shared by the contenders of one row. Each reports a digest of its state after the same warm-up.
#[derive(Clone, Default)]
pub struct Agreement(Rc<OnceCell<(&'static str, u64)>>);

impl Agreement {
    /// Panics if an earlier contender reported another digest.
    pub fn confirm(&self, name: &'static str, digest: u64) {
        let &(first, expected) = self.0.get_or_init(|| (name, digest));
        assert_eq!(digest, expected, "{name} and {first} did different work");
    }
}

/// Folds one object's fields into a number.
pub fn digest_of(fields: impl IntoIterator<Item = u64>) -> u64 {
    fields.into_iter().fold(1, |digest, field| {
        (digest ^ field).wrapping_mul(0x9e37_79b9_7f4a_7c15).rotate_left(29)
    })
}

/// Joins objects' digests so that their order does not matter: each container has its own.
pub fn in_any_order(digests: impl Iterator<Item = u64>) -> u64 {
    digests.fold(0, u64::wrapping_add)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    #[should_panic(expected = "second and first did different work")]
    fn another_digest_is_refused() {
        let agreement = Agreement::default();
        agreement.confirm("first", digest_of([1, 2]));
        agreement.clone().confirm("second", digest_of([2, 1]));
    }
}
