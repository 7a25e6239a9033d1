use alloc::string::String;
use alloc::vec::Vec;

/// Names a scene made of a base and a set of sub-scenes.
///
/// The set is what counts: sub-scenes are sorted by name, and load and merge in that order, once
/// each. With none, the key is the same entry as the plain name.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct SceneKey {
    base: String,
    parts: Vec<String>,
}

impl SceneKey {
    /// The key of `base` merged with `parts`. It sorts the parts.
    ///
    /// ```
    /// # use spawnpool::SceneKey;
    /// let key = SceneKey::merged("field", ["map", "hud", "map"]);
    /// assert_eq!(key.parts(), ["hud", "map"]);
    /// ```
    pub fn merged(
        base: impl Into<String>,
        parts: impl IntoIterator<Item = impl Into<String>>,
    ) -> Self {
        Self::from_parts(base.into(), parts.into_iter().map(Into::into).collect())
    }

    pub(crate) fn from_parts(base: String, mut parts: Vec<String>) -> Self {
        parts.sort_unstable();
        parts.dedup();
        Self { base, parts }
    }

    /// The base scene's name. O(1).
    pub fn base(&self) -> &str {
        &self.base
    }

    /// The sub-scenes' names, sorted. O(1).
    pub fn parts(&self) -> &[String] {
        &self.parts
    }

    /// Loads the base, then loads each sub-scene and merges it in. It touches no cache, so it can
    /// run on another thread. It calls `load` once for each name.
    ///
    /// ```
    /// # use spawnpool::SceneKey;
    /// let key = SceneKey::merged("field", ["map", "hud"]);
    /// let load = |name: &str| Ok::<_, ()>(vec![name.to_owned()]);
    /// assert_eq!(key.load(load, |base, part| base.extend(part))?, ["field", "hud", "map"]);
    /// # Ok::<(), ()>(())
    /// ```
    ///
    /// # Errors
    /// Passes on the first error from `load`.
    pub fn load<S, E>(
        &self,
        mut load: impl FnMut(&str) -> Result<S, E>,
        mut merge: impl FnMut(&mut S, S),
    ) -> Result<S, E> {
        let mut scene = load(&self.base)?;
        for part in &self.parts {
            merge(&mut scene, load(part)?);
        }
        Ok(scene)
    }
}

/// A plain name or a [`SceneKey`], borrowed. Cache methods take `impl Into<SceneName>`, so pass
/// either.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct SceneName<'a> {
    base: &'a str,
    parts: &'a [String],
}

impl SceneName<'_> {
    pub(super) fn to_key(self) -> SceneKey {
        SceneKey { base: self.base.into(), parts: self.parts.into() }
    }
}

impl<'a> From<&'a str> for SceneName<'a> {
    fn from(base: &'a str) -> Self {
        Self { base, parts: &[] }
    }
}

impl<'a> From<&'a String> for SceneName<'a> {
    fn from(base: &'a String) -> Self {
        base.as_str().into()
    }
}

impl<'a> From<&'a SceneKey> for SceneName<'a> {
    fn from(key: &'a SceneKey) -> Self {
        Self { base: &key.base, parts: &key.parts }
    }
}
