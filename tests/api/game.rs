//! A small game that uses everything a save can hold. Its fields are those of `tests/saves/v2`.

use std::collections::BTreeMap;

use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize};
use spawnpool::recipe::{FnRecipe, HookedPrefab};
use spawnpool::save::SavedPool;
use spawnpool::{
    Arena, FnPool, Handle, Pool, PoolHandle, PoolId, PoolManager, Prefab, Scene, SceneCache,
    SceneKey, SecondaryMap,
};

#[derive(Serialize, Deserialize)]
pub struct Game {
    pub units: Arena<Unit>,
    pub enemies: Pool<u32>,
    pub shots: Pool<u32>,
    #[serde(deserialize_with = "load_buffers")]
    pub buffers: FnPool<Vec<u8>>,
    pub effects: PoolManager<u32>,
    pub poison: SecondaryMap<Handle<Unit>, u32>,
    #[serde(deserialize_with = "load_voices")]
    pub voices: Pool<u32, HookedPrefab<u32>>,
    pub scenes: SceneCache<Level>,
    pub links: Links,
    pub dice: Dice,
}

#[derive(Serialize, Deserialize, Debug)]
pub struct Unit {
    pub name: String,
    pub target: Handle<Unit>,
}

#[derive(Serialize, Deserialize, Debug)]
pub struct Level {
    pub visits: u32,
}

impl Scene for Level {
    fn on_disable(&mut self, (): &mut ()) {
        self.visits += 1;
    }
}

/// The game's own handles, stale ones included.
#[derive(Serialize, Deserialize, Debug)]
pub struct Links {
    pub detached: Handle<Unit>,
    pub scores: BTreeMap<Handle<Unit>, u32>,
    pub budgets: BTreeMap<PoolId, u32>,
    pub volumes: BTreeMap<PoolHandle<u32>, u32>,
}

#[derive(Serialize, Deserialize)]
pub struct Dice(u32);

impl Dice {
    fn roll(&mut self, sides: u32) -> u32 {
        self.0 = self.0.wrapping_mul(747_796_405).wrapping_add(1);
        (self.0 >> 16) % sides
    }
}

/// The reset keeps the old bytes, so an idle buffer has state that a save must hold.
fn buffer_recipe() -> FnRecipe<Vec<u8>> {
    FnRecipe::new(Vec::new, |bytes| bytes.push(0))
}

fn with_voice_hooks(prefab: Prefab<u32>) -> HookedPrefab<u32> {
    prefab.with_hooks(|volume| *volume += 1, |volume| *volume = 0)
}

fn load_buffers<'de, D: Deserializer<'de>>(save: D) -> Result<FnPool<Vec<u8>>, D::Error> {
    SavedPool::deserialize(save)?.restore(|()| buffer_recipe()).map_err(Error::custom)
}

fn load_voices<'de, D: Deserializer<'de>>(
    save: D,
) -> Result<Pool<u32, HookedPrefab<u32>>, D::Error> {
    SavedPool::deserialize(save)?.restore(with_voice_hooks).map_err(Error::custom)
}

fn load_level(_name: &str) -> Result<Level, ()> {
    Ok(Level { visits: 0 })
}

impl Game {
    pub fn new() -> Self {
        let (units, [hero, veteran, detached, gone]) = units();
        let (effects, [removed, spark]) = effects();
        let mut voices = Pool::from_recipe(with_voice_hooks(Prefab::new(50)), 2);
        voices.acquire().unwrap();
        Self {
            units,
            enemies: enemies(),
            shots: shots(),
            buffers: buffers(),
            effects,
            poison: [(veteran, 4), (detached, 6)].into_iter().collect(),
            voices,
            scenes: scenes(),
            links: Links {
                detached,
                scores: [(hero, 10), (veteran, 20), (gone, 30)].into(),
                budgets: [(removed.pool(), 5), (spark.pool(), 6)].into(),
                volumes: [(removed, 3), (spark, 11), (PoolHandle::null(), 0)].into(),
            },
            dice: Dice(1),
        }
    }

    /// Plays one frame, and describes the game after it.
    pub fn play(&mut self, frame: u32) -> String {
        self.play_units(frame);
        self.play_pools(frame);
        let level = ["town", "cave", "field", "keep"][self.dice.roll(4) as usize];
        self.scenes.switch_to(level, load_level).unwrap();

        let Self { units, enemies, shots, buffers, effects, poison, voices, scenes, .. } = &*self;
        let containers = (units, enemies, shots, buffers, effects, poison, voices, scenes);
        format!("{containers:?} {:?} {:?}", enemies.stats(), self.links)
    }

    fn play_units(&mut self, frame: u32) {
        if frame == 3 {
            let unit = Unit { name: "returned".into(), target: Handle::null() };
            self.units.reattach(self.links.detached, unit);
        }
        // Enough to grow back into the slots that were folded into floors.
        self.units.insert_many(12, |target| Unit { name: "recruit".into(), target });
        self.units.retain(|_, _| self.dice.roll(20) > 0);
        self.poison.insert(self.units.keys().next_back().unwrap(), frame);
        self.units.join_table_mut(&mut self.poison).for_each(|(_, _, damage)| *damage += 1);
        self.units.prune(&mut self.poison);
    }

    fn play_pools(&mut self, frame: u32) {
        let mut roll = |sides| self.dice.roll(sides);
        let (timed, _) = self.enemies.acquire_random_with(&mut roll).unwrap();
        self.enemies.release_after(timed, 1 + roll(4));
        self.enemies.acquire().unwrap();
        self.enemies.acquire_next().unwrap();
        self.enemies.tick();
        *self.shots.acquire_random_with(&mut roll).unwrap().1 += frame;
        self.shots.retain(|_, _| roll(4) > 0);
        self.buffers.acquire().unwrap().1.push(frame as u8);
        self.buffers.retain(|_, _| roll(2) > 0);
        self.voices.acquire().unwrap();
        self.voices.retain(|_, _| roll(2) > 0);
        let (spark, _) = self.effects.acquire("sparks").unwrap();
        self.effects.release_after(spark, 2);
        self.effects.tick();
    }
}

/// An arena that had 100 values and was shrunk to 4 slots, one of them detached.
fn units() -> (Arena<Unit>, [Handle<Unit>; 4]) {
    let mut units = Arena::new();
    let [hero, veteran, detached, imp] = ["hero", "veteran", "ghost", "imp"]
        .map(|name| units.insert(Unit { name: name.into(), target: Handle::null() }));
    units.insert_many(96, |target| Unit { name: "extra".into(), target });
    let gone = units.keys().next_back().unwrap();
    let veteran = units.invalidate(veteran).unwrap();
    (units[veteran].target, units[imp].target) = (detached, gone);
    units.detach(detached);
    units.retain(|_, unit| unit.name != "extra");
    units.shrink_to_fit();
    (units, [hero, veteran, detached, gone])
}

/// A mix that recycles, with timers and weights of its own, part of the way through a deal.
fn enemies() -> Pool<u32> {
    let prefab = Prefab::weighted([(100, 3), (200, 1), (300, 0)]).unwrap();
    let mut enemies = Pool::from_recipe(prefab, 8).with_recycling(8);
    let (boss, _) = enemies.acquire_kind(2).unwrap();
    enemies.release_after(boss, 1000);
    enemies.set_weights(&[1, 2, 1]).unwrap();
    let (timed, _) = enemies.acquire_random_with(|_| 0).unwrap();
    enemies.release_after(timed, 5);
    *enemies.acquire().unwrap().1 += 1;
    *enemies.acquire_next().unwrap().1 += 2;
    enemies.tick_by(2);
    enemies
}

/// One kind, after random picks.
fn shots() -> Pool<u32> {
    let mut shots = Pool::from_prefab(7, 8);
    for (pick, value) in [(1, 70), (0, 71), (2, 72), (1, 73)] {
        *shots.acquire_random_with(|_| pick).unwrap().1 = value;
    }
    shots.retain(|_, shot| *shot != 71);
    shots
}

fn buffers() -> FnPool<Vec<u8>> {
    let mut buffers = Pool::from_recipe(buffer_recipe(), 2);
    buffers.acquire().unwrap().1.push(1);
    let (released, bytes) = buffers.acquire().unwrap();
    bytes.push(9);
    buffers.release(released);
    buffers
}

/// A manager whose first pool was removed, and whose last is unpooled.
fn effects() -> (PoolManager<u32>, [PoolHandle<u32>; 2]) {
    let mut effects = PoolManager::new();
    effects.register_pool("smoke", Pool::from_prefab(1, 1)).unwrap();
    effects.register_pool("sparks", Pool::from_prefab(2, 2).with_limit(5)).unwrap();
    effects.register_pool("boss", Pool::from_recipe(Prefab::new(900).unpooled(), 0)).unwrap();
    let [removed, spark, _] =
        ["smoke", "sparks", "boss"].map(|name| effects.acquire(name).unwrap().0);
    effects.release_after(spark, 4);
    effects.remove("smoke").unwrap();
    (effects, [removed, spark])
}

fn scenes() -> SceneCache<Level> {
    let mut scenes = SceneCache::new(3);
    scenes.switch_to("cave", load_level).unwrap();
    scenes.switch_to_merged(&SceneKey::merged("town", ["hud"]), load_level, |_, _| {}).unwrap();
    scenes.switch_to("cave", load_level).unwrap();
    scenes
}
