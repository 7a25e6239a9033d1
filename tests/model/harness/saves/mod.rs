//! Whatever loads must be consistent, usable, and save again as itself.

mod damage;
mod loadable;

use damage::{damage_bytes, damage_field};
use loadable::{AnyWeights, Loadable};
use spawnpool::{Arena, Handle, Pool, PoolManager, Prefab, SceneCache, SecondaryMap};

use super::dice::{Dice, SMALL_BATCH};
use super::runner::{Subject, play};
use super::scenes::Level;
use super::script::{Container, Script};
use super::values::Heap;
use super::{arena, manager, pool, scenes, table};

type Table = SecondaryMap<Handle<()>, Heap>;

/// How many bytes of the input make a real save. The rest damage it.
const SCRIPT_BYTES: usize = 100;
const DAMAGE_BYTES: usize = 3;
const MOST_DAMAGED_COPIES: usize = 32;

/// One input in this many damages a version 1 sample instead.
const OLD_ONE_IN: usize = 5;

fn accept<C: Loadable>(loaded: Option<C>) {
    let Some(mut container) = loaded else { return };
    let saved = postcard::to_stdvec(&container).unwrap();
    assert_eq!(postcard::to_stdvec(&postcard::from_bytes::<C>(&saved).unwrap()).unwrap(), saved);
    container.exercise();
}

fn load<C: Loadable>(bytes: &[u8]) {
    accept(postcard::from_bytes::<C>(bytes).ok());
    accept(serde_json::from_slice::<C>(bytes).ok());
}

pub fn load_arbitrary(bytes: &[u8]) {
    // Few inputs would begin with a version that the crate knows.
    for bytes in [bytes, &[&[1], bytes].concat(), &[&[2], bytes].concat()] {
        load::<Arena<Heap>>(bytes);
        load::<Pool<Heap, AnyWeights>>(bytes);
        load::<Table>(bytes);
        load::<PoolManager<Heap>>(bytes);
        load::<SceneCache<Level>>(bytes);
    }
}

macro_rules! version_1 {
    ($name:literal) => {
        Save {
            json: include_bytes!(concat!("../../../saves/v1/", $name, ".json")).into(),
            postcard: include_bytes!(concat!("../../../saves/v1/", $name, ".postcard")).into(),
        }
    };
}

pub fn load_damaged(bytes: &[u8]) {
    let (script, damage) = bytes.split_at(bytes.len().min(SCRIPT_BYTES));
    let script = &Script::new(script);
    let is_old = { script.settings }.one_in(OLD_ONE_IN);
    match script.container {
        Container::Arena if is_old => version_1!("arena").load_damaged::<Arena<String>>(damage),
        Container::Pool if is_old => version_1!("pool").load_damaged::<Pool<u32>>(damage),
        Container::Manager if is_old => {
            version_1!("manager").load_damaged::<PoolManager<u32>>(damage)
        }
        Container::Arena => damage_played::<arena::Checked<Heap>, Arena<Heap>>(script, damage),
        Container::Pool => {
            damage_played::<pool::Checked<Heap, false, false>, Pool<Heap, AnyWeights>>(
                script, damage,
            )
        }
        Container::Table => damage_played::<table::Checked<Heap>, Table>(script, damage),
        Container::Manager => {
            damage_played::<manager::Checked<Heap, Prefab<Heap>>, PoolManager<Heap>>(script, damage)
        }
        Container::Scenes => damage_played::<scenes::Checked, SceneCache<Level>>(script, damage),
    }
}

fn damage_played<S: Subject, C: Loadable>(script: &Script, damage: &[u8]) {
    let outcome = play(S::new(script.settings), script).outcome();
    let container: C = postcard::take_from_bytes(&outcome).unwrap().0;
    let json = serde_json::to_vec(&container).unwrap();
    Save { json, postcard: postcard::to_stdvec(&container).unwrap() }.load_damaged::<C>(damage);
}

struct Save {
    json: Vec<u8>,
    postcard: Vec<u8>,
}

#[derive(Clone, Copy)]
enum Damage {
    PostcardByte,
    JsonByte,
    JsonFields(usize),
}

impl Save {
    fn load_damaged<C: Loadable>(&self, damage: &[u8]) {
        use Damage::*;
        assert!(postcard::from_bytes::<C>(&self.postcard).is_ok(), "the whole save must load");
        // Large saves get fewer copies, to take about as long as the rest.
        let copies = MOST_DAMAGED_COPIES / (1 + self.json.len() / 10_000);
        for seed in damage.chunks_exact(DAMAGE_BYTES).take(copies) {
            let dice = &mut Dice::new(seed, SMALL_BATCH);
            match dice.choose(&[
                PostcardByte,
                JsonByte,
                JsonFields(1),
                JsonFields(1),
                JsonFields(3),
            ]) {
                PostcardByte => load::<C>(&damage_bytes(&self.postcard, dice)),
                JsonByte => load::<C>(&damage_bytes(&self.json, dice)),
                JsonFields(count) => {
                    let mut json = serde_json::from_slice(&self.json).unwrap();
                    (0..count).for_each(|_| damage_field(&mut json, dice));
                    load::<C>(&serde_json::to_vec(&json).unwrap());
                }
            }
        }
    }
}
