//! Serde for handles.
//!
//! Human-readable formats get strings, because a tool whose numbers are doubles rounds a large
//! `u64` to another object's handle, and because a string can be a key in any map. Version 1 wrote
//! numbers there, and those still load.

use core::fmt;
use core::marker::PhantomData;
use core::str::FromStr;

use serde::de::value::{MapAccessDeserializer, SeqAccessDeserializer};
use serde::de::{Error, MapAccess, SeqAccess, Unexpected, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::handle::Handle;
use crate::manager::{PoolHandle, PoolId};

/// As `"3v1"` or `"null"` in a human-readable format, else as the `u64` from [`Handle::to_bits`].
impl<Tag> Serialize for Handle<Tag> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        if serializer.is_human_readable() {
            serializer.collect_str(&format_args!("{self:?}"))
        } else {
            serializer.serialize_u64(self.to_bits())
        }
    }
}

/// Reads either form, and rejects what [`Handle::from_bits`] rejects.
impl<'de, Tag> Deserialize<'de> for Handle<Tag> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        // Tagged and flattened wrappers claim to be human-readable whatever the format, so the
        // binary form arrives through `deserialize_any` too.
        if deserializer.is_human_readable() {
            deserializer.deserialize_any(HandleVisitor(PhantomData))
        } else {
            deserializer.deserialize_u64(HandleVisitor(PhantomData))
        }
    }
}

struct HandleVisitor<Tag>(PhantomData<Tag>);

impl<Tag> Visitor<'_> for HandleVisitor<Tag> {
    type Value = Handle<Tag>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a handle such as \"3v1\"")
    }

    fn visit_u64<E: Error>(self, bits: u64) -> Result<Handle<Tag>, E> {
        checked(bits)
    }

    /// TOML has only signed numbers.
    fn visit_i64<E: Error>(self, bits: i64) -> Result<Handle<Tag>, E> {
        checked(bits.try_into().map_err(|_| E::invalid_value(Unexpected::Signed(bits), &self))?)
    }

    fn visit_str<E: Error>(self, text: &str) -> Result<Handle<Tag>, E> {
        // A number is a version 1 map key, which JSON and TOML put in quotes.
        let bits = parse_bits(text).or_else(|| parse_digits(text));
        checked(bits.ok_or_else(|| E::invalid_value(Unexpected::Str(text), &self))?)
    }
}

fn checked<Tag, E: Error>(bits: u64) -> Result<Handle<Tag>, E> {
    let (index, generation) = (bits as u32, bits >> 32);
    Handle::from_bits(bits).ok_or_else(|| {
        E::custom(format_args!("no handle has generation {generation} at index {index}"))
    })
}

/// Reads what `Debug` prints.
fn parse_bits(text: &str) -> Option<u64> {
    if text == "null" {
        return Some(Handle::<()>::null().to_bits());
    }
    let (index, generation) = text.split_once('v')?;
    let (index, generation): (u32, u32) = (parse_digits(index)?, parse_digits(generation)?);
    Some(u64::from(generation) << 32 | u64::from(index))
}

/// Unlike `parse`, refuses a sign.
fn parse_digits<N: FromStr>(text: &str) -> Option<N> {
    text.parse().ok().filter(|_| !text.starts_with('+'))
}

/// As a [`Handle`].
impl Serialize for PoolId {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.0.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for PoolId {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Handle::deserialize(deserializer).map(Self)
    }
}

#[derive(Serialize, Deserialize)]
#[serde(rename = "PoolHandle", bound = "")]
struct PoolHandleRecord<T> {
    pool: PoolId,
    handle: Handle<T>,
}

impl<T> PoolHandleRecord<T> {
    fn join(self) -> PoolHandle<T> {
        self.pool.handle(self.handle)
    }
}

/// As `"0v1/3v1"` in a human-readable format, else as a struct of `pool` and `handle`.
impl<T> Serialize for PoolHandle<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        if serializer.is_human_readable() {
            serializer.collect_str(&format_args!("{self:?}"))
        } else {
            PoolHandleRecord { pool: self.pool(), handle: self.handle() }.serialize(serializer)
        }
    }
}

/// Reads either form.
impl<'de, T> Deserialize<'de> for PoolHandle<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        if deserializer.is_human_readable() {
            deserializer.deserialize_any(PoolHandleVisitor(PhantomData))
        } else {
            PoolHandleRecord::deserialize(deserializer).map(PoolHandleRecord::join)
        }
    }
}

struct PoolHandleVisitor<T>(PhantomData<T>);

impl<'de, T> Visitor<'de> for PoolHandleVisitor<T> {
    type Value = PoolHandle<T>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a pool handle such as \"0v1/3v1\"")
    }

    fn visit_str<E: Error>(self, text: &str) -> Result<PoolHandle<T>, E> {
        let (pool, handle) = text
            .split_once('/')
            .and_then(|(pool, handle)| parse_bits(pool).zip(parse_bits(handle)))
            .ok_or_else(|| E::invalid_value(Unexpected::Str(text), &self))?;
        Ok(PoolId(checked(pool)?).handle(checked(handle)?))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, fields: A) -> Result<PoolHandle<T>, A::Error> {
        PoolHandleRecord::deserialize(SeqAccessDeserializer::new(fields))
            .map(PoolHandleRecord::join)
    }

    fn visit_map<A: MapAccess<'de>>(self, fields: A) -> Result<PoolHandle<T>, A::Error> {
        PoolHandleRecord::deserialize(MapAccessDeserializer::new(fields))
            .map(PoolHandleRecord::join)
    }
}
