//! Serde for recipes.

use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::recipe::{FromFn, Hooked, Prefab};
use crate::record::List;

#[derive(Serialize, Deserialize)]
#[serde(rename = "Prefab")]
struct PrefabRecord<O> {
    originals: List<(O, u32)>,
    pooled: bool,
}

impl<T: Serialize> Serialize for Prefab<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let originals = self.originals.iter().zip(self.weights.iter().copied()).collect();
        PrefabRecord { originals, pooled: self.pooled }.serialize(serializer)
    }
}

impl<'de, T: Deserialize<'de>> Deserialize<'de> for Prefab<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let PrefabRecord { originals, pooled } = PrefabRecord::deserialize(deserializer)?;
        Ok(Self { pooled, ..Self::weighted(originals.0).map_err(Error::custom)? })
    }
}

/// As `()`: closures cannot be saved.
impl<Build, Reset> Serialize for FromFn<Build, Reset> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_unit()
    }
}

/// As the recipe without its hook.
impl<R: Serialize, F, const ON_RELEASE: bool> Serialize for Hooked<R, F, ON_RELEASE> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.recipe.serialize(serializer)
    }
}
