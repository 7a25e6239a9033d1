//! Replacing a container with a copy of itself, exact or aged.

use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value as Json;

use super::dice::{Dice, Selection};
use super::lives::LAST_LIFE;

#[derive(Clone, Copy, Debug)]
pub enum CopyBy {
    Clone,
    CloneFrom,
    Json,
    Postcard,
}

impl CopyBy {
    pub fn new(dice: &mut Dice) -> Self {
        dice.choose(&[Self::Clone, Self::CloneFrom, Self::CloneFrom, Self::Json, Self::Postcard])
    }

    /// Replaces `container` with a copy. `spare` keeps an older state, for `clone_from` to
    /// overwrite.
    pub fn swap<C: Clone + Serialize + DeserializeOwned>(self, container: &mut C, spare: &mut C) {
        match self {
            Self::Clone => *spare = container.clone(),
            Self::CloneFrom => spare.clone_from(container),
            Self::Json => {
                *spare = serde_json::from_slice(&serde_json::to_vec(container).unwrap()).unwrap()
            }
            Self::Postcard => {
                *spare = postcard::from_bytes(&postcard::to_stdvec(container).unwrap()).unwrap()
            }
        }
        std::mem::swap(container, spare);
    }
}

/// An edit to a save that ages some of the slots that are not live.
#[derive(Clone, Copy, Debug)]
pub struct Wear {
    slots: Selection,
    age: Age,
}

#[derive(Clone, Copy, Debug)]
enum Age {
    /// From 0 to 3 lives are left.
    NearlyRetired,
    /// Neighbours differ by a few lives, so that a shrink has to fold them.
    Uneven,
}

impl Wear {
    pub fn new(dice: &mut Dice) -> Self {
        Self { slots: dice.selection(), age: dice.choose(&[Age::NearlyRetired, Age::Uneven]) }
    }

    pub fn apply<C: Serialize + DeserializeOwned>(
        self,
        container: &C,
        may_age: impl Fn(usize) -> bool,
    ) -> C {
        let mut json = serde_json::to_value(container).unwrap();
        self.edit(&mut json, &may_age);
        serde_json::from_value(json).unwrap()
    }

    fn edit(self, json: &mut Json, may_age: &dyn Fn(usize) -> bool) {
        let generations = json.get_mut("generations").and_then(Json::as_array_mut);
        for (slot, generation) in generations.into_iter().flatten().enumerate() {
            let (old, worn_out) = (generation.as_u64().unwrap(), u64::from(LAST_LIFE) + 1);
            if old % 2 == 0 && self.slots.has(slot) && may_age(slot) {
                let aged = match self.age {
                    Age::NearlyRetired => worn_out - 2 * (slot as u64 % 4),
                    Age::Uneven => old + 2 * (slot as u64 % 7),
                };
                *generation = aged.clamp(old, worn_out).into();
            }
        }
        match json {
            Json::Array(items) => items.iter_mut().for_each(|item| self.edit(item, may_age)),
            Json::Object(fields) => fields.values_mut().for_each(|field| self.edit(field, may_age)),
            _ => {}
        }
    }
}
