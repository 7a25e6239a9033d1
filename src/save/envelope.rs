//! The version around every save. It is judged before the state is parsed, since a newer state may
//! not parse. Its key also sorts first, so that holds for JSON with sorted keys too.

use core::fmt;
use core::marker::PhantomData;

use serde::de::{Error, IgnoredAny, MapAccess, SeqAccess, Visitor};
use serde::ser::SerializeStruct;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::LoadError;

/// The format version that this release writes and reads.
pub const FORMAT_VERSION: u32 = 1;

const NAME: &str = "Save";
const VERSION: &str = "format_version";
const STATE: &str = "state";

pub(super) fn serialize<S: Serializer>(
    state: &impl Serialize,
    serializer: S,
) -> Result<S::Ok, S::Error> {
    let mut save = serializer.serialize_struct(NAME, 2)?;
    save.serialize_field(VERSION, &FORMAT_VERSION)?;
    save.serialize_field(STATE, state)?;
    save.end()
}

/// The state, or the version that kept it from being read.
pub(super) struct Envelope<State>(Result<State, u32>);

impl<State> Envelope<State> {
    pub(super) fn open(self) -> Result<State, LoadError> {
        self.0.map_err(LoadError::Version)
    }
}

impl<'de, State: Deserialize<'de>> Deserialize<'de> for Envelope<State> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_struct(NAME, &[VERSION, STATE], Opener(PhantomData))
    }
}

#[derive(Deserialize)]
#[serde(field_identifier, rename_all = "snake_case")]
enum Field {
    FormatVersion,
    State,
    #[serde(other)]
    Other,
}

struct Opener<State>(PhantomData<State>);

impl<'de, State: Deserialize<'de>> Visitor<'de> for Opener<State> {
    type Value = Envelope<State>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a spawnpool save")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut fields: A) -> Result<Self::Value, A::Error> {
        let version = fields.next_element()?.ok_or_else(|| Error::missing_field(VERSION))?;
        if version != FORMAT_VERSION {
            // Not a serde error, whose message postcard would discard.
            return Ok(Envelope(Err(version)));
        }
        Ok(Envelope(Ok(fields.next_element()?.ok_or_else(|| Error::missing_field(STATE))?)))
    }

    fn visit_map<A: MapAccess<'de>>(self, mut fields: A) -> Result<Self::Value, A::Error> {
        let (mut has_version, mut state) = (false, None);
        while let Some(field) = fields.next_key()? {
            match field {
                Field::FormatVersion => match fields.next_value()? {
                    FORMAT_VERSION => has_version = true,
                    version => return Err(Error::custom(LoadError::Version(version))),
                },
                Field::State if state.is_some() => return Err(Error::duplicate_field(STATE)),
                Field::State => state = Some(fields.next_value()?),
                Field::Other => drop(fields.next_value::<IgnoredAny>()?),
            }
        }
        if !has_version {
            return Err(Error::missing_field(VERSION));
        }
        Ok(Envelope(Ok(state.ok_or_else(|| Error::missing_field(STATE))?)))
    }
}
