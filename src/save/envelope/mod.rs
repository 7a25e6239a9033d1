//! The version around every save. It is judged before the state, since a newer state may not
//! parse. Its key also sorts first, so it stays in front in JSON with sorted keys.

mod erased;
mod skipping;

use alloc::string::ToString;
use core::fmt;
use core::marker::PhantomData;

use serde::de::{DeserializeSeed, Error, IgnoredAny, MapAccess, SeqAccess, Visitor};
use serde::ser::SerializeStruct;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::record::{FORMAT_VERSION, LoadError};

const OLD_VERSION: u32 = 1;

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

/// A save's state, as the record of its version.
///
/// A state that comes before its version is parsed as `New`. So where fields have names, `New`
/// must read version 1 as well.
pub(super) enum Envelope<Old, New> {
    Old(Old),
    New(New),
    /// The format would have discarded an error's text, so the version waits for `open`.
    Unreadable(u32),
}

impl<Old: Into<New>, New> Envelope<Old, New> {
    pub(super) fn open(self) -> Result<New, LoadError> {
        match self {
            Self::Old(state) => Ok(state.into()),
            Self::New(state) => Ok(state),
            Self::Unreadable(version) => Err(LoadError::Version(version)),
        }
    }
}

impl<'de, Old: Deserialize<'de>, New: Deserialize<'de>> Deserialize<'de> for Envelope<Old, New> {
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

struct Opener<Old, New>(PhantomData<(Old, New)>);

impl<'de, Old: Deserialize<'de>, New: Deserialize<'de>> Visitor<'de> for Opener<Old, New> {
    type Value = Envelope<Old, New>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a spawnpool save")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut fields: A) -> Result<Self::Value, A::Error> {
        let state = match fields.next_element()?.ok_or_else(|| Error::missing_field(VERSION))? {
            OLD_VERSION => fields.next_element()?.map(Envelope::Old),
            FORMAT_VERSION => fields.next_element()?.map(Envelope::New),
            version if keeps_text::<A::Error>() => return Err(unreadable(version)),
            version => {
                // The state's length is unknown, so whatever follows the save must fail to parse
                // rather than be read from inside it. The error here is the end of the input.
                _ = fields.next_element_seed(RestOfInput);
                Some(Envelope::Unreadable(version))
            }
        };
        state.ok_or_else(|| Error::missing_field(STATE))
    }

    fn visit_map<A: MapAccess<'de>>(self, mut fields: A) -> Result<Self::Value, A::Error> {
        let (mut version, mut state) = (None, None);
        while let Some(field) = fields.next_key()? {
            match (field, version) {
                (Field::FormatVersion, _) => match fields.next_value()? {
                    found if is_readable(found) => version = Some(found),
                    found => return Err(unreadable(found)),
                },
                (Field::State, _) if state.is_some() => return Err(Error::duplicate_field(STATE)),
                (Field::State, Some(OLD_VERSION)) => {
                    state = Some(Envelope::Old(fields.next_value()?));
                }
                (Field::State, Some(_)) => state = Some(Envelope::New(fields.next_value()?)),
                (Field::State, None) => match skipping::next_value(&mut fields) {
                    Ok(parsed) => state = Some(Envelope::New(parsed)),
                    Err(error) => {
                        let cause = find_version(fields).filter(|&found| !is_readable(found));
                        return Err(cause.map_or(error, unreadable));
                    }
                },
                (Field::Other, _) => drop(fields.next_value::<IgnoredAny>()?),
            }
        }
        version.ok_or_else(|| Error::missing_field(VERSION))?;
        state.ok_or_else(|| Error::missing_field(STATE))
    }
}

fn is_readable(version: u32) -> bool {
    (OLD_VERSION..=FORMAT_VERSION).contains(&version)
}

fn unreadable<E: Error>(version: u32) -> E {
    E::custom(LoadError::Version(version))
}

/// Whether the format's errors show the text that they were made with. postcard's do not.
fn keeps_text<E: Error>() -> bool {
    E::custom(VERSION).to_string().contains(VERSION)
}

/// Looks for the version behind a state that failed to parse, if the format can go on.
fn find_version<'de, A: MapAccess<'de>>(mut fields: A) -> Option<u32> {
    while !matches!(fields.next_key().ok()??, Field::FormatVersion) {
        fields.next_value::<IgnoredAny>().ok()?;
    }
    fields.next_value().ok()
}

/// Reads bytes until the input ends.
struct RestOfInput;

impl<'de> DeserializeSeed<'de> for RestOfInput {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<(), D::Error> {
        deserializer.deserialize_tuple(usize::MAX, self)
    }
}

impl<'de> Visitor<'de> for RestOfInput {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("the state of a save")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut bytes: A) -> Result<(), A::Error> {
        while bytes.next_element::<u8>()?.is_some() {}
        Ok(())
    }
}
