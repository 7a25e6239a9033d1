//! `Box` on mimalloc, in a process whose global allocator is the system's.
#![allow(unsafe_code)]

use std::alloc::{GlobalAlloc, Layout, handle_alloc_error};
use std::ptr::NonNull;

use mimalloc::MiMalloc;

pub struct MiBox<T: Copy>(NonNull<T>);

impl<T: Copy> MiBox<T> {
    #[inline]
    pub fn new(value: T) -> Self {
        const { assert!(size_of::<T>() > 0) };
        let layout = Layout::new::<T>();
        // SAFETY: the layout's size is not zero.
        let memory = NonNull::new(unsafe { MiMalloc.alloc(layout) });
        let memory = memory.unwrap_or_else(|| handle_alloc_error(layout)).cast();
        // SAFETY: the memory is fresh, and laid out for a `T`.
        unsafe { memory.write(value) };
        Self(memory)
    }
}

impl<T: Copy> Drop for MiBox<T> {
    #[inline]
    fn drop(&mut self) {
        // SAFETY: `new` got the memory from this allocator, with this layout.
        unsafe { MiMalloc.dealloc(self.0.as_ptr().cast(), Layout::new::<T>()) };
    }
}
