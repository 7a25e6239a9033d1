use alloc::string::String;
use alloc::vec::Vec;
use core::fmt;
use core::marker::PhantomData;
use core::ops::Deref;

use serde::de::{Error, SeqAccess, Visitor};
use serde::ser::SerializeSeq;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::error::CapacityError;

/// A sequence that, unlike `Vec`, allocates for the elements it has read and never for a declared
/// length. Every element in the format takes at least a byte, so the input bounds the work.
#[derive(Serialize)]
#[serde(transparent)]
pub(crate) struct List<T>(pub(crate) Vec<T>);

impl<T> Default for List<T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<T> Deref for List<T> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        &self.0
    }
}

impl<T> FromIterator<T> for List<T> {
    fn from_iter<I: IntoIterator<Item = T>>(elements: I) -> Self {
        Self(elements.into_iter().collect())
    }
}

impl List<u32> {
    pub(crate) fn of_slots(slots: impl Iterator<Item = usize>) -> Self {
        slots.map(|slot| slot as u32).collect()
    }

    pub(crate) fn slots(&self) -> impl Iterator<Item = usize> {
        self.iter().map(|&slot| slot as usize)
    }
}

impl<'de, T: Deserialize<'de>> Deserialize<'de> for List<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_seq(Collector(PhantomData))
    }
}

struct Collector<T>(PhantomData<T>);

impl<'de, T: Deserialize<'de>> Visitor<'de> for Collector<T> {
    type Value = List<T>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a list")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut elements: A) -> Result<List<T>, A::Error> {
        let mut list = Vec::new();
        while let Some(element) = elements.next_element()? {
            list.try_reserve(1).map_err(|_| Error::custom(CapacityError::OutOfMemory))?;
            list.push(element);
        }
        Ok(List(list))
    }
}

/// A string that, unlike `String`, reports a refused allocation as an error.
pub(crate) struct Text(pub(crate) String);

impl<'de> Deserialize<'de> for Text {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_string(TextVisitor)
    }
}

struct TextVisitor;

impl Visitor<'_> for TextVisitor {
    type Value = Text;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a string")
    }

    fn visit_str<E: Error>(self, text: &str) -> Result<Text, E> {
        let mut owned = String::new();
        owned.try_reserve_exact(text.len()).map_err(|_| E::custom(CapacityError::OutOfMemory))?;
        owned.push_str(text);
        Ok(Text(owned))
    }
}

/// Writes a sequence straight from an iterator, declaring its length as binary formats need.
pub(crate) struct Streamed<F> {
    pub(crate) len: usize,
    pub(crate) elements: F,
}

impl<F: Fn() -> I, I: Iterator<Item: Serialize>> Serialize for Streamed<F> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut list = serializer.serialize_seq(Some(self.len))?;
        (self.elements)().try_for_each(|element| list.serialize_element(&element))?;
        list.end()
    }
}
