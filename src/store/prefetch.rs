//! Hints that bring memory into the cache before it is needed.

/// Prefetches a value that is about to be overwritten. The processor finishes writes in order, so
/// their cache misses would otherwise be served one after another.
#[inline(always)]
pub(super) fn prefetch_whole<T>(value: *const T) {
    const LINE: usize = 64;
    if IS_USEFUL {
        let (start, size) = (value.cast::<u8>(), size_of::<T>().min(4 * LINE));
        (0..size).step_by(LINE).for_each(|offset| prefetch(start.wrapping_add(offset)));
        if size > 16 {
            prefetch(start.wrapping_add(size - 1));
        }
    }
}

/// Other targets have no stable prefetch in Rust 1.85, and in a debug build it is a slow call.
pub(super) const IS_USEFUL: bool = cfg!(all(target_arch = "x86_64", not(debug_assertions)));

#[inline(always)]
pub(super) fn prefetch<T>(address: *const T) {
    #[cfg(all(target_arch = "x86_64", target_feature = "sse"))]
    // SAFETY: SSE is enabled, and a prefetch of any address is only a hint.
    unsafe {
        core::arch::x86_64::_mm_prefetch(address.cast(), core::arch::x86_64::_MM_HINT_T0);
    }
    let _ = address;
}
