//! slotmap's `SecondaryMap` of ids, under this crate's handles.

use slotmap::{DefaultKey, Key, KeyData, SecondaryMap};
use spawnpool::{Handle, MAX_SLOTS};

use super::super::lives::forge;

#[derive(Default)]
pub struct Oracle(pub SecondaryMap<DefaultKey, u32>);

/// slotmap keeps slot 0 for itself. A handle that no container could issue counts as null.
pub fn key<Tag>(handle: Handle<Tag>) -> DefaultKey {
    match handle.index() < MAX_SLOTS {
        true => KeyData::from_ffi(handle.to_bits() + 1).into(),
        false => DefaultKey::null(),
    }
}

impl Oracle {
    pub fn get<Tag>(&self, handle: Handle<Tag>) -> Option<u32> {
        self.0.get(key(handle)).copied()
    }

    pub fn entries<Tag>(&self) -> impl Iterator<Item = (Handle<Tag>, u32)> {
        self.0.iter().map(|(key, &id)| (handle(key), id))
    }

    /// Returns how many entries it dropped.
    pub fn retain<Tag>(&mut self, mut keep: impl FnMut(Handle<Tag>) -> bool) -> usize {
        let before = self.0.len();
        self.0.retain(|key, _| keep(handle(key)));
        before - self.0.len()
    }
}

fn handle<Tag>(key: DefaultKey) -> Handle<Tag> {
    let bits = key.data().as_ffi();
    forge(bits as u32 as usize - 1, (bits >> 32) as u32)
}
