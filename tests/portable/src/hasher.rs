//! A hasher that gives the same result on every target.

use std::hash::{Hash, Hasher};

/// FNV-1a. It fixes the byte order of `u32` and `u64` only, so anything else that a container
/// writes, such as a `usize`, makes the transcripts differ.
struct PortableHasher(u64);

impl Hasher for PortableHasher {
    fn write(&mut self, bytes: &[u8]) {
        for &byte in bytes {
            self.0 = (self.0 ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3);
        }
    }

    fn write_u32(&mut self, number: u32) {
        self.write(&number.to_le_bytes());
    }

    fn write_u64(&mut self, number: u64) {
        self.write(&number.to_le_bytes());
    }

    fn finish(&self) -> u64 {
        self.0
    }
}

pub fn portable_hash(value: &impl Hash) -> u64 {
    let mut hasher = PortableHasher(0xcbf2_9ce4_8422_2325);
    value.hash(&mut hasher);
    hasher.finish()
}
