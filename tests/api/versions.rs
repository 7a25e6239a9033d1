use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use spawnpool::save::{FORMAT_VERSION, LoadError, SavedArena};
use spawnpool::{Arena, Handle, PoolManager};

use crate::forge;
use crate::formats::Format::{self, *};

const NEWER: u32 = FORMAT_VERSION + 1;
const IS_NEWER: &str =
    "the save has the newer format version 3; this release reads versions 1 to 2";

#[derive(Serialize, Deserialize, Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Order {
    Wait,
    Follow(Handle<()>),
    Move(i8, i8),
    Say { text: String },
}

#[derive(Serialize, Deserialize, Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Team(i16);

/// What serde's own buffering would lose or refuse.
#[derive(Serialize, Deserialize, Clone, Debug, PartialEq)]
#[serde(deny_unknown_fields)]
struct Awkward {
    by_number: BTreeMap<u64, char>,
    by_team: BTreeMap<Team, ()>,
    by_flag: BTreeMap<bool, Option<u8>>,
    by_handle: BTreeMap<Handle<()>, bool>,
    by_order: BTreeMap<Order, (u8, u8)>,
    orders: Vec<Order>,
    exact: (u128, i128, f32, f64),
}

fn awkward() -> Arena<Awkward> {
    let say = Order::Say { text: "\"hi\"".into() };
    Arena::from_iter([Awkward {
        by_number: [(u64::MAX, 'x')].into(),
        by_team: [(Team(-3), ())].into(),
        by_flag: [(true, Some(1)), (false, None)].into(),
        by_handle: [(forge(3, 1), true)].into(),
        by_order: [(Order::Wait, (1, 2))].into(),
        orders: vec![Order::Wait, Order::Follow(forge(1, 1)), Order::Move(-1, 1), say],
        exact: (u128::MAX, i128::MIN, 0.1, 0.1),
    }])
}

/// The state's text, cut from the save's because a `Value` cannot hold a `u128`.
fn state_of(container: &impl Serialize) -> String {
    let save = serde_json::to_string(container).unwrap();
    save.split_once(r#""state":"#).unwrap().1.strip_suffix('}').unwrap().into()
}

fn state_first(state: impl std::fmt::Display, version: u32) -> String {
    format!(r#"{{"state":{state},"note":[{{}}],"format_version":{version}}}"#)
}

/// The error's text, without its position.
fn json_error<T: serde::de::DeserializeOwned>(save: &str) -> Option<String> {
    let error = serde_json::from_str::<T>(save).err()?.to_string();
    Some(error.split(" at line ").next().unwrap().into())
}

#[test]
fn every_format_names_a_newer_version() {
    #[derive(Serialize)]
    struct Save {
        format_version: u32,
        state: (&'static str, [u8; 2]),
    }
    for format in Format::ALL {
        let save = format.write(&Save { format_version: NEWER, state: ("unheard of", [1, 2]) });
        let error = match format.read::<SavedArena<u8>>(&save) {
            Ok(saved) => saved.restore::<u8>().unwrap_err().to_string(),
            Err(error) => error,
        };
        assert!(error.contains(IS_NEWER), "{format:?}: {error}");
    }
    let error = Toml.read::<Arena<u8>>(b"state = 1\nformat_version = 3").unwrap_err();
    assert!(error.contains(IS_NEWER), "{error}");
}

#[test]
fn postcard_reads_nothing_from_inside_a_newer_state() {
    let mut save = Postcard.write(&(Arena::<u8>::from_iter([7, 8]), 99u32));
    assert_eq!(postcard::from_bytes::<(SavedArena<u8>, u32)>(&save).unwrap().1, 99);
    save[0] = NEWER as u8;
    let error = postcard::from_bytes::<(SavedArena<u8>, u32)>(&save).unwrap_err();
    assert_eq!(error, postcard::Error::DeserializeUnexpectedEnd);
    let saved: SavedArena<u8> = postcard::from_bytes(&save).unwrap();
    assert_eq!(saved.restore::<u8>().unwrap_err(), LoadError::Version(NEWER));
}

/// Every value that differs from `value` in one place.
fn variations(value: &Value) -> Vec<Value> {
    let mut all = vec![json!(null), json!(true), json!(-1.5), json!("?"), json!([]), json!({})];
    all.extend([json!([[1, {"format_version": 2}], 2, 3]), json!({"?": [1], "x": {"y": 2}})]);
    match value {
        Value::Array(items) => items.iter().enumerate().for_each(|(index, item)| {
            all.extend(variations(item).into_iter().map(|other| {
                let mut changed = value.clone();
                changed[index] = other;
                changed
            }));
        }),
        Value::Object(fields) => fields.iter().for_each(|(name, field)| {
            all.extend(variations(field).into_iter().map(|other| {
                let mut changed = value.clone();
                changed[name] = other;
                changed
            }));
        }),
        _ => {}
    }
    all
}

#[test]
fn a_newer_version_behind_the_state_is_named_whatever_the_state() {
    type Object = (BTreeMap<u8, bool>, Vec<Order>);
    let mut pools = PoolManager::<Object>::new();
    let orders = awkward().values().next().unwrap().orders.clone();
    pools.register("units", ([(1, true)].into(), orders)).unwrap();
    pools.acquire("units").unwrap();
    for state in variations(&serde_json::to_value(&pools).unwrap()["state"]) {
        let error = json_error::<PoolManager<Object>>(&state_first(&state, NEWER));
        assert_eq!(error.as_deref(), Some(IS_NEWER), "{state}");
    }
}

#[test]
fn a_state_in_front_of_its_version_loads_exactly() {
    let save = state_first(state_of(&awkward()), FORMAT_VERSION);
    let loaded: [Arena<Awkward>; 2] =
        [serde_json::from_str(&save).unwrap(), serde_json::from_reader(save.as_bytes()).unwrap()];
    assert!(loaded.iter().all(|loaded| loaded.iter().eq(awkward().iter())));

    let save = state_first(state_of(&Arena::<&str>::from_iter(["lent"])), FORMAT_VERSION);
    assert!(serde_json::from_str::<Arena<&str>>(&save).unwrap().values().eq([&"lent"]));
}

#[test]
fn a_state_in_front_of_its_version_keeps_its_errors() {
    let state = state_of(&awkward());
    for (good, bad) in [
        (r#""x""#, "null"),
        (r#""x""#, "[1]"),
        (r#""-3""#, r#""red""#),
        (r#""-3""#, r#""70000""#),
        ("3v1", "3v2"),
        ("Follow", "Flee"),
        ("[-1,1]", "[-1]"),
        ("[-1,1]", "[-1,1,0]"),
        ("[-1,1]", "[-1 1]"),
        ("by_flag", "by_flags"),
        ("by_flag", "by_team"),
        (r#"{"text":"\"hi\""}"#, "{}"),
    ] {
        let state = state.replace(good, bad);
        let usual = format!(r#"{{"format_version":{FORMAT_VERSION},"state":{state}}}"#);
        let error = json_error::<Arena<Awkward>>(&usual).expect(bad);
        assert_eq!(json_error::<Arena<Awkward>>(&state_first(state, FORMAT_VERSION)), Some(error));
    }
    let save = state_first(state, FORMAT_VERSION);
    let cut = serde_json::from_str::<Arena<Awkward>>(&save[..save.find("orders").unwrap()]);
    assert!(cut.unwrap_err().is_eof());
}

#[test]
fn a_value_may_hold_an_arena_of_its_own_kind() {
    #[derive(Serialize, Deserialize)]
    struct Node(Arena<Node>);

    let leaf = Node(Arena::new());
    let (usual, leaf_state) = (serde_json::to_string(&leaf).unwrap(), state_of(&leaf));
    let root_state = state_of(&Arena::<Node>::from_iter([leaf]));
    let nested = |inner: String| state_first(root_state.replace(&usual, &inner), FORMAT_VERSION);
    let root: Node =
        serde_json::from_str(&nested(state_first(leaf_state, FORMAT_VERSION))).unwrap();
    assert_eq!(root.0.len(), 1);
    assert_eq!(json_error::<Node>(&nested(state_first("[[]]", NEWER))).unwrap(), IS_NEWER);
}
