use std::collections::BTreeMap;
use std::fmt::Debug;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::json;
use spawnpool::{Handle, PoolHandle, PoolId, PoolManager};

use crate::forge;
use crate::formats::Format::{self, *};

/// Its bits are above 2^53, where a double drops the lowest.
fn old_handle() -> Handle<u8> {
    forge(1, 2_097_153)
}

fn pool_id() -> PoolId {
    PoolManager::new().register("first", 0u8).unwrap()
}

fn pool_handle() -> PoolHandle<u8> {
    pool_id().handle(forge(3, 1))
}

#[test]
fn text_gets_strings_and_binary_gets_numbers() {
    let handles = (old_handle(), pool_id(), pool_handle());
    assert_eq!(Json.write(&handles), br#"["1v2097153","0v1","0v1/3v1"]"#);
    let nulls = (Handle::<u8>::null(), PoolId::default(), PoolHandle::<u8>::null());
    assert_eq!(Json.write(&nulls), br#"["null","null","null/null"]"#);

    let numbers = (2_097_153u64 << 32 | 1, 1u64 << 32, (1u64 << 32, 1u64 << 32 | 3));
    for format in [CompactMessagePack, Postcard] {
        assert_eq!(format.write(&handles), format.write(&numbers));
    }
}

#[derive(Serialize, Deserialize, Clone, Debug, PartialEq)]
struct Links<H: Ord> {
    bare: Vec<H>,
    keyed: BTreeMap<H, H>,
}

#[derive(Serialize, Deserialize, Debug, PartialEq)]
#[serde(tag = "kind")]
enum Internal<T> {
    Variant { inner: T },
}

#[derive(Serialize, Deserialize, Debug, PartialEq)]
#[serde(tag = "kind", content = "content")]
enum Adjacent<T> {
    Variant(T),
}

#[derive(Serialize, Deserialize, Debug, PartialEq)]
#[serde(untagged)]
enum Untagged<T> {
    Other { flag: bool },
    Variant(T),
}

#[derive(Serialize, Deserialize, Debug, PartialEq)]
struct Flattened<T> {
    score: u8,
    #[serde(flatten)]
    inner: T,
}

fn assert_round_trip<T: Serialize + DeserializeOwned + PartialEq + Debug>(
    format: Format,
    value: T,
) {
    assert_eq!(format.convert::<T>(&value), value, "{format:?}");
}

fn assert_works_everywhere<H: Serialize + DeserializeOwned + Copy + Ord + Default + Debug>(one: H) {
    let null = H::default();
    let links = || Links { bare: vec![one, null], keyed: [(one, null), (null, one)].into() };
    for format in Format::ALL {
        assert_round_trip(format, links());
        // These need a format that describes itself.
        if format != Postcard {
            assert_round_trip(format, Internal::Variant { inner: links() });
            assert_round_trip(format, Adjacent::Variant(links()));
            assert_round_trip(format, Untagged::Variant(links()));
            assert_round_trip(format, Flattened { score: 1, inner: links() });
        }
    }
    for format in [Json, Ron, Toml] {
        assert_round_trip(format, Flattened { score: 1, inner: links().keyed });
    }
}

#[test]
fn handles_work_as_values_and_keys_in_every_wrapper() {
    assert_works_everywhere(old_handle());
    assert_works_everywhere(pool_id());
    assert_works_everywhere(pool_handle());
}

#[test]
fn what_version_1_wrote_still_loads() {
    #[derive(Serialize, PartialEq, Eq, PartialOrd, Ord)]
    struct Parts {
        pool: u64,
        handle: u64,
    }
    let (bits, null) = (old_handle().to_bits(), Handle::<u8>::null().to_bits());
    let old = || Links { bare: vec![bits], keyed: [(bits, null)].into() };
    let new = || Links { bare: vec![old_handle()], keyed: [(old_handle(), Handle::null())].into() };
    let parts = || Parts { pool: 1 << 32, handle: 1 << 32 | 3 };
    for format in Format::ALL {
        assert_eq!(format.convert::<Links<_>>(&old()), new());
        assert_eq!(format.convert::<PoolHandle<u8>>(&parts()), pool_handle());
        if format != Postcard {
            let wrapped: Internal<_> =
                format.convert(&Internal::Variant { inner: (old(), parts()) });
            assert_eq!(wrapped, Internal::Variant { inner: (new(), pool_handle()) });
        }
    }
    let named = "{PoolHandle(pool: 4294967296, handle: 4294967299): 7}";
    assert_eq!(Ron.read(named.as_bytes()), Ok(BTreeMap::from([(pool_handle(), 7)])));
    let flat: Flattened<_> = Json.convert(&Flattened { score: 1, inner: parts() });
    assert_eq!(flat, Flattened { score: 1, inner: pool_handle() });
}

#[test]
fn a_bad_handle_is_refused_with_the_cause() {
    let error = |value| serde_json::from_value::<Handle<u8>>(value).unwrap_err().to_string();
    assert_eq!(error(json!("5v2")), "no handle has generation 2 at index 5");
    assert_eq!(error(json!("5")), "no handle has generation 0 at index 5");
    assert_eq!(error(json!("0v2147483649")), "no handle has generation 2147483649 at index 0");
    for text in ["", "v1", "3v", "+3v1", "3v-1", "3v1v1", " 3v1", "4294967296v1", "0v1/3v1"] {
        let expected =
            format!(r#"invalid value: string "{text}", expected a handle such as "3v1""#);
        assert_eq!(error(json!(text)), expected);
    }
    assert!(error(json!(-1)).starts_with("invalid value: integer `-1`"));
    assert!(error(json!(4_294_967_296.0)).starts_with("invalid type: floating point"));

    let error = |value| serde_json::from_value::<PoolHandle<u8>>(value).unwrap_err().to_string();
    assert_eq!(error(json!("0v1/3v4")), "no handle has generation 4 at index 3");
    assert_eq!(error(json!({"pool": "0v1"})), "missing field `handle`");
    for text in ["3v1", "0v1/", "0v1/3v1/3v1"] {
        assert!(error(json!(text)).ends_with(r#"expected a pool handle such as "0v1/3v1""#));
    }
}
