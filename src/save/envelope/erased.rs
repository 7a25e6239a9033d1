//! Serde's reading traits as trait objects, for JSON's data model.
//!
//! An adaptor that was generic over the deserializer would wrap itself again at each nested save,
//! and a type that holds an arena of its own kind would then fail to compile.

use alloc::string::{String, ToString};
use core::fmt;

use serde::Deserializer;
use serde::de::{DeserializeSeed, Error, Expected, MapAccess, SeqAccess, Unexpected, Visitor};

/// The `deserialize_*` method to call.
#[derive(Clone, Copy)]
pub(super) enum Hint {
    Any,
    Bool,
    F32,
    F64,
    I128,
    U128,
    Bytes,
    Option,
    Newtype(&'static str),
    Ignored,
}

/// The `visit_*` method that was called, and its argument.
pub(super) enum Found<'a, 'de> {
    Bool(bool),
    I64(i64),
    U64(u64),
    I128(i128),
    U128(u128),
    F64(f64),
    Str(&'a str),
    BorrowedStr(&'de str),
    Bytes(&'a [u8]),
    BorrowedBytes(&'de [u8]),
    Unit,
    None,
    Some(&'a mut dyn Source<'de>),
    Newtype(&'a mut dyn Source<'de>),
    Seq(&'a mut dyn Elements<'de>),
    Map(&'a mut dyn Entries<'de>),
}

/// A `Visitor` that keeps the value it makes.
pub(super) trait Sink<'de> {
    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result;
    fn accept(&mut self, found: Found<'_, 'de>) -> Result<(), Failure>;
}

/// A `Deserializer`, which can be read once.
pub(super) trait Source<'de> {
    fn read(&mut self, hint: Hint, sink: &mut dyn Sink<'de>) -> Result<(), Failure>;
}

/// A `DeserializeSeed` that keeps the value it makes.
pub(super) struct Seed<'a, 'de>(
    pub(super) &'a mut dyn FnMut(&mut dyn Source<'de>) -> Result<(), Failure>,
);

/// A `SeqAccess`. It leaves the seed unused at the end.
pub(super) trait Elements<'de> {
    fn element(&mut self, seed: Seed<'_, 'de>) -> Result<(), Failure>;
}

/// A `MapAccess`. It leaves the key's seed unused at the end.
pub(super) trait Entries<'de> {
    fn key(&mut self, seed: Seed<'_, 'de>) -> Result<(), Failure>;
    fn value(&mut self, seed: Seed<'_, 'de>) -> Result<(), Failure>;
}

/// The text of an error.
#[derive(Debug)]
pub(super) struct Failure(String);

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl serde::de::StdError for Failure {}

impl Error for Failure {
    fn custom<T: fmt::Display>(message: T) -> Self {
        Self(message.to_string())
    }

    fn invalid_type(found: Unexpected<'_>, expected: &dyn Expected) -> Self {
        let found = if found == Unexpected::Unit { Unexpected::Other("null") } else { found };
        Self::custom(format_args!("invalid type: {found}, expected {expected}"))
    }
}

/// A part of the format's own reader, behind the traits above.
struct Native<T, E> {
    part: T,
    first_error: Option<E>,
}

impl<T, E: Error> Native<T, E> {
    /// Passes on the format's own error where there is one, as it tells a caller more than text.
    fn lend(part: T, work: impl FnOnce(&mut Self) -> Result<(), Failure>) -> Result<(), E> {
        let mut native = Self { part, first_error: None };
        work(&mut native).map_err(|failure| {
            let own = native.first_error.filter(|error| error.to_string() == failure.0);
            own.unwrap_or_else(|| E::custom(failure))
        })
    }

    fn call<R>(&mut self, work: impl FnOnce(&mut T) -> Result<R, E>) -> Result<(), Failure> {
        work(&mut self.part).map(drop).map_err(|error| {
            let failure = Failure::custom(&error);
            self.first_error.get_or_insert(error);
            failure
        })
    }
}

impl<'de> DeserializeSeed<'de> for Seed<'_, 'de> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<(), D::Error> {
        Native::lend(Some(deserializer), |source| self.0(source))
    }
}

impl<'de, D: Deserializer<'de>> Source<'de> for Native<Option<D>, D::Error> {
    fn read(&mut self, hint: Hint, sink: &mut dyn Sink<'de>) -> Result<(), Failure> {
        let deserializer = self.part.take().expect("a source is read once");
        let visitor = SinkVisitor(sink);
        self.call(|_| match hint {
            Hint::Any => deserializer.deserialize_any(visitor),
            Hint::Bool => deserializer.deserialize_bool(visitor),
            Hint::F32 => deserializer.deserialize_f32(visitor),
            Hint::F64 => deserializer.deserialize_f64(visitor),
            Hint::I128 => deserializer.deserialize_i128(visitor),
            Hint::U128 => deserializer.deserialize_u128(visitor),
            Hint::Bytes => deserializer.deserialize_bytes(visitor),
            Hint::Option => deserializer.deserialize_option(visitor),
            Hint::Newtype(name) => deserializer.deserialize_newtype_struct(name, visitor),
            Hint::Ignored => deserializer.deserialize_ignored_any(visitor),
        })
    }
}

impl<'de, A: SeqAccess<'de>> Elements<'de> for Native<A, A::Error> {
    fn element(&mut self, seed: Seed<'_, 'de>) -> Result<(), Failure> {
        self.call(|elements| elements.next_element_seed(seed))
    }
}

impl<'de, A: MapAccess<'de>> Entries<'de> for Native<A, A::Error> {
    fn key(&mut self, seed: Seed<'_, 'de>) -> Result<(), Failure> {
        self.call(|entries| entries.next_key_seed(seed))
    }

    fn value(&mut self, seed: Seed<'_, 'de>) -> Result<(), Failure> {
        self.call(|entries| entries.next_value_seed(seed))
    }
}

struct SinkVisitor<'a, 'de>(&'a mut dyn Sink<'de>);

macro_rules! visit_as {
    ($($method:ident($($value:ident: $type:ty)?) => $found:expr,)*) => {$(
        fn $method<E: Error>(self $(, $value: $type)?) -> Result<(), E> {
            self.0.accept($found).map_err(E::custom)
        }
    )*};
}

impl<'de> Visitor<'de> for SinkVisitor<'_, 'de> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.expecting(f)
    }

    visit_as! {
        visit_bool(value: bool) => Found::Bool(value),
        visit_i64(value: i64) => Found::I64(value),
        visit_u64(value: u64) => Found::U64(value),
        visit_i128(value: i128) => Found::I128(value),
        visit_u128(value: u128) => Found::U128(value),
        visit_f64(value: f64) => Found::F64(value),
        visit_str(value: &str) => Found::Str(value),
        visit_borrowed_str(value: &'de str) => Found::BorrowedStr(value),
        visit_bytes(value: &[u8]) => Found::Bytes(value),
        visit_borrowed_bytes(value: &'de [u8]) => Found::BorrowedBytes(value),
        visit_unit() => Found::Unit,
        visit_none() => Found::None,
    }

    fn visit_some<D: Deserializer<'de>>(self, inner: D) -> Result<(), D::Error> {
        Native::lend(Some(inner), |source| self.0.accept(Found::Some(source)))
    }

    fn visit_newtype_struct<D: Deserializer<'de>>(self, inner: D) -> Result<(), D::Error> {
        Native::lend(Some(inner), |source| self.0.accept(Found::Newtype(source)))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, elements: A) -> Result<(), A::Error> {
        Native::lend(elements, |elements| self.0.accept(Found::Seq(elements)))
    }

    fn visit_map<A: MapAccess<'de>>(self, entries: A) -> Result<(), A::Error> {
        Native::lend(entries, |entries| self.0.accept(Found::Map(entries)))
    }
}
