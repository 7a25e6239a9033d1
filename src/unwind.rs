use scopeguard::{ScopeGuard, guard};

/// Runs `work`, and if that panics runs it once more while unwinding, to finish what is left.
#[inline]
pub(crate) fn finish_despite_panic<S>(state: S, work: impl Fn(&mut S)) {
    let mut state = guard(state, |mut state| work(&mut state));
    work(&mut state);
    ScopeGuard::into_inner(state);
}

/// Calls `undo` if it is dropped, which only a panic should do. Unlike a `ScopeGuard` it is always
/// inlined, so a hot path need not write it to the stack.
pub(crate) struct OnPanic<'a, S, F: FnMut(&mut S)> {
    pub(crate) state: &'a mut S,
    pub(crate) undo: F,
}

impl<S, F: FnMut(&mut S)> Drop for OnPanic<'_, S, F> {
    #[inline(always)]
    fn drop(&mut self) {
        (self.undo)(self.state);
    }
}
