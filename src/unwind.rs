use scopeguard::{ScopeGuard, guard};

/// Runs `work`, and if that panics runs it once more while unwinding, to finish what is left.
#[inline]
pub(crate) fn finish_despite_panic<S>(state: S, work: impl Fn(&mut S)) {
    let mut state = guard(state, |mut state| work(&mut state));
    work(&mut state);
    ScopeGuard::into_inner(state);
}
