use slotmap::{DefaultKey, Key, KeyData};

use crate::handle::{Handle, MAX_SLOTS};

impl<Tag> Handle<Tag> {
    /// The slotmap key for this handle, to use in slotmap's `SecondaryMap` or `SparseSecondaryMap`.
    /// This crate's own [`SecondaryMap`](crate::SecondaryMap) takes handles as they are. O(1).
    ///
    /// Its index is one higher, because those maps reserve index 0. The null handle, and any with
    /// an index that no container has, gives the null key, which the maps ignore.
    ///
    /// ```
    /// use slotmap::{DefaultKey, SecondaryMap};
    ///
    /// let mut enemies = spawnpool::Arena::new();
    /// let mut burning = SecondaryMap::<DefaultKey, u32>::new();
    /// let bat = enemies.insert("bat");
    /// burning.insert(bat.to_key(), 3);
    ///
    /// enemies.remove(bat);
    /// let imp = enemies.insert("imp");
    /// assert_eq!(burning.get(imp.to_key()), None);
    /// ```
    #[inline]
    pub fn to_key<K: Key>(self) -> K {
        if self.index() < MAX_SLOTS {
            KeyData::from_ffi(self.to_bits() + 1).into()
        } else {
            K::null()
        }
    }

    /// Undoes [`to_key`](Self::to_key). A key that no handle converts to becomes the null handle.
    /// O(1).
    ///
    /// ```
    /// use slotmap::DefaultKey;
    /// use spawnpool::{Arena, Handle};
    ///
    /// let bat = Arena::new().insert("bat");
    /// let key: DefaultKey = bat.to_key();
    /// assert_eq!(Handle::from_key(key), bat);
    /// ```
    #[inline]
    pub fn from_key<K: Key>(key: K) -> Self {
        let handle = Self::from_bits(key.data().as_ffi().wrapping_sub(1));
        handle.filter(|handle| handle.index() < MAX_SLOTS).unwrap_or_default()
    }
}

impl<Tag> From<Handle<Tag>> for DefaultKey {
    #[inline]
    fn from(handle: Handle<Tag>) -> Self {
        handle.to_key()
    }
}

impl<Tag> From<DefaultKey> for Handle<Tag> {
    #[inline]
    fn from(key: DefaultKey) -> Self {
        Self::from_key(key)
    }
}
