//! A recipe that saves as `()`. TOML cannot write that, so readable formats leave the field out.

use core::fmt;

use serde::de::value::{self, UnitDeserializer};
use serde::ser::Impossible;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

/// Whether `value` serialises as `()` or as a unit struct.
pub(super) fn is_unit(value: &impl Serialize) -> bool {
    value.serialize(UnitProbe).is_ok()
}

/// What stands in for a missing field, if `T` can be read from `()`.
pub(super) fn from_unit<'de, T: Deserialize<'de>>() -> Option<T> {
    T::deserialize(UnitDeserializer::<value::Error>::new()).ok()
}

/// Reads a field that is there. The `Option` is not part of the format.
pub(super) fn deserialize<'de, T: Deserialize<'de>, D: Deserializer<'de>>(
    deserializer: D,
) -> Result<Option<T>, D::Error> {
    T::deserialize(deserializer).map(Some)
}

/// Writes a field that was not left out.
pub(super) fn serialize<T: Serialize, S: Serializer>(
    field: &Option<T>,
    serializer: S,
) -> Result<S::Ok, S::Error> {
    match field {
        Some(value) => value.serialize(serializer),
        None => serializer.serialize_unit(),
    }
}

/// Accepts a unit and refuses everything else.
struct UnitProbe;

type Never = Impossible<(), fmt::Error>;
type Name = &'static str;

macro_rules! refuse {
    ($($method:ident $(<$value:ident>)? ($($argument:ty),*) -> $ok:ty;)*) => {$(
        fn $method$(<$value: Serialize + ?Sized>)?(self, $(_: $argument),*)
            -> Result<$ok, fmt::Error>
        {
            Err(fmt::Error)
        }
    )*};
}

impl Serializer for UnitProbe {
    type Ok = ();
    type Error = fmt::Error;
    type SerializeSeq = Never;
    type SerializeTuple = Never;
    type SerializeTupleStruct = Never;
    type SerializeTupleVariant = Never;
    type SerializeMap = Never;
    type SerializeStruct = Never;
    type SerializeStructVariant = Never;

    fn serialize_unit(self) -> fmt::Result {
        Ok(())
    }

    fn serialize_unit_struct(self, _: Name) -> fmt::Result {
        Ok(())
    }

    refuse! {
        serialize_bool(bool) -> ();
        serialize_i8(i8) -> ();
        serialize_i16(i16) -> ();
        serialize_i32(i32) -> ();
        serialize_i64(i64) -> ();
        serialize_u8(u8) -> ();
        serialize_u16(u16) -> ();
        serialize_u32(u32) -> ();
        serialize_u64(u64) -> ();
        serialize_f32(f32) -> ();
        serialize_f64(f64) -> ();
        serialize_char(char) -> ();
        serialize_str(&str) -> ();
        serialize_bytes(&[u8]) -> ();
        serialize_none() -> ();
        serialize_some<T>(&T) -> ();
        serialize_unit_variant(Name, u32, Name) -> ();
        serialize_newtype_struct<T>(Name, &T) -> ();
        serialize_newtype_variant<T>(Name, u32, Name, &T) -> ();
        serialize_seq(Option<usize>) -> Never;
        serialize_tuple(usize) -> Never;
        serialize_tuple_struct(Name, usize) -> Never;
        serialize_tuple_variant(Name, u32, Name, usize) -> Never;
        serialize_map(Option<usize>) -> Never;
        serialize_struct(Name, usize) -> Never;
        serialize_struct_variant(Name, u32, Name, usize) -> Never;
    }
}
