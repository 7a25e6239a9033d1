//! Reads a JSON value as serde_json would, but after an error skips to the value's end, so that
//! the version behind it can still be read.
//!
//! Asked for one type, serde_json stops in front of a list or map that it finds instead, and
//! nothing can move it on. So this reader asks for any type, and lets the visitor refuse it. Floats
//! and 128-bit integers are the exception: they are exact only when asked for by type.

use core::fmt;
use core::marker::PhantomData;

use serde::de::value::{BorrowedStrDeserializer, MapAccessDeserializer, StrDeserializer};
use serde::de::{DeserializeSeed, Error, IgnoredAny, MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer};

use super::erased::{Elements, Entries, Failure, Found, Hint, Seed, Sink, Source};

/// Like `next_value`. In JSON, the next key can be read after an error.
pub(super) fn next_value<'de, A: MapAccess<'de>, T: Deserialize<'de>>(
    fields: &mut A,
) -> Result<T, A::Error> {
    // Other formats may read a value differently when they are not told its type.
    if !core::any::type_name::<A::Error>().starts_with("serde_json::") {
        return fields.next_value();
    }
    let value = with_seed(PhantomData, Place::Value, |seed| fields.next_value_seed(seed))?;
    value.ok_or_else(|| Error::custom("a key has no value"))
}

#[derive(Clone, Copy, PartialEq)]
enum Place {
    Key,
    Value,
}

/// Gives `read` an erased form of `seed`. Returns what the seed made, if `read` used it.
fn with_seed<'de, S: DeserializeSeed<'de>, E>(
    seed: S,
    place: Place,
    read: impl FnOnce(Seed<'_, 'de>) -> Result<(), E>,
) -> Result<Option<S::Value>, E> {
    let (mut seed, mut value) = (Some(seed), None);
    read(Seed(&mut |source| {
        value = seed.take().map(|seed| seed.deserialize(Reader { source, place })).transpose()?;
        Ok(())
    }))?;
    Ok(value)
}

struct Reader<'a, 'de> {
    source: &'a mut dyn Source<'de>,
    place: Place,
}

/// The types that serde_json would have converted to, had it been asked for them.
#[derive(Clone, Copy, PartialEq)]
enum Conversion {
    None,
    Enum,
    QuotedInteger,
}

impl<'de> Reader<'_, 'de> {
    fn read<V: Visitor<'de>>(
        self,
        hint: Hint,
        conversion: Conversion,
        visitor: V,
    ) -> Result<V::Value, Failure> {
        let mut sink = Typed { visitor: Some(visitor), value: None, place: self.place, conversion };
        self.source.read(hint, &mut sink)?;
        Ok(sink.value.expect("a read that succeeds has visited"))
    }
}

macro_rules! read_with_hint {
    ($($method:ident => $hint:ident,)*) => {$(
        fn $method<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Failure> {
            self.read(Hint::$hint, Conversion::None, visitor)
        }
    )*};
}

macro_rules! read_integer {
    ($($method:ident)*) => {$(
        fn $method<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Failure> {
            let is_key = self.place == Place::Key;
            let conversion = if is_key { Conversion::QuotedInteger } else { Conversion::None };
            self.read(Hint::Any, conversion, visitor)
        }
    )*};
}

impl<'de> Deserializer<'de> for Reader<'_, 'de> {
    type Error = Failure;

    read_with_hint! {
        deserialize_any => Any,
        deserialize_f32 => F32,
        deserialize_f64 => F64,
        deserialize_i128 => I128,
        deserialize_u128 => U128,
        deserialize_bytes => Bytes,
        deserialize_byte_buf => Bytes,
        deserialize_option => Option,
        deserialize_ignored_any => Ignored,
    }

    read_integer! {
        deserialize_i8 deserialize_i16 deserialize_i32 deserialize_i64
        deserialize_u8 deserialize_u16 deserialize_u32 deserialize_u64
    }

    serde::forward_to_deserialize_any! {
        char str string unit unit_struct seq tuple tuple_struct map struct identifier
    }

    fn deserialize_bool<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Failure> {
        let hint = if self.place == Place::Key { Hint::Bool } else { Hint::Any };
        self.read(hint, Conversion::None, visitor)
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(
        self,
        name: &'static str,
        visitor: V,
    ) -> Result<V::Value, Failure> {
        self.read(Hint::Newtype(name), Conversion::None, visitor)
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        _: &'static str,
        _: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Failure> {
        self.read(Hint::Any, Conversion::Enum, visitor)
    }
}

struct Typed<'de, V: Visitor<'de>> {
    visitor: Option<V>,
    value: Option<V::Value>,
    place: Place,
    conversion: Conversion,
}

impl<'de, V: Visitor<'de>> Sink<'de> for Typed<'de, V> {
    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.visitor.as_ref().map_or(Ok(()), |visitor| visitor.expecting(f))
    }

    fn accept(&mut self, found: Found<'_, 'de>) -> Result<(), Failure> {
        let visitor = self.visitor.take().expect("a visitor is used once");
        let (place, is_enum) = (self.place, self.conversion == Conversion::Enum);
        self.value = Some(match found {
            Found::Str(text) | Found::BorrowedStr(text)
                if self.conversion == Conversion::QuotedInteger =>
            {
                visit_quoted_integer(text, visitor)
            }
            Found::Str(text) if is_enum => visitor.visit_enum(StrDeserializer::new(text)),
            Found::BorrowedStr(text) if is_enum => {
                visitor.visit_enum(BorrowedStrDeserializer::new(text))
            }
            Found::Bool(value) => visitor.visit_bool(value),
            Found::I64(value) => visitor.visit_i64(value),
            Found::U64(value) => visitor.visit_u64(value),
            Found::I128(value) => visitor.visit_i128(value),
            Found::U128(value) => visitor.visit_u128(value),
            Found::F64(value) => visitor.visit_f64(value),
            Found::Str(text) => visitor.visit_str(text),
            Found::BorrowedStr(text) => visitor.visit_borrowed_str(text),
            Found::Bytes(bytes) => visitor.visit_bytes(bytes),
            Found::BorrowedBytes(bytes) => visitor.visit_borrowed_bytes(bytes),
            Found::Unit => visitor.visit_unit(),
            Found::None => visitor.visit_none(),
            Found::Some(source) => visitor.visit_some(Reader { source, place }),
            Found::Newtype(source) => visitor.visit_newtype_struct(Reader { source, place }),
            Found::Seq(elements) => {
                let mut list = List(elements);
                let value = visitor.visit_seq(&mut list);
                finish(value, list.skip_rest())
            }
            Found::Map(entries) => {
                let mut map = Map { entries, value_is_due: false };
                let value = match is_enum {
                    true => visitor.visit_enum(MapAccessDeserializer::new(&mut map)),
                    false => visitor.visit_map(&mut map),
                };
                finish(value, map.skip_rest())
            }
        }?);
        Ok(())
    }
}

fn visit_quoted_integer<'de, V: Visitor<'de>>(text: &str, visitor: V) -> Result<V::Value, Failure> {
    match (text.parse(), text.parse()) {
        (Ok(unsigned), _) => visitor.visit_u64(unsigned),
        (_, Ok(signed)) => visitor.visit_i64(signed),
        _ => Err(Error::custom("invalid value: expected key to be a number in quotes")),
    }
}

/// The first error wins. A visitor that succeeds must have left nothing to skip.
fn finish<T>(value: Result<T, Failure>, skipped_any: Result<bool, Failure>) -> Result<T, Failure> {
    let value = value?;
    if skipped_any? { Err(Error::custom("trailing characters")) } else { Ok(value) }
}

struct List<'a, 'de>(&'a mut dyn Elements<'de>);

impl List<'_, '_> {
    fn skip_rest(&mut self) -> Result<bool, Failure> {
        let mut skipped_any = false;
        while self.next_element::<IgnoredAny>()?.is_some() {
            skipped_any = true;
        }
        Ok(skipped_any)
    }
}

impl<'de> SeqAccess<'de> for List<'_, 'de> {
    type Error = Failure;

    fn next_element_seed<S: DeserializeSeed<'de>>(
        &mut self,
        seed: S,
    ) -> Result<Option<S::Value>, Failure> {
        with_seed(seed, Place::Value, |seed| self.0.element(seed))
    }
}

struct Map<'a, 'de> {
    entries: &'a mut dyn Entries<'de>,
    value_is_due: bool,
}

impl Map<'_, '_> {
    fn skip_rest(&mut self) -> Result<bool, Failure> {
        let mut skipped_any = false;
        while self.value_is_due || self.next_key::<IgnoredAny>()?.is_some() {
            self.next_value::<IgnoredAny>()?;
            skipped_any = true;
        }
        Ok(skipped_any)
    }
}

impl<'de> MapAccess<'de> for Map<'_, 'de> {
    type Error = Failure;

    fn next_key_seed<S: DeserializeSeed<'de>>(
        &mut self,
        seed: S,
    ) -> Result<Option<S::Value>, Failure> {
        let key = with_seed(seed, Place::Key, |seed| self.entries.key(seed));
        // A key that was refused has a value too.
        self.value_is_due = !matches!(key, Ok(None));
        key
    }

    fn next_value_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<S::Value, Failure> {
        self.value_is_due = false;
        let value = with_seed(seed, Place::Value, |seed| self.entries.value(seed))?;
        value.ok_or_else(|| Error::custom("a key has no value"))
    }
}
