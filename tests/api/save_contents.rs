//! What a save holds and leaves out, and what can be changed as it loads.

use serde::{Deserialize, Serialize};
use serde_json::Value;
use spawnpool::recipe::FromFn;
use spawnpool::save::{LoadError, SavedPool};
use spawnpool::{Arena, Handle, Pool, Prefab};

use crate::forge;
use crate::formats::Format::{self, Json, Postcard};

/// Rounds every number as JavaScript would.
fn pass_through_doubles(value: &mut Value) {
    match value {
        Value::Number(number) => *value = (number.as_f64().unwrap() as u64).into(),
        Value::Array(elements) => elements.iter_mut().for_each(pass_through_doubles),
        Value::Object(fields) => fields.values_mut().for_each(pass_through_doubles),
        _ => {}
    }
}

#[test]
fn handles_survive_doubles_after_2_to_the_20_lives() {
    type Links = Arena<Handle<()>, ()>;
    let [neighbour, veteran] = [0, 1].map(|index| forge(index, 2_097_153));
    let mut links = Links::with_key();
    links.insert_at(neighbour, veteran).unwrap();
    links.insert_at(veteran, neighbour).unwrap();

    let mut save = serde_json::to_value((&links, veteran, veteran.to_bits())).unwrap();
    pass_through_doubles(&mut save);
    let (loaded, handle, bits): (Links, Handle<()>, u64) = serde_json::from_value(save).unwrap();
    assert_eq!((loaded, handle), (links, veteran));
    // As a number, the same handle does turn into its neighbour.
    assert_eq!(bits, neighbour.to_bits());
}

#[test]
fn a_culled_nan_does_not_spoil_the_json() {
    let mut bullets = Pool::from_prefab(1.5f32, 2);
    bullets.acquire().unwrap();
    *bullets.acquire().unwrap().1 = f32::NAN;
    assert!(Json.read::<Pool<f32>>(&Json.write(&bullets)).is_err());

    bullets.retain(|_, speed| speed.is_finite());
    let mut loaded: Pool<f32> = Json.convert(&bullets);
    assert_eq!((loaded.len(), loaded.capacity()), (1, 2));
    assert_eq!(loaded.acquire().unwrap(), (forge(1, 3), &mut 1.5));
}

#[test]
fn an_idle_prefab_object_costs_only_its_generation() {
    #[derive(Clone, Serialize, Deserialize)]
    struct Bullet {
        position: [f32; 4],
        velocity: [f32; 4],
    }
    let mut bullets = Pool::from_prefab(Bullet { position: [0.5; 4], velocity: [1.5; 4] }, 10_000);
    bullets.acquire().unwrap();
    assert!(Postcard.write(&bullets).len() < 10_200);
    assert!(Json.write(&bullets).len() < 20_700);
    let loaded: Pool<Bullet> = Postcard.convert(&bullets);
    assert_eq!((loaded.len(), loaded.idle_len()), (1, 9999));
}

#[test]
fn a_closure_pool_keeps_its_idle_objects() {
    let mut counters = Pool::from_fn(|| 0, |uses: &mut u32| *uses += 1, 2);
    for count in [2, 1, 1] {
        counters.acquire_many(count, |_, _| {}).unwrap();
        counters.recall_all();
    }
    for format in Format::ALL {
        let recipe = FromFn::new(|| panic!("every object was saved"), |uses: &mut u32| *uses += 1);
        let mut loaded = format.convert::<SavedPool<u32>>(&counters).restore(|()| recipe).unwrap();
        loaded.acquire_many(2, |_, _| {}).unwrap();
        assert!(loaded.values().eq(&[4, 2]), "{format:?}: {loaded:?}");
    }
}

/// A bat and an ogre are live, and two more objects are idle.
fn old_save() -> SavedPool<u32, Prefab<u32>> {
    let mut enemies = Pool::from_prefabs([10u32, 20], 4).unwrap();
    *enemies.acquire_kind(0).unwrap().1 -= 3;
    enemies.acquire_kind(1).unwrap();
    Postcard.convert(&enemies)
}

#[test]
fn todays_prefabs_and_weights_apply_to_lives_that_start_after_the_load() {
    let today = Prefab::weighted([(11, 0), (22, 1), (33, 1)]).unwrap();
    let mut enemies = old_save().restore(|_old| today).unwrap();
    enemies.check_invariants();
    assert_eq!(format!("{enemies:?}"), "{0v1: 7, 1v1: 20}");
    assert_eq!((enemies.prefab_of(forge(0, 1)), enemies.weights()), (Some(&11), &[0, 1, 1][..]));
    let spawned = [(); 4].map(|()| *enemies.acquire().unwrap().1);
    assert_eq!(spawned, [22, 33, 22, 33]);
}

#[test]
fn a_save_of_one_kind_takes_a_mix() {
    let mut old = Pool::from_prefab(10, 4);
    let (bat, _) = old.acquire_random_with(|idle| idle / 2).unwrap();
    let saved: SavedPool<u32, Prefab<u32>> = Postcard.convert(&old);
    let mut enemies = saved.restore(|_old| Prefab::mix([11, 22]).unwrap()).unwrap();
    let spawned = [(); 4].map(|()| *enemies.acquire().unwrap().1);
    assert_eq!((enemies[bat], enemies.kind(bat), spawned), (10, Some(0), [11, 22, 11, 22]));
    enemies.check_invariants();
}

#[test]
fn todays_prefabs_must_have_every_saved_kind() {
    let error = old_save().restore(|_old| Prefab::new(11)).unwrap_err();
    assert_eq!(error, LoadError::Corrupt("slot 1 has kind 1, which the recipe lacks".into()));
}
